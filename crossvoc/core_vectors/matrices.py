"""All that transformers learn from: the training records and the labels, as sparse matrices."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors import batch, bm25, sparse
from crossvoc.core_vectors.batch import PART_WEIGHT, TITLE_WEIGHT, Batch, Fields
from crossvoc.core_vectors.parallel import side_by_side
from crossvoc.core_vectors.sparse import Mask, Matrix, Places, Sparse
from crossvoc.core_vectors.stored import (
    Stored,
    array_field,
    flatten,
    matrices_in,
    matrix_field,
    part_field,
)
from crossvoc.core_vectors.term_space import TermSpace
from crossvoc.core_vectors.term_vector import Scheme, TermVector, language_of
from crossvoc.core_vectors.tokens import Description, Tokens
from crossvoc.files.arrays import Arrays, nest, part


class LabelKind(IntEnum):
    MAIN = 0
    """The preferred label in the thesaurus's commonest language."""
    PREFERRED = 1
    OTHER = 2


class Counts(NamedTuple):
    """Rows to learn from: as inference sees them, and with each word in its own language."""

    fields: Fields
    titles: Matrix
    texts: Matrix
    tables: Matrix

    @classmethod
    def of(cls, collections: Sequence[Tokens], space: TermSpace) -> "Counts":
        collections = collections or [Tokens.of(())]

        def own(field: str) -> Matrix:
            return sparse.vstack([space.counts(tokens, field) for tokens in collections])

        fields, counts = side_by_side(
            lambda: batch.joined([batch.counted(tokens, space) for tokens in collections]),
            lambda: list(map(own, ("title", "text", "table"))),
        )
        return cls(fields, *counts)

    @classmethod
    def unpacked(cls, arrays: Arrays) -> "Counts":
        return cls(matrices_in(part(arrays, "fields")), **matrices_in(part(arrays, "words")))

    def packed(self) -> Arrays:
        words = {"titles": self.titles, "texts": self.texts, "tables": self.tables}
        return nest(fields=flatten(self.fields), words=flatten(words))

    def select(self, rows: Places) -> "Counts":
        fields = {name: m[rows] for name, m in self.fields.items()}
        return Counts(fields, self.titles[rows], self.texts[rows], self.tables[rows])


class LabelMatrix(Stored):
    """The labels of all concepts, one in each row."""

    words = matrix_field()
    concepts = array_field()
    kinds = array_field()
    languages = array_field()
    """Places in the space's schemes."""
    of_concept = matrix_field()
    by_word = matrix_field()
    """Words by labels, with the word's share of the label."""
    of_subjects = matrix_field()
    """Concepts by the words of their preferred labels, as a `Batch` has them."""

    @classmethod
    def of(cls, labels: Counts, kinds: Places, space: TermSpace) -> "LabelMatrix":
        words, concepts = sparse.binary(labels.titles), labels.fields["subjects"].indices
        first = sparse.by_row(words, words.indices.astype(np.float32), np.minimum).astype(np.int32)
        preferred = sparse.matrix(
            concepts, range(len(kinds)), kinds != LabelKind.OTHER, (space.width, len(kinds))
        )
        preferred.eliminate_zeros()
        return cls.from_fields(
            words=words,
            concepts=concepts,
            kinds=kinds,
            languages=np.where(sparse.sizes(words), space.scheme_numbers(first), -1),
            of_concept=sparse.matrix(concepts, range(len(kinds)), 1, (space.width, len(kinds))),
            by_word=sparse.transposed(sparse.shares(words)),
            of_subjects=sparse.unit_rows(sparse.binary(preferred @ labels.fields["title"])),
        )

    def has_word(self, column: int | None) -> bool:
        return column is not None and bool(len(sparse.row(self.by_word, column).at))


class Matrices(Stored):
    """Training records and labels as sparse matrices, with document frequencies and idf.

    `of_scheme` is a scheme's records-by-terms matrix, and `space` numbers its columns.
    """

    space = part_field(TermSpace)
    labels = part_field(LabelMatrix)
    words = matrix_field()
    """Records by words: unit tf-idf vectors, with the parts of compounds."""
    subjects = matrix_field()
    postings = matrix_field()
    """Terms by records: BM25 weights for words, 1 for subjects."""
    df = array_field()
    """The number of records with each word or subject; compounds count for their parts."""
    idf = array_field()
    batch_idf = array_field()
    """As `idf`, for the columns of a `Batch`."""
    shared = array_field()
    """For each two schemes of the space, the number of records that have both."""

    records: Counts
    label_rows: Counts
    """These two are not stored. Only `learn` has them."""
    unseen: Mask
    """The records that were held out from an earlier round of learning. Only `learn` has it."""
    holds_out = False
    """Whether records are held out. What does not lead to a thesaurus need not be learned then."""

    @classmethod
    def of(cls, space: TermSpace, records: Counts, labels: Counts, kinds: Places) -> "Matrices":
        """`labels` has one row for each label: its words as title, and its concept as subject."""
        subjects = records.fields["subjects"]
        words = with_parts(space, TITLE_WEIGHT * records.titles + records.texts + records.tables)
        postings = sparse.transposed(bm25.weights(words) + subjects)
        df = sparse.sizes(postings).astype(np.float32)
        has = np.zeros((subjects.shape[0], len(space.schemes) + 1), np.float32)
        for m in words, subjects:
            has[sparse.row_numbers(m), space.scheme_numbers(m.indices)] = 1
        shared = (has.T @ has).astype(np.int64)
        # Rarity is judged among the records that have the term's scheme at all.
        among = np.where(shared.diagonal() > 0, shared.diagonal(), len(has))
        among = among.repeat(np.diff(space.arrays["bounds"], append=space.width))
        idf = np.log((among + 2) / (df + 1)).astype(np.float32)
        rows = Batch(records.fields, space, idf)
        seen = (rows.words, rows.classes, *(rows[f] for f in ("grams", "pairs", "names", "facts")))
        named = LabelMatrix.of(labels, kinds, space)
        matrices = cls.from_fields(
            space=space.arrays,
            labels=named.arrays,
            words=batch.tf_idf(words, idf),
            subjects=subjects,
            postings=postings,
            df=df,
            idf=idf,
            batch_idf=np.log((len(has) + 2) / (sum(map(sparse.frequencies, seen)) + 1)),
            shared=shared,
            label_languages={s: _languages(named, space.span(s)) for s in space.thesauri},
        )
        matrices.records, matrices.label_rows = records, labels
        matrices.unseen = np.zeros(len(matrices), bool)
        return matrices

    def __len__(self) -> int:
        return self.postings.shape[1]

    def batch(self, fields: Fields, asks: Mask | None = None) -> Batch:
        return Batch(fields, self.space, self.batch_idf, asks)

    def batch_of(self, *vectors: TermVector, asks: bool = False) -> Batch:
        """Texts, or sets of concepts, as a batch with a row for each."""

        def row(vector: TermVector) -> Description:
            if not (language := language_of(vector.scheme)):
                return Description(subjects={vector.scheme: [concept.id for concept in vector]})
            text = vector.text or " ".join(word.spelling for word in vector)
            return (
                Description(text, language) if asks else Description("", language, {language: text})
            )

        tokens = Tokens.of(list(map(row, vectors)))
        return self.batch(batch.counted(tokens, self.space), np.full(len(vectors), asks))

    @cached_property
    def training(self) -> Batch:
        """The training records as a batch. Only `learn` has it."""
        return self.batch(self.records.fields)

    def indexed(self, thesaurus: Scheme) -> tuple[Places, Matrix]:
        """The records that have subjects of a thesaurus, and those as columns counted from 0."""
        own = sparse.cut(self.subjects, self.space.span(thesaurus))
        rows = sparse.sizes(own).nonzero()[0]
        return rows, own[rows]

    def of_scheme(self, scheme: Scheme) -> Matrix:
        """1 where a record has a term of the scheme."""
        m = self.words if language_of(scheme) else self.subjects
        return sparse.binary(sparse.within(m, self.space.span(scheme)))

    def telling(self, profile: Sparse) -> Sparse:
        """The weights times (df + 20) ** -0.25, which favours terms that are rare elsewhere."""
        return profile.times((self.df[profile.at] + 20) ** np.float32(-0.25))

    def both(self, one: Scheme, other: Scheme) -> int:
        """The number of records that carry both schemes."""
        order = self.space.schemes
        known = one in order and other in order
        return int(self.shared[order.index(one), order.index(other)]) if known else 0

    def label_languages(self, thesaurus: Scheme) -> list[Scheme]:
        """The languages of a thesaurus's labels, that of the main labels first."""
        places = self.arrays.get(f"label_languages.{thesaurus}", np.zeros(0, int))
        return [self.space.schemes[place] for place in places.tolist()]

    @cached_property
    def indexed_thesauri(self) -> list[Scheme]:
        """The thesauri that training records carry: labelled ones first, then by entropy."""

        def rank(scheme: Scheme) -> tuple[bool, float]:
            span = self.space.span(scheme)
            counts = self.df[span.start : span.stop]
            labelled = np.diff(self.labels.of_concept.indptr[span.start : span.stop + 1]) > 0
            shares = counts[counts > 0] / counts.sum()
            return counts @ labelled <= counts.sum() / 2, float(shares @ np.log(shares))

        return sorted((s for s in self.space.thesauri if self.both(s, s)), key=rank)


def with_parts(space: TermSpace, words: Matrix) -> Matrix:
    return sparse.total(words, sparse.scaled(sparse.product(words, space.parts), PART_WEIGHT))


def _languages(labels: LabelMatrix, span: range) -> Places:
    own = (labels.concepts >= span.start) & (labels.concepts < span.stop) & (labels.languages >= 0)
    weights = 1 + own.sum() * (labels.kinds[own] == LabelKind.MAIN)
    return sparse.top(np.bincount(labels.languages[own], weights), len(weights))
