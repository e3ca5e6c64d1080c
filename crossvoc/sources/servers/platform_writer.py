"""Writes a condition in the syntax of a bibliographic database, from its `Platform`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from crossvoc.core_vectors.text.languages import language_spellings
from crossvoc.sources.request import (
    FIRST_YEAR,
    LAST_YEAR,
    AnyOf,
    Condition,
    Equals,
    LineReference,
    Near,
    Phrase,
    Prefix,
    Wildcard,
    Years,
    in_field,
    leaves,
    pattern_of,
)
from crossvoc.sources.servers.boolean import (
    MOST_WORDINGS,
    BooleanWriter,
    Descriptor,
    Group,
    UnsayableError,
    choices,
    unbracketed,
)
from crossvoc.sources.servers.platforms import Platform
from crossvoc.thesauri.subheadings import CODES

Words = Phrase | Prefix | Wildcard | Near
WIDER_FIELD = {"abstract": "title abstract"}  # for any other, it is "any"

# What some platform reads as an operator, a field or a line, unless it is quoted.
_RESERVED = re.compile(r"and|or|not|near|next|same|pre|exp|(adj|[nws])?\d*|[a-z]{2}", re.IGNORECASE)
_ANY_ORDER = "cannot keep the order of near words, so any order counts"
_INITIALS = r"(?:[^\W\d_]\.[ -]?)+|[^\W\d_]|[A-Z]{2,3}"


@dataclass(frozen=True, kw_only=True)
class PlatformWriter(BooleanWriter):
    platform: Platform
    lines: dict[int, int] = field(default_factory=dict)
    """The new number of each line that has been written."""

    @property
    def everything(self) -> str:
        return self.platform.everything

    @property
    def operators(self) -> tuple[str, str, str]:
        return self.platform.operators

    def alternatives(self, parts: Sequence[Condition]) -> Iterator[str]:
        """A term in several fields is written once, and terms in the same fields share a tag."""
        fields: dict[Condition, set[str]] = {}
        for part in parts:
            if isinstance(part, Words) and part.field != "author":
                fields.setdefault(in_field(part, "any"), set()).add(part.field)
        terms: dict[Condition | frozenset[str], list[Condition]] = {}
        for part in parts:
            if not isinstance(part, Words) or part.field == "author":
                terms[part] = []
            elif found := fields.pop(term := in_field(part, "any"), None):
                terms.setdefault(frozenset(found), []).append(term)
        for key, listed in terms.items():
            if isinstance(key, frozenset):
                yield from self._tagged(listed, key)
            else:
                yield from self.each([key])

    def leaf(self, leaf: object) -> str:
        match leaf:
            case Phrase(text, "author"):
                return self.platform.fields["author"].format(self._name(text))
            case Phrase() | Prefix() | Wildcard() | Near():
                return self.either(self._tagged([in_field(leaf, "any")], frozenset([leaf.field])))
            case Descriptor():
                return self._heading(leaf)
            case LineReference(line) if line in self.lines:
                return self.platform.reference.format(self.lines[line])
            case Years(first, last) if self.platform.years:
                low, high = (
                    FIRST_YEAR if first is None else first,
                    LAST_YEAR if last is None else last,
                )
                return self.platform.years.format(
                    first=low, last=high, below=low - 1, above=high + 1
                )
            case Equals("genre", name) if name.lower() in self.platform.genres:
                return self.platform.genres[name.lower()]
            case Equals(key, value) if key in self.platform.keys:
                spellings = [self._plain(text) for text in language_spellings(value)]
                name = next((text for text in spellings if len(text) > 3), spellings[0])
                return self.platform.keys[key].format(
                    self._plain(value), code=spellings[:2][-1], name=self._term(name)
                )
        raise UnsayableError("There is no way to ask for this.")

    def _tagged(self, terms: Sequence[Condition], fields: frozenset[str]) -> Iterator[str]:
        if "subject" in fields and self.platform.subjects_are_keywords:
            self.note("is asked for the words of subjects in its keyword field, not in headings")
        infix = [t for t in terms if self.platform.near or not _needs_operator(t)]
        for template in self._templates(self.platform.fields, fields, terms[0]) if infix else ():
            texts = [self._untagged(term) for term in infix]
            for text in [self.either(texts)] if self.platform.tags_brackets else texts:
                inner = unbracketed(text) if "({})" in template else text
                yield text if template == "{}" else template.format(inner)
        for term in terms:
            if isinstance(term, Near) and term not in infix:
                yield from self._pairs(term, fields)

    def _templates(
        self, table: Mapping[str, str], fields: frozenset[str], term: object
    ) -> list[str]:
        """The fewest tags that cover these fields."""
        found, rest = [], set(fields)
        for names, template in table.items():
            if rest >= (covered := set(names.split())):
                found.append(template)
                rest -= covered
        for name in sorted(rest):
            nearest = next(
                n for n in (WIDER_FIELD.get(name, "any"), "any", "title abstract") if n in table
            )
            tag = table[nearest].format("", "n")
            self.note(
                f'cannot ask this of the field "{name}", so {tag} stands in',
                term,
            )
            found.append(table[nearest])
        return list(dict.fromkeys(found))

    def _untagged(self, node: Condition) -> str:
        if isinstance(node, AnyOf):
            return self.either(map(self._untagged, node.parts))
        if not isinstance(node, Near):
            return self._term(self._word(node))
        platform = self.platform
        if not _needs_operator(node) and platform.wildcards_in_quotes:
            return self._term(" ".join(map(self._word, node.parts)))
        operator = platform.before if node.ordered else platform.near
        if not operator and not (operator := platform.next_to if node.slop == 0 else ""):
            self.note(_ANY_ORDER, node)
            operator = platform.near
        operator = operator.format(node.slop + platform.neighbours)
        return Group(f"({f' {operator} '.join(map(self._untagged, node.parts))})")

    def _pairs(self, near: Near, fields: frozenset[str]) -> list[str]:
        """Nearness with no operator: each phrase or pair of words in quotes, or else AND."""
        with suppress(UnsayableError):
            chosen = choices(near)
            words = [word for choice in chosen for word in choice]
            if near.ordered and not near.slop and not any(map(_needs_operator, words)):
                return list(self._tagged([Near(c, 0, ordered=True) for c in chosen], fields))
            if len(near.parts) == 2 and all(
                isinstance(w, Phrase) and w.text.isalnum() for w in words
            ):
                if near.ordered:
                    self.note(_ANY_ORDER, near)
                return [
                    template.format(f'"{first.text} {second.text}"', near.slop)
                    for template in self._templates(self.platform.near_fields, fields, near)
                    for first, second in chosen
                ]
        self.note("has nearness only for two whole words, so AND stands in", near)
        parts = ([leaf for leaf, _ in leaves(part)] for part in near.parts)
        return [self.both(self.either(self._tagged(part, fields)) for part in parts)]

    def _word(self, leaf: Condition) -> str:
        """A phrase's words, or a word with the platform's wildcards."""
        if isinstance(leaf, Near):
            return " ".join(map(self._word, leaf.parts))
        if isinstance(leaf, Phrase):
            return self._plain(leaf.text)
        signs, pieces = self.platform.wildcards, re.split(r"([*?#])", pattern_of(leaf))
        if len(pieces[0]) < self.platform.shortest_stem:
            self.note(
                f"needs {self.platform.shortest_stem} letters before a wildcard, so spell out",
                leaf,
            )
        if not signs.keys() >= set(pieces[1::2]):
            self.note("has no such wildcard, so a wider one stands in", leaf)
        pieces[::2] = map(self._plain, pieces[::2])
        pieces[1::2] = (signs.get(sign) or signs.get("#", "*") for sign in pieces[1::2])
        return re.sub(r"\*+", "*", "".join(pieces))

    def _term(self, text: str) -> str:
        """Quotes turn off a platform's own expansion, but some have no wildcards inside them."""
        bare = re.fullmatch(r"[^\W_][\w*?#$]*", text) and not _RESERVED.fullmatch(text)
        if bare and (self.platform.tags_brackets or "*" in text):
            return text
        return self.platform.quoted.format(text)

    def _plain(self, text: str) -> str:
        """No platform has escapes, and none indexes these characters."""
        unsafe = r'["“”„«»\[\]{}*?#$\\\x00-\x1f\x7f-\x9f' + f"{self.platform.quoted[0]}]"
        return " ".join(re.sub(unsafe, " ", text).split())

    def _name(self, written: str) -> str:
        """Surname and initials, with no punctuation. PubMed matches more initials if unquoted."""
        text = " ".join(re.sub(r"[()/:=]", " ", self._plain(written)).split())
        if parts := re.fullmatch(rf"([^,]+?), ?([^,]+)(?:,.*)?|([^,]+?) ({_INITIALS})", text):
            surname, given = parts[1] or parts[3], parts[2] or parts[4]
        elif parts := re.fullmatch(r"((?:[^\W\d_](?:\.[ -]?| ))+)(\w\w[^,]*)", text):
            given, surname = parts[1], parts[2]
        else:
            surname, given = text, ""
        names = re.findall(r"[^\W\d_]+", given)
        initials = "".join(n if n.isupper() and len(n) < 4 else n[0].upper() for n in names)
        if re.search(r"(?i)\b(and|or|not|near|adj\d*)\b|[.,]", surname) or initials in (
            "OR",
            "AND",
            "NOT",
        ):
            return self.platform.quoted.format(f"{surname} {initials}".strip())
        if initials:
            return self.platform.initials.format(surname, initials)
        return self._term(surname) if self.platform.tags_brackets else surname

    def _heading(self, heading: Descriptor) -> str:
        platform, code = self.platform, CODES.get(heading.subheading, "")
        forms = {"name": heading.subheading, "code": code, "CODE": code.upper()}
        if not heading.label:
            if not platform.floating:
                raise UnsayableError("There are no subheadings.")
            return platform.floating.format(**forms)
        if heading.subheading and not platform.subheading:
            self.note("has no such subheadings, so the heading stands alone", heading)
        if platform.headings:
            template = platform.headings[heading.explode + 2 * heading.major]
            return template.format(
                self._plain(heading.label), code and platform.subheading.format(**forms)
            )
        self.note(
            "has no thesaurus, so labels are searched as words, with the narrower ones known here",
            heading,
        )
        labels = [heading.label, *heading.narrower[:MOST_WORDINGS]]
        if len(heading.narrower) > MOST_WORDINGS:
            self.note(f"is given only the first {MOST_WORDINGS} narrower labels", heading)
        quoted = (platform.quoted.format(self._plain(label)) for label in labels)
        return platform.subject.format(unbracketed(self.either(quoted)))


def _needs_operator(node: object) -> bool:
    """Whether this is nearness that no phrase in quotes can say."""
    if not isinstance(node, Near):
        return False
    inner = any(isinstance(part, AnyOf) or _needs_operator(part) for part in node.parts)
    return inner or node.slop > 0 or not node.ordered
