"""Sparse products that are wanted only at the filled cells of another matrix."""

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Matrix, Places

SIEVE = 4096  # bytes for each row; more let fewer absent cells through, and fit the cache less


class Cells:
    """The filled cells of a matrix, such as the (record, concept) pairs that are candidates.

    >>> cells = Cells(sparse.matrix([0, 0], [0, 2], 1, (1, 3)))
    >>> a = sparse.matrix([0, 0], [0, 1], [1, 2], (1, 2))
    >>> b = sparse.matrix([0, 0, 1, 1], [1, 2, 0, 2], [5, 3, 4, 1], (2, 3))
    >>> [each.tolist() for each in cells.products(a, b)]
    [[8.0, 5.0], [8.0, 3.0]]
    """

    def __init__(self, m: Matrix) -> None:
        self.matrix = m = m if m.has_sorted_indices else m.sorted_indices()
        self.rows, self.columns = sparse.row_numbers(m), m.indices
        self._keys = np.append((self.rows.astype(np.int64) << 32) + self.columns, 1 << 62)
        self._sieve = np.zeros(m.shape[0] * SIEVE, bool)
        self._sieve[self.rows * SIEVE + (self.columns & (SIEVE - 1))] = True

    def __len__(self) -> int:
        return len(self.rows)

    def overlaps(self, rows: Places, table: Matrix, picks: Places) -> tuple[Places, Floats, Places]:
        """For each i, the columns that row `rows[i]` shares with row `picks[i]` of `table`.

        Gives the place in `rows`, the table's value and the cell, for each such column.
        """
        picked = sparse.rows(table, picks)
        holes = (rows.astype(np.intp) * SIEVE).repeat(sparse.sizes(picked))
        holes += picked.indices & (SIEVE - 1)
        passed = self._sieve.take(holes).nonzero()[0]
        owners = sparse.row_numbers(picked).take(passed)
        keys = (holes.take(passed) // SIEVE << 32) + picked.indices.take(passed)
        cells = self._keys.searchsorted(keys)
        found = (self._keys.take(cells) == keys).nonzero()[0]
        return owners.take(found), picked.data.take(passed.take(found)), cells.take(found)

    def products(self, a: Matrix, b: Matrix) -> tuple[Floats, Floats]:
        """`a @ b` at each cell, and the largest of its summands."""
        entries, values, cells = self.overlaps(sparse.row_numbers(a), b, a.indices)
        return self.sums_and_maxima(cells, values * a.data.take(entries))

    def sums_and_maxima(self, cells: Places, values: Floats) -> tuple[Floats, Floats]:
        """Of the values that fall to each cell."""
        sums, largest = np.zeros((2, len(self)), np.float32)
        np.add.at(sums, cells, values)
        np.maximum.at(largest, cells, values)
        return sums, largest

    def values_of(self, m: Matrix) -> Floats:
        """The value of another matrix at each cell."""
        every = np.arange(m.shape[0], dtype=np.int32)
        _, values, cells = self.overlaps(every, m, every)
        found = np.zeros(len(self), np.float32)
        found[cells] = values
        return found

    def of_row(self, values: Floats, how: np.ufunc = np.add) -> Floats:
        """For each cell, the sum (or another reduction) of the values in its row."""
        return sparse.by_row(self.matrix, values, how)[self.rows]

    def behind(self, values: Floats) -> Floats:
        """How far each value is below the best in its row."""
        return self.of_row(values, np.maximum) - values
