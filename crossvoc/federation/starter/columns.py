"""The fields that a table's unknown columns hold, told by a word of the header and by the cells."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from crossvoc.files.errors import Place
from crossvoc.sources.formats.fields import FieldNames, Target
from crossvoc.sources.formats.reading import ReadingContext
from crossvoc.sources.formats.values import is_blank, year_of
from crossvoc.thesauri.formats.headers import words_of

Cells = Sequence[str]
"""The filled cells of a column."""

LONGEST_HEADER = 5  # words; a first row with a longer cell is no header
PROSE = 7  # words in a cell, on average
FEW_REPEATS = 0.9  # with this share of distinct ids, the others are taken for copies of records


def _words(cells: Cells) -> float:
    return fmean(len(cell.split()) for cell in cells)


def _vary(cells: Cells) -> bool:
    return 2 * len(set(cells)) > len(cells)


def _mostly(test: Callable[[str], object]) -> Callable[[Cells], bool]:
    return lambda cells: 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


class _Sign(NamedTuple):
    """What a column of one field looks like. The patterns are sought in its header's words."""

    field: str
    header: str
    fits: Callable[[Cells], bool]
    unless: str = "(?!)"


_SIGNS = (
    _Sign("url", r"\b(ur[il]|link|permalink)$", _mostly(re.compile("https?://").match), "image"),
    _Sign(
        "year",
        r"(dates?|years?|datum|datierung|jahr|published|fecha|año|année)\b",
        _mostly(year_of),
        r"modif|updat|added|enter|access|acqui|catalog|record|birth|death|due|änder|erfass|zugang",
    ),
    _Sign(
        "authors",
        r"\b(author|creator|maker|artist|photographer|autor|verfasser|urheber)(s|en| s| names?)?$"
        r"|^(auteur|autor)s?\b",
        _mostly(re.compile(r"[^\W\d]{2}").search),
        "record|catalog",
    ),
    _Sign("title", "title|titel|titre|t[ií]tulo", bool),
    _Sign("title", r"^(object|item|study|project|data ?set) name$", _vary),
    _Sign(
        "text",
        r"description|abstract|summary|content|beschreibung|inhalt",
        lambda cells: _words(cells) > 3,
        r"physical|level",
    ),
)
_ITEM_END = re.compile(r"[,;|\n]| -- ?")
_NUMBERED = re.compile(r"^n\b|\b(nr|no|id|ref|reference|registro)\b|(number|nummer|n[uú]m[eé]ro)\b")
_OF_KEYWORDS = re.compile(r"\b(subject|keyword|tag|topic|sujet|materia)s?\b|(schlag|stich)w[oö]rt")


def known_targets(headers: Sequence[str]) -> list[Target | None]:
    return FieldNames(ReadingContext("en"), Place("")).targets(headers)


def names_keywords(header: str) -> bool:
    """
    >>> names_keywords("Dublin Core:Subject"), names_keywords("Stage")
    (True, False)
    """
    return bool(_OF_KEYWORDS.search(" ".join(words_of(header))))


def guessed_fields(headers: list[str], rows: list[list[str]]) -> dict[str, str]:
    """By header, the fields that no known header stands for. Each gets its first fitting column.

    >>> guessed_fields(["Ref", "Name", "Date added", "Date made"], [["a", "Map", "2020", "1850"]])
    {'Date made': 'year', 'Ref': 'id'}
    """
    statements = (header for header in headers if "?" not in header)  # a survey's are questions
    if not rows or any(len(h.split()) > LONGEST_HEADER or "://" in h for h in statements):
        return {}
    targets, guessed = known_targets(headers), dict[str, str]()
    fields = {target.field for target in targets if target}
    unknown = {
        header: cells
        for at, header in enumerate(headers)
        if header and not targets[at] and (cells := [r[at] for r in rows if not is_blank(r[at])])
    }
    for sign in _SIGNS:
        for header, cells in unknown.items():
            name = " ".join(words_of(header))
            is_named = re.search(sign.header, name) and not re.search(sign.unless, name)
            if sign.field not in fields and header not in guessed and is_named and sign.fits(cells):
                guessed[header] = sign.field
                fields.add(sign.field)
    prose = (h for h, cells in unknown.items() if h not in guessed and _is_prose(h, cells))
    if texts := dict.fromkeys(() if "text" in fields else prose, "text"):
        guessed, fields = guessed | texts, fields | {"text"}
    sizes = {h: _words(own) * len(own) for h, own in unknown.items() if h not in guessed}
    if sizes and not fields & {"title", "text"} and max(sizes.values()) > 2 * len(rows):
        guessed[max(sizes, key=sizes.__getitem__)] = "text"
    if _numbers_the_rows(headers, targets, rows):
        guessed[headers[0]] = "id"
    return guessed


def _is_prose(header: str, cells: Cells) -> bool:
    """Whether a column has sentences, and no lists of headings, names or addresses."""
    is_list = _mostly(lambda cell: len(_ITEM_END.findall(cell)) > len(cell.split()) / 6)(cells)
    return _words(cells) >= PROSE and _vary(cells) and not (is_list or names_keywords(header))


def _numbers_the_rows(
    headers: list[str], targets: list[Target | None], rows: list[list[str]]
) -> bool:
    """Whether the first column is the best id. An archive's "identifier" counts within a series."""

    def distinct(at: int) -> float:
        return len({cells[at] for cells in rows}) / len(rows)

    ids = [at for at, target in enumerate(targets) if target and target.field in ("id", "label")]
    is_named = not targets[0] and _NUMBERED.search(" ".join(words_of(headers[0])))
    return bool(is_named and distinct(0) == 1 and all(distinct(at) < FEW_REPEATS for at in ids))
