"""One record in simple Dublin Core, as SRU servers give it."""

from collections.abc import Iterable

from crossvoc.federation.export.description import CitedRecord, NamedThesauri, line, xml_text
from crossvoc.sources.record import Record

_NAMESPACES = (
    'xmlns:srw_dc="info:srw/schema/1/dc-schema" xmlns:dc="http://purl.org/dc/elements/1.1/"'
)


def dublin_core(record: Record, thesauri: NamedThesauri, language: str) -> str:
    """An element `srw_dc:dc` that declares its namespaces. Labels are in `language`."""
    cited = CitedRecord(record, thesauri, language)
    record = cited.record
    issue = f"({record.issue})" if record.issue else ""
    host = [record.journal, record.volume + issue, record.pages] if record.journal else []
    elements: dict[str, Iterable[object]] = {
        "title": [record.title, *record.other_titles],
        "creator": record.authors,
        "subject": cited.keywords,
        "description": [cited.abstract],
        "publisher": [record.publisher],
        "date": [record.year],
        "type": [record.genre or ("Dataset" if record.series else "")],
        "identifier": [
            record.id,
            record.url,
            record.doi and f"doi:{record.doi}",
            *(f"urn:isbn:{isbn}" for isbn in record.isbn),
            *record.identifiers,
        ],
        "source": [", ".join(filter(None, host))],
        "language": [record.language],
    }
    texts = ((name, xml_text(line(each))) for name, values in elements.items() for each in values)
    body = "".join(f"<dc:{name}>{text}</dc:{name}>" for name, text in texts if text)
    return f"<srw_dc:dc {_NAMESPACES}>{body}</srw_dc:dc>"
