"""The dimensions in which the series of a data set differ, to go from one series to the others."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field, part_field
from crossvoc.core_vectors.text.analysis import unaccented
from crossvoc.core_vectors.vocabulary import Strings
from crossvoc.files.errors import UsageError, suggestion
from crossvoc.sources.record import Series
from crossvoc.sources.series.finding.lexicon import matrix_of


class Value(NamedTuple):
    dimension: str
    code: str
    label: str


def values_of(series: Series) -> Iterator[Value]:
    """A series' frequency, and its categories in the dimensions that vary in its data set."""
    for name, position in series.positions.items():
        if position.varies and position.role != "frequency":
            code, label = series.dimensions[name]
            yield Value(name, code, label or code)
    yield Value("frequency", series.frequency, series.frequency)


class Dimensions(Stored):
    rows = array_field()
    datasets = array_field()
    values = matrix_field()
    """Series by values."""
    names = part_field(Strings)
    """Three for each value, as in `Value`."""

    @classmethod
    def of(
        cls, rows: Places, datasets: Places, held: Sequence[Sequence[int]], values: Sequence[Value]
    ) -> Self:
        cells = {(at, value): 1.0 for at, own in enumerate(held) for value in own}
        return cls.from_fields(
            rows=rows,
            datasets=datasets,
            values=matrix_of(cells, len(held), len(values)),
            names=Strings.of([part for value in values for part in value]).arrays,
        )

    def differing(self, rows: Places) -> list[str]:
        """The names of the dimensions in which these series differ."""
        entries, _ = sparse.cells(self.values, self.rows.searchsorted(rows))
        values, counts = np.unique(self.values.indices[entries], return_counts=True)
        return list(dict.fromkeys(self.names[3 * at] for at in values[counts < len(rows)].tolist()))

    def choices(self, row: int) -> dict[Value, int]:
        """For each value in a series' data set, the row of the series most like it that has it."""
        order = self._most_alike(row)
        entries, owners = sparse.cells(self.values, order)
        values, first = np.unique(self.values.indices[entries], return_index=True)
        nearest = self.rows[order[owners[first]]].tolist()
        return dict(zip(map(self._value, values.tolist()), nearest, strict=True))

    def narrowed(self, row: int, wanted: Mapping[str, str]) -> int:
        """The row of the series most like this one that has these codes or labels."""
        order = self._most_alike(row)
        held = sparse.rows(self.values, order)
        values = {at: self._value(at) for at in sparse.unique(held.indices).tolist()}
        fits = np.ones(len(order), bool)
        for name, text in wanted.items():
            marked = np.zeros(held.shape[1], np.float32)
            marked[_named(values, name, text)] = 1
            fits &= held @ marked > 0
        if not fits.any():
            stated = " and ".join(f"{name}={text}" for name, text in wanted.items())
            raise UsageError(f"No series of this data set has {stated}.")
        return int(self.rows[order[fits.argmax()]])

    def _most_alike(self, row: int) -> Places:
        """The series of a row's data set, by the number of values that they share with it."""
        at = int(self.rows.searchsorted(row))
        others, own = (
            np.flatnonzero(self.datasets == self.datasets[at]),
            sparse.row(self.values, at),
        )
        marked = np.zeros(self.values.shape[1], np.float32)
        marked[own.at] = 1
        shared = sparse.rows(self.values, others) @ marked + (others == at)
        order: Places = others[np.argsort(-shared, kind="stable")]
        return order

    def _value(self, at: int) -> Value:
        return Value(*(self.names[3 * at + n] for n in range(3)))


def _named(values: Mapping[int, Value], dimension: str, text: str) -> list[int]:
    own = {at: v for at, v in values.items() if unaccented(v.dimension) == unaccented(dimension)}
    if not own:
        names = dict.fromkeys(value.dimension for value in values.values())
        raise UsageError(f'There is no dimension "{dimension}". {suggestion(dimension, names)}')
    found = [at for at, value in own.items() if unaccented(text) in map(unaccented, value[1:])]
    if not found:
        labels = [value.label for value in own.values()]
        raise UsageError(f'"{dimension}" has no value "{text}". {suggestion(text, labels)}')
    return found
