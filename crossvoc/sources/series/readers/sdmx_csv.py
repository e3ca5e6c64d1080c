"""SDMX-CSV 1 and 2, with codes alone, as "code: name", or with the names in columns beside."""

import re
from collections.abc import Iterable, Sequence

from crossvoc.files.errors import InputError, Notes, Place
from crossvoc.sources.observations.periods import is_period
from crossvoc.sources.observations.series import Category
from crossvoc.sources.series.readers import sdmx
from crossvoc.sources.series.readers.code_lists import Structures
from crossvoc.sources.series.readers.grid import Column, Grid
from crossvoc.sources.series.readers.sdmx import TIME, VALUE
from crossvoc.sources.series.tidy import DELETE, Deletion, Rows, TidyTable

_BOTH = re.compile(r"([\w.@$*+-]+): ?(.*)", re.DOTALL)
_WITHOUT_NAME = re.compile(r"STRUCTURE\w*|ACTION|(SERIES|OBS)_KEY")
_UPDATED = re.compile(r"(\d\d)/(\d\d)/(\d\d) .*")  # Eurostat's LAST UPDATE


def _component(header: str) -> str:
    """The id of the component that a header names, also if it was retyped as words.

    >>> [_component(header) for header in ("FREQ: Frequency", "STRUCTURE[;]", "Obs Value")]
    ['FREQ', 'STRUCTURE', 'OBS_VALUE']
    """
    id = "_".join(re.split(r"[:\[]", header, maxsplit=1)[0].split())
    return id if sdmx.is_coded(id) else id.upper()


def is_header(cells: Sequence[str]) -> bool:
    return {TIME, VALUE} <= set(map(_component, cells))


def read_csv(
    file: TidyTable,
    header: list[str],
    grid: Grid,
    structures: Structures,
    language: str,
    notes: Notes,
) -> Iterable[TidyTable]:
    """A table for each dataflow."""
    at, labels = _components(header, grid)
    if not {TIME, VALUE} <= at.keys():
        raise InputError(
            file.place,
            "In SDMX-CSV with names, each name follows its code, and STRUCTURE comes first. "
            "Put the columns back in that order, or download the file with codes alone.",
        )
    coded = [name for name in at if sdmx.is_coded(name)]
    described = coded + [name for name in at if name.startswith("TITLE")]
    flow = next(
        (at[name] for name in ("DATAFLOW", "STRUCTURE_ID", "DATAFLOW_ID") if name in at), -1
    )
    # Dimensions stand before the value and attributes after it, unless the columns were reversed.
    backwards = min(flow, at[TIME]) > at[VALUE]
    dimensions = [name for name in coded if (at[name] > at[VALUE]) == backwards] or coded
    grouping = [at[name] for name in (*coded, "ACTION") if name in at] + [flow] * (flow >= 0)
    order, ranges = grid.groups(grouping)
    periods, values = (grid[at[name]].cells()[order].tolist() for name in (TIME, VALUE))
    flags, lines = _flags(grid, at).cells()[order].tolist(), grid.lines[order].tolist()
    flows: dict[str, TidyTable] = {}
    for start, end in ranges:
        row = int(order[start])
        cells = {name: grid[column].cell(row) for name, column in at.items()}
        reference = grid[flow].cell(row) if flow >= 0 else ""
        if reference not in flows:
            if flow >= 0 and ":" not in reference and not is_period(cells[TIME]):  # a footer
                place = Place(file.place.file, lines[start])
                notes.add("values left out for having no period", place, cells[TIME][:40])
                continue
            title = cells.get("STRUCTURE_NAME", "")
            flows[reference] = table = sdmx.dataflow(file.place, file.name, reference, title)
            structures.attach(table, coded)
            if day := _UPDATED.fullmatch(cells.get("LAST_UPDATE", "")):
                table.cite(released=f"20{day[3]}-{day[2]}-{day[1]}")
        table, action = flows[reference], sdmx.action_of(cells.get("ACTION", ""))
        own = slice(start, end)
        rows = Rows(periods[own], values[own], flags[own], lines[own], [action] * (end - start))
        if action == DELETE:
            table.deletions += _deletions(rows, cells, dimensions, described)
            continue
        components = {
            name: Category(cells[name], labels[name].cell(row) if name in labels else "")
            for name in described
        }
        sdmx.series_of(table, components, dimensions, language).rows.extend(rows)
    return flows.values()


def _components(header: list[str], grid: Grid) -> tuple[dict[str, int], dict[str, Column]]:
    """The column of each component, left with codes alone, and a column of their names."""
    names = list(map(_component, header))
    ids = [at for at, name in enumerate(names) if name]
    labels = {}
    if "STRUCTURE_NAME" in names and names.index(VALUE) != names.index(TIME) + 1:
        plain = [at for at in ids if _WITHOUT_NAME.fullmatch(names[at])]
        ids = plain + list(range(max(plain) + 1, len(names), 2))
        labels = {names[at]: grid[at + 1] for at in ids[len(plain) :] if at + 1 < len(names)}
    for at in ids:
        if ":" in header[at] and not names[at].startswith(("TITLE", "DATAFLOW")):
            labels[names[at]] = grid[at].changed(lambda cell: _halves(cell)[1])
            grid[at] = grid[at].changed(lambda cell: _halves(cell)[0])
    columns: dict[str, int] = {}
    for at in ids:
        columns.setdefault(names[at], at)  # TIME_PERIOD, not the "Time period" beside it
    return columns, labels


def _halves(cell: str) -> tuple[str, str]:
    return (found[1], found[2]) if (found := _BOTH.fullmatch(cell)) else (cell, "")


def _flags(grid: Grid, at: dict[str, int]) -> Column:
    names = [name for name in sdmx.FLAGS if name in at]
    for column in (at[name] for name in names if "CONF" in name):
        grid[column] = grid[column].changed(lambda code: sdmx.flag_of([("CONF_STATUS", code)]))
    joined = grid.joined([at[name] for name in names])
    return joined.changed(lambda flag: " ".join(dict.fromkeys(flag.split())))


def _deletions(
    rows: Rows, cells: dict[str, str], dimensions: list[str], described: list[str]
) -> Iterable[Deletion]:
    """A row that marks attributes but no value deletes only those, and the figure stands."""
    codes = {name: cells[name] for name in dimensions if cells[name] not in ("", "~")}
    attributes = any(cells[name] for name in described if name not in dimensions)
    for period, value, flag, line, _ in zip(*rows, strict=True):
        if value or not (flag or attributes):
            yield Deletion(codes, period.strip("~"), line)
