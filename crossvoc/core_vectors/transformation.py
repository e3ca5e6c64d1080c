"""The transformation network (Mandl 1998) for short dense vectors, such as measured features.

`towers` is its form for the sparse vectors of large vocabularies.
"""

import numpy as np
from numpy.typing import ArrayLike

from crossvoc.core_vectors.adam import Adam
from crossvoc.core_vectors.sparse import Floats
from crossvoc.core_vectors.stored import Stored, array_field

STEPS, BATCH, RATE = 600, 64, 0.01
# Noise on the standardised inputs, and decay of the weights: more fits the examples less closely.
NOISE, DECAY = 0.7, 0.3


def standardising(rows: Floats) -> tuple[Floats, Floats]:
    """What to subtract from each column and then multiply it by, for mean 0 and variance 1."""
    if not np.isfinite(rows).all():
        raise ValueError("expected finite numbers; fill in the missing values")
    varies = np.ptp(rows, axis=0) > 0
    return rows.mean(axis=0), 1 / np.where(varies, rows.std(axis=0), np.float32(1))


class Transformation(Stored):
    """One hidden layer of rectifiers, trained by backpropagation on the squared error.

    >>> swap = Transformation.fit([[1, 0], [0, 1]], [[0, 5, 1], [5, 0, 1]])
    >>> abs(swap([[0, 1]]).round()).tolist()
    [[5.0, 0.0, 1.0]]
    """

    hidden = array_field()
    bias = array_field()
    output = array_field()
    offset = array_field()

    @classmethod
    def fit(cls, inputs: ArrayLike, targets: ArrayLike, units: int = 64) -> "Transformation":
        """Train on objects in rows, described in the scheme to start from and the one to reach."""
        x: Floats = np.asarray(inputs, np.float32)
        y: Floats = np.asarray(targets, np.float32)
        if x.ndim != 2 or y.ndim != 2 or not 0 < len(x) == len(y):
            raise ValueError(f"expected two tables of one height, not {x.shape} and {y.shape}")
        (centre, scale), (mean, shrink) = standardising(x), standardising(y)
        x, y, rng = (x - centre) * scale, (y - mean) * shrink, np.random.default_rng(0)
        hidden = rng.standard_normal((x.shape[1], units), np.float32) / np.float32(len(x.T) ** 0.5)
        bias, output = np.zeros(units, np.float32), np.zeros((units, y.shape[1]), np.float32)
        offset = np.zeros(y.shape[1], np.float32)
        descent = Adam([hidden, bias, output, offset], STEPS, RATE, DECAY)
        for _ in range(STEPS):
            rows = rng.integers(len(x), size=BATCH)
            noisy = x[rows] + NOISE * rng.standard_normal((BATCH, x.shape[1]), np.float32)
            active = np.maximum(noisy @ hidden + bias, 0)
            error = active @ output + offset - y[rows]
            inner = error @ output.T * (active > 0)
            descent.step([noisy.T @ inner, inner.sum(axis=0), active.T @ error, error.sum(axis=0)])
        hidden *= scale[:, None]  # from here on, nothing needs standardising
        bias -= centre @ hidden
        return cls.from_fields(
            hidden=hidden, bias=bias, output=output / shrink, offset=offset / shrink + mean
        )

    def __call__(self, inputs: ArrayLike) -> Floats:
        active = np.maximum(np.asarray(inputs, np.float32) @ self.hidden + self.bias, 0)
        outputs: Floats = active @ self.output + self.offset
        return outputs
