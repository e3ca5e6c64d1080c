"""Whether two records describe the same work, judged from those two alone.

Titles must agree to the letter, up to case, accents, punctuation and a missing subtitle, since
one word may be all that tells two treaties or two years' reports apart. The less else the records
agree in, the longer the title must be.
"""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq, Levenshtein

from crossvoc.sources.formats.citations import genre_of
from crossvoc.sources.identifiers import doi_of, identifier_key, isbns_of
from crossvoc.sources.record import Record

SHORT_TITLE = 15  # letters; many works have a title such as "Annual report" or "Editorial"
LONG_TITLE = 35  # letters; from here a title alone is rarely that of two works of one year
ALIKE = 0.85  # of two spellings of a title under one DOI, or of two openings of one text
RELATED = 0.6  # of two versions of one abstract; the letters of any two texts are .4 alike
OPENING = 300  # characters of a text
BODY_WORDS = 4  # a name with so many words is taken for a corporate body's
NAMES = 3  # lists of authors are often cut after so many

_ITEM_KINDS = ("pmid", "pmcid", "arxiv", "wos", "scopus", "embase", "urn", "hdl", "oclc")
_EXCLUSIVE_KINDS = ("doi", "isbn", "pmid")  # a work has no second one of these
_PUBLISHED = {"article", "book", "chapter", "conference paper", "report", "thesis"}
_NOT_TEXTS = {"map", "video", "sound recording", "score", "image", "dataset"}

_SUBTITLE = re.compile(
    r"""[:：;/=–—.?!-]  # one class first, since that is quick to look for
        (?: (?<=[:：—])(?!(?<=\d:)\d) | (?<=--)
          | (?<=[ ].)[ ] | (?<=[;?!])[ ] | (?<=\w{3}\.)[ ](?!\d) )""",
    re.VERBOSE,
)
_IGNORED = re.compile(
    r" and | und | et |\[(?:electronic resource|elektronische ressource|microform)\]"
)
_ARTICLE = re.compile(r"\W*(?:(?:the|an?|der|die|das|le|la|les|el|il) |l['’])")
_BETWEEN_DIGITS = re.compile(r"([0-9])\W+(?=[0-9])")
_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_ORDINALS = (
    "one first erste premiere",
    "two second zweite deuxieme",
    "three third dritte troisieme",
    "four fourth vierte quatrieme",
    "five fifth funfte cinquieme",
)
_NUMBERS = {word: str(n) for n, words in enumerate(_ORDINALS, 1) for word in words.split()}
_NUMBERS |= {word: str(n) for n, word in enumerate("i ii iii iv v vi vii viii ix x".split(), 1)}  # noqa: SIM905
_NUMBER = rf"(?:\d+[a-z]{{0,3}}|{_ROMAN}|(?:{'|'.join(_NUMBERS)})[rs]?|[a-h])"
_PART = "vol|volume|v|part|pt|book|chapter|issue|band|bd|teil|teilband|heft|buch|tome|tomo|t|partie"
_DESIGNATION = re.compile(
    rf"\b(?:{_PART}|no|nr|parte|deel|osa|том|часть|phase|module|level)(?: |(?=\d)){_NUMBER}\b"
    rf"|\b{_NUMBER} (?:part|volume|band|teil|buch|partie)\b|^{_NUMBER}$|第.{{1,3}}[巻卷册冊部]"
)
_EDITION = re.compile(r"\b(?:ed|edn|edition|edicion|aufl|auflage|ausg|ausgabe|version|revised)\b")
_COMPANION = re.compile(
    r"\b(?:reply|response|comments?|rejoinder|errat|corrigend|correction|retract|supplement|addend"
    r"|appendi|annex|index|summary|draft|update|workbook|solutions|answers|teacher|instructor"
    r"|study guide|anhang|nachtrag|register|losung|ubungsbuch|arbeitsbuch|kurzfassung|\d)"
)
_COMPANION_WORDS = 3  # a longer subtitle merely mentions such a thing


class MatchedBy(IntEnum):
    """The evidence that two records are one work. A lower value is surer."""

    IDENTIFIER = 1
    TITLE = 2


class ComparedFields(NamedTuple):
    """The fields of a record that are compared, normalised in case, accents and punctuation."""

    title: str
    parts: tuple[str, ...]
    """The main title and each subtitle, as words."""
    ends: tuple[int, ...]
    """Where each part ends in `title`."""
    authors: tuple[tuple[str, ...], ...]
    surname: str
    """Of the first author."""
    year: int | None
    identifiers: frozenset[str]
    edition: str
    journal: str
    place: tuple[str, str, str]
    """Volume, issue and first page."""
    publisher: str
    genre: str
    language: str
    opening: str
    url: str
    call_number: str
    source: int | None
    """The number of the source that has it, if that is known."""


class _CharacterTable(dict[int, str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __init__(self, other: str) -> None:
        letters = "ø:o ł:l đ:d ð:d þ:th ı:i ħ:h æ:a œ:o".split()  # noqa: SIM905
        super().__init__({ord(pair[0]): pair[2:] for pair in letters})
        self._other = other

    def __missing__(self, code: int) -> str:
        sign = chr(code)
        kept = unicodedata.category(sign)[0] in "LNM" or sign in "+#_"
        silent = 0x2B0 <= code < 0x370 or sign in "'’\u00ad"
        result = self[code] = "" if silent else sign if kept else self._other
        return result


_LETTERS, _WORDS = _CharacterTable(""), _CharacterTable(" ")
_NOT_LETTERS = bytes(code for code in range(128) if not _LETTERS[code])


def letters(text: str) -> str:
    """Only the letters and digits, in one spelling whatever the case, accents and hyphens.

    >>> letters("The Küsten-Schutz & C++, 1.2"), letters("Kuestenschutz and C++ 1/2")
    ('kustenschutzc++1_2', 'kustenschutzc++1_2')
    """
    text = _folded(text)
    return _joined(text[article.end() :] if (article := _ARTICLE.match(text)) else text)


def title_proper(title: str) -> str:
    """The title up to its first subtitle, parallel title or statement of responsibility."""
    found = _SUBTITLE.search(title, 1)
    return title[: found.start()] if found else title


def item_identifiers(record: Record) -> list[str]:
    """The keys of the valid identifiers that name the record itself, not its journal."""
    keys = [f"doi:{doi}"] if record.doi and (doi := doi_of(record.doi)) else []
    for kind, _, value in sorted(each.partition(":") for each in record.identifiers):
        if kind in _ITEM_KINDS and re.search("[1-9]", value):
            keys.insert(len(keys) * (kind != "pmid"), identifier_key(kind, value))
    for isbn in sorted(record.isbn):
        keys += [f"isbn:{each}" for each in ([isbn] if _is_isbn_13(isbn) else isbns_of(isbn))]
    return keys


def compared_fields(record: Record, source: int | None = None) -> ComparedFields:
    parts = [part for part in _SUBTITLE.split(record.title) if letters(part)]
    names = filter(None, map(_name_parts, record.authors))
    return ComparedFields(
        letters(record.title),
        tuple(" ".join(_words(part)) for part in parts),
        tuple(len(letters(start)) for start in accumulate(parts, "{} {}".format)),
        tuple(name for name in names if name not in (("et", "al"), ("others",), ("anonymous",))),
        _surname(record.authors[0]) if record.authors else "",
        record.year,
        frozenset(item_identifiers(record)),
        _number(record.edition),
        letters(record.journal),
        (
            _number(record.volume),
            _number(record.issue),
            _number(record.pages) * bool(record.journal),
        ),
        letters(record.publisher),
        (genre_of((record.genre,)) or record.genre).casefold(),
        # PubMed puts a title that it translated in brackets.
        "[]" if re.fullmatch(r"\[.*\]\.?", record.title) else record.language,
        letters(next(iter(record.text.values()), "")[:OPENING]),
        record.url,
        letters(record.call_number),
        source,
    )


def link(a: ComparedFields, b: ComparedFields, *, generic: bool = False) -> MatchedBy | None:
    """The evidence that two records are one work, or None.

    `generic` says that other works have the title too.
    """
    if (shared := a.identifiers & b.identifiers) and _identified(a, b, shared):
        return MatchedBy.IDENTIFIER
    if not a.title or not b.title or contradict(a, b) or _only_one_is_numbered(a, b):
        return None
    size, whole = min(_size(a.title), _size(b.title)), a.title == b.title
    authored, dated = bool(a.authors and b.authors), bool(a.year and b.year)
    if authored and dated and size >= SHORT_TITLE:
        return MatchedBy.TITLE
    if _details_differ(a, b):
        return None
    if authored and dated:
        enough = whole or not (generic and _is_body(a.authors[0]))
    elif whole and ((a.opening and a.opening == b.opening) or (a.url and a.url == b.url)):
        enough = size >= SHORT_TITLE and not generic
    elif authored:
        enough = size >= (SHORT_TITLE if a.year == b.year else LONG_TITLE) and not generic
    else:
        enough = dated and size >= LONG_TITLE and not generic
    return MatchedBy.TITLE if enough else None


def contradict(a: ComparedFields, b: ComparedFields) -> bool:
    """Whether something that both state shows them to be different works."""
    return (
        (_differ(a.year, b.year) and not _same_page(a, b))
        or not (a.title == b.title or _lacks_subtitle(a, b, _DESIGNATION, _EDITION))
        or not _same_authors(a, b)
        or _numbered_differently(a, b)
        or _differ(a.place[2], b.place[2])
        or _differ(a.journal, b.journal, _abbreviates)
        or (_differ(a.genre, b.genre) and not _NOT_TEXTS.isdisjoint((a.genre, b.genre)))
        or any(_exclude_each_other(a, b, kind) for kind in _EXCLUSIVE_KINDS)
        or _listed_apart(a, b)
    )


def _listed_apart(a: ComparedFields, b: ComparedFields) -> bool:
    """Whether one source has them as two items, as an archive has a writer's letters of a year."""
    is_published = any(x.journal or _has_isbn(x) or x.genre in _PUBLISHED for x in (a, b))
    if a.source is None or a.source != b.source or is_published:
        return False  # a book's two records may have its blurb and its contents
    first, second = (set(re.findall(r"\d+", each.url)) for each in (a, b))
    return (
        (_differ(a.call_number, b.call_number) and a.call_number[:1] == b.call_number[:1])
        or (_on_one_site(a, b) and bool(first - second and second - first))
        or _texts_differ(a, b, RELATED)
    )


def _has_isbn(fields: ComparedFields) -> bool:
    return any(key.startswith("isbn:") for key in fields.identifiers)


def _identified(a: ComparedFields, b: ComparedFields, shared: frozenset[str]) -> bool:
    """Whether shared identifiers make two records one work.

    Volumes share their set's ISBN, chapters their book's, and abstracts their issue's DOI.
    """
    if _exclude_each_other(a, b, "doi") or _exclude_each_other(a, b, "pmid"):
        return False
    if all(key.startswith("isbn:") for key in shared):
        slip = Levenshtein.distance(a.title, b.title, score_cutoff=1) <= 1 and not _renumbered(a, b)
        fitting = slip or _lacks_subtitle(a, b, _DESIGNATION)
        return fitting and not _numbered_differently(a, b)
    if _renumbered(a, b):
        return False
    if a.title.startswith(b.title) or b.title.startswith(a.title):
        return _same_authors(a, b) or min(_size(a.title), _size(b.title)) >= SHORT_TITLE
    if a.parts[0] == b.parts[0] and _same_authors(a, b) and _same_page(a, b):
        return True
    translated = _differ(a.language, b.language) and bool(a.authors and b.authors)
    alike = Indel.normalized_similarity(a.title, b.title, score_cutoff=ALIKE) > 0
    return (translated or alike) and _same_authors(a, b) and not _differ(a.place[2], b.place[2])


def _lacks_subtitle(a: ComparedFields, b: ComparedFields, *designations: re.Pattern[str]) -> bool:
    """Whether one title is the other without a subtitle that names no volume or companion."""
    short, long = (a, b) if len(a.title) < len(b.title) else (b, a)
    if len(short.title) not in long.ends or not long.title.startswith(short.title):
        return False
    rest = long.parts[long.ends.index(len(short.title)) + 1 :]
    texts = [" ".join(rest), *rest]
    if any(pattern.search(text) for pattern in designations for text in texts):
        return False
    # Only the first subtitle says what the thing is; a date or a place may follow.
    first = rest[0] if rest else ""
    if first.count(" ") >= _COMPANION_WORDS or first.startswith(("with ", "mit ", "avec ")):
        return True
    return bool(_EDITION.search(first) or not _COMPANION.search(first))


def _renumbered(a: ComparedFields, b: ComparedFields) -> bool:
    """Whether each title has a number that the other lacks, as "Part 1" and "Part II" do."""
    first, second = ({_NUMBERS.get(w, w) for w in " ".join(x.parts).split()} for x in (a, b))
    own = first - second, second - first
    return all(any(re.fullmatch(rf"{_NUMBER}|\w", word) for word in words) for words in own)


def _numbered_differently(a: ComparedFields, b: ComparedFields) -> bool:
    return any(map(_differ, (a.edition, *a.place[:2]), (b.edition, *b.place[:2])))


def _only_one_is_numbered(a: ComparedFields, b: ComparedFields) -> bool:
    """A book that states no edition is the first, and one that states no volume the whole."""
    is_article = a.journal or b.journal
    return (a.edition or "1") != (b.edition or "1") or (not is_article and a.place != b.place)


def _details_differ(a: ComparedFields, b: ComparedFields) -> bool:
    """Whether publisher, text or URL differ. That is weak evidence: copies may differ too."""
    return (
        _differ(a.publisher, b.publisher, _abbreviates)
        or _texts_differ(a, b, ALIKE)
        or (_differ(a.url, b.url) and _on_one_site(a, b))
    )


def _texts_differ(a: ComparedFields, b: ComparedFields, alike: float) -> bool:
    return _differ(a.opening, b.opening, lambda x, y: Indel.normalized_similarity(x, y) >= alike)


def _on_one_site(a: ComparedFields, b: ComparedFields) -> bool:
    return len({each.url.partition("://")[2].partition("/")[0] for each in (a, b)}) == 1


def _differ(a: object, b: object, agree: Callable[[str, str], bool] | None = None) -> bool:
    return bool(a and b) and a != b and not (agree and agree(str(a), str(b)))


def _abbreviates(a: str, b: str) -> bool:
    return a[0] == b[0] and LCSseq.similarity(a, b) == min(len(a), len(b))


def _same_page(a: ComparedFields, b: ComparedFields) -> bool:
    """Whether volume and first page agree, which outweighs a year of release online."""
    return bool(a.place[0] and a.place[2]) and a.place[::2] == b.place[::2]


def _exclude_each_other(a: ComparedFields, b: ComparedFields, kind: str) -> bool:
    first, second = ({key for key in x.identifiers if key.startswith(f"{kind}:")} for x in (a, b))
    return bool(first and second) and first.isdisjoint(second)


def _same_authors(a: ComparedFields, b: ComparedFields) -> bool:
    """Whether the longer list has the first names of the shorter."""
    short, long = sorted((a.authors, b.authors), key=len)
    return all(any(_same_name(name, other) for other in long) for name in short[:NAMES])


def _same_name(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Whether two names agree in any order, a person's given names as initials or left out."""
    if sorted(a) == sorted(b) or "".join(a) == "".join(b):
        return True
    short, long = sorted((set(a), set(b)), key=len)
    own, other = short - long, long - short
    if not any(len(part) > 1 for part in short & long) or any(map(str.isdigit, own | other)):
        return False
    if _is_body(a) and _is_body(b):
        return False
    unmatched = [y for y in other if len(y) > 1 and y[0] not in own]
    abridged = all(any(x == y[0] or x[0] == y for y in other) for x in own)
    return abridged and len(unmatched) <= 1


def _surname(name: str) -> str:
    return next((x for x in reversed(_name_parts(name.partition(",")[0])) if len(x) > 1), "")


def _is_body(name: tuple[str, ...]) -> bool:
    return sum(len(part) > 1 for part in name) >= BODY_WORDS


def _name_parts(name: str) -> tuple[str, ...]:
    spaced = " ".join(name.replace(",", " ").split())
    # Medical databases write the initials after the surname, with nothing between them.
    spread = re.sub(r"(?<=[^\WA-Z] )[A-Z]{2,3}$", lambda m: " ".join(m[0]), spaced)
    undated = (word for word in _words(spread) if not (word.isdigit() and len(word) == 4))
    return tuple(map(_without_umlauts, undated))


def _number(written: str) -> str:
    """The first number in an edition, volume or range of pages, or else its words.

    >>> _number("2nd rev. ed."), _number("Second edition"), _number("Vol. II"), _number("S017-29")
    ('2', '2', '2', '17')
    """
    if not written:
        return ""
    words = _words(written)
    if digits := re.search(r"0*(\d+)", written):
        return digits[1]
    return next((_NUMBERS[word] for word in reversed(words) if word in _NUMBERS), "".join(words))


def _is_isbn_13(written: str) -> bool:
    return len(written) == 13 and written.isdigit() and written[:3] in ("978", "979")


def _size(title: str) -> int:
    """A title's length in letters. A Chinese, Japanese or Korean character counts as three."""
    return len(title) + (0 if title.isascii() else 2 * sum(sign >= "\u3040" for sign in title))


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold()


def _words(text: str) -> list[str]:
    return _folded(text).translate(_WORDS).split()


def _joined(folded: str) -> str:
    text = _BETWEEN_DIGITS.sub(lambda digit: f"{digit[1]}_", _IGNORED.sub(" ", folded))
    if text.isascii():
        return _without_umlauts(text.encode().translate(None, _NOT_LETTERS).decode())
    return _without_umlauts(text.translate(_LETTERS))


def _without_umlauts(text: str) -> str:
    return text.replace("ae", "a").replace("oe", "o").replace("ue", "u")
