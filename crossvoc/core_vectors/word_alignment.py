"""IBM Model 1 (Brown, Della Pietra, Della Pietra and Mercer 1993) over aligned passages."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.cells import Cells
from crossvoc.core_vectors.sparse import Floats, Matrix, Places

ROUNDS = 5
PARTNERS = 24  # of each word; only these may be its translations, which bounds time and memory
BY_CHANCE = 0.7  # taken off each count of meetings, so that one meeting says little
WORDS_AT_ONCE, PASSAGES_AT_ONCE = 4000, 256  # these bound the memory of counting


def translation_probabilities(a: Matrix, b: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """p(j | i), p(i | j) and the passages with both, each as words i of `a` by words j of `b`.

    The two matrices have one row for each passage, and 1 where it has a word.
    """
    b = b.sorted_indices()
    partners = sparse.binary(_partners(a, b) + sparse.transposed(_partners(b, a)))
    pair, in_a, in_b = _meetings(a, b, partners)
    forward = _expect(pair, in_b, sparse.row_numbers(partners), b)
    backward = _expect(pair, in_a, partners.indices, a)
    met = np.bincount(pair, minlength=partners.nnz)
    first, second, third = (sparse.with_values(partners, v) for v in (forward, backward, met))
    return first, second, third


def batches(by_word: Matrix) -> Iterator[Matrix]:
    """The rows, so many at a time that their products with all other words fit in memory."""
    for start in range(0, max(by_word.shape[0], 1), WORDS_AT_ONCE):
        yield by_word[start : start + WORDS_AT_ONCE]


def _partners(a: Matrix, b: Matrix) -> Matrix:
    """The words that each meets often, and more often than by chance.

    Dice's coefficient would give a rare word only rare partners, and miss a common translation.
    """
    (rows, own), (columns, theirs) = sparse.compacted(a), sparse.compacted(b)
    share_of_b, parts = sparse.frequencies(theirs) / b.shape[0], []
    for words in batches(sparse.transposed(own)):
        joint = words @ theirs
        expected = np.repeat(sparse.sizes(words), sparse.sizes(joint)) * share_of_b[joint.indices]
        joint.data = (joint.data - BY_CHANCE) * np.log1p(joint.data / expected) ** 2
        parts.append(sparse.strongest_in_rows(joint, PARTNERS))
    best, shape = sparse.vstack(parts), (a.shape[1], b.shape[1])
    return sparse.matrix(rows[sparse.row_numbers(best)], columns[best.indices], 1, shape)


def _meetings(a: Matrix, b: Matrix, partners: Matrix) -> tuple[Places, Places, Places]:
    """Each time two partners stand in one passage: their entries in `partners`, `a` and `b`."""
    entries: Any = np.arange(partners.nnz, dtype=np.int32)
    numbered = sparse.compressed(entries, partners.indices, partners.indptr, partners.shape[1])
    found = [np.zeros((3, 0), np.int32)]
    for start in range(0, a.shape[0], PASSAGES_AT_ONCE):
        own, theirs = (m[start : start + PASSAGES_AT_ONCE] for m in (a, b))
        in_a, pairs, in_b = Cells(theirs).overlaps(sparse.row_numbers(own), numbered, own.indices)
        found.append(np.array([pairs, in_a + a.indptr[start], in_b + b.indptr[start]], np.int32))
    pair, in_a, in_b = np.concatenate(found, axis=1)
    return pair, in_a, in_b


def _expect(pair: Places, token: Places, giver: Places, passages: Matrix) -> Floats:
    """Expectation maximisation. A token may also come from no word, as often as it is common."""
    from_nothing = (sparse.frequencies(passages) / max(passages.nnz, 1))[passages.indices]
    probability: Floats = np.full(len(giver), 0.1)
    pair, token, giver = (each.astype(np.intp) for each in (pair, token, giver))  # once, not often
    for _ in range(ROUNDS):
        claims = probability[pair]
        totals = np.bincount(token, claims, passages.nnz) + from_nothing
        counts = np.bincount(pair, claims / totals[token], len(giver))
        probability = counts / (np.bincount(giver, counts)[giver] + 1)  # the 1 doubts rare words
    return probability
