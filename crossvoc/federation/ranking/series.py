"""Series and texts on one scale: the share of the query that each meets."""

from collections.abc import Sequence

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Floats, Mask
from crossvoc.core_vectors.term_vector import Term
from crossvoc.federation.query.interpretation import Interpretation
from crossvoc.federation.ranking import signals
from crossvoc.federation.ranking.pool import Pool

# A code that was learned from index entries says more than a title's words. It takes this share of
# the score, or less if even the likeliest code has a probability below SURE_CODE.
BY_CODE, SURE_CODE = 0.9, 0.1
UNSELECTED = 0.6  # what a series keeps of its code's weight if it meets nothing else
BY_LABEL = 0.15  # what a code adds that only its label speaks for
# The best text scores this share of what it meets, since a figure answers and a text only mentions.
TEXT, WEAKEST_TEXT = 0.8, 0.2


def series_scores(answering: Floats, codes: Floats, coded: Mask, *, learned: bool) -> Floats:
    """From how well each series answers the question, and the weight of its code in the query."""
    if not learned or not codes.any():
        return answering + np.float32(BY_LABEL) * codes
    share = BY_CODE * min(1.0, float(codes.max()) / SURE_CODE)
    best = answering[codes > 0].max()
    selected = 1 - (1 - UNSELECTED) * (best - answering) / (best + sparse.TINY)
    scores: Floats = np.where(coded, (1 - share) * answering + share * codes * selected, answering)
    return scores


def is_learned(matrices: Matrices, concepts: Sequence[Term]) -> bool:
    """Whether records taught the way to any of these concepts, or the user named one."""
    return any(term.scheme in matrices.indexed_thesauri or not term.origin for term in concepts)


def text_scores(
    scores: Floats, subjects: Floats, pool: Pool, matrices: Matrices, meaning: Interpretation
) -> Floats:
    """In the same order, with the best at the share of the query that any of them meets."""
    if not (listed := scores > 0).any():
        return scores
    by_slot = signals.slot_scores(pool, matrices, meaning.words, meaning.brevity)
    words = signals.words(by_slot, meaning.words, len(pool)).scores
    met = np.maximum(words, subjects)[listed].max()
    return scores * np.float32(TEXT * np.clip(met, WEAKEST_TEXT, 1) / (scores.max() + sparse.TINY))
