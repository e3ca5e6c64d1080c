"""Dense vectors of records, kept at one byte for each dimension."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from crossvoc.core_vectors.hrr import normalise
from crossvoc.core_vectors.random_indexing import Vectors
from crossvoc.core_vectors.sparse import TINY, Floats, Places
from crossvoc.core_vectors.stored import Stored, array_field


class CompactVectors(Stored):
    """The directions of vectors, quantised so that a cosine is off by about .001.

    >>> vectors = CompactVectors.of([np.array([[3.0, 4.0], [0.0, 2.0]])], 2, dimension=2)
    >>> print(vectors.cosines(np.array([1.0, 0.0]), np.array([0, 1])).round(2))
    [0.6 0. ]
    """

    codes = array_field()
    lengths = array_field()

    @classmethod
    def of(cls, batches: Iterable[Vectors], count: int, dimension: int) -> Self:
        """Quantise `count` vectors in batches, so that they are never all in memory as floats."""
        codes, lengths = np.zeros((count, dimension), np.int8), np.zeros(count, np.float32)
        done = 0
        for batch in batches:
            for vector in batch:
                rounded = np.rint(vector * (127 / (np.abs(vector).max() + TINY)))
                codes[done], lengths[done] = rounded, np.linalg.norm(rounded)
                done += 1
        if done != count:
            raise ValueError(f"expected {count} vectors, not {done}")
        return cls.from_fields(codes=codes, lengths=lengths)

    def cosines(self, query: Floats, rows: Places | slice = slice(None)) -> Floats:
        """The cosine of the query with each of these rows; 0 where either is empty."""
        products = np.einsum("ij,j->i", self.codes[rows], normalise(query).astype(np.float32))
        cosines: Floats = products / (self.lengths[rows] + TINY)
        return cosines
