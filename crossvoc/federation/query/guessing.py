"""The concepts that free text may mean, with their probabilities."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices, with_parts
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector
from crossvoc.federation.query.concepts import without
from crossvoc.federation.query.selectors import without_selectors
from crossvoc.transformers.decisions import Key
from crossvoc.transformers.label_bridge import whole_labels
from crossvoc.transformers.mapper import Mapper

LabelSearch = Callable[[TermVector, TermVector], TermVector]
"""From a text and its likely concepts in one thesaurus, to those with the labels near its sense."""

SHORT = 5  # words; a query of no more may be another name for one concept
GUESSED = 12  # concepts that are kept
LEAST_PROBABILITY = 0.002
RARITY = 0.6  # the power of a concept's records by which its weight is divided
UNCOVERED = 0.2  # of its probability, what a concept keeps that has none of the words


def guessed(
    mapper: Mapper,
    typed: TermVector,
    selectors: Places,
    labels: LabelSearch | None,
    removed: Collection[Key],
) -> list[Term]:
    """The concepts that free text may mean, each with its probability and its weight.

    They are sought in the most telling thesaurus, in any that has only records of its own (such as
    a nomenclature's index entries), and by label in any that nothing else leads to.
    """
    matrices, found = mapper.matrices, list[Term]()
    sought: list[Scheme] = []
    for scheme in dict.fromkeys([*matrices.indexed_thesauri, *mapper.thesauri]):
        if any(matrices.both(scheme, other) for other in sought):
            continue
        if scheme not in matrices.indexed_thesauri and any(
            mapper.graph.routes(o, scheme, "curated") for o in sought
        ):
            continue
        asked = without_selectors(matrices, selectors, typed, scheme)
        likely = mapper.hop(asked, scheme, is_query=True)
        if not likely and (asked.scheme, scheme) not in mapper.edges:
            likely = mapper.map(asked, scheme, is_query=True)
        sought += [scheme] * bool(likely or scheme in matrices.indexed_thesauri)
        likely = TermVector(scheme, tuple(without(likely, removed)[:GUESSED]))
        is_rough = len(typed) <= SHORT and not mapper.is_fitted(scheme)
        coverage = _coverage(matrices, asked, likely) if is_rough else {}
        likely = labels(asked, likely) if labels else likely
        kept = [
            term._replace(probability=term.weight * coverage.get(term.id, 1))
            for term in without(likely, removed)
            if term.weight >= LEAST_PROBABILITY
        ]
        found += _by_rarity(matrices, kept) if len(typed) <= SHORT else kept
    return found


def _by_rarity(matrices: Matrices, likely: Sequence[Term]) -> Iterable[Term]:
    """The same total weight, with more for rare concepts, whose few records must not drown."""
    weights = np.array([term.weight for term in likely])
    shifted = weights * (matrices.df[matrices.space.columns_of(likely)] + 10) ** -RARITY
    shifted *= weights.sum() / (shifted.sum() + sparse.TINY)
    return map(Term.weighing, likely, shifted.tolist())


def _coverage(matrices: Matrices, asked: TermVector, likely: TermVector) -> dict[str, float]:
    """For each concept, the squared share of the words that its records and labels have.

    Fixed weights choose among the concepts as if one had to be right. This factor keeps "data
    protection" from meaning Coastal protection in a collection that knows no other protection. A
    concept that has a whole label among the words loses nothing.
    """
    space, labels = matrices.space, matrices.labels
    columns, words = space.columns_of(likely), space.columns_of(asked)
    records = sparse.product(sparse.rows(matrices.postings, columns), matrices.words)
    names = with_parts(space, sparse.product(sparse.rows(labels.of_concept, columns), labels.words))
    known, stems = sparse.total(records, names), space.shared[words]
    rarity = matrices.batch_idf[stems] / (matrices.batch_idf[stems].sum() + sparse.TINY)

    named = labels.concepts[whole_labels(matrices, words)]
    shares = (
        rarity @ np.isin(stems, space.shared[sparse.row(known, n).at]) for n in range(len(likely))
    )
    return {
        term.id: max(float(share) ** 2, UNCOVERED)
        for term, column, share in zip(likely, columns, shares, strict=True)
        if column not in named
    }
