"""What all SDMX formats share: an observation is a set of components, each with a code."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from crossvoc.files.errors import Place
from crossvoc.sources.observations.series import Category
from crossvoc.sources.series.readers import publishers
from crossvoc.sources.series.roles import role
from crossvoc.sources.series.tidy import DELETE, MERGE, REPLACE, Draft, TidyTable

TIME, VALUE = "TIME_PERIOD", "OBS_VALUE"
FLAGS = ("OBS_STATUS", "OBS_FLAG", "CONF_STATUS", "OBS_CONF")
HOUSEKEEPING = re.compile(
    r"DATAFLOW(_ID)?|STRUCTURE(_ID|_NAME)?|ACTION|KEY|SERIES_KEY|LAST_UPDATE|DECIMALS"
    r"|TIME_FORMAT|TIME_PER_COLLECT|COLLECTION|COMMENT\w*|NOTE\w*|REMARKS?|OBS_\w+|CONF_STATUS|EMBARGO_\w+"
    r"|TITLE\w*|TIME_PERIOD|VALID_(FROM|TO)",
    re.IGNORECASE,
)
_ACTIONS = {"A": MERGE, "M": MERGE, "R": REPLACE, "D": DELETE}
_REFERENCE = re.compile(
    r"(?:urn:[^=]*=)?(?:([\w.@$-]+):)?([\w.@$-]+)(?:\([^()]*\))?(?::\s*(.*))?", re.DOTALL
)
_AGENCIES = {
    "ESTAT": publishers.EUROSTAT,
    "EUROSTAT": publishers.EUROSTAT,
    "ECB": publishers.ECB,
    "WB": publishers.WORLD_BANK,
    "BIS": publishers.BIS,
    "OECD": publishers.OECD,
    "FR1": publishers.INSEE,
}


def action_of(written: str) -> str:
    """Append counts as a merge. Mere information has no action, and so revises nothing."""
    return _ACTIONS.get(written[:1].upper(), "")


def dataflow(place: Place, name: str, reference: str = "", title: str = "") -> TidyTable:
    """The table of a dataflow that is referred to as AGENCY:ID(VERSION), or else called `name`."""
    found = _REFERENCE.fullmatch(reference)
    title = title or (found[3] if found else "")
    table = TidyTable(place, found[2] if found else name, usual_marks=".", sdmx=True)
    table.title = {"": title} if title else {}
    cite_agency(table, found[1] or "" if found else "")
    return table


def cite_agency(table: TidyTable, id: str, name: str = "") -> None:
    id = id.partition(".")[0]  # OECD.SDD.NAD is a part of the OECD
    known = _AGENCIES.get(id.upper(), publishers.Publisher(name or id))
    table.cite(agency=known.agency, link=known.link)


def is_scaling(name: str) -> bool:
    return role(name) in ("unit", "multiplier")


def series_of(
    table: TidyTable, components: Mapping[str, Category], dimensions: Collection[str], language: str
) -> Draft:
    """The series that has these dimensions and attributes."""
    kept = {name: c for name, c in components.items() if c.code and is_coded(name)}
    draft = table.draft({name: kept[name] for name in dimensions if name in kept})
    if any(
        is_scaling(n) and kept.get(n, old).code != old.code for n, old in draft.attributes.items()
    ):
        units = [name for name in kept if is_scaling(name)]  # other units make another series
        draft = table.draft({name: kept[name] for name in [*dimensions, *units] if name in kept})
    describe(draft, components, language)
    return draft


@lru_cache(maxsize=1024)
def is_coded(name: str) -> bool:
    return not HOUSEKEEPING.fullmatch(name)


def describe(draft: Draft, components: Mapping[str, Category], language: str) -> None:
    """Give a series the attributes and the title that it still lacks."""
    stated = {name: category for name, category in components.items() if category.code}
    for name, category in stated.items():
        if name not in draft.key and is_coded(name):
            draft.attributes.setdefault(name, category)
    titles = [f"TITLE_{language.upper()}", "TITLE", "TITLE_EN", "TITLE_FR", "TITLE_COMPL"]
    named = (stated[name].label or stated[name].code for name in titles if name in stated)
    draft.title = draft.title or next(named, "")


def flag_of(codes: Iterable[tuple[str, str]]) -> str:
    """An observation's flag, from the codes of its `FLAGS`. "Free to publish" is no flag."""
    marks = (code for name, code in codes if code != "F" or "CONF" not in name)
    return " ".join(dict.fromkeys(filter(None, marks)))
