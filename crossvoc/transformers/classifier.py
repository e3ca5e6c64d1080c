"""From short phrases to codes, by a linear classifier.

It learns from records that are mere phrases, such as a nomenclature's index entries, and from
labels. A code's score includes those of the codes above it, so that a word that was seen with
one kind of farming also speaks for the others.
"""

from collections.abc import Iterator

import numpy as np

from crossvoc.core_vectors import softmax_margin, sparse
from crossvoc.core_vectors.batch import Batch
from crossvoc.core_vectors.cells import Cells
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Floats, Matrix, Places
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field
from crossvoc.core_vectors.term_space import TermSpace
from crossvoc.core_vectors.term_vector import Scheme, language_of
from crossvoc.files.arrays import Arrays, part
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.plugin import (
    BatchTransformer,
    Edge,
    Evidence,
    by_thesaurus,
    counted_before,
    taught_pairs,
)

LEAST_PHRASES = 100  # with fewer, counting does as well
LONGEST_PHRASE = 20  # the mean number of words; a few phrases cannot speak for longer texts
MOST_CODES = 1.2  # of a phrase, on average; the classifier picks one
MOST_WORK = 5e7  # phrases times codes: about half a CPU minute
MOST_WEIGHTS = 8e7  # features times nodes, at four bytes each; the rarest features give way
ANCESTOR, LEVELS = 0.55, 6  # how much each broader code counts, beside 1 for the code itself
TEMPERATURE = 1.5  # divides the scores, which training by a margin leaves too sure
PROPOSED = 20
# The length of each kind of feature. Stems and n-grams carry over to other phrases; pairs tell
# "oil field" from "field oils", and the head leaves out what stands in brackets.
LENGTHS = {"title": 0.4, "head": 0.6, "text": 0.4, "pairs": 0.2, "grams": 0.9}
WRITTEN = 0.9  # words as written, which tell "except tin" from "of tin"


class LinearModel(Stored):
    weights = matrix_field()
    """Terms by nodes."""
    nodes = matrix_field()
    """Codes by nodes."""
    codes = array_field()


class Classifier(BatchTransformer[LinearModel]):
    name, trust, tables_type = "classifier", 0.9, LinearModel
    incremental = True

    @staticmethod
    def learn(matrices: Matrices, thesauri: Thesauri, earlier: Arrays) -> Arrays:
        def model(to: Scheme) -> LinearModel:
            before = counted_before(LinearModel, matrices, earlier, to)
            return before if before and _holds(before, matrices, to) else _trained(matrices, to)

        # An ensemble that was trained with its evidence needs it, also past the limit of work.
        served = (
            t for t in matrices.indexed_thesauri if part(earlier, f"[{t}]") or _suits(matrices, t)
        )
        return by_thesaurus({to: model(to) for to in served})

    def edges(self) -> Iterator[Edge]:
        for source, target, trust, *_ in taught_pairs(self.matrices):
            if language_of(source) and self.serves(target):
                yield Edge(source, target, 0.55 * trust, inferred=True)

    def scores(self, batch: Batch, to: Scheme) -> Matrix:
        margins, codes = self._margins(batch, to), self.tables(to).codes
        rows, places = np.nonzero(margins >= np.sort(margins)[:, [-min(PROPOSED, len(codes))]])
        margins = margins - margins.max(axis=1, keepdims=True)  # or their powers may overflow
        known = np.ptp(margins, axis=1) > 0
        rows, places = rows[known[rows]], places[known[rows]]
        shape = len(batch), len(self.matrices.space.span(to))
        return sparse.shares(
            sparse.matrix(rows, codes[places], np.exp(margins[rows, places] / TEMPERATURE), shape)
        )

    def evidence(self, batch: Batch, candidates: Cells, to: Scheme) -> Evidence:
        margins, codes = self._margins(batch, to), self.tables(to).codes
        places = codes.searchsorted(candidates.columns).clip(max=len(codes) - 1)
        own = margins[candidates.rows, places] * (codes[places] == candidates.columns)
        return {"margin": own, "behind": candidates.behind(own)}

    def _margins(self, batch: Batch, to: Scheme) -> Floats:
        def classify() -> Floats:
            model = self.tables(to)
            margins: Floats = (model.nodes @ (_features(batch) @ model.weights).toarray().T).T
            return margins

        return batch.once((self.name, to), classify)


def _holds(model: LinearModel, matrices: Matrices, to: Scheme) -> bool:
    """Whether an update has left the model's phrases and codes as they were."""
    span = matrices.space.span(to)
    changed = sparse.within(matrices.uncounted[0]["subjects"], span).nnz
    # A code that only a series or an unsampled record has can go while no phrase does.
    has_codes = matrices.space.in_use[span.start + model.codes].all()
    return bool(matrices.is_update and not changed and has_codes)


def _suits(matrices: Matrices, to: Scheme) -> bool:
    """Whether a thesaurus's records are short phrases with one code, and not too many to train."""
    rows, subjects = matrices.indexed(to)
    sizes = sparse.sizes(matrices.words)[rows]
    short = np.count_nonzero(sizes) >= LEAST_PHRASES and sizes.mean() <= LONGEST_PHRASE
    short &= subjects.nnz <= MOST_CODES * len(rows)
    return bool(short and len(rows) * len(np.unique(subjects.indices)) <= MOST_WORK)


def _features(batch: Batch) -> Matrix:
    kinds = (
        sparse.scaled(sparse.unit_rows(sparse.binary(batch[f])), n) for f, n in LENGTHS.items()
    )
    written = sparse.scaled(sparse.unit_rows(batch["written"]), WRITTEN)
    width = batch.space.width  # the written words are hashed, and get columns of their own
    halves = (
        sparse.shifted(m, n * width, 2 * width)
        for n, m in enumerate((sparse.total(*kinds), written))
    )
    return sparse.unit_rows(sparse.total(*halves))


def _trained(matrices: Matrices, to: Scheme) -> LinearModel:
    """The linear model of a thesaurus, fitted to its records and labels."""
    space, span, (rows, subjects) = matrices.space, matrices.space.span(to), matrices.indexed(to)
    # A code that has narrower ones and no records is a heading, under which nothing is filed.
    filed = (sparse.frequencies(space.broader) == 0) | (matrices.df > 0)
    named = sparse.cut(sparse.scale_columns(matrices.label_rows.fields["subjects"], filed), span)
    labels = np.flatnonzero(sparse.sizes(named))
    if len(labels) > 10 * len(rows):  # a large thesaurus, most of which nobody uses
        labels = labels[matrices.df[span.start + named.indices] > 0]
    parts = (
        matrices.training.select(rows),
        matrices.batch(matrices.label_rows.fields).select(labels),
    )
    examples = sparse.vstack(list(map(_features, parts)))
    codes, right = sparse.compacted(sparse.vstack([subjects, named[labels]]))
    nodes = _nodes(space, codes + span.start)
    uses = sparse.frequencies(examples) * np.append(
        space.is_known(np.arange(space.width)), np.ones(space.width)
    )
    kept = np.sort(sparse.top(uses, int(MOST_WEIGHTS / nodes.shape[1])))
    weights = softmax_margin.fitted(examples[:, kept], right, nodes)
    placed = sparse.matrix(kept, range(len(kept)), 1, (len(uses), len(kept)))
    return LinearModel.from_fields(weights=placed @ weights, nodes=nodes, codes=codes)


def _nodes(space: TermSpace, codes: Places) -> Matrix:
    """Codes by themselves and their ancestors. Nodes above just the same codes become one."""
    own = level = sparse.matrix(np.arange(len(codes)), codes, 1, (len(codes), space.width))
    above = sparse.with_values(own, 0)
    for _ in range(LEVELS):
        level = sparse.binary(level @ space.broader)
        above = above + level
    _, squares = sparse.compacted(own + ANCESTOR**2 * sparse.binary(above))
    marks: Floats = np.random.default_rng(0).random(len(codes)) @ sparse.binary(squares)
    _, same = np.unique(marks, return_inverse=True)
    joined = squares @ sparse.matrix(np.arange(len(same)), same, 1, (len(same), same.max() + 1))
    return sparse.with_values(joined, np.sqrt(joined.data))
