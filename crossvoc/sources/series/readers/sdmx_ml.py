"""SDMX-ML data messages of versions 2.0 to 3.0: generic, compact and structure-specific."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from crossvoc.files.members import Member
from crossvoc.files.xml import elements, local, text_of
from crossvoc.sources.observations.series import Category
from crossvoc.sources.series.readers import sdmx
from crossvoc.sources.series.readers.asides import release_date
from crossvoc.sources.series.readers.code_lists import Structures, reference
from crossvoc.sources.series.readers.sdmx import TIME, VALUE
from crossvoc.sources.series.tidy import DELETE, Deletion, TidyTable, stem

ROOTS = frozenset(
    {"CompactData", "GenericData", "GenericTimeSeriesData", "MessageGroup"}
    | {"StructureSpecificData", "StructureSpecificTimeSeriesData"}
)
_KEYS = ("SeriesKey", "ObsKey", "GroupKey")
_GROUPS = ("Group", "SiblingGroup")
_USUAL_ATTRIBUTES = re.compile(r"UNIT_MULT|BASE_PER|UNIT_INDEX_BASE|\w*(SOURCE_|COMPIL|PUBL_)\w*")


def read_message(member: Member, structures: Structures, language: str) -> Iterator[TidyTable]:
    """A table for each data set of the message."""
    header = Element("Header")
    data = _DataSet(member, header, Element("DataSet"), structures, language)
    wanted = {"Header", "Attributes", "Series", "Obs", *_GROUPS}
    for place, element in elements(member, wanted, starts={"DataSet"}):
        match local(element.tag):
            case "Header":
                header = element
            case "DataSet":
                yield data.finished()
                data = _DataSet(member, header, element, structures, language)
            case "Attributes":
                data.groups.append(_listed(element))
            case "Series" | "Obs":
                data.read_series(element, place.line, {})
            case _:
                data.read_group(element, place.line)
    yield data.finished()


class _DataSet:
    def __init__(
        self, member: Member, header: Element, start: Element, structures: Structures, language: str
    ) -> None:
        self.structures, self.language = structures, language
        names = [text_of(header.find(f"{{*}}{tag}")) for tag in ("DataSetID", "KeyFamilyRef")]
        self.at_observation = TIME
        if (structure := header.find("{*}Structure")) is not None:
            names.insert(0, reference(structure))
            self.at_observation = structure.get("dimensionAtObservation", TIME)
        self.table = sdmx.dataflow(member.place(), next(filter(None, names), stem(member.name)))
        if (sender := header.find("{*}Sender")) is not None:
            sdmx.cite_agency(self.table, sender.get("id", ""), text_of(sender.find("{*}Name")))
        stated = {local(name): value for name, value in start.items()}
        self.table.cite(released=release_date(stated.get("validFromDate", "")))
        action = stated.get("action") or text_of(header.find("{*}DataSetAction"))
        self.action = sdmx.action_of(action)
        self.dimensions: list[str] | None = None
        # The attributes of the data set are those of a group that has no key.
        self.groups = [{name: code for name, code in stated.items() if name.isupper()}]

    def read_group(self, group: Element, line: int | None) -> None:
        """A group holds its series in version 2.0, and later only names their shared codes."""
        if inside := group.findall("{*}Series"):
            for series in inside:
                self.read_series(series, line, _components(group))
        else:
            self.groups.append(_components(group))

    def read_series(self, element: Element, line: int | None, inherited: dict[str, str]) -> None:
        """`element` is a series or, in a flat message, one observation with its whole key."""
        components = inherited | _components(element)
        if self.dimensions is None:
            self.dimensions = self.structures.attach(self.table, [*components, self.at_observation])
            self.table.ordered = bool(self.dimensions)
        key = self.dimensions or [*_key(element, components), self.at_observation]
        observations = _observations(element, self.at_observation)
        if self.action == DELETE:
            self._delete([components | seen for seen in observations] or [components], key)
            return
        draft, last = None, None
        for stated in observations:
            own = {
                name: code
                for name, code in stated.items()
                if name != "TIME" and sdmx.is_coded(name)
            }
            if draft is None or own != last:
                whole = {name: Category(code) for name, code in (components | own).items()}
                draft, last = sdmx.series_of(self.table, whole, key, self.language), own
            stated = components | stated
            flag = sdmx.flag_of((name, stated.get(name, "")) for name in sdmx.FLAGS)
            draft.rows.add(_period(stated), stated.get(VALUE, ""), flag, line, self.action)

    def _delete(self, withdrawn: list[dict[str, str]], key: list[str]) -> None:
        """What names attributes but no value deletes only those, and the figure stands."""
        for stated in withdrawn:
            codes = {name: stated[name] for name in key if name in stated and sdmx.is_coded(name)}
            if VALUE in stated or stated.keys() <= {*codes, TIME, "TIME"}:
                self.table.deletions.append(Deletion(codes, _period(stated)))

    def finished(self) -> TidyTable:
        """Groups may follow their series, so they are applied last, the narrowest first."""
        keyed = {name for draft in self.table.drafts.values() for name in draft.key}
        index: dict[tuple[str, ...], dict[tuple[str, ...], dict[str, Category]]] = {}
        for group in self.groups:
            names = tuple(name for name in group if name in keyed)
            shared = index.setdefault(names, {}).setdefault(
                tuple(map(group.__getitem__, names)), {}
            )
            shared.update({name: Category(code) for name, code in group.items()})
        for names in sorted(index, key=len, reverse=True):
            for draft in self.table.drafts.values():
                codes = tuple(draft.key.get(name, Category("")).code for name in names)
                sdmx.describe(draft, index[names].get(codes, {}), self.language)
        return self.table


def _period(stated: Mapping[str, str]) -> str:
    return stated.get(TIME) or stated.get("TIME", "")


def _listed(parent: Element) -> dict[str, str]:
    return {value.get("id") or value.get("concept", ""): value.get("value", "") for value in parent}


def _values(element: Element, *parents: str) -> dict[str, str]:
    """The components that a generic message lists as elements."""
    lists = (_listed(child) for child in element if local(child.tag) in parents)
    return {name: code for listed in lists for name, code in listed.items()}


def _components(element: Element) -> dict[str, str]:
    stated = {name: code.strip() for name, code in element.items() if "{" not in name}
    stated.pop("type", None)
    return stated | _values(element, *_KEYS, "Attributes")


def _key(element: Element, components: Mapping[str, str]) -> list[str]:
    """The dimensions of a series with no structure: as a generic message lists them, or guessed."""
    listed = _values(element, *_KEYS)
    return list(listed or [name for name in components if not _USUAL_ATTRIBUTES.fullmatch(name)])


def _observations(element: Element, at_observation: str) -> Iterator[dict[str, str]]:
    for observation in [element] if local(element.tag) == "Obs" else element.findall("{*}Obs"):
        stated = _components(observation)
        for child in observation:
            if local(child.tag) == "Time":
                stated[TIME] = text_of(child)
            elif name := {"ObsDimension": at_observation, "ObsValue": VALUE}.get(local(child.tag)):
                stated[name] = child.get("value", "").strip()
        yield stated
