"""The tidy table that every reader gives: a row for each observation, grouped by series.

Periods and values are still as the file writes them, since only a whole table settles them.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from crossvoc.files.errors import Place
from crossvoc.sources.observations.series import Category, Citation, DimensionRole

Labels = Mapping[str, str]
"""One name by language. The language is "" where the file states none."""
Codes = Mapping[str, Labels]
"""A code list."""

MERGE, REPLACE, DELETE = "M", "R", "D"
"""SDMX's actions. Without one, a second value for a period is a contradiction."""


class Rows(NamedTuple):
    """The observations of one series, as columns of equal length."""

    periods: list[str]
    values: list[str]
    flags: list[str]
    lines: list[int | None]
    actions: list[str]

    @classmethod
    def empty(cls) -> "Rows":
        return cls([], [], [], [], [])

    def add(
        self, period: str, value: str, flag: str = "", line: int | None = None, action: str = ""
    ) -> None:
        self.periods.append(period)
        self.values.append(value)
        self.flags.append(flag)
        self.lines.append(line)
        self.actions.append(action)

    def extend(self, more: "Rows") -> None:
        for column, added in zip(self, more, strict=True):
            column.extend(added)  # type: ignore[attr-defined]


class Identity(NamedTuple):
    """What the id of a series is made of."""

    id: str
    """The one that the file gives it."""
    title: str
    codes: Mapping[str, str]
    """By dimension."""


@dataclass(slots=True)
class Draft:
    """One series of a tidy table."""

    key: Mapping[str, Category]
    """The dimensions that tell it from the others of its table."""
    id: str = ""
    title: str = ""
    name: str = ""
    """Its title, if that helps to tell it from the others."""
    unit: str = ""
    attributes: dict[str, Category] = field(default_factory=dict)
    rows: Rows = field(default_factory=Rows.empty)
    former: list[Identity] | None = None
    """The series that version 0.1 made of these rows, if its key was not this one."""


class Deletion(NamedTuple):
    """Withdraws what earlier lines and tables gave. A part that is left out stands for all."""

    codes: Mapping[str, str]
    period: str
    line: int | None = None


@dataclass(slots=True)
class TidyTable:
    """The series of one table, cube or message."""

    place: Place
    name: str
    """Starts the ids of the series that have none of their own."""
    part: int = field(default=0, kw_only=True)
    """Which of the tables on one sheet it is, counting those with different titles."""
    title: Labels = field(default_factory=dict)
    description: str = ""
    language: str = ""
    unit: str = ""
    """For series that state none, like `region`."""
    region: str = ""
    citation: Citation = field(default_factory=Citation)
    usual_marks: str = ""
    """The decimal marks of a format that never groups digits."""
    sdmx: bool = False
    """Whether its periods are SDMX's, in which T counts thirds of a year."""
    ordered: bool = False
    """Whether the format fixes the order of the dimensions, so that ids keep it."""
    whole_titles: bool = False
    """Whether a series' own title says all that tells it from the others."""
    code_lists: Mapping[str, Codes] = field(default_factory=dict)
    """By dimension, like `roles` and `totals`, which hold what the file itself states."""
    roles: dict[str, DimensionRole] = field(default_factory=dict)
    totals: dict[str, str] = field(default_factory=dict)
    drafts: dict[tuple[str, ...], Draft] = field(default_factory=dict)
    deletions: list[Deletion] = field(default_factory=list)

    def draft(self, key: Mapping[str, Category], id: str = "", title: str = "") -> Draft:
        """The series with this key, made if it is new."""
        identity = (id or title, *key, *(category.code for category in key.values()))
        if identity not in self.drafts:
            self.drafts[identity] = Draft(key, id, title, name=title)
        return self.drafts[identity]

    def cite(self, **parts: str) -> None:
        """Fill in the parts of the citation that are still empty."""
        new = {name: part for name, part in parts.items() if not getattr(self.citation, name)}
        self.citation = self.citation._replace(**new)


def stem(file: str) -> str:
    """
    >>> stem("downloads/sts_inpr_m.tsv.gz")
    'sts_inpr_m'
    """
    return PurePath(re.sub(r"(?i)\.gz$", "", file)).stem


def best(labels: Labels, language: str) -> str:
    """The label in this language, or else in English, or else the first."""
    return (
        labels.get(language)
        or labels.get("")
        or labels.get("en")
        or next(iter(labels.values()), "")
    )
