"""JSON and JSON Lines."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from crossvoc.files import limits
from crossvoc.files.errors import InputError, Place
from crossvoc.files.members import Member

LINE_SUFFIXES = frozenset({".jsonl", ".ndjson"})
JSON_SUFFIXES = LINE_SUFFIXES | {".json"}
_FAULT = re.compile(r"(.*) at line (\d+) column (\d+)", re.DOTALL)


def parse_json(text: str | bytes, place: Place) -> Any:
    """One JSON value that starts at `place`."""
    try:
        return from_json(text, cache_strings="keys")
    except ValueError as error:
        fault = _FAULT.fullmatch(str(error))
        cause, line, column = fault.groups() if fault else (str(error), "1", "1")
        if "recursion" in cause:
            message = f"The JSON is nested deeper than the limit of {limits.NESTING} levels."
        else:
            message = f"This is not valid JSON ({cause}, column {column}). Mend it there."
        raise InputError(Place(place.file, (place.line or 1) + int(line) - 1), message) from None


def json_values(member: Member) -> Iterator[tuple[Place, Any]]:
    """Each value of JSON Lines, each item of a JSON array, or the file's one object."""
    if has_a_value_on_each_line(member):
        yield from ((place, parse_json(line, place)) for place, line in json_lines(member))
    elif (text := member.text()).strip():
        value = parse_json(text, member.place())
        yield from (
            items(value, member.name) if isinstance(value, list) else [(member.place(), value)]
        )


def json_lines(member: Member) -> Iterator[tuple[Place, str]]:
    """The lines that are not blank, as yet unparsed."""
    return ((member.place(n), line) for n, line in member.lines() if line and not line.isspace())


def items(values: list[Any], name: str) -> Iterator[tuple[Place, Any]]:
    for number, value in enumerate(values, 1):
        yield Place(f"{name}, item {number}"), value


def has_a_value_on_each_line(member: Member) -> bool:
    """Whether a file is JSON Lines, by its content: people give either format either suffix."""
    start = ""
    for block in member.blocks():
        start = (start + block).lstrip()
        first, _, rest = start.partition("\n")
        if rest.strip() or len(start) > limits.RECORD_CHARACTERS:
            break
    first = first.rstrip()
    if first.startswith("[") or first == "{":
        return False
    return member.suffix in LINE_SUFFIXES or (first.endswith("}") and rest.lstrip().startswith("{"))
