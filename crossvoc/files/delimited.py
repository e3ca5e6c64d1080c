"""The rows of CSV and TSV files."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Iterator, Set
from itertools import chain, islice

from crossvoc.files import limits
from crossvoc.files.errors import InputError, Notes, Place
from crossvoc.files.members import Member
from crossvoc.files.patterns import regex

Row = tuple[Place, list[str]]

DELIMITERS = ",;\t|"
SAMPLE_LINES = 60  # more lines outvote a long title better, and take longer to weigh
SAMPLE_CHARACTERS = 50_000
_ONE_COLUMN = "\x1f"  # a delimiter that no text has
_KEPT_SPACE = "\x1e"  # stands for a space that the CSV reader would skip
_DECLARED = regex(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_RULE = regex(r"[|: ]*+-{3}[-|: ]*")  # below the header of a table in Markdown
FENCE = regex(r"(```+|~~~+) ?\w*")


class Cell(str):
    """A cell's text, with what its look adds. Only a reader that asks for `styled` rows gets it."""

    indent = 0
    """In spaces."""
    shown = ""
    """A number with the zeros that its format adds."""
    merged = False
    """Whether it is empty because the cell above reaches over it."""

    @staticmethod
    def of(text: str, *, shown: str = "", merged: bool = False) -> str:
        """The text without the spaces around it: a plain string, if its look adds nothing."""
        if not (shown or merged or text[:1].isspace()):
            return text.strip()
        cell, spaced = Cell(text.strip()), text.lstrip("\r\n").expandtabs()
        cell.indent, cell.shown, cell.merged = len(spaced) - len(spaced.lstrip()), shown, merged
        return cell


def header_key(header: str) -> str:
    """What stays of a header when case, spaces and punctuation do not count.

    >>> header_key(" Pref_Label "), header_key("NAICS 2012")
    ('preflabel', 'naics2012')
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


def delimited_rows(
    member: Member, delimiter: str | None, known: Set[str], notes: Notes, styled: bool
) -> Iterator[Row]:
    """Every row with its cells stripped, empty rows too. `known` holds keys of headers."""
    lines = member.lines()
    head = list(islice(lines, SAMPLE_LINES))
    if head and (declared := _DECLARED.fullmatch(head[0][1])):
        delimiter, head = declared[1], head[1:]
    unfenced = (line for _, line in head if not FENCE.fullmatch(line))
    sample = "\n".join(unfenced)[:SAMPLE_CHARACTERS].strip("\n")
    delimiter = delimiter or _of_header(sample, known) or _detected(sample, member.suffix)
    csv.field_size_limit(limits.RECORD_CHARACTERS)
    indents = re.compile(f' (?<![^{re.escape(delimiter)}] )(?! *+")') if styled else None
    rows = _rows(member.name, _Lines(chain(head, lines), indents), delimiter, notes, styled)
    return _within_fences(rows, notes) if any(FENCE.fullmatch(t) for _, t in head) else rows


def _within_fences(rows: Iterator[Row], notes: Notes) -> Iterator[Row]:
    """The rows without Markdown's code fences, and without the prose that follows a closing one."""
    fences = 0
    for place, cells in rows:
        if cells and FENCE.fullmatch(cells[0]) and not any(cells[1:]):
            fences += 1
        elif fences % 2 or not fences:
            yield place, cells
        elif any(cells):
            notes.add("lines after a closing code fence, left out", place, cells[0][:40])


def declared_delimiter(member: Member) -> str | None:
    """The one that a first line such as "sep=;" names, as Excel reads it."""
    first = (_DECLARED.fullmatch(line) for _, line in islice(member.lines(), 1))
    return next((declared[1] for declared in first if declared), None)


def _of_header(sample: str, known: Set[str]) -> str | None:
    """What stands between headers that we know. Cells are full of commas and semicolons too."""
    lines = sample.split("\n") if known else []
    found = []
    for line in lines:
        for delimiter in DELIMITERS:
            names = known & set(map(header_key, line.split(delimiter)))
            if len(names) > 1:
                return delimiter
            if names:
                found.append(line)
    alone = found and set(found) == {lines[0]} and set(DELIMITERS).isdisjoint(lines[0])
    return _ONE_COLUMN if alone else None


def _detected(sample: str, suffix: str) -> str:
    if suffix in (".tsv", ".tab") and "\t" in sample:
        return "\t"
    from clevercsv import Detector

    dialect = Detector().detect(sample, delimiters=list(DELIMITERS))
    return (dialect and dialect.delimiter) or ","


class _Lines:
    """Feeds the CSV reader, remembers the lines of the row at hand, and can take some back."""

    def __init__(self, lines: Iterator[tuple[int, str]], indents: re.Pattern[str] | None) -> None:
        self.lines, self.indents = lines, indents
        self.returned: deque[tuple[int, str]] = deque()
        self.taken: list[tuple[int, str]] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self.returned.popleft() if self.returned else next(self.lines)
        self.taken.append(line)
        return (self.indents.sub(_KEPT_SPACE, line[1]) if self.indents else line[1]) + "\n"


def _rows(name: str, lines: _Lines, delimiter: str, notes: Notes, styled: bool) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    width = 0
    while True:
        lines.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        place = Place(name, lines.taken[0][0])
        several = len(lines.taken) > 1
        if cells is None or (several and delimiter == "\t" and _holds_rows(cells)):
            cells = _with_stray_quotes(name, lines, delimiter)
        elif several and _look_like_rows(lines.taken, delimiter, width):
            notes.add("quoted cells that run over what look like rows", place)
        if delimiter == "|" and _RULE.fullmatch(lines.taken[0][1]):
            continue
        width = len(cells) or width
        if styled:
            yield place, [Cell.of(cell.replace(_KEPT_SPACE, " ")) for cell in cells]
        else:
            yield place, list(map(str.strip, cells))


def _holds_rows(cells: list[str]) -> bool:
    return any("\t" in cell and "\n" in cell for cell in cells)


def _look_like_rows(lines: list[tuple[int, str]], delimiter: str, width: int) -> bool:
    """Whether each line has just a row's delimiters, not counting the commas of prose."""
    counts = (
        line.count(delimiter) - line.count(", ") * (delimiter == ",") for _, line in lines if line
    )
    return width > 1 and all(count == width - 1 for count in counts)


def _with_stray_quotes(name: str, lines: _Lines, delimiter: str) -> list[str]:
    """Read one line whose quotes are text, or refuse a quote that would swallow other rows."""
    number, line = lines.taken[0]
    lines.returned.extendleft(reversed(lines.taken[1:]))
    if delimiter == "\t":  # most programs write tab-separated files with no quoting at all
        return line.split("\t")
    if len(lines.taken) == 1 and line.count('"') % 2 == 0:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    raise InputError(
        Place(name, number),
        'A quote (") opens a cell here and is not closed where a cell ends. Close it, and write '
        'a quote inside a cell twice ("").',
    )
