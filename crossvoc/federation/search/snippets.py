"""The stretch of a text that best shows why it was found."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache
from itertools import compress

from crossvoc.core_vectors.text.analysis import acronyms, analyzer, fold, spellings, words
from crossvoc.core_vectors.tokens import hyphenated_words
from crossvoc.federation.results import Snippet
from crossvoc.files.patterns import regex
from crossvoc.sources.index.dictionary import plain_spellings, wildcard_expression
from crossvoc.sources.request import Near, Phrase, Prefix, Wildcard, leaves

LENGTH = 240  # characters: about three lines of a terminal
LEAD = 50  # characters before the first match, so that it is read in its context
PLACES_OF_A_WORD = 8  # looked at; more finds a slightly denser stretch of a long text, more slowly

_SHOWN = ("any", "title", "abstract")
_SENTENCE_END = regex(r"[.!?] |[。！？]")

StemsIn = Callable[[str, str], Set[str]]
"""For a text and its language, the stems to highlight."""


def stems_to_mark(meant: Callable[[str], Set[str]], condition: object) -> StemsIn:
    """Those `meant` in each language, and of a text's words that meet a phrase or truncation.

    A hyphenated word also counts written as one, as it does in the index.
    """
    ways = {way for pattern in _patterns([condition]) for way in plain_spellings(pattern)}
    fits = re.compile("|".join(map(wildcard_expression, ways))).fullmatch
    is_asked, meant = cache(lambda word: any(map(fits, plain_spellings(word)))), cache(meant)

    def stems_in(text: str, language: str) -> Set[str]:
        own, stems = analyzer(language), meant(language)
        if ways:
            stems = stems | set(map(own.stem, filter(is_asked, set(spellings(text))))) - {""}
        for parts in map(spellings, hyphenated_words(text)):
            whole = "".join(parts)
            if own.stem(whole) in stems or (is_asked(whole) and not any(map(is_asked, parts))):
                stems = stems | set(map(own.stem, parts)) - {""}
        return stems

    return stems_in


def _patterns(trees: Iterable[object]) -> Iterator[str]:
    """The words that are wanted literally in a title or a text, with their wildcards."""
    for leaf in (leaf for tree in trees for leaf, wanted in leaves(tree) if wanted):
        match leaf:
            case Near(parts):
                yield from _patterns(parts)
            case Wildcard(pattern, field) if field in _SHOWN:
                yield fold(pattern)
            case Phrase(text, field) | Prefix(text, field) if field in _SHOWN:
                end = "*" if isinstance(leaf, Prefix) else ""
                for own in filter(None, map(words, {text, text.replace("-", "")})):
                    yield from (*own[:-1], own[-1] + end)


def highlights(text: str, language: str, stems: Set[str]) -> list[tuple[int, int]]:
    """Where the words with these stems are. Overlapping n-grams make one span."""
    spans: list[tuple[int, int]] = []
    found = [(token.start, token.end) for token in analyzer(language).tokens(text, stems)]
    for first, last in sorted(found + [(at, at + len(w)) for at, w in _acronyms(text, stems)]):
        start, end = spans.pop() if spans and first <= spans[-1][1] else (first, last)
        spans.append((start, max(end, last)))
    return spans


def snippet(texts: Mapping[str, str], language: str, stems_in: StemsIn) -> Snippet | None:
    """From the text in `language` if it has a match, and otherwise from the best of the others."""
    best: tuple[int, int, str, str, Set[str]] | None = None
    for code in sorted(texts, key=lambda code: code != language):
        if "  " in (text := texts[code].strip()) or not text.isprintable():
            text = " ".join(text.split())
        matches, place = _densest(text, code, stems := stems_in(text, code))
        if text and (best is None or matches > best[0]):
            best = matches, place, text, code, stems
        if matches and code == language:
            break
    if best is None:
        return None
    _, place, text, code, stems = best
    shown = _around(text, place)
    return Snippet(text=shown, highlights=highlights(shown, code, stems))


def _densest(text: str, language: str, stems: Set[str]) -> tuple[int, int]:
    """The most different matching stems that fit into a snippet, and where the first stands."""
    stem, lowered = analyzer(language).stem, text.lower()
    used = list(set(spellings(text)))
    matching = compress(used, map(stems.__contains__, map(stem, used)))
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
