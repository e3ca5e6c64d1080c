"""What the search page asks beside a search: choices, totals, exports and judgements."""

import pytest
import rispy
from fastapi.testclient import TestClient

from crossvoc.federation import Federation
from crossvoc.web.app import create_app

QUERY = "coastal protection"
WIND = "topics:https://example.org/topics/t21"


def client(config, **options):
    return TestClient(create_app(Federation.open(config), **options), "http://localhost")


@pytest.fixture(scope="module")
def reader(built_demo):
    return client(built_demo)


@pytest.fixture(scope="module")
def search(reader):
    def ask(*choose, q=QUERY, **more):
        asked = {"q": q, "choose": choose, "facets": True, "related": False, "limit": 99, **more}
        return reader.get("/api/search", params=asked).raise_for_status().json()

    return ask


def counts(result, name):
    (facet,) = (each for each in result["facets"] if each["name"] == name)
    return {each["value"]: each["count"] for each in facet["values"]}


def ids(result):
    return {hit["id"] for hit in result["hits"]}


@pytest.mark.parametrize("name", ["source", "language", "subject", "type"])
def test_a_choice_gives_its_count_keeps_the_others_and_joins_them_by_or(search, name):
    query = "fisheries OR dike"
    before = counts(search(q=query), name)
    first, second = (f"{name}:{value}" for value in list(before)[:2])
    one, other = search(first, q=query), search(second, q=query)
    assert [one["total"], other["total"]] == list(before.values())[:2]
    assert counts(one, name) == before
    assert ids(search(first, second, q=query)) == ids(one) | ids(other)


def test_each_facet_is_counted_within_the_choices_of_the_others(search):
    hits = search()["hits"]
    recent = [hit for hit in hits if (hit["year"] or 0) >= 2021]
    both = search("year:2021..", "language:en")
    assert ids(both) == {hit["id"] for hit in recent if hit["language"] == "en"} != set()
    assert sum(counts(both, "language").values()) == len(recent) < len(hits)
    assert min(counts(both, "year")) < "2021"


def test_a_choice_that_finds_nothing_is_still_named(search):
    (facet,) = (f for f in search(f"subject:{WIND}")["facets"] if f["name"] == "subject")
    assert facet["values"][-1].items() >= {"label": "Offshore wind power", "count": 0}.items()


@pytest.mark.parametrize("choice", ["colour:red", "year:soon", "subject:x", "source:nowhere"])
def test_a_wrong_choice_is_refused(reader, choice):
    assert reader.get("/api/search", params={"q": "a", "choose": choice}).status_code in (400, 422)


def test_totals_are_those_of_the_searches(reader, search):
    cuts = [1, 0.5, 0.05]
    totals = reader.get("/api/totals", params={"q": QUERY, "cut": cuts, "choose": "language:en"})
    expected = [len(search("language:en", min_probability=cut)["hits"]) for cut in cuts]
    assert totals.json() == expected == sorted(set(expected))


def test_removed_terms_are_named(search):
    removed = search(remove=[WIND.replace(":", " ", 1), "text:en protect", "no such"])
    assert [term["label"] for term in removed["removed"]] == [
        "such",
        "protection",
        "Offshore wind power",
    ]


def test_chosen_records_are_exported_in_their_order(reader):
    records = [{"source": "library", "id": "4114"}, {"source": "institute", "id": "R1"}]
    titles = [reader.get("/api/record", params=each).json()["title"] for each in records]
    file = reader.post("/api/export", json={"records": records, "format": "ris"})
    assert [entry["title"] for entry in rispy.loads(file.text)] == titles
    gone = {"records": [{"source": "library", "id": "gone"}], "format": "ris"}
    assert reader.post("/api/export", json=gone).status_code == 404


def test_the_judgements_of_a_query(demo):
    writer, judged = client("crossvoc.toml", review=True), {"source": "library", "id": "4107"}
    writer.post("/api/feedback", json={"query": "Sea  dikes", **judged, "grade": 1})
    assert writer.get("/api/judgements?q=sea+dikes").json() == [{**judged, "grade": 1}]
    assert writer.get("/api/judgements?q=dikes").json() == []


def test_a_chosen_type_narrows_the_parameter_and_does_not_give_way_to_it(search):
    assert search("type:series", q="fisheries")["total"] > 0
    assert search("type:series", q="fisheries", type="text")["total"] == 0


def test_records_like_one_that_does_not_exist_are_not_found(reader):
    assert reader.get("/api/like", params={"in": "library", "id": "none"}).status_code == 404


def test_a_malformed_value_is_quoted_in_place_of_its_pattern(reader):
    answer = reader.get("/api/search", params={"q": "dike", "choose": "year:2010-2020"})
    assert '"year:2010-2020" has the wrong form' in answer.json()["detail"]
