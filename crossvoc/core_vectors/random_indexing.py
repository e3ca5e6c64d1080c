"""Index vectors: sparse, ternary, and nearly orthogonal to one another.

A vector is derived from a hash by integer arithmetic alone. So nothing is stored, and a term has
the same vector in every process, on every platform and in every collection.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from crossvoc.core_vectors.vocabulary import Hashes, stable_hashes

Vectors = NDArray[np.float32]

# For each byte, eight signs: each of its four lowest bits gives (+1, -1) or (-1, +1).
_BITS = (np.arange(256)[:, None] >> np.arange(4)) & 1
_SIGNS = np.kron(1 - 2 * _BITS, [1, -1]).astype(np.float32)


@dataclass(frozen=True)
class IndexVectors:
    """Vectors with `nonzeros` entries, half of them +1 and half -1.

    Each entry falls into its own stretch of the dimensions, so no two of them coincide.

    >>> dike, coast = IndexVectors(dimension=4096, nonzeros=20).of(["dike", "coast"])
    >>> print(dike @ dike, dike.sum(), dike @ coast)
    20.0 0.0 0.0
    """

    dimension: int = 4096
    nonzeros: int = 20
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.nonzeros <= self.dimension < 2**31:
            raise ValueError(f"expected 1 <= nonzeros <= dimension < 2**31, not {self}")

    def of(self, terms: Iterable[str]) -> Vectors:
        """The vectors of a few terms, dense, one in each row."""
        return self.matrix(stable_hashes(terms)).toarray()

    def matrix(self, hashes: Hashes) -> "csr_array[np.float32]":
        """One row for each hash."""
        positions, signs = self.entries(hashes)
        integer: type[np.signedinteger[Any]] = np.int32 if positions.size < 2**31 else np.int64
        starts = np.arange(0, positions.size + 1, self.nonzeros, dtype=integer)
        return csr_array(
            (signs.ravel(), positions.ravel(), starts), shape=(len(hashes), self.dimension)
        )

    def entries(self, hashes: Hashes) -> tuple[NDArray[np.int32], Vectors]:
        """Where each vector is not zero, and its values there: two arrays, hashes x nonzeros."""
        salt, multipliers, starts, widths = self._constants
        mixed = _mixed(np.asarray(hashes, np.uint64) ^ salt)
        # Multiply-shift hashing: the product's upper half is a fraction of the stretch.
        draws = mixed[:, None] * multipliers
        draws >>= np.uint64(32)
        draws *= widths
        draws >>= np.uint64(32)
        positions = draws.astype(np.int32)
        positions += starts
        # The signs come from the bytes of further hashes.
        more = _mixed(mixed[:, None] + multipliers[: -(-self.nonzeros // 64)])
        octets = more.astype("<u8", copy=False).view(np.uint8)[:, : -(-self.nonzeros // 8)]
        signs = _SIGNS.take(octets, axis=0).reshape(len(octets), 8 * octets.shape[1])
        return positions, signs[:, : self.nonzeros]

    def sum(self, hashes: Hashes, weights: NDArray[np.floating]) -> Vectors:
        """One weighted sum of index vectors."""
        positions, signs = self.entries(hashes)
        values = (signs * weights[:, None]).ravel()
        return np.bincount(positions.ravel(), values, self.dimension).astype(np.float32)

    @cached_property
    def _constants(self) -> tuple[np.uint64, Hashes, NDArray[np.int32], Hashes]:
        numbers = random_bits(f"index vectors {self.seed}", self.nonzeros + 1)
        edges = np.arange(self.nonzeros + 1, dtype=np.int64) * self.dimension // self.nonzeros
        odd = numbers[1:] | np.uint64(1)
        return numbers[0], odd, edges[:-1].astype(np.int32), np.diff(edges).astype(np.uint64)


def random_bits(name: str, count: int) -> Hashes:
    """Random 64-bit numbers that depend on the name alone, not on a version of numpy."""
    steps = np.arange(count, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return _mixed(steps + stable_hashes([name]))


def _mixed(numbers: Hashes) -> Hashes:
    """SplitMix64's finaliser: each bit of the result depends on every bit of the number."""
    numbers = (numbers ^ (numbers >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ (numbers >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return numbers ^ (numbers >> np.uint64(31))
