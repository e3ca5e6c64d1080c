"""The ways to combine the signals that `--merge` chooses from, beside their weighted sum."""

from collections.abc import Sequence

import numpy as np

from crossvoc.core_vectors import sparse, towers
from crossvoc.core_vectors.cosimir import DOCUMENTS_PER_QUERY, Cosimir, Judged, Training
from crossvoc.core_vectors.random_indexing import IndexVectors
from crossvoc.core_vectors.sparse import Floats, Matrix, Places
from crossvoc.core_vectors.vocabulary import Hashes
from crossvoc.federation.ranking.pool import Pool
from crossvoc.federation.ranking.ranker import Signals

MERGES = ("rrf", "cosine", "learned", "cosimir")

RRF_CONSTANT = 60  # the authors': higher flattens the difference between ranks
COMPRESSED = IndexVectors(128, nonzeros=4)
# Hundreds of queries teach little about each of the compressed inputs, so these count for little
# one by one, and for much in their inner product.
TRAINING = Training(units=16, decay=0.3, noise=0, gain=0.1)
STEPS_PER_QUERY, MOST_STEPS = 3, 600  # more steps would learn a few queries by heart
SURE = 2.0  # standard errors: a one-sided paired t-test at about 2.5%
MOST_JUDGED = DOCUMENTS_PER_QUERY // 3  # of the documents kept for one query

CosimirInputs = tuple[Floats, Floats, Floats]
"""For COSIMIR: the query's vector, the records' vectors, and the signals that these would blur."""


def reciprocal_ranks(scores: Floats, sources: Places) -> Floats:
    """1 / (60 + rank within its source) (Cormack, Clarke and Büttcher 2009)."""
    rows = np.flatnonzero(scores)
    rows = rows[np.lexsort((-scores[rows], sources[rows]))]
    ranks = np.arange(len(rows)) - sources[rows].searchsorted(sources[rows])
    fused = np.zeros(len(scores), np.float32)
    fused[rows] = 1 / (RRF_CONSTANT + 1 + ranks)
    return fused


def cosimir_inputs(
    pool: Pool, found: Signals, hashes: Hashes, votes: Floats | None = None
) -> CosimirInputs:
    """The query and the best records as short dense vectors, and each record's signals.

    `votes` has two columns: from similar queries that found a record relevant, and not.
    """

    def compressed(rows: Matrix) -> Floats:
        used, rows = sparse.compacted(rows)
        return towers.embed(rows, COMPRESSED.matrix(hashes[used]).toarray())

    scores = found.scores[found.best]
    votes = np.zeros((len(scores), 2)) if votes is None else votes
    matches = np.column_stack(
        [3 * scores / (scores.max(initial=0) + sparse.TINY), found.table, votes]
    )
    query = compressed(sparse.stacked([found.profile], len(hashes)))[0]
    records = compressed(pool.vectors(found.best)).astype(np.float16)
    return query, records, matches.astype(np.float32)


def by_cosimir(network: Cosimir, inputs: CosimirInputs, found: Signals) -> Floats:
    """The network orders the records that all signals reached. The others follow as they were."""
    scores: Floats = found.scores / (found.scores.max(initial=0) + sparse.TINY) * np.float32(1e-3)
    scores[found.best] = 1e-3 + network(*inputs) * (found.scores[found.best] > 0)
    return scores


def training_sample(inputs: CosimirInputs, grades: Floats) -> Judged:
    """Some records of one query, since all would fill the memory.

    A grade of -1 is a stated zero. Those and the relevant ones are preferred to the unjudged,
    which count as zeros too.
    """
    query, documents, matches = inputs
    order = np.random.default_rng(len(grades) + int(grades.argmax())).permutation(len(grades))
    stated = np.concatenate([order[grades[order] > 0], order[grades[order] < 0]])[:MOST_JUDGED]
    at = np.concatenate([stated, order[grades[order] == 0][: DOCUMENTS_PER_QUERY - MOST_JUDGED]])
    return Judged(query, documents[at], np.maximum(grades[at], 0), matches[at])


def trained_cosimir(samples: Sequence[Judged], earlier: Cosimir | None = None) -> Cosimir | None:
    if not any(np.any(each.grades) for each in samples):
        return earlier
    training = TRAINING._replace(steps=min(MOST_STEPS, STEPS_PER_QUERY * len(samples)))
    return (
        earlier.trained(samples, training) if earlier else Cosimir.in_one_scheme(samples, training)
    )


def is_sure_gain(differences: Floats, errors: float = SURE) -> bool:
    """Whether the mean difference is above 0 by so many standard errors (a paired t-test)."""
    return bool(differences.mean() > errors * differences.std(ddof=1) / len(differences) ** 0.5)


def average_precision(scores: Floats, good: Floats, total: float) -> float:
    """Average precision of the order that `scores` gives, where `total` good items exist."""
    ranks = np.flatnonzero(good[np.argsort(-scores, kind="stable")] > 0) + 1
    return float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / total)
