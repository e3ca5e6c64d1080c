from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossvoc.federation.query import Heading, Word, parse, plain
from crossvoc.federation.query.tree import MAX_NESTING, MAX_QUERY
from crossvoc.files.errors import UsageError
from crossvoc.sources.request import (
    AllOf,
    AnyOf,
    Equals,
    Near,
    Not,
    Phrase,
    Prefix,
    Wildcard,
    Years,
)

SCHEMES = ["gnd", "bk", "text:de"]
A, B, C = Word("a"), Word("b"), Word("c")
URI = "https://example.org/concept/4033-1"


@pytest.mark.parametrize(
    "text",
    [
        *("women's work", "a/b", "C++", 'a "lone quote', '5" and 3" disks', "Bank (Institut)"),
        *("(open", "shut)", "AND", "a AND", "OR b", "NOT", "a and b or not c", "A* search", "*"),
        *("e-mail", "Küsten- und Flussbau", "a - b", "-5 degrees", "--help", "note: this", "x:y"),
        *(
            "title: spaced",
            "title:",
            "year:soon",
            "Au:Pd",
            '""',
            "text:de",
            "()",
            "1914-1918",
            "a*b",
            "",
        ),
    ],
)
def test_whatever_does_not_parse_is_words(text):
    assert replace(parse(text, SCHEMES), warnings=()) == plain(text)


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("a AND b", AllOf((A, B))),
        ("a OR b AND c", AnyOf((A, AllOf((B, C))))),
        ("(a OR b) AND c", AllOf((AnyOf((A, B)), C))),
        ("(a b) AND c", AllOf((AnyOf((A, B)), C))),
        ("a b AND c", AllOf((B, C))),
        ("a NOT b", Not(B)),
        ("a -b", Not(B)),
        ("a AND NOT b", AllOf((A, Not(B)))),
        ("a -(b c)", Not(AnyOf((B, C)))),
        ("(a -b) OR c", AnyOf((AllOf((A, Not(B))), C))),
        ("(a AND b", AllOf((A, B))),
        ('-"b c"', Not(Phrase("b c"))),
        ("„sea level“", Phrase("sea level")),
        ('"a AND b"', Phrase("a AND b")),
        ("truncat*", Prefix("truncat")),
        ("Title:dik*", Prefix("dik", "title")),
        ("title:(a OR b)", AnyOf((Word("a", "title"), Word("b", "title")))),
        ('author:"Tide Office"', Phrase("Tide Office", "author")),
        ("TI:dike au:Harrow", AllOf((Word("dike", "title"), Word("Harrow", "author")))),
        ("lang:ger py:2020", AllOf((Equals("language", "de"), Years(2020, 2020)))),
        ("a w/3 b", Near((Phrase("a"), Phrase("b")), 3)),
        ("a pre/3 b", Near((Phrase("a"), Phrase("b")), 3, ordered=True)),
        ("subject:dike", Word("dike", "subject")),
        ('journal:"Coastal Notes"', Phrase("Coastal Notes", "journal")),
        ("isbn:0-306-40615-2", Equals("isbn", "0-306-40615-2")),
        ("(doi:10.1016/S0140(20)30-5.)", Equals("doi", "10.1016/S0140(20)30-5")),
        ("mills source:library", Equals("source", "library")),
        ('"sea dike"~3', Near((Phrase("sea"), Phrase("dike")), 3)),
        ('"sea dik*"', Near((Phrase("sea"), Prefix("dik")), 0, ordered=True)),
        ('"What is life?"', Phrase("What is life?")),
        ("(a OR b) PRE/2 c", Near((AnyOf((Phrase("a"), Phrase("b"))), Phrase("c")), 2, True)),
        ("a NEAR/1 b NEAR/1 c", Near((Phrase("a"), Phrase("b"), Phrase("c")), 1)),
        ("wom?n", Wildcard("wom?n")),
        ("title:p#ediatric", Wildcard("p#ediatric", "title")),
        ("gnd:=Deich", Heading("gnd", "Deich", explode=False)),
        ("*:*", AllOf(())),
        ("year:2010..2020", Years(2010, 2020)),
        ("year:2020..2010", Years(2010, 2020)),
        ("year:2010-2020", Years(2010, 2020)),
        ("year:2010", Years(2010, 2010)),
        ("year:2010..", Years(2010, None)),
        ("year:>2010", Years(2011, None)),
        ("year:>=2010", Years(2010, None)),
        ("year:<2010", Years(None, 2009)),
        ("year:<=2010", Years(None, 2010)),
        ("year:1950s", Years(1950, 1959)),
        ("year:[2010 TO 2020]", Years(2010, 2020)),
        ("year:[* TO 2020]", Years(None, 2020)),
        ("year:2010 || year:2020", AnyOf((Years(2010, 2010), Years(2020, 2020)))),
        ("year:2010.. && year:..2020", AllOf((Years(2010, None), Years(None, 2020)))),
        ("-year:..1999", Not(Years(None, 1999))),
        ("pump exports 2015..2020", Years(2015, 2020)),
        ("language:GER", Equals("language", "de")),
        ('genre:"Working paper"', Equals("genre", "Working paper")),
        ('GND:"Küstenschutz"', Heading("gnd", "Küstenschutz")),
        ("bk:50.31", Heading("bk", "50.31")),
        (URI, Heading(None, URI)),
        (f"(<{URI}> OR a)", AnyOf((Heading(None, URI), A))),
        (f"gnd:{URI}", Heading("gnd", URI)),
    ],
)
def test_operators_and_fields(text, condition):
    assert parse(text, SCHEMES).condition == condition


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (
            "mills auhtor:Harrow",
            '"auhtor", so it is read as a word. Did you mean "author"',
        ),
        ('titel:"sea dike"', 'Did you mean "title"'),
        ("shelf:(north OR south)", 'no field "shelf"'),
        ("yaer:2020", 'Did you mean "year"'),
        ("author: Harrow", "no space after it"),
        ("tit:dike", 'Did you mean "title"?'),
        ("year:soon", '"year:soon" is no year'),
    ],
)
def test_what_was_meant_as_a_field_is_named(text, named):
    (warning,) = parse(text, SCHEMES).warnings
    assert named in warning


@pytest.mark.parametrize(
    "text", ["Tide mills: a guide", "arXiv:2101.00001", "oai:x.org:12", "at 12:30", "doi: 10.1/a"]
)
def test_other_colons_are_passed_in_silence(text):
    assert parse(text, SCHEMES) == plain(text)


@pytest.mark.parametrize("text", ["year:20x0", "year:20100", "year:2010...2020"])
def test_a_malformed_year_is_refused(text):
    with pytest.raises(UsageError, match=f'"{text}" is no year'):
        parse(text, SCHEMES)


def test_a_thesaurus_hides_a_field_of_its_name():
    assert parse("subject:Dikes", ["subject"]).condition == Heading("subject", "Dikes")


def test_only_what_is_asked_for_ranks():
    query = parse('dike "sea wall" -river author:Office bk:56.30 -gnd:Ems year:2020', SCHEMES)
    assert (query.text, query.bare) == ("dike sea wall", "dike")
    assert query.headings == (Heading("bk", "56.30"),)


@pytest.mark.parametrize(
    "text", ["a " * MAX_QUERY, "(" * 5000 + "a" + ")" * 5000, "NOT " * (MAX_NESTING + 1) + "a"]
)
def test_queries_past_the_limits_are_refused(text):
    with pytest.raises(UsageError, match=r"limit|deep"):
        parse(text, SCHEMES)


def test_control_characters_and_undecodable_bytes_are_spaces():
    assert plain("a\x00b\udcffc\n").text == "a b c"


def holds(node, present):
    match node:
        case Word(text):
            return text in present
        case Not(part):
            return not holds(part, present)
    return (all if isinstance(node, AllOf) else any)(holds(p, present) for p in node.parts)


expressions = st.recursive(
    st.sampled_from("abcd"),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from(["AND", "OR"]), inner)
        | inner.map("({})".format)
        | inner.map("NOT {}".format)
    ),
    max_leaves=8,
)


@given(expressions, st.sets(st.sampled_from("abcd")))
def test_boolean_queries_mean_what_they_mean_in_python(text, present):
    condition = parse(text, SCHEMES).condition or Word(text.strip("()"))
    assert holds(condition, present) == eval(text.lower(), {w: w in present for w in "abcd"})


PIECES = [*'()"-*: .', "AND", "OR", "NOT", "title:", "year:", "gnd:", "2010", "..", "ä", "x", URI]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join))
def test_any_text_is_a_query(text):
    try:
        query = parse(text, SCHEMES)
    except UsageError:
        assert "year:" in text
        return
    assert query.condition not in (AllOf(()), AnyOf(())) or "*:*" in text
    assert set(query.bare.split()) <= set(query.text.split())


@pytest.mark.parametrize(
    "query",
    [" OR ".join(["a"] * 1001), "-a " * 1001, "title:" + "a/" * 1001, f'author:"{"a " * 1001}"'],
    ids=["alternatives", "exclusions", "one word of many", "a name"],
)
def test_too_many_operands_are_refused(query):
    with pytest.raises(UsageError, match=r"1,001 operands\. The limit is 1,000"):
        parse(query, [])


def test_bare_words_and_those_of_a_phrase_are_no_operands():
    assert parse(f'{"a " * 1001}"{"b " * 1001}"', []).condition is not None
