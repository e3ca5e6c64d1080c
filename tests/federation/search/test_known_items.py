"""A record that is named outright comes first. A model wrote the records."""

import pytest

RECORDS = [
    {"id": "register", "title": "Harbour register", "year": 1950},
    {
        "id": "grass",
        "title": "Grass covers on sea dikes: a field study of erosion",
        "authors": ["Überwasser, Jörg Peter", "van der Kwelder, Anke"],
        "year": 2014,
        "journal": "Polder Letters",
        "doi": "10.1000/PL.2014(3)17",
        "pmid": "31415926",
        "issn": "0317-8471",
    },
    {
        "id": "oai:shelf:77",
        "title": "Tide tables",
        "authors": ["Sielhoff, Ina"],
        "year": 1988,
        "isbn": "978-0-306-40615-7",
        "urn": "urn:nbn:de:0000-77",
        "publisher": "Marsh Press",
    },
    {"id": "tables-1999", "title": "Tide tables", "authors": ["Prielberg, Udo"], "year": 1999},
    {"id": "part-2", "title": "Sluices of the north, part 2"},
    {"id": "part-3", "title": "Sluices of the north, part 3"},
    *(
        {
            "id": f"other{n}",
            "title": f"{title} {n}",
            "text": f"{title}. {title}. As Überwasser and Sielhoff showed in 1988 and 2014.",
        }
        for n in range(5)
        for title in (
            "Harbour register of harbour registers",
            "Erosion of grass covers on sea dikes, a field study",
            "Tide tables for tides",
        )
    ),
]
RECORDS = [r | {"id": f"{r['id']}-{n}"} if "text" in r else r for n, r in enumerate(RECORDS)]
NAMED = {
    "register": ["Harbour register", "HARBOUR REGISTER.", "Harbuor register", '"harbour register"'],
    "grass": [
        "Grass covers on sea dikes: a field study of erosion",
        "Grass covers on sea dikes",
        "Grass covers on sae dikes: a field study of erosion",
        "Überwasser, J. P., & van der Kwelder, A. (2014). Grass covers on sea dikes: a field study "
        "of erosion. Polder Letters, 3, 17-29.",
        "Überwasser, Jörg Peter",
        "Jörg Peter Überwasser",
        "Jorg Uberwasser",
        "Ueberwasser, J.",
        "Überwasser JP",
        "Anke van der Kwelder",
        "10.1000/pl.2014(3)17",
        "https://doi.org/10.1000/PL.2014(3)17",
        "doi:10.1000/PL.2014(3)17",
        "PMID: 31415926",
        "31415926",
        "0317-8471",
        "issn:03178471",
        'journal:"Polder Letters"',
    ],
    "oai:shelf:77": [
        "Tide tables 1988",
        "Sielhoff tide tables",
        "9780306406157",
        "ISBN 0-306-40615-2",
        "isbn:0306406152",
        "urn:nbn:de:0000-77",
        "oai:shelf:77",
        'id:"oai:shelf:77"',
        "publisher:marsh",
    ],
    "tables-1999": ["Tide tables (1999)", "Tide tables / Udo Prielberg", "Prielberg"],
    "part-3": ["Sluices of the north, part 3", "Sluices of the nroth part 3"],
}


@pytest.fixture(scope="module")
def federation(project_class, tmp_path_factory):
    return project_class(tmp_path_factory.mktemp("known")).sources(shelf=RECORDS).built()


@pytest.mark.parametrize(("id", "query"), [(id, q) for id, own in NAMED.items() for q in own])
def test_it_comes_first_and_is_a_match(federation, id, query):
    first = federation.search(query).hits[0]
    assert (first.id, first.match) == (id, True)


def test_the_trail_says_how_it_was_named(federation):
    (trail, *_) = federation.search("Harbour register", explain=True).hits[0].trails
    assert trail.text == '"Harbour register" (whole title)'


def test_filters_hold_for_it_too(federation):
    assert not federation.search("Harbour register", filters=["year:2000.."]).total
    assert federation.search("Tide tables year:1990..").hits[0].id == "tables-1999"
