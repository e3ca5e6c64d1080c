"""Which columns of a plain table are dimensions: none that follows from the period or from others.

The questions are those of functional dependency, asked of all rows.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from crossvoc.files.tables import header_key
from crossvoc.sources.observations.periods import is_period
from crossvoc.sources.series.readers.columns import ColumnRoles
from crossvoc.sources.series.readers.grid import Grid
from crossvoc.sources.series.roles import (
    dimension_key,
    dimension_role,
    half_of,
    is_code,
    is_note,
    is_scale,
    role,
    subject_of,
    words_in,
)

EVIDENCE = 3  # series that must agree before a pattern in them counts as a rule, and not as chance
LONG_LABEL = 4  # words from which a label that all rows share describes the table
_FLAG = re.compile(r"\b(flags?|symbol|estimated|qualifier|obs status|observation status)\b")
_ABOUT_THE_DATA = re.compile(
    r"^(dataset|language|compilation|source (label|ref))$|(value|period|location|dim\d) type$"
)
_IDENTIFYING = ("place", "partner", "measure", "flow", "frequency")


@dataclass
class Dimension:
    """One or several columns that say the same thing."""

    name: str
    code: int
    label: int
    """The same as `code` if there is one column."""


@dataclass
class Structure:
    key: list[Dimension] = field(default_factory=list)
    attributes: list[Dimension] = field(default_factory=list)
    values: list[int] = field(default_factory=list)
    flags: list[int] = field(default_factory=list)
    units: dict[int, int] = field(default_factory=dict)
    """For a column of values, the column with its own unit."""
    passed_over: list[int] = field(default_factory=list)


def find_structure(
    columns: ColumnRoles, names: Sequence[str], grid: Grid, coded: Collection[str]
) -> Structure:
    """Tell a table's key from its labels and attributes, by which columns follow from which.

    `names` are the headers as their publisher means them, and empty for its bookkeeping.
    """
    used = {at for at, name in enumerate(names) if name or not columns.header[at]}
    found = Structure(values=[at for at in columns.values if at in used])
    found.flags = [at for at in columns.flags if at in used]
    own = [at for at in (columns.id, columns.title) if at is not None]
    open_ = [at for at in columns.dimensions if at in used]
    rows = grid.distinct([*own, *open_, *columns.period])
    for at in sorted({*open_, *columns.remarks, *found.values} & used):
        rest = [other for other in open_ if other != at]
        if (kind := _annotation(columns, names, grid, found, at)) and (
            at not in open_ or grid.distinct([*own, *rest, *columns.period]) == rows
        ):
            open_ = rest
            found.values = [value for value in found.values if value != at]
            {"flag": found.flags, "note": found.passed_over}.get(kind, []).append(at)
    found.flags = _without_descriptions(found.flags, names, grid)
    dimensions = _dimensions(names, grid, open_, [*own, *columns.period])
    dimensions = _without_drifting(dimensions, grid, own, columns.period, coded, found)
    if not columns.across:
        _without_descriptive_numbers(grid, [*own, *(d.code for d in dimensions)], names, found)
    _find_key(dimensions, grid, own, coded, found)
    return found


def _annotation(
    columns: ColumnRoles, names: Sequence[str], grid: Grid, found: Structure, at: int
) -> str:
    """Whether a column is a "flag", a "note", a "unit" of one value, or an "echo" of the period."""
    if columns.across and at in columns.values:
        return ""
    words, key = " ".join(words_in(names[at])), header_key(names[at])
    is_value = at in found.values
    for value in found.values if "unit" in key and len(found.values) > 1 else ():
        if value != at and key.startswith(f"{header_key(names[value])}unit"):
            if not key.endswith("code") or value not in found.units:
                found.units[value] = at
            return "unit"
    if _FLAG.search(words) and (not is_value or words.endswith(("flag", "flags"))):
        return "flag"
    if at in columns.remarks or (
        is_note(names[at]) and (not is_value or " " not in words or "footnote" in words)
    ):
        return "note"
    if columns.period and (not is_value or len(found.values) > 1) and _echoes(columns, grid, at):
        return "echo"
    return "flag" if not names[at] and not is_value and at - 1 in found.values else ""


def _echoes(columns: ColumnRoles, grid: Grid, at: int) -> bool:
    """Whether a column only repeats the period, or its year, in another spelling."""
    if not all(map(is_period, grid[at].sample())) or not grid.follows(at, columns.period):
        return False
    periods = grid[columns.period[0]]
    rows = np.linspace(0, len(grid) - 1, 20).astype(int).tolist()
    years = ((re.search(r"\d{4}", periods.cell(row)), grid[at].cell(row)) for row in rows)
    return all(year and year[0] in cell for year, cell in years)


def _without_descriptions(flags: list[int], names: Sequence[str], grid: Grid) -> list[int]:
    """The columns of flags, without those that only describe another's flags in words."""

    def length(at: int) -> tuple[int, str]:
        return max(map(len, grid[at].texts)), names[at]

    return [
        at
        for at in flags
        if not any(
            names[at]
            and subject_of(names[at]) == subject_of(names[other])
            and length(other) < length(at)
            for other in flags
        )
    ]


def _is_coded(grid: Grid, at: int) -> bool:
    return all(map(is_code, grid[at].sample()))


def _dimensions(
    names: Sequence[str], grid: Grid, columns: list[int], rest: list[int]
) -> list[Dimension]:
    """Columns of codes join those of their labels, by their names or since they go one to one."""
    groups: list[list[int]] = []
    for at in columns:
        subject = subject_of(names[at])
        kin = (g for g in groups if subject and subject == subject_of(names[g[0]]))
        group = next((g for g in kin if names[at] not in (names[other] for other in g)), None)
        groups.append([at]) if group is None else group.append(at)
    for group in [group for group in groups if len(group) == 1 and _is_coded(grid, group[0])]:
        for other in groups:
            if len(other) == 1 and _labels(names, grid, group[0], other[0]):
                group.append(other.pop())
                break
    dimensions: list[Dimension] = []
    for group in filter(None, groups):
        label = min(group, key=lambda at: (_is_coded(grid, at), half_of(names[at])[1] == "code"))
        code = min(
            [at for at in group if at != label] or group,
            key=lambda at: (-len(grid[at].texts), "iso" not in words_in(names[at]), names[at]),
        )
        without = [at for at in columns if at != label or at == code]
        if grid.distinct(without + rest) < grid.distinct(columns + rest) and all(grid[code].texts):
            code = label  # one code has several labels in one period, so these are no pair
        name = names[code if half_of(names[code])[1] == "code" or code == label else group[0]]
        if code != label:
            name = re.sub(r"(?i)[ _]?(code|iso\d?|fips|id)( ?\(\w+\))?$", "", name) or names[label]
        taken = not name or any(name == dimension.name for dimension in dimensions)
        name = f"{name} (column {code + 1})".strip() if taken else name
        dimensions.append(Dimension(name, code, label))
    return dimensions


def _labels(names: Sequence[str], grid: Grid, code: int, label: int) -> bool:
    """Whether a column of words labels a column of codes whose name does not say so."""
    roles = {dimension_role(names[code]), dimension_role(names[label])}
    if _is_coded(grid, label) or not grid.follows(label, [code]) or not grid.follows(code, [label]):
        return False
    if len(grid[code].texts) >= 2 * EVIDENCE:
        return len(roles - {"other"}) < 2 and not ("unit" in roles and len(roles) > 1)
    spelt_out = names[code].isupper() and not names[label].isupper()  # as SDMX does
    return (spelt_out and label == code + 1) or (len(roles) == 1 and "other" not in roles)


def _is_fixed(dimension: Dimension, coded: Collection[str]) -> bool:
    """Whether its name shows that it tells series apart, whatever the rows at hand are."""
    name = dimension.name
    return dimension_key(name) in coded or dimension_role(name) in _IDENTIFYING


def _is_unit(dimension: Dimension) -> bool:
    return dimension_role(dimension.name) == "unit" or is_scale(dimension.name)


def _without_drifting(
    dimensions: list[Dimension],
    grid: Grid,
    own: list[int],
    period: list[int],
    coded: Collection[str],
    found: Structure,
) -> list[Dimension]:
    """The dimensions, without those that change within many series and tell no rows apart."""
    for dimension in sorted(dimensions, key=lambda dimension: dimension.name) if period else ():
        rest = own + [other.code for other in dimensions if other is not dimension]
        if _is_fixed(dimension, coded) or _is_unit(dimension):
            continue
        series, split = grid.distinct(rest), grid.distinct([*rest, dimension.code])
        by_period = series > 1 and split > series and grid.follows(dimension.code, period)
        drifts = series >= EVIDENCE and split - series >= max(EVIDENCE, series / 2)
        repeated = len(grid) > grid.distinct(period) and split >= 2 * len(
            grid[dimension.code].texts
        )
        if (by_period or drifts) and repeated and grid.follows(dimension.code, rest + period):
            dimensions = [other for other in dimensions if other is not dimension]
            found.passed_over.append(dimension.label)
    return dimensions


def _without_descriptive_numbers(
    grid: Grid, key: list[int], names: Sequence[str], found: Structure
) -> None:
    """A small whole number that stays put in each of many series, beside figures that move."""
    if grid.distinct(key) < EVIDENCE or len(grid) < EVIDENCE * grid.distinct(key):
        return
    still = [
        at
        for at in found.values
        if role(names[at]) != "value"
        and all(re.fullmatch(r"-?\d\d?([.,]0)?", cell) for cell in grid[at].sample())
        and grid.follows(at, key)
    ]
    if len(still) < len(found.values):
        found.values = [at for at in found.values if at not in still]
        found.passed_over += still


def _find_key(
    dimensions: list[Dimension],
    grid: Grid,
    own: list[int],
    coded: Collection[str],
    found: Structure,
) -> None:
    """Units, bare codes and broader groups that follow from the other dimensions are attributes."""

    def dispensable_first(dimension: Dimension) -> tuple[bool, bool, int, str]:
        bare = _is_coded(grid, dimension.label)
        size = len(grid[dimension.code].texts)
        return not _is_unit(dimension), not bare, -size if bare else size, dimension.name

    key = dimensions
    for dimension in sorted(dimensions, key=dispensable_first):
        rest = [other for other in key if other is not dimension]
        columns = own + [at for other in rest for at in (other.code, other.label)]
        size, bare = len(grid[dimension.code].texts), _is_coded(grid, dimension.label)
        if _is_unit(dimension) or _ABOUT_THE_DATA.search(" ".join(words_in(dimension.name))):
            attribute = grid.follows(dimension.code, columns)
        elif size == 1:
            wordy = len(grid[dimension.code].texts[0].split()) >= LONG_LABEL
            attribute = wordy and not _is_fixed(dimension, coded)
        elif bare and dimension_key(dimension.name) not in coded:
            is_key = role(dimension.name) == "period" or dimension_key(dimension.name) == "series"
            attribute = (is_key or not _is_fixed(dimension, coded)) and grid.follows(
                dimension.code, columns
            )
        else:
            finer = (other.code for other in rest if len(grid[other.code].texts) >= 2 * size)
            attribute = dimension_key(dimension.name) not in coded and any(
                grid.follows(dimension.code, [other]) for other in finer
            )
        if attribute:
            key = rest
            found.attributes.append(dimension)
    found.key = key
