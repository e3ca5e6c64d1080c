"""The numbered lines of a search strategy, as databases export them and papers print them."""

import re

from crossvoc.federation.query.tree import MAX_LINES
from crossvoc.files.errors import UsageError
from crossvoc.files.patterns import regex

_NUMBERED = regex(r"(#\s?)?(\d{1,4})([.):]?)(?:\s+(?!(?:and|or|not|adj\d*)\s)(.+))?", re.I)
_COUNT = regex(r"(?:\t *\d[\d,. ]*(?:\t.*)?| \(\d[\d,]*\)|(?<=[\]/.]) \d[\d,]*)$")
_COMBINATION = regex(r"\(*#?\d{1,4}\)*(?: (?:and|or|not) \(*#?\d{1,4}\)*)+", re.IGNORECASE)
_REFERS = regex(
    r"#\d|\b(?:and|or)/\d|^limit \d|^\(*\d+ (?:and|or|not) |\b(?:and|or|not) \d+\)*$", re.I
)
_LIST = regex(
    r""" "[^"]*" | (?<![^\s(]) (?: (and|or)/\s?(\#?\d[\d\s,\#-]*(?<=\d))
                               | (\#?\d(?:[\d\#-]|,\ ?)*)/(and|or)\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_OPERATOR = r"(?:and|or|not|adj\d*)"


def numbered(text: str, warnings: list[str]) -> dict[int, str]:
    """The text of each line, by rising number, without hit counts. Wrapped lines are joined."""
    rows = [row for written in text.splitlines() if (row := written.strip())]
    numbers = [match for row in rows if (match := _NUMBERED.fullmatch(row))]
    is_numbered = len(numbers) > 1 or any(
        match[4] and (match[1] or match[3] or (match[2] == "1" and len(rows) > 1))
        for match in numbers
    )
    lines = _by_number(rows, warnings) if is_numbered else _by_place(rows)
    return {number: _without_count(lines[number]) for number in sorted(lines)}


def spelt_out(line: str) -> str:
    """A line with its lists of other lines written in full.

    >>> spelt_out("or/1-2,7 not #4-#5/AND")
    '(#1 OR #2 OR #7) not (#4 AND #5)'
    """

    def in_full(listed: re.Match[str]) -> str:
        if not (operator := listed[1] or listed[4]):
            return listed[0]
        numbers: list[int] = []
        for span in (listed[2] or listed[3]).replace("#", "").split(","):
            if not (ends := re.fullmatch(r"\s*(\d{1,4})\s*(?:-\s*(\d{1,4})\s*)?", span)):
                raise UsageError(f"{listed[0]} is no list of lines, such as or/1-3,7.")
            first, last = sorted((int(ends[1]), int(ends[2] or ends[1])))
            numbers += range(first, last + 1)
            if len(numbers) > MAX_LINES:
                raise UsageError(f"{listed[0]} names too many lines. The limit is {MAX_LINES}.")
        return "(" + f" {operator.upper()} ".join(f"#{number}" for number in numbers) + ")"

    return _LIST.sub(in_full, line)


def is_combination(line: str) -> bool:
    """Whether a line only combines others, as `#1 AND #2` does."""
    return bool(_COMBINATION.fullmatch(line))


def combines_lines(text: str) -> bool:
    """Whether a row after the first is such a combination, with or without its own number."""
    rows = (_without_count(row.strip()) for row in text.strip().splitlines()[1:])
    return any(is_combination(re.sub(r"^#?\d+[.):]?\s+(?=[#(\d])", "", row)) for row in rows)


def _without_count(line: str) -> str:
    line = " ".join(_COUNT.sub("", line).split())
    rest, _, last = line.rpartition(" ")
    combines = is_combination(rest) or re.fullmatch(r"(?i)(and|or)/[\d,-]*\d", rest)
    return rest if combines and re.fullmatch(r"\d[\d,]*", last) else line


def _by_number(rows: list[str], warnings: list[str]) -> dict[int, str]:
    lines: dict[int, str] = {}
    last: int | None = None
    for row in rows:
        match, before = _NUMBERED.fullmatch(row), "" if last is None else lines[last]
        follows = match and (last is None or abs(int(match[2]) - last) == 1)
        is_open = last is not None and (not before or _is_unfinished(before))
        if match and (last is None or before) and (follows or (match[4] and not is_open)):
            last = int(match[2])
            if last in lines:
                raise UsageError(f"Two lines have the number {last}.")
            lines[last] = match[4] or ""
        elif last is not None and (is_open or _continues(row)):
            lines[last] = f"{before} {row}".strip()
        elif re.search(r"[^\W\d_]", row):  # other rows are rulers, or counts in a cell of their own
            warnings.append(f'"{row[:60]}" has no line number, and is passed over.')
    return lines


def _by_place(rows: list[str]) -> dict[int, str]:
    """Unnumbered rows as lines from 1, or as one line if none refers to another."""
    if not any(map(_REFERS.search, rows[1:])):
        return {1: " ".join(rows)}
    lines = rows[:1]
    for row in rows[1:]:
        if _is_unfinished(lines[-1]) or re.match(rf"{_OPERATOR}\s|\)", row, re.IGNORECASE):
            lines[-1] += f" {row}"
        else:
            lines.append(row)
    return dict(enumerate(lines, 1))


def _is_unfinished(line: str) -> bool:
    unclosed = line.count("(") > line.count(")") or line.count("[") > line.count("]")
    return (
        unclosed or line.count('"') % 2 == 1 or bool(re.search(rf"(?i)\s{_OPERATOR}$", line[-12:]))
    )


def _continues(row: str) -> bool:
    """Whether a row has syntax in it, as a caption between two lines has not."""
    return bool(
        re.search(
            rf"^{_OPERATOR}\s|\s(?-i:AND|OR|NOT)\s|[\[\]\"]|\w[$*]|/(\s|$)|\.\w\w[.,]", row, re.I
        )
    )
