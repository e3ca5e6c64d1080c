"""One record as the `meta` tags that reference managers and scholarly search engines read."""

import re
from collections.abc import Iterable

from crossvoc.federation.export.description import CitedRecord, NamedThesauri, line, names_of
from crossvoc.sources.record import Record

_ZOTERO_TYPES = {  # by CSL's; the others are documents
    "article-journal": "journalArticle",
    "article-newspaper": "newspaperArticle",
    "article": "preprint",
    "book": "book",
    "chapter": "bookSection",
    "dataset": "dataset",
    "paper-conference": "conferencePaper",
    "report": "report",
    "thesis": "thesis",
    "webpage": "webpage",
}
# Readers tell the kind of work from these tags too, so each kind has its own.
_HOSTS = {"chapter": "citation_inbook_title", "paper-conference": "citation_conference_title"}
_ISSUERS = {
    "report": "citation_technical_report_institution",
    "thesis": "citation_dissertation_institution",
}


def citation_tags(record: Record, thesauri: NamedThesauri, language: str) -> list[tuple[str, str]]:
    """The name and content of each of Highwire Press's tags, and Dublin Core's for the type."""
    cited = CitedRecord(record, thesauri, language)
    record, kind = cited.record, cited.genre.csl
    pages = re.split(r" ?[-–]+ ?", record.pages, maxsplit=1)
    tags: dict[str, Iterable[object]] = {
        "citation_title": [record.title],
        "citation_author": names_of(record),
        "citation_publication_date": [record.year],
        _HOSTS.get(kind, "citation_journal_title"): [record.journal],
        "citation_volume": [record.volume],
        "citation_issue": [record.issue],
        "citation_firstpage": pages[:1],
        "citation_lastpage": pages[1:],
        _ISSUERS.get(kind, "citation_publisher"): [record.publisher],
        "citation_doi": [record.doi],
        "citation_isbn": record.isbn,
        "citation_issn": cited.identifiers("issn"),
        "citation_pmid": cited.identifiers("pmid"),
        "citation_language": [record.language],
        "citation_keywords": ["; ".join(cited.keywords)],
        "citation_abstract": [cited.abstract],
        "citation_public_url": [record.url] if re.match("https?://", record.url) else [],
        "DC.type": [_ZOTERO_TYPES.get(kind, "document")],
    }
    return [(name, text) for name, values in tags.items() for x in values if (text := line(x))]
