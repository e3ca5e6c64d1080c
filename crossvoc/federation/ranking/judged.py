"""From judged queries to improved ones (Crestani and van Rijsbergen 1997).

A network with one hidden unit for each judged query: a unit answers to that query's words, and
leads to the terms of its relevant records. So a judgement counts at once, with no training.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Floats, Matrix, Places, Sparse
from crossvoc.core_vectors.term_vector import TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.federation.query.tree import QUOTES

METHOD = "feedback"
TERMS = 60  # that a unit leads to; more find a little more, slowly
STRENGTH = 1.5  # of a judged query's terms, beside 1 for those of the best records
ZEROS = 0.25  # what records that are not relevant take away from the terms of the relevant ones
THRESHOLD = 0.1  # the cosine from which a unit answers to another query


class JudgedQuery(NamedTuple):
    text: str
    language: str
    grades: Mapping[tuple[str, str], int]
    """By source and id. 0 is not relevant."""
    rows: Sparse
    """Of the local index: each grade as a share of the highest, or -1 for not relevant."""


class QueryNetwork:
    """Expands a query with the terms of the records that were relevant to similar queries."""

    def __init__(
        self, queries: Mapping[str, JudgedQuery], matrices: Matrices, vectors: Matrix
    ) -> None:
        """`queries` are keyed by what is equal for the same query; `vectors` are the index's."""
        self.queries, self._matrices, self._vectors = queries, matrices, vectors
        self._units: Sequence[JudgedQuery] = list(queries.values())

    def key_of(self, key: str, language: str) -> str:
        """The key of the judged query that has the same stems in the same language, if any has."""
        if key in self.queries or not self.queries:
            return key
        return self._by_stems.get(_stemmed(key, language), key)

    def hidden(
        self, key: str, typed: TermVector, *, generalises: bool, blind: bool = False
    ) -> Sparse:
        """The judged queries like this one, with their cosines less a threshold.

        A judged query has its own unit alone, at 1. With `blind`, it counts as never judged.
        """
        own = list(self.queries).index(key) if key in self.queries else None
        if own is not None and not blind:
            return Sparse.of([own])
        if not generalises or not self.queries:
            return Sparse.of()
        active = sparse.summed(self._inputs, self._words(typed))
        active = Sparse(active.at, active.values - THRESHOLD)
        return active.where((active.values > 0) & (active.at != own))

    def terms(self, hidden: Sparse) -> Sparse:
        """What the active units add to the query."""
        outputs = (
            self._output(self._units[unit]).times(float(value))
            for unit, value in zip(*hidden, strict=True)
        )
        return Sparse.sum(list(outputs)).times(STRENGTH)

    def votes(self, hidden: Sparse, rows: Places) -> Floats:
        """Two columns for each row: the active units' votes for it and, negative, against it."""
        graded = [
            self._units[unit].rows.times(float(value)) for unit, value in zip(*hidden, strict=True)
        ]
        sums = (
            Sparse.sum([Sparse(at, np.maximum(sign * v, 0)) for at, v in graded])
            for sign in (1, -1)
        )
        return np.sqrt([each.get(rows) for each in sums]).T * [1, -1]

    @cached_property
    def _by_stems(self) -> dict[tuple[str, ...], str]:
        return {_stemmed(key, unit.language): key for key, unit in self.queries.items()}

    @cached_property
    def _inputs(self) -> Matrix:
        """Words by units."""
        words = [self._words(analyzer(unit.language).vector(unit.text)) for unit in self._units]
        return sparse.transposed(sparse.stacked(words, self._matrices.space.width))

    def _words(self, typed: TermVector) -> Sparse:
        words = self._matrices.space.sparse(typed)
        return Sparse(words.at, np.log1p(words.values) * self._matrices.idf[words.at]).unit()

    def _output(self, unit: JudgedQuery) -> Sparse:
        good, bad = np.maximum(unit.rows.values, 0), unit.rows.values < 0
        weights = good / max(good.sum(), sparse.TINY) - ZEROS * bad / max(bad.sum(), 1)
        return sparse.summed(self._vectors, Sparse(unit.rows.at, weights)).strongest(TERMS).unit()


def _stemmed(key: str, language: str) -> tuple[str, ...]:
    """A query's language and stems. Operators, fields and phrases stay as they are written."""
    stem, is_literal = analyzer(language).stem, any(quote in key for quote in QUOTES)
    pieces = (stem(w) if w.isalpha() and w.islower() and not is_literal else w for w in key.split())
    return language, *(tuple(filter(None, pieces)) or [key])
