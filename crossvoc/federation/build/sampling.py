"""How much of each collection a build learns from. All its records are searched, however many."""

from collections.abc import Mapping, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.term_vector import Scheme, language_of
from crossvoc.core_vectors.vocabulary import Vocabulary

# Of all collections together. More teach rare concepts better, and cost memory in proportion.
MOST_RECORDS, MOST_BYTES = 200_000, 250_000_000


class Size(NamedTuple):
    records: int
    bytes: int
    schemes: Sequence[Scheme] = ()

    @property
    def load(self) -> float:
        return max(self.records / MOST_RECORDS, self.bytes / MOST_BYTES)

    @property
    def claim(self) -> int:
        """The pairs of schemes that it may teach. Languages past the second are mostly strays."""
        languages = sum(bool(language_of(scheme)) for scheme in self.schemes)
        return max(1, comb(len(self.schemes) - max(languages - 2, 0), 2))


def sampled_rows(sizes: Mapping[str, Size], ids: Mapping[str, Vocabulary]) -> dict[str, Places]:
    """The rows whose ids have the lowest hashes, so that a small change keeps most of them."""
    return {name: np.sort(ids[name].arrays["order"][:n]) for name, n in sample_sizes(sizes).items()}


def sample_sizes(sizes: Mapping[str, Size]) -> dict[str, int]:
    """How many records to take of each. Small ones stay whole; the rest share by claim."""
    room, claims = 1.0, sum(size.claim for size in sizes.values())
    rows: dict[str, int] = {}
    for name, size in sorted(sizes.items(), key=lambda named: named[1].load / named[1].claim):
        load = min(size.load, room * size.claim / claims)
        kept = size.records if load == size.load else max(1, round(size.records * load / size.load))
        rows[name] = kept
        room, claims = room - load, claims - size.claim
    return {name: rows[name] for name in sizes}
