"""Everyday questions on a small folder. The files and questions are model-written."""

import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossvoc import Federation
from crossvoc.core_vectors.sparse import Sparse
from crossvoc.files.errors import UsageError
from crossvoc.sources.series.finding.question import read_question
from crossvoc.sources.series.finding.scoring import Answers
from crossvoc.sources.series.nearness import Nearness

PLACES = ("Spain", "Netherlands", "United Kingdom")


def table(above, header, *dimensions, cells="1,2"):
    return "\n".join([above, header, *(",".join([*row, cells]) for row in product(*dimensions))])


FILES = {
    "crew.csv": table(
        "Sailors employed\nSource: Harbour Office",
        "Country,Sex,Unit,2019,2020",
        PLACES,
        ("Male", "Female", "Total"),
        ("persons",),
        cells="40,41.5 p",
    ),
    "trade.csv": table(
        "",
        "Reporter,Partner,Flow,Item,Measure,2019,2020",
        PLACES[:2],
        (*PLACES, "World"),
        ("Exports", "Imports"),
        ("Automobiles", "Salt"),
        ("Value", "Quantity"),
    ),
    "old.csv": "Harbour dues\ngeo,2001,2002\nSpain,1,2\n",
    "new.csv": "Harbour dues\ngeo,2019,2020\nSpain,1,2\n",
    "months.csv": "Harbour dues\ngeo,2010-01,2010-02,2010-03\nSpain,5,6,7\n",
    "ships.csv": table(
        "", "Indicator,2019,2020", ("Ferries built", "Ferries in Germany", "Gross register tonnage")
    ),
    "rates.csv": "Exchange rates\nDate,USD,SEK,PLN\n2020,1,2,3\n2021,1,2,3\n",
    "report.md": "# Salt marshes\n\nSalt marshes take the force out of waves. Salt binds mud.",
    "crossvoc.toml": '[sources.s]\ntype = "series"\npath = "*.csv"\n'
    '[sources.reports]\npath = "report.md"\n',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    Federation.open(folder / "crossvoc.toml").build()
    return folder


@pytest.fixture(scope="module")
def federation(folder):
    return Federation.open(folder / "crossvoc.toml")


@pytest.mark.parametrize(
    ("question", "codes"),
    [
        ("sailors Spain", "crew Total Spain"),
        ("sailors in the U.K.", "crew Total United_Kingdom"),
        ("Dutch women sailors", "crew Female Netherlands"),
        ("mariners Niederlande", "crew Total Netherlands"),
        ("salt exports from Spain to Holland", "Exports Salt Value Spain Netherlands"),
        ("salt exports to Spain from Holland", "Exports Salt Value Netherlands Spain"),
        ("salt imports from Spain to Holland", "Imports Salt Value Netherlands Spain"),
        ("salt that Britain buys from Spain", "Exports Salt Value Spain United_Kingdom"),
        ("Spanish car exports", "Exports Automobiles Value Spain World"),
        ("how many cars Spain buys abroad", "Imports Automobiles Quantity Spain World"),
        ("salt exports Spain compared to Britain", "Exports Salt Value Spain World"),
        ("salt exports Spain gegenüber Britain", "Exports Salt Value Spain World"),
        ("Spain salt imports in comparison with Britain", "Imports Salt Value Spain World"),
        ("harbour dues", "new Spain"),
        ("harbor dues 2001", "old Spain"),
        ("monthly harbour dues", "months Spain"),
        ("German ferries", "Ferries_in_Germany"),
        ("Poland rate", "PLN"),
        ("GRT", "Gross_register_tonnage"),
    ],
)
def test_the_first_hit(federation, question, codes):
    parts = [part.rpartition("=")[2] for part in federation.search(question).hits[0].id.split(".")]
    assert parts[-len(codes.split()) :] == codes.split()


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("male sailors Spain vs Netherlands", "crew.Male.Netherlands crew.Male.Spain"),
        ("male sailors Spain compared to the UK", "crew.Male.Spain crew.Male.United_Kingdom"),
        ("male sailors Spain and Holland", "crew.Male.Netherlands crew.Male.Spain"),
        ("Spain male sailors vs Holland", "crew.Male.Netherlands crew.Male.Spain"),
        ("women sailors Spain", "crew.Female.Spain"),
        ("manner sailors Spain", ""),
        ("male sailors Spain Holland", ""),
        ("male sailors between Spain and Holland", ""),
        ("latest figures harbour dues since 2011", "new.Spain"),
        ("harbour dues last 99 years", "months.Spain new.Spain old.Spain"),
    ],
)
def test_the_matches_of_a_comparison_and_of_recent_years(federation, question, ids):
    assert sorted(hit.id for hit in federation.search(question, related=False).hits) == ids.split()


@pytest.mark.parametrize("period", ["first quarter of 2010", "erstes Quartal 2010", "Q1/10"])
def test_a_quarter_is_asked_for_in_words(federation, period):
    figure = federation.search(f"harbour dues {period}").hits[0].series.figure
    assert (figure.period, figure.value) == ("2010-03", 7)


def test_a_title_and_its_last_year_name_no_series_of_another_place(federation):
    assert not federation.search("US Harbour dues, Spain, annual 2020").total


@pytest.mark.parametrize("joiner", ["and", "compared to"])
def test_a_place_that_is_joined_to_a_partner_is_one(federation, joiner):
    question = f"value of salt exports from Spain to Holland {joiner} Britain"
    hits = federation.search(question, related=False).hits
    partners = sorted(hit.id.rpartition(".")[2].rpartition("=")[2] for hit in hits)
    assert partners == ["Netherlands", "United_Kingdom"]


@pytest.mark.parametrize("label", ["{} to {} years", "From {} to {} years", "Y{}-{}", "{}-{}"])
def test_an_age_group_is_met_however_it_is_written(tmp_path, label):
    ages = [label.format(*bounds) for bounds in ((15, 64), (15, 24), (25, 64))]
    text = table("Unemployment", "Sex,Group,2019,2020", ("Males", "Females"), ages)
    (tmp_path / "jobs.csv").write_text(text)
    (tmp_path / "crossvoc.toml").write_text('[sources.s]\ntype = "series"\npath = "*.csv"\n')
    (federation := Federation.open(tmp_path / "crossvoc.toml")).build()

    def matches(age):
        hits = federation.search(f"unemployment women {age}", related=False).hits
        return [hit.title for hit in hits]

    for age in ("aged 15-24", "15 to 24 years old", "15-24-year-olds", "age group 15–24", "Y15-24"):
        assert matches(age) == [f"Unemployment, Females, {ages[1]}, annual"], age
    assert matches("aged 15-34") == matches("aged") == matches("age 15") == []


def test_a_class_of_size_is_no_age_group(tmp_path):
    sizes = ("1 to 9 employees", "10 to 49 employees")
    (tmp_path / "firms.csv").write_text(table("Firms", "Size,2019,2020", sizes))
    (tmp_path / "crossvoc.toml").write_text('[sources.s]\ntype = "series"\npath = "*.csv"\n')
    (federation := Federation.open(tmp_path / "crossvoc.toml")).build()
    asked = ("aged 10-49", "10-49 employees")
    assert [len(federation.search(q, related=False).hits) for q in asked] == [0, 1]


def test_a_year_that_ends_in_march_is_found_by_its_last_month(tmp_path):
    rows = "Period,Thefts\nYear ending Mar 2021,40\nYear ending Mar 2022,50\n"
    (tmp_path / "crime.csv").write_text(rows)
    (tmp_path / "crossvoc.toml").write_text('[sources.s]\ntype = "series"\npath = "*.csv"\n')
    (federation := Federation.open(tmp_path / "crossvoc.toml")).build()
    for question in ("thefts 2022", "thefts March 2022", "thefts year ending March 2022"):
        [hit] = federation.search(question).hits
        assert (hit.series.figure.period, hit.series.figure.value) == ("2021-04/2022-03", 50), (
            question
        )
    assert federation.search("thefts 2022", related=False).total == 1
    assert federation.to_pandas([hit], growth="period").iloc[-1, 0] == 25


def test_a_function_word_may_be_a_label(tmp_path):
    (tmp_path / "plan.csv").write_text(table("Absatz", "Art,2019,2020", ("Plan", "Ist")))
    (tmp_path / "crossvoc.toml").write_text(
        'language = "de"\n[sources.s]\ntype = "series"\npath = "*.csv"\n'
    )
    (federation := Federation.open(tmp_path / "crossvoc.toml")).build()
    assert federation.search("Ist Absatz 2020").hits[0].id == "plan.Ist"


def test_a_text_with_all_the_words_passes_series_with_some(federation):
    assert federation.search("salt marshes").hits[0].id == "report.md"
    assert federation.search("salt imports Portugal").hits[0].type == "series"


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("sailors Spain 2019", ("2019", 40, "persons", "")),
        ("sailors Spain", ("2020", 41.5, "persons", "p")),
        ("sailors Spain year:2019", ("2019", 40, "persons", "")),
        ("harbour dues February 2010", ("2010-02", 6, "", "")),
        ("harbour dues 2010", ("2010-03", 7, "", "")),
        ("sailors Spain 1990", None),
        ("sailors Spain March 2019", None),
    ],
)
def test_a_hit_gives_the_figure_that_was_asked_for(federation, question, figure):
    found = federation.search(question).hits[0].series.figure
    assert (found and tuple(found.model_dump().values())) == figure


def test_a_data_set_is_one_hit_and_every_series_still_counts(federation):
    result = federation.search("sailors", limit=20)
    head, *others = (hit for hit in result.hits if hit.match)
    assert (result.total, head.series.folded, len(others)) == (9, 8, 8)
    assert sorted(head.series.folded_by) == ["Country", "Sex"]
    assert {hit.series.folded_into for hit in others} == {head.id}
    assert head.series.citation.text == "Harbour Office. Sailors employed. File crew.csv."
    assert federation.search("sailors Spain").hits[0].series.folded_by == ["Sex"]


def test_folded_series_follow_the_other_data_sets(federation):
    first = [hit.id.split(".")[0] for hit in federation.search("Spain").hits[:5]]
    assert sorted(first) == ["crew", "months", "new", "old", "trade"]


@pytest.mark.parametrize(("a", "b"), [("sailors", "UK"), ("Dutch", "salt"), ("dues", "2010")])
def test_a_place_or_period_is_one_set_wherever_it_stands(federation, a, b):
    def total(query):
        return federation.search(query).total

    assert 0 < total(f"{a} AND {b}") == total(f"{a} {b}") == total(a) - total(f"{a} NOT {b}")


def test_a_hit_is_opened_and_narrowed(federation, folder, crossvoc):
    sexes = next(d for d in federation.dimensions("s", "crew.Total.Spain") if d.name == "Sex")
    assert [(c.id, c.chosen) for c in sexes.choices] == [
        ("crew.Male.Spain", False),
        ("crew.Female.Spain", False),
        ("crew.Total.Spain", True),
    ]
    with pytest.raises(UsageError, match=r'no value "Spian".*Spain'):
        federation.narrow("s", "crew.Total.Spain", {"country": "Spian"})
    where = ["--where", "sex=male", "--where", "Country=Spain", "--where", "Country=Netherlands"]
    shown = crossvoc("show", "--query", "sailors", *where, "--format", "json", "-c", folder).out
    assert [each["id"] for each in json.loads(shown)] == [
        "crew.Male.Spain",
        "crew.Male.Netherlands",
    ]
    printed = crossvoc("search", "sailors Spain 2020", "--limit", "3", "-c", folder).out
    assert "2020: 41.5 persons (flag p)" in printed
    assert "and 2 more by Sex" in printed
    assert "Female" not in printed


@pytest.mark.parametrize("question", ["prix du pain", "Hafengebühren", "Weizenexporte"])
def test_another_language_is_named_as_the_reason_for_no_hit(federation, question):
    result = federation.search(question)
    assert (result.hits, result.suggestion) == ([], "")
    assert "nothing connects the two languages" in result.warnings[0]


def test_an_encoder_is_asked_only_about_words_that_no_label_has(federation):
    index, asked = federation.snapshot().index.series, []
    salt = list(index.lexicon.words).index("salt")

    def encoded(text):
        asked.append(text)
        return Nearness(Sparse.of([salt], [0.95]), Sparse.of())

    def best(question):
        scores = Answers(index, read_question(question, "en", index), encoded).scores
        return federation.snapshot().record(int(index.rows[np.argmax(scores)])).title

    assert (best("sailors Spain")[:7], asked) == ("Sailors", [])
    assert "Imports, Salt, Spain from World" in best("Salzimporte Spanien")


WORDS = "to from de l' Spain Dutch exports sells abroad 2020 2020-13 Q1 per % A R&D 1-2 ß 海 -"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=6), max_size=8))
def test_any_question_gives_scores_from_0_to_1(federation, words):
    index = federation.snapshot().index.series
    scores = Answers(index, read_question(" ".join(words), "en", index)).scores
    assert ((scores >= 0) & (scores <= 1.001)).all()


def test_a_series_is_still_known_by_the_id_that_it_had(federation):
    assert federation.get("s", "crew.Spain.Male.persons").id == "crew.Male.Spain"


def test_a_word_that_was_understood_is_not_corrected(federation):
    assert federation.search("Spanish cars").suggestion == ""


def test_narrowing_stays_with_the_indicator_of_its_file(tmp_path):
    for name in ("A", "B"):
        rows = "".join(f"{place},{name},1,2\n" for place in ("ESP", "FRA"))
        (tmp_path / f"{name}.csv").write_text(f"Country Code,Indicator Code,2020,2021\n{rows}")
    (tmp_path / "crossvoc.toml").write_text('[sources.s]\ntype = "series"\npath = "*.csv"\n')
    federation = Federation.open(tmp_path / "crossvoc.toml")
    federation.build()
    assert federation.narrow("s", "ESP.B", {"Country Code": "France"}).id == "FRA.B"
