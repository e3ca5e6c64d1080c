"""Which of a few records meet a condition, with no store: for what a server could not apply."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Counts, Matrices
from crossvoc.core_vectors.numbering import term_space_of
from crossvoc.core_vectors.parallel import in_one_process
from crossvoc.core_vectors.sparse import Mask
from crossvoc.core_vectors.term_vector import TermVector
from crossvoc.core_vectors.tokens import Description
from crossvoc.sources.index.boolean import BooleanIndex
from crossvoc.sources.index.entries import Entries
from crossvoc.sources.index.postings import InvertedIndex
from crossvoc.sources.record import Record
from crossvoc.sources.request import Condition, Terms, rewritten
from crossvoc.thesauri.terms import LabelTokens


@in_one_process()
def meeting(
    records: Sequence[Record], condition: Condition, labels: Sequence[Description] = ()
) -> Mask:
    """`labels` are those of the records' subjects, each as a title with its concept.

    >>> from crossvoc.sources.request import Phrase
    >>> records = [Record("1", "Sea dikes", "en"), Record("2", "Dikes at sea", "en")]
    >>> meeting(records, Phrase("sea dikes")).tolist()
    [True, False]
    """
    entries = Entries.of(records)
    named = LabelTokens.own(labels)
    space = term_space_of([entries.tokens], named, ())
    matrices = Matrices.of(
        space, Counts.of([], space), Counts.of([named], space), np.zeros(len(labels), np.uint8)
    )
    subjects = sparse.binary(space.counts(entries.tokens, "subjects"))
    index = InvertedIndex.of_tokens(
        [entries.tokens], subjects, np.zeros(len(records), bool), matrices
    )
    boolean = BooleanIndex.of([entries], {}, named, matrices)
    return boolean.matching(
        boolean.clause(rewritten(condition, _unnumbered), matrices), index.postings
    )


def _unnumbered(leaf: object) -> object:
    """A query's terms may come with their columns in a store, which are not those used here."""
    if not isinstance(leaf, Terms):
        return leaf
    terms = tuple(term._replace(column=None) for term in leaf.vector)
    return replace(leaf, vector=TermVector(leaf.vector.scheme, terms))
