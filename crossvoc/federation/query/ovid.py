"""Reads a line of Ovid's syntax, after its guide "Advanced Searching Techniques"."""

import re
from collections.abc import Iterator

from crossvoc.federation.query.grammar import (
    Proximity,
    Sign,
    Tag,
    Untagged,
    expression,
    tagged,
    whole,
    words_in,
)
from crossvoc.federation.query.tree import QueryNode, split
from crossvoc.federation.query.vendors import Vendor, table
from crossvoc.files.errors import UsageError, suggestion
from crossvoc.files.patterns import regex
from crossvoc.sources.request import AllOf, AnyOf, LineReference, joined
from crossvoc.thesauri.subheadings import NAMES

FIELDS = table(
    {
        "title": "ti ot m_titl",
        "abstract": "ab",
        "title+abstract": "tw",
        "any": "mp af tx",
        "subject": "kf kw hw id dq ox px rx",
        "author": "au fa",
        "journal": "jn jw ja jx so",
        "publisher": "pb pu",
        "unexploded": "sh de",
        "heading": "xm",
        "subheading": "fs xs",
        "year": "yr sa_year",
        "entry-date": "ed dt ez dc em dd",
        "language": "lg la",
        "genre": "pt",
        "isbn": "ib",
        "issn": "is",
        "doi": "do",
        "pmid": "ui pm",
        "subset": "dz sb",
        "other": "in ia ad rn tn mf dv dm cp gi go gr vo ip pg an cm tc tm md fx ct bt sy nm",
    },
    " ",
)

_END = r"(?=[\s)]|$)"
_CODES = r"(?:[a-z]{2}|sa_year|m_titl)(?:\s?,\s?[a-z]{2}){0,20}"
_SUFFIX = rf"\.(?:\({_CODES}\)\.?|{_CODES}\.?|\s{_CODES}\.){_END}"
_SLASH = rf"/(?P<subheadings>[a-z]{{2}}(?:\s?,\s?[a-z]{{2}}){{0,80}})?{_END}"
_TOKEN = regex(
    rf"""(?P<near>adj\d{{0,9}})(?=[\s("]) | (?P<sign>[()]|(?:and|or|not)(?=[\s("]|$))
      | (?P<suffix>{_SUFFIX}) | (?P<slash>{_SLASH})
      | (?P<quoted>\*?"[^"]*") | (?P<word>(?:(?!{_SUFFIX}
            |/(?:(?:{"|".join(NAMES)}|si|dm|cb|cm|ct|it)(?:,.*)?)?{_END})[^\s()"])+)
      | (?P<stray>\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_COMMENT = regex(r"(?:(?<=[\s./])|^)\[[^\[\]]*\]")
# Papers print `exp Wounds and Injuries/`, where Ovid wants quotes.
_LOST_QUOTES = regex(r"\b(exp \*?)((?:(?!\bexp )[\w ,&'-]){1,120})(?=/)", re.IGNORECASE)
# Without `exp`, only a thesaurus tells `Bone and Bones/` from `cough and Asthma/`.
_PERHAPS_ONE_HEADING = regex(
    r"""(?:^|(?<=[(*])|(?<=[/.]\ or\ )|(?<=[/.]\ (?:and|not)\ ))
        (?![^/]{0,200}\b(?:or|not|exp)\ )[^\W\d][\w\ ,&'-]{0,120}\ and\ [\w\ ,&'-]{1,80}
        (?=/(?:[a-z]{2})?(?:[\s,)]|$))""",
    re.VERBOSE | re.IGNORECASE,
)
# How often a term must occur, and in which of several databases.
_POSTFIX = regex(r"\s?/freq=\d+|(?:(?<=[/.])|(?<=^\d)|(?<=^\d\d)) use [\w,]+$", re.IGNORECASE)
_EXCLUDED_BY_FREQUENCY = regex(r"\bnot\b(?:(?!\bnot\b).)*?/freq=", re.IGNORECASE)
_KEPT_HITS = regex(r"from #?\d{1,4} keep .+", re.IGNORECASE)
_LIMIT = regex(r"limit #?(\d{1,4}) to (.+)", re.IGNORECASE)
_SAME_SET = regex(r"remove duplicates from #?(\d{1,4})", re.IGNORECASE)

# A field code after a word that is no address; adj3; or/1-2; a slash that ends a heading.
_SURE = regex(
    r"""(?:^|[\s("])(?:[^\s.@/]{1,80}|\S{0,80}[)"])
            (?:\.(?:ti|ab|mp|kf|kw|hw|dz)\.?
              | \.(?:tw|au|pt|sh|fs|jn|jw|lg|yr|af|ui|pb|is|ib|do|ot|nm|rn)\.
              | \.[a-z]{2}(?:,[a-z]{2})+\.? | \.\(sa_year\)\. )(?=[\s)]|$)
      | [\w*$?#)"]\ adj\d{1,2}\ [\w("] | (?:^|[\s(])(?:or|and)/\d+[-,]\d
      | \w"/(?:[a-z]{2}\b|(?=[\s)]|$)) | (?:^|[\s(])[^\W\d]{4,80}/\ (?:and|or|not)[ ]
      | (?:^|[\s(])exp\ [*"\w][^/\n]{0,120}(?<!\s)/(?:[a-z]{2}\b|(?=[\s)]|$))""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_HEADING_SIGN = regex(
    r"(?:^|[\s(])[^\s/.]{3,80}/(?:[a-z]{2})?(?= (?:and|or|not) |\)|$)", re.I | re.M
)


def is_ovid(text: str) -> bool:
    """Whether the text has a sign that only Ovid has, or two that titles seldom have."""
    headings = [sign for sign in _HEADING_SIGN.findall(text) if not re.search(r"/[A-Z]|/or", sign)]
    cut = re.findall(r"[^\W\d]{3}[$*](?=[\s)]|$)", text)
    dollars = sum(sign.endswith("$") for sign in cut)
    starred = bool(headings) and text.startswith("*")
    enough = len(headings) + len(cut) + starred > 1 and len(headings) + dollars > 0
    return enough or bool(_SURE.search(text))


def has_comment(text: str) -> bool:
    """Whether square brackets follow a heading or a field, where PubMed has no tag."""
    return bool(re.search(r"(?:/(?:\w\w(?:, ?\w\w)*)?|\.) \[", text))


def read_line(text: str, vendor: Vendor) -> QueryNode | LineReference:
    text = _LOST_QUOTES.sub(r'\1"\2"', _COMMENT.sub(" ", text).strip())
    text = _PERHAPS_ONE_HEADING.sub(lambda words: _quoted_if_known(words[0], vendor), text)
    if _EXCLUDED_BY_FREQUENCY.search(re.sub(r'"[^"]*"', "", text)):
        raise UsageError("Without /freq, its NOT would exclude too much. Take one of them out.")
    vendor.omissions += map(str.strip, _POSTFIX.findall(text))
    text = _POSTFIX.sub("", text)
    if _KEPT_HITS.fullmatch(text):
        raise UsageError("It picks hits by their places in Ovid's list. Take it out.")
    if same := _SAME_SET.fullmatch(text):
        return LineReference(int(same[1]))
    if limit := _LIMIT.fullmatch(text):
        return joined(AllOf, [LineReference(int(limit[1])), _limits(limit[2], vendor)])
    return tagged(expression(_tokens(text, vendor), vendor.warnings), Tag(_line_or_words))


def _quoted_if_known(words: str, vendor: Vendor) -> str:
    if any(thesaurus.find(words) for thesaurus in vendor.others.values()):
        return f'"{words}"'
    vendor.warnings.append(f'In {words}/, "and" is an operator. For one heading, write "{words}"/.')
    return words


def _tokens(text: str, vendor: Vendor) -> Iterator[object]:
    words: list[str] = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup
        if kind in ("word", "quoted"):
            words.append(match[0])
            continue
        if kind == "slash":
            yield _heading(" ".join(words), match["subheadings"] or "", vendor)
        elif words:
            yield _term(" ".join(words))
        words = []
        if kind == "stray":
            raise UsageError(f"A {match[0]} has no partner.")
        if kind == "suffix":
            yield _tag(match[0], vendor)
        elif kind == "near":  # adj3 allows two words between, and a bare adj keeps the order
            yield Proximity(max(int(match[0][3:] or 1) - 1, 0), ordered=not match[0][3:])
        elif kind != "slash":
            yield Sign(match[0].upper())
    if words:
        yield _term(" ".join(words))


def _term(written: str) -> Untagged | LineReference:
    """A term with our wildcards. Ovid's # is one letter, ? one or none, and $2 up to two."""
    text = " ".join(written.replace('"', " ").split())
    if re.fullmatch(r"#\d{1,4}", written):
        return LineReference(int(written[1:]))
    if not split(text):
        raise UsageError(f"{written} has no letter or digit to search for.")
    text = text.translate(str.maketrans("#?", "?#"))
    text = re.sub(r"[$*](\d)\b", lambda limited: "#" * int(limited[1]), text)
    return Untagged(
        re.sub(r"\$|(?<=\w):$" if '"' not in written else r"\$", "*", text), '"' in written
    )


def _heading(written: str, codes: str, vendor: Vendor) -> QueryNode:
    parts = re.fullmatch(r"(exp\s+)?(\*\s?)?(.*)", written, re.IGNORECASE)
    assert parts
    if not split(label := parts[3].replace('"', "").strip()):
        raise UsageError("A slash has no heading before it.")
    listed = re.findall(r"\w+", codes.lower())
    if unknown := [code for code in listed if code not in NAMES]:
        vendor.warnings.append(f"/{unknown[0]} is no subheading of MeSH: {label} stands alone.")
    texts = [f"{label}/{code}" for code in listed] if listed and not unknown else [label]
    return joined(AnyOf, [vendor.heading(text, bool(parts[1]), bool(parts[2])) for text in texts])


def _tag(codes: str, vendor: Vendor) -> Tag:
    listed = re.findall(r"\w+", codes.lower())
    if unknown := [code for code in listed if code not in FIELDS]:
        hint = suggestion(unknown[0], ["ti", "ab", "tw", "mp", "kf", "sh", "au", "pt"])
        raise UsageError(f"The field .{unknown[0]}. is not known. {hint}")
    meanings = {part: code for code in listed for part in FIELDS[code].split("+")}
    tags = [vendor.tag(meaning, f".{code}.") for meaning, code in meanings.items()]
    return Tag(lambda leaf: joined(AnyOf, [tag.meaning(leaf) for tag in tags]))


def _line_or_words(leaf: object) -> object:
    if isinstance(leaf, Untagged) and not leaf.quoted and re.fullmatch(r"\d{1,3}", leaf.text):
        return LineReference(int(leaf.text))
    return words_in("any").meaning(leaf)


def _limits(text: str, vendor: Vendor) -> QueryNode:
    """What follows "limit 5 to". A limit that only Ovid knows is met by every record."""

    def limit(written: str) -> object:
        code, _, dates = map(str.strip, written.lower().partition("="))
        if dates and FIELDS.get(code) in ("year", "entry-date"):
            return vendor.tag(FIELDS[code], f"{code}=").meaning(Untagged(dates))
        if known := vendor.limit(written):
            return known
        vendor.omissions.append(written)
        return AllOf(())

    tokens = (
        Sign(piece.upper())
        if piece.upper() in ["(", ")", "AND", "OR", "NOT"]
        else Untagged(piece.replace('"', ""))
        for piece in filter(None, map(str.strip, _split_at_operators(text)))
    )
    return tagged(expression(tokens, []), whole(limit))


def _split_at_operators(text: str) -> list[str]:
    return re.findall(
        r'[()]|\b(?:and|or|not)\b|(?:"[^"]*"|(?!\b(?:and|or|not)\b)[^()])+', text, re.I
    )
