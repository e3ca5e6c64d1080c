"""Series chosen by code, measure, region and period. A model wrote the data."""

from itertools import product

import pytest

from crossvoc import Federation

CONFIG = """
language = "en"
[thesauri.new]
path = "new.csv"
[thesauri.old]
[concordances.editions]
path = "editions.csv"
from = "old"
to = "new"
[corpora.index]
path = "index.csv"
[sources.trade]
type = "series"
path = "trade.csv"
[sources.italy]
type = "series"
path = "italy.csv"
region = "Italy"
[sources.history]
type = "series"
path = "history.csv"
[sources.press]
path = "press.csv"
"""
FILES = {
    "crossvoc.toml": CONFIG,
    "new.csv": "notation,label,broader\n28,Machinery,\n281,Fluid equipment,28\n"
    "2811,Hydraulic parts,281\n282,Lifting equipment,28\n461,Trade agents,\n",
    "index.csv": "text,new\nPumps,281\nCentrifugal pumps,281\nForklifts,282\nCranes,282\n"
    "Exports,461\nExport agents,461\nExport brokers,461\n",
    "editions.csv": "old,new\n351,282\n352,282\n36,281\n36,461\n",
    "trade.csv": "new,measure,region,period,value\n"
    + "".join(
        f"{code},{measure},{region},{year},1\n"
        for code, measure, region in product(
            ("28", "281", "2811", "282", "461"), ("Output", "Exports"), ("France", "Germany")
        )
        for year in (2018, 2019)
    ),
    "italy.csv": "id,title,new,period,value\nit,Fluid equipment: Exports,281,2019,1\n",
    "history.csv": "old,measure,region,period,value\n"
    + "".join(f"{code},Exports,Germany,1990,1\n" for code in (351, 352, 36)),
    "press.csv": "id,title\nfair,A fair of forklifts and cranes\nwine,Wine growing in Germany\n",
}


@pytest.fixture(scope="module")
def federation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trade")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    opened = Federation.open(folder / "crossvoc.toml")
    opened.build()
    return opened


@pytest.mark.parametrize(
    ("query", "id"),
    [
        ("pump exports Germany 2015..2020", "trade.Exports.281.Germany"),
        ("pump output France", "trade.Output.281.France"),
        ("pump exports Italy", "it"),
        ("pump exports Germany 1985..1995", "history.Exports.36.Germany"),
        ("export brokers output Germany", "trade.Output.461.Germany"),
    ],
)
def test_measure_region_and_period_select_among_the_series_of_a_code(federation, query, id):
    assert federation.search(query).hits[0].id == id


def test_words_that_select_are_not_taken_for_an_industry(federation):
    assert federation.search("pump exports").concepts[0].id == "281"
    assert "461" not in {concept.id for concept in federation.search("pump exports").concepts}
    assert federation.search("export agents").concepts[0].id == "461"


def test_a_code_also_offers_its_children_and_its_parent(federation):
    hits = federation.search("pumps", sources=["trade"], limit=12).hits
    found = list(dict.fromkeys((hit.id.split(".")[2], hit.relation) for hit in hits))
    assert found == [("281", None), ("2811", "narrower"), ("28", "broader")]


def test_a_series_of_another_edition_says_how_it_differs_and_has_a_trail(federation):
    split = federation.search("forklifts", sources=["history"], explain=True).hits[0]
    assert split.notes == ['covers part of 282 "Lifting equipment"']
    assert [step.id for step in split.trails[0].steps] == ["forklifts", "282", "351"]
    merged = federation.search("pumps", sources=["history"]).hits[0]
    assert merged.notes == ['also includes 461 "Trade agents"']


def test_like_leads_from_a_text_to_its_series_and_back(federation):
    series = federation.like("press", "fair").hits[0]
    assert series.id.split(".")[2] == "282"
    assert [hit.id for hit in federation.like("trade", series.id, type="text").hits] == ["fair"]


def test_one_function_word_of_another_language_does_not_make_a_question_foreign(federation):
    result = federation.search("chow mein forklifts cranes exports", sources=["trade"])
    assert "Lifting equipment" in result.hits[0].title and not result.warnings


def test_a_series_with_no_value_for_the_period_follows_one_that_has_it(project):
    rows = "title,period,value\nGDP,2014,1\nGross domestic product,2015,2\n"
    project.write("gdp.csv", rows).write(
        "crossvoc.toml", '[sources.s]\ntype = "series"\npath = "gdp.csv"'
    )
    assert project.built().search("gdp 2015").hits[0].series.figure.value == 2
