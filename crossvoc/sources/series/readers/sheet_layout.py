"""The tables on a sheet that people laid out by hand: below or beside each other, or one a year."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from crossvoc.files.delimited import Row
from crossvoc.files.patterns import regex
from crossvoc.files.tables import HEADER_WITHIN, Sheet
from crossvoc.sources.observations.numbers import is_number
from crossvoc.sources.observations.periods import is_part, is_period, is_year
from crossvoc.sources.series.roles import role

SECOND_WITHIN = 500  # rows; a table that is longer is a download, and stands alone
_TIMED = ("period", "year", "part")
_RECENT_YEAR = regex(r"(?:19|20)\d\d(?![\d.,])")


def without_margin(sheet: Sheet) -> Sheet:
    """The sheet without the empty columns to the left of its table."""
    rows = list(sheet.rows)
    starts = (next(at for at, cell in enumerate(cells) if cell) for _, cells in rows)
    margin = min(starts, default=0)
    return Sheet(sheet.name, ((place, cells[margin:]) for place, cells in rows))


def with_its_year(sheet: Sheet) -> Sheet:
    """A sheet that is named for a year, and has only its months, as one table with the others."""
    rows = list(sheet.rows) if is_year(sheet.name) else None
    if rows is None:
        return sheet
    head = [cell for _, cells in rows[:HEADER_WITHIN] for cell in cells if cell]
    has_periods = any(
        role(cell) == "year" or (is_period(cell) and not is_number(cell)) for cell in head
    )
    if has_periods or len(set(filter(is_part, head))) < 3:
        return Sheet(sheet.name, iter(rows))
    dated = ((at, [f"{sheet.name} {c}" if is_part(c) else c for c in cells]) for at, cells in rows)
    return Sheet("", dated)


def several_tables(head: Sequence[Row], rest: Iterator[Row], header: int) -> list[list[Row]]:
    """The rows of each table with its titles, given where the first has its header.

    If `head` shows no second table, there are none, and `rest` stays unread.
    """
    if not (any(_further_headers(head, header)) or _further_columns(head, header)):
        return []
    rows = [*head, *rest]
    headers = [header, *_further_headers(rows, header)]
    starts = [0, *(_first_title(rows, at) for at in headers[1:]), len(rows)]
    return [
        table
        for at, (start, end) in zip(headers, pairwise(starts), strict=True)
        for table in _side_by_side(rows[start:end], at - start)
    ]


def _further_headers(rows: Sequence[Row], first: int) -> Iterator[int]:
    """Those that figures precede. Joined files and printed pages repeat theirs, with its titles."""
    names, titles = rows[first][1], [cells for _, cells in rows[:first]]
    is_header = _heads_across if any(map(is_period, names)) else _heads_down
    has_figures = False
    for at, (_, cells) in islice(enumerate(rows), first + 1, len(rows) - 1):
        if not is_header(cells):
            has_figures = has_figures or any(map(is_number, cells[1:]))
        elif has_figures:
            own = [cells for _, cells in rows[_first_title(rows, at) : at]]
            is_apart = (
                own or _line(rows, at) - _line(rows, at - 1) > 1 or cells[0] == names[0] != ""
            )
            if is_apart and (cells != names or any(title not in titles for title in own)):
                has_figures = False
                yield at


def _heads_down(cells: list[str]) -> bool:
    names = list(filter(None, cells))
    is_timed = len(names) > 1 and any(role(name) in _TIMED for name in names[:3])
    return is_timed and not any(map(_is_figure_or_period, names))


def _heads_across(cells: list[str]) -> bool:
    """Figures may look like years, but seldom like recent ones in equal steps."""
    numbers = list(filter(is_number, cells))
    if is_period(cells[0]) or not all(map(_RECENT_YEAR.match, numbers)):
        return False
    steps = {int(b[:4]) - int(a[:4]) for a, b in pairwise(dict.fromkeys(numbers))}
    return len(set(filter(is_period, cells))) > 1 and any(steps <= {n} for n in (1, -1, 5, 10))


def _is_figure_or_period(cell: str) -> bool:
    return is_number(cell) or is_period(cell)


def _first_title(rows: Sequence[Row], header: int) -> int:
    """Where the lines of text above a header begin. Those that touch the table above are its."""
    start = header
    while start and not any(map(_is_figure_or_period, rows[start - 1][1][1:])):
        start -= 1
    apart = (at for at in range(start, header + 1) if _line(rows, at) - _line(rows, at - 1) > 1)
    return next(apart, start)


def _line(rows: Sequence[Row], at: int) -> int:
    return rows[at][0].line or 0


def _further_columns(rows: Sequence[Row], header: int) -> list[int]:
    """The columns at which a table starts beside another, with periods or row names of its own."""
    names, below = rows[header][1], [cells for _, cells in rows[header:]]

    def starts(at: int) -> bool:
        is_timed = role(names[at]) in _TIMED
        if is_timed and names[at] == names[0]:
            return True
        is_stub = not is_period(names[at]) and all(map(is_period, names[at + 1 : at + 3]))
        is_apart = not any(cells[at - 1] for cells in below if at <= len(cells))
        is_table = any(is_period(name) or role(name) in ("period", "year") for name in names[:at])
        return bool(names[at]) and (is_timed or is_stub) and is_apart and is_table

    return list(filter(starts, range(2, len(names) - 1)))


def _side_by_side(rows: Sequence[Row], header: int) -> Iterator[list[Row]]:
    """A table with no title of its own has that of the first."""
    bounds = [0, *_further_columns(rows, header), max(len(cells) for _, cells in rows)]

    def cut(some: Sequence[Row], start: int, end: int) -> list[Row]:
        return [(place, cells[start:end]) for place, cells in some if any(cells[start:end])]

    for start, end in pairwise(bounds):
        titles = cut(rows[:header], start, end) or cut(rows[:header], 0, bounds[1])
        yield titles + cut(rows[header:], start, end)
