"""Reads a line of PubMed's syntax, after the PubMed User Guide."""

import csv
import re
from collections.abc import Container, Iterator
from difflib import get_close_matches
from functools import partial
from itertools import groupby

from crossvoc.federation.query.grammar import Sign, Tag, Untagged, expression, tagged, words_in
from crossvoc.federation.query.tree import QueryNode, Word, split
from crossvoc.federation.query.vendors import Vendor, table
from crossvoc.files.errors import UsageError, suggestion
from crossvoc.files.patterns import regex
from crossvoc.sources.request import AllOf, LineReference, Near, joined

TAGS = table(
    {
        "title": "ti, title, tt, transliterated title",
        "abstract": "ab, abstract",
        "title+abstract": "tiab, title/abstract",
        "any": "tw, text word, text words, text, all, all fields",
        "subject": "ot, other term",
        "author": """au, author, fau, full author name, author - full, 1au, author - first,
            first author name, lastau, author - last, last author name, cn, corporate author,
            author - corporate, ed, editor""",
        "journal": "ta, journal, jour, so",
        "publisher": "pubn, publisher",
        "heading": "mh, mesh, mesh terms, mesh term, pa, pharmacological action",
        "major": "majr, mesh major topic, mj",
        "subheading": "sh, subheading, mesh subheading",
        "year": "dp, pdat, publication date, date - publication, epdat, ppdat",
        "entry-date": """edat, entry date, date - entry, date - entrez, crdt, create date,
            date - create, mhda, mesh date, date - mesh, dcom, date - completion""",
        "language": "la, lang, language",
        "genre": "pt, ptyp, publication type",
        "isbn": "isbn",
        "issn": "is, issn",
        "doi": "doi, aid, lid, article identifier, location id",
        "pmid": "pmid, uid",
        "subset": "sb, subset, filter",
        "other": """ad, affiliation, auid, cois, gr, grant number, grants and funding, ir, fir,
            investigator, ip, issue, vi, volume, pg, pagination, pl, place of publication, ps,
            rn, ec/rn number, si, secondary source id, jid, book, nm, supplementary concept,
            substance name""",
    },
    ",",
)
# Citations and catalogues put words in brackets too: "Tide mills [abstract]", "Harrow, N. [ed]".
UNMISTAKABLE = regex(
    r"mesh.*|mh|majr|tiab|ti|ab|tw|au|pt|dp|pdat|la|ta|sh|nm|pmid|title/abstract|all fields"
    r"|text words?|publication type|date - .*|supplementary concept"
)

_TAG = r"\[(?P<tag>[^\[\]]{1,40})\](?!(?!AND|OR|NOT)\w)"
_TOKEN = regex(
    rf"""{_TAG} | "(?P<quoted>[^"]*)" | (?P<bracket>[()]) | \#(?P<line>\d{{1,4}})\b
      | (?P<word>(?:10\.\d{{4,9}}/[^\s\[]+(?=\[) | [^\s()"\[]
            | \[[^\s\[\]]{{1,9}}\](?!AND|OR|NOT)(?=\w))+)
      | (?P<stray>\S)""",
    re.VERBOSE,
)
_DATE_RANGE = regex(
    r'"?(\d{4}[\d/]{0,6})"?\s?(?:\[[^\[\]]{1,30}\])?\s?:\s?"?(\d{4}[\d/]{0,6})"?(?=\s?\[)'
)
_HISTORY = regex(r"^Search:?\s+(?=\S)|\s+Sort by:.*$")
_HAS_AND_IN_NAMES = ("heading", "major", "subheading", "journal", "genre")


def is_pubmed(text: str) -> bool:
    """Whether a term has a field tag, or something so like one that it must be named."""
    has_operator = bool(re.search(r"[\])\"] (AND|OR|NOT) ", text))
    for match in re.finditer(rf"(?<=[\w\"*)])(?P<space> ?){_TAG}", text):
        name = _name(match["tag"])
        if UNMISTAKABLE.fullmatch(name) or (name in TAGS and (has_operator or not match["space"])):
            return True
        if not match["space"] and len(name) > 2 and get_close_matches(name, TAGS, 1, 0.75):
            return True
    return False


def from_history(text: str) -> str:
    """The numbered lines of the CSV file that PubMed gives of its history. Other text stays."""
    if not text.lstrip().startswith("Search number,Query,"):
        return text
    rows = csv.DictReader(text.strip().splitlines(), restval="")
    return "\n".join(
        f"#{row['Search number']} {row['Query']}"
        + (f" Filters: {row['Filters']}" if row.get("Filters") else "")
        for row in rows
    )


def read_line(text: str, vendor: Vendor, earlier: Container[int]) -> QueryNode:
    """Papers also name the `earlier` lines by their bare numbers, as in `1 AND 2`."""
    text, filtered, filters = _HISTORY.sub("", text).partition(" Filters: ")
    vendor.omissions += [filters] * bool(filtered)
    tokens = _with_and(_tokens(_DATE_RANGE.sub(r"\1:\2", text), vendor))
    return tagged(expression(tokens, vendor.warnings), Tag(partial(_untagged, earlier=earlier)))


def _tokens(text: str, vendor: Vendor) -> Iterator[object]:
    words: list[str] = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup
        if kind == "word" and match[0] not in Sign.__members__:
            words.append(match[0])
            continue
        is_name = kind == "tag" and TAGS.get(_name(match["tag"])) in _HAS_AND_IN_NAMES
        yield from _terms(words, is_name)
        words = []
        if kind == "stray":
            raise UsageError(f"A {match[0]} has no partner.")
        if kind == "tag":
            yield _tag(match["tag"], vendor)
        elif kind == "quoted":
            yield _term(match["quoted"], quoted=True)
        else:
            yield LineReference(int(match["line"])) if kind == "line" else Sign(match[0])
    yield from _terms(words, False)


def _terms(words: list[str], is_name: bool) -> Iterator[object]:
    """An operator in small letters is one too, except inside "Wounds and Injuries[mh]"."""

    def is_operator(at: int) -> bool:
        return words[at].upper() in Sign.__members__ and not (is_name and at > 0)

    for operators, places in groupby(range(len(words)), is_operator):
        run = [words[at] for at in places]
        yield from [Sign(word.upper()) for word in run] if operators else [_term(" ".join(run))]


def _term(text: str, quoted: bool = False) -> Untagged:
    if not split(text):
        raise UsageError(f'"{text}" has no letter or digit to search for.')
    return Untagged(" ".join(re.sub(r"[?#]", " ", text).split()), quoted)


def _with_and(tokens: Iterator[object]) -> Iterator[object]:
    """Terms that stand side by side must both be met, and AND NOT is NOT."""
    held: object = Sign.OPEN
    for at, token in enumerate(tokens):
        begins = token is Sign.OPEN or not isinstance(token, Sign | Tag)
        if at and not (held is Sign.AND and token is Sign.NOT):
            yield held
        if begins and (held is Sign.CLOSE or not isinstance(held, Sign)):
            yield Sign.AND
        held = token
    if held is not Sign.OPEN:
        yield held


def _name(tag: str) -> str:
    return " ".join(tag.lower().partition(":")[0].split())


def _tag(tag: str, vendor: Vendor) -> Tag:
    name, option = _name(tag), re.sub(r"\s", "", tag.lower().partition(":")[2])
    if name not in TAGS:
        near = get_close_matches(name, TAGS) or ["tiab", "ti", "tw", "mh", "au", "dp"]
        raise UsageError(f"PubMed has no field [{tag}]. {suggestion(name, near)}")
    meaning = TAGS[name]
    if option == "noexp":
        meaning = {"heading": "unexploded", "major": "major-unexploded"}.get(meaning, meaning)
    found = vendor.tag(meaning, f"[{tag}]")
    if option in ("", "noexp"):
        return found
    if not re.fullmatch(r"~\d{1,9}", option):
        raise UsageError(f"[{tag}] has neither :noexp nor a distance such as :~3 after its colon.")

    def apart(term: Untagged) -> object:
        parts = [Untagged(word) for word in split(term.text)]
        if len(parts) > 2:
            vendor.warnings.append(f'In "{term.text}", the distance holds from word to word.')
        return found.meaning(Near(tuple(parts), int(option[1:])))  # type: ignore[arg-type]

    return Tag(apart)


def _untagged(term: Untagged, earlier: Container[int]) -> object:
    """PubMed maps a term with no tag to its synonyms, unless it is quoted or truncated."""
    if term.quoted:
        return words_in("any").meaning(term)
    if re.fullmatch(r"\d{1,3}", term.text) and int(term.text) in earlier:
        return LineReference(int(term.text))
    if term.text.lower() == "hasabstract":
        raise UsageError(f"{term.text} is known only to the database itself. Take it out.")
    words = (word for word in term.text.split() if split(word))
    found = [words_in("any").meaning(Untagged(w)) if "*" in w else Word(w) for w in words]
    return joined(AllOf, found)
