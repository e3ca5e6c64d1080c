"""Where the header of a plain table is, and what its rows say about each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from crossvoc.sources.observations.numbers import is_missing, is_number
from crossvoc.sources.observations.periods import is_off_calendar, is_part, is_period, is_worded
from crossvoc.sources.series.readers.asides import kind_of_label
from crossvoc.sources.series.roles import TIMED, form_named, is_code, is_note, role
from crossvoc.sources.series.units import bare_unit, is_unit

Cells = list[str]
_THOUSANDS_OF = re.compile(r"1[\s.,]?000\s\D+")
_A_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DATED_NAME = re.compile(
    r"(?=.*?((?:19|20)\d\d))(?:(\D{2,80}?)[ _.-]?\1|\1[ _.-]+\(?(\D{3,80}?)\)?)"
)


@dataclass
class ColumnHeader:
    """What a header of several rows says about one column of figures."""

    name: str = ""
    code: str = ""
    stated: dict[str, str] = field(default_factory=dict)
    """By `kind_of_label`, or by the label itself for any other row."""


@dataclass
class Header:
    names: Cells
    """One for each column. Where the periods run across, these are the periods."""
    at: int
    """The row that has most to say, counted in the head of the sheet."""
    body: int
    """The first row of figures."""
    preface: list[Cells]
    headings: dict[int, ColumnHeader] = field(default_factory=dict)


def find_header(head: Sequence[Cells]) -> Header | None:
    head = list(map(_units_in_brackets, head))
    return _with_periods(head) or _with_dated_names(head)


def _is_row_of_units(cells: Cells) -> bool:
    filled = list(filter(None, cells[1:]))
    stub = not cells[0] or kind_of_label(cells[0].rstrip(": ")) == "unit"
    return bool(filled) and stub and all(map(is_unit, filled))


def _units_in_brackets(cells: Cells) -> Cells:
    """So that "1000 t" in a row of units is not taken for a figure with a flag."""
    if not _is_row_of_units(cells):
        return cells
    return [f"({cell})" if _THOUSANDS_OF.fullmatch(cell) else cell for cell in cells]


def _spread(cells: Cells) -> Cells:
    """A unit above periods holds up to the next one, as a merged cell does."""
    return [cells[0], *accumulate(cells[1:], _or_left)] if _is_row_of_units(cells) else cells


def dated_names(header: Cells) -> dict[int, tuple[str, str]]:
    """By column the name and the year, if at least half are like "Births 2020" or "2020 Plan"."""
    matches = enumerate(_DATED_NAME.fullmatch(cell[:100]) for cell in header)
    found = {at: (m[2] or m[3], m[1]) for at, m in matches if m}
    recurs = len({name for name, _ in found.values()}) < len(found)
    return found if recurs and 2 * len(found) >= len(header) else {}


def _with_dated_names(head: Sequence[Cells]) -> Header | None:
    for at, (cells, below) in enumerate(pairwise(head)):
        if (dated := dated_names(cells)) and any(map(is_number, below[min(dated) :])):
            names = [dated[n][1] if n in dated else cell for n, cell in enumerate(cells)]
            headings = {n: ColumnHeader(name) for n, (name, _) in dated.items()}
            return Header(names, at, at + 1, list(head[:at]), headings)
    return None


def _with_periods(head: Sequence[Cells]) -> Header | None:
    at = next((at for at in range(len(head) - 1) if _is_header(head[at], head[at + 1])), None)
    if at is not None and (timed := _periods_further_right(head[at], head[at + 1])):
        return _with_periods_first(head, timed)
    first = _first_dated_row(head)
    if at is not None and periods_across(head[at], head[at + 1]):
        # A row of dates above a column of periods says when each series starts or was released.
        if first is None or first <= at + 1:
            return _across(head, at)
    elif at is not None and (first is None or first <= at or _has_data(head[at + 1 : first])):
        below = range(at + 1, len(head))
        first = next((row for row in below if not _is_subheading(head[row], head[at])), at + 1)
    return None if first is None else _down(head, first, at)


def _periods_further_right(header: Cells, below: Cells) -> int:
    """The column of periods, if it is not the first and a row of units lies under the header."""
    timed = next((at for at, name in enumerate(header) if role(name) in ("period", "year")), 0)
    units = any(below[:timed]) and all(map(is_unit, filter(None, below)))
    return timed if units and not any(below[timed : timed + 1]) else 0


def _with_periods_first(head: Sequence[Cells], timed: int) -> Header | None:
    def swapped(cells: Cells) -> Cells:
        cells = cells + [""] * (timed + 1 - len(cells))
        return [cells[timed], *cells[1:timed], cells[0], *cells[timed + 1 :]]

    if header := _with_periods(list(map(swapped, head))):
        header.names, header.preface = swapped(header.names), list(map(swapped, header.preface))
        header.headings = {0 if at == timed else at: h for at, h in header.headings.items()}
    return header


def periods_across(header: Cells, row: Cells) -> bool:
    return bool(_periods_in(header)) and not _runs_down(header, row)


def _periods_in(cells: Cells) -> list[int]:
    """Their columns. One range or phrase alone describes a table: "Fieldwork, Jan-Mar 2023"."""
    found = [at for at, cell in enumerate(cells) if is_period(cell)]
    describes = len(found) == 1 and (is_off_calendar(cell := cells[found[0]]) or is_worded(cell))
    return [] if describes else found


def _runs_down(header: Cells, row: Cells) -> bool:
    """Whether a column is named for periods, and has one in this row."""
    pairs = zip(header, row, strict=False)
    return any(role(name) in ("period", "year") and is_period(cell) for name, cell in pairs)


def _is_header(cells: Cells, below: Cells) -> bool:
    """Whether a table of series starts with this row, given the one below it."""
    roles = {role(cell) for cell in cells}
    timed = bool(roles & {"period", "year"})
    if _width(cells) < 2:
        return False
    if _runs_down(cells, below) or (timed and "value" in roles):
        return True
    if any(is_number(cell) and not is_period(cell) for cell in cells):
        return False
    periods = _periods_in(cells)
    if len(periods) > 1 or (periods and sum(map(is_part, below)) > 1):
        return len(periods) < len(cells)
    if _width(cells) < _width(below):
        return False  # a line such as "Last updated, 2024-01-31"
    if periods:
        under = "".join(below[periods[0] :][:1])
        return periods[0] > 0 and bool(under) and (is_number(under) or is_missing(under))
    figures = [cell for cell in below if cell and (is_period(cell) or is_number(cell))]
    timed = timed or (role(cells[0]) == "part" and bool(figures))
    return timed or (len(figures) > 1 and any(map(is_period, figures)))


def _width(cells: Cells) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)


def _is_figure(cell: str) -> bool:
    return bool(cell) and (is_number(cell) or is_missing(cell))


def has_figures(cells: Cells) -> bool:
    return any(map(is_number, cells[1:]))


def _has_data(rows: Sequence[Cells]) -> bool:
    """Whether any row has figures, not counting rows such as "Multiplier, 1000"."""
    return any(has_figures(cells) for cells in rows if not kind_of_label(cells[0].rstrip(":")))


def _first_dated_row(head: Sequence[Cells]) -> int | None:
    """Where a first column of periods begins, with figures beside them and a header above."""
    rows = [at for at, cells in enumerate(head) if is_period(cells[0])]
    rows = [at for at in rows if _width(head[at]) > 1 or _periods_in(head[at])]
    if not rows or not rows[0] or not any(_is_figure(c) for at in rows for c in head[at][1:]):
        return None
    following = [cells[0] for cells in head[rows[0] :][:3]]
    dated = sum(not cell or is_period(cell) for cell in following)
    if dated < min(2, len(following)):
        return None
    first = rows[0]  # a period that cannot be read, such as "Stub year 2020", is no header
    while (
        first > 1
        and _width(head[first - 2]) > 1
        and _A_YEAR.search(head[first - 1][0])
        and _has_data(head[first - 1 : first])
    ):
        first -= 1
    return first


def _is_subheading(cells: Cells, header: Cells) -> bool:
    """A further row of a header: it has no figure or period, and leaves the first column empty."""
    plain = not any(is_number(cell) or is_period(cell) for cell in cells)
    return plain and not cells[0] and _width(cells) <= len(header)


def _padded(rows: Sequence[Cells], width: int) -> list[Cells]:
    return [(cells + [""] * (width - len(cells)))[:width] for cells in rows]


def _down(head: Sequence[Cells], body: int, at: int | None) -> Header | None:
    """The header of a table whose periods run down. `at` is a row that looks like a header."""
    named = at is not None and any(role(cell) in ("period", "year") for cell in head[at])
    width = len(head[at]) if at is not None and named else max(map(len, head[body:][:5]))
    rows = _padded(head[:body], width)

    def belongs(row: int) -> bool:
        label, filled = rows[row][0], sum(map(bool, rows[row][1:]))
        if not filled or not label or row == at:
            return bool(filled)
        if named and row < (at or 0) and (width < 3 or not kind_of_label(label)):
            return False
        return filled > 1 or _width(head[body]) < 3 or row == body - 1

    if not (block := [row for row in range(body) if belongs(row)]):
        return _under_titles(head, body)
    main = at if at in block and (named or len(block) == 1) else None
    preface = [head[row] for row in range(body) if row not in block]
    if main is not None and len(block) == 1:
        return Header(head[main], main, body, preface)
    units = [_spread(rows[row]) for row in block if _is_row_of_units(rows[row])]
    naming = [row for row in block if not _is_row_of_units(rows[row])]
    parts = [c for row in naming for c, cell in enumerate(rows[row]) if is_part(cell)]
    if units and len(naming) == 1 and len(parts) > 2:  # years by months, which name no series
        names = [rows[naming[0]][0] or "period", *rows[naming[0]][1:]]
        headings = _headings(units, list(range(parts[0], width)))
        return Header(names, naming[0], body, preface, headings)
    below = _padded(head[body:], width)
    figures = [c for c in range(1, width) if not any(_is_name(cells[c]) for cells in below)]
    if main is not None:
        figures = [c for c in figures if role(rows[main][c]) in ("", "value", "region")]
    headings = _headings([rows[row] for row in block], figures)
    timed = next(filter(form_named, (rows[row][0] for row in block)), "period")
    names = rows[main][:] if main is not None else [timed, *rows[block[-1]][1:]]
    for column in set(range(1, width)) - set(figures) if main is None else ():
        stacked = ", ".join(dict.fromkeys(filter(None, (rows[row][column] for row in block))))
        names[column] = stacked if is_note(stacked) else names[column]
    for column, heading in headings.items():
        stated = heading.stated.get("title") or heading.stated.get("id")
        names[column] = heading.name or stated or heading.code or names[column]
    return Header(names, block[-1] if main is None else main, body, preface, headings)


def _under_titles(head: Sequence[Cells], body: int) -> Header | None:
    """One series with no header, whose figures may each have the unit beside them."""
    rows = [cells for cells in head[body:] if _width(cells) > 1]
    units = {tuple(filter(None, cells[2:])) for cells in rows}
    is_dated = all(_A_YEAR.search(cells[0]) or not is_number(cells[0]) for cells in rows)
    if len(rows) < 3 or len(units) > 1 or not (is_dated and all(map(is_unit, *units))):
        return None
    return Header(["period", "value", "unit"][: _width(rows[0])], body - 1, body, [*head[:body]])


def _is_name(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}|^Q[1-4]$", cell)) and not _is_figure(cell)


def _across(head: Sequence[Cells], at: int) -> Header:
    """The header of a table whose periods run across.

    Under the periods may stand their parts, units or names, and above them names.
    """
    spans = not any(map(is_number, head[at + 1]))  # then the last period may be a merged cell
    width = max(len(head[at]), _width(head[at + 1]) if spans else 0)
    rows = _padded(head, width)
    first = next(column for column, cell in enumerate(rows[at]) if is_period(cell))

    def belongs(cells: Cells, named: bool) -> bool:
        beside = cells[first:]
        described = any(cell and not is_missing(cell) for cell in beside)
        stub = any(cells[:first]) and not (named or _is_row_of_units(cells))
        return described and not stub and not any(map(is_number, beside))

    top, body = at, at + 1
    while top and belongs(rows[top - 1], False):
        top -= 1
    while body < len(rows) - 1 and (
        belongs(rows[body], not any(rows[at][:first])) or sum(map(is_part, rows[body][first:])) > 1
    ):
        body += 1
    names, others = rows[at][:], [*rows[top:at], *rows[at + 1 : body]]
    spanning = list(accumulate(names, _or_left))
    for cells in rows[at + 1 : body]:
        parts = sum(map(is_part, cells[first:])) > 1
        others = [other for other in others if other is not cells or not parts]
        for column, cell in enumerate(cells):
            if not is_period(spanning[column]):
                names[column] = names[column] or cell
            elif cell and (parts or not names[column]):
                period = f"{spanning[column]} {cell}" if parts else spanning[column]
                whole = re.fullmatch(r"(?i)year|annual|total|jahr|insgesamt", cell)
                names[column] = spanning[column] if whole else period
    periods = [column for column, name in enumerate(names) if is_period(name)]
    others = [_spread([""] * first + cells[first:]) for cells in others]
    return Header(names, at, body, list(head[:top]), _headings(others, periods) if others else {})


def _or_left(left: str, cell: str) -> str:
    return cell or left


def _headings(rows: list[Cells], columns: list[int]) -> dict[int, ColumnHeader]:
    """What the rows of a header say about each column of figures.

    Each row holds names, codes, units or what its label says. Merged names span columns.
    """
    headings = {column: ColumnHeader() for column in columns}
    naming = []
    named = any(kind_of_label(cells[0]) in ("title", "region") for cells in rows) or not rows[0][0]
    named = named or bool(kind_of_label(rows[0][0]))
    for cells in rows:
        filled = {c: " ".join(cells[c].split()) for c in columns if cells[c]}
        timed = role(cells[0]) in TIMED or (cells is rows[0] and not named)
        timed = timed or {"period", "value"} <= set(map(role, cells))  # "id" labels no row here
        label = "" if timed else cells[0].rstrip(": ")
        kind = kind_of_label(label) or label
        if not kind and not cells[0] and 2 * sum(map(is_unit, filled.values())) > len(filled):
            kind = "unit"
        for column, cell in filled.items():
            if kind and (not is_missing(cell) or is_unit(bare_unit(cell))):  # (kg) is no flag
                headings[column].stated.setdefault(kind, bare_unit(cell))
        if not kind and not all(map(is_missing, filled.values())):
            naming.append(filled)
    coded = [row for row in naming if _are_codes(list(row.values()))]
    titled = any("title" in heading.stated for heading in headings.values())
    for row in coded[-1:] if len(naming) > len(coded) or titled else ():
        naming.remove(row)
        for column, code in row.items():
            headings[column].code = code
    path = [""] * len(naming)
    for column in columns:
        own = [level for level, row in enumerate(naming) if column in row]
        if own:
            path = path[: own[0]] + [row.get(column, "") for row in naming[own[0] :]]
            parts = (part.rstrip("* ") for part in path if not is_missing(part))
            headings[column].name = ", ".join(dict.fromkeys(parts))
    return headings


def _are_codes(cells: Cells) -> bool:
    coded = sum(is_code(cell) or bool(re.fullmatch(r"[a-z]+[A-Z]{2,}", cell)) for cell in cells)
    return len(set(cells)) == len(cells) and 2 * coded > len(cells) and " " not in "".join(cells)
