"""The stretch of a text that best shows why it was found."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Set
from itertools import compress

from crossvoc.core_vectors.text.analysis import acronyms, analyzer, spellings
from crossvoc.federation.results import Snippet

LENGTH = 240  # characters: about three lines of a terminal
LEAD = 50  # characters before the first match, so that it is read in its context
PLACES_OF_A_WORD = 8  # looked at; more finds a slightly denser stretch of a long text, more slowly

_SENTENCE_END = re.compile(r"[.!?] |[。！？]")


def highlights(text: str, language: str, stems: Set[str]) -> list[tuple[int, int]]:
    """Where the words with these stems are. Overlapping n-grams make one span."""
    spans: list[tuple[int, int]] = []
    found = [(token.start, token.end) for token in analyzer(language).tokens(text, stems)]
    for first, last in sorted(found + [(at, at + len(w)) for at, w in _acronyms(text, stems)]):
        start, end = spans.pop() if spans and first <= spans[-1][1] else (first, last)
        spans.append((start, max(end, last)))
    return spans


def snippet(
    texts: Mapping[str, str], language: str, stems_in: Callable[[str], Set[str]]
) -> Snippet | None:
    """From the text in `language` if it has a match, and otherwise from the best of the others."""
    best: tuple[int, int, str, str] | None = None
    for code in sorted(texts, key=lambda code: code != language):
        text = " ".join(texts[code].split())
        matches, place = _densest(text, code, stems_in(code))
        if text and (best is None or matches > best[0]):
            best = matches, place, text, code
        if matches and code == language:
            break
    if best is None:
        return None
    _, place, text, code = best
    shown = _around(text, place)
    return Snippet(text=shown, highlights=highlights(shown, code, stems_in(code)))


def _densest(text: str, language: str, stems: Set[str]) -> tuple[int, int]:
    """The most different matching stems that fit into a snippet, and where the first stands."""
    stem, lowered = analyzer(language).stem, text.lower()
    words = list(set(spellings(text)))
    matching = compress(words, map(stems.__contains__, map(stem, words)))
    places = [(place, stem(word)) for word in matching for place in _places(lowered, word)]
    places = sorted(places + _acronyms(text, stems))
    reach = LENGTH - LEAD
    starts, found = [place for place, _ in places], [each for _, each in places]
    stretches = [
        (len(set(found[at : min(at + LEAD, bisect_left(starts, start + reach))])), start)
        for at, start in enumerate(starts)
    ]
    return max(stretches, key=lambda stretch: stretch[0], default=(0, 0))


def _acronyms(text: str, stems: Set[str]) -> list[tuple[int, str]]:
    """One that is a stop word in lower case, such as WHO, has its capitals as its stem."""
    found = acronyms(text) if any(map(str.isupper, stems)) else []
    return [(place, word) for place, word in found if word in stems]


def _places(text: str, word: str) -> Iterator[int]:
    """By `str.find`, since giving every token of a text its place costs several times more."""
    at, found = -1, 0
    while found < PLACES_OF_A_WORD and (at := text.find(word, at + 1)) >= 0:
        beside = text[at - 1 : at] + text[at + len(word) : at + len(word) + 1]
        if not beside.islower():  # true if it has no letter of an alphabet
            found += 1
            yield at


def _around(text: str, place: int) -> str:
    """Cut at the start of a sentence if one is near, and otherwise between words."""
    start = max(0, min(place - LEAD, len(text) - LENGTH))
    before = ""
    if start and (sentence := _SENTENCE_END.search(text, start, place)):
        start = sentence.end()
    elif start:
        start, before = text.find(" ", start, place) + 1 or start, "… "
    if len(text) - start <= LENGTH:
        return before + text[start:]
    end = text.rfind(" ", start + LENGTH - LEAD, start + LENGTH)
    return f"{before}{text[start : end if end > 0 else start + LENGTH]} …"
