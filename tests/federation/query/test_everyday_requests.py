"""Words written as one or as two, and requests in whole sentences. A model wrote the records."""

import pytest

from crossvoc.federation.query.rewording import reworded

TITLES = {
    "open": "Health care on islands",
    "open-too": "Paying for health care",
    "closed": "Healthcare for sailors",
    "scattered": "Care of engines and the health of crews",
    "fires": "Wildfires on heaths",
    "virus": "COVID-19 in ports",
    "virus-too": "Ferries after COVID-19",
    "jet": "Noise of the F-35",
    "gas": "CO2 in soils",
    "therapist": "The therapist at sea",
    "crime": "Tracing the rapist",
    "forget": "Lest we forget",
    "topic": "Harbours since 1945",
}


@pytest.fixture(scope="module")
def shelf(project_class, tmp_path_factory):
    records = [
        {"id": id, "title": title, "language": "en", "year": 2000 + n}
        for n, (id, title) in enumerate(TITLES.items())
    ]
    return project_class(tmp_path_factory.mktemp("shelf")).sources(texts=records).built()


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("healthcare", {"open", "open-too", "closed"}),
        ("title:healthcare", {"open", "open-too", "closed"}),
        ("healthcare islands", {"open"}),
        ("health care", {"open", "open-too", "closed", "scattered"}),
        ('"healthcare"', {"closed"}),
        ("health AND care", {"open", "open-too", "scattered"}),
        ("wild fires", {"fires"}),
        ("covid19", {"virus", "virus-too"}),
        ("COVID19 ports", {"virus"}),
        ("ports -covid19", set()),
        ("F35", {"jet"}),
        ("CO-2", {"gas"}),
        ("therapist", {"therapist"}),
        ("for get", set()),
    ],
)
def test_a_word_is_the_same_written_as_one_or_as_two(shelf, query, ids):
    assert {hit.id for hit in shelf.search(query, language="en").hits if hit.match} == ids


@pytest.mark.parametrize(
    ("request_", "query"),
    [
        ("dikes since 2010", "dikes year:2010.."),
        ("dikes before 1950", "dikes year:..1949"),
        ("dikes between 1960 and 1970", "dikes year:1960..1970"),
        ("dikes published in 2020?", "dikes year:2020"),
        ("Show me recent articles about salt marshes.", "salt marshes"),
        ("Ich suche Bücher zum Thema Deichbau ab 2015", "Deichbau year:2015.."),
        ("livres sur les digues depuis 2001", "les digues year:2001.."),
        ("books by Sielhoff", 'author:"Sielhoff"'),
        *((same, same) for same in ("Act of 1970", "1984", "books", "effects on dikes", "")),
    ],
)
def test_a_request_is_reworded_as_a_query(request_, query):
    assert reworded(request_) == query


def test_the_rewording_is_offered_and_finds_what_was_asked_for(shelf):
    offered = shelf.search("books on helthcare after 2000", language="en").suggestion
    assert offered == "healthcare year:2001.."
    assert {hit.id for hit in shelf.search(offered).hits if hit.match} == {"open-too", "closed"}


@pytest.mark.parametrize("query", ["Harbours since 1945", "ports AND ferries 2005", "wildfires"])
def test_a_title_or_a_query_with_operators_is_not_reworded(shelf, query):
    assert not shelf.search(query).suggestion
