"""Which field of a record a header, a tag or a key in JSON stands for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from crossvoc.core_vectors.text.languages import language_code
from crossvoc.files.errors import InputError, Place, suggestion
from crossvoc.files.tables import header_key
from crossvoc.sources.formats.names import DSPACE_CSV, HEADERS, TABLE_EXPORTS, WORK_IDS, Export
from crossvoc.sources.formats.reading import ReadingContext
from crossvoc.sources.formats.values import is_language

SINGLE = frozenset({"id", "label", "title", "language", "year", "genre", "url", "doi"})
RENAMED = -1000  # the rank of a header in `columns`; an export's own names lie between it and 0
# Omeka has the longer prefixes, and its "Item Id" is a surer id than what a cataloguer typed.
_DUBLIN_CORE = re.compile(
    r"(?i)^\s*(?:dc(?:terms)?[.:_]|(?:dublin core|item type metadata):(?!id))"
)
_QUALIFIED = re.compile(r"([^\W_]+)[\W_]+(\w[\w-]*)\W*")
LAYOUTS = 4096  # sets of headers that are remembered: time against memory for irregular files
LAST = 1000  # is added to the rank of a header that counts only where no other does
_SOLR_TYPE = re.compile(r"_(ss?|t|txt|i|dt|tesim?|ssim?)")  # the suffix of a dynamic field
_LANGUAGE_IN_BRACKETS = re.compile(r"\[([\w* -]*)\]$")
_AUTHOR = re.compile(r"(.*)(?:author|creator|verfasser|autor|auteur)s?(\d{0,3})(.*)")
_ORDINALS = {"primaryauthor": "author1", "secondaryauthor": "author2"}
_PART_OF_NAME = re.compile(
    r"(?P<family>(?:last|l|family|sur|nach)name|namefamily)"
    r"|(?P<given>(?:first|f|given|fore|vor|middle|m)name|namegiven)"
)
_OF_DSPACE = re.compile(r"dc\.(subject|identifier)\.(\w+)", re.IGNORECASE)


class Target(NamedTuple):
    field: str
    """A field of `names`; "scheme" for a thesaurus; "" for a column passed over on purpose."""
    qualifier: str = ""
    """The vocabulary, kind of identifier or language; of an author, the name's part and number."""
    rank: int = -1
    """Of several headers for one field, the lowest counts."""


def _by_name(names: Mapping[str, str], first_rank: int) -> dict[str, list[Target]]:
    meanings: dict[str, list[Target]] = {}
    for qualified, written in names.items():
        field, _, qualifier = qualified.partition(":")
        for rank, name in enumerate(written.split(), first_rank):
            rank = 0 if (field, first_rank) == ("authors", 0) else rank  # such columns are joined
            meanings.setdefault(name, []).append(Target(field, qualifier, rank))
    return meanings


@cache
def meanings(export: Export) -> dict[str, list[Target]]:
    """The fields that each of an export's names stands for."""
    return _by_name(export.names, RENAMED + 1)


@cache
def _by_key(export: Export) -> dict[str, list[Target]]:
    return {header_key(name): targets for name, targets in meanings(export).items()}


_USUAL = _by_name(HEADERS, 0)
FIELD_OF = {header: targets[0].field for header, targets in _USUAL.items()}


def export_with(headers: Iterable[str]) -> Export | None:
    """The export that a table with these headers comes from.

    >>> export_with(["PMID", "Title", "Journal/Book"]).name, export_with(["PMID", "Title"])
    ('PubMed CSV', None)
    """
    keys = {header_key(_LANGUAGE_IN_BRACKETS.sub("", header)) for header in headers}
    fitting = (it for it in TABLE_EXPORTS if any(keys >= set(sign.split()) for sign in it.signs))
    return next(fitting, None)


class FieldNames:
    """The meanings of headers in one source."""

    def __init__(self, reading: ReadingContext, place: Place, export: Export | None = None) -> None:
        self._export = export
        self._schemes = {header_key(scheme): scheme for scheme in reading.thesauri}
        self.renamed: dict[str, list[Target]] = {}
        """By the header as it is written in `columns`."""
        for header, name in reading.columns.items():
            if name and not self._usual(name) and self._usual(header):
                header, name = name, header  # stated the other way round
            if not (targets := self._usual(name) if name else [Target("")]):
                hint = suggestion(name, [*dict.fromkeys(FIELD_OF.values()), *reading.thesauri])
                raise InputError(place, f'In `columns`, "{name}" is no field or thesaurus. {hint}')
            self.renamed[header] = [target._replace(rank=RENAMED) for target in targets]
            if name == "id":  # an accession number is a call number all the same
                self.renamed[header] += (t for t in self._usual(header) if t.field == "call_number")
        self._renamed = {header_key(header): targets for header, targets in self.renamed.items()}
        self.name_words = lru_cache(LAYOUTS)(lambda headers: has_words(self.targets(headers)))
        """Whether a tuple of headers has a title or a text."""

    def known(self) -> list[str]:
        """The headers by which the header row is told from a title above it."""
        signs = [key for export in TABLE_EXPORTS for sign in export.signs for key in sign.split()]
        telling = [key for key in signs if len(key) > 10 or key == "ti"]
        return [*FIELD_OF, *telling, *self._schemes, *self._renamed]

    def scheme(self, name: str) -> str:
        return self._schemes.get(header_key(name), name)

    def targets(self, headers: Sequence[str]) -> list[Target | None]:
        """The field of each header; None if it is unknown, or a better header displaces it."""
        return [next(iter(targets), None) for targets in self.all_targets(headers)]

    def all_targets(self, headers: Sequence[str]) -> list[list[Target]]:
        """Each field of each header: a PMID is both an id and an identifier."""
        found = [self.own(header) or self._usual(header) for header in headers]
        if self._export:  # whose fields are each taken from the first name that is filled
            return found
        unknown = [h for h, targets in zip(headers, found, strict=True) if h and not targets]
        known = [target for targets in found for target in targets]
        if len(unknown) > 1 and all(map(is_language, unknown)) and not has_words(known):
            # Translations side by side, each under the name of its language.
            found = [
                [Target("text", language_code(header))] if header in unknown else targets
                for header, targets in zip(headers, found, strict=True)
            ]
        best: dict[tuple[str, str], int] = {}
        ranked = sorted((t.rank, at, t[:2]) for at, targets in enumerate(found) for t in targets)
        for _, at, field in ranked:
            best.setdefault(field, at)
        return [
            [t for t in targets if t.field not in SINGLE or best[t[:2]] == at]
            for at, targets in enumerate(found)
        ]

    def own(self, header: str) -> list[Target]:
        """What `columns` or the export says that a header stands for."""
        if (renamed := self._renamed.get(header_key(header))) or not self._export:
            return renamed or []
        if exact := meanings(self._export).get(header):
            return exact
        name, bracket, _ = (*_LANGUAGE_IN_BRACKETS.split(header), "", "")[:3]
        targets = _by_key(self._export).get(header_key(name), []) if header_key(name) else []
        if not targets and self._export is DSPACE_CSV and (parts := _OF_DSPACE.fullmatch(name)):
            field = "keywords" if parts[1].lower() == "subject" else "identifiers"
            return [Target(field, parts[2].lower())]
        language = language_code(bracket) if is_language(bracket) else ""
        return [
            t._replace(qualifier=language) if t.field in ("title", "text") else t for t in targets
        ]

    def _usual(self, header: str) -> list[Target]:
        header = _DUBLIN_CORE.sub("", header)
        key = header_key(header)
        if key in self._schemes:
            return [Target("scheme", self._schemes[key])]
        if key in _USUAL:
            return _USUAL[key]
        if key in WORK_IDS:
            return [Target("label")]
        if (author := _numbered_author(key)) or not (parts := _QUALIFIED.fullmatch(header.strip())):
            return author
        name, qualifier = header_key(parts[1]), parts[2]
        field = FIELD_OF.get(name)
        if field == "subjects" and header_key(qualifier) in self._schemes:
            return [Target("scheme", self.scheme(qualifier))]
        if name in self._schemes and qualifier.isdigit() and len(qualifier) < 3:
            return [Target("scheme", self._schemes[name])]  # "gnd 1", "gnd 2"
        if field in ("title", "text") and qualifier.lower() != "id" and is_language(qualifier):
            return [Target(field, language_code(qualifier), _USUAL[name][0].rank)]
        if field and _SOLR_TYPE.fullmatch(header, parts.end(1)):
            return [t._replace(rank=t.rank + LAST) for t in _USUAL[name] if t.field != "id"]
        return []


def _numbered_author(key: str) -> list[Target]:
    """The field of a column for one of several authors, or for a part of a name.

    >>> [_numbered_author(key)[0].qualifier for key in ("author2", "givennameauthor1")]
    [' 2', 'given 1']
    """
    if not (found := _AUTHOR.fullmatch(_ORDINALS.get(key, key))) or (found[1] and found[3]):
        return []
    if part := _PART_OF_NAME.fullmatch(rest := found[1] + found[3]):
        return [Target("authors", f"{part.lastgroup} {found[2]}")]
    return [Target("authors", f" {found[2]}")] if found[2] and rest in ("", "name") else []


def has_words(targets: Sequence[Target | None]) -> bool:
    return any(target and target.field in ("title", "text") for target in targets)
