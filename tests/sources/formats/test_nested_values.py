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
        ("Ina Brandt, Rolf Oakes, Åsa Dam", ("Ina Brandt", "Rolf Oakes", "Åsa Dam")),
        ("Brandt, Ina and Oakes, Rolf", ("Brandt, Ina", "Oakes, Rolf")),
        *(
            (whole, (whole,))
            for whole in (
                "Office of Dikes, Dunes and Harbours",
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
            dcat:distribution [ a dcat:Distribution; dct:title "CSV" ] .
        :brandt foaf:name "Ina Brandt" .
    """
    [record] = read({"a.ttl": PREFIXES + graph})
    assert (record.id, record.title, record.year) == ("https://example.org/tides", "Gezeiten", 2019)
    assert (record.authors, record.publisher) == (("Ina Brandt",), "Tide Office")
    assert record.text == {"en": "Tides", "de": "Pegel"}
    assert record.subjects == {"gnd": ("https://d-nb.info/gnd/1-1",)}


def test_a_graph_with_no_title_is_refused(read):
    with pytest.raises(InputError, match="dct:title"):
        read({"a.ttl": PREFIXES + ':brandt foaf:name "Ina Brandt" .'})
