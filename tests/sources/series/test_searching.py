"""Files that hold only codes, found by words through a whole federation."""

import pytest

from crossvoc import Federation

FILES = {
    "crossvoc.toml": """
        language = "en"

        [thesauri.nace]
        path = "nace.csv"

        [sources.accounts]
        type = "series"
        path = "estat_nama_10_gdp.tsv"
        code_lists = { geo = "geo.tsv", na_item = "na_item.tsv" }

        [sources.industry]
        type = "series"
        path = "sts.tsv"
        code_lists = { geo = "geo.tsv" }
        thesauri = { nace_r2 = "nace" }
    """,
    "estat_nama_10_gdp.tsv": "unit,na_item,geo\\TIME_PERIOD\t2020\t2021\n"
    + "".join(f"MEUR,{item},{geo}\t1\t2.5 p\n" for item in ("P6", "B1GQ") for geo in ("FR", "DE")),
    "sts.tsv": "nace_r2,geo\\TIME_PERIOD\t2020\t2021\n"
    + "".join(f"{code},{geo}\t1\t2\n" for code in ("C2813", "C2822") for geo in ("FR", "DE")),
    "geo.tsv": "CODE\tLabel - English\tLabel - German\n"
    "DE\tGermany\tDeutschland\nFR\tFrance\tFrankreich\n",
    "na_item.tsv": "B1GQ\tGross domestic product (GDP)\nP6\tExports of goods and services\n",
    "nace.csv": "notation,label,broader\n28,Machinery,\n28.13,Pumps,28\n28.22,Cranes,28\n",
}


@pytest.fixture(scope="module")
def federation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("series")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    opened = Federation.open(folder / "crossvoc.toml")
    opened.build()
    return opened


@pytest.mark.parametrize(
    ("query", "id"),
    [
        ("GDP Germany", "nama_10_gdp.MEUR.B1GQ.DE"),
        ("exports France 2020..2021", "nama_10_gdp.MEUR.P6.FR"),
        ("cranes Germany", "sts.C2822.DE"),
        ("nace:28.13 France", "sts.C2813.FR"),
    ],
)
def test_words_find_the_series_of_their_codes(federation, query, id):
    assert federation.search(query).hits[0].id == id


def test_a_hit_shows_its_figures(federation):
    summary = federation.search("GDP Germany").hits[0].series
    assert (summary.region, summary.last_period, summary.last_value) == ("Germany", "2021", 2.5)


def test_a_series_that_has_only_a_subject_near_a_word_is_related_and_gives_its_figure(built_demo):
    def landings(query):
        return next(h for h in Federation.open(built_demo).search(query).hits if h.id == "capture")

    related = landings("fish landings 2019")  # its title is "Marine capture: landings"
    assert (related.match, related.series.figure.value) == (False, 12400)
    assert landings("landings 2019").match
