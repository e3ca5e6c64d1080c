"""A lexicon learned by word alignment: p(target | source) times a root of the reverse.

It learns from records with text in two languages, from the labels of one concept in two
languages, and from titles beside their subject headings in another language.
"""

from collections.abc import Iterator

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import LabelKind, Matrices, with_parts
from crossvoc.core_vectors.sparse import Matrix
from crossvoc.core_vectors.term_vector import Scheme, TermVector
from crossvoc.core_vectors.word_alignment import translation_probabilities
from crossvoc.files.arrays import Arrays
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.lexicon import Lexicon, TranslationTable
from crossvoc.transformers.plugin import Edge

TRANSLATIONS = 12
LEAST_SHARE = 0.005  # of a word's weight; weaker translations are noise
REVERSE = 0.25  # the power of p(source | target); without it, common words translate everything
SMOOTHING = 2  # a word that had its best translation this often is trusted by half
LABEL_REPEATS = 3  # two labels of a concept are a surer translation than two passages


class Alignment:
    incremental = True

    def __init__(self, matrices: Matrices, thesauri: Thesauri, learned: Arrays) -> None:
        self._matrices, self._lexicon = matrices, Lexicon(learned)

    @staticmethod
    def learn(matrices: Matrices, thesauri: Thesauri, earlier: Arrays) -> Arrays:
        if matrices.holds_out:
            return {}
        return Lexicon.learn(matrices, lambda: _passages(matrices), _tables, earlier).arrays

    def edges(self) -> Iterator[Edge]:
        return self._lexicon.edges(self._matrices.space, 0.9)

    def map(self, vector: TermVector, to: Scheme) -> TermVector:
        return self._lexicon.translated(self._matrices.space, vector, to, "alignment")


def _passages(matrices: Matrices) -> Matrix:
    """Rows that may say one thing in several languages."""
    labels, space = matrices.labels, matrices.space
    kinds = labels.kinds[labels.of_concept.indices]
    preferred = sparse.with_values(labels.of_concept, kinds != LabelKind.OTHER) @ labels.words
    names = preferred[np.flatnonzero(sparse.sizes(preferred))]
    parts = [matrices.words, *[names] * LABEL_REPEATS]
    for leading in matrices.indexed_thesauri[:1]:
        main = sparse.with_values(labels.of_concept, kinds == LabelKind.MAIN) @ labels.words
        parts.append(matrices.records.titles + matrices.of_scheme(leading) @ main)
    return sparse.binary(sparse.vstack([parts[0], with_parts(space, sparse.vstack(parts[1:]))]))


def _tables(a: Matrix, b: Matrix) -> tuple[TranslationTable, TranslationTable]:
    forward, backward, met = translation_probabilities(a, b)
    there = _weights(forward, backward, a), met
    back = _weights(sparse.transposed(backward), sparse.transposed(forward), b)
    return there, (back, sparse.transposed(met))


def _weights(forward: Matrix, backward: Matrix, passages: Matrix) -> Matrix:
    """Each word's best translations, with weights that add up to the trust in them."""
    reverse = sparse.with_values(backward, backward.data**REVERSE)
    best = sparse.shares(sparse.strongest_in_rows(forward * reverse, TRANSLATIONS))
    kept = sparse.shares(sparse.with_values(best, best.data * (best.data >= LEAST_SHARE)))
    seen = sparse.frequencies(passages) * sparse.by_row(forward, forward.data, np.maximum)
    return sparse.scale_rows(kept, seen / (seen + SMOOTHING))
