"""From text to words, and from words to stems.

Words are found in the same way in every language. Only stop words and stems depend on it.
"""

import re
import threading
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, repeat
from pathlib import Path
from typing import Any, NamedTuple

import Stemmer

from crossvoc.core_vectors.term_vector import Term, TermVector, text_scheme
from crossvoc.core_vectors.text.languages import language_code
from crossvoc.files.patterns import regex

CONTEXT = 4  # characters on each side, which decide whether a word starts and ends there
CACHED_STEMS = 500_000  # for each language; about 80 MB when full, and then it starts afresh

# Nothing that a reader takes for a letter: soft hyphens, joiners, direction marks, variation
# selectors, and the optional vowel signs of Hebrew and Arabic.
_SILENT = (
    "\u00ad\u034f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u061c\u0640\u064b-\u0652\u0670"
    "\u200c-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
)
# Normalisation would glue "TM" to a word, and turn an accent used as apostrophe into a space.
_REPLACED = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "™": " ", "℠": " "}
_IRREGULAR = regex(f"[{_SILENT}{''.join(_REPLACED)}]")

_MARKS = "".join(c for c in map(chr, range(0x300, 0x2100)) if unicodedata.category(c)[0] == "M")
_SYLLABLES = "\u3005\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"  # Han, Hangul
# Scripts that put no space after each word: those, and Thai, Lao, Burmese, Khmer and kana.
_UNSPACED = f"{_SYLLABLES}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff"
_UNSPACED_RUN = regex(rf"(?:(?=\w)[{_UNSPACED}][{_MARKS}]*)+")
_CHARACTER = regex(f"(?:([{_SYLLABLES}])|.)[{_MARKS}]*")
_JOINING = f"[{_MARKS}{_SILENT}\u1160-\u11ff\u302a-\u302f\u3099\u309a\u314f-\u3163\uff9e\uff9f]"
_CLUSTER = regex(f"(?s)([ -~]+)(?!{_JOINING})|.{_JOINING}*")
_BEYOND_ALPHABETS = regex("[^\x00-\u0dff\u1e00-\u2bff]")

# Text of Latin-1 and common punctuation has the same words by a table, five times as quickly.
_BEYOND_PLAIN = regex(r"[^\x00-\x22$-&(-*,-\xff\u2010-\u205e]")
ODD_STRETCH = 60  # characters after another one that go without; fewer slow other scripts down
_SPACES = bytes(n if chr(n).isalnum() else 32 for n in range(256))

_TWO_LETTERS = regex("[a-zß-öø-ÿ]{2}")
_CLITIC = r"(?:s|d|m|ll|re|ve)\b"
_WORD = regex(
    rf"""( [a-z0-9{_MARKS}\w]+
           (?: (?=['+\#])
               (?: (?<=\b[a-z]) (?:\+\+|\#) (?![^\W\d])          # C++, C#
                 | (?<=n) 't\b                                   # don't
                 | (?<=\b[cdjlmnst]) ' (?!{_CLITIC}) (?=\w)      # the l' of l'acqua
               ) | )
         ) (?: '{_CLITIC} | )                                    # left off: the 's of women's
    """,
    re.VERBOSE,
)

# Languages in which people leave accents out. Elsewhere a letter with one is another letter.
_OPTIONAL_ACCENTS = {"ca", "de", "en", "es", "fr", "it", "nl", "pt", "ro"}
_ACCENT = regex("(?<=[a-z])(?!(?<=n)\u0303)[\u0300-\u036f]+")  # all but that of ñ
# Unicode does not take these apart, but people who lack the keys type the plain letters.
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", **dict(zip("łøđðħŧı", "loddhti", strict=True))})
_ANY_ACCENT = regex("(?<=[a-zα-ω])[\u0300-\u036f]+")
_HAN = regex("[\u3400-\u9fff\U00020000-\U000323af]")
# Capitals that make a function word a name: IT, WHO, hepatitis A. Not among other capitals.
_ACRONYM = regex(
    r"""( [A-Z] (?![a-z]) (?<!\w.) (?<![A-Z]{2}\ .)
          (?: (?<=\w[ -].) (?![\w'+\#]) | (?!(?<=A)ND\b|(?<=O)R\b|(?<=N)OT\b) [A-Z]{1,3} \b )
          (?!\ [A-Z]{2}) (?!'(?!s\b)) )""",
    re.VERBOSE,
)


Span = tuple[int, int, str]
"""Where a word starts and ends, and the word or its stem."""


class Token(NamedTuple):
    """A folded word, its stem ("" for a stop word), and its place in the original text."""

    word: str
    stem: str
    start: int
    end: int


def fold(text: str) -> str:
    """One spelling for texts that differ only in case or in how Unicode encodes them.

    >>> fold("STRASSE") == fold("Stra\\u00adße"), fold("Ku\\u0308ste")
    (True, 'küste')
    """
    return _normalised(text).casefold()


def lowered(text: str) -> str:
    """As `fold`, but in plain lower case, which keeps ß."""
    return _normalised(text).lower()


def words(text: str) -> list[str]:
    """The folded words, stop words too. Scripts without spaces give character n-grams.

    >>> words("Women's C++ club, l'acqua, 海岸")
    ['women', 'c++', 'club', "l'", 'acqua', '海', '海岸', '岸']
    """
    return _split(fold(text))


def spellings(text: str) -> list[str]:
    """The same words in plain lower case, to show to people. They have the same stems.

    >>> words("Fußball"), spellings("Fußball")
    (['fussball'], ['fußball'])
    """
    return _split(lowered(text))


def cased_words(text: str) -> list[str]:
    """As `spellings`, but acronyms and letters that name something keep their capitals.

    >>> cased_words("A guide to IT security and Hepatitis A")
    ['a', 'guide', 'to', 'IT', 'security', 'and', 'hepatitis', 'A']
    """
    pieces = _ACRONYM.split(_normalised(text))
    pieces[::2] = map(str.lower, pieces[::2])
    return _split("".join(pieces))


def acronyms(text: str) -> list[tuple[int, str]]:
    """Where the words start whose capitals `cased_words` keeps, and those words.

    >>> acronyms("A guide to IT security")
    [(11, 'IT')]
    """
    return [(match.start(), match[0]) for match in _ACRONYM.finditer(text)]


def occurrences(text: str, wanted: Iterable[str], most: int) -> list[Span]:
    """Start and end of the first `most` places of each of some spellings, in order, and the word.

    Looking for a few words is several times quicker than splitting the text.

    >>> occurrences("Art, party, ART", ["art"], 5)
    [(0, 3, 'art'), (12, 15, 'art')]
    """
    normalised, found = _normalised(text), []
    lower = normalised.lower()
    for word in wanted:
        at, count, size = -1, 0, len(own := word.lower())
        while count < most and (at := lower.find(own, at + 1)) >= 0:
            if _is_word(lower, at, at + size):
                found.append((at, at + size, word))
                count += 1
    found.sort()
    return found if normalised == text or not found else _in_original(text, found, str.lower)


def unaccented(word: str) -> str:
    """One spelling for a word in any case, with or without accents, in either Han script.

    >>> unaccented("Łódź"), unaccented("Straße"), unaccented("圖書")
    ('lodz', 'strasse', '图书')
    """
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFD", _simplified(word).casefold())
    return unicodedata.normalize("NFC", _ANY_ACCENT.sub("", decomposed)).translate(_LIGATURES)


class Analyzer:
    """The stop words and stems of one language. An unknown language has neither.

    >>> analyzer("de").stems("Der Schutz der Küsten")
    ['schutz', 'kust']
    """

    def __init__(self, language: str) -> None:
        self.language = language_code(language)
        self.scheme = text_scheme(self.language)
        self.stop_words = _stop_words(self.language)
        self.stem: Callable[[str], str] = _Stems(self.language, self.stop_words).__getitem__
        """The stem of one of `words`; "" for a stop word."""

    def stems(self, text: str) -> list[str]:
        """The stems of the content words, in order."""
        return list(filter(None, map(self.stem, cased_words(text))))

    def tokens(self, text: str) -> list[Token]:
        """All of `words(text)`, each with its place in `text`."""
        folded = fold(text)
        found = [(start, end, folded[start:end]) for start, end in _spans(folded)]
        if len(folded) != len(text) or _normalised(text) != text:
            found = _in_original(text, found, str.casefold)
        return [Token(word, self.stem(word), start, end) for start, end, word in found]

    def vector(self, text: str) -> TermVector:
        """Each distinct stem in order of first use, weighted by its count."""
        counts: dict[str, int] = {}
        first: dict[str, str] = {}
        for word in cased_words(text):
            if stem := self.stem(word):
                counts[stem] = counts.get(stem, 0) + 1
                first.setdefault(stem, _spelling(word))
        terms = (Term(self.scheme, stem, float(n), first[stem]) for stem, n in counts.items())
        return TermVector(self.scheme, tuple(terms), text)


def analyzer(language: str) -> Analyzer:
    """The shared analyzer of a language, however its code is written. Threads may share it."""
    return _analyzer(language_code(language))


_analyzer = lru_cache(maxsize=256)(Analyzer)


class _Stems(dict[str, str]):
    """Stems by word, worked out on first use."""

    def __init__(self, language: str, stop_words: frozenset[str]) -> None:
        self._language, self._stop_words = language, stop_words
        self._threads = threading.local()  # a Snowball stemmer holds the word that it works on

    def __missing__(self, word: str) -> str:
        if len(self) >= CACHED_STEMS:
            self.clear()
        stem = self[word] = self._stem(word.casefold()) or (word if word.isupper() else "")
        return stem

    def _stem(self, word: str) -> str:
        if word in self._stop_words or word.endswith(("'", "n't")):
            return ""
        try:
            snowball = self._threads.snowball
        except AttributeError:
            snowball = self._threads.snowball = _snowball(self._language)
        if word.isascii():
            return snowball(word) or word
        word = _simplified(word)
        if self._language in _OPTIONAL_ACCENTS:
            decomposed = unicodedata.normalize("NFD", snowball(word.translate(_LIGATURES)))
            return unicodedata.normalize("NFC", _ACCENT.sub("", decomposed)) or word
        return (snowball(word) or word).replace("ı", "i")  # a capital I may be either


def _snowball(language: str) -> Callable[[str], str]:
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    except (KeyError, UnicodeError):
        return str
    return stem


def _simplified(word: str) -> str:
    """Character by character, so that a character and the n-grams around it agree."""
    return _HAN.sub(lambda character: _han_converter().convert(character[0]), word)


@cache
def _han_converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _spelling(word: str) -> str:
    """Capitals stay only where some language would otherwise drop the word."""
    lower = word.lower()
    return word if word != lower and lower in _all_stop_words() else lower


@cache
def _all_stop_words() -> frozenset[str]:
    lists = Path(__file__).with_name("stop_words").iterdir()
    return frozenset().union(*(_stop_words(path.stem) for path in lists))


def _stop_words(language: str) -> frozenset[str]:
    lists = {path.stem: path for path in Path(__file__).with_name("stop_words").iterdir()}
    return frozenset(fold(lists[language].read_text("utf-8")).split() if language in lists else ())


def _normalised(text: str) -> str:
    if text.isascii():
        return text
    text = _IRREGULAR.sub(lambda match: _REPLACED.get(match[0], ""), text)
    return unicodedata.normalize("NFKC", text).replace("İ", "I")  # lower case would add a dot


def _split(folded: str) -> list[str]:
    """By the table, but for the stretches between spaces that need more."""
    found, done = list[str](), 0
    while odd := _BEYOND_PLAIN.search(folded, done):
        start = max(folded.rfind(" ", done, odd.start()), done)
        found += _plain_words(folded[done:start])
        done = end if (end := folded.find(" ", odd.start() + ODD_STRETCH)) >= 0 else len(folded)
        if _BEYOND_ALPHABETS.search(stretch := folded[start:done]):
            found += (stretch[first:last] for first, last in _spans(stretch))
        else:
            found += _WORD.findall(stretch.replace("_", " "))
    return found + _plain_words(folded[done:]) if done else _plain_words(folded)


def _plain_words(folded: str) -> list[str]:
    return folded.encode("latin-1", "replace").translate(_SPACES).decode("latin-1").split()


def _is_word(folded: str, start: int, end: int) -> bool:
    """Whether `_spans` has this one. The two neighbouring characters mostly tell."""
    before = folded[max(start - CONTEXT, 0) : start]
    if before[-1:] in " (-" and folded[end : end + 1] in " ,.:;)-":
        return True
    if (start and _TWO_LETTERS.match(folded, start - 1)) or _TWO_LETTERS.match(folded, end - 1):
        return False
    return (len(before), len(before) + end - start) in _spans(
        before + folded[start : end + CONTEXT]
    )


def _spans(folded: str) -> Iterator[tuple[int, int]]:
    folded = folded.replace("_", " ")
    done = 0
    if not folded.isascii() and _BEYOND_ALPHABETS.search(folded):
        for run in _UNSPACED_RUN.finditer(folded):
            yield from map(re.Match.span, _WORD.finditer(folded, done, run.start()), repeat(1))
            yield from _ngrams(folded, *run.span())
            done = run.end()
    yield from map(re.Match.span, _WORD.finditer(folded, done), repeat(1))


def _ngrams(folded: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Each two neighbouring characters, and each one alone that may be a word by itself."""
    characters = list(_CHARACTER.finditer(folded, start, end))
    for character, following in zip(characters, [*characters[1:], None], strict=True):
        if character[1] or len(characters) == 1:
            yield character.span()
        if following:
            yield character.start(), following.end()


def _in_original(text: str, found: list[Span], case: Callable[[str], str]) -> list[Span]:
    """Places in the normalised text of this case, as places in `text` itself."""
    pieces = list(_CLUSTER.finditer(text))
    sizes = (len(piece[1] or _cased(piece[0], case)) for piece in pieces)
    bounds = list(accumulate(sizes, initial=0))

    def span(place: int) -> tuple[int, int]:
        piece = pieces[at := bisect_right(bounds, place) - 1]
        start = piece.start() + place - bounds[at]
        return (start, start + 1) if piece[1] else piece.span()

    return [(span(first)[0], span(last - 1)[1], word) for first, last, word in found]


@lru_cache(maxsize=4096)
def _cased(cluster: str, case: Callable[[str], str]) -> str:
    return case(_normalised(cluster))
