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
from crossvoc.core_vectors.sparse import Mask, Matrix, Sparse
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field, part_field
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
PROPOSED = {"all": 40, "title": 15}
CLASSES, NAMES = 0.6, 0.3  # their lengths in a record's vector, beside 1 for its words
POSTINGS = 700  # records of a term, where it weighs most; the others cost time, and are seldom near
PROFILE_TERMS = 150  # of each concept
CONCEPT_RECORDS = 400  # more records of a common concept change its words little, at a cost
WORDS = 100  # that concepts map to


class Profiles(Stored):
    """Terms by concepts: the unit sum of each concept's records."""

    weights = matrix_field()
    lengths = array_field()

    @classmethod
    def of(
        cls, members: Matrix, vectors: Matrix, before: Self | None, terms: Mask, concepts: Mask
    ) -> Self:
        """`members @ vectors` added to `before`, for the terms and concepts that records have.

        The idf has moved since a record was added, so subtracting it leaves a remainder.
        """
        old = (
            sparse.scale_rows(sparse.transposed(before.weights), before.lengths) if before else None
        )
        sums = sparse.top_sum(old, members, vectors, PROFILE_TERMS)
        sums = sparse.scale_rows(sparse.scale_columns(sums, terms), concepts)
        lengths = np.sqrt(sparse.by_row(sums, sums.data**2))
        return cls.from_fields(weights=sparse.transposed(sparse.unit_rows(sums)), lengths=lengths)


class Neighbourhood(Stored):
    """An inverted index of the records that carry one thesaurus, and its concepts' centroids."""

    subjects = matrix_field()
    """The records that carry the thesaurus, by their concepts."""
    keys = array_field()
    all = matrix_field()
    """Terms by those records."""
    title = matrix_field()
    word_profiles = part_field(Profiles)
    title_profiles = part_field(Profiles)
    class_profiles = part_field(Profiles)

    @classmethod
    def of(cls, matrices: Matrices, to: Scheme, old: Self | None) -> Self:
        """The `old` tables with the uncounted records added or removed."""
        (batch, signs), span = matrices.uncounted, matrices.space.span(to)
        subjects = sparse.cut(batch["subjects"], span)
        members = sparse.transposed(sparse.scale_rows(subjects, signs))
        words, title = batch.unit_words, batch.unit_title
        classes = sparse.unit_rows(batch.unit_classes - sparse.within(batch.unit_classes, span))
        new = np.flatnonzero(sparse.sizes(subjects) * signs > 0)
        change, subjects = matrices.change, subjects[new]
        keys = (change.added.keys if change else matrices.keys)[new]
        kept = ~np.isin(old.keys if old else [], change.removed.keys if change else [])
        whole = _whole(words[new], classes[new], batch.unit(batch["names"][new]))

        def postings(vectors: Matrix, before: Matrix | None) -> Matrix:
            own = sparse.transposed(vectors)
            own = own if before is None else sparse.hstack([before[:, np.flatnonzero(kept)], own])
            return sparse.strongest_in_rows(own, POSTINGS)

        def profiles(vectors: Matrix, before: Profiles | None) -> Arrays:
            in_records = matrices.batch_df > 0, matrices.df[span.start : span.stop] > 0
            return Profiles.of(members, vectors, before, *in_records).arrays

        return cls.from_fields(
            subjects=sparse.vstack([old.subjects[kept], subjects]) if old else subjects,
            keys=np.append(old.keys[kept], keys) if old else keys,
            all=postings(whole, old.all if old else None),
            title=postings(title[new], old.title if old else None),
            word_profiles=profiles(words, old.word_profiles if old else None),
            title_profiles=profiles(title, old.title_profiles if old else None),
            class_profiles=profiles(classes, old.class_profiles if old else None),
        )


class Similarity(BatchTransformer[Neighbourhood]):
    name, trust, tables_type = "similarity", 0.7, Neighbourhood
    incremental, strongest_reason = True, 0.25

    @staticmethod
    def learn(matrices: Matrices, thesauri: Thesauri, earlier: Arrays) -> Arrays:
        if matrices.is_unchanged:
            return earlier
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
        subjects = self.tables(to).subjects
        votes = (
            sparse.scaled(
                sparse.top_product(_votes(self._nearest(batch, to, view)), subjects, count), share
            )
            for (view, count), share in zip(PROPOSED.items(), (0.8, 0.2), strict=True)
        )
        return sparse.total(*votes)

    def evidence(self, batch: Batch, candidates: Cells, to: Scheme) -> Evidence:
        tables, found = self.tables(to), Evidence()
        for view in PROPOSED:
            near = self._nearest(batch, to, view)
            entries, _, cells = candidates.overlaps(
                sparse.row_numbers(near), tables.subjects, near.indices
            )
            found[f"{view}.votes"] = candidates.sums_and_maxima(cells, _votes(near).data[entries])[
                0
            ]
            found[f"{view}.sum"], found[f"{view}.nearest"] = candidates.sums_and_maxima(
                cells, near.data[entries]
            )
        found["words.profile"] = candidates.products(
            batch.unit_words, tables.word_profiles.weights
        )[0]
        found["title.profile"] = candidates.products(
            batch.unit_title, tables.title_profiles.weights
        )[0]
        found["classes.profile"] = candidates.products(
            _classes(batch), tables.class_profiles.weights
        )[0]
        found = {name: np.sqrt(values) for name, values in found.items()}
        relative = (name for name in found if name.endswith(("votes", "profile")))
        return found | {f"{name}.behind": candidates.behind(found[name]) for name in relative}

    def reasons(self, batch: Batch, candidates: Cells, to: Scheme) -> Reasons:
        near, subjects = self._nearest(batch, to, "all"), self.tables(to).subjects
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

    def _nearest(self, batch: Batch, to: Scheme, view: str) -> Matrix:
        """Rows by training records: the cosines of the nearest."""

        def search() -> Matrix:
            if view == "title":
                return sparse.top_product(batch.unit_title, self.tables(to).title, NEIGHBOURS)
            vectors = _whole(batch.unit_words, _classes(batch), batch.unit(batch["names"]))
            return sparse.top_product(vectors, self.tables(to).all, NEIGHBOURS)

        return batch.once((self.name, to, view), search)


def _classes(batch: Batch) -> Matrix:
    return sparse.unit_rows(batch.unit_classes)


def _whole(words: Matrix, classes: Matrix, names: Matrix) -> Matrix:
    """Each record's unit vector of words, classes and authors together."""
    parts = words, sparse.scaled(classes, CLASSES), sparse.scaled(names, NAMES)
    return sparse.unit_rows(sparse.total(*parts))


def _votes(cosines: Matrix) -> Matrix:
    """Each neighbour's share of its row's cubed cosines."""
    powers = cosines.data**SHARPNESS + sparse.TINY
    totals = sparse.by_row(cosines, powers) + FAR
    return sparse.with_values(cosines, powers / totals.repeat(sparse.sizes(cosines)))
