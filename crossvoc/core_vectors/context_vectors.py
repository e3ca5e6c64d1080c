"""Context vectors: a term is the sum of the index vectors of its contexts.

The contexts are the records that hold it (DOR, document occurrence representation) or the terms
around it (TCOR, term co-occurrence representation); see Carrillo, Eliasmith and López (2008).

All the vectors together would be a dense array of terms x dimension, gigabytes for a catalogue.
They are linear in the counts, so only sparse counts are kept, and multiplied out on demand.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.random_indexing import IndexVectors, Vectors
from crossvoc.core_vectors.sparse import Floats, Matrix, Places
from crossvoc.core_vectors.stored import Stored, array_field, flatten, matrix_field
from crossvoc.core_vectors.vocabulary import Hashes
from crossvoc.files.arrays import part

BLOCK_CELLS = 1 << 24  # dense cells at work at once; larger blocks are fewer, and take more memory
FEW_SUMS = 200  # up to here, a sum at a time is quicker than a pass over all the dimensions
KEPT_CELLS = 1 << 25  # for the commonest terms' vectors: 128 MB, which spare queries their counts
LEAST_LENGTH = 1e-5  # a shorter vector is what rounding left of a term with no context
DENSE_SHARE = 0.05  # a matrix that is fuller than this multiplies quicker as a dense one


class ContextVectors(Stored):
    """The rows of `near @ through @ index.matrix(hashes)`, one for each term.

    >>> index = IndexVectors(dimension=8, nonzeros=2)
    >>> counts = sp.csr_array([[2, 0], [1, 1]])  # records x terms
    >>> records = np.array([1, 2], np.uint64)
    >>> first, second = index.matrix(records).toarray()
    >>> vectors = ContextVectors.dor(counts, records, index).of(np.array([0, 1]))
    >>> np.array_equal(vectors, [2 * first + second, second])
    True
    """

    near = matrix_field()
    through = matrix_field()
    hashes = array_field()
    """Of the contexts."""

    @classmethod
    def dor(cls, counts: Matrix, record_hashes: Hashes, index: IndexVectors) -> Self:
        """Each use of a term adds its record's index vector. `counts` is records x terms."""
        return cls._of(counts.T.tocsr(), _identity(len(record_hashes)), record_hashes, index)

    @classmethod
    def tcor(cls, counts: Matrix, term_hashes: Hashes, index: IndexVectors) -> Self:
        """Each use of a term adds the index vectors of all uses of other terms in its record."""
        itself = sp.diags_array(counts.power(2).sum(axis=0), dtype=np.float32)
        near = sp.csr_array(sp.hstack([counts.T.tocsr(), -itself.tocsr()], format="csr"))
        through = sparse.vstack([counts, _identity(len(term_hashes))])
        return cls._of(near, through, term_hashes, index)

    @classmethod
    def windowed_tcor(cls, neighbours: Matrix, term_hashes: Hashes, index: IndexVectors) -> Self:
        """Each use of a term adds the index vectors of other terms near it; see `neighbours`."""
        return cls._of(neighbours, _identity(len(term_hashes)), term_hashes, index)

    @classmethod
    def _of(cls, near: Matrix, through: Matrix, hashes: Hashes, index: IndexVectors) -> Self:
        return cls.from_fields(
            near=near.astype(np.float32),
            through=through.astype(np.float32),
            hashes=hashes,
            index=np.array([index.dimension, index.nonzeros, index.seed], np.int64),
        )

    @cached_property
    def index(self) -> IndexVectors:
        return IndexVectors(*self.arrays["index"].tolist())

    def __len__(self) -> int:
        return self.near.shape[0]

    def of(self, terms: Places) -> Vectors:
        """The vectors of these terms, one in each row."""
        return self.sums(sparse.matrix(np.arange(len(terms)), terms, 1, (len(terms), len(self))))

    def sums(self, weights: Matrix) -> Vectors:
        """For each row of term weights, the weighted sum of the terms' vectors."""
        weights = weights.astype(np.float32, copy=False)
        sums = np.zeros((weights.shape[0], self.index.dimension), np.float32)
        if len(sums) <= FEW_SUMS:
            for number in range(len(sums)):
                contexts = sparse.row(weights, number)
                for factor in self.near, self.through:
                    contexts = _product(contexts, factor)
                sums[number] = self.index.sum(self.hashes[contexts.at], contexts.values)
        else:
            used = np.flatnonzero(sparse.frequencies(weights))
            weights = weights[:, used]
            for dimensions, block in self._blocks(used):
                sums[:, dimensions] = weights @ block
        return sums

    def lengths(self, terms: Places) -> Floats:
        """The Euclidean lengths of these terms' vectors."""
        squares = np.zeros(len(terms))
        for _, block in self._blocks(terms):
            squares += np.einsum("ij,ij->i", block, block, dtype=np.float64)
        return np.sqrt(squares)

    def _blocks(self, terms: Places) -> Iterator[tuple[slice, Vectors]]:
        """These terms' vectors, a few dimensions at a time."""
        near = self.near[terms]
        links = np.flatnonzero(sparse.frequencies(near))
        near = near[:, links]
        through, index_vectors = self.through[links], self.index.matrix(self.hashes).tocsc()
        width = max(1, BLOCK_CELLS // max(*near.shape, 1))
        for start in range(0, self.index.dimension, width):
            dimensions = slice(start, start + width)
            linked = through @ index_vectors[:, dimensions].tocsr()
            if linked.nnz > DENSE_SHARE * linked.shape[0] * linked.shape[1]:
                yield dimensions, near @ linked.toarray()
            else:
                yield dimensions, (near @ linked).toarray()


class UnitContextVectors(Stored):
    """Context vectors of length 1, made once and saved, so that a query's sum takes no time.

    At their natural lengths the commonest terms drown all others, whatever their idf.
    """

    scales = array_field()
    kept_terms = array_field()
    kept = array_field()
    """In full, the vectors that would take longest to multiply out."""

    @classmethod
    def of(cls, vectors: ContextVectors) -> Self:
        dimension = vectors.index.dimension
        used = np.flatnonzero(sparse.sizes(vectors.near))
        scales = np.zeros(len(vectors), np.float32)
        lengths = vectors.lengths(used)
        scales[used] = (lengths > LEAST_LENGTH) / (lengths + sparse.TINY)
        work = sparse.binary(vectors.near) @ sparse.sizes(vectors.through) * vectors.index.nonzeros
        kept_terms = np.sort(sparse.top(work - dimension, KEPT_CELLS // dimension))
        kept = vectors.of(kept_terms)
        kept *= scales[kept_terms, None]
        scales[kept_terms] = 0
        rest = flatten({"near": sparse.scale_rows(vectors.near, scales > 0)})
        return cls.from_fields(
            rest={**vectors.arrays, **rest}, scales=scales, kept_terms=kept_terms, kept=kept
        )

    @cached_property
    def _rest(self) -> ContextVectors:
        return ContextVectors(part(self.arrays, "rest"))

    def sums(self, weights: Matrix) -> Vectors:
        """For each row of term weights, the weighted sum of the terms' vectors."""
        sums = self._rest.sums(sparse.scale_columns(weights, self.scales))
        sums += weights.astype(np.float32, copy=False)[:, self.kept_terms] @ self.kept
        return sums


def neighbours(terms: Places, records: Places, window: int, vocabulary: int) -> Matrix:
    """How often each term stands at most `window` places from each other one.

    `terms` is the running text of all records, and `records` says whose each place is.

    >>> neighbours(np.array([0, 1, 2, 0]), np.array([7, 7, 7, 8]), 1, 3).toarray().tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]]
    """
    shape = vocabulary, vocabulary
    before = sparse.matrix([], [], 1, shape)
    for gap in range(1, min(window + 1, len(terms))):
        left, right = terms[:-gap], terms[gap:]
        pairs = (records[:-gap] == records[gap:]) & (left != right)
        before = before + sparse.matrix(left[pairs], right[pairs], 1, shape)
    return sp.csr_array(before + before.T)


def _identity(size: int) -> Matrix:
    return sparse.matrix(np.arange(size), np.arange(size), 1, (size, size))


def _product(vector: sparse.Sparse, m: Matrix) -> sparse.Sparse:
    full = sparse.summed_in_full(m, vector)
    at = np.flatnonzero(full != 0)
    return sparse.Sparse(at, full[at])
