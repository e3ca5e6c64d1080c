"""Hierarchy that is shown by the order of terms, each with a level or an indent."""

import re
from collections.abc import Sequence
from statistics import fmean

from crossvoc.files.delimited import Cell
from crossvoc.thesauri.formats.facts import Fact, Facts

INDENTED = 1 / 3  # of an outline's labels, at least; fewer are slips of the keyboard
STEP = 2  # spaces that make a level; a single one is typed after a comma, or by accident

_DASHES = re.compile(r"(?:[-–—.•]+\s+)*(?:[-–—]+(?=[A-Z]))?")


class Outline:
    """A term lies below the last one before it that has a lower level."""

    def __init__(self) -> None:
        self._path: list[tuple[int, str]] = []

    def parent(self, level: int) -> str:
        """The term that the next one of this level lies below, or "" at the top."""
        self._path = [each for each in self._path if each[0] < level]
        return self._path[-1][1] if self._path else ""

    def add(self, level: int, id: str) -> None:
        self._path.append((level, id))


def end_of_path(id: str, label: str, paths: dict[str, str], facts: Facts) -> str:
    """Of "Pets > Birds", the last step, if the others are an earlier label. `paths` has those."""
    paths[label] = id
    above, _, end = label.rpartition(" > " if " > " in label else "\\")
    if above not in paths or not end[:1].isalpha():
        return label
    facts.add(id, Fact.BROADER, paths[above])
    facts.add(id, Fact.ALIAS, label)
    return end


def margin(labels: Sequence[str]) -> int | None:
    """The indent of the top terms, if the labels are an outline that starts with one of those."""
    indents = list(map(_indent, labels))
    least = min(indents, default=0)
    deeper = [indent >= least + STEP for indent in indents]
    return least if deeper and not deeper[0] and fmean(deeper) >= INDENTED else None


def is_padding(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the spaces before each row's last cell only line up those cells' starts or ends."""
    ends = [sum(_spaces(cell) + len(cell) for cell in cells) for cells in rows]
    starts = [end - len(cells[-1]) for end, cells in zip(ends, rows, strict=True)]
    widths = {_spaces(cells[-1]) + len(cells[-1]) for cells in rows}
    on_the_right = len(rows) > 2 and 1 in (len(set(ends)), len(widths))  # two may be so by chance
    lined_up = on_the_right or max(starts) - min(starts) < STEP
    return lined_up and len({_spaces(cells[-1]) for cells in rows}) > 1


def level_of(label: str, margin: int) -> int:
    return max(_indent(label) - margin, 0) // STEP


def unindented(label: str) -> str:
    """
    >>> [unindented(label) for label in ("- - Pure-bred", "--Floods", "-ism", ".NET")]
    ['Pure-bred', 'Floods', '-ism', '.NET']
    """
    is_framed = label.endswith(("-", "–", "—"))  # "- Not asked -"
    return label if is_framed else _DASHES.sub("", label, count=1)


def _indent(label: str) -> int:
    dashes = "".join(label.removesuffix(unindented(label)).split())
    return STEP * len(dashes) + _spaces(label)


def _spaces(cell: str) -> int:
    return cell.indent if isinstance(cell, Cell) else 0
