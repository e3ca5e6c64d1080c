"""Cubes, as JSON-stat and PC-Axis have them: values listed with the last dimension fastest."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite, prod

from crossvoc.files.errors import InputError
from crossvoc.sources.observations.periods import is_part, is_period
from crossvoc.sources.observations.series import Category
from crossvoc.sources.series.roles import role
from crossvoc.sources.series.tidy import Identity, TidyTable

EMPTY_CELLS = 1_000_000  # past this, listing the periods that a sparse cube omits wastes memory

Categories = Mapping[str, Sequence[Category]]


def figure_text(value: object) -> str:
    """A number of JSON as a cell."""
    return "" if value is None or (isinstance(value, float) and not isfinite(value)) else str(value)


def add_cube(
    table: TidyTable,
    categories: Categories,
    times: Sequence[str],
    values: Mapping[int, str],
    flag: Callable[[int], str],
) -> None:
    """Add the series of a cube to a table.

    `values` are by position in the cube. `times` are the dimensions that the file calls so.
    """
    names, sizes = list(categories), [len(listed) for listed in categories.values()]
    strides = {name: prod(sizes[at + 1 :]) for at, name in enumerate(names)}
    time = _time(table, categories, times)
    periods = [code if is_period(code) else label or code for code, label in categories[time]]
    others = {name: listed for name, listed in categories.items() if name != time}
    part = _part_of_year(others) if all(len(period) == 4 for period in periods) else None
    # A sparse cube may span far more cells than it holds, so start from the values that it has.
    stated: dict[int, list[int]] = {}
    for position in sorted(values):
        at = position // strides[time] % len(periods)
        stated.setdefault(position - at * strides[time], []).append(at)
    filled = len(stated) * len(periods) <= max(EMPTY_CELLS, 2 * len(values))
    for first in sorted(stated):
        key = {name: found[first // strides[name] % len(found)] for name, found in others.items()}
        former = Identity("", "", {name: category.code for name, category in key.items()})
        suffix = next(filter(is_part, reversed(key.pop(part))), "") if part else ""
        draft = table.draft(key)
        draft.former = [*(draft.former or ()), former]
        for at in range(len(periods)) if filled else stated[first]:
            position = first + at * strides[time]
            period = f"{periods[at]} {suffix}".strip()
            draft.rows.add(period, values.get(position, ""), flag(position))


def _time(table: TidyTable, categories: Categories, times: Sequence[str]) -> str:
    dated = [
        name
        for name, found in categories.items()
        if all(is_period(code) or is_period(label) for code, label in found)
    ]
    named = [name for name in categories if role(name) in ("period", "year")]
    if not (candidates := [*times, *named, *dated]):
        raise InputError(
            table.place,
            f"None of the dimensions ({', '.join(categories)}) holds periods, so these are no "
            "series. Download the table again with its time dimension.",
        )
    return next((name for name in candidates if name in dated), candidates[0])


def _part_of_year(categories: Categories) -> str | None:
    """The dimension of months or quarters, which may have one more category for the year."""
    for name, listed in categories.items():
        parts = sum(any(map(is_part, category)) for category in listed)
        if parts >= max(len(listed) - 1, 1) and (parts > 3 or role(name) == "part"):
            return name
    return None
