"""What a source is asked, and what it answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, NamedTuple, Never, TypeAlias

from typing_extensions import TypeVar

from crossvoc.core_vectors.term_vector import TermVector
from crossvoc.core_vectors.text.analysis import spellings
from crossvoc.sources.record import Record

Field = Literal["any", "title", "abstract", "author", "subject", "journal", "publisher"]
"""Where words are looked for. "subject" has the words of the labels of a record's subjects."""
Key = Literal["language", "genre", "isbn", "issn", "doi", "pmid", "id", "source", "assigned"]
"""What is compared as a whole. "assigned" is a subject that indexers gave, as SCHEME:ID."""
FIRST_YEAR, LAST_YEAR = 1000, 3000  # for platforms on which a range needs both its ends
Status = Literal["ok", "partial", "timeout", "failed"]

Leaf = TypeVar("Leaf", default=Never, covariant=True)
"""Further leaves that a tree may hold on its way to a source, which is asked none of them."""


@dataclass(frozen=True, slots=True)
class Terms:
    """Met by any one of the vector's terms."""

    vector: TermVector
    field: Field = "any"


@dataclass(frozen=True, slots=True)
class Phrase:
    """These words, in this order. An author's names may stand in any order."""

    text: str
    field: Field = "any"


@dataclass(frozen=True, slots=True)
class Prefix:
    """A word that begins like this."""

    text: str
    field: Field = "any"


@dataclass(frozen=True, slots=True)
class Wildcard:
    """One word, in which `*` is any letters, `?` is exactly one, and `#` is one or none."""

    pattern: str
    field: Field = "any"


@dataclass(frozen=True, slots=True)
class Near:
    """Each part stands at most `slop` other words away from the next.

    A part is a `Phrase`, `Prefix` or `Wildcard`, or an `AnyOf` of those. All have one field.
    """

    parts: tuple["Condition", ...]
    slop: int
    ordered: bool = False

    @property
    def field(self) -> Field:
        found: Field = next(leaves(self.parts[0]))[0].field
        return found


@dataclass(frozen=True, slots=True)
class Years:
    """Published in these years, both included; for a series, observed in any of them."""

    first: int | None
    last: int | None


@dataclass(frozen=True, slots=True)
class Equals:
    """The record has this value. An identifier is as it was typed."""

    field: Key | Literal["indexed"]
    """No query writes "indexed", whose value is a thesaurus in which the record has subjects."""
    value: str


@dataclass(frozen=True, slots=True)
class AllOf(Generic[Leaf]):
    parts: tuple["Tree[Leaf]", ...]


@dataclass(frozen=True, slots=True)
class AnyOf(Generic[Leaf]):
    """Met by what meets any of its parts, and so by nothing if it has none."""

    parts: tuple["Tree[Leaf]", ...]


@dataclass(frozen=True, slots=True)
class Not(Generic[Leaf]):
    part: "Tree[Leaf]"


Criterion = Terms | Phrase | Prefix | Wildcard | Near | Years | Equals
Condition = Criterion | AllOf | AnyOf | Not
Tree: TypeAlias = Criterion | Leaf | AllOf[Leaf] | AnyOf[Leaf] | Not[Leaf]
"""A condition with further kinds of leaves."""


@dataclass(frozen=True, slots=True)
class LineReference:
    """An earlier line of a search strategy. No source is asked this."""

    line: int


def rewritten(node: object, leaf: Callable[[Any], Any]) -> Condition:
    """The same Boolean tree with each leaf replaced by `leaf(node)`. A `Near` is one leaf.

    >>> rewritten(Not(Phrase("dike")), lambda phrase: Prefix(phrase.text))
    Not(part=Prefix(text='dike', field='any'))
    """
    if isinstance(node, AllOf | AnyOf):
        return type(node)(tuple(rewritten(part, leaf) for part in node.parts))
    if isinstance(node, Not):
        return Not(rewritten(node.part, leaf))
    replaced: Condition = leaf(node)
    return replaced


def leaves(node: object, wanted: bool = True) -> Iterator[tuple[Any, bool]]:
    """Each leaf of a Boolean tree, and whether it is wanted rather than excluded."""
    if isinstance(node, AllOf | AnyOf):
        for part in node.parts:
            yield from leaves(part, wanted)
    elif isinstance(node, Not):
        yield from leaves(node.part, not wanted)
    else:
        yield node, wanted


def in_field(node: object, where: Field) -> Condition:
    """The same tree with all its words looked for in this field."""

    def moved(leaf: Any) -> Any:
        if isinstance(leaf, Near):
            return replace(leaf, parts=tuple(in_field(part, where) for part in leaf.parts))
        has_words = hasattr(leaf, "field") and not isinstance(leaf, Equals)
        return replace(leaf, field=where) if has_words else leaf

    return rewritten(node, moved)


def pattern_of(word: Any) -> str:
    """The text of a `Phrase`, `Prefix` or `Wildcard`, with its wildcards."""
    if isinstance(word, Wildcard):
        return word.pattern
    return f"{word.text}*" if isinstance(word, Prefix) else str(word.text)


def joined(kind: type[AllOf[Any] | AnyOf[Any]], parts: Iterable[Any]) -> Condition:
    """The parts under an `AllOf` or `AnyOf`, with no needless level."""
    flat = [inner for part in parts for inner in (part.parts if type(part) is kind else [part])]
    return flat[0] if len(flat) == 1 else kind(tuple(flat))


EVERYTHING, NOTHING = AllOf(()), AnyOf(())


def simplified(condition: Condition | None) -> Condition:
    """EVERYTHING, NOTHING, or an equal condition that has neither inside it."""
    match condition:
        case None:
            return EVERYTHING
        case Terms(vector):
            return condition if vector.terms else NOTHING
        case Phrase(text) | Prefix(text):
            return condition if spellings(text) else NOTHING
        case Years(int(first), int(last)) if first > last:
            return NOTHING
        case Not(part):
            return _negated(simplified(part))
        case AllOf(parts) | AnyOf(parts):
            kind: type[AllOf | AnyOf] = type(condition)
            decisive = NOTHING if kind is AllOf else EVERYTHING
            flat = [p for part in parts for p in parts_under(simplified(part), kind)]
            if decisive in flat:
                return decisive
            return flat[0] if len(flat) == 1 else kind(tuple(flat))
    return condition


def parts_under(condition: Condition, kind: type[AllOf | AnyOf]) -> Iterator[Condition]:
    if isinstance(condition, AllOf | AnyOf) and type(condition) is kind:
        yield from condition.parts
    else:
        yield condition


def _negated(condition: Condition) -> Condition:
    if condition in (EVERYTHING, NOTHING):
        return NOTHING if condition == EVERYTHING else EVERYTHING
    return condition.part if isinstance(condition, Not) else Not(condition)


@dataclass(frozen=True, slots=True)
class Request:
    """The `depth` best records for `ranked` among those that meet `condition`."""

    ranked: tuple[TermVector, ...]
    condition: Condition | None = None
    depth: int = 100
    ranked_optional: bool = False
    """Whether meeting the condition is enough. If not, a hit also has one of the ranked terms."""
    order: Literal["newest", "oldest"] | None = None
    """A wish for the first records by year in place of the best, with undated ones last."""


class Candidate(NamedTuple):
    """A server's hit. It has its `record`, or the `row` of one that a build read."""

    id: str
    score: float | None = None
    row: int | None = None
    record: Record | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    candidates: tuple[Candidate, ...] = ()
    status: Status = "ok"
    total: int | None = None
    """How many records matched, if the source says."""
    reason: str = ""
    """Why the status is not "ok"."""
    unapplied: tuple[Condition, ...] = ()
    """The parts of the condition that the source could not apply."""
    is_sorted: bool = False
    """Whether the candidates are the first in the request's `order`."""
    facets: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    sent: str = ""
    """The query in the source's own syntax."""
