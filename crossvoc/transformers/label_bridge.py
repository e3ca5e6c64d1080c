"""From one language to another through the labels of one concept."""

from collections import defaultdict
from collections.abc import Iterator

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import LabelKind, Matrices
from crossvoc.core_vectors.sparse import Places, Sparse
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector

WHOLE = 0.999  # the shares of a label's words add up to 1, but for rounding
TRUST = 0.8  # a label is one sense of its words, and may not be the one meant
SYNONYM = 0.3  # another label, beside 1 for the preferred one


def bridges(matrices: Matrices) -> set[tuple[Scheme, Scheme]]:
    """From each language of a thesaurus to those of its others that records have."""
    return {
        (source, target)
        for languages in map(matrices.label_languages, matrices.space.thesauri)
        for target in languages
        if matrices.both(target, target)
        for source in languages
        if source != target
    }


def whole_labels(matrices: Matrices, words: Places) -> Places:
    """The labels that have no other words than these."""
    covered = sparse.summed(matrices.labels.by_word, Sparse.of(sorted(set(words.tolist()))))
    whole: Places = covered.at[covered.values > WHOLE]
    return whole


def bridged(matrices: Matrices, vector: TermVector, to: Scheme) -> TermVector:
    """Each word goes by the longest labels that it belongs to and that the text has in full."""
    labels, columns = matrices.labels, matrices.space.columns_of(vector)
    whole = whole_labels(matrices, columns)
    by_word: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for label, concept in zip(whole.tolist(), labels.concepts[whole].tolist(), strict=True):
        for column in (words := sparse.row(labels.words, label).at.tolist()):
            by_word[column][len(words)].add(concept)
    terms: list[Term] = []
    for word, column in zip(vector, columns.tolist(), strict=True):
        for _, concepts in sorted(by_word[column].items(), reverse=True):
            if found := [
                t for concept in sorted(concepts) for t in _words(matrices, word, concept, to)
            ]:
                merged = TermVector.of(to, found, add=True)
                terms += merged.scaled(TRUST * word.weight / sum(merged.weights().values()))
                break
    return TermVector(to, tuple(terms))


def _words(matrices: Matrices, word: Term, concept: int, to: Scheme) -> Iterator[Term]:
    space, labels = matrices.space, matrices.labels
    through = space.term(concept, word.weight, method="labels", origin=word, relation="exact")
    language = space.schemes.index(to)
    for label in sparse.row(labels.of_concept, concept).at.tolist():
        if labels.languages[label] == language:
            words = sparse.row(labels.words, label).at.tolist()
            weight = (SYNONYM if labels.kinds[label] == LabelKind.OTHER else 1) / len(words)
            for column in words:
                yield space.term(column, weight, method="labels", origin=through, relation="exact")
