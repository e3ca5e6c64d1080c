"""The values of JSON Lines or of a JSON array, streamed, with a broken one costing only itself."""

import json
import re
from collections.abc import Iterator
from typing import Any

from crossvoc.files import limits
from crossvoc.files.errors import InputError, Place
from crossvoc.files.json import has_a_value_on_each_line, json_lines, parse_json
from crossvoc.files.members import Member

_BETWEEN = re.compile(r"[\s,]*")
_DEEPEST_INDENT = 200
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_decode = json.JSONDecoder().raw_decode


def streamed_values(member: Member) -> Iterator[tuple[Place, Any, bool]]:
    """Each value, or the InputError of a broken one, and whether it is the whole file."""
    if has_a_value_on_each_line(member):
        yield from ((place, _parsed(line, place), False) for place, line in json_lines(member))
    elif next(filter(None, map(str.lstrip, member.blocks())), "").startswith("["):
        yield from ((place, value, False) for place, value in _Array(member))
    elif (text := member.text()).strip():
        yield member.place(), parse_json(text, member.place()), True


def _parsed(text: str, place: Place) -> Any:
    try:
        return parse_json(text, place)
    except InputError as error:
        return error


class _Array:
    """The items of one array or, as files that were joined have, of several."""

    def __init__(self, member: Member) -> None:
        self.member, self.blocks = member, member.blocks()
        self.text, self.at, self.line = "", 0, 1
        self.indent = ""
        """The line end and spaces before the item at hand; "" if it does not start a line."""
        self.count = 0

    def __iter__(self) -> Iterator[tuple[Place, Any]]:
        inside = False
        while sign := self._next_sign():
            if sign == ("]" if inside else "["):
                inside = not inside
                self.at += 1
            else:
                yield self.member.place(self.line), self._item()
                self.count += 1
        if inside:
            raise InputError(
                self.member.place(self.line),
                "This is not valid JSON: the list is not closed. If the file was cut off, export "
                "it again.",
            )

    def _next_sign(self) -> str:
        self.indent = ""
        while True:
            between = _BETWEEN.match(self.text, self.at)
            gap = self.indent + (between[0] if between else "")
            self.indent = gap[gap.rfind("\n") :][:_DEEPEST_INDENT] if "\n" in gap else ""
            self._move_to(between.end() if between else self.at)
            if self.at < len(self.text) or not self._read_more():
                return self.text[self.at : self.at + 1]

    def _item(self) -> Any:
        place = self.member.place(self.line)
        while True:
            try:
                value, end = _decode(self.text, self.at)
            except (ValueError, RecursionError) as error:
                # No value runs over the end of a line, so a fault before one is no lack of text.
                if (
                    self.text.find("\n", getattr(error, "pos", self.at) + 1) < 0
                    and self._read_more()
                ):
                    continue
                return self._skip(place)
            written = self.text[self.at : end]
            self._move_to(end)
            deep = written.count("{") + written.count("[") > limits.NESTING
            return _parsed(written, place) if deep or _SURROGATE.search(written) else value

    def _skip(self, place: Place) -> InputError:
        """Go on at the next line that opens an object as far in as this, or closes the list."""
        following = re.compile(re.escape(self.indent or "\n") + r"\{|\n\]")
        while not (found := following.search(self.text, self.at)) and self._read_more():
            pass
        end = found.start() if found else len(self.text)
        fault = _parsed(self.text[self.at : end], place)
        if not isinstance(fault, InputError):
            fault = InputError(place, "This is not valid JSON. Mend it there.")
        if not (found and self.indent and (self.count or found[0].endswith("{"))):
            raise fault  # it is not known where the item ends, and others might be lost with it
        self._move_to(end)
        return fault

    def _move_to(self, end: int) -> None:
        self.line += self.text.count("\n", self.at, end)
        self.at = end

    def _read_more(self) -> bool:
        if len(self.text) - self.at > limits.RECORD_CHARACTERS:
            raise InputError(
                self.member.place(self.line),
                f"This item is not valid JSON, or longer than the limit of "
                f"{limits.RECORD_CHARACTERS:,} characters.",
            )
        block = next(filter(None, self.blocks), "")
        self.text, self.at = self.text[self.at :] + block, 0
        return bool(block)
