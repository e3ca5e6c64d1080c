"""From the words of prose to the words of tables, such as "staff" to "employees".

Each text and the table that it discusses are an aligned pair. Word alignment picks a word's
partners. Their weight is the cosine of the two words over the pairs, less what chance would give.
"""

from collections.abc import Iterator

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Matrix
from crossvoc.core_vectors.stored import flatten
from crossvoc.core_vectors.term_vector import Scheme, TermVector
from crossvoc.core_vectors.word_alignment import translation_probabilities
from crossvoc.files.arrays import Arrays
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.lexicon import Lexicon
from crossvoc.transformers.plugin import Edge

PARTNERS = 3
# Two words must meet this often, and this many standard deviations more often than by chance.
# A text is no translation of its table, so lower values learn mostly noise.
LEAST_PAIRS, LEAST_SURPRISE = 3, 4.0
LIKENESS = 0.3  # the most that a table's word counts for the word that was typed
CONFIDENCE = 0.2


class Tables:
    incremental = True

    def __init__(self, matrices: Matrices, thesauri: Thesauri, learned: Arrays) -> None:
        self._matrices, self._lexicon = matrices, Lexicon(learned)

    @staticmethod
    def learn(matrices: Matrices, thesauri: Thesauri, earlier: Arrays) -> Arrays:
        if matrices.is_update and not any(each.tables.nnz for each in matrices.change or ()):
            return earlier
        records = matrices.records
        rows = np.flatnonzero(sparse.sizes(records.tables))
        if len(rows) < LEAST_PAIRS or matrices.holds_out:
            return {}
        tables = _words(matrices, records.tables[rows])
        prose = _words(matrices, records.titles[rows] + records.texts[rows])
        if not (prose.nnz and tables.nnz):
            return {}
        forward, backward, met = translation_probabilities(prose, tables)
        words, partners = sparse.row_numbers(met), met.indices
        in_prose, in_tables = sparse.frequencies(prose)[words], sparse.frequencies(tables)[partners]
        by_chance = in_prose * in_tables / len(rows)
        excess = met.data - by_chance
        sure = (met.data >= LEAST_PAIRS) & (excess > LEAST_SURPRISE * np.sqrt(by_chance))
        aligned = forward * backward.sqrt() * sparse.with_values(met, sure & (words != partners))
        kept = sparse.binary(sparse.strongest_in_rows(aligned, PARTNERS))
        cosines = sparse.with_values(met, excess / np.sqrt((in_prose + 1) * (in_tables + 1)))
        return flatten(
            {
                "weights": (LIKENESS * kept * cosines).sorted_indices(),
                "met": (kept * met).sorted_indices().data,
            }
        )

    def edges(self) -> Iterator[Edge]:
        space = self._matrices.space
        for scheme in space.languages if self._lexicon.arrays else ():
            span, starts = space.span(scheme), self._lexicon.weights.indptr
            if starts[span.stop] > starts[span.start]:
                yield Edge(scheme, scheme, CONFIDENCE)

    def map(self, vector: TermVector, to: Scheme) -> TermVector:
        return self._lexicon.translated(self._matrices.space, vector, to, "tables")


def _words(matrices: Matrices, counts: Matrix) -> Matrix:
    """1 for each word. Figures mean something else in every table."""
    used, local = np.unique(counts.indices, return_inverse=True)
    terms = map(matrices.space.term, used.tolist())
    is_word = np.array([not any(map(str.isdigit, term.id)) for term in terms], bool)
    return sparse.with_values(counts, is_word[local] & (counts.data > 0))
