"""The rows of a plain table that hold figures: without totals and footnotes, and with all names."""

import math

import numpy as np

from crossvoc.files.errors import Notes, Place
from crossvoc.files.margins import ROUNDING, TOTAL
from crossvoc.sources.observations.numbers import is_missing, is_number, read_value
from crossvoc.sources.observations.periods import is_period
from crossvoc.sources.series.readers.columns import ColumnRoles
from crossvoc.sources.series.readers.grid import Column, Grid


def without_footer(grid: Grid, file: str, notes: Notes) -> tuple[Grid, list[list[str]]]:
    """The rows down to the last with a figure, and those below it. A mere sum is left out."""
    end = len(grid)
    while end > 1 and not _has_figures(grid.row(end - 1)):
        end -= 1
    if end == 1 and not _has_figures(grid.row(0)):
        return grid, []
    footer = [grid.row(row) for row in range(end, len(grid))]
    for line, cells in zip(grid.lines[end:].tolist(), footer, strict=True):
        notes.add("rows with no values", Place(file, line), next(filter(None, cells))[:40])
    if end > 2 and _is_sum(grid, end - 1):
        end -= 1
        place, name = Place(file, int(grid.lines[end])), next(filter(None, grid.row(end)))
        notes.add("rows that only add up those above, left out", place, name)
    return grid.take(np.arange(len(grid)) < end), footer


def _has_figures(cells: list[str]) -> bool:
    """Whether a row holds a figure. A lone period counts too: its values are missing."""
    return is_period(cells[0]) or any(
        is_number(cell) or is_period(cell) or is_missing(cell) for cell in filter(None, cells[1:])
    )


def _is_sum(grid: Grid, last: int) -> bool:
    """Whether a row only adds up those above. A total that says more than that is a series."""
    cells = grid.row(last)
    if not TOTAL.fullmatch(next(filter(None, cells))):
        return False

    def adds_up(at: int, mark: str) -> bool:
        *parts, total = (read_value(cell, mark) for cell in grid[at].cells()[: last + 1])
        added = sum(part.value for part in parts if part and part.value)
        return total is not None and math.isclose(total.value or 0, added, rel_tol=ROUNDING)

    figures = [at for at, cell in enumerate(cells) if is_number(cell)]
    return any(all(adds_up(at, mark) for at in figures) for mark in ".,")


def with_values(grid: Grid, columns: ColumnRoles, file: str, notes: Notes) -> tuple[Grid, Column]:
    """The rows that have a period or a value, and the subheading above each."""
    filled, named = grid.any_filled(columns.values), grid.any_filled(columns.key() + columns.period)
    kept = filled & named
    for row in np.flatnonzero(filled & ~named).tolist():
        kept[row] = any(is_number(grid[at].cell(row)) for at in columns.values)
    if columns.period and not columns.across:
        kept |= grid[columns.period[0]].where(is_period)
    subheadings, above = {"": 0}, np.zeros(len(grid), np.intp)
    starts = above.copy()
    for row in np.flatnonzero(~kept).tolist():
        cells = list(filter(None, grid.row(row)))
        notes.add("rows with no values", Place(file, int(grid.lines[row])), cells[0][:40])
        if len(cells) == 1:
            starts[row], above[row] = row, subheadings.setdefault(cells[0], len(subheadings))
    return grid.take(kept), Column(list(subheadings), above[np.maximum.accumulate(starts)][kept])


def fill_down(grid: Grid, columns: ColumnRoles, file: str, notes: Notes) -> None:
    """A name that is written once for many rows, as in merged cells, holds for them all."""
    names = sorted([*columns.key(), *columns.period[:-1][:1]])
    blank = {at: grid[at].texts.index("") for at in names if "" in grid[at].texts}
    sparse = [at for at in blank if 2 * np.count_nonzero(~grid[at].filled()) >= len(grid)]
    if not blank or (columns.id is None and names[0] not in sparse):
        return
    codes = {at: grid[at].codes.tolist() for at in names}
    for row in range(1, len(grid)):
        same_id = columns.id is not None and codes[columns.id][row] == codes[columns.id][row - 1]
        empty = []
        for at in names:
            if codes[at][row] == blank.get(at) and (same_id or at in sparse):
                empty += [at] if codes[at][row - 1] != blank[at] else []
            elif not same_id:
                break
        for at in empty:
            codes[at][row] = codes[at][row - 1]
        if empty:
            place = Place(file, int(grid.lines[row]))
            notes.add("rows whose empty names were taken from the row above", place)
    for at in blank:
        grid[at] = Column(grid[at].texts, np.array(codes[at])).take(np.arange(len(grid)))


def with_ids(grid: Grid, columns: ColumnRoles, file: str, notes: Notes) -> Grid:
    if columns.id is None:
        return grid
    named = grid[columns.id].filled()
    for line in grid.lines[~named].tolist():
        notes.add("rows left out for having no id", Place(file, line))
    return grid.take(named)
