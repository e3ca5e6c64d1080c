"""Records in MARC 21 (https://www.loc.gov/marc/bibliographic/), as MARCXML and as ISO 2709."""

import datetime
import re
from collections.abc import Iterable, Iterator

import pymarc
from pymarc import Field, Indicators, Subfield

from crossvoc.core_vectors.text.languages import language_spellings
from crossvoc.federation.export.description import (
    THESIS,
    CitedRecord,
    NamedThesauri,
    line,
    names_of,
    xml_text,
)
from crossvoc.federation.export.marc_subjects import subject_field
from crossvoc.files.errors import UsageError
from crossvoc.sources.formats.marc_forms import LONGEST_FIELD, LONGEST_RECORD, from_text
from crossvoc.sources.record import Record

SUMMARY_BYTES = 9_900  # what one field holds; a record's text may be a whole report
_NAMESPACE = ' xmlns="http://www.loc.gov/MARC21/slim"'
_SEPARATORS = re.compile("[\x1d-\x1f]")
_NUMBER_FIELDS = {"lccn": "010", "report": "088", "govdoc": "086", "control": "035"}


def as_marc(cited: CitedRecord) -> pymarc.Record:
    """A record as MARC: the original if it was read from MARC, or else made from its fields."""
    record, language = cited.record, cited.language
    if record.original:
        marc = from_text(record.original)
    else:
        marc = pymarc.Record()
        marc.leader = pymarc.Leader(f"00000n{cited.genre.marc} a22000003u 4500")
        fields = [field for field in _described(cited) if field.value()]
        for scheme, ids in record.subjects.items():
            thesaurus = cited.thesauri.get(scheme)
            fields += [subject_field(scheme, thesaurus).of(thesaurus, id, language) for id in ids]
        marc.fields = sorted(fields, key=lambda field: field.tag)
    marc.leader.coding_scheme = "a"  # Unicode
    return marc


def marcxml(record: Record, thesauri: NamedThesauri, language: str) -> str:
    """An element `record` that declares its namespace. Labels are in `language`."""
    return _element(as_marc(CitedRecord(record, thesauri, language)), _NAMESPACE)


def collection(records: Iterable[pymarc.Record]) -> Iterator[str]:
    """The pieces of a MARCXML file."""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<collection{_NAMESPACE}>\n'
    yield from map(_element, records)
    yield "</collection>\n"


def iso_2709(marc: pymarc.Record, id: str) -> bytes:
    """A record as binary MARC. Refuses one that is too long for the format."""
    for field in marc.fields:
        field.data = field.data and _SEPARATORS.sub(" ", field.data)
        field.subfields = [Subfield(code, _SEPARATORS.sub(" ", x)) for code, x in field.subfields]
    data: bytes = marc.as_marc()
    fields = data.split(b"\x1e")[1:]  # after the directory
    if len(data) > LONGEST_RECORD or max(map(len, fields)) >= LONGEST_FIELD:
        raise UsageError(
            f'The record "{id}" does not fit binary MARC, which holds {LONGEST_RECORD:,} bytes in '
            f"a record and {LONGEST_FIELD:,} in a field. Use the format marcxml."
        )
    return data


def data_field(tag: str, indicators: str, *parts: tuple[str, object]) -> Field:
    """A MARC field with those of the subfields that have a value."""
    subfields = [Subfield(code, text) for code, value in parts if (text := line(value))]
    return Field(tag, Indicators(*indicators), subfields)


def _element(marc: pymarc.Record, namespace: str = "") -> str:
    lines = [f"<record{namespace}>", f"  <leader>{xml_text(str(marc.leader))}</leader>"]
    for field in marc.fields:
        tag = f'tag="{xml_text(field.tag)}"'
        if field.control_field:
            lines.append(f"  <controlfield {tag}>{xml_text(field.data or '')}</controlfield>")
            continue
        first, second = xml_text(field.indicator1), xml_text(field.indicator2)
        lines.append(f'  <datafield {tag} ind1="{first}" ind2="{second}">')
        for code, value in field.subfields:
            lines.append(f'    <subfield code="{xml_text(code)}">{xml_text(value)}</subfield>')
        lines.append("  </datafield>")
    return "\n".join([*lines, "</record>\n"])


def _described(cited: CitedRecord) -> Iterator[Field]:
    """All fields but the subjects. Some may be empty."""
    record = cited.record
    yield Field("001", data=line(record.id))
    yield Field("008", data=_fixed(record))
    yield from _numbers(record)
    names = names_of(record)
    for n, name in enumerate(names):
        tag, indicators = ("00", "1 ") if name.given else ("10", "2 ")
        yield data_field(f"{7 if n else 1}{tag}", indicators, ("a", name))
    main, colon, subtitle = record.title.partition(" : ")
    yield data_field("245", "10" if names else "00", ("a", main + colon), ("b", subtitle))
    yield from (data_field("246", "3 ", ("a", title)) for title in record.other_titles)
    yield data_field("250", "  ", ("a", record.edition))
    yield data_field("264", " 1", ("b", record.publisher), ("c", record.year))
    yield data_field("502", "  ", ("a", record.genre if cited.genre == THESIS else ""))
    text = line(cited.abstract)
    opening = text.encode()[:SUMMARY_BYTES].decode(errors="ignore")
    yield data_field("520", "  ", ("a", text if opening == text else f"{opening}…"))
    place = {"vol.": record.volume, "no.": record.issue, "p.": record.pages}
    within = ", ".join(f"{word} {number}" for word, number in place.items() if number)
    issn = "".join(cited.identifiers("issn")[:1]) if record.journal else ""
    yield data_field("773", "0 ", ("t", record.journal), ("g", within), ("x", issn))
    yield data_field("786", "1 ", ("t", cited.source))
    yield data_field("852", "  ", ("h", record.call_number))
    yield data_field("856", "40", ("u", record.url))


def _fixed(record: Record) -> str:
    """Field 008: the day of writing, the year and the language. A bar is "not coded"."""
    dates = f"s{record.year:04}    " if record.year and 0 < record.year <= 9999 else "nuuuuuuuu"
    codes = (code for code in language_spellings(record.language) if re.fullmatch("[a-z]{3}", code))
    return f"{datetime.date.today():%y%m%d}{dates}xx {'|' * 17}{next(codes, 'und')} d"


def _numbers(record: Record) -> Iterator[Field]:
    yield from (data_field("020", "  ", ("a", isbn)) for isbn in record.isbn)
    stated = [("doi", record.doi), *(each.partition(":")[::2] for each in record.identifiers)]
    for kind, value in stated:
        if kind == "issn":  # an article's is that of its journal
            yield data_field("022", "  ", ("a", "" if record.journal else value))
        elif kind == "oclc":
            yield data_field("035", "  ", ("a", f"(OCoLC){value}"))
        elif kind in _NUMBER_FIELDS:
            yield data_field(_NUMBER_FIELDS[kind], "  ", ("a", value))
        elif value:
            yield data_field("024", "7 ", ("a", value), ("2", kind))
