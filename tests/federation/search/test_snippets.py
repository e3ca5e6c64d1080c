import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.tokens import Description, Tokens
from crossvoc.federation.search.snippets import LENGTH, Highlighter, highlights, snippet

FILLER = "Nothing of note happened here. " * 30


def marked(texts, query):
    terms = [term for language in texts for term in analyzer(language).vector(query)]
    return Highlighter(terms, None).marked(Tokens.of([Description(text=texts)]), 0, "text")


def shown(texts, query, language="en"):
    found = snippet(texts, language, marked(texts, query))
    return found.text, [found.text[start:end] for start, end in found.highlights]


def test_the_stretch_with_most_different_words_is_shown():
    text = f"Dikes dikes dikes. {FILLER}Storms broke the dike. {FILLER}"
    text, marked = shown({"en": text}, "storm dike")
    assert marked == ["Storms", "dike"]
    assert text.startswith("Nothing") and text.endswith(" …")


def test_a_word_inside_another_is_no_match():
    assert shown({"en": f"A party. {FILLER}Modern art."}, "art")[1] == ["art"]


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("WHO", "Those who advise the WHO.", ["WHO"]),
        ("IT security", "Is it Müller's IT security?", ["IT", "security"]),
        ("hepatitis A", "A study of a case of hepatitis A.", ["hepatitis", "A"]),
    ],
)
def test_an_acronym_is_marked_and_the_stop_word_is_not(query, text, expected):
    assert shown({"en": f"Who has it? {FILLER}{text} {FILLER}"}, query)[1] == expected


def test_with_no_match_the_text_is_shown_from_its_start():
    assert shown({"en": "Salt\n  marshes."}, "dike") == ("Salt marshes.", [])


def test_the_language_with_a_match_is_preferred():
    texts = {"en": "The coast.", "de": "Große Küsten."}
    assert shown(texts, "Küste") == ("Große Küsten.", ["Küsten"])


TITLES = ["Küstenschutz heute", "Post-war dikes", "Postwar years", "Müller & Co", "Mueller again"]


@pytest.fixture(scope="module")
def literal(project_class, tmp_path_factory):
    records = [{"id": title, "title": title, "text": f"{FILLER}{title}."} for title in TITLES]
    return project_class(tmp_path_factory.mktemp("literal")).sources(all=records).built()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("küst*", ["Küstenschutz"]),
        ("k?sten*tz", ["Küstenschutz"]),
        ("post*", ["Post war", "Postwar"]),
        ("postw*", ["Post war", "Postwar"]),
        ("postwar", ["Post-war", "Postwar"]),
        ('"postwar"', ["Post war", "Postwar"]),
        ('"postwar yea*"', ["Postwar years"]),
        ('"post-war"', ["Post war", "Postwar"]),
        ("küst* NEAR/2 heu*", ["Küstenschutz heute"]),
        ("müll*", ["Mueller", "Müller"]),
        ("muell*", ["Mueller", "Müller"]),
        ('"mueller"', ["Mueller", "Müller"]),
        ("küst* NOT (heu* AND moon)", ["Küstenschutz"]),
        ("küst* OR author:heu*", ["Küstenschutz"]),
    ],
)
def test_what_meets_a_truncation_or_another_spelling_is_marked(literal, query, expected):
    def spelt(text, spans):
        return " ".join(text[start:end] for start, end in spans)

    hits = literal.search(query, related=False).hits
    assert sorted(spelt(hit.title, hit.title_highlights) for hit in hits) == expected
    assert sorted(spelt(hit.snippet.text, hit.snippet.highlights) for hit in hits) == expected


def test_overlapping_ngrams_are_one_highlight():
    assert highlights("日本の海岸保全", marked({"ja": "日本の海岸保全"}, "海岸保全")) == [(3, 7)]


@given(st.text(max_size=600), st.text(max_size=20))
def test_highlights_lie_in_order_within_a_short_text(text, query):
    found = snippet({"de": text}, "de", marked({"de": text}, f"{query} {text[-20:]}"))
    assert (found is None) == (not text.split())
    if found:
        edges = [edge for span in found.highlights for edge in span]
        assert edges == sorted(edges) and max(edges, default=0) <= len(found.text) <= LENGTH + 4


def test_a_word_is_marked_in_the_snippet_however_often_it_came_before():
    text = f"{'A dike stands. ' * 80}{FILLER}The storm broke one dike, and then another dike."
    assert shown({"en": text}, "storm broke dike")[1] == ["storm", "broke", "dike", "dike"]
