"""Words of another language that are spelt alike: Inflation, inflazione.

Character n-grams find a few dozen words, and the longest common subsequence judges them.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Places, Sparse
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.text.spelling import gram_hashes, levelled
from crossvoc.files.arrays import Arrays
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.plugin import Edge

LEAST_LIKENESS = 0.7  # the share of common letters; lower finds more cognates, and more strangers
NOMINEES, COGNATES = 24, 4
SHORTEST_WORD = 4  # shorter words are alike by chance


class Cognates:
    def __init__(self, matrices: Matrices, thesauri: Thesauri, learned: Arrays) -> None:
        self._matrices, self._space = matrices, matrices.space
        self._cached = lru_cache(maxsize=10_000)(self._alike)

    @staticmethod
    def learn(matrices: Matrices, thesauri: Thesauri, earlier: Arrays) -> Arrays:
        return {}

    def edges(self) -> Iterator[Edge]:
        """Of no confidence: spelling is no route to prefer or pivot on, but asked beside each."""
        languages = self._space.languages
        for target in (each for each in languages if self._matrices.both(each, each)):
            yield from (Edge(source, target, 0) for source in languages if source != target)

    def map(self, vector: TermVector, to: Scheme) -> TermVector:
        terms: list[Term] = []
        for word in vector:
            found = self._cached(word.spelling, word.id, to).times(word.weight)
            terms += self._space.vector(to, found, "cognates", [word] * len(found.at))
        return TermVector(to, tuple(terms))

    def _alike(self, word: str, stem: str, to: Scheme) -> Sparse:
        """Weights rise from 0 at the least likeness to 1 for the same spelling."""
        if len(word) < SHORTEST_WORD or not word.isalpha():
            return Sparse.of()
        from rapidfuzz.distance.Indel import normalized_similarity as likeness

        nominees = self._nominees([word, analyzer(language_of(to) or "").stem(word) or stem], to)
        word, stem = levelled(word), levelled(stem)
        ids, spellings = self._space.ids, self._space.spellings
        likenesses = [
            max(likeness(word, levelled(spellings[other])), likeness(stem, levelled(ids[other])))
            for other in nominees.tolist()
        ]
        weights = (np.array(likenesses, np.float32) - LEAST_LIKENESS) / (1 - LEAST_LIKENESS)
        return Sparse(nominees, weights).strongest(COGNATES)

    def _nominees(self, forms: list[str], to: Scheme) -> Places:
        """The words of records whose n-grams have the highest Dice coefficient with these."""
        space, span = self._space, self._space.span(to)
        grams = sparse.unique(space.places(gram_hashes(forms)[1]))
        words = space.words_by_gram.indices[sparse.cells(space.words_by_gram, grams)[0]]
        words, shared = np.unique(
            words[(words >= span.start) & (words < span.stop)], return_counts=True
        )
        theirs = space.grams.indptr[words + 1] - space.grams.indptr[words]
        used = space.uses[words] > 0
        return words[sparse.top(shared * (used / (len(grams) + theirs)), NOMINEES)]
