"""Values that are objects, lists of names, and graphs. A model wrote the records."""

import json

import pytest

from crossvoc.files.errors import InputError

TITLE = {"id": "1", "title": "Dikes"}


@pytest.fixture
def one(read):
    return lambda **stated: read({"a.json": json.dumps([TITLE | stated])})[0]


def test_an_object_that_wraps_a_text_gives_only_the_text(one):
    wrapped = [
        {"type": "literal", "property_id": 1, "@value": "Sea dikes"},
        {"type": "literal", "@value": "Seedeiche", "@language": "de"},
    ]
    record = one(title=wrapped, content={"rendered": "<p>Clay &amp; sand</p>", "protected": False})
    assert (record.title, record.text) == ("Sea dikes", {"de": "Seedeiche", "en": "Clay & sand"})


@pytest.mark.parametrize(
    ("stated", "title", "text"),
    [
        ({"title": [{"lang": "en", "title": "Sea dikes"}]}, "Sea dikes", {}),
        ({"title": {"source": "cover", "value": "Sea dikes"}}, "Sea dikes", {}),
        ({"abstract": {"value": None, "text": "Clay"}}, "Dikes", {"en": "Clay"}),
        ({"body": [{"heading": "Costs", "value": 12}]}, "Dikes", {"en": "Costs\n12"}),
    ],
)
def test_no_text_of_an_object_is_lost(one, stated, title, text):
    assert (one(**stated).title, one(**stated).text) == (title, text)


def test_a_label_does_not_replace_a_value(one):
    record = one(doi={"value": "10.1234/a", "label": "DOI"}, date={"label": "Out", "value": "2019"})
    assert (record.doi, record.year) == ("10.1234/a", 2019)


def test_people_and_bodies_are_given_by_name(one):
    body = {"@type": "Organization", "@id": "https://example.org/o", "name": "Tide Office"}
    authors = [
        body,
        {"id": 7, "firstName": "Ina", "lastName": "Brandt"},
        {"id": 8, "name": "Oakes"},
    ]
    record = one(author=authors, publisher=body, inLanguage={"code": "de"})
    assert record.authors == ("Tide Office", "Brandt, Ina", "Oakes")
    assert (record.publisher, record.language) == ("Tide Office", "de")


def test_a_subject_is_given_by_its_code(one):
    assert one(bk=[{"name": "Hydraulics", "notation": "56.30"}]).subjects == {"bk": ("56.30",)}


@pytest.mark.parametrize("keywords", [{"en": ["clay", "sand"], "de": ["Ton"]}, "clay^^sand^^Ton"])
def test_every_keyword_is_kept(one, keywords):
    assert one(keywords=keywords).text == {"en": "clay; sand; Ton"}


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Ina Brandt, R. Oakes and Jan van Dam", ("Ina Brandt", "R. Oakes", "Jan van Dam")),
        ("Brandt, Åsa and Oakes, Rolf T.", ("Brandt, Åsa", "Oakes, Rolf T.")),
        ({"name": ["Ina Brandt"], "affiliation": ["Tide Office"]}, ("Ina Brandt",)),
        ({"username": "ib", "first_name": "Ina", "last_name": "Brandt"}, ("Brandt, Ina",)),
        *(
            (whole, (whole,))
            for whole in (
                "Office of Dikes, Dunes and Harbours",
                "Office of Tides, Salt Marshes and Sea Dikes",
                "Sielhoff, Brandt and Oakes, Inc.",
                "R. Oakes Institute of Dikes and Salt Marshes",
                "Marine Fisheries and Coastal Services",
                "Sielhoff Brandt, Ina Maria",
            )
        ),
    ],
)
def test_names_in_a_row_are_parted(one, cell, names):
    assert one(authors=cell).authors == names


def test_a_table_of_marc_fields(read):
    table = '001,245$a,245$b,100$a,260$c,650$a\n7,Dikes :,a study /,"Brandt, Ina,",c1986.,Clay\n'
    [record] = read({"a.csv": table})
    assert (record.id, record.title, record.year) == ("7", "Dikes : a study", 1986)
    assert (record.authors, record.text) == (("Brandt, Ina",), {"en": "Clay"})


PREFIXES = """
@prefix dct: <http://purl.org/dc/terms/> . @prefix dcat: <http://www.w3.org/ns/dcat#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix : <https://example.org/> .
"""


def test_a_catalogue_in_turtle(read):
    graph = """
        :all a dcat:Catalog; dct:title "Data"; dcat:dataset :tides .
        :tides a dcat:Dataset; dct:title "Tides"@en, "Gezeiten"@de; dct:issued "2019-03-01";
            dct:language <http://publications.europa.eu/resource/authority/language/DEU>;
            dct:creator :brandt; dct:publisher [ foaf:name "Tide Office" ];
            dct:subject <https://d-nb.info/gnd/1-1>; dcat:keyword "Pegel";
            dcat:distribution [ dct:title "CSV" ]; dcat:landingPage :portal .
        :portal dct:title "Portal" .
        :brandt foaf:title "Dr"; foaf:givenName "Ina"; foaf:familyName "Brandt" .
    """
    [record] = read({"a.ttl": PREFIXES + graph})
    assert (record.id, record.title, record.year) == ("https://example.org/tides", "Gezeiten", 2019)
    assert (record.authors, record.publisher) == (("Brandt, Ina",), "Tide Office")
    assert record.url == "https://example.org/portal"
    assert record.text == {"en": "Tides", "de": "Pegel"}
    assert record.subjects == {"gnd": ("https://d-nb.info/gnd/1-1",)}


def test_a_graph_with_no_title_is_refused(read):
    with pytest.raises(InputError, match="dct:title"):
        read({"a.ttl": PREFIXES + ':brandt foaf:name "Ina Brandt" .'})


def test_a_broken_graph_does_not_stop_its_folder(read, notes):
    assert len(read({"in/a.md": "Dikes", "in/b.ttl": "<a> is"}, path="in")) == 1
    assert "b.ttl" in notes.lines()[0]
