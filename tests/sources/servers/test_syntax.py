import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossvoc.core_vectors.term_vector import Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.files.errors import UsageError
from crossvoc.sources.index.standalone import meeting
from crossvoc.sources.record import Record
from crossvoc.sources.request import (
    AllOf,
    AnyOf,
    Equals,
    Near,
    Not,
    Phrase,
    Prefix,
    Terms,
    Wildcard,
    Years,
    simplified,
)
from crossvoc.sources.servers import cql, lucene
from crossvoc.sources.servers.boolean import conjuncts
from crossvoc.sources.servers.settings import Solr, Sru
from crossvoc.sources.servers.syntax import render as render_lines


def render(condition, *settings):
    return render_lines({1: condition}, *settings).text


HEADING = Terms(TermVector("topics", (Term("topics", "https://example.org/topics/1"),)))
QUERY = AllOf(
    (
        AnyOf((HEADING, Terms(analyzer("en").vector("Dikes")))),
        Not(Phrase("sea wall", "title")),
        Prefix("flood"),
        Years(2010, 2020),
    )
)


@pytest.mark.parametrize(
    ("syntax", "expected"),
    [
        (
            "cql",
            '(dc.subject="Coastal protection" or "dikes") and "flood*" '
            'and (dc.date>=2010 and dc.date<2021) not dc.title adj "sea wall"',
        ),
        (
            "lucene",
            '(topics:"Coastal protection" OR "dikes") AND flood* AND year:[2010 TO 2021} '
            'NOT title:"sea wall"',
        ),
    ],
)
def test_a_query_in_each_syntax(topics, syntax, expected):
    assert render(QUERY, syntax, topics, "en") == expected


@pytest.mark.parametrize(
    ("condition", "syntax", "expected"),
    [
        (Not(Phrase("a")), "cql", 'cql.allRecords=1 not "a"'),
        (AnyOf((Phrase("a"), Not(Phrase("b")))), "lucene", '"a" OR (*:* NOT "b")'),
        (Phrase("Tide Office", "author"), "cql", 'dc.creator="tide" and dc.creator="office"'),
        (Prefix("c++"), "lucene", r"c\+\+*"),
        (Phrase('a"[mh] OR b*'), "pubmed", '"a mh OR b"[tw]'),
        (Equals("language", "de"), "pubmed", '"ger"[la]'),
        (Wildcard("colo#r", "title"), "lucene", "title:color OR title:colo?r"),
        (Wildcard("wom?n"), "cql", '"wom?n"'),
        (Near((Phrase("a"), Phrase("b")), 3), "lucene", '"a b"~3 OR "b a"~3'),
        (Near((Phrase("a"), Prefix("b")), 3), "lucene", '"a" AND b*'),
        (Near((Phrase("a"), Prefix("b")), 0, True), "cql", 'cql.serverChoice adj "a b*"'),
        (Equals("issn", "00280836"), "cql", 'bath.issn="00280836" or bath.issn="0028-0836"'),
        (Years(None, 1999), "pubmed", "1000:1999[dp]"),
    ],
)
def test_corners_of_the_syntaxes(condition, syntax, expected):
    assert render(condition, syntax, {}, "en") == expected


def test_a_servers_own_names_are_used(topics):
    url, both = "http://127.0.0.1/x", AllOf((HEADING, Phrase("dike", "title")))
    sru = Sru(
        url=url,
        language="de",
        indexes={"title": "tit"},
        subjects={"topics": {"field": "sw", "holds": "label"}},
    )
    assert render(both, "cql", topics, "en", sru) == 'sw="Küstenschutz" and tit="dike"'
    solr = Solr(
        url=url,
        fields={"title": "dc:title"},
        subjects={"topics": {"field": "c", "holds": "notation"}},
    )
    assert render(both, "lucene", topics, "en", solr) == r'c:"56.30" AND dc\:title:"dike"'


def test_a_query_that_nothing_can_meet_is_refused():
    with pytest.raises(UsageError, match="No record"):
        render(AllOf((Phrase("a"), AnyOf(()))), "cql", {}, "en")


@given(st.text('ab "\\*?^()\n\0'))
def test_quoted_text_is_one_literal_term(text):
    assert re.fullmatch(r'"(\\.|[^\\"*?^\n\0])*"', cql.quoted(text))
    assert re.fullmatch(r'"(\\.|[^\\"\n\0])*"', lucene.quoted(text))


conditions = st.recursive(
    st.builds(Phrase, st.sampled_from(["dike", "wall", "!"])),
    lambda inner: (
        st.builds(Not, inner)
        | st.builds(AllOf, st.lists(inner, max_size=3).map(tuple))
        | st.builds(AnyOf, st.lists(inner, max_size=3).map(tuple))
    ),
    max_leaves=8,
)


@given(conditions)
def test_simplifying_keeps_the_meaning(condition):
    records = [Record(f"r{title}", title, "en") for title in ("", "dike", "wall", "dike wall")]
    assert (meeting(records, simplified(condition)) == meeting(records, condition)).all()


def test_a_hyphenated_truncation_is_sent_as_words_in_a_row():
    query = Near((Prefix("post-wa", "title"), Phrase("years", "title")), 0, ordered=True)
    assert render(query, "cql", {}, "en") == 'dc.title adj "post wa* years"'
    words = (Phrase("post"), Prefix("wa"))
    assert conjuncts(Prefix("post-wa")) == [Near(words, 0, ordered=True), *words]
