"""Which stored records stand behind each row of the training matrices."""

from collections.abc import Mapping
from typing import Self

import numpy as np

from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.stored import Stored, array_field
from crossvoc.core_vectors.vocabulary import Hashes, distinct


class Origins(Stored):
    """The records of the training rows: one for each row, in their order, and then the copies."""

    names = array_field()
    """Of the collections that were learned from."""
    collections = array_field()
    """For each record, a place in `names`."""
    rows = array_field()
    """And its row in that collection."""
    works = array_field()
    """And its training row."""
    keys = array_field()
    """For each training row, a digest of its records that no other row has."""

    @classmethod
    def of(cls, rows: Mapping[str, Places], works: Places, digests: Hashes) -> Self:
        """Join the `rows` taken of each collection. Copies have one number in `works`."""
        firsts, works = distinct(works.astype(np.uint64))
        keys = digests[firsts]
        np.add.at(keys, works, digests)
        order = keys.argsort(kind="stable")  # a corpus may have the very same record several times
        keys[order] += (np.arange(len(keys)) - keys[order].searchsorted(keys[order])).astype(
            np.uint64
        )
        owners = np.arange(len(rows), dtype=np.int32).repeat([len(own) for own in rows.values()])
        order = np.append(firsts, np.delete(np.arange(len(works)), firsts))
        return cls.from_fields(
            names=np.array(list(rows), str),
            collections=owners[order],
            rows=np.concatenate([np.zeros(0, np.int32), *rows.values()], dtype=np.int32)[order],
            works=works[order],
            keys=keys,
        )

    def select(self, works: Places) -> Self:
        """The records of these training rows, in this order."""
        places = np.full(len(self.keys), -1, np.int32)
        places[works] = np.arange(len(works))
        copies = len(places) + np.flatnonzero(places[self.works[len(places) :]] >= 0)
        chosen = np.append(works, copies)
        return self.from_fields(
            names=self.names,
            collections=self.collections[chosen],
            rows=self.rows[chosen],
            works=places[self.works[chosen]],
            keys=self.keys[works],
        )
