"""The subjects of servers' hits, which are inferred at search time."""

from collections.abc import Collection, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Matrix, Sparse
from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.federation.search.result_set import Fetched
from crossvoc.sources.record_json import dump
from crossvoc.transformers.model import Model

REMEMBERED = 20_000  # for each server, of a record in a thesaurus; about 1 kB each
AT_ONCE = 800  # hits; the model would fork for more, which a process with threads must not


def hit_subjects(
    model: Model, fetched: Sequence[Fetched], tokens: Tokens, schemes: Collection[Scheme]
) -> Matrix:
    """Hits by columns: 1 for an assigned subject, and the ranked hits' probabilities in `schemes`.

    Inference is most of what a hit costs, and the next page or filter brings the same hits again.
    """
    space = model.matrices.space
    found = [sparse.binary(space.counts(tokens, "subjects"))]
    digests = {
        row: xxh3_64_intdigest(dump(each.record).encode(errors="replace"))
        for row, each in enumerate(fetched)
        if each.is_ranked and not each.record.series
    }
    for to in (to for to in model.matrices.indexed_thesauri if to in schemes):
        wanted = (row for row in digests if not fetched[row].record.subjects.get(to))
        known = {row: fetched[row].member.inferred.get((to, digests[row])) for row in wanted}
        new = [row for row, own in known.items() if own is None]
        for start in range(0, len(new), AT_ONCE):
            rows = new[start : start + AT_ONCE]
            inferred = model.subjects(tokens.select(np.array(rows)), {to: np.ones(len(rows), bool)})
            for place, row in enumerate(rows):
                memory, own = fetched[row].member.inferred, sparse.row(inferred, place)
                if len(memory) >= REMEMBERED:
                    memory.clear()
                known[row] = memory[to, digests[row]] = Sparse(own.at.copy(), own.values.copy())
        nothing = Sparse.of()
        vectors = [known.get(row) or nothing for row in range(len(fetched))]
        found.append(sparse.stacked(vectors, space.width))
    return sparse.total(*found)
