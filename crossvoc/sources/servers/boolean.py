"""What the Boolean query languages share: a condition's tree, written out with brackets."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from crossvoc.core_vectors.term_vector import Scheme, Term, language_of
from crossvoc.core_vectors.text.analysis import spellings
from crossvoc.files.errors import UsageError
from crossvoc.sources.identifiers import doi_of, isbns_of
from crossvoc.sources.request import (
    AllOf,
    AnyOf,
    Condition,
    Equals,
    Field,
    Near,
    Not,
    Phrase,
    Prefix,
    Terms,
    Wildcard,
    Years,
    in_field,
    leaves,
    parts_under,
    rewritten,
    simplified,
)
from crossvoc.sources.servers.keys import Form, Subjects
from crossvoc.thesauri.thesaurus import Thesaurus

IDENTIFIERS = ("isbn", "issn", "doi", "pmid", "id")
MOST_WORDINGS = 100  # alternatives that one leaf is spelt out into; more make a query unreadable


class UnsayableError(UsageError):
    """The syntax, or the server behind it, has no way to say this condition."""


class Group(str):
    """Text whose outermost brackets belong together."""


@dataclass(frozen=True, slots=True)
class Descriptor:
    """A heading as a translation asks for it. One with no label is a subheading of any heading."""

    label: str
    scheme: Scheme | None = None
    id: str = ""
    explode: bool = True
    major: bool = False
    subheading: str = ""
    narrower: tuple[str, ...] = ()
    """The labels that exploding adds, for a syntax that cannot explode."""


Losses = dict[str, list[object]]
"""The leaves that each remark is about."""


@dataclass(frozen=True, kw_only=True)
class BooleanWriter(ABC):
    """Writes AND, OR and NOT. Subclasses write the leaves, and escape all text in them."""

    losses: Losses | None = None
    """If given, what cannot be said is approximated and noted here, and not refused."""

    @property
    @abstractmethod
    def everything(self) -> str: ...

    @property
    def operators(self) -> tuple[str, str, str]:
        return "AND", "OR", "NOT"

    @abstractmethod
    def leaf(self, leaf: Any) -> str: ...

    def write(self, condition: Condition) -> str:
        """A condition in the server's syntax. It must have been `simplified`."""
        match condition:
            case AnyOf(parts):
                return self.either(self.alternatives(parts))
            case AllOf(parts):
                wanted = list(self.each(part for part in parts if not isinstance(part, Not)))
                unwanted = list(self.each(part.part for part in parts if isinstance(part, Not)))
                if not wanted and not all(isinstance(part, Not) for part in parts):
                    raise UnsayableError("This syntax can say no part of what is asked for.")
                return self.both(wanted, unwanted)
            case Not(part):
                return self.both([], [self.write(part)])
        try:
            return self.leaf(condition)
        except UnsayableError:
            if self.losses is None or (wider := _approximation(condition)) is None:
                raise
        self.note(wider[1], condition)
        return self.write(simplified(wider[0]))

    def alternatives(self, parts: Sequence[Condition]) -> Iterator[str]:
        return self.each(parts)

    def each(self, parts: Iterable[Condition]) -> Iterator[str]:
        for part in parts:
            try:
                yield self.write(part)
            except UnsayableError:
                if self.losses is None:
                    raise
                self.note("cannot say this, so it is left out and must be applied by hand", part)

    def note(self, remark: str, *about: object) -> None:
        if self.losses is not None:
            self.losses.setdefault(remark, []).extend(about)

    def either(self, parts: Iterable[str]) -> str:
        distinct = list(dict.fromkeys(parts))
        if not distinct:
            raise UnsayableError("No record can meet this query, or there is no field to ask.")
        return _grouped(distinct, f" {self.operators[1]} ")

    def both(self, wanted: Iterable[str], unwanted: Iterable[str] = ()) -> str:
        """NOT means "and not" in all these languages, so it needs something in front."""
        parts = list(dict.fromkeys(wanted)) or [self.everything]
        if parts == [""]:
            raise UnsayableError("This syntax cannot ask for all records, or for all but some.")
        both, _, without = self.operators
        if excluded := [f" {without} {part}" for part in unwanted]:
            return Group(f"({f' {both} '.join(parts)}{''.join(excluded)})")
        return _grouped(parts, f" {both} ")


@dataclass(frozen=True, kw_only=True)
class Dialect(BooleanWriter):
    """The query language of a server, with the names of its fields."""

    thesauri: Mapping[Scheme, Thesaurus]
    language: str
    """Of the labels by which concepts are asked for."""
    subjects: Mapping[Scheme, Subjects]

    def leaf(self, leaf: Any) -> str:
        match leaf:
            case Terms(vector, field):
                return self.either(self.term(term, field) for term in vector)
            case Phrase(text, field):
                return self.phrase(text, field, None)
            case Prefix(text, field):
                *before, last = spellings(text)
                whole = [self.phrase(" ".join(before), field, None)] if before else []
                return self.both([*whole, self.masked(f"{last}*", field)])
            case Wildcard(pattern, field):
                return self.either(self.masked(each, field) for each in without_optional(pattern))
            case Near():
                return self.either(self.near(choice, leaf) for choice in choices(leaf))
            case Years(first, last):
                return self.years(first, last)
            case Equals():
                return self.equals(leaf)
            case Descriptor() if leaf.label:
                return self._descriptor(leaf)
        raise UnsayableError("There is no way to ask for this.")

    def alternatives(self, parts: Sequence[Condition]) -> Iterator[str]:
        """A word may be an identifier too. Where that has no field, it stays a word."""
        has_words = any(isinstance(part, Terms | AllOf) for part in parts)
        for part in parts:
            try:
                yield from self.each([part])
            except UnsayableError:
                if not (has_words and isinstance(part, Equals) and part.field in IDENTIFIERS):
                    raise
                yield self.leaf(Phrase(part.value))

    def term(self, term: Term, field: Field = "any") -> str:
        if language := language_of(term.scheme):
            return self.phrase(term.spelling or term.id, field, language)
        if term.scheme not in self.subjects:
            raise UnsayableError(f'There is no field for the subjects of "{term.scheme}".')
        where = self.subjects[term.scheme]
        return self.either(self.subject(text, where.field) for text in self._forms(term, where))

    @abstractmethod
    def phrase(self, text: str, field: Field, language: str | None) -> str: ...

    @abstractmethod
    def masked(self, pattern: str, field: Field) -> str:
        """A word with the wildcards `*` and `?`."""

    @abstractmethod
    def near(self, parts: Sequence[Condition], near: Near) -> str:
        """Nearness with one alternative, `parts`, chosen for each of its parts."""

    @abstractmethod
    def subject(self, text: str, field: str) -> str: ...

    @abstractmethod
    def years(self, first: int | None, last: int | None) -> str: ...

    @abstractmethod
    def equals(self, condition: Equals) -> str: ...

    def _descriptor(self, heading: Descriptor) -> str:
        if heading.subheading or heading.major:
            self.note("has no subheadings or major topics, so the heading stands alone", heading)
        if heading.narrower:
            self.note(
                "cannot explode, so narrower headings count only if the server adds them", heading
            )
        if heading.scheme is None:
            return self.phrase(heading.label, "subject", None)
        if not heading.id:
            return self.subject(heading.label, self.subjects[heading.scheme].field)
        return self.term(Term(heading.scheme, heading.id))

    def _forms(self, term: Term, where: Subjects) -> list[str]:
        thesaurus = self.thesauri.get(term.scheme)
        if thesaurus is None:
            return [term.id]
        forms: dict[Form, str] = {
            "label": thesaurus.label(term.id, self.language),
            "notation": thesaurus.notation(term.id),
            "id": term.id,
        }
        known = [text for text in forms.values() if text]
        return [forms[where.holds] or known[0]] if where.holds else known


def written_forms(condition: Equals) -> list[str]:
    """The ways in which a server may keep a value.

    >>> written_forms(Equals("isbn", "0-306-40615-2"))
    ['0-306-40615-2', '0306406152', '9780306406157']
    """
    typed, digits = condition.value, re.sub(r"[\s-]", "", condition.value)
    doi = doi_of(typed)
    others = {
        "isbn": [digits, *isbns_of(typed)],
        "issn": [digits, f"{digits[:4]}-{digits[4:]}"],
        "doi": [doi, f"https://doi.org/{doi}"] if doi else [],
    }
    return list(dict.fromkeys([typed, *others.get(condition.field, ())]))


def choices(near: Near) -> list[tuple[Any, ...]]:
    """Each way to choose one alternative for every part."""
    return _product([[leaf for leaf, _ in leaves(part)] for part in near.parts])


def without_optional(pattern: str) -> list[str]:
    """Patterns with no `#` that together match the same words.

    >>> without_optional("dog##")
    ['dog', 'dog?', 'dog??']
    """
    options = [
        ["?" * count for count in range(len(piece) + 1)] if "#" in piece else [piece]
        for piece in re.split(r"(#+)", pattern)
    ]
    return ["".join(pieces) for pieces in _product(options)]


def _product(options: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    if prod(map(len, options)) > MOST_WORDINGS:
        raise UnsayableError(f"This would take more than {MOST_WORDINGS} alternatives.")
    return list(product(*options))


def _approximation(leaf: object) -> tuple[Condition, str] | None:
    """A wider condition that more syntaxes can say, and a remark on it."""
    match leaf:
        case Near(parts):
            return AllOf(parts), "cannot say this nearness, so AND stands in"
        case Wildcard(pattern, field) if "#" in pattern:
            return Wildcard(re.sub(r"[#*]+", "*", pattern), field), "gets * for so many wildcards"
        case Phrase(_, field) | Prefix(_, field) | Wildcard(_, field) if field != "any":
            return in_field(leaf, "any"), "has no such field, so any field counts"
        case Equals(key, value) if key not in ("language", "source"):
            return Phrase(value), "has no such field, so the value is searched as words"
    return None


def unbracketed(text: str) -> str:
    return text[1:-1] if isinstance(text, Group) else text


def unhyphenated(condition: Condition) -> Condition:
    """With each truncation such as `post-wa*` as words in a row, which is how servers index it."""

    def spread(leaf: Any) -> Any:
        if isinstance(leaf, Prefix) and len(pieces := re.split("[-‐]", leaf.text)) > 1:
            whole = (Phrase(piece, leaf.field) for piece in pieces[:-1])
            return Near((*whole, Prefix(pieces[-1], leaf.field)), 0, ordered=True)
        if not isinstance(leaf, Near):
            return leaf
        parts: list[Condition] = []
        for part in map(unhyphenated, leaf.parts):
            parts += _run(part) if _run(leaf) == leaf.parts else [part]
        return Near(tuple(parts), leaf.slop, leaf.ordered)

    return rewritten(condition, spread)


def _run(node: Condition) -> tuple[Condition, ...]:
    """The parts of words in a row; anything else by itself."""
    return node.parts if isinstance(node, Near) and node.ordered and not node.slop else (node,)


def _without_nearness(node: Condition) -> Condition:
    return rewritten(
        node, lambda n: _without_nearness(AllOf(n.parts)) if isinstance(n, Near) else n
    )


def conjuncts(condition: Condition | None) -> list[Condition]:
    """The parts that must all hold. Each can be sent, or left to us, by itself.

    Few servers can say all nearness. So that the others still send the right records for us to
    check, a part with nearness is followed by the same with AND in its place.
    """
    parts = list(parts_under(unhyphenated(simplified(condition)), AllOf))
    for part in parts[:]:
        if {wanted for leaf, wanted in leaves(part) if isinstance(leaf, Near)} == {True}:
            wider = _without_nearness(part)
            parts += [each for each in parts_under(simplified(wider), AllOf) if each not in parts]
    return parts


def _grouped(parts: list[str], operator: str) -> str:
    return parts[0] if len(parts) == 1 else Group(f"({operator.join(parts)})")
