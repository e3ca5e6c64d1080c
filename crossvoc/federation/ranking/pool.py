"""The records that one query ranks: the local index, and after it the servers' hits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Mask, Matrix, Places
from crossvoc.files.arrays import Arrays
from crossvoc.sources.index.postings import InvertedIndex


@dataclass(frozen=True, slots=True)
class Segment:
    """An index, and what the costlier signals keep for its records."""

    index: InvertedIndex
    descriptions: Arrays


class Postings(NamedTuple):
    terms: Places
    """For each entry, a place among the terms that were asked for."""
    rows: Places
    values: Floats


class Pool:
    """Rows are numbered on from one index to the next."""

    def __init__(self, parts: Sequence[Segment]) -> None:
        self.parts = parts
        starts = list(accumulate((len(part.index) for part in parts), initial=0))
        self.starts, self._size = np.array(starts), starts[-1]

    def __len__(self) -> int:
        return self._size

    def joined(self, values: Callable[[Segment], NDArray[Any]]) -> NDArray[Any]:
        """One value for each row."""
        return (
            values(self.parts[0])
            if len(self.parts) == 1
            else np.concatenate(list(map(values, self.parts)))
        )

    def of_rows(self, rows: Places, values: Callable[[Segment, Places], Floats]) -> Floats:
        """One value for each of these rows, worked out index by index."""
        if len(self.parts) == 1:
            return values(self.parts[0], rows)
        found, owners = np.zeros(len(rows), np.float32), self.starts.searchsorted(rows, "right") - 1
        for number, part in enumerate(self.parts):
            found[owners == number] = values(part, rows[owners == number] - self.starts[number])
        return found

    def postings(self, columns: Places, first: Matrix | None = None) -> Postings:
        """`first` has those of the first index, where they are at hand."""
        found: list[tuple[Places, Places, Floats]] = []
        for part, start in zip(self.parts, self.starts.tolist(), strict=False):
            own = sparse.rows(part.index.postings, columns) if found or first is None else first
            rows = own.indices + start if start else own.indices
            found.append((sparse.row_numbers(own), rows, own.data))
        return Postings(
            *(found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True)))
        )

    def candidates(
        self, found: Sequence[Postings], further: Places
    ) -> tuple[Places, list[Postings]]:
        """The `further` rows and those of any postings; and the postings by places among them."""
        rows = sparse.unique(np.concatenate([further, *(f.rows for f in found)], dtype=np.int32))
        places = np.empty(len(self), np.int32)
        places[rows := rows.astype(np.intp)] = np.arange(len(rows), dtype=np.int32)
        return rows, [Postings(terms, places.take(own), values) for terms, own, values in found]

    def vectors(self, rows: Places) -> Matrix:
        if len(self.parts) == 1:
            return sparse.rows(self.parts[0].index.vectors, rows)
        owners = (self.starts.searchsorted(rows, "right") - 1).tolist()
        own = (
            sparse.row(self.parts[n].index.vectors, r - self.starts[n])
            for n, r in zip(owners, rows, strict=True)
        )
        return sparse.stacked(list(own), self.parts[0].index.vectors.shape[1])

    @cached_property
    def is_series(self) -> Mask:
        return self.joined(lambda part: part.index.is_series)

    @cached_property
    def series(self) -> Places:
        """The rows of the series."""
        if not any(part.index.has_series for part in self.parts):
            return np.zeros(0, np.intp)
        return self.is_series.nonzero()[0]

    @cached_property
    def languages(self) -> Places:
        return self.joined(lambda part: part.index.languages)
