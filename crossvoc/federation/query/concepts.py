"""Which concepts a query names or probably means, and where stated mappings lead from them."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Sparse
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.decisions import Key
from crossvoc.transformers.mapper import Mapper

Concepts = dict[Scheme, TermVector]

SUREST, LEAST_SURE = 5, 0.1  # so many concepts of this weight bring narrower and broader ones
ACCOMPANIED, COMPANIONS = 3, 20  # so many concepts bring up to so many that go with them
COUNTED_RECORDS = 500  # of one concept; more change its companions little
BESIDE_OWN = 0.4  # what mapped concepts keep of their weight in a thesaurus that was met directly
SHORTEST_BARE_NOTATION = 5  # digits; a shorter number is more often a year or a quantity
EQUIVALENT = ("exact", "close")


def named_by(typed: TermVector, thesauri: Thesauri) -> list[Term]:
    """The concepts whose label, notation or URI the whole text is. Each thesaurus has its own."""
    text, language = typed.text.strip(), language_of(typed.scheme)
    is_number = text.isdecimal() and len(text) < SHORTEST_BARE_NOTATION
    origin = typed.terms[0] if len(typed) == 1 else Term(typed.scheme, text)
    origin = origin._replace(spelling=text)
    found = {}
    for scheme, thesaurus in thesauri.items():
        matches = thesaurus.find(text) if text else ()
        preferred = any(m.kind == "preferred" and m.language == language for m in matches)
        for match in (m for m in matches if m.kind != "other" or not preferred):
            concept = Term(scheme, match.id)
            if match.language == language:
                found[concept[:2]] = concept._replace(
                    method="labels", origin=origin, relation="exact"
                )
            elif match.kind == "id" or (match.kind == "notation" and not is_number):
                found.setdefault(concept[:2], concept)
    return list(found.values())


def by_scheme(terms: Iterable[Term]) -> Concepts:
    found: dict[Scheme, list[Term]] = defaultdict(list)
    for term in terms:
        found[term.scheme].append(term)
    return {scheme: TermVector.of(scheme, own) for scheme, own in found.items()}


def flat(concepts: Mapping[Scheme, TermVector]) -> list[Term]:
    return [term for vector in concepts.values() for term in vector]


def without(
    terms: Iterable[Term], removed: Collection[Key], but: Collection[Term] = ()
) -> list[Term]:
    """Less the removed terms, and all that was reached through one. Those of `but` stay."""
    if not removed:
        return list(terms)
    return [t for t in terms if not any(step[:2] in removed for step in t.trail()) or t in but]


def without_words(typed: TermVector, removed: Collection[Key]) -> TermVector:
    if not any(word[:2] in removed for word in typed):
        return typed
    text = typed.text
    for token in reversed(analyzer(language_of(typed.scheme) or "").tokens(text)):
        if (typed.scheme, token.stem) in removed:
            text = text[: token.start] + text[token.end :]
    return TermVector(typed.scheme, tuple(without(typed, removed)), " ".join(text.split()))


def with_curated(
    mapper: Mapper, concepts: Sequence[Term], beside_own: float = BESIDE_OWN
) -> list[Term]:
    """The concepts, and where the mappings that people stated lead from them."""
    found, starts = list(concepts), by_scheme(concepts)
    for start in starts.values():
        for own in mapper.curated_in(start, (s for s in mapper.thesauri if s != start.scheme)):
            found += own.scaled(beside_own if own.scheme in starts else 1)
    return found


def with_narrower(thesauri: Thesauri, concepts: Sequence[Term]) -> list[Term]:
    below = (
        Term(term.scheme, id, term.weight, "", "labels", term, "narrow")
        for term in concepts
        if not term.together
        for id in thesauri[term.scheme].descendants(term.id)
    )
    return [*concepts, *below]


def neighbours(mapper: Mapper, meant: Sequence[Term]) -> list[Term]:
    """Narrower and broader concepts, and where stated mappings lead from the narrower."""
    likely = by_scheme(term for term in meant if term.weight >= LEAST_SURE)
    surest = (own.strongest(SUREST) for own in likely.values())
    around = [term for own in surest for term in mapper.hop(own, own.scheme, stated=True)]
    below = [t for t in around if t.relation == "narrow" and t.origin and reached_by(t.origin, ())]
    return [*around, *with_curated(mapper, below)[len(below) :]]


def companions(matrices: Matrices, meant: Sequence[Term]) -> list[Term]:
    """The concepts that indexers most often give beside the surest of these, in one thesaurus.

    A weight is that of its origin times h / sqrt((f + 2)(g + 2)): of their f and g records, h have
    both. The 2 makes 1 of 1 weaker than 9 of 9.
    """
    space, schemes = matrices.space, by_scheme(meant)
    scheme = next((each for each in matrices.indexed_thesauri if each in schemes), None)
    if scheme is None:
        return []
    surest, span = schemes[scheme].strongest(ACCOMPANIED).terms, space.span(scheme)
    found: list[Term] = []
    for term, column in zip(surest, space.columns_of(surest).tolist(), strict=True):
        rows = sparse.row(matrices.postings, column).at
        some = rows[:: 1 + len(rows) // COUNTED_RECORDS]
        h = Sparse.of(sparse.rows(matrices.subjects, some).indices).within(span)
        h = h.where(h.at != column).times(len(rows) / max(len(some), 1))
        cosines = h.values / np.sqrt((matrices.df[h.at] + 2) * (len(rows) + 2))
        best = sparse.top(cosines, round(COMPANIONS * min(term.weight, 1)))
        own = Sparse(h.at[best], term.weight * cosines[best])
        found += space.vector(scheme, own, "association", [term] * len(best), h.values[best])
    return list(TermVector.of(scheme, found, add=True))


def have_records(mapper: Mapper, concepts: Iterable[Term]) -> bool:
    """Whether training records carry any of these concepts, or an equivalent among them."""
    sure = [term for term in concepts if reached_by(term, EQUIVALENT)]
    return bool(mapper.matrices.df[mapper.matrices.space.columns_of(sure)].any())


def reached_by(term: Term, relations: Collection[str], after: Container[int] = ()) -> bool:
    """Whether every link from concept to concept on the way to the term is one of these.

    The way starts anew at the terms whose `id()` is in `after`.
    """
    while term.origin and id(term) not in after and not language_of(term.origin.scheme):
        if term.relation not in relations:
            return False
        term = term.origin
    return True


def ways(concepts: Iterable[Term]) -> list[tuple[Term, ...]]:
    """Alternatives, each of which is met by all its concepts together."""
    found = {
        (term.scheme, term.together or (term.id,)): tuple(
            term._replace(id=id, column=None) for id in term.together
        )
        or (term,)
        for term in concepts
    }
    return list(found.values())
