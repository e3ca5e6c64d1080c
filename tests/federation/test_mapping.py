import pytest

from crossvoc.federation import UsageError


def mapped(coast, text, source="topics", target="classes"):
    return {term.id for term in coast.map(text, source, target, methods=["concordance"]).terms}


def test_concepts_are_named_by_notation_or_label(coast):
    assert mapped(coast, "T2") == mapped(coast, "FISHERIES", "Topics") == {"F 200"}
    assert mapped(coast, "Fisheries; T11") == {"F 200", "W 110"}
    assert mapped(coast, "f200", "classes", "topics") == {"T2"}


def test_running_text_is_not_cut_at_semicolons(coast):
    result = coast.map("old; dikes", "text:ENG", "topics", limit=1)
    assert (result.source, [term.label for term in result.terms]) == ("text:en", ["Dikes"])


def test_an_unknown_concept_is_reported_and_the_others_are_mapped(coast):
    result = coast.map("Moon; T2", "topics", "classes")
    assert result.terms[0].id == "F 200" and 'no concept "Moon"' in result.warnings[0]


def test_an_unknown_scheme_is_named(coast):
    with pytest.raises(UsageError, match='Did you mean "classes"'):
        coast.map("T2", "topics", "clases")


def test_a_batch_keeps_its_ids_and_order(coast):
    texts = {f"q{n}": ("T1", "T2")[n % 2] for n in range(70)}
    results = coast.map_batch(texts, "topics", "classes", limit=1)
    expected = [(id, {"T1": "W 100", "T2": "F 200"}[text]) for id, text in texts.items()]
    assert [(id, result.terms[0].id) for id, result in results.items()] == expected


def test_a_language_that_nothing_is_in_is_named(coast):
    results = [
        coast.map("dikes", "text:en", "text:ita"),
        coast.search("dikes", language="Italian"),
        coast.run({"q": "dikes"}, language="it"),
    ]
    warning = (
        'No record or label is in the language "it", so nothing is translated from or into it. '
        "Choose from: en."
    )
    assert [result.warnings for result in results] == [[warning]] * 3
    assert coast.search("dikes", language="ENG").warnings == []


def test_only_codes_that_exist_are_offered(project):
    records = [{"id": str(n), "title": "Wind farms", "shelves": f"ZP 371{n}"} for n in range(3)]
    federation = project.sources("[thesauri.shelves]", own=records).built()
    found = federation.map("wind", "text:en", "shelves").terms
    assert {term.id for term in found} == {"ZP 3710", "ZP 3711", "ZP 3712"}


def test_each_text_of_a_batch_gets_what_it_gets_alone(coast):
    words = ["dikes", "the", "coastal protection", "zzz", "fisheries and harbours"]
    texts = {f"{a}/{b}": f"{a} {b}" for a in words for b in words}
    together = coast.map_batch(texts, "text:en", "topics", limit=2)
    assert together["dikes/the"].terms[0].label == "Dikes" and not together["zzz/the"].terms
    for id, text in texts.items():
        alone = coast.map(text, "text:en", "topics", limit=2).terms
        assert [term.trail for term in together[id].terms] == [term.trail for term in alone]


def test_a_bare_language_is_told_its_scheme(coast):
    with pytest.raises(UsageError, match='Did you mean "text:en"'):
        coast.map("dikes", "en", "topics")
