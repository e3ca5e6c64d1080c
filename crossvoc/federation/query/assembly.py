"""From the clauses that a reader found to a `Query`: what must hold, and what ranks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from crossvoc.core_vectors.text.analysis import words
from crossvoc.federation.query.tree import MAX_OPERANDS, Heading, Query, QueryNode, Word
from crossvoc.files.errors import UsageError
from crossvoc.sources.request import (
    AllOf,
    AnyOf,
    Condition,
    Field,
    Near,
    Phrase,
    Prefix,
    Wildcard,
    joined,
    leaves,
    rewritten,
)

TOPICAL_FIELDS: Sequence[Field] = ("any", "title", "abstract", "subject")
LOOSENED = (
    "Nearness inside nearness, such as a truncated phrase near a word, is searched a little more "
    "widely: each part must occur, and any of its words may be the near one."
)


def assembled(clauses: Sequence[QueryNode], warnings: Iterable[str] = ()) -> Query:
    """The query whose bare words a related record may miss. All other clauses must hold."""
    bare, required = bare_and_required(clauses)
    warnings = list(warnings)
    condition = searchable(joined(AllOf, required), warnings)
    return Query(
        text=_text(clauses),
        headings=tuple(
            dict.fromkeys(leaf for leaf in _topical(clauses) if isinstance(leaf, Heading))
        ),
        condition=condition if required else None,
        bare=" ".join(word.text for word in bare),
        warnings=tuple(dict.fromkeys(warnings)),
        alternatives=tuple(_alternatives(clauses)),
    )


def _text(clauses: Iterable[QueryNode]) -> str:
    words = (n.text for n in _topical(clauses) if isinstance(n, Word | Phrase | Prefix))
    return " ".join(dict.fromkeys(words))


def _alternatives(clauses: Iterable[QueryNode]) -> Iterator[tuple[str, ...]]:
    for clause in clauses:
        if isinstance(clause, AllOf):
            yield from _alternatives(clause.parts)
        elif isinstance(clause, AnyOf):
            yield tuple(_text([branch]) for branch in clause.parts)


def limited(clauses: list[QueryNode]) -> list[QueryNode]:
    """The clauses, unless they have too many operands."""
    if (count := sum(map(operands, clauses))) > MAX_OPERANDS:
        raise UsageError(f"The query has {count:,} operands. The limit is {MAX_OPERANDS:,}.")
    return clauses


def bare_and_required(clauses: Iterable[QueryNode]) -> tuple[list[Word], list[QueryNode]]:
    bare: list[Word] = []
    required: list[QueryNode] = []
    for clause in clauses:
        if isinstance(clause, Word) and clause.field == "any":
            bare.append(clause)
        else:
            required.append(clause)
    return bare, required


def searchable(node: QueryNode, warnings: list[str]) -> Condition:
    """The tree with no `Near` inside another, which no index evaluates. See LOOSENED."""

    def flat(leaf: QueryNode) -> QueryNode:
        if not isinstance(leaf, Near):
            return leaf
        nested = [p for p in leaf.parts if any(isinstance(n, Near) for n, _ in leaves(p))]
        if not nested:
            return leaf
        if leaf.ordered and not leaf.slop and all(map(_is_sequence, nested)):
            runs = (part.parts if isinstance(part, Near) else [part] for part in leaf.parts)
            return flat(Near(tuple(part for run in runs for part in run), 0, ordered=True))
        parts = tuple(joined(AnyOf, _words(part)) for part in leaf.parts)
        warnings.append(LOOSENED)
        inner = (searchable(part, warnings) for part in nested)
        return AllOf((Near(parts, leaf.slop, leaf.ordered), *inner))

    return rewritten(node, flat)


def _is_sequence(node: QueryNode) -> bool:
    return isinstance(node, Near) and node.ordered and not node.slop


def operands(node: QueryNode) -> int:
    """The words of a leaf count one by one, as in `a/b`, unless they are a phrase or heading."""
    count = 0
    for leaf, _ in leaves(node):
        if isinstance(leaf, Word) or (isinstance(leaf, Phrase) and leaf.field == "author"):
            count += len(words(leaf.text))
        else:
            count += sum(map(operands, leaf.parts)) if isinstance(leaf, Near) else 1
    return count


def _words(node: QueryNode) -> Iterator[QueryNode]:
    """The leaves that are asked for, with those inside a `Near`."""
    for leaf, wanted in leaves(node):
        if wanted and isinstance(leaf, Near):
            yield from (inner for part in leaf.parts for inner in _words(part))
        elif wanted:
            yield leaf


def _topical(clauses: Iterable[QueryNode]) -> Iterator[QueryNode]:
    """The leaves that select records by what they are about, as a filter does not."""
    for leaf in chain.from_iterable(map(_words, clauses)):
        has_words = (
            isinstance(leaf, Word | Phrase | Prefix | Wildcard) and leaf.field in TOPICAL_FIELDS
        )
        if has_words or isinstance(leaf, Heading):
            yield leaf
