"""Holographic reduced representations (Plate 2003).

Vectors lie along the last axis, and all functions broadcast over the others.

>>> agent, patient = unitary_vectors(["agent", "patient"], 1024)
>>> dog, man = unitary_vectors(["dog", "man"], 1024)
>>> bite = superpose(bind(agent, dog), bind(patient, man))
>>> CleanUpMemory({"dog": dog, "man": man}).recall(unbind(agent, bite))
'dog'
"""

from collections.abc import Iterable, Mapping

import numpy as np

from crossvoc.core_vectors.random_indexing import random_bits
from crossvoc.core_vectors.sparse import Floats


def bind(a: Floats, b: Floats) -> Floats:
    """Circular convolution: c[j] is the sum over k of a[k] * b[(j - k) mod n]."""
    return np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b), _dimension(a, b))


def unbind(cue: Floats, trace: Floats) -> Floats:
    """Circular correlation: c[j] is the sum over k of cue[k] * trace[(j + k) mod n].

    This undoes `bind(cue, ...)`: exactly for a unitary cue, and with noise for any random one.
    """
    return np.fft.irfft(np.fft.rfft(cue).conj() * np.fft.rfft(trace), _dimension(cue, trace))


def superpose(first: Floats, *others: Floats) -> Floats:
    """The normalised sum, which resembles each of its parts."""
    _dimension(first, *others)
    return normalise(sum(others, first))


def normalise(vectors: Floats) -> Floats:
    """Scaled to length 1. A vector of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    unit: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return unit


def unitary_vectors(names: Iterable[str], dimension: int, seed: int = 0) -> Floats:
    """A random vector for each name, all of whose frequencies have magnitude 1.

    They make the best roles: binding with one keeps lengths and angles, and can be undone.
    """
    frequencies = dimension // 2 + 1
    bits = [random_bits(f"unitary {seed} {name}", frequencies) for name in names]
    spectra = np.exp(2j * np.pi / 2.0**64 * np.array(bits, float).reshape(-1, frequencies))
    real = [0] if dimension % 2 else [0, -1]  # a real vector has no phase at these
    spectra[:, real] = np.where(spectra[:, real].real < 0, -1, 1)
    return np.fft.irfft(spectra, dimension).astype(np.float32)


class CleanUpMemory:
    """Known vectors by name, to tell which of them a noisy one is."""

    def __init__(self, items: Mapping[str, Floats]) -> None:
        if not items:
            raise ValueError("a clean-up memory needs at least one vector")
        self._names = list(items)
        self._vectors = normalise(np.stack(list(items.values())))

    def nearest(self, noisy: Floats, count: int = 1) -> list[tuple[str, float]]:
        """Names and cosines, best first."""
        cosines = self._vectors @ normalise(noisy)
        best = np.argsort(-cosines, kind="stable")[:count]
        return [(self._names[place], float(cosines[place])) for place in best]

    def recall(self, noisy: Floats) -> str | None:
        """The nearest name, if its cosine is two standard deviations above the best by chance."""
        items, dimension = self._vectors.shape
        threshold = (np.sqrt(2 * np.log(items)) + 2) / np.sqrt(dimension)
        [(name, cosine)] = self.nearest(noisy)
        return name if cosine > threshold else None


def _dimension(*vectors: Floats) -> int:
    dimensions = {int(np.shape(vector)[-1]) for vector in vectors}
    if len(dimensions) > 1:
        raise ValueError(f"expected vectors of one dimension, not of {sorted(dimensions)}")
    return dimensions.pop()
