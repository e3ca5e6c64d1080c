"""Sparse products that are wanted only at the filled cells of another matrix."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Mask, Matrix, Places

# From so many entries on, in all and for each row, a lookup table is quicker than binary search.
MANY, MANY_OF_A_ROW = 10_000, 150
# The last bits of a column: a table of them rules out most entries before the binary search.
SIEVE = (1 << 13) - 1
_EMPTY = sparse.matrix([], [], 1, (0, 0))


class Cells:
    """The filled cells of a matrix, such as the (record, concept) pairs that are candidates.

    >>> cells = Cells(sparse.matrix([0, 0], [0, 2], 1, (1, 3)))
    >>> a = sparse.matrix([0, 0], [0, 1], [1, 2], (1, 2))
    >>> b = sparse.matrix([0, 0, 1, 1], [1, 2, 0, 2], [5, 3, 4, 1], (2, 3))
    >>> [each.tolist() for each in cells.products(a, b)]
    [[8.0, 5.0], [8.0, 3.0]]
    """

    def __init__(self, m: Matrix) -> None:
        self.matrix = m = sparse.with_sorted_columns(m)
        self.rows, self.columns = sparse.row_numbers(m), m.indices
        self._is_one_row = len(m.indptr) == 2

    def __len__(self) -> int:
        return len(self.rows)

    def overlaps(self, rows: Places, table: Matrix, picks: Places) -> tuple[Places, Floats, Places]:
        """For each i, the columns that row `rows[i]` shares with row `picks[i]` of `table`.

        Gives the place in `rows`, the table's value and the cell, for each such column.
        """
        return self._shared(
            rows, sparse.rows(table, picks) if len(picks) and len(self.rows) else _EMPTY
        )

    def _shared(self, rows: Places, picked: Matrix) -> tuple[Places, Floats, Places]:
        """As `overlaps`, for the rows of the table that were picked."""
        if not (len(picked.data) and len(self.rows)):
            return self.rows[:0], picked.data[:0], self.rows[:0]
        if len(picked.data) < MANY + MANY_OF_A_ROW * len(self.matrix.indptr):
            near = self._sieve.take(picked.indices & SIEVE).nonzero()[0]
            owners = picked.indptr[1:].searchsorted(near.astype(np.int32), "right")
            keys = self._key(rows.take(owners), picked.indices.take(near))
            cells = self._keys.searchsorted(keys)
            found = (self._keys.take(cells, mode="clip") == keys).nonzero()[0]
            return owners.take(found), picked.data.take(near.take(found)), cells.take(found)
        places = self._places(rows, picked)
        found = (places > 0).nonzero()[0]
        owners = picked.indptr.searchsorted(found.astype(np.int32), "right") - 1
        cells = self.matrix.indptr.take(rows).take(owners) + places.take(found) - 1
        return owners, picked.data.take(found), cells

    def _key(self, rows: Places, columns: Places) -> Places:
        """One number for each row and column, which sorts as the cells do."""
        return columns if self._is_one_row else (rows.astype(np.int64) << 32) + columns

    @cached_property
    def _keys(self) -> Places:
        return self._key(self.rows, self.columns)

    @cached_property
    def _sieve(self) -> Mask:
        """By the last bits of a column, whether a cell may have it."""
        sieve = np.zeros(SIEVE + 1, bool)
        sieve[self.columns & SIEVE] = True
        return sieve

    def _places(self, rows: Places, picked: Matrix) -> Places:
        """For each entry of `picked`, its place among the cells of its row, from 1; or else 0."""
        most, starts = sparse.sizes(self.matrix).max(), self.matrix.indptr.tolist()
        numbers = np.arange(1, most + 1, dtype=np.min_scalar_type(most))
        table, places = (np.zeros(n, numbers.dtype) for n in (self.matrix.shape[1], picked.nnz))
        runs, columns = np.flatnonzero(np.diff(rows, prepend=-1)), self.columns.astype(np.intp)
        ends = [*picked.indptr[runs].tolist(), picked.nnz]
        for row, (start, end) in zip(rows[runs].tolist(), pairwise(ends), strict=True):
            own = columns[starts[row] : starts[row + 1]]
            table[own] = numbers[: len(own)]
            table.take(picked.indices[start:end], out=places[start:end], mode="wrap")
            table[own] = 0
        return places

    def products(self, a: Matrix, b: Matrix) -> tuple[Floats, Floats]:
        """`a @ b` at each cell, and the largest of its summands."""
        entries, values, cells = self.overlaps(sparse.row_numbers(a), b, a.indices)
        return self.sums_and_maxima(cells, values * a.data.take(entries))

    def sums_and_maxima(self, cells: Places, values: Floats) -> tuple[Floats, Floats]:
        """Of the values that fall to each cell."""
        sums, largest = np.zeros((2, len(self)), np.float32)
        if len(cells):
            np.add.at(sums, cells, values)
            np.maximum.at(largest, cells, values)
        return sums, largest

    def values_of(self, m: Matrix) -> Floats:
        """The value of another matrix at each cell."""
        _, values, cells = self._shared(np.arange(len(m.indptr) - 1, dtype=np.int32), m)
        found = np.zeros(len(self), np.float32)
        found[cells] = values
        return found

    def of_row(self, values: Floats, how: np.ufunc = np.add) -> Floats:
        """For each cell, the sum (or another reduction) of the values in its row."""
        return sparse.by_row(self.matrix, values, how).take(self.rows)

    def behind(self, values: Floats) -> Floats:
        """How far each value is below the best in its row."""
        return self.of_row(values, np.maximum) - values
