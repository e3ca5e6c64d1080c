"""A first sorting of a plain table's columns, by their names and by the kind of their cells."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import numpy as np

from crossvoc.files.errors import InputError, Place
from crossvoc.files.margins import TOTAL
from crossvoc.files.tables import header_key
from crossvoc.sources.observations.numbers import BRACKETS, is_bracketed, is_missing, is_number
from crossvoc.sources.observations.periods import (
    is_fiscal,
    is_off_calendar,
    is_part,
    is_period,
    is_worded,
    is_year,
)
from crossvoc.sources.series.readers.grid import Column, Grid
from crossvoc.sources.series.readers.headers import periods_across
from crossvoc.sources.series.roles import TIMED, dimension_key, form_named, half_of, role

MOSTLY = 0.7  # of a column's cells; lower forgives more stray text, and takes codes for periods
CROSSING = 1.5  # rows for each series and period from which doubles are no slip, but a dimension
CALENDAR_YEAR = re.compile(r"(\d{4}) ?(?:\*+|[pef]|\(\w\))?", re.IGNORECASE)
_EITHER = ("status", "source", "quelle")
"""These may annotate a value ("provisional"), or be a dimension ("employed", "wind")."""
_COUNTED = ("area", "land", "units", "countries")
"""Above numbers, these name what was measured, and not a place or a unit."""


@dataclass
class ColumnRoles:
    """Positions in the header."""

    header: list[str]
    across: bool = False
    """Whether the headers of the values are periods, or complete those in `period`."""
    id: int | None = None
    title: int | None = None
    period: list[int] = field(default_factory=list)
    """One column, or those of the year, its part, and the day."""
    flags: list[int] = field(default_factory=list)
    remarks: list[int] = field(default_factory=list)
    dimensions: list[int] = field(default_factory=list)
    values: list[int] = field(default_factory=list)
    phrases: list[int] = field(default_factory=list)
    """They repeat the period in words that version 0.1 took for a dimension's."""

    def key(self) -> list[int]:
        return sorted(at for at in (self.id, self.title, *self.dimensions) if at is not None)


def sort_columns(
    place: Place, header: list[str], grid: Grid, coded: Collection[str]
) -> ColumnRoles:
    """Give each column a role: id, title, period, value, flag, remark or dimension.

    `coded` are the keys of the columns that are known to hold codes.
    """
    parts = [at for at, name in enumerate(header) if is_part(name)]
    if periods_across(header, grid.row(0)):
        columns = _named(header, grid, [at for at, name in enumerate(header) if is_period(name)])
        _beside_periods(place, columns, grid, coded)
        _find_parts_down(columns, grid)
    elif len(parts) > 2 and not _are_dated_within_years(grid.row(0)[: parts[0]]):
        whole = [at for at, name in enumerate(header) if header_key(name) == "annual"]
        columns = _named(header, grid, parts + whole)
        _beside_periods(place, columns, grid, coded)
        _find_period(place, columns, grid, coded)
    else:
        columns = _named(header, grid, [])
        _find_period(place, columns, grid, coded)
        _find_values(place, columns, grid, coded)
        _find_annotations(columns, grid, coded)
    for at in [*columns.flags, *columns.remarks]:
        if header_key(header[at]) in _EITHER and _crosses(grid, columns.key() + columns.period, at):
            (columns.flags if at in columns.flags else columns.remarks).remove(at)
            columns.dimensions.append(at)
    return columns


def _are_dated_within_years(cells: list[str]) -> bool:
    """Beside months or days and no year, Q1 and Q2 are a survey's questions."""
    dates = [cell for cell in cells if is_period(cell) and not is_number(cell)]
    return bool(dates) and not any(map(is_year, cells))


def _named(header: list[str], grid: Grid, across: list[int]) -> ColumnRoles:
    """The columns that their names leave open count as dimensions."""
    columns, taken = ColumnRoles(header, bool(across), values=across), set(across)
    for at, name in enumerate(header):
        kind = role(name)
        if at in taken or kind == "skip" or not any(grid[at].texts):
            continue
        if (not name or (kind == "id" and not across)) and _counts_rows(grid[at]):
            continue
        if kind == "remark":
            columns.remarks.append(at)
        elif kind == "flag":
            columns.flags.append(at)
        elif kind == "id" and columns.id is None:
            columns.id = at
        elif kind == "title" and columns.title is None:
            columns.title = at
        else:
            columns.dimensions.append(at)
    return columns


def _counts_rows(column: Column) -> bool:
    return 1 < len(column.texts) == len(column.codes) and any(
        all(cell == str(n) for n, cell in enumerate(column.texts, first)) for first in (0, 1)
    )


def _beside_periods(place: Place, columns: ColumnRoles, grid: Grid, coded: Collection[str]) -> None:
    """To the right of a period, a column with no name holds flags, and one of numbers a total."""
    for at in [at for at in columns.dimensions if at > columns.values[0]]:
        name, sample = columns.header[at], grid[at].sample()
        if not name and any(map(is_number, sample)):
            raise InputError(place, f"Column {at + 1} has numbers, but no period in the header.")
        if not name and at - 1 in columns.values:
            columns.dimensions.remove(at)
            columns.flags.append(at)
        elif _holds_numbers(sample) and not _holds_codes(name, coded):
            columns.dimensions.remove(at)
            columns.remarks.append(at)


def _find_parts_down(columns: ColumnRoles, grid: Grid) -> None:
    """Under calendar years across, a column may have their months, quarters or weeks."""
    header = columns.header

    def holds_parts(at: int) -> bool:
        cells, letter = (
            [c for c in grid[at].sample() if not TOTAL.fullmatch(c)],
            form_named(header[at]),
        )
        if role(header[at]) == "part" or letter:
            return all(
                is_part(c) or (c.isdecimal() and is_period(f"2000 {letter}{c}")) for c in cells
            )
        # Under another name, Q1 may be a survey's question.
        is_timed = role(header[at]) == "period" or not header[at] or all(map(str.isalpha, cells))
        return is_timed and len(cells) > 2 and all(map(is_part, cells))

    if all(CALENDAR_YEAR.fullmatch(header[at]) for at in columns.values):
        parts = list(filter(holds_parts, columns.dimensions))
        if period := _parts_of_year(header, grid, parts):
            columns.period = period
            columns.dimensions = [at for at in columns.dimensions if at not in parts]


def _has_calendar_weeks(header: list[str], grid: Grid, at: int) -> bool:
    """KW is the week right after the year, and elsewhere Kuwait or a kilowatt."""
    follows_the_year = at > 0 and header[at] == "KW" and role(header[at - 1]) == "year"
    return follows_the_year and all(is_period(f"2000 W{cell}") for cell in grid[at].sample())


def _mostly(sample: list[str], test: Callable[[str], bool]) -> bool:
    return sum(map(test, sample)) >= max(MOSTLY * len(sample), 1)


def _find_period(place: Place, columns: ColumnRoles, grid: Grid, coded: Collection[str]) -> None:
    header = columns.header
    free = [at for at in columns.dimensions if dimension_key(header[at]) not in coded]
    timed = [
        at for at in free if role(header[at]) in TIMED or _has_calendar_weeks(header, grid, at)
    ]
    for at in timed if len(timed) > 1 else ():  # a data frame saves year and month as 2021.0, 3.0
        grid[at] = grid[at].changed(lambda cell: re.sub(r"^(\d+)[.,]0$", r"\1", cell))
    dated = [at for at in free if _mostly(grid[at].sample(), is_period)]
    worded = [at for at in dated if at not in timed and _mostly(grid[at].sample(), is_worded)]
    dated.sort(key=lambda at: (at in worded, half_of(header[at])[1] == "code"))  # 1001 is an id
    whole = [at for at in timed if any(map(is_period, grid[at].sample()))]
    loose = [at for at in dated if _mostly(grid[at].sample(), is_off_calendar)]
    exact = any(at not in loose and not _mostly(grid[at].sample(), is_year) for at in dated)
    whole, usable = ([at for at in own if not (exact and at in loose)] for own in (whole, dated))
    if not (candidates := whole or usable[:1] or timed[:1]):
        raise InputError(
            place,
            "Expected a column of periods, such as 2020, 2020-Q1 or 2020-03-15. If there is one, "
            'name it with `columns = { "its header" = "period" }`.',
        )
    if not whole and timed and role(header[timed[0]]) != "part" and timed[0] not in loose:
        candidates = timed[:1]  # named but unreadable: say so, and take no amounts for years
    first = max(candidates, key=lambda at: len(grid[at].sample()))
    columns.period = [first]
    pairs = (f"{grid[first].cell(0)} {grid[at].cell(0)}" for at in timed if len(grid[at].texts) > 1)
    are_years = all(len(cell) == 4 for cell in filter(is_period, grid[first].sample()))
    if are_years or (any(map(is_fiscal, pairs)) and _mostly(grid[first].sample(), is_year)):
        timed += [at for at in free if at not in timed and _mostly(grid[at].sample(), is_part)]
        columns.period += _parts_of_year(header, grid, [at for at in timed if at not in candidates])
    echoes = [  # the period once more, in words
        at
        for at in dated
        if grid.distinct([at] if at in worded else columns.period) > 1
        and grid.follows(at, columns.period)
        and not any(map(is_number, grid[at].sample()))
    ]
    columns.phrases = [at for at in echoes if at in worded and at != first]
    columns.dimensions = [at for at in columns.dimensions if at not in (first, *timed, *echoes)]


def _parts_of_year(header: list[str], grid: Grid, parts: list[int]) -> list[int]:
    """The columns with the month, quarter or week, and with the day. A quarter's 1 becomes Q1."""
    days = [at for at in parts if header_key(header[at]) in ("day", "tag")]
    if not (others := [at for at in parts if at not in days]):
        return []
    finest = max(others, key=lambda at: len(grid[at].sample()))
    letter = form_named(header[finest])
    grid[finest] = grid[finest].changed(lambda cell: letter + cell if cell.isdecimal() else cell)
    return [finest, *days[:1]]


def _find_values(place: Place, columns: ColumnRoles, grid: Grid, coded: Collection[str]) -> None:
    header = columns.header
    named = [at for at in columns.dimensions if role(header[at]) == "value"]
    numeric = [
        at
        for at in columns.dimensions
        if at in named
        or (not _holds_codes(header[at], coded) and _holds_numbers(grid[at].sample()))
    ]
    if not numeric:
        for cell in (cell for at in columns.dimensions for cell in grid[at].sample()):
            if is_bracketed(cell):
                raise InputError(
                    place, f'Expected a column of numbers, but found "{cell}". {BRACKETS}'
                )
        raise InputError(
            place,
            'Expected a column of numbers. If there is one, name it with `columns = { "its header" '
            '= "value" }`.',
        )
    # Codes look like numbers too. A column holds codes if the rows cannot be told apart without
    # it or, beside a column named "value", if it never changes within a series.
    key = sorted({*columns.key()} - {*numeric})
    others = [at for at in numeric if at not in named] if named else numeric[:-1]
    for at in others:
        repeated = grid.distinct(key + columns.period) < len(grid)
        if named:
            codes = repeated or _is_constant(grid, key, at)
        else:
            recurring = 2 * len(grid[at].texts) <= len(grid)
            codes = repeated and recurring and _crosses(grid, key + columns.period, at)
        if codes:
            key.append(at)
    columns.values = named + [at for at in numeric if at not in key and at not in named]
    columns.dimensions = sorted({*columns.dimensions} - {*columns.values})


def _is_constant(grid: Grid, key: list[int], at: int) -> bool:
    """Whether a column is constant within each series, but for a few empty or mistyped cells."""
    if grid.follows(at, key):
        return True
    sound = grid[at].where(lambda cell: cell.isascii() and is_number(cell))
    if sound.all() or np.count_nonzero(sound) < MOSTLY * len(grid):
        return False
    narrow = Grid([grid[column] for column in [at, *key]], grid.lines).take(sound)
    return narrow.follows(0, range(1, len(key) + 1))


def _find_annotations(columns: ColumnRoles, grid: Grid, coded: Collection[str]) -> None:
    """A column that is filled here and there, and tells no rows apart, must not split a series."""
    patchy = [
        at
        for at in columns.dimensions
        if at and not _holds_codes(columns.header[at], coded) and "" in grid[at].texts
    ]
    key, rest = columns.key(), [at for at in columns.key() if at not in patchy]
    if (
        patchy
        and grid.distinct(rest) < grid.distinct(key)
        and grid.distinct(rest + columns.period) == grid.distinct(key + columns.period)
    ):
        columns.dimensions = [at for at in columns.dimensions if at not in patchy]
        columns.remarks += patchy


def _holds_codes(name: str, coded: Collection[str]) -> bool:
    kind = "" if header_key(name) in _COUNTED else role(name)
    return bool(kind or half_of(name)[1]) or dimension_key(name) in {*coded, "code"}


def _holds_numbers(sample: list[str]) -> bool:
    if any(re.fullmatch(r"0\d+", cell) for cell in sample):
        return False
    stated = [cell for cell in sample if not is_missing(cell)]
    if not stated:
        return not all(map(str.isalpha, sample))
    return sum(map(is_number, stated)) * 2 > len(stated)


def _crosses(grid: Grid, key: list[int], at: int) -> bool:
    """Whether it takes this column to tell many rows apart, and not just one that was doubled."""
    return grid.distinct([*key, at]) >= CROSSING * grid.distinct(key)
