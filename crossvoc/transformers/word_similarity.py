"""The similarity thesaurus between languages (Sheridan and Ballerini 1996).

Each word goes its own way, to the words of the other language whose vectors over the aligned
documents have the highest cosine with its own. Such a document is a record with text in several
languages, or all the records that carry one subject, whatever their languages.
"""

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Matrix
from crossvoc.files.arrays import Arrays
from crossvoc.transformers.lexicon import Lexicon, TranslationTable

TRANSLATIONS = 6
SHARPNESS = 4  # the power of the cosine; higher trusts the nearest word more than the next
SMOOTHING = 3  # a word that met its nearest one in this many documents is trusted by half
SUBJECT_WORDS = 40  # of a subject in each language; more reach rarer words, less surely
MOST_RECORDS = 1000  # a subject of more records says little about any of their words


def similar_words(matrices: Matrices, earlier: Arrays) -> Lexicon:
    def documents() -> Matrix:
        return sparse.binary(sparse.vstack([matrices.words, *_subjects(matrices)]))

    return Lexicon.learn(
        matrices, documents, lambda a, b: (_nearest(a, b), _nearest(b, a)), earlier
    )


def _subjects(matrices: Matrices) -> list[Matrix]:
    """Comparable documents: for each subject, its records' strongest words in each language."""
    space = matrices.space
    languages = [space.span(scheme) for scheme in space.languages if matrices.both(scheme, scheme)]
    if len(languages) < 2 or not matrices.subjects.nnz:
        return []
    members = sparse.transposed(matrices.subjects)
    by_language = [sparse.within(matrices.words, span) for span in languages]
    spoken = sum(members @ (sparse.sizes(m) > 0).astype(np.float32) > 0 for m in by_language)
    members = members[np.flatnonzero((spoken > 1) & (sparse.sizes(members) <= MOST_RECORDS))]
    if not members.shape[0]:
        return []
    return [sparse.total(*(sparse.top_product(members, m, SUBJECT_WORDS) for m in by_language))]


def _nearest(a: Matrix, b: Matrix) -> TranslationTable:
    """From the words of `a` to those of `b`. Both have 1 where a document has a word."""
    lengths = np.sqrt(sparse.frequencies(b))  # the word's own length changes no share
    scaled = sparse.scale_columns(b, 1 / (lengths + sparse.TINY))
    cosines = sparse.top_product(sparse.transposed(a), scaled, TRANSLATIONS).sorted_indices()
    met = sparse.with_values(cosines, np.rint(cosines.data * lengths[cosines.indices]))
    weights = sparse.shares(sparse.with_values(cosines, cosines.data**SHARPNESS))
    evidence = (weights * met).sum(axis=1)
    return sparse.scale_rows(weights, evidence / (evidence + SMOOTHING)), met
