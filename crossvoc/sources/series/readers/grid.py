"""The body of a table as columns of small integers, so that questions about all rows are quick."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice, repeat
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from crossvoc.files.delimited import Row
from crossvoc.files.members import Member
from crossvoc.sources.observations.periods import is_period
from crossvoc.sources.series.roles import role

Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]
Batch = tuple[Sequence[int] | Integers, Sequence[Sequence[str]]]
"""The line of each of some rows, and their cells by column."""

SAMPLE_CELLS = 200  # distinct cells that tell a column's kind: more are surer, and slower
BATCH_ROWS = 500  # more rows at a time save calls, and no longer fit the processor's cache
FIRST_BATCHES = 4  # whose values are looked up: more give a fuller sample, and are slower
TALLY_CELLS = 1 << 22  # up to this many possible keys, ticking them off beats sorting


@dataclass(slots=True)
class Column:
    texts: list[str]
    """Each distinct cell once, in order of appearance. Only a long column of values repeats any."""
    codes: Integers
    """For each row, the position of its cell in `texts`."""

    def cells(self, rows: Integers | slice = slice(None)) -> NDArray[np.object_]:
        return np.fromiter(self.texts, object, len(self.texts))[self.codes[rows]]

    def cell(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(test, self.texts), bool, len(self.texts))[self.codes]

    def filled(self) -> Mask:
        return np.ones(len(self.codes), bool) if all(self.texts) else self.where(bool)

    def sample(self) -> list[str]:
        return list(islice(filter(None, self.texts), SAMPLE_CELLS))

    def changed(self, change: Callable[[str], str]) -> "Column":
        if (texts := list(map(change, self.texts))) == self.texts:
            return self
        known = _numbering()
        codes = np.fromiter(map(known.__getitem__, texts), np.intp, len(texts))
        return Column(list(known), codes[self.codes])

    def take(self, rows: Mask | Integers) -> "Column":
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        texts = [self.texts[at] for at in np.flatnonzero(used).tolist()]
        return Column(texts, (np.cumsum(used) - 1)[codes])


def _numbering() -> defaultdict[str, int]:
    return defaultdict(count().__next__)


@dataclass(slots=True)
class Grid:
    columns: list[Column]
    lines: Integers
    _counts: dict[frozenset[int], int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, at: int) -> Column:
        return self.columns[at]

    def __setitem__(self, at: int, column: Column) -> None:
        """Replace a column, or add one after the last."""
        self.columns[at : at + 1] = [column]
        self._counts.clear()

    def restore(self, at: int, change: Callable[[str], str | None]) -> dict[str, str]:
        """Change the cells of a column, and return what each changed one was before."""
        new = {old: cell for old in self[at].texts if (cell := change(old)) not in (None, old)}
        if new:
            self[at] = self[at].changed(lambda old: new.get(old, old) or "")
        return {cell: old for old, cell in new.items() if cell}

    def cells(self, at: int | None, rows: Integers) -> list[str]:
        """Those of one column in these rows. They are empty if there is no such column."""
        return [""] * len(rows) if at is None else self[at].cells(rows).tolist()

    def row(self, row: int) -> list[str]:
        return [column.cell(row) for column in self.columns]

    def take(self, rows: Mask) -> "Grid":
        return self if rows.all() else Grid([c.take(rows) for c in self.columns], self.lines[rows])

    def any_filled(self, columns: Iterable[int]) -> Mask:
        found = np.zeros(len(self), bool)
        for at in columns:
            if (found := found | self[at].filled()).all():
                break
        return found

    def keys(self, columns: Iterable[int]) -> tuple[Integers, int]:
        """A number for each row, the same for rows that agree in these columns, and a bound."""
        keys, bound = np.zeros(len(self), np.intp), 1
        for column in sorted(map(self.__getitem__, columns), key=lambda own: len(own.texts)):
            if (size := len(column.texts)) > 1:
                if (
                    bound <= TALLY_CELLS < bound * size
                ):  # a code and its label leave most keys unused
                    used = np.bincount(keys, minlength=bound) > 0
                    keys, bound = (np.cumsum(used) - 1)[keys], int(np.count_nonzero(used))
                elif bound * size >= 1 << 62:
                    keys, bound = np.unique(keys, return_inverse=True)[1], len(self)
                keys, bound = keys * size + column.codes, bound * size
        return keys, bound

    def distinct(self, columns: Iterable[int]) -> int:
        """How many different combinations these columns hold."""
        varying = frozenset(at for at in columns if len(self[at].texts) > 1)
        if varying not in self._counts:
            keys, bound = self.keys(varying)
            if bound <= min(TALLY_CELLS, 64 * len(self)):
                seen = np.zeros(bound, bool)
                seen[keys] = True
            else:
                seen = np.diff(np.sort(keys), prepend=-1) != 0
            self._counts[varying] = int(np.count_nonzero(seen))
        return self._counts[varying]

    def follows(self, at: int, columns: Sequence[int]) -> bool:
        """Whether rows that agree in these columns agree in this one too."""
        return self.distinct([*columns, at]) == self.distinct(columns)

    def groups(self, columns: Iterable[int]) -> tuple[Integers, list[tuple[int, int]]]:
        """The rows sorted by these columns, and each group's range, the earliest group first."""
        keys, _ = self.keys(columns)
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        ends, first = np.append(starts[1:], len(order)), np.argsort(order[starts])
        return order, list(zip(starts[first].tolist(), ends[first].tolist(), strict=True))

    def joined(self, columns: Sequence[int]) -> Column:
        """One column of the cells of several, with spaces between those that are filled."""
        if len(columns) == 1:
            return self[columns[0]]
        _, rows, codes = np.unique(self.keys(columns)[0], return_index=True, return_inverse=True)
        cells = ((self[at].cell(row) for at in columns) for row in rows.tolist())
        return Column([" ".join(filter(None, parts)) for parts in cells], codes)


def grid_of_rows(rows: Iterator[Row], header: list[str]) -> Grid:
    def batches() -> Iterator[Batch]:
        while some := list(islice(rows, BATCH_ROWS)):
            cells = (cells for _, cells in some)
            yield [place.line or 0 for place, _ in some], list(zip(*cells, strict=True))

    return _grid(batches(), header)


def grid_of_text(member: Member, delimiter: str, line: int, header: list[str]) -> Grid | None:
    """The rows from `line` on, read in bulk. None if they need the care of `files.delimited`."""
    try:
        grid = _grid(_regular_batches(member, delimiter, line, len(header)), header)
    except csv.Error:
        return None
    repeated = np.ones(len(grid), bool)  # files that were joined repeat their header
    for column, name in zip(grid.columns, header, strict=True):
        if not (repeated := repeated & column.where(name.__eq__)).any():
            break
    return grid.take(grid.any_filled(range(len(header))) & ~repeated)


def _regular_batches(member: Member, delimiter: str, first: int, width: int) -> Iterator[Batch]:
    """Raises csv.Error at a row that is too wide, spans lines or has a stray quote."""
    number, rest = 1, ""
    for block in _ended(member.blocks()):
        *lines, rest = (rest + block).split("\n")
        if len(rest) > csv.field_size_limit():
            raise csv.Error
        for at in range(max(first - number, 0), len(lines), BATCH_ROWS):
            some = lines[at : at + BATCH_ROWS]
            yield np.arange(number + at, number + at + len(some)), _split(some, delimiter, width)
        number += len(lines)


def _ended(blocks: Iterator[str]) -> Iterator[str]:
    last = "\n"
    for block in filter(None, blocks):
        yield (last := block)
    yield "" if last.endswith("\n") else "\n"


def _split(lines: list[str], delimiter: str, width: int) -> Sequence[Sequence[str]]:
    text = delimiter.join(lines)
    if '"' not in text and set(map(str.count, lines, repeat(delimiter))) == {width - 1}:
        cells = text.split(delimiter)
        return [cells[at::width] for at in range(width)]
    rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    if set(map(len, rows)) != {width}:
        if any(any(map(str.strip, cells[width:])) for cells in rows):
            raise csv.Error
        rows = [(cells + [""] * (width - len(cells)))[:width] for cells in rows]
    if len(rows) != len(lines):
        raise csv.Error
    return list(zip(*rows, strict=True))


def _grid(batches: Iterable[Batch], header: list[str]) -> Grid:
    """Values hardly repeat, so past the first batches their cells are not looked up."""
    known = [_numbering() for _ in header]
    further: list[list[str]] = [[] for _ in header]
    valued = [role(name) == "value" or is_period(name) for name in header]
    codes: list[list[Integers]] = [[np.zeros(0, np.intp)] for _ in header]
    lines = [np.zeros(0, np.intp)]
    for numbers, columns in batches:
        for at, cells in enumerate(columns):
            if valued[at] and len(lines) > FIRST_BATCHES:
                further[at] += map(str.strip, cells)
            elif cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
                codes[at].append(np.full(len(cells), known[at][cells[0]]))
            else:
                codes[at].append(
                    np.fromiter(map(known[at].__getitem__, cells), np.intp, len(cells))
                )
        lines.append(np.asarray(numbers))
    built = []
    for texts, more, found in zip(known, further, codes, strict=True):
        column = Column(list(texts), np.concatenate(found)).changed(str.strip)
        own = np.arange(len(more)) + len(column.texts)
        built.append(Column(column.texts + more, np.append(column.codes, own)) if more else column)
    spelt = [c if is_value else _spelt_alike(c) for c, is_value in zip(built, valued, strict=True)]
    return Grid(spelt, np.concatenate(lines))


def _spelt_alike(column: Column) -> Column:
    """Cells that look the same are one category, written as it was first."""
    if all(map(str.isascii, column.texts)):
        return column
    first: dict[str, str] = {}
    return column.changed(lambda t: first.setdefault(normalize("NFC", t).replace("\xa0", " "), t))
