"""Relations as HRRs.

Convolution is linear. So all that fills a role in a text is summed first, as sparse vectors, and
bound once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from crossvoc.core_vectors import hrr, sparse
from crossvoc.core_vectors.random_indexing import IndexVectors, Vectors, random_bits
from crossvoc.core_vectors.relations import KINDS, Kind, RelationTable
from crossvoc.core_vectors.sparse import Floats, Places
from crossvoc.core_vectors.vocabulary import Hashes

Binding = Literal["roles", "pair"]

BATCH = 64  # texts encoded at once; more save calls and take more memory


@dataclass(frozen=True)
class RelationEncoder:
    """Encodes a text as the weighted sum of its relations; * is circular convolution.

    With "roles", a relation is role1 * dependent + role2 * head, and each kind has its own two
    roles (Carrillo, Eliasmith and López 2008). That sum forgets which two words belonged together.
    With "pair" it is role1 * dependent * shuffled(head), which matches only the same relation.

    The words are `index` vectors, and each relation has about length 1. The work for a relation
    grows with `index.nonzeros`, and for "pair" with its square: 4 are enough there.

    >>> from crossvoc.core_vectors.relations import neighbour_relations
    >>> texts = ["school library", "library school"]
    >>> table = RelationTable.of(neighbour_relations(text, "en") for text in texts)
    >>> one, other = RelationEncoder(IndexVectors()).encode(table)
    >>> print(f"{one @ one:.1f} {abs(one @ other):.1f}")
    1.0 0.0
    """

    index: IndexVectors
    binding: Binding = "roles"

    def __post_init__(self) -> None:
        if self.binding not in ("roles", "pair"):
            raise ValueError(f'expected the binding "roles" or "pair", not {self.binding!r}')

    def roles(self, kind: Kind) -> Floats:
        """The role of the dependent and the role of the head."""
        return self._roles[2 * KINDS.index(kind) :][:2]

    def encode(self, table: RelationTable) -> Vectors:
        """One vector for each text."""
        return np.concatenate([np.zeros((0, self.index.dimension), np.float32), *self._all(table)])

    def products(self, query: Floats, table: RelationTable, rows: Places) -> Floats:
        """The inner product of a vector with these texts' vectors, none of which is made.

        Unbinding a role from the query leaves what the texts must have in that role.
        """
        cells, owners = table.cells(rows)
        by_role = np.zeros(self._roles.shape, np.float32)
        sides = np.arange(2 if self.binding == "roles" else 1)
        roles = 2 * sparse.unique(table.kinds[cells])[:, None] + sides
        by_role[roles] = np.fft.irfft(self._spectra[roles].conj() * np.fft.rfft(query), len(query))
        matched = sum(
            (by_role.take(at) * signs).sum(axis=0) for at, signs in self._fillers(table, cells)
        )
        return np.bincount(owners, matched * table.weights[cells], len(rows)).astype(np.float32)

    def _all(self, table: RelationTable) -> Iterator[Floats]:
        dimension, width = self.index.dimension, self._roles.size
        spectra = self._spectra
        for start in range(0, len(table), BATCH):
            rows = np.arange(start, min(start + BATCH, len(table)))
            cells, owners = table.cells(rows)
            sums = np.zeros(len(rows) * width, np.float32)
            for places, values in self._fillers(table, cells):
                weighted = values * table.weights[cells]
                np.add.at(sums, (places + owners * width).ravel(), weighted.ravel())
            by_role = sums.reshape(len(rows), -1, dimension)
            bound = np.zeros((len(rows), spectra.shape[1]), np.complex64)
            for role in np.flatnonzero(by_role.any(axis=(0, 2))):
                bound += np.fft.rfft(by_role[:, role]) * spectra[role]
            yield np.fft.irfft(bound, dimension)

    def _fillers(self, table: RelationTable, cells: Places) -> Iterator[tuple[Places, Floats]]:
        """What these relations put into the roles, as sparse vectors over all roles end to end.

        Each yield has some of their places and values, with a column for each relation.
        """
        dimension, nonzeros = self.index.dimension, self.index.nonzeros
        role = table.kinds[cells].astype(np.int32) * (2 * dimension)
        places, signs = self._words(table.hashes[table.dependents[cells]])
        head_places, head_signs = self._words(table.hashes[table.heads[cells]])
        if self.binding == "roles":
            scale = np.float32((2 * nonzeros) ** -0.5)
            yield places + role, signs * scale
            yield head_places + (role + dimension), head_signs * scale
            return
        # To convolve sparse vectors is to add each two places and multiply their signs.
        signs = signs / nonzeros
        for place, sign in zip(self._shuffle.take(head_places), head_signs, strict=True):
            added = places + place
            added -= (added >= dimension) * np.int32(dimension)
            yield added + role, signs * sign

    def _words(self, hashes: Hashes) -> tuple[Places, Floats]:
        places, signs = self.index.entries(hashes)
        return places.T.copy(), signs.T.copy()

    @cached_property
    def _roles(self) -> Floats:
        names = [f"{kind} {side}" for kind in KINDS for side in ("dependent", "head")]
        return hrr.unitary_vectors(names, self.index.dimension, self.index.seed)

    @cached_property
    def _spectra(self) -> Any:
        return np.fft.rfft(self._roles)

    @cached_property
    def _shuffle(self) -> Places:
        """Convolution commutes, so one of the two words has to be marked."""
        bits = random_bits(f"shuffle {self.index.seed}", self.index.dimension)
        return np.argsort(bits, kind="stable").astype(np.int32)
