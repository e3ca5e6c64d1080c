"""The similarity thesaurus (Sheridan and Ballerini 1996).

Each term is a vector over the training records. A row becomes a vector of the records most like
it, and that becomes a vector of the other scheme's terms:

    score(d) = sum over the nearest records r that carry d of cosine(r)^3, as a share of all
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.batch import Batch
from crossvoc.core_vectors.cells import Cells
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Matrix, Sparse
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field
from crossvoc.core_vectors.term_vector import Scheme, TermVector, language_of
from crossvoc.files.arrays import Arrays, nest, part
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.lexicon import Lexicon
from crossvoc.transformers.plugin import (
    BatchTransformer,
    Edge,
    Evidence,
    Reasons,
    by_thesaurus,
    counted_before,
    taught_pairs,
)
from crossvoc.transformers.word_similarity import similar_words

NEIGHBOURS, SHARPNESS = 40, 3
FAR = 0.05  # neighbours whose votes add up to this are trusted by half
PROPOSED = 55
CLASSES, NAMES = 0.6, 0.3  # their lengths in a record's vector, beside 1 for its words
POSTINGS = 700  # records of a term, where it weighs most; the others cost time, and are seldom near
CONCEPT_RECORDS = 400  # more records of a common concept change its words little, at a cost
WORDS = 100  # that concepts map to


class Neighbourhood(Stored):
    """An inverted index of the records that carry one thesaurus."""

    subjects = matrix_field()
    """Those records by their concepts."""
    keys = array_field()
    postings = matrix_field()
    """Terms by those records."""

    @classmethod
    def of(cls, matrices: Matrices, to: Scheme, old: Self | None) -> Self:
        """The `old` index with the uncounted records added or removed."""
        (batch, signs), span = matrices.uncounted, matrices.space.span(to)
        subjects, change = sparse.cut(batch["subjects"], span), matrices.change
        new = np.flatnonzero(sparse.sizes(subjects) * signs > 0)
        keys, subjects = (change.added.keys if change else matrices.keys)[new], subjects[new]
        postings = sparse.transposed(_vectors(batch, span)[new])
        if old and change:
            kept = np.flatnonzero(~np.isin(old.keys, change.removed.keys))
            keys = np.append(old.keys[kept], keys)
            subjects = sparse.vstack([old.subjects[kept], subjects])
            postings = sparse.hstack([old.postings[:, kept], postings])
        postings = sparse.strongest_in_rows(postings, matrices.budget(to, POSTINGS))
        return cls.from_fields(subjects=subjects, keys=keys, postings=postings)


class Similarity(BatchTransformer[Neighbourhood]):
    name, trust, tables_type = "similarity", 0.7, Neighbourhood
    incremental, strongest_reason = True, 0.25

    @staticmethod
    def learn(matrices: Matrices, thesauri: Thesauri, earlier: Arrays) -> Arrays:
        tables = {
            to: Neighbourhood.of(matrices, to, counted_before(Neighbourhood, matrices, earlier, to))
            for to in matrices.indexed_thesauri
        }
        words = {} if matrices.holds_out else similar_words(matrices, part(earlier, "words")).arrays
        return {**by_thesaurus(tables), **nest(words=words)}

    def edges(self) -> Iterator[Edge]:
        for source, target, trust, *_ in taught_pairs(self.matrices):
            yield Edge(source, target, 0.6 * trust, inferred=True)
            if language_of(source):
                yield Edge(target, source, 0.7 * trust)
        yield from self._lexicon.edges(self.matrices.space, 0.8)

    def scores(self, batch: Batch, to: Scheme) -> Matrix:
        votes = _votes(self._nearest(batch, to))
        return sparse.top_product(
            votes, self.tables(to).subjects, self.matrices.budget(to, PROPOSED)
        )

    def evidence(self, batch: Batch, candidates: Cells, to: Scheme) -> Evidence:
        near, subjects = self._nearest(batch, to), self.tables(to).subjects
        entries, _, cells = candidates.overlaps(sparse.row_numbers(near), subjects, near.indices)
        votes = np.sqrt(candidates.sums_and_maxima(cells, _votes(near).data[entries])[0])
        sums, nearest = np.sqrt(candidates.sums_and_maxima(cells, near.data[entries]))
        return {"votes": votes, "behind": candidates.behind(votes), "sum": sums, "nearest": nearest}

    def reasons(self, batch: Batch, candidates: Cells, to: Scheme) -> Reasons:
        near, subjects = self._nearest(batch, to), self.tables(to).subjects
        voters = candidates.products(sparse.binary(near), subjects)[0]
        votes = candidates.products(_votes(near), subjects)[0]
        return Reasons(
            votes * self.strongest_reason, np.full(len(votes), -1), voters, "similar records"
        )

    def map(self, vector: TermVector, to: Scheme) -> TermVector:
        matrices, space = self.matrices, self.matrices.space
        if not language_of(to):
            return super().map(vector, to)
        if language_of(vector.scheme):
            return self._lexicon.translated(space, vector, to, self.name)
        concepts = space.sparse(vector)
        shared_out = concepts.times(1 / (matrices.df[concepts.at] + 1))
        rows = sparse.summed(matrices.postings, shared_out).strongest(CONCEPT_RECORDS)
        words = sparse.summed(matrices.words, rows).within(space.span(to))
        found = matrices.telling(words).strongest(WORDS).unit()
        holders = Sparse.of(matrices.words[rows.at].indices).get(found.at)
        return space.vector(to, found, self.name, [vector.whole()] * len(found.at), holders)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(part(self.learned, "words"))

    def _nearest(self, batch: Batch, to: Scheme) -> Matrix:
        """Rows by training records: the cosines of the nearest."""

        def search() -> Matrix:
            vectors = _vectors(batch, self.matrices.space.span(to))
            return sparse.top_product(vectors, self.tables(to).postings, NEIGHBOURS)

        return batch.once((self.name, to), search)


def _vectors(batch: Batch, hidden: range) -> Matrix:
    """Each row's unit vector of words, authors, and the subjects outside some columns."""
    classes = sparse.unit_rows(sparse.outside(batch.unit_classes, hidden))
    names = sparse.scaled(batch.unit(batch["names"]), NAMES)
    return sparse.unit_rows(sparse.total(batch.unit_words, sparse.scaled(classes, CLASSES), names))


def _votes(cosines: Matrix) -> Matrix:
    """Each neighbour's share of its row's cubed cosines."""
    powers = cosines.data**SHARPNESS + sparse.TINY
    totals = sparse.by_row(cosines, powers) + FAR
    return sparse.with_values(cosines, powers / totals.repeat(sparse.sizes(cosines)))
