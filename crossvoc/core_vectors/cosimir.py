"""COSIMIR (Mandl 1998): a network that takes a query and a document, and gives their relevance.

    relevance = sigmoid(relu([q, d, q * d, m] @ hidden + bias) @ output + m @ direct + offset)

`m` holds the inner product of q and d, and any further matches that the caller has measured.
Where q and d are in different schemes, there is neither q * d nor an inner product.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from crossvoc.core_vectors.adam import Adam
from crossvoc.core_vectors.sparse import Floats, Places
from crossvoc.core_vectors.stored import Stored, array_field
from crossvoc.core_vectors.transformation import Transformation, standardising

QUERIES_PER_STEP, DOCUMENTS_PER_QUERY = 8, 48  # more make a step steadier, and slower
_WEIGHTS = ("hidden", "bias", "output", "direct", "offset")


class Judged(NamedTuple):
    """One query's vector, its documents' vectors in rows, and their grades: 0 is not relevant."""

    query: ArrayLike
    documents: ArrayLike
    grades: ArrayLike
    matches: ArrayLike | None = None
    """For each document, a row of further likenesses to the query, each about 0 to 1."""


class Training(NamedTuple):
    """The settings of backpropagation."""

    units: int = 32
    steps: int = 600
    rate: float = 0.01
    decay: float = 0.1
    """Pulls weights toward zero: less fit to the judgements, more to other queries."""
    noise: float = 0.3
    """Added to the vectors, in standard deviations, so that no document is learned by heart."""
    gain: float = 3.0
    """The length of each standardised vector. Lower leaves more to the matches."""


DEFAULT_TRAINING = Training()


class Cosimir(Stored):
    """A network that scores documents for a query from 0 to 1, learned from graded judgements.

    Here the second term is what counts, whatever the cosine says:

    >>> documents = [[1, 0], [0, 1], [1, 1], [0, 0]]
    >>> network = Cosimir.in_one_scheme([Judged([1, 0], documents, [0, 2, 2, 0])])
    >>> network([1, 0], documents).round().tolist()
    [0.0, 1.0, 1.0, 0.0]
    """

    hidden = array_field()
    bias = array_field()
    output = array_field()
    direct = array_field()
    offset = array_field()
    centre = array_field()
    scale = array_field()
    shape = array_field()
    """The widths of query, document and matches, and 1 if the first two are in one scheme."""

    @classmethod
    def in_one_scheme(
        cls, judged: Sequence[Judged], training: Training = DEFAULT_TRAINING
    ) -> "Cosimir":
        """Train on queries and documents with the same terms, whose products are inputs too."""
        return cls._untrained(judged, training, shared=True).trained(judged, training)

    @classmethod
    def in_two_schemes(
        cls, judged: Sequence[Judged], training: Training = DEFAULT_TRAINING
    ) -> "Cosimir":
        """Train on queries and documents with different terms, which the hidden layer connects.

        >>> documents = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        >>> judged = [Judged([1, 0], documents, [0, 0, 1]), Judged([0, 1], documents, [1, 0, 0])]
        >>> Cosimir.in_two_schemes(judged)([0, 1], documents).round().tolist()
        [1.0, 0.0, 0.0]
        """
        return cls._untrained(judged, training, shared=False).trained(judged, training)

    @classmethod
    def after_transformation(
        cls,
        transformation: Transformation,
        judged: Sequence[Judged],
        training: Training = DEFAULT_TRAINING,
    ) -> "Transformed":
        """Train on documents that a transformation has taken into the queries' scheme.

        >>> documents = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        >>> transformation = Transformation.fit(documents, [[0, 1], [0, 0], [1, 0]])
        >>> judged = [Judged([1, 0], documents, [0, 0, 1]), Judged([0, 1], documents, [1, 0, 0])]
        >>> Cosimir.after_transformation(transformation, judged)([1, 0], documents).round().tolist()
        [0.0, 0.0, 1.0]
        """
        moved = [each._replace(documents=transformation(each.documents)) for each in judged]
        return Transformed(transformation, cls.in_one_scheme(moved, training))

    def __call__(
        self, query: ArrayLike, documents: ArrayLike, matches: ArrayLike | None = None
    ) -> Floats:
        """The relevance of each document."""
        inputs = _inputs(query, documents, matches, self.shape)
        return self._forward((inputs - self.centre) * self.scale)[1]

    def trained(self, judged: Sequence[Judged], training: Training = DEFAULT_TRAINING) -> "Cosimir":
        """A copy, trained further on these judgements. The highest grade is relevance 1."""
        grades, rng = _relevances(judged), np.random.default_rng(0)
        copy = Cosimir({name: array.copy() for name, array in self.arrays.items()})
        weights = [copy.arrays[name] for name in _WEIGHTS]
        descent = Adam(weights, training.steps, training.rate, training.decay)
        sizes, vectors = self.shape[:2], len(self.centre) - len(self.direct)
        spreads = training.gain / np.sqrt(np.repeat(sizes, sizes)) * training.noise
        for _ in range(training.steps):
            rows, wanted = [], []
            for n in rng.permutation(len(judged))[:QUERIES_PER_STEP]:
                at, (query, documents, _, matches) = _some(rng, len(grades[n])), judged[n]
                matches = None if matches is None else np.asarray(matches)[at]
                rows.append(_inputs(query, np.asarray(documents)[at], matches, self.shape))
                wanted.append(grades[n][at])
            x = (np.concatenate(rows) - self.centre) * self.scale
            if training.noise:
                x[:, : len(spreads)] += spreads * rng.standard_normal((len(x), len(spreads)), "f")
            active, relevance = copy._forward(x)
            error = relevance - np.concatenate(wanted)  # the gradient of the cross-entropy
            inner = np.outer(error, copy.output) * (active > 0)
            to_output = [error @ active, error @ x[:, vectors:], error.sum(keepdims=True)]
            descent.step([x.T @ inner, inner.sum(axis=0), *to_output])
        return copy

    def _forward(self, x: Floats) -> tuple[Floats, Floats]:
        active = np.maximum(x @ self.hidden + self.bias, 0)
        matches = x[:, x.shape[1] - len(self.direct) :]
        odds = active @ self.output + matches @ self.direct + self.offset
        return active, np.exp(-np.logaddexp(0, -odds))

    @classmethod
    def _untrained(cls, judged: Sequence[Judged], training: Training, *, shared: bool) -> "Cosimir":
        """A network that ranks by the sum of the matches, as a safe start for few judgements."""
        mean, rng = np.concatenate(_relevances(judged)).mean(), np.random.default_rng(0)
        query, documents, _, matches = judged[0]
        shape = np.array([np.size(query), np.shape(documents)[-1], 0, shared])
        shape[2] = 0 if matches is None else np.shape(matches)[-1]
        if shared and shape[0] != shape[1]:
            raise ValueError(f"expected vectors of one width, not {shape[0]} and {shape[1]}")
        some = judged[:: 1 + len(judged) // 200]
        sample = [_inputs(each.query, each.documents, each.matches, shape) for each in some]
        centre, scale = standardising(np.concatenate([s[_some(rng, len(s))] for s in sample]))
        widths = np.array([shape[0], shape[1], shape[0] * shared])
        scale[: widths.sum()] *= training.gain / np.sqrt(np.repeat(widths, widths))
        scale[len(scale) - shape[2] :] = 1
        return cls.from_fields(
            hidden=rng.standard_normal((len(scale), training.units), np.float32) * np.float32(0.2),
            bias=np.zeros(training.units, np.float32),
            output=np.zeros(training.units, np.float32),
            direct=np.array([0.1] * shared + [1] * shape[2], np.float32),
            offset=np.array([np.log((mean + 0.01) / (1.01 - mean))], np.float32),
            centre=centre,
            scale=scale,
            shape=shape,
        )


@dataclass(frozen=True)
class Transformed:
    """COSIMIR behind a transformation of the documents."""

    transformation: Transformation
    cosimir: Cosimir

    def __call__(
        self, query: ArrayLike, documents: ArrayLike, matches: ArrayLike | None = None
    ) -> Floats:
        return self.cosimir(query, self.transformation(documents), matches)


def _inputs(
    query: ArrayLike, documents: ArrayLike, matches: ArrayLike | None, shape: ArrayLike
) -> Floats:
    *widths, shared = np.asarray(shape).tolist()
    q, d = np.asarray(query, np.float32), np.asarray(documents, np.float32)
    m = np.zeros((len(d), 0), np.float32) if matches is None else np.asarray(matches, np.float32)
    found = [q.shape, d.shape, m.shape]
    if found != (expected := [(widths[0],), (len(d), widths[1]), (len(d), widths[2])]):
        raise ValueError(f"expected query, documents and matches of {expected}, not {found}")
    products = [q * d, (d @ q)[:, None]] if shared else []
    return np.hstack([np.broadcast_to(q, (len(d), len(q))), d, *products, m])


def _some(rng: np.random.Generator, count: int) -> Places:
    return rng.permutation(count)[:DOCUMENTS_PER_QUERY]


def _relevances(judged: Sequence[Judged]) -> list[Floats]:
    grades = [np.asarray(each.grades, np.float32) for each in judged]
    if any(g.shape != np.shape(e.documents)[:1] for g, e in zip(grades, judged, strict=True)):
        raise ValueError("expected one grade for each document")
    every = np.concatenate([np.zeros(0, np.float32), *grades])
    if not (every.any() and np.isfinite(every).all() and every.min() >= 0):
        raise ValueError("expected grades of 0 or more, and at least one above 0")
    return [each / every.max() for each in grades]
