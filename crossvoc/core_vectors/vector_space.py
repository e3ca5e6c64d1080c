"""A collection in a random-indexing space, for experiments."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, get_args

import numpy as np
from scipy.sparse import csr_array

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.context_vectors import ContextVectors, neighbours
from crossvoc.core_vectors.hrr import normalise
from crossvoc.core_vectors.random_indexing import IndexVectors, Vectors
from crossvoc.core_vectors.sparse import Floats, Matrix, Places
from crossvoc.core_vectors.vocabulary import stable_hashes

Representation = Literal["exact", "index", "dor", "tcor"]


class VectorSpace:
    """Texts as tf-idf sums of their terms' vectors, with raw counts and idf = ln(N / df).

    A term's vector is its own dimension ("exact"), its index vector ("index"), or its context
    vector ("dor", "tcor"). TCOR looks `window` terms to each side, or at the whole record.
    Context vectors are scaled to length 1 unless `unit` is false.

    >>> space = VectorSpace("dor")
    >>> space.add({"a": ["dike", "coast"], "b": ["dike", "levee"], "c": ["bond", "yield"]})
    >>> [record for record, cosine in space.search(["coast"]) if cosine > 0.1]
    ['a', 'b']
    """

    def __init__(
        self,
        representation: Representation = "index",
        index: IndexVectors | None = None,
        *,
        window: int | None = None,
        unit: bool = True,
    ) -> None:
        if representation not in get_args(Representation):
            raise ValueError(f"expected one of {get_args(Representation)}, not {representation!r}")
        if window is not None and (representation != "tcor" or window < 1):
            raise ValueError('a window is at least 1, and only "tcor" has one')
        self.representation, self.index = representation, index or IndexVectors()
        self.window, self.unit = window, unit
        self.ids: list[str] = []
        self._terms: dict[str, int] = {}
        self._term_hashes, self._record_hashes = stable_hashes([]), stable_hashes([])
        self._counts = sparse.matrix([], [], 1, (0, 0))
        self._neighbours = self._counts
        self._df = np.zeros(0)
        self._lengths = np.zeros(0)  # of the context vectors; NaN until one is needed
        self._vectors: Floats | Matrix | None = None

    def add(self, records: Mapping[str, Sequence[str]]) -> None:
        """Take in records by id, each as its terms in order. No earlier record is read again."""
        if repeated := records.keys() & self.ids:
            raise ValueError(f'the record "{min(repeated)}" was added before')
        new = [t for t in dict.fromkeys(_running(records.values())) if t not in self._terms]
        self._terms.update((term, place) for place, term in enumerate(new, len(self._terms)))
        self._term_hashes = np.append(self._term_hashes, stable_hashes(new))
        self._record_hashes = np.append(self._record_hashes, stable_hashes(records))
        terms, owners = self._numbered(list(records.values()))
        width = len(self._terms)
        counts = sparse.matrix(owners, terms, 1, (len(records), width))
        self._counts = sparse.vstack([_widened(self._counts, (len(self.ids), width)), counts])
        if self.window:
            near = neighbours(terms, owners, self.window, width)
            self._neighbours = _widened(self._neighbours, near.shape) + near
        self._df = np.pad(self._df, (0, len(new))) + sparse.frequencies(counts)
        self._lengths = np.pad(self._lengths, (0, len(new)))
        self._lengths[terms] = np.nan
        self._vectors = None
        self.ids += records

    def idf(self, terms: Iterable[str]) -> Floats:
        """ln(N / df) of each term; 0 for one that no record has."""
        return np.append(self._idf(), 0)[[self._terms.get(term, -1) for term in terms]]

    def context_vectors(self, terms: Iterable[str]) -> Vectors:
        """The terms' context vectors at their natural lengths; zeros for an unknown term."""
        if self.representation not in ("dor", "tcor"):
            raise ValueError('only "dor" and "tcor" have context vectors')
        return self._contexts().sums(self._count([[term] for term in terms]))

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """The unit vector of each text. Terms that no record has are left out."""
        return _dense(self._embed(self._count(texts)))

    def vectors(self) -> Floats:
        """The unit vector of each record, in the order of `ids`."""
        return _dense(self._record_vectors())

    def cosines(self, queries: Sequence[Sequence[str]]) -> Floats:
        """A row for each query, with a column for each of `ids`."""
        return _dense(self._embed(self._count(queries)) @ self._record_vectors().T)

    def search(self, query: Sequence[str], limit: int = 10) -> list[tuple[str, float]]:
        """The records of highest positive cosine."""
        [cosines] = self.cosines([query])
        return [(self.ids[row], float(cosines[row])) for row in sparse.top(cosines, limit)]

    def _record_vectors(self) -> "Floats | Matrix":
        if self._vectors is None:
            self._vectors = self._embed(self._counts)
        return self._vectors

    def _embed(self, counts: Matrix) -> "Floats | Matrix":
        weights = sparse.scale_columns(counts, self._idf())
        if self.representation == "exact":
            return sparse.unit_rows(weights)
        if self.representation == "index":
            return sparse.unit_rows(weights @ self.index.matrix(self._term_hashes))
        contexts = self._contexts()
        if self.unit:
            stale = np.unique(weights.indices[np.isnan(self._lengths[weights.indices])])
            self._lengths[stale] = np.maximum(contexts.lengths(stale), 1)  # whole numbers, or 0
            weights = sparse.with_values(weights, weights.data / self._lengths[weights.indices])
        return normalise(contexts.sums(weights))

    def _contexts(self) -> ContextVectors:
        if self.representation == "dor":
            return ContextVectors.dor(self._counts, self._record_hashes, self.index)
        if self.window:
            return ContextVectors.windowed_tcor(self._neighbours, self._term_hashes, self.index)
        return ContextVectors.tcor(self._counts, self._term_hashes, self.index)

    def _idf(self) -> Floats:
        return np.log(len(self.ids) / self._df)

    def _count(self, texts: Sequence[Sequence[str]]) -> Matrix:
        terms, owners = self._numbered(texts)
        known = terms >= 0
        return sparse.matrix(owners[known], terms[known], 1, (len(texts), len(self._terms)))

    def _numbered(self, texts: Sequence[Sequence[str]]) -> tuple[Places, Places]:
        """The number of each term (-1 if it is unknown), and of its text."""
        terms = np.array([self._terms.get(term, -1) for term in _running(texts)], np.int32)
        return terms, np.repeat(np.arange(len(texts)), np.array(list(map(len, texts)), int))


def _running(texts: Iterable[Sequence[str]]) -> Iterable[str]:
    for text in texts:
        if isinstance(text, str):
            raise TypeError("expected a list of terms, such as analyzer(language).stems(text)")
        yield from text


def _widened(m: Matrix, shape: tuple[int, int]) -> Matrix:
    starts = np.pad(m.indptr, (0, shape[0] - m.shape[0]), "edge")
    return csr_array((m.data, m.indices, starts), shape=shape)


def _dense(m: Any) -> Floats:
    dense: Floats = m if isinstance(m, np.ndarray) else m.toarray()
    return dense
