"""How well a record meets all of a short query's topics at once (soft coordination).

    e(w) = P(w's concepts | record) + BY_WORD * BM25 of w
    coordination = the geometric mean of e(w) over the words w, weighted by their idf

A word's concepts are the guessed ones whose labels account for it. One concept that accounts for
every word ranks as it would alone, and for "veterans suicide" a record needs some of both. Of the
branches of an OR, each with the mean of its words, the best counts.
"""

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Floats, Places
from crossvoc.federation.query.interpretation import Interpretation
from crossvoc.federation.ranking.signals import Signal

# What a word's best BM25 counts beside 1 for its concepts: if none accounts for it, as for most
# names, and if one of the probability ACCOUNTING does. More lets a mention stand for a topic.
BY_WORD, ACCOUNTING = (0.2, 0.025), 0.1
# A word that no concept accounts for counts fully from this share of the highest idf on, and below
# it as the cube. So "Maui" is a topic, and the "role" of a sentence hardly one.
RARE = 0.6
DOUBT = 0.01  # a word's concepts count by half if their weights add up to this
LEAST = 1e-4  # what is left where a record has nothing of a word; more forgives a missing topic
FAINT = 0.03  # a best mean of this counts by half, since no record is then about all topics


def coordination(
    meaning: Interpretation, matrices: Matrices, words: Signal, subjects: Signal, rows: Places
) -> Floats:
    """For each of these rows, from 0 to nearly 1 for the best."""
    topics = meaning.topics
    assert topics
    places = np.full(len(words.scores), -1, np.int32)
    places[rows] = np.arange(len(rows))

    def by_word(signal: Signal, weights: Floats) -> Floats:
        """Words by rows. `weights` are words by the signal's terms."""
        terms, holders, values = signal.found
        kept = (places.take(holders) >= 0).nonzero()[0]
        cells = terms.take(kept) * len(rows) + places.take(holders.take(kept))
        sums = np.bincount(cells, values.take(kept), weights.shape[1] * len(rows))
        return weights @ sums.reshape(-1, len(rows))

    shares = np.array(list(map(topics.shares_of, meaning.concepts)))
    weights = shares.T * subjects.weights
    evidence = by_word(subjects, weights / (weights.sum(axis=1, keepdims=True) + DOUBT))

    typed = [slot.word.trail()[0].id for own in meaning.words.values() for slot in own]
    bm25 = by_word(words, np.array([[id == word.id for id in typed] for word in topics.words]))
    sure = np.max([topics.shares_of(t) * (t.probability or 0) for t in meaning.guessed], axis=0)
    worth = np.interp(sure, (0, ACCOUNTING), BY_WORD) / (bm25.max(axis=1) + sparse.TINY)
    logs = np.log(evidence + worth[:, None] * bm25 + LEAST)

    rarity = matrices.idf[matrices.space.columns_of(topics.words)] / np.log(len(matrices) + 2)
    counts = rarity * np.maximum(sure / ACCOUNTING, (rarity / RARE) ** 3).clip(max=1) + sparse.TINY
    best = [
        np.max([counts[at] @ logs[at] / counts[at].sum() for at in map(list, own)], axis=0)
        for own in topics.groups
    ]
    counts = np.array([max(counts[at].sum() for at in map(list, own)) for own in topics.groups])
    means = np.maximum(np.exp(counts @ best / counts.sum()) - LEAST, 0)
    found: Floats = means / (means.max() + FAINT)
    return found
