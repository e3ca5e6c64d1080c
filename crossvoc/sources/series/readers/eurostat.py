"""Eurostat's own formats: the TSV of its bulk downloads, and its data browser's spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from crossvoc.files.delimited import Row
from crossvoc.files.errors import InputError, Notes
from crossvoc.sources.observations.numbers import is_missing, is_number
from crossvoc.sources.observations.periods import is_period
from crossvoc.sources.observations.series import Category
from crossvoc.sources.series.readers.asides import release_date
from crossvoc.sources.series.readers.publishers import EUROSTAT
from crossvoc.sources.series.roles import half_of, role
from crossvoc.sources.series.tidy import TidyTable

_CORNER = re.compile(r"([\w, ]+)\\([\w ]+)")
_FLAGGED = re.compile(r"(.*?) +([A-Za-z@|]+)")
_CODED = re.compile(r"(.*) \[([^\[\]]+)\]")
_DOWNLOAD = re.compile(r"^estat_|(_\d+)?(_page)?_(tabular|filtered|linear)\w*$|__custom\w*", re.I)
_SHORT = {"Time frequency": "freq", "Unit of measure": "unit"}
OTHER_SHEETS = frozenset({"Summary", "Structure", "Zusammenfassung", "Struktur", "Sommaire"})


def _key_columns(header: Sequence[str]) -> list[int]:
    """The column headed "unit,geo\\time", or those into which a spreadsheet split it, in order."""
    corner = next((at for at, cell in enumerate(header) if _CORNER.fullmatch(cell)), None)
    if corner is None or len(header) < 2:
        return []
    if "," in header[corner]:
        return [corner]
    if role(header[corner].partition("\\")[2]) != "period":  # codes run across
        return list(range(corner + 1))

    def is_name(at: int) -> bool:
        return bool(header[at]) and not is_period(header[at])

    before = list(takewhile(is_name, range(corner - 1, -1, -1)))
    beside = before or list(takewhile(is_name, range(corner + 1, len(header))))
    return [*reversed(beside), corner]


def _dimensions(header: Sequence[str]) -> list[str]:
    """The names of the dimensions. The last is the one that runs across."""
    corner = ",".join(header[at] for at in _key_columns(header))
    return ["_".join(name.split()) for name in re.split(r"[,\\]", corner)]


def is_tsv_header(cells: Sequence[str]) -> bool:
    return any(role(name) == "period" for name in _dimensions(cells))


def read_tsv(table: TidyTable, header: list[str], rows: Iterable[Row], notes: Notes) -> None:
    names, key_columns = _dimensions(header), _key_columns(header)
    across = [(at, column) for at, column in enumerate(header) if column and at not in key_columns]
    time = next(name for name in names if role(name) == "period")
    table.name, table.usual_marks = _DOWNLOAD.sub("", table.name), "."
    table.ordered = True
    table.cite(agency=EUROSTAT.agency, link=EUROSTAT.link)
    for place, cells in rows:
        codes = [code.strip() for code in ",".join(cells[at] for at in key_columns).split(",")]
        if len(codes) != len(names) - 1:
            kind = "rows left out for not having a code for each dimension"
            notes.add(kind, place, ",".join(codes)[:40])
            continue
        key = {name: Category(code) for name, code in zip(names, codes, strict=False)}
        period = key.pop(time, None)
        draft = None if period else table.draft(key)
        for at, column in across:
            flagged = " " in cells[at] and _FLAGGED.fullmatch(cells[at])
            value, flag = flagged.groups() if flagged else (cells[at], "")
            series = draft or table.draft({**key, names[-1]: Category(column)})
            series.rows.add(period.code if period else column, value, flag, place.line)


def is_spreadsheet(head: Sequence[Row]) -> bool:
    return any("[ESTAT]" in cells[0] for _, cells in head)


def read_spreadsheet(table: TidyTable, rows: list[Row]) -> None:
    """Add the series of a sheet from Eurostat's data browser to a table.

    Above the table stand the fixed dimensions, then a row for each that runs across.
    """
    corner = next((at for at, (_, cells) in enumerate(rows) if _names_rows(cells)), None)
    if corner is None:
        raise InputError(
            table.place,
            'Expected a table with a heading such as "TIME" or "GEO (Labels)". Download the '
            "dataset from Eurostat again as a spreadsheet, TSV or SDMX-CSV.",
        )
    width = max(len(cells) for _, cells in rows)
    grid = [cells + [""] * (width - len(cells)) for _, cells in rows]
    down = list(filter(None, grid[corner]))
    top = corner
    while top and _is_axis(grid[top - 1][0]):
        top -= 1
    fixed = _fixed(table, grid[:top])
    columns = _columns(grid[top:corner], len(down))
    table.usual_marks = "."
    table.cite(agency=EUROSTAT.agency, link=EUROSTAT.link)
    for (place, _), cells in zip(rows[corner + 1 :], grid[corner + 1 :], strict=True):
        figures = (cell and (is_number(cell) or is_missing(cell)) for cell in cells[len(down) :])
        if cells[0] == ":" or not any(figures):
            continue  # the legend
        for at, across in columns.items():
            key = _categories([*zip(down, cells, strict=False), *across])
            period = key.pop("time", Category("")).code
            flag = cells[at + 1] if at + 1 < width and at + 1 not in columns else ""
            table.draft(fixed | key).rows.add(period, cells[at], flag, place.line)


def _is_axis(cell: str) -> bool:
    return cell in ("TIME", "TIME_PERIOD") or (cell.endswith(")") and bool(half_of(cell)[1]))


def _names_rows(cells: list[str]) -> bool:
    return _is_axis(cells[0]) and all(map(_is_axis, filter(None, cells)))


def _fixed(table: TidyTable, preface: list[list[str]]) -> dict[str, Category]:
    fixed = {}
    for cells in preface:
        if len(filled := list(filter(None, cells))) < 2:
            continue
        name, category = _coded(filled[0]), _coded(filled[-1])
        if not filled[0].endswith(":"):
            fixed[
                _SHORT.get(name.label, name.code.lower() if name.code != name.label else name.code)
            ] = category
        elif filled[0].startswith("Last update"):  # with the day first
            table.cite(released=release_date(filled[-1].replace("/", ".")))
        elif category.code != category.label:  # "Dataset: Its title [its_code]"
            table.name = _DOWNLOAD.sub("", category.code).lower()
            table.title = {"": category.label}
    return fixed


def _coded(text: str) -> Category:
    return (
        Category(found[2], found[1]) if (found := _CODED.fullmatch(text)) else Category(text, text)
    )


def _columns(across: list[list[str]], first: int) -> dict[int, list[tuple[str, str]]]:
    """The headings of each column of values. Those of merged cells hold to their right."""
    columns: dict[int, list[tuple[str, str]]] = {}
    current = [""] * len(across)
    for at in range(first, len(across[0]) if across else 0):
        current = [cells[at] or old for cells, old in zip(across, current, strict=True)]
        if across[-1][at]:
            columns[at] = [(cells[0], now) for cells, now in zip(across, current, strict=True)]
    return columns


def _categories(headed: Iterable[tuple[str, str]]) -> dict[str, Category]:
    """Joins "GEO (Codes)" and "GEO (Labels)" into one dimension."""
    key: dict[str, Category] = {}
    for heading, cell in headed:
        name, half = half_of(heading)
        name = "time" if role(name) == "period" else name.lower()
        old = key.get(name, Category(""))
        key[name] = (
            Category(old.code or cell, cell) if half == "label" else Category(cell, old.label)
        )
    return key
