"""Streams records as CSV, RIS, BibTeX, CSL-JSON or MARCXML."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote

from xxhash import xxh32_hexdigest

from crossvoc.federation.export import marc
from crossvoc.federation.export.description import (
    THESIS,
    NamedThesauri,
    citable,
    identifiers,
    kind_of,
    label,
    labels,
    line,
    names_of,
    printable,
    summary,
)
from crossvoc.files.errors import UsageError, suggestion
from crossvoc.files.writing import csv_text
from crossvoc.sources.record import Record

Sourced = Iterable[tuple[str, Record]]
"""Records, each after the name of its source."""

_COLUMNS = (
    *("title", "authors", "year", "language", "genre", "journal", "volume", "issue", "pages"),
    *("publisher", "edition", "call_number", "doi", "isbn", "identifiers", "url", "other_titles"),
)
_PAGE_RANGE = re.compile(r"(\w+) ?[-–]+ ?(\w+)")
# BibTeX counts a brace even after a backslash, so braces go by their names.
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def exported(
    records: Sourced, format: str, thesauri: NamedThesauri, language: str
) -> Iterator[str]:
    """The pieces of a file with these records, about one for each. Labels are in `language`."""
    if format not in _WRITERS:
        raise UsageError(f'There is no format "{format}". {suggestion(format, _WRITERS)}')
    return _WRITERS[format](((name, citable(each)) for name, each in records), thesauri, language)


def _csv(records: Sourced, thesauri: NamedThesauri, language: str) -> Iterator[str]:
    fixed = ["id", "source", *_COLUMNS, "text"]
    yield csv_text([fixed + [f"subjects.{name}" if name in fixed else name for name in thesauri]])
    for source, record in records:
        cells = [record.id, source, *(getattr(record, name) for name in _COLUMNS)]
        cells.append(summary(record, language))
        for scheme, thesaurus in thesauri.items():
            cells.append(
                tuple(label(thesaurus, id, language) for id in record.subjects.get(scheme, ()))
            )
        texts = ("; ".join(cell) if isinstance(cell, tuple) else str(cell or "") for cell in cells)
        yield csv_text([map(printable, texts)])


def _ris(records: Sourced, thesauri: NamedThesauri, language: str) -> Iterator[str]:
    for source, record in records:
        pages = _PAGE_RANGE.fullmatch(record.pages)
        fields: dict[str, Iterable[object]] = {
            "TY": [kind_of(record).ris],
            "ID": [record.id],
            "TI": [record.title],
            "TT": record.other_titles[:1],
            "AU": names_of(record),
            "PY": [record.year],
            "T2": [record.journal],
            "VL": [record.volume],
            "IS": [record.issue],
            "SP": [pages[1] if pages else record.pages],
            "EP": [pages and pages[2]],
            "ET": [record.edition],
            "PB": [record.publisher],
            "SN": ["; ".join([*record.isbn, *identifiers(record, "issn")])],
            "DO": [record.doi],
            "PM": list(identifiers(record, "pmid"))[:1],
            "UR": [record.url],
            "CN": [record.call_number],
            "LA": [record.language],
            "AB": [summary(record, language)],
            "KW": labels(record, thesauri, language),
            "DB": [source],
        }
        tagged = ((tag, line(value)) for tag, values in fields.items() for value in values)
        yield "".join(f"{tag}  - {text}\n" for tag, text in tagged if text) + "ER  - \n\n"


def _bibtex(records: Sourced, thesauri: NamedThesauri, language: str) -> Iterator[str]:
    for source, record in records:
        kind = kind_of(record)
        issuer = {THESIS.bibtex: "school", "techreport": "institution"}.get(
            kind.bibtex, "publisher"
        )
        texts = {
            "title": record.title,
            "year": record.year,
            "booktitle" if kind.marc == "aa" else "journal": record.journal,
            "volume": record.volume,
            "number": record.issue,
            "pages": _PAGE_RANGE.sub(r"\1--\2", record.pages),
            "edition": record.edition,
            issuer: record.publisher,
            "isbn": ", ".join(record.isbn),
            "issn": ", ".join(identifiers(record, "issn")),
            "pmid": next(identifiers(record, "pmid"), ""),
            "language": record.language,
            "abstract": summary(record, language),
            "keywords": "; ".join(labels(record, thesauri, language)),
        }
        names = ((_latex(name), name.given) for name in names_of(record))
        fields = {
            "author": " and ".join(text if given else f"{{{text}}}" for text, given in names),
            **{name: _latex(text) for name, text in texts.items()},
            "doi": _verbatim(record.doi),
            "url": _verbatim(record.url),
        }
        body = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
        yield f"@{kind.bibtex}{{{_key(source, record)},\n{body}}}\n\n"


def _csl(records: Sourced, thesauri: NamedThesauri, language: str) -> Iterator[str]:
    yield "["
    for n, (source, record) in enumerate(records):
        texts = {
            "id": _key(source, record),
            "type": kind_of(record).csl,
            "title": record.title,
            "container-title": record.journal,
            "volume": record.volume,
            "issue": record.issue,
            "page": record.pages,
            "edition": record.edition,
            "publisher": record.publisher,
            "DOI": record.doi,
            "ISBN": " ".join(record.isbn),
            "ISSN": ", ".join(identifiers(record, "issn")),
            "PMID": next(identifiers(record, "pmid"), ""),
            "PMCID": next(identifiers(record, "pmcid"), ""),
            "URL": record.url,
            "call-number": record.call_number,
            "language": record.language,
            "abstract": summary(record, language),
            "keyword": "; ".join(labels(record, thesauri, language)),
            "source": source,
        }
        item = {name: line(text) for name, text in texts.items()} | {
            "author": [x._asdict() if x.given else {"literal": x.family} for x in names_of(record)],
            "issued": record.year and {"date-parts": [[record.year]]},
        }
        stated = {name: value for name, value in item.items() if value}
        yield (",\n" if n else "\n") + json.dumps(stated, ensure_ascii=False)
    yield "\n]\n"


def _marcxml(records: Sourced, thesauri: NamedThesauri, language: str) -> Iterator[str]:
    return marc.collection(marc.as_marc(each, thesauri, language, name) for name, each in records)


def _key(source: str, record: Record) -> str:
    """A citation key that is the same in every export. BibTeX reads keys in any letter case."""
    whole = f"{source}:{record.id}"
    key = re.sub(r"[^a-z0-9:./-]+", "-", whole.lower())
    return key if key == whole else f"{key}-{xxh32_hexdigest(whole.encode(errors='replace'))}"


def _latex(text: object) -> str:
    return line(text).translate(_LATEX)


def _verbatim(link: str) -> str:
    """A DOI or URL for BibTeX, which prints it as it is. Only what would end it is encoded."""
    return re.sub(r"[\\{}^ ]", lambda sign: quote(sign[0]), line(link))


_WRITERS: dict[str, Callable[[Sourced, NamedThesauri, str], Iterator[str]]] = {
    "csv": _csv,
    "ris": _ris,
    "bibtex": _bibtex,
    "csl": _csl,
    "marcxml": _marcxml,
}
EXPORT_FORMATS = tuple(_WRITERS)
