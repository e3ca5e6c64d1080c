"""Errors that name a place, and notes on input that was passed over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import PurePath

FIRST_PLACES = 3  # enough to find the fault, few enough to keep a report short


@dataclass(frozen=True, slots=True)
class Place:
    """A file and, where it has lines or rows, the one meant (counted from 1)."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class CrossvocError(Exception):
    """A failure that the user can mend. Its message is shown without a traceback."""


class UsageError(CrossvocError):
    """A call names something that does not exist, or combines options that do not fit."""


class InputError(CrossvocError):
    """A file cannot be read. The message says what was expected and what to do."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(place, message)
        self.place, self.message = place, message

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"

    def without_folder(self) -> str:
        """The message for a warning, which visitors of a server read too."""
        return f"{Place(PurePath(self.place.file).name, self.place.line)}: {self.message}"


@dataclass
class Notes:
    """Counts each kind of thing that a reader passed over, with its first places."""

    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)

    def add(self, kind: str, place: Place | str, detail: str = "") -> None:
        """Count one thing that was passed over, and keep its place if it is among the first.

        `kind` is a plural phrase that can follow a count: "rows with no id".
        """
        self.counts[kind] = self.counts.get(kind, 0) + 1
        examples = self.examples.setdefault(kind, [])
        if len(examples) < FIRST_PLACES:
            example = f"{place}: {detail}" if detail else str(place)
            examples += [example] * (example not in examples)

    def lines(self) -> list[str]:
        """One for each kind. A count of 1 follows its phrase, which has no singular."""
        return [
            (f"{kind.removeprefix('of the ')}: 1" if n == 1 else f"{n:,} {kind}")
            + f" ({'; '.join(self.examples[kind])})"
            for kind, n in self.counts.items()
        ]


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "row"), counted(1200, "row"), counted(0, "query", "queries")
    ('1 row', '1,200 rows', '0 queries')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def suggestion(written: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest valid choice, or all of them if none is near.

    >>> suggestion("gdn", ["bk", "gnd"])
    'Did you mean "gnd"?'
    >>> suggestion("lables", ["labels", "tables"])
    'Did you mean "labels"?'
    """
    valid = sorted(choices)
    if near := get_close_matches(written.lower(), valid):
        near.sort(key=lambda choice: choice[0] != written[0].lower())  # slips spare the initial
        return f'Did you mean "{near[0]}"?'
    return f"Choose from: {', '.join(valid)}." if valid else "There are none to choose from."
