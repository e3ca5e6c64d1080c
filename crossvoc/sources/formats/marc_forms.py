"""A MARC record in its forms of writing: MARCXML, MARC-in-JSON, and the text that a store keeps."""

import json
from typing import Any
from xml.etree.ElementTree import Element

import pymarc

LONGEST_RECORD, LONGEST_FIELD = 99_999, 9_999  # bytes; ISO 2709 has five and four digits for them


def from_element(element: Element) -> pymarc.Record:
    """The record of a `record` element of MARCXML."""
    marc = pymarc.Record()
    for child in element:
        if child.tag.endswith("datafield"):
            parts = [(part.get("code"), part.text) for part in child]
            marc.fields.append(_data(child.get("tag"), child.get("ind1"), child.get("ind2"), parts))
        elif child.tag.endswith("controlfield"):
            marc.fields.append(_control(child.get("tag"), child.text))
        elif child.tag.endswith("leader"):
            marc.leader = _leader(child.text)
    return marc


def from_json(value: Any) -> pymarc.Record:
    """The record of an object of MARC-in-JSON. Raises ValueError if it has another shape."""
    marc = pymarc.Record()
    try:
        marc.leader = _leader(value.get("leader"))
        for tag, held in (pair for field in value["fields"] for pair in field.items()):
            if isinstance(held, dict):
                parts = [pair for part in held["subfields"] for pair in part.items()]
                marc.fields.append(_data(tag, held.get("ind1"), held.get("ind2"), parts))
            else:
                marc.fields.append(_control(tag, held))
    except (AttributeError, KeyError, TypeError):
        raise ValueError('Expected "fields" with "subfields", as in MARC-in-JSON.') from None
    return marc


def as_text(marc: pymarc.Record) -> str:
    """The whole record as ISO 2709 or, where that cannot hold it, as MARC-in-JSON."""
    data: bytes = marc.as_marc()
    parts = sum(len(field.subfields) for field in marc.fields)
    if (
        len(data) <= LONGEST_RECORD
        and (len(data) <= LONGEST_FIELD or max(map(len, data.split(b"\x1e"))) < LONGEST_FIELD)
        and data.count(b"\x1f") == parts
    ):
        return data.decode()
    return json.dumps(marc.as_dict(), ensure_ascii=False, separators=(",", ":"))


def from_text(text: str) -> pymarc.Record:
    """The record that `as_text` wrote, as in `Record.original`."""
    if text.startswith("{"):
        return from_json(json.loads(text))
    return pymarc.Record(text.encode(), force_utf8=True)


def _leader(written: Any) -> pymarc.Leader:
    return pymarc.Leader(_ascii(written, 24))


def _control(tag: Any, data: Any) -> pymarc.Field:
    """A control field. One with a system's own tag, such as Aleph's FMT, gets the subfield $a."""
    field = pymarc.Field(_ascii(tag, 3), data=str(data or ""))
    return field if field.control_field else _data(tag, "", "", [("a", data)])


def _data(tag: Any, first: Any, second: Any, parts: list[tuple[Any, Any]]) -> pymarc.Field:
    indicators = pymarc.Indicators(_ascii(first, 1), _ascii(second, 1))
    subfields = [pymarc.Subfield(_ascii(code, 1), str(text or "")) for code, text in parts]
    field = pymarc.Field(_ascii(tag, 3), indicators, subfields)
    if field.control_field:
        field.data = "".join(part.value for part in subfields)
    return field


def _ascii(written: Any, size: int) -> str:
    """The positions of a leader, tag, indicator or code each take one byte."""
    if type(written) is str and len(written) == size and written.isascii():
        return written
    text = "" if written is None else str(written)
    return text.encode("ascii", "replace").decode().ljust(size)[:size]
