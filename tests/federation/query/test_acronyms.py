"""Acronyms that the records define. A model wrote the records."""

import pytest

from crossvoc.core_vectors.text.acronyms import definitions

TEXTS = {
    "defined": "We model sea level rise (SLR) for two deltas.",
    "both": "SLR, or sea level rise, threatens polders.",
    "short": "SLR projections for planners.",
    "long": "Marshes keep up with sea-level rises.",
    "apart": "The rise of the sea trade, at the level of towns.",
    "aim": "A report of the Alliance of Inland Mariners (AIM).",
    "aim 1": "We aim at better ferries.",
    "aim 2": "The aim is a safer harbour.",
    "aim 3": "Its aims were never met.",
    "mariners": "The Alliance of Inland Mariners meets in spring.",
    "dotted": "Shipping between the U.S. and China.",
}


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Trials of tidal energy converters (TECs), I", "en", {"tec": "tidal energy converters"}),
        ("The Office of Port Safety (OPS)", "en", {"ops": "office of port safety"}),
        (
            "New micro-electro-mechanical systems (MEMS)",
            "en",
            {"mems": "micro electro mechanical systems"},
        ),
        (
            "Das Bundesausbildungsförderungsgesetz (BAföG)",
            "de",
            {"bafög": "bundesausbildungsförderungsgesetz"},
        ),
        ("We saw a higher rate (HR, 1.4)", "en", {}),
        ("Made in Springfield (USA)", "en", {}),
        ("It was Sea. Level rise (SLR) followed", "en", {}),
        ("An SLR of light rail (SLR)", "en", {}),
        ("(SLR) and (A) and ()", "en", {}),
    ],
)
def test_a_long_form_has_the_letters_of_the_acronym_after_it(text, language, expected):
    assert dict(definitions(text, language)) == expected


@pytest.fixture(scope="module")
def shelf(project_class, tmp_path_factory):
    records = [{"id": id, "title": text} for id, text in TEXTS.items()]
    return project_class(tmp_path_factory.mktemp("acronyms")).sources(all=records).built()


def matches(federation, query, **options):
    return {hit.id for hit in federation.search(query, related=False, **options).hits}


@pytest.mark.parametrize("query", ["SLR", "slr", "SLRs", "title:SLR", "SLR OR nothing"])
def test_an_acronym_is_met_by_its_long_form(shelf, query):
    assert matches(shelf, query) == {"defined", "both", "short", "long"}


@pytest.mark.parametrize("query", ["sea level rise", "Sea-level rise"])
def test_a_long_form_ranks_by_its_acronym_which_may_be_another_word(shelf, query):
    found = {hit.id: hit.match for hit in shelf.search(query).hits}
    assert found == {"defined": True, "both": True, "long": True, "apart": True, "short": False}


@pytest.mark.parametrize("query", ["SLRS", "slrs"])
def test_only_a_small_s_after_capitals_is_a_plural(shelf, query):
    assert matches(shelf, query) == set()


def test_it_counts_beside_other_words_and_is_highlighted(shelf):
    (hit,) = shelf.search("SLR marshes", related=False).hits
    marked = " ".join(hit.title[start:end] for start, end in hit.title_highlights)
    assert marked.replace("-", " ") == "Marshes sea level rises"


def test_quotes_and_no_methods_ask_for_it_as_typed(shelf):
    typed = {"defined", "both", "short"}
    assert matches(shelf, '"SLR"') == matches(shelf, "SLR", methods=["none"]) == typed


def test_a_definition_that_few_records_bear_out_only_ranks(shelf):
    hits = {hit.id: hit for hit in shelf.search("aim", explain=True).hits}
    assert {id for id, hit in hits.items() if hit.match} == {"aim", "aim 1", "aim 2", "aim 3"}
    assert "spelt out" in hits["mariners"].trails[0].text
    assert matches(shelf, "alliance of inland mariners") == {"aim", "mariners"}


def test_a_removed_acronym_takes_its_long_form_with_it(shelf):
    result = shelf.search("SLR ferries", removed=[("text:en", "slr")])
    assert "long" not in {hit.id for hit in result.hits}
    for term in "slr", "level":
        assert matches(shelf, "SLR AND marshes", removed=[("text:en", term)]) == set()


def test_an_acronym_that_is_joined_to_a_word_may_have_points(shelf):
    assert matches(shelf, "US-China shipping") == {"dotted"}


def test_an_acronym_names_the_heading_of_its_long_form_and_not_a_class_with_its_letters(project):
    project.write("topics.csv", "notation,label\nT1,Küsten Zonen Management\nKZM,Ceramics\n")
    records = [
        {"id": "defines", "title": "On Küsten-Zonen-Management (KZM)"},
        {"id": "heading", "title": "Plans for the shore", "topics": ["T1"]},
        {"id": "class", "title": "Glazes", "topics": ["KZM"]},
    ]
    federation = project.sources('[thesauri.topics]\npath = "topics.csv"', all=records).built()
    assert matches(federation, "KZM") == {"defines", "heading"}
    assert matches(federation, "topics:KZM") == {"class"}
