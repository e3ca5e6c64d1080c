from typing import get_type_hints

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from crossvoc.federation import Federation, UsageError
from crossvoc.federation.search.options import Keywords, Options

STATED = ["labels", "concordance"]


def ids(result):
    return [hit.id for hit in result.hits]


def test_a_label_finds_records_that_share_no_word_with_it(coast):
    result = coast.search("coastal protection", explain=True)
    hits = {hit.id: hit for hit in result.hits}
    assert set(ids(result)[:2]) == {"n1", "p1"} and "w1" in hits
    assert (hits["p1"].source, hits["p1"].layer, hits["p1"].type) == ("partner", 1, "text")
    assert hits["p1"].trails[0].text == (
        '"coastal protection" -> TOPICS T1 Coastal protection -> CLASSES W 100 (concordance)'
    )
    partner = next(source for source in result.sources if source.name == "partner")
    assert ("classes", "W 100") in {(term.scheme, term.id) for term in partner.asked}


def test_with_no_method_the_words_go_as_typed(coast):
    assert set(ids(coast.search("coastal protection", methods=["none"]))) == {"n1", "w1", "w3"}


@pytest.mark.parametrize("query", ["xqzvk blorfl", "", "the of", "?!", '"'])
def test_nonsense_finds_nothing(coast, query):
    result = coast.search(query)
    assert (result.hits, result.outcome, result.pool) == ([], "ok", 0)


def test_layers_widen_the_search(coast):
    layers = [
        {h.layer for h in coast.search("coastal protection", max_layer=n).hits} for n in range(3)
    ]
    assert layers == [{0}, {0, 1}, {0, 1, 2}]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"coastal protection"', {"n1", "w1"}),
        ("herring AND quay", {"n4"}),
        ("title:herring", {"n3", "n4"}),
        ("title:herring -quay", {"n3"}),
        ("title:herring year:2016..2021", {"n4"}),
        ("author:polder", {"n2"}),
        ("embank*", {"p3"}),
        ("topics:T2", {"n3", "n4", "p2"}),
        ('topics:"fisheries" NOT topics:Harbours', {"n3", "p2"}),
        ('topics:"Coastal protection" -earthen', {"n1", "n2", "p1", "w1", "w3"}),
        ("topics:T1* year:2010..2020", {"n2", "p3"}),
        ("fisheries AND gear", {"p2"}),
        ("(rye OR clay) AND (bread OR grass)", {"w2", "n2"}),
        ("year:2000..2016 -topics:T1", {"n3", "p2"}),
        ("the AND line", {"n1"}),
    ],
)
def test_operators_hold_for_every_hit(coast, query, expected):
    assert set(ids(coast.search(query, limit=50, methods=STATED))) == expected


def test_without_operators_a_query_is_words(coast):
    assert "n4" in ids(coast.search("herring -quay", operators=False))


def test_an_unknown_heading_finds_nothing_and_says_why(coast):
    result = coast.search("topics:Fisher")
    assert not result.hits
    assert result.warnings == [
        'The thesaurus topics has no concept "Fisher". Did you mean "Fisheries"?'
    ]


def test_neighbouring_codes_are_marked(coast):
    below = {hit.id: hit.relation for hit in coast.search("coastal protection").hits}
    above = {hit.id: hit.relation for hit in coast.search("dikes").hits}
    assert (below["n1"], below["n2"]) == (None, "narrower")
    assert (above["n2"], above["n1"]) == (None, "broader")


def test_a_snippet_marks_the_words(coast):
    (hit,) = coast.search("title:recipes smoked", methods=[]).hits
    assert hit.snippet.text == "Smoked herring goes well with rye bread."
    assert (hit.snippet.highlights, hit.title_highlights) == ([(0, 6)], [(0, 7)])


def test_facets_count_the_ranking_and_their_filters_select(coast):
    result = coast.search("topics:T2", facets=True, limit=1, methods=STATED)
    facets = {facet.name: facet for facet in result.facets}
    assert {v.value: v.count for v in facets["source"].values} == {"nucleus": 2, "partner": 1}
    assert [v.value for v in facets["year"].values] == ["2020", "2016", "2015"]
    assert {facet.counts for facet in facets.values()} == {"all"}
    harbours = next(v for v in facets["subject"].values if v.label == "T3 Harbours")
    assert ids(coast.search(f"topics:T2 {harbours.filter}", methods=STATED)) == ["n4"]


def test_a_subject_narrows_to_the_records_that_carry_it(coast):
    assert ids(coast.search("herring", subjects=[("topics", "T3")])) == ["n4"]
    assert ids(coast.search("title:herring -quay", subjects=[("topics", "T2")])) == ["n3"]
    assert ids(coast.like("nucleus", "n3", subjects=[("classes", "F 200")])) == ["p2"]


def test_like_crosses_schemes_and_leaves_the_record_out(coast):
    found = ids(coast.like("nucleus", "n3"))
    assert found[0] == "n4" and "p2" in found and "n3" not in found


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sources": ["partnr"]}, 'Did you mean "partner"'),
        ({"methods": ["label"]}, 'Did you mean "labels"'),
        ({"merge": "rff"}, 'Did you mean "rrf"'),
        ({"type": "serie"}, 'Did you mean "series"'),
        ({"limit": 10**6}, "10,000"),
        ({"offset": -1}, "negative"),
    ],
)
def test_wrong_options_are_named(coast, options, message):
    with pytest.raises(UsageError, match=message):
        coast.search("herring", **options)


def test_a_choice_that_leaves_no_source_is_pointed_out(coast):
    result = coast.search("herring", type="series")
    assert not result.hits and "none was searched" in result.warnings[0]


PIECES = [*'"()-* ', " AND ", " OR ", " NOT ", "title:", "author:", "year:", "topics:", "classes:"]
PIECES += ["2010..2020", "herring ", "the ", "T1", "dikes ", "海岸", "a/b", "http://x.example/1"]


@example("herring \udcff")
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=10).map("".join))
def test_any_query_is_answered_with_each_hit_once(coast, query):
    result = coast.search(query, explain=True, facets=True)
    assert result.outcome == "ok" and len(set(ids(result))) == len(result.hits)
    assert type(result).model_validate_json(result.model_dump_json()) == result


def test_an_assigned_subject_is_given_by_id_or_label(built_demo):
    search = Federation.open(built_demo).search
    by_label = search('assigned:"topics:Coastal protection"')
    by_id = search('assigned:"topics:https://example.org/topics/t11"')
    assert by_label.total == by_id.total == 2
    assert "Did you mean" in search('assigned:"topics:Coastal protectio"').warnings[0]


def test_the_keywords_of_a_search_are_its_options():
    assert get_type_hints(Keywords) == get_type_hints(Options)
