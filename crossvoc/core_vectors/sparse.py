"""The operations on sparse vectors and matrices that the rest is written in.

A query is a matrix of one row. So these avoid what scipy spends on each call whatever the size:
checks, and buffers as wide as the matrix.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike, NDArray

from crossvoc.files.arrays import Arrays

if TYPE_CHECKING:
    Matrix = sp.csr_array[Any, tuple[int, int]]
else:
    Matrix = sp.csr_array
Floats = NDArray[np.floating[Any]]
Places = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

TINY = np.float32(1e-9)  # keeps a division by an empty vector's length at zero
ROUNDING = np.float32(1e-3)  # a smaller sum is what is left of adding and subtracting the same
FEW_ENTRIES = 5000  # up to here numpy's sort is quicker than scipy's conversion
# Up to here one row at a time is quicker than sparse_dot_topn, which copies its input. The two
# choose differently among equal entries.
FEW_ROWS = 16
FEW_GATHERED = 10_000  # entries of chosen rows; scipy copies more than these quicker than numpy
LONG_ROW, FEW_LONG = 100, 100  # up to so many rows of so many entries are quickest copied whole
FEW_SORTED = 100  # needless entries that are sorted sooner than they are picked out
NEARLY_ALL = 0.95  # of the entries; listing those that go then takes less than those that stay
GROUPS_PER_ENTRY, LEAST_GROUPS = 10, 512  # more give a closer bound, and take longer to find it

_EMPTY = vars(sp.csr_array((0, 0)))


class Sparse(NamedTuple):
    """A vector, as its distinct places and their values."""

    at: Places
    values: Floats

    @classmethod
    def of(cls, at: ArrayLike = (), values: ArrayLike = 1.0) -> "Sparse":
        """The values of a repeated place are added.

        >>> Sparse.of([7, 2, 7], [1, 2, 3]).values.tolist()
        [2.0, 4.0]
        """
        at = np.asarray(at, np.int32)
        return cls(*_added(at, _filled(len(at), values)))

    @classmethod
    def sum(cls, vectors: Sequence["Sparse"]) -> "Sparse":
        if len(vectors) < 2:
            return vectors[0] if vectors else cls.of()
        return cls.of(*map(np.concatenate, zip(*vectors, strict=True)))

    def where(self, keep: NDArray[Any]) -> "Sparse":
        return Sparse(self.at[keep], self.values[keep])

    def within(self, span: range) -> "Sparse":
        return self.where((self.at >= span.start) & (self.at < span.stop))

    def strongest(self, count: int) -> "Sparse":
        return self.where(top(self.values, count))

    def times(self, factor: float | Floats) -> "Sparse":
        return Sparse(self.at, self.values * factor)

    def unit(self) -> "Sparse":
        return self.times(1 / float(np.sqrt(self.values @ self.values) + TINY))

    def shares(self) -> "Sparse":
        return self.times(1 / float(self.values.sum() + TINY))

    def get(self, at: Places) -> Floats:
        """The values at these places."""
        if not len(self.at):
            return np.zeros(len(at), np.float32)
        order = self.at.argsort()
        found = order.take(self.at.searchsorted(at, sorter=order), mode="clip")
        values: Floats = self.values[found] * (self.at[found] == at)
        return values


def _filled(size: int, values: ArrayLike) -> Floats:
    """As `np.full`, in a third of its time."""
    filled = np.empty(size, np.float32)
    filled[:] = values
    return filled


def _added(keys: Places, values: Floats) -> tuple[Places, Floats]:
    """The distinct keys in order, each with the sum of its values."""
    if len(keys) < 2:
        return keys, values
    order = keys.argsort()
    starts = _is_first(keys := keys.take(order)).nonzero()[0]
    return keys.take(starts), np.add.reduceat(values.take(order), starts)


def _is_first(ordered: NDArray[Any]) -> Mask:
    """For each value, whether it differs from the one before."""
    first = np.empty(len(ordered), bool)
    first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def unique(values: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, which hashes in several times as long as this sorts.

    >>> unique(np.array([7, 2, 7])).tolist()
    [2, 7]
    """
    values = np.sort(values)
    return values.compress(_is_first(values))


def top(values: NDArray[Any], count: int, least: float = 0) -> Places:
    """The places of the largest values above `least`, best first; of equals, the earlier."""
    if count and len(values) > 20 * max(GROUPS_PER_ENTRY * count, LEAST_GROUPS):
        least = max(least, np.nextafter(_bounds(values[None], count)[0, 0], -np.inf))
    at = (values > least).nonzero()[0]
    lowered = -values.take(at)
    if 0 < count < len(at) - FEW_SORTED:
        kept = (lowered <= np.partition(lowered, count - 1)[count - 1]).nonzero()[0]
        at, lowered = at.take(kept), lowered.take(kept)
    return at.take(lowered.argsort(kind="stable")[:count])


def top_in_rows(values: Floats, count: int) -> Matrix:
    """The `count` largest entries in each row of a dense array, without zeros.

    >>> top_in_rows(np.array([[1.0, 3, 2], [0, -1, 5]]), 2).toarray().tolist()
    [[0.0, 3.0, 2.0], [0.0, 0.0, 5.0]]
    """
    (rows, width), bounds = values.shape, _bounds(values, count)
    at = np.flatnonzero(values >= np.where(bounds, bounds, TINY))
    starts = at.searchsorted(np.arange(rows + 1) * width)
    return strongest_in_rows(
        compressed(values[divmod(at, width)], at % width, starts, width), count
    )


def _bounds(values: Floats, count: int) -> Floats:
    """For each row, a value that at least `count` of its entries reach, and seldom many more.

    It comes from the maxima of groups of columns, in a tenth of the time that selection takes.
    """
    rows, width = values.shape
    groups = min(width, max(GROUPS_PER_ENTRY * count, LEAST_GROUPS))
    maxima = values[:, : width - width % groups].reshape(rows, -1, groups).max(axis=1)
    rank = groups - min(count, groups)
    return np.partition(maxima, rank)[:, [rank]]


def compressed(data: Floats, indices: Places, starts: Places, width: int) -> Matrix:
    """From the three arrays of compressed rows. Nothing is copied or checked."""
    m = object.__new__(sp.csr_array)  # its constructor takes 20 times as long
    indices, starts = indices.astype(np.int32, copy=False), starts.astype(np.int32, copy=False)
    vars(m).update(
        _EMPTY, data=data, indices=indices, indptr=starts, _shape=(len(starts) - 1, int(width))
    )
    return m


def matrix(
    rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]
) -> Matrix:
    """From coordinates; the values of a repeated cell are added."""
    at = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = _filled(len(at[0]), values)
    if shape[0] == 1:
        keys, data = _added(at[1].copy(), data)
        return compressed(data, keys, np.array([0, len(keys)], np.int32), shape[1])
    if (len(data) > FEW_ENTRIES and shape[0] > FEW_ROWS * 4) or shape[0] > FEW_ENTRIES:
        return sp.csr_array((data, at), shape=shape)
    keys, data = _added((at[0].astype(np.int64) << 32) + at[1], data)
    return compressed(data, keys, keys.searchsorted(np.arange(shape[0] + 1) << 32), shape[1])


def stacked(vectors: Sequence[Sparse], width: int) -> Matrix:
    at, values = map(np.concatenate, zip(*vectors or [Sparse.of()], strict=True))
    starts = np.array([0, *accumulate(len(each.at) for each in vectors)])
    return compressed(values.astype(np.float32, copy=False), at, starts, width)


def with_sorted_columns(m: Matrix) -> Matrix:
    if m.has_sorted_indices:
        return m
    copy = compressed(m.data.copy(), m.indices.copy(), m.indptr, m.shape[1])
    copy.sort_indices()
    return copy


def row(m: Matrix, place: int | np.integer[Any]) -> Sparse:
    own = slice(m.indptr[place], m.indptr[place + 1])
    return Sparse(m.indices[own], m.data[own])


def rows(m: Matrix, places: Places) -> Matrix:
    """`m[places]`."""
    starts, counts, ends = _extents(m, places)
    if ends[-1] > LONG_ROW * len(places) and len(places) <= FEW_LONG:
        own = list(map(slice, starts.tolist(), (starts + counts).tolist()))
        data, indices = [m.data[at] for at in own], [m.indices[at] for at in own]
        return compressed(np.concatenate(data), np.concatenate(indices), ends, m.shape[1])
    if ends[-1] > FEW_GATHERED:
        return m[places]
    entries = _ranges(starts, counts, ends)
    return compressed(m.data.take(entries), m.indices.take(entries), ends, m.shape[1])


def with_rows(m: Matrix, places: Places, new: Matrix) -> Matrix:
    """With the rows of `new` in these places.

    >>> m = matrix([0, 1], [0, 0], 5, (2, 2))
    >>> with_rows(m, np.array([0]), matrix([0], [1], 7, (1, 2))).data
    array([7., 5.], dtype=float32)
    """
    order = np.arange(m.shape[0])
    order[places] = m.shape[0] + np.arange(len(places))
    return rows(vstack([m, new]), order) if len(places) else m


def _extents(m: Matrix, rows: Places) -> tuple[Places, Places, Places]:
    """Where these rows start, their sizes, and their bounds if they were laid end to end."""
    starts, ends = m.indptr.take(rows), np.zeros(len(rows) + 1, m.indptr.dtype)
    counts = m.indptr[1:].take(rows) - starts
    np.add.accumulate(counts, dtype=ends.dtype, out=ends[1:])  # `cumsum` would convert them
    return starts, counts, ends


def _ranges(starts: Places, lengths: Places, ends: Places) -> Places:
    places: Places = np.arange(ends[-1])
    places += (starts - ends[:-1]).repeat(lengths)
    return places


def sizes(m: Matrix) -> Places:
    """The number of entries in each row."""
    return m.indptr[1:] - m.indptr[:-1]


def row_numbers(m: Matrix) -> Places:
    """The row of each entry."""
    if len(m.indptr) == 2:
        return np.zeros(len(m.indices), np.int32)
    return np.arange(len(m.indptr) - 1, dtype=np.int32).repeat(sizes(m))


def cells(m: Matrix, rows: Places) -> tuple[Places, Places]:
    """For every entry of these rows: its place in `m.data`, and its row's place in `rows`."""
    starts, counts, ends = _extents(m, rows)
    return _ranges(starts, counts, ends), np.arange(len(rows), dtype=np.int32).repeat(counts)


def ranges(starts: Places, lengths: Places) -> Places:
    """Several ranges, end to end."""
    places: Places = (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    places += np.arange(len(places))
    return places


def compacted(m: Matrix) -> tuple[Places, Matrix]:
    """The columns in use, and the matrix with just those."""
    if 30 * m.nnz < m.shape[1]:  # with more entries, sorting them takes longer than marking
        used = unique(m.indices)
        return used, compressed(m.data, used.searchsorted(m.indices), m.indptr, len(used))
    is_used, places = np.zeros(m.shape[1], bool), np.empty(m.shape[1], np.int32)
    is_used[m.indices] = True
    filled = is_used.nonzero()[0]
    places[filled] = np.arange(len(filled))
    return filled, compressed(m.data, places.take(m.indices), m.indptr, len(filled))


def summed(m: Matrix, weights: Sparse) -> Sparse:
    """The weighted sum of rows."""
    return Sparse(*_added(*_weighted(m, weights)))


def summed_in_full(m: Matrix, weights: Sparse) -> Floats:
    """The weighted sum of rows as a dense array, which is quicker for long rows."""
    return scattered(*_weighted(m, weights), m.shape[1])


def _weighted(m: Matrix, weights: Sparse) -> tuple[Places, Floats]:
    own = rows(m, weights.at)
    return own.indices, own.data * weights.values.repeat(sizes(own))


def scattered(at: Places, values: Floats, size: int) -> Floats:
    """A dense array with the sum of the values that fall to each place."""
    total = np.zeros(size, np.float32)
    np.add.at(total, at, values.astype(np.float32, copy=False))
    return total


def _top_sum(at: Places, values: Floats, size: int, count: int, least: float) -> Sparse:
    if 50 * len(at) < size:  # with more entries, sorting them takes longer than a scan
        sums = Sparse(*_added(at, values))
        return sums.where(top(sums.values, count, least))
    total = scattered(at, values, size)
    return Sparse(best := top(total, count, least), total[best])


def product(a: Matrix, b: Matrix) -> Matrix:
    """The matrix product, with sorted columns."""
    if not len(a.data):
        return compressed(a.data, a.indices, a.indptr, b.shape[1])
    if len(a.data) > FEW_ENTRIES:
        result = a @ b
        result.sort_indices()
        return result
    entries, owners = cells(b, a.indices)
    values, shape = a.data[owners] * b.data[entries], (a.shape[0], b.shape[1])
    return matrix(row_numbers(a)[owners], b.indices[entries], values, shape)


def top_product(a: Matrix, b: Matrix, count: int, least: float = 0.0) -> Matrix:
    """The `count` largest entries above `least` in each row of `a @ b`."""
    if not (len(a.data) and len(b.data)):
        return matrix([], [], 1, (a.shape[0], b.shape[1]))
    if a.shape[0] <= FEW_ROWS:
        summands = (_weighted(b, row(a, place)) for place in range(a.shape[0]))
        return stacked([_top_sum(*own, b.shape[1], count, least) for own in summands], b.shape[1])
    from sparse_dot_topn import sp_matmul_topn

    if 10 * a.nnz < b.shape[0]:  # the library copies all of `b`
        used, a = compacted(a)
        b = rows(b, used)
    filled = sizes(a).nonzero()[0]  # and it reserves room for each row
    own = compressed(a.data, a.indices, np.append(a.indptr[filled], a.nnz), a.shape[1])
    found = sp_matmul_topn(sp.csr_matrix(own), sp.csr_matrix(b), count, threshold=least)
    starts = found.indptr[filled.searchsorted(np.arange(a.shape[0] + 1))]
    return compressed(found.data[: found.nnz], found.indices[: found.nnz], starts, b.shape[1])


def top_sum(before: Matrix, a: Matrix, b: Matrix, count: int) -> Matrix:
    """The `count` largest positive entries in each row of `before + a @ b`, for a small product."""
    sums = before + a @ b
    return strongest_in_rows(with_values(sums, sums.data * (sums.data > ROUNDING)), count)


def total(first: Matrix, *others: Matrix) -> Matrix:
    """The sum of matrices of one shape."""
    parts = [m for m in (first, *others) if len(m.data)]
    if len(parts) < 2:
        return parts[0] if parts else first
    if sum(len(m.data) for m in parts) > FEW_ENTRIES:
        return sum(parts[1:], parts[0])
    rows, columns, values = zip(*((row_numbers(m), m.indices, m.data) for m in parts), strict=True)
    return matrix(
        np.concatenate(rows), np.concatenate(columns), np.concatenate(values), first.shape
    )


def by_row(m: Matrix, values: NDArray[Any], how: np.ufunc = np.add) -> Floats:
    """Reduce one value for each entry to one for each row; 0 for an empty row."""
    reduced = np.zeros(len(m.indptr) - 1, np.float32)
    if len(values) and len(reduced) == 1:
        reduced[:] = how.reduceat(values, m.indptr[:1])
    elif len(values):
        filled = sizes(m).nonzero()[0]
        reduced[filled] = how.reduceat(values, m.indptr.take(filled))
    return reduced


def with_values(m: Matrix, values: ArrayLike) -> Matrix:
    """The same cells with other values; those that become zero are dropped."""
    if not len(m.data) and m.data.dtype == np.float32:  # as most fields of a query are
        return m
    result = object.__new__(sp.csr_array)  # a shallow copy, as `copy` makes it in thrice the time
    vars(result).update(vars(m), data=_filled(len(m.data), values))
    if np.count_nonzero(filled := result.data != 0) < len(filled):
        return only(result, filled)
    if not m.has_sorted_indices:  # scipy may sort them in place, so they cannot be shared
        result.indices = m.indices.copy()
    return result


def only(m: Matrix, wanted: Mask) -> Matrix:
    """With some of its entries.

    >>> only(matrix([0, 0, 1], [0, 1, 1], [5, 6, 7], (2, 2)), np.array([1, 0, 1]) > 0).toarray()
    array([[5., 0.],
           [0., 7.]], dtype=float32)
    """
    if np.count_nonzero(wanted) > NEARLY_ALL * len(wanted):
        starts = m.indptr - (~wanted).nonzero()[0].searchsorted(m.indptr)
        return compressed(m.data[wanted], m.indices[wanted], starts, m.shape[1])
    kept = wanted.nonzero()[0]
    return compressed(m.data[kept], m.indices[kept], kept.searchsorted(m.indptr), m.shape[1])


def binary(m: Matrix) -> Matrix:
    return with_values(m, 1)


def scaled(m: Matrix, factor: float) -> Matrix:
    return with_values(m, m.data * np.float32(factor))


def scale_rows(m: Matrix, factors: NDArray[Any]) -> Matrix:
    return with_values(m, m.data * (factors if len(factors) == 1 else factors.repeat(sizes(m))))


def scale_columns(m: Matrix, factors: NDArray[Any]) -> Matrix:
    return with_values(m, m.data * factors[m.indices])


def unit_rows(m: Matrix) -> Matrix:
    if not len(m.data):
        return m
    return scale_rows(m, 1 / (np.sqrt(by_row(m, m.data**2)) + TINY))


def shares(m: Matrix) -> Matrix:
    """Each row divided by its sum."""
    return scale_rows(m, 1 / (by_row(m, m.data) + TINY))


def within(m: Matrix, span: range) -> Matrix:
    """Of the same shape, with only these columns filled."""
    return with_values(m, m.data * ((m.indices >= span.start) & (m.indices < span.stop)))


def outside(m: Matrix, span: range) -> Matrix:
    """Of the same shape, with these columns empty."""
    return with_values(m, m.data * ((m.indices < span.start) | (m.indices >= span.stop)))


def cut(m: Matrix, span: range) -> Matrix:
    """Only these columns, numbered from 0."""
    own = within(m, span)
    return compressed(own.data, own.indices - span.start, own.indptr, len(span))


def shifted(m: Matrix, start: int, width: int) -> Matrix:
    """The inverse of `cut`: with its columns from `start` on, in a wider matrix."""
    return compressed(m.data, m.indices + start, m.indptr, width)


def strongest_in_rows(m: Matrix, count: int) -> Matrix:
    if not len(m.data):
        return m
    wanted, long = m.data != 0, (sizes(m) > count).nonzero()[0]
    for start, end in zip(m.indptr[long].tolist(), m.indptr[long + 1].tolist(), strict=True):
        wanted[start:end][m.data[start:end].argpartition(-count)[:-count]] = False
    return only(m, wanted)


def frequencies(m: Matrix) -> Floats:
    """The number of rows that have each column."""
    return np.bincount(m.indices, minlength=m.shape[1]).astype(np.float32)


def transposed(m: Matrix) -> Matrix:
    return m.T.tocsr()


def vstack(parts: Sequence[Matrix]) -> Matrix:
    return parts[0] if len(parts) == 1 else sp.csr_array(sp.vstack(parts, format="csr"))


def hstack(parts: Sequence[Matrix]) -> Matrix:
    return sp.csr_array(sp.hstack(parts, format="csr"))


def pack(m: Matrix) -> Arrays:
    return {"data": m.data, "indices": m.indices, "indptr": m.indptr, "shape": np.array(m.shape)}


def unpack(arrays: Arrays, name: str) -> Matrix:
    """The matrix that was packed and nested under `name`. Nothing is copied."""
    data, indices, indptr, shape = (
        arrays[f"{name}.{key}"] for key in ("data", "indices", "indptr", "shape")
    )
    return sp.csr_array((data, indices, indptr), shape=(int(shape[0]), int(shape[1])))
