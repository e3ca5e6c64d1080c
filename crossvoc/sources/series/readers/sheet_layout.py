"""The tables on a sheet that people laid out by hand: below or beside each other, or one a year."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from crossvoc.files.delimited import Row
from crossvoc.files.patterns import regex
from crossvoc.files.tables import HEADER_WITHIN, Sheet
from crossvoc.sources.observations.numbers import is_number
from crossvoc.sources.observations.periods import is_part, is_period, is_worded, is_year
from crossvoc.sources.series.readers.asides import kind_of_label
from crossvoc.sources.series.readers.headers import has_figures
from crossvoc.sources.series.roles import TIMED, role
from crossvoc.sources.series.tidy import TidyTable
from crossvoc.sources.series.units import unit_in

LOOKAHEAD = 500  # rows; a table that is longer is a download, and stands alone
NEAR_YEARS = 5  # by which a further table may end before the first begins
FIGURES_WITHIN = 5  # rows below a header

_RECENT_YEAR = regex(r"(?:19|20)\d\d(?![\d.,])")
_NUMBERED = regex(r"([^\W\d]+ ?[A-Z]?)\d\d?(?!\d)")
_OF_A_PAGE = regex(r"(?i)\b(?:continued|cont'?d|fortsetzung|suite|(?:page|seite) \d+)\b")


def without_margin(sheet: Sheet) -> Sheet:
    """The sheet without the empty columns to the left of its table."""
    rows = list(sheet.rows)
    starts = (next(at for at, cell in enumerate(cells) if cell) for _, cells in rows)
    margin = min(starts, default=0)
    return Sheet(sheet.name, ((place, cells[margin:]) for place, cells in rows))


def dated_by_name(sheet: Sheet) -> Sheet:
    """A sheet that is named for a year and has only its months, with that year before each."""
    if not is_year(sheet.name):
        return sheet
    rows = list(sheet.rows)
    head = [(at, c) for _, cells in rows[:HEADER_WITHIN] for at, c in enumerate(cells) if c]
    has_periods = any(
        role(cell) == "year"
        or cell == sheet.name
        or (is_period(cell) and not (is_worded(cell) or (at and is_number(cell))))
        for at, cell in head
    )
    if has_periods or len({cell for _, cell in head if is_part(cell)}) < 3:
        return Sheet(sheet.name, iter(rows))
    dated = ((at, [f"{sheet.name} {c}" if is_part(c) else c for c in cells]) for at, cells in rows)
    return Sheet("", dated)


def has_several_tables(rows: Sequence[Row], header: int) -> bool:
    """Whether another table stands below or beside the one whose header is in this row."""
    return any(_further_headers(rows, header)) or any(_further_columns(rows, header))


def split_tables(rows: Sequence[Row], header: int) -> Iterator[list[Row]]:
    """The rows of each table with its titles, given where the first has its header."""
    headers = [header, *_further_headers(rows, header)]
    starts = [0, *(_first_title(rows, at) for at in headers[1:]), len(rows)]
    for at, (start, end) in zip(headers, pairwise(starts), strict=True):
        yield from _side_by_side(rows[start:end], at - start)


def share_title(tables: Sequence[TidyTable]) -> None:
    """Put the sheet's title before each table's.

    The first line is the sheet's if it states no unit, and no other table has a title, or if a
    line below it is numbered like their titles.
    """
    first, shared = tables[0], tables[0].title.get("", "")
    titled = [table for table in tables if table.title.get("", shared) != shared]
    series = {_numbered_as(table.title[""]) for table in titled} - {"", _numbered_as(shared)}
    own = next((line for line in first.description.split("; ") if _numbered_as(line) in series), "")
    if shared and (own or not (titled or unit_in(shared))):
        for table in tables:
            title = own if table is first else table.title.get("", "")
            table.title = {"": ": ".join(filter(None, dict.fromkeys([shared, title])))}


def _numbered_as(title: str) -> str:
    """
    >>> [_numbered_as(title) for title in ("Table 12: Crew", "Q6. Brands", "Catch 2022")]
    ['Table ', 'Q', '']
    """
    return found[1] if (found := _NUMBERED.match(title)) else ""


def _further_headers(rows: Sequence[Row], first: int) -> Iterator[int]:
    """The rows that head the tables below the first.

    The same header with no title of its own is no new table: joined files and pages repeat theirs.
    """
    names, titles = rows[first][1], [cells for _, cells in rows[:first]]
    is_header = _heads_across if any(map(is_period, names)) else _heads_down
    is_filled = False
    for at, (_, cells) in islice(enumerate(rows), first + 1, None):
        if not is_header(cells, names):
            is_filled = is_filled or has_figures(cells)
        elif is_filled and any(has_figures(c) for _, c in rows[at + 1 : at + FIGURES_WITHIN]):
            above = [cells for _, cells in rows[_first_title(rows, at) : at]]
            is_apart = above or _follows_a_gap(rows, at) or cells[0] == names[0] != ""
            own = (cells[0] for cells in above if cells not in titles)
            if is_apart and (cells != names or any(map(_is_title, own))):
                is_filled = False
                yield at


def _is_title(line: str) -> bool:
    return not (_OF_A_PAGE.search(line) or kind_of_label(line.partition(":")[0]))


def _heads_down(cells: list[str], first: list[str]) -> bool:
    """Under "Period type", "Month" is a value and no header."""
    names = list(filter(None, cells))
    timed = [at for at, name in enumerate(cells) if role(name) in TIMED]
    own = [at for at, name in enumerate(first) if role(name) in TIMED]
    is_timed = len(names) > 1 and bool({0, *own}.intersection(timed))
    return is_timed and not any(map(_is_figure_or_period, names))


def _heads_across(cells: list[str], first: list[str]) -> bool:
    """Figures may look like years, but seldom like recent ones in a row."""
    if is_period(cells[0]) or not all(map(_RECENT_YEAR.match, filter(is_number, cells))):
        return False
    numbers = list(filter(is_number, cells))
    steps = {int(b[:4]) - int(a[:4]) for a, b in pairwise(numbers)}
    own, earlier = ([int(y) for y in _RECENT_YEAR.findall(" ".join(c))] for c in (cells, first))
    is_near = max(own, default=0) >= min(earlier, default=0) - NEAR_YEARS or not numbers
    in_a_row = steps in (set(), {1}, {-1}) and is_near
    are_years = in_a_row or cells[0] == first[0] != "" or cells[1:] == first[1:]
    return are_years and len(set(filter(is_period, cells))) > 1


def _is_figure_or_period(cell: str) -> bool:
    return is_number(cell) or is_period(cell)


def _first_title(rows: Sequence[Row], header: int) -> int:
    """Where the lines of text above a header begin. Those that touch the table above are its."""
    start = header
    while start and not any(map(_is_figure_or_period, rows[start - 1][1][1:])):
        start -= 1
    return next((at for at in range(start, header + 1) if _follows_a_gap(rows, at)), start)


def _follows_a_gap(rows: Sequence[Row], at: int) -> bool:
    return (rows[at][0].line or 0) - (rows[at - 1][0].line or 0) > 1


def _further_columns(rows: Sequence[Row], header: int) -> list[int]:
    """The columns at which a table starts beside another, with periods or row names of its own."""
    names, body = rows[header][1], [cells for _, cells in rows[header + 1 :]]

    def column(at: int) -> list[str]:
        return [cells[at] for cells in body if at < len(cells) and cells[at]]

    def starts(at: int) -> bool:
        is_apart = not names[at - 1] and not column(at - 1)
        if role(names[at]) in TIMED:
            is_first = is_apart or names[at] == names[0]
        else:
            is_first = is_apart and bool(names[at]) and all(map(is_period, names[at + 1 : at + 3]))
            is_first = is_first and not any(map(_is_figure_or_period, [names[at], *column(at)]))
        return (
            is_first
            and any(is_period(name) or role(name) in ("period", "year") for name in names[:at])
            and any(has_figures(cells[:at]) for cells in body)
            and any(has_figures(cells[at:]) for cells in body)
        )

    return list(filter(starts, range(2, len(names) - 1)))


def _side_by_side(rows: Sequence[Row], header: int) -> Iterator[list[Row]]:
    """A table with no title of its own has that of the first."""
    bounds = [0, *_further_columns(rows, header), max(len(cells) for _, cells in rows)]

    def cut(some: Sequence[Row], start: int, end: int) -> list[Row]:
        return [(place, cells[start:end]) for place, cells in some if any(cells[start:end])]

    for start, end in pairwise(bounds):
        titles = cut(rows[:header], start, end) or cut(rows[:header], 0, bounds[1])
        yield titles + cut(rows[header:], start, end)
