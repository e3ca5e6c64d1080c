"""SDMX-JSON data messages, from the draft that many services still send to version 2."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from crossvoc.files.errors import InputError, Place
from crossvoc.sources.observations.series import Category
from crossvoc.sources.series.readers import sdmx
from crossvoc.sources.series.readers.asides import release_date
from crossvoc.sources.series.readers.cubes import figure_text
from crossvoc.sources.series.readers.sdmx import TIME
from crossvoc.sources.series.tidy import DELETE, Deletion, Draft, TidyTable, best

Json = dict[str, Any]


def is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    return "dataSets" in value or (
        isinstance(value.get("data"), dict) and is_message(value["data"])
    )


def read_message(message: Json, place: Place, name: str, language: str) -> list[TidyTable]:
    """A table for each data set."""
    try:
        data = message if "dataSets" in message else message["data"]
        structures = data.get("structures") or [data["structure"]]
        sender = (message.get("meta") or message.get("header") or {}).get("sender") or {}
        tables = []
        for stated in data["dataSets"]:
            structure = structures[stated.get("structure") or 0]
            links = [*(stated.get("links") or ()), *(structure.get("links") or ())]
            urn = next((link["urn"] for link in links if "Dataflow=" in link.get("urn", "")), "")
            table = sdmx.dataflow(place, name, urn, _name(structure, language))
            sdmx.cite_agency(table, sender.get("id", ""), _name(sender, language))
            table.cite(released=release_date(stated.get("validFrom") or ""))
            _JsonDataSet(table, structure, stated, language).read()
            tables.append(table)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "its parts do not fit"
        raise InputError(
            place, f"This is not valid SDMX-JSON ({cause}). Download it again with its structure."
        ) from None
    return tables


def _name(item: Json, language: str) -> str:
    names = item.get("names") or item.get("name") or ""
    return best(names, language) if isinstance(names, dict) else str(names)


def _level(components: Json | None, level: str) -> list[Json]:
    """The draft spells "dataset" in lower case."""
    levels = {name.lower(): listed for name, listed in (components or {}).items()}
    return levels.get(level.lower()) or []


class _JsonDataSet:
    def __init__(self, table: TidyTable, structure: Json, stated: Json, language: str) -> None:
        self.table, self.stated, self.language = table, stated, language
        self.action = sdmx.action_of(stated.get("action") or "")
        self.dimensions, self.attributes = structure["dimensions"], structure.get("attributes")
        self.all = [
            d for at in ("dataSet", "series", "observation") for d in _level(self.dimensions, at)
        ]
        timed = (
            d["id"] for d in self.all if "time" in str(d.get("role") or d.get("roles")).lower()
        )
        self.time = TIME if any(d["id"] == TIME for d in self.all) else next(timed, TIME)
        self.key = [d["id"] for d in self.all if d["id"] != self.time]
        self.measures = len(_level(structure.get("measures"), "observation")) or 1

    def read(self) -> None:
        fixed = _level(self.dimensions, "dataSet")
        shared = self._coded(fixed, [0] * len(fixed))
        own = _level(self.attributes, "dataSet")
        shared |= self._coded(own, self.stated.get("attributes") or [0] * len(own))
        series = self.stated.get("series") or {"": self.stated | {"attributes": []}}
        groups = list(self._groups())
        for key, stated in series.items():
            components = shared | self._keyed(_level(self.dimensions, "series"), key)
            components |= self._coded(_level(self.attributes, "series"), stated.get("attributes"))
            self._read_series(components, stated.get("observations") or {}, bool(key))
        index: dict[tuple[str, ...], dict[tuple[Category, ...], Mapping[str, Category]]] = {}
        for codes, attributes in groups:
            index.setdefault(tuple(codes), {})[tuple(codes.values())] = attributes
        for draft in self.table.drafts.values():
            for names, by_codes in index.items():
                found = by_codes.get(tuple(draft.key.get(name, Category("")) for name in names), {})
                sdmx.describe(draft, found, self.language)

    def _read_series(self, shared: dict[str, Category], observations: Json, keyed: bool) -> None:
        if self.action == DELETE and keyed and not observations:
            self._delete(shared, "")
        dimensions, attributes = (
            _level(c, "observation") for c in (self.dimensions, self.attributes)
        )
        draft: Draft | None = None
        last = None
        for key, listed in observations.items():
            own = self._keyed(dimensions, key) | self._coded(attributes, listed[self.measures :])
            period = (own.pop(self.time, None) or shared.get(self.time, Category(""))).code
            flag = sdmx.flag_of((name, own.pop(name).code) for name in sdmx.FLAGS if name in own)
            if self.action == DELETE:
                if not flag or listed[0] is not None:
                    self._delete(shared | own, period)
                continue
            if draft is None or own != last:
                whole = {name: c for name, c in (shared | own).items() if name != self.time}
                draft, last = sdmx.series_of(self.table, whole, self.key, self.language), own
            draft.rows.add(
                period, figure_text(listed[0] if listed else None), flag, None, self.action
            )

    def _delete(self, components: Mapping[str, Category], period: str) -> None:
        codes = {name: components[name].code for name in self.key if name in components}
        self.table.deletions.append(Deletion(codes, period))

    def _groups(self) -> Iterator[tuple[dict[str, Category], dict[str, Category]]]:
        listed = _level(self.attributes, "dimensionGroup")
        for key, stated in (self.stated.get("dimensionGroupAttributes") or {}).items():
            yield self._keyed(self.all, key), self._coded(listed, stated)

    def _keyed(self, dimensions: Sequence[Json], key: str) -> dict[str, Category]:
        places = [int(part) if part.strip("~") else None for part in key.split(":")]
        if any(
            at is not None and at >= len(d["values"])
            for d, at in zip(dimensions, places, strict=False)
        ):
            raise ValueError(key)
        return self._coded(dimensions, places)

    def _coded(
        self, components: Sequence[Json], stated: Sequence[Any] | None
    ) -> dict[str, Category]:
        """The category of each component, given by its position in a list or by its own text."""
        found = {}
        for component, given in zip(components, stated or (), strict=False):
            values = component.get("values")
            if isinstance(given, int) and values is not None:
                value = (values[given] if 0 <= given < len(values) else None) or {}
                label = _name(value, self.language)
                found[component["id"]] = Category(
                    str(value.get("id") or value.get("value") or label), label
                )
            elif isinstance(given, str | int | float):
                found[component["id"]] = Category(str(given))
        return found
