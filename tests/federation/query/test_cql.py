import pytest

from crossvoc.federation.query import written
from crossvoc.federation.query.cql import CqlError, parse_cql

READ = {
    "dike": "dike",
    '"sea dike"': '"sea dike"',
    "a or b AND c": "((a OR b) AND c)",
    "a or (b not c)": "(a OR (b AND NOT c))",
    'DC.Title = "sea dik*"': 'title:"sea dik*"',
    'title any "sea dike"': "(title:sea OR title:dike)",
    'dc.creator all/relevant "Harrow Nell"': "(author:Harrow AND author:Nell)",
    'dc.title == "dike"': 'title:"dike"',
    r'dc.title adj "why\?"': 'title:"why"',
    "wom?n": "wom?n",
    "title = and": "title:and",
    'mesh = "Asthma"': 'mesh:"Asthma"',
    "dc.date >= 2010 and dc.date < 2020": "(year:2010.. AND year:..2019)",
    'dc.date within "2010 2020-05"': "year:2010..2020",
    "dc.language <> ger": 'NOT language:"de"',
    "bath.isbn = 0-306-40615-2": 'isbn:"0-306-40615-2"',
    "cql.allRecords = 1": "*:*",
    "cql.allRecords = 1 not a": "NOT a",
    "sea prox/unit=word/distance<=3 dike": '"sea dike"~2',
    "title=sea prox/distance<3/ordered title=dike": 'title:("sea" PRE/1 "dike")',
    "a or b prox c": '(("a" OR "b") NEAR/0 "c")',
    '> x = "info:srw/cql-context-set/1/dc-v1.1" x.title = dike': "title:dike",
}
REFUSED = {
    10: ["", "a and", "title =", "a b", "= a", "a sortBy", "()"],
    12: ["a" * 20_001],
    13: ["(a", "a)", "(" * 600 + "a"],
    14: ['"a'],
    15: ["x.title = a", '> x = "urn:other" a'],
    16: ["dc.shelf = a", "shelf = a"],
    19: ["title encloses a"],
    20: ["title =/fuzzy a"],
    22: ["title > a"],
    27: ['title = ""'],
    28: ["bath.isbn = 978*"],
    31: ['title = "^a"'],
    36: ["dc.date = 20x0", "dc.date within 2010"],
    38: [" or ".join("a" * 1001)],
    39: ["title = a prox creator = b", "a and b prox c"],
    40: ["a prox/distance>2 b"],
    41: ["a prox/distance<=500 b"],
    42: ["a prox/unit=sentence b"],
    46: ["a and/rel.combine=sum b"],
    84: ["a sortBy title date"],
    88: ["a sortBy dc.creator"],
    90: ["a sortBy title/sort.descending"],
}


@pytest.mark.parametrize(("text", "expected"), READ.items())
def test_queries(text, expected):
    query = parse_cql(text, ["mesh"])
    assert (written(query.condition), query.bare, query.sort) == (expected, "", "relevance")


@pytest.mark.parametrize(
    ("key", "order"),
    [("dc.date/sort.descending", "newest"), ("dc.date", "oldest"), ("title", "title")],
)
def test_sort_keys(key, order):
    assert parse_cql(f"dike sortBy {key}", []).sort == order


@pytest.mark.parametrize(("number", "texts"), REFUSED.items(), ids=lambda value: str(value)[:20])
def test_a_refusal_has_the_number_of_its_sru_diagnostic(number, texts):
    for text in texts:
        with pytest.raises(CqlError) as caught:
            parse_cql(text, [])
        assert caught.value.diagnostic == number, text


@pytest.mark.parametrize("text", ["great flood", "when was the flood", "dc.title=great flood"])
def test_loose_words_are_refused_with_the_remedy(text):
    with pytest.raises(CqlError, match="Put several words in quotes"):
        parse_cql(text, [])
