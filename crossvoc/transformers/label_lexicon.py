"""Which words of a thesaurus's main labels a word stands for, in whatever language.

They are aligned as translations are: titles with their subjects' labels, and synonyms and labels in
other languages with their concept's main label.
"""

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import LabelKind
from crossvoc.core_vectors.sparse import Matrix, Places
from crossvoc.core_vectors.word_alignment import translation_probabilities

TRANSLATIONS = 6  # of a word
LABEL_REPEATS = 2  # two labels of a concept are a surer translation than a title and its subjects
TITLES_PER_LABEL = 5  # that are learned from; more change little, and cost time


def label_lexicon(
    titles: Matrix, subjects: Matrix, labels: Matrix, concepts: Places, kinds: Places
) -> Matrix:
    """Words by words: the geometric mean of p(a | b) and p(b | a).

    `titles` and `subjects` have a row for each record, and the others for each label. A word whose
    translations are all weak has them raised.
    """
    is_main, shape = kinds == LabelKind.MAIN, (subjects.shape[1], len(kinds))
    main = sparse.matrix(concepts[is_main], np.flatnonzero(is_main), 1, shape) @ labels
    others = np.flatnonzero(~is_main).repeat(LABEL_REPEATS)
    some = slice(None, None, 1 + titles.shape[0] // (TITLES_PER_LABEL * len(kinds)))
    forward, backward, _ = translation_probabilities(
        sparse.vstack([titles[some], labels[others]]),
        sparse.binary(sparse.vstack([subjects[some] @ main, main[concepts[others]]])),
    )
    both = forward * backward
    best = sparse.strongest_in_rows(sparse.with_values(both, np.sqrt(both.data)), TRANSLATIONS)
    return sparse.scale_rows(best, (sparse.by_row(best, best.data, np.maximum) + 0.02) ** -0.5)
