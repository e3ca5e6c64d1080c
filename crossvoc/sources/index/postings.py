"""What ranking needs of the searched records: postings, and each record's own vector."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.batch import tf_idf
from crossvoc.core_vectors.matrices import Matrices, with_parts
from crossvoc.core_vectors.sparse import Floats, Mask, Matrix, Places
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field
from crossvoc.core_vectors.tokens import Tokens

TITLE_WEIGHT = 2.0  # beside 1 for the text; more favours short titles over full treatments
LEAD_WEIGHT, LEAD_WORDS = 2.0, 50  # added for the first word of an untitled text, and fading
IN_A_COMPOUND = 0.3  # what a word counts for as the part of a compound
TELLING_TERMS = 100  # of a record's vector; more change its cosines little
SUBJECTS = 0.3  # the length of a record's subjects in its vector, beside 1 for its words


class InvertedIndex(Stored):
    postings = matrix_field()
    """Terms by records. For a word, its count; negative if it stands only in compounds.

    For a concept, 1 if it was assigned, and otherwise its inferred probability.
    """
    lengths = array_field()
    languages = array_field()
    """The language of each record's title or text, as a place in the space's schemes."""
    vectors = matrix_field()
    """Records by words and assigned subjects, as unit tf-idf vectors."""
    is_series = array_field()
    totals = array_field()
    """For each scheme the number of records that have it, and last the number of all words."""

    @classmethod
    def of(
        cls,
        titles: Matrix,
        texts: Matrix,
        names: Matrix,
        subjects: Matrix,
        is_series: Mask,
        matrices: Matrices,
    ) -> Self:
        """From counts of words in their own languages, and the subjects' probabilities."""
        return cls._joined(
            [_rows(titles, texts, names, subjects, matrices, sparse.scaled(titles, 0))], is_series
        )

    @classmethod
    def of_tokens(
        cls, collections: Sequence[Tokens], subjects: Matrix, is_series: Mask, matrices: Matrices
    ) -> Self:
        def block(place: tuple[Tokens, Places, int]) -> _IndexBlock:
            tokens, rows, start = place
            own, counts = tokens.select(rows), matrices.space.counts
            own = own.compacted() if len(rows) < len(tokens) else own
            words = counts(own, "title"), counts(own, "text", "table"), counts(own, "author")
            return _rows(
                *words, sparse.rows(subjects, start + rows), matrices, _leads(own, matrices)
            )

        collections = collections or [Tokens.of(())]
        starts = accumulate(map(len, collections), initial=0)
        places = [
            (t, rows, n) for t, n in zip(collections, starts, strict=False) for rows in t.blocks()
        ]
        return cls._joined(list(map(block, places)), is_series)

    @classmethod
    def _joined(cls, blocks: list["_IndexBlock"], is_series: Mask) -> Self:
        terms, vectors, lengths, languages, totals = zip(*blocks, strict=True)
        blocks.clear()  # so that each matrix is freed as soon as it is copied
        whole = sparse.vstack(terms)
        del terms
        whole = sparse.transposed(whole)
        return cls.from_fields(
            postings=whole,
            lengths=np.concatenate(lengths),
            languages=np.concatenate(languages),
            vectors=sparse.vstack(vectors),
            is_series=is_series,
            totals=np.sum(totals, axis=0),
        )

    @cached_property
    def has_series(self) -> bool:
        return bool(self.is_series.any())

    def __len__(self) -> int:
        return len(self.lengths)


class _IndexBlock(NamedTuple):
    """The fields of an `InvertedIndex` for some records, with the postings still by record."""

    terms: Matrix
    vectors: Matrix
    lengths: Floats
    languages: Places
    totals: Floats


def _leads(tokens: Tokens, matrices: Matrices) -> Matrix:
    """What the first words of a text count more, if it has no title to say its subject."""
    numbers, starts = tokens.field("text")
    sizes = np.minimum(np.diff(starts), LEAD_WORDS) * (tokens.openings > 0)
    columns = matrices.space.places(tokens.hashes)[numbers[sparse.ranges(starts[:-1], sizes)]]
    weights = LEAD_WEIGHT * (1 - sparse.ranges(0 * sizes, sizes) / LEAD_WORDS)
    rows, kept = np.arange(len(tokens)).repeat(sizes), columns >= 0
    return sparse.matrix(
        rows[kept], columns[kept], weights[kept], (len(tokens), matrices.space.width)
    )


def _rows(
    titles: Matrix,
    texts: Matrix,
    names: Matrix,
    subjects: Matrix,
    matrices: Matrices,
    leads: Matrix,
) -> _IndexBlock:
    space = matrices.space
    prose = sparse.total(sparse.scaled(titles, TITLE_WEIGHT), texts, leads)
    own = sparse.total(prose, names)
    counts = sparse.total(own, sparse.scaled(sparse.product(prose, space.parts), IN_A_COMPOUND))
    signed = sparse.total(sparse.scaled(sparse.binary(own) * counts, 2), sparse.scaled(counts, -1))
    has = np.zeros((own.shape[0], len(space.schemes) + 1), bool)
    has[sparse.row_numbers(prose), space.scheme_numbers(prose.indices)] = True
    lengths = sparse.by_row(titles, titles.data) + sparse.by_row(texts, texts.data)
    words = tf_idf(with_parts(space, sparse.total(prose, titles)), matrices.idf)
    assigned = tf_idf(sparse.with_values(subjects, subjects.data == 1), matrices.idf)
    vectors = sparse.total(
        sparse.strongest_in_rows(words, TELLING_TERMS), sparse.scaled(assigned, SUBJECTS)
    )
    return _IndexBlock(
        sparse.total(signed, subjects),
        sparse.unit_rows(vectors),
        lengths,
        has.argmax(axis=1).astype(np.int16),
        np.append(has.sum(axis=0), lengths.sum()),
    )
