"""Records from the JSON documents of Solr and OpenSearch."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.core_vectors.text.languages import language_code
from crossvoc.files.tables import header_key
from crossvoc.sources.formats import values
from crossvoc.sources.formats.fields import FIELD_OF
from crossvoc.sources.identifiers import doi_of, isbns_of
from crossvoc.sources.record import Record
from crossvoc.sources.servers.keys import Fields, Subjects

# A name such as dc.title, abstract_txt_en or text.de. The endings are Solr's for a field's type.
_NAME = re.compile(
    r"(?:(?:dc|dcterms|metadata)[._:])?(?P<role>.+?)"
    r"(?:_(?:t|txt|s|ss|i|is|l|dt|dts|te?s?im?|ss?im?))?(?:[._](?P<language>[a-z]{2,3}))?",
    re.IGNORECASE,
)
_RANK = {header: rank for rank, header in enumerate(FIELD_OF)}


def completed(fields: Fields, names: Collection[str]) -> Fields:
    """`fields`, and for each role that it leaves out, the names that sound like it.

    >>> found = completed(Fields(), ["abstract_txt_en", "dc.title", "title.keyword", "price"])
    >>> found.title, found.text
    (('dc.title',), {'en': ('abstract_txt_en',)})
    """
    by_role: dict[str, list[str]] = {}
    text: dict[str, tuple[str, ...]] = {}
    for _, name, role, language in sorted(_recognised(names)):
        if role in ("text", "keywords", "subjects", "subtitle"):
            text[language] = (*text.get(language, ()), name)
        elif role in Fields.model_fields and (role != "id" or name == "id"):
            by_role.setdefault(role, []).append(name)
    found = {role: tuple(all if role == "title" else all[:1]) for role, all in by_role.items()}
    return Fields.model_validate({**found, "text": text, **fields.model_dump(exclude_none=True)})


def _recognised(names: Collection[str]) -> Iterator[tuple[int, str, str, str]]:
    for name in names:
        if (key := header_key(name)) in FIELD_OF and not name.startswith("_"):
            yield _RANK[key], name, FIELD_OF[key], ""
        elif (parts := _NAME.fullmatch(name)) and not name.startswith("_"):
            key, code = header_key(parts["role"]), parts["language"] or ""
            if key in FIELD_OF and (not code or (values.is_language(code) and code != "id")):
                yield _RANK[key], name, FIELD_OF[key], code and language_code(code)


def record_of(
    document: Mapping[str, Any],
    key: str,
    fields: Fields,
    subjects: Mapping[Scheme, Subjects],
    language: str,
) -> Record:
    """The record of a server's document. `key` is the server's own id for it."""

    def every(names: Collection[str] | None) -> list[Any]:
        return [value for name in names or () for value in _at(document, name)]

    def first(names: Collection[str] | None) -> str:
        return next(filter(None, map(values.plain, every(names))), "")

    texts = [
        (code and language_code(code), part)
        for code, names in (fields.text or {}).items()
        if (part := values.plain(every(names)))
    ]
    stated = values.stated_language(first(fields.language)) or language
    language, title, text = values.by_language({"": first(fields.title)}, texts, stated, language)
    written = {scheme: _listed(every([where.field])) for scheme, where in subjects.items()}
    return Record(
        first(fields.id) or key,
        title,
        language,
        text,
        {scheme: found for scheme, found in written.items() if found},
        _listed(every(fields.authors)),
        values.year_of(first(fields.year)),
        first(fields.genre),
        first(fields.url),
        doi_of(first(fields.doi)),
        tuple(dict.fromkeys(isbns_of(values.plain(every(fields.isbn))))),
        journal=first(fields.journal),
        publisher=first(fields.publisher),
        volume=first(fields.volume),
        issue=first(fields.issue),
        pages=first(fields.pages),
        edition=first(fields.edition),
        call_number=first(fields.call_number),
    )


def _listed(found: list[Any]) -> tuple[str, ...]:
    return tuple(values.several(found[0] if len(found) == 1 else found))


def _at(value: Any, path: str) -> Iterator[Any]:
    """The values under a dotted name. One that goes past them, like title.keyword, ends there."""
    if isinstance(value, list):
        for item in value:
            yield from _at(item, path)
    elif isinstance(value, dict) and path:
        for key, inner in value.items():
            if path == key or path.startswith(f"{key}."):
                yield from _at(inner, path[len(key) + 1 :])
    elif value is not None:
        yield value
