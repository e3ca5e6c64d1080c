"""JSON-stat: the bundles of version 1, and the datasets and collections of version 2."""

from collections.abc import Iterator
from math import prod
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from crossvoc.files.errors import InputError, Place, counted
from crossvoc.sources.observations.series import Category
from crossvoc.sources.series.readers.asides import release_date
from crossvoc.sources.series.readers.cubes import add_cube, figure_text
from crossvoc.sources.series.readers.sdmx import cite_agency
from crossvoc.sources.series.roles import dimension_role
from crossvoc.sources.series.tidy import TidyTable
from crossvoc.sources.series.units import multiplier_text


class _JsonStatObject(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class _Categories(_JsonStatObject):
    index: dict[str, int] | list[str] | None = None
    label: dict[str, str | None] = {}
    unit: dict[str, Any] = {}

    def in_order(self) -> list[Category]:
        index = self.index or list(self.label)
        codes = sorted(index, key=index.__getitem__) if isinstance(index, dict) else index
        return [Category(code, (self.label.get(code) or "").strip()) for code in codes]

    def unit_of(self, code: str) -> str:
        """A category's unit, with its multiplier unless the unit's name says that already."""
        if not isinstance(unit := self.unit.get(code), dict):
            return ""
        names = (unit.get(key) for key in ("label", "base", "symbol"))
        name = next((name for name in names if name and isinstance(name, str)), "")
        scale = multiplier_text(str(unit.get("multiplier") or ""), is_power=True)
        return ", ".join(filter(None, [name, "" if scale[:-1] in name.lower() else scale]))


class _JsonStatDimension(_JsonStatObject):
    label: str | None = None
    category: _Categories


class _Cube(_JsonStatObject):
    id: list[str]
    size: list[int]
    role: dict[str, list[str] | None] | None = None
    dimension: dict[str, _JsonStatDimension]
    value: list[float | str | None] | dict[int, float | str | None]
    status: str | list[str | None] | dict[int, str | None] | None = None
    label: str | None = None
    source: str | None = None
    updated: str | None = None
    href: str | None = None
    extension: dict[str, Any] | None = None

    def having(self, wanted: str) -> list[str]:
        return [name for name in (self.role or {}).get(wanted) or () if name in self.id]

    def flag(self, position: int) -> str:
        if isinstance(self.status, dict):
            return self.status.get(position) or ""
        if isinstance(self.status, list):
            own = self.status if len(self.status) == 1 else self.status[position : position + 1]
            return "".join(filter(None, own))
        return self.status or ""


def read_cubes(value: Any, place: Place, name: str) -> Iterator[TidyTable]:
    if not isinstance(value, dict):
        return
    if isinstance(dimension := value.get("dimension"), dict) and "value" in value:
        if "id" not in value:  # version 1 has these among the dimensions
            moved = {key: dimension[key] for key in ("id", "size", "role") if key in dimension}
            kept = {key: part for key, part in dimension.items() if key not in moved}
            value = value | moved | {"dimension": kept}
        yield _table(_validated(value, place), place, name)
    elif isinstance(link := value.get("link"), dict) and isinstance(link.get("item"), list):
        for number, item in enumerate(link["item"], 1):
            yield from read_cubes(item, place, f"{name}.{number}")
    else:
        for key, item in value.items():
            yield from read_cubes(item, place, name if len(value) == 1 else f"{name}.{key}")


def _validated(value: dict[str, Any], place: Place) -> _Cube:
    try:
        cube = _Cube.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        raise _damaged(place, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    sizes = [len(cube.dimension[n].category.in_order()) for n in cube.id if n in cube.dimension]
    if sizes != cube.size or len(sizes) != len(cube.id):
        raise _damaged(place, f"its dimensions have {sizes} categories, but size says {cube.size}")
    if isinstance(cube.value, list) and cube.value and len(cube.value) != prod(sizes):
        values, cells = counted(len(cube.value), "value"), counted(prod(sizes), "cell")
        raise _damaged(place, f"it has {values} for {cells}")
    if isinstance(cube.value, dict) and not all(0 <= at < prod(sizes) for at in cube.value):
        raise _damaged(place, f"it has values outside its {counted(prod(sizes), 'cell')}")
    return cube


def _damaged(place: Place, cause: str) -> InputError:
    return InputError(place, f"This is not valid JSON-stat ({cause}). Download it again.")


def _table(cube: _Cube, place: Place, name: str) -> TidyTable:
    extension = cube.extension or {}
    code = extension.get("datasetId") or extension.get("id")
    table = TidyTable(place, code if isinstance(code, str) else name, usual_marks=".")
    table.title, table.ordered = {"": cube.label} if cube.label else {}, True
    cite_agency(table, cube.source if cube.source == "ESTAT" else "", cube.source or "")
    table.cite(released=release_date(cube.updated or ""), link=cube.href or "")
    table.roles = {id: "measure" for id in cube.having("metric") if dimension_role(id) != "unit"}
    table.roles |= dict.fromkeys(cube.having("geo")[:1], "place")
    categories = {id: cube.dimension[id].category.in_order() for id in cube.id}
    stated = cube.value.items() if isinstance(cube.value, dict) else enumerate(cube.value)
    values = {position: figure_text(value) for position, value in stated}
    if isinstance(cube.status, dict):
        values = {at: "" for at in cube.status if 0 <= at < prod(cube.size)} | values
    add_cube(table, categories, cube.having("time"), values, cube.flag)
    for draft in table.drafts.values():
        units = (cube.dimension[id].category.unit_of(c.code) for id, c in draft.key.items())
        draft.unit = next(filter(None, units), "")
    return table
