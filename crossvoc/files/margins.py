"""The rows at the edges of a table that hold no data: more of its header, units, and a total."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from crossvoc.files.delimited import Row
from crossvoc.files.errors import Notes, Place
from crossvoc.files.patterns import regex

SAMPLE_ROWS = 200  # held in memory, to compare the rows at the edges with
ROUNDING = 0.005  # by this share a total may differ from the sum of its rounded parts
TOTAL = regex(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|zusammen|totale|totaal)"
    r" ?:?"
)
_COUNTED = regex(r"(?i)[(:] ?\d+( \w+)?\)?$")  # "Total: 12 records"
_AMOUNT = regex(r"[^\w]*\d[\d.,'’ ]*\W*([A-Za-z]{1,3})?")
_UNIT = regex(r"(?i)\([^()]{1,20}\)|\[[^\[\]]{1,20}\]|(units?|einheit|unité):?|[%$€£¥]|:?-+:?")


def margins_emptied(rows: Iterable[Row], notes: Notes) -> Iterator[Row]:
    """All rows, but further headers, units and totals are noted, and come with no cells."""
    head = list(islice(rows := iter(rows), SAMPLE_ROWS))
    for _ in range(_further_headers([cells for _, cells in head[:2]])):
        place, cells = head.pop(0)
        notes.add("further rows of the header, left out", place, _first(cells)[:40])
        yield place, []
    if len(head) > 1 and _holds_units(head[0][1], [cells for _, cells in head[1:]]):
        place, cells = head.pop(0)
        notes.add("rows of units under the header, left out", place, _first(cells))
        yield place, []
    followed = pairwise(chain(head, rows, [(Place(""), list[str]())]))
    for count, ((place, cells), (_, below)) in enumerate(followed):
        is_last = len(below) - below.count("") < 2  # or a footnote follows
        if is_last and count > 1 and _is_total(cells, head, count):
            notes.add("rows that only add up those above, left out", place, _first(cells))
            cells = []
        yield place, cells


def without_margins(rows: Iterable[Row], notes: Notes) -> Iterator[Row]:
    return (row for row in margins_emptied(rows, notes) if row[1])


def _first(cells: list[str]) -> str:
    return next(filter(None, cells), "")


def _further_headers(rows: Sequence[list[str]]) -> int:
    """How many of the first rows describe a survey's columns, as in Qualtrics and SurveyMonkey."""
    for count, cells in enumerate(rows, 1):
        if _first(cells).startswith('{"ImportId":'):
            return count
    return int(bool(rows) and not rows[0][0] and "Open-Ended Response" in rows[0])


def _holds_units(cells: list[str], below: Sequence[list[str]]) -> bool:
    """Whether each cell is like "(kg)" where the next row's is not, or a word above numbers."""
    marked = worded = 0
    for at, cell in enumerate(cells):
        column = [other[at] for other in below if at < len(other) and other[at]]
        numeric = bool(column) and all(map(_AMOUNT.fullmatch, column))
        if _UNIT.fullmatch(cell) and not any(map(_UNIT.fullmatch, column[:1])):
            marked += 1
            worded += numeric
        elif cell and (not numeric or re.search(r"\d", cell)):
            return False
        elif cell:
            worded += 1
    return marked > 1 or (marked > 0 and worded > 0)


def _is_total(cells: list[str], head: Sequence[Row], count: int) -> bool:
    """Whether a row has only a word for "total", and sums or the `count` of the rows above."""
    name = _first(cells)
    if len(cells) < 2 or not TOTAL.fullmatch(_COUNTED.sub("", name)):
        return False
    above = head[:count]
    if any(name in other for _, other in above):  # it is the parent of those
        return False

    def adds_up(at: int, mark: str) -> bool:
        total = _amount(cells[at], mark)
        added = sum(_amount(other[at], mark) for _, other in above if at < len(other))
        beyond = count > len(above) and total > added
        return total == count or beyond or math.isclose(total, added, rel_tol=ROUNDING)

    return all(
        _AMOUNT.fullmatch(cell) and (adds_up(at, ".") or adds_up(at, ","))
        for at, cell in enumerate(cells)
        if cell and at != cells.index(name)
    )


def _amount(cell: str, mark: str) -> float:
    try:
        return float(re.sub(rf"[^\d{mark}-]", "", cell).replace(mark, "."))
    except ValueError:
        return 0.0
