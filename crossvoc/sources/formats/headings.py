"""Which declared thesaurus a library record's heading or class belongs to."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.files.errors import Notes, Place
from crossvoc.files.tables import header_key
from crossvoc.sources.formats.values import plain
from crossvoc.thesauri.thesaurus import Thesaurus

REMEMBERED = 1 << 14  # look-ups: time against memory
# Codes of MARC's source lists, with the names under which people declare those vocabularies.
_ALSO_CALLED = {
    "bcl": ("bk", "bkl"),
    "bkl": ("bk", "bcl"),
    "bk": ("bkl", "bcl"),
    "swd": ("gnd",),
    "rswk": ("gnd",),
    "ddc": ("dewey",),
    "nal": ("nalt",),
    "ram": ("rameau",),
    "eurovocen": ("eurovoc",),
    "dewey": ("ddc",),
    "deweydecimalclassification": ("ddc",),
    "libraryofcongresssubjectheadings": ("lcsh",),
    "medicalsubjectheadings": ("mesh",),
}
# How the identifiers of the large vocabularies begin.
_ISSUERS = {
    "gnd": r"\(DE-588\w?\)|https?://d-nb\.info/gnd/",
    "lcsh": r"\(DLC\) ?sh|https?://id\.loc\.gov/authorities/subjects/",
    "mesh": r"\(DNLM\)|https?://id\.nlm\.nih\.gov/mesh/",
    "fast": r"\(OCoLC\)fst|https?://id\.worldcat\.org/fast/",
    "stw": r"\(DE-STW\)|https?://zbw\.eu/stw/",
    "ddc": r"https?://dewey\.info/",
}
_ISSUER = re.compile("|".join(f"(?P<{code}>{start})" for code, start in _ISSUERS.items()))


def issuer(identifier: str) -> str:
    """
    >>> issuer("(DE-588)4001997-4"), issuer("(DE-627)1")
    ('gnd', '')
    """
    return ((found := _ISSUER.match(identifier)) and found.lastgroup) or ""


class StatedHeading(NamedTuple):
    """A subject that names its own vocabulary, as the arguments of `Headings.add`."""

    code: str
    text: str
    ids: Sequence[str] = ()
    words: bool = True


class Schemes:
    """The declared thesauri, by the codes under which records name them."""

    def __init__(self, schemes: Collection[Scheme], codes: Mapping[str, Scheme]) -> None:
        """If `schemes` maps each to its thesaurus, it is asked which subjects it knows."""
        given = schemes.items() if isinstance(schemes, Mapping) else ()
        self.with_file = {name: it for name, it in given if isinstance(it, Thesaurus) and len(it)}
        self._named = {header_key(scheme): scheme for scheme in schemes}
        self._named |= {header_key(code): scheme for code, scheme in codes.items()}
        self.of = lru_cache(REMEMBERED)(self._of)
        self.knows = lru_cache(REMEMBERED)(self._knows)

    def _of(self, code: str) -> Scheme | None:
        """The thesaurus that a code such as "gnd", "yso/fin" or "bkl" stands for."""
        bare = header_key(code.partition("/")[0])
        names = (header_key(code), bare, *_ALSO_CALLED.get(bare, ()))
        return next((self._named[name] for name in names if name in self._named), None)

    def _knows(self, scheme: Scheme, subject: str) -> bool:
        return scheme in self.with_file and bool(self.with_file[scheme].resolve(subject))


class Headings:
    """Sorts the headings of one record into subjects, and keywords that are searched as words."""

    def __init__(self, schemes: Schemes, notes: Notes | None, place: Place | None) -> None:
        self._schemes, self._notes, self._place = schemes, notes, place
        self.scheme = schemes.of
        self._subjects: dict[Scheme, dict[str, None]] = {}
        self._keywords: dict[str, None] = {}

    def add(self, code: str, heading: str, ids: Sequence[str] = (), words: bool = True) -> None:
        """File a heading under its thesaurus, or else among the keywords.

        `code` names the vocabulary, if known. `words` is false for the notation of a class.
        """
        scheme = self.scheme(code)
        if ids:
            code = code or next(filter(None, map(issuer, ids)), "")
            scheme = self.scheme(code) or self._having_uri(ids)
        if scheme:
            if subject := self._best_form(scheme, heading, ids) if ids else heading:
                self._subjects.setdefault(scheme, {})[subject] = None
            return
        if words and heading:
            self._keywords[heading] = None
        if code and not code.endswith("keywords"):
            fate = "searched only as words" if words else "not used"
            kind = f'subjects of "{code}", {fate} (declare it as a thesaurus, or see `codes`)'
            self.note(kind, heading)

    def add_if_known(self, code: str, heading: str, written: str) -> None:
        """As `add`, but a heading that its thesaurus's file lacks stays a keyword, as `written`."""
        scheme = self.scheme(code)
        if (
            scheme
            and scheme in self._schemes.with_file
            and not self._schemes.knows(scheme, heading)
        ):
            self.add("", written)
        else:
            self.add(code, heading)

    def note(self, kind: str, detail: str) -> None:
        if self._notes is not None:
            self._notes.add(kind, self._place or "", detail)

    def subjects(self) -> dict[Scheme, tuple[str, ...]]:
        return {scheme: tuple(written) for scheme, written in self._subjects.items()}

    def keywords(self) -> list[tuple[str, str]]:
        """The keywords, as a part of the text with no language of its own."""
        return [("", "; ".join(self._keywords))] if self._keywords else []

    def _having_uri(self, ids: Sequence[str]) -> Scheme | None:
        uris = [id for id in ids if "://" in id]
        return next(
            (s for s in self._schemes.with_file for uri in uris if self._schemes.knows(s, uri)),
            None,
        )

    def _best_form(self, scheme: Scheme, heading: str, ids: Sequence[str]) -> str:
        """An identifier is exact, but only a thesaurus that has it can say what it means."""
        # A library's own numbers stand beside the vocabulary's, and could match another concept.
        issued = [id for id in ids if issuer(id) or "://" in id]
        known = (id for id in issued or ids if self._schemes.knows(scheme, id))
        return next(known, heading or next(iter(issued or ids), ""))


def datacite_heading(about: dict[str, Any], text: str) -> StatedHeading:
    """The heading of a DataCite subject. `about` are its attributes in XML, or its keys in JSON."""
    uri, code = (
        plain(about.get("valueUri") or about.get("valueURI")),
        about.get("classificationCode"),
    )
    scheme = plain(about.get("subjectScheme")).partition(" (")[0]
    if code and text.startswith(code := plain(code)):  # as in "551 Geology"
        return StatedHeading(scheme, code, words=False)
    return StatedHeading(scheme, text, list(filter(None, [uri, plain(code)])))
