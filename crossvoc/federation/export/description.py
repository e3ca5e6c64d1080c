"""What all formats need to know of a record: its kind, names, labels, and text that is safe."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple
from xml.sax.saxutils import escape

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.sources.record import Record
from crossvoc.thesauri.thesaurus import Thesaurus

NamedThesauri = Mapping[Scheme, Thesaurus]

_NOT_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_UNWRITABLE = re.compile(f"[{_NOT_XML}]")
_CONTROLS = re.compile(f"[{_NOT_XML}\x7f-\x9f]")
_BODY = re.compile(
    r"[&(/\d]|\w{3}\. \w{3}|\b(?:and|of|for|the|on|und|für|et|des|pour|inc|ltd|llc|gmbh|ag|co)\b"
    r"|universi|institu|societ|associa|commi[st]|council|cent(?:er|re)\b|office|board|bureau|agency"
    r"|minist|depart|organi[sz]|group|team|consorti|foundation|librar|museum|academ|akadem|compan"
    r"|corpora|survey|service|bank\b|union|nation|verlag|gesellschaft|verein|verband|amt\b|stiftung"
    r"|publish|\bpress\b|school|college|hochschul|zentrum|centro\b|conference|workshop|tagung",
    re.IGNORECASE,
)
_LIFE_DATES = re.compile(r",? *\(?\d{4}-(?:\d{4})?\)?\.?$")
LONGEST_NAME = 4  # words of a person's name that has no comma, and on each side of a comma


class Genre(NamedTuple):
    """A kind of publication, as each format calls it."""

    ris: str
    bibtex: str
    csl: str
    marc: str
    """The type of record and the bibliographic level, in the leader."""


ARTICLE = Genre("JOUR", "article", "article-journal", "ab")
BOOK = Genre("BOOK", "book", "book", "am")
THESIS = Genre("THES", "phdthesis", "thesis", "am")
DATASET = Genre("DATA", "misc", "dataset", "mm")
DOCUMENT = Genre("GEN", "misc", "document", "am")
_KINDS = {  # the first whose pattern is in the genre counts
    "chapter|section|incollection": Genre("CHAP", "incollection", "chapter", "aa"),
    "conference.?paper|inproceedings|proceedings.?(?:article|paper)": Genre(
        "CPAPER", "inproceedings", "paper-conference", "aa"
    ),
    "thesis|dissertation": THESIS,
    "preprint": Genre("UNPB", "misc", "article", "am"),
    "newspaper": Genre("NEWS", "article", "article-newspaper", "ab"),
    "article|artikel|aufsatz": ARTICLE,
    "^(?:technical )?report|bericht|working paper": Genre("RPRT", "techreport", "report", "am"),
    "^e?.?book|^buch|monograph|^conference$|^proceedings$": BOOK,
    "^data": DATASET,
    "^serial|^periodical|^journal$": Genre("JFULL", "misc", "periodical", "as"),
    "^web": Genre("ELEC", "misc", "webpage", "ai"),
    "^map": Genre("MAP", "misc", "map", "em"),
    "^video|^film": Genre("VIDEO", "misc", "motion_picture", "gm"),
    "^sound": Genre("SOUND", "misc", "song", "im"),
    "^score": Genre("MUSIC", "misc", "musical_score", "cm"),
    "^image": Genre("ART", "misc", "graphic", "km"),
    "^computer|^software": Genre("COMP", "misc", "software", "mm"),
    "^manuscript": Genre("MANSCPT", "misc", "manuscript", "tm"),
}


class Name(NamedTuple):
    """A person's name or, with no `given`, one that is not to be taken apart."""

    family: str
    given: str = ""

    def __str__(self) -> str:
        return f"{self.family}, {self.given}" if self.given else self.family


def kind_of(record: Record) -> Genre:
    if record.series:
        return DATASET
    genre = record.genre.casefold()
    stated = (kind for pattern, kind in _KINDS.items() if re.search(pattern, genre))
    return next(stated, ARTICLE if record.journal else BOOK if record.isbn else DOCUMENT)


def name_of(written: str, inverted: bool = False) -> Name:
    """Tells persons from corporate bodies by the words and shape of the name.

    `inverted`: its record writes persons as "Family, Given", so "Quay Gallery" is none.

    >>> [str(name_of(n)) for n in ("Ida van Loo", "Loo IC", "Loo, Ida, 1950-", "Coast Institute")]
    ['van Loo, Ida', 'Loo, I. C.', 'Loo, Ida', 'Coast Institute']
    """
    whole = line(written)
    name = _LIFE_DATES.sub("", whole)
    parts = [part.split() for part in name.split(",")]
    if _BODY.search(name) or len(parts) > 2 or not all(0 < len(p) <= LONGEST_NAME for p in parts):
        return Name(whole)
    if len(parts) == 2:
        return Name(*map(" ".join, parts))
    *first, last = words = parts[0]
    if first and last.isupper() and last.isalpha() and len(last) <= 3 and not name.isupper():
        return Name(" ".join(first), " ".join(f"{initial}." for initial in last))
    if inverted or not first or not (first[0][0].isupper() and last[0].isupper()):
        return Name(whole)
    family = next((at for at, word in enumerate(words) if word.islower()), len(first))
    return Name(" ".join(words[family:]), " ".join(words[:family]))


def names_of(record: Record) -> list[Name]:
    inverted = bool(record.original) or any("," in x and name_of(x).given for x in record.authors)
    return [name for written in record.authors if (name := name_of(written, inverted)).family]


def citable(record: Record) -> Record:
    """The record with its edition, agency, link and page in the fields where citations look."""
    if record.edition:  # the MARC reader ends the title with it
        record = replace(record, title=record.title.removesuffix(f". - {record.edition}"))
    if record.series:
        cited = record.series.citation
        return replace(
            record, publisher=record.publisher or cited.agency, url=record.url or cited.link
        )
    return replace(record, pages=str(record.page)) if record.page and not record.pages else record


def summary(record: Record, language: str) -> str:
    """The text in `language` or, failing that, in the record's own."""
    texts = record.text
    return texts.get(language) or texts.get(record.language) or next(iter(texts.values()), "")


def label(thesaurus: Thesaurus | None, id: str, language: str) -> str:
    """A concept's label or, where it has none, its notation or id."""
    return (thesaurus and (thesaurus.label(id, language) or thesaurus.notation(id))) or id


def labels(record: Record, thesauri: NamedThesauri, language: str) -> list[str]:
    subjects = record.subjects.items()
    found = (label(thesauri.get(scheme), id, language) for scheme, ids in subjects for id in ids)
    return list(dict.fromkeys(found))


def identifiers(record: Record, wanted: str) -> Iterator[str]:
    """A record's identifiers of one kind, such as "issn"."""
    stated = (each.partition(":") for each in record.identifiers)
    return (value for kind, _, value in stated if kind == wanted)


def printable(text: str) -> str:
    """The text without control characters and lone surrogates. Line ends and tabs stay."""
    return _CONTROLS.sub(lambda sign: " " * sign[0].isspace(), text)


def line(text: object) -> str:
    """A value as one printable line."""
    return " ".join(printable("" if text is None else str(text)).split())


def xml_text(text: str) -> str:
    """Text escaped for an XML element or attribute, without the characters that XML forbids."""
    return escape(_UNWRITABLE.sub(" ", text), {'"': "&quot;", "\r": "&#13;"})
