"""The labels by which a series is found, each with the part that it plays in the series."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from crossvoc.core_vectors.text.analysis import analyzer, cased_words, unaccented, words
from crossvoc.files.patterns import regex
from crossvoc.sources.observations.series import Position
from crossvoc.sources.record import Record, Series
from crossvoc.sources.series.roles import is_code, is_scale
from crossvoc.thesauri.places import currency_name

ASIDE = 0.4  # the weight of a word in brackets, or of one that a label excludes

_CURRENCY_LANGUAGES = ("de", "fr", "es", "it")
_BRACKETS = regex(r"(\([^()]*\)|\[[^\[\]]*\])")
RELATORS = {
    "per": "per pro par je por",
    "under": "under below less unter moins menos",
    "over": "over above more uber plus mas",
    "percent": "% percent percentage prozent pourcentage",
}
"""Small words that change what is measured. They count where a question has them too."""
RELATOR_OF = {word: name for name, words in RELATORS.items() for word in words.split()}
FREE = 0.01  # the weight of a word that costs nothing where it was not asked for

_EXCLUDES = regex(
    r"(?i)\b(?:excl(?:uding|\.)|except|less(?! than)|without|not|other than"
    r"|ohne|nicht|hors|sauf)\b[^,;:]*"
)
_AGES = regex(r"(?i)\bY(\d\d?)[-T](\d\d?)\b")
OF_AGE = r"aged|agee?s?|alter|altersgruppe|olds?|jahrigen?|years?|groups?|jahren?|ans"
_COUNTS_THINGS = regex(  # as "10 to 49 employees" does
    rf"\d +(?!(?:{OF_AGE}|yrs?|anos|to|and|or|bis|und|oder|et|ou|[ayo]|{'|'.join(RELATOR_OF)})\b)"
    r"[^\W\d]"
)
_SAYS_TOTAL = regex(r"total\w{0,2}|insgesamt|gesamt|ensemble")


class LabelOrigin(IntEnum):
    """Where a label comes from, ordered from those that say most about what is measured."""

    CATEGORY = 0
    HEADLINE = 1
    """The category that is meant where nothing is said, in a dimension with no total."""
    TOTAL = 2
    FIXED = 3
    """A category that all series of its table have."""
    HEADING = 4
    """What all series of a table are about."""
    OTHER_UNIT = 5
    UNIT = 6
    CONTEXT = 7


class Label(NamedTuple):
    text: str
    language: str


def labels_of(record: Record) -> dict[Label, LabelOrigin]:
    """All but those of its place, partner and frequency."""
    series = record.as_series()
    found: dict[str, LabelOrigin] = {}
    said = [series.unit, series.region, series.frequency]
    for name, (code, label) in series.dimensions.items():
        position, text = series.positions.get(name, Position()), label or code
        said.append(text)
        if position.role in ("place", "partner", "frequency") or is_scale(name):
            continue
        if position.role == "unit":
            found[text] = (
                LabelOrigin.OTHER_UNIT
                if position.varies and not position.headline
                else LabelOrigin.UNIT
            )
        elif text in record.title:
            found[text] = _kind(position)
        elif position.varies or not is_code(text):
            found.setdefault(text, LabelOrigin.CONTEXT)
    rest = _heading(record.title, said)
    found.setdefault(
        rest, LabelOrigin.HEADING if series.dimensions.keys() - {"region"} else LabelOrigin.CATEGORY
    )
    found.setdefault(series.unit, LabelOrigin.UNIT)
    found.setdefault(series.citation.agency, LabelOrigin.CONTEXT)
    for code in currencies_of(series):
        found.setdefault(
            " ".join([code, *(currency_name(code, c) for c in _CURRENCY_LANGUAGES)]),
            LabelOrigin.CONTEXT,
        )
    labels = {Label(text, record.language): kind for text, kind in found.items() if text}
    for language, text in record.text.items():
        for part in text.split("; "):
            if part not in said:
                labels.setdefault(Label(part, language), LabelOrigin.CONTEXT)
    return labels


def currencies_of(series: Series) -> list[str]:
    """The codes of those that tell it from the others of its data set."""
    varying = (series.dimensions[name] for name, at in series.positions.items() if at.varies)
    coded = (each for each in varying if len(each.code) == 3 and each.code.isalpha() and each.label)
    return [code for code, label in coded if label.lower() == currency_name(code).lower()]


def _kind(position: Position) -> LabelOrigin:
    if position.total:
        return LabelOrigin.TOTAL
    if not position.varies:
        return LabelOrigin.FIXED
    return LabelOrigin.HEADLINE if position.headline else LabelOrigin.CATEGORY


def _heading(title: str, parts: list[str]) -> str:
    """What is left of a title without these parts."""
    for text in sorted(filter(None, parts), key=len, reverse=True):
        before, found, after = title.rpartition(text)
        if found and not before[-1:].isalnum() and not after[:1].isalnum():
            title = before + after
    return re.sub(r"(?:[\s,:]|\b(?:to|from|with)\b)+$|^[\s,:]+", "", title)


def with_plain_ages(text: str) -> str:
    """
    >>> with_plain_ages("Y15-24 or Y25T54, not Y2020")
    '15-24 or 25-54, not Y2020'
    """
    return _AGES.sub(r"\1-\2", text)


def weighted_words(label: Label) -> list[tuple[str, str, float]]:
    """Each content word in order, with its stem and how much it tells of what the label names.

    >>> weighted_words(Label("Rents (real), total", "en"))
    [('rents', 'rent', 1.0), ('real', 'real', 0.4), ('total', 'total', 0.01)]
    """
    stem, found = analyzer(label.language).stem, []
    if label.text.istitle() and len(label.text) > 2 and not stem(alone := label.text.lower()):
        return [(unaccented(alone), alone, 1.0)]  # a function word as a name: "Ist" beside "Plan"
    marked = _EXCLUDES.sub(lambda excluded: f"({excluded[0]})", with_plain_ages(label.text))
    for n, piece in enumerate(_BRACKETS.split(marked)):
        for word in filter(stem, cased_words(piece)):
            weight = FREE if _SAYS_TOTAL.fullmatch(word.lower()) else ASIDE if n % 2 else 1.0
            parts = _parts(word) if label.language == "en" else [word]
            found += [(unaccented(part), stem(part), weight) for part in parts]
    small = words(label.text.replace("%", " percent ").replace("/", " per "))
    relators = dict.fromkeys(filter(None, map(RELATOR_OF.get, map(unaccented, small))))
    ages = [as_age(word) for word, *_ in found if is_age(word)]
    ages = [] if ages and _COUNTS_THINGS.search(unaccented(marked)) else ages
    return [*found, *((name, name, FREE) for name in (*relators, *ages))]


def is_age(word: str) -> bool:
    return word.isdecimal() and len(word) < 3


def as_age(number: str) -> str:
    """The word that a label has beside a number which may be an age."""
    return f"{number}y"


@lru_cache(maxsize=1 << 14)
def _parts(word: str) -> list[str]:
    """An unknown word is two known ones, if it can be: codes and headers leave out spaces.

    >>> _parts("shipcargo"), _parts("household")
    (['ship', 'cargo'], ['household'])
    """
    from crossvoc.thesauri.wordnet import said_for

    def known(part: str) -> int:
        return len(said_for(analyzer("en").stem(part)))

    cuts = range(3, len(word) - 3) if 7 < len(word) < 20 and not known(word) else ()
    at = max(cuts, key=lambda at: min(known(word[:at]), known(word[at:])), default=0)
    return [word[:at], word[at:]] if min(known(word[:at]), known(word[at:])) > 5 else [word]
