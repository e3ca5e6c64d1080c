"""Two towers over one table: records and concepts are unit sums of their terms' vectors.

A concept's terms are itself and its labels' words, so a rare concept borrows from its words. Each
step compares a batch of records with just the concepts that occur in it, by a softmax that is
corrected for how often a concept does (Yi et al. 2019).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.parallel import in_threads
from crossvoc.core_vectors.sparse import Floats, Matrix, Places

DIMENSION = 128  # more gain no more than further epochs do, and slow every inference down
SHARPNESS = np.float32(15)  # multiplies cosines before the softmax
RATE, ANNEALED = 0.06, 0.3  # over this last share of the steps, the rate falls to nothing
START = np.float32(0.06)  # the first vectors' spread, by which equal words meet from the start
BATCH = 1536  # a larger one has more negatives for each concept, and costs more
EPOCHS, MOST_EPOCHS, LEAST_STEPS = 4, 20, 210  # few records are gone through more often
FURTHER_EPOCHS = 2  # for a table that has been trained before
DROPOUT = np.float32(0.2)
FAINT = np.float32(0.012)  # a higher one takes fewer negatives, which is quicker and noisier
AT_ONCE = 2  # batches whose gradients are worked out side by side, on any number of cores
ROWS_IN_CACHE = 1024  # of the table, updated at once


class Task(NamedTuple):
    """One thesaurus to predict."""

    rows: Places
    truth: Matrix
    """Those rows by their concepts."""
    concepts: Matrix
    """Concepts by the table's rows."""
    chances: Floats
    """For each of the rows, of being shown in an epoch."""


def embed(inputs: Matrix, table: Floats) -> Floats:
    """The unit sum of each row's vectors. The table may be stored in half precision."""
    used, own = sparse.compacted(inputs)
    return _unit(own @ table[used].astype(np.float32, copy=False))[0]


def untrained(rows: int) -> tuple[Floats, Floats]:
    """A table of random vectors, and for each the sum of its squared gradients so far."""
    table = np.random.default_rng(0).random((rows, DIMENSION), np.float32)
    table -= 0.5
    table *= START * 12**0.5
    return table, np.zeros(rows, np.float32)


def train(
    table: Floats,
    squares: Floats,
    tasks: Sequence[Task],
    inputs: Callable[[int, Places, np.random.Generator], Matrix],
) -> None:
    """By backpropagation with Adagrad, in place. `inputs` shows some rows for one of the tasks."""
    rng = np.random.default_rng(1)
    shares = [task.chances @ task.truth / task.chances.sum() for task in tasks]

    def step(number: int, places: Places, own: np.random.Generator) -> tuple[Matrix, Floats]:
        task = tasks[number]
        x = inputs(number, task.rows[places], own)
        x = sparse.only(x, own.random(x.nnz, np.float32) >= DROPOUT)
        columns, truth = sparse.compacted(task.truth[places])
        in_batch = 1 - (1 - shares[number][columns].clip(max=0.999)) ** len(places)
        both = sparse.vstack([x, task.concepts[columns]])
        luck = 1 - own.random(len(columns), np.float32)
        sums = sparse.transposed(both).T @ table  # which reads the table in order, and so quicker
        return both, _gradient(sums, truth, in_batch, luck)

    shown = sum(len(task.rows) for task in tasks)
    least = FURTHER_EPOCHS if squares.any() else EPOCHS
    epochs = int(np.clip(LEAST_STEPS * BATCH // shown, least, MOST_EPOCHS))
    for epoch in range(epochs):
        rounds = []
        for number, task in enumerate(tasks):
            places = rng.permutation(np.flatnonzero(rng.random(len(task.rows)) < task.chances))
            batches = np.array_split(places, max(1, len(places) // BATCH))
            steps = [(number, some, *rng.spawn(1)) for some in batches if len(some)]
            rounds += [steps[n : n + AT_ONCE] for n in range(0, len(steps), AT_ONCE)]
        for done, chosen in enumerate(rng.permutation(len(rounds))):
            left = 1 - (epoch + done / len(rounds)) / epochs
            rate = RATE * min(1, left / ANNEALED)
            shown_rows, gradients = zip(
                *in_threads(lambda each: step(*each), rounds[chosen]), strict=True
            )
            _descend(table, squares, sparse.vstack(shown_rows), np.concatenate(gradients), rate)
    table[squares == 0] = 0


def _gradient(sums: Floats, truth: Matrix, in_batch: Floats, luck: Floats) -> Floats:
    """Of the cross-entropy, by the sums of the records and then of the concepts.

    Nearly all of a softmax is next to nothing. So a probability p below FAINT counts as FAINT where
    p exceeds FAINT times its concept's `luck`, and else not at all. With luck drawn evenly from 0
    to 1, the mean is the true gradient, and the error is a sparse matrix.
    """
    hidden, lengths = _unit(sums)
    records, concepts = np.split(hidden, [truth.shape[0]])
    biases = -np.log(in_batch * luck + sparse.TINY).astype(hidden.dtype)
    ones = np.ones(len(records), hidden.dtype)
    powers = np.column_stack([records * SHARPNESS, ones]) @ np.column_stack([concepts, biases]).T
    np.exp(powers, out=powers)
    totals = powers @ luck
    at = np.flatnonzero(powers > FAINT * totals[:, None])
    rows, columns = np.divmod(at, len(concepts))
    drawn = np.maximum(powers.take(at) * luck[columns] / totals[rows], FAINT)
    starts = rows.searchsorted(np.arange(len(records) + 1))
    softmax = sparse.compressed(drawn, columns, starts, len(concepts))
    error = sparse.scale_rows(softmax - sparse.shares(truth), np.sqrt(sparse.sizes(truth)))
    gradient = np.concatenate([error @ concepts, error.T @ records])
    gradient -= hidden * np.einsum("ij,ij->i", gradient, hidden)[:, None]
    gradient /= lengths
    return gradient


def _descend(table: Floats, squares: Floats, inputs: Matrix, gradient: Floats, rate: float) -> None:
    by_term = sparse.transposed(inputs)

    def update(terms: Places) -> None:
        starts = by_term.indptr[np.append(terms, terms[-1] + 1)]
        own = slice(starts[0], starts[-1])
        rows = by_term.data[own], by_term.indices[own], starts - starts[0]
        change = sparse.compressed(*rows, len(gradient)) @ gradient
        sums = squares[terms] = squares[terms] + np.einsum("ij,ij->i", change, change) / DIMENSION
        change *= (rate / np.sqrt(sums + np.float32(1e-6)))[:, None]
        table[terms] = np.subtract(table.take(terms, axis=0), change, out=change)

    used = np.flatnonzero(sparse.sizes(by_term))
    in_threads(update, [used[n : n + ROWS_IN_CACHE] for n in range(0, len(used), ROWS_IN_CACHE)])


def _unit(vectors: Floats) -> tuple[Floats, Floats]:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-3)
    return vectors / lengths, lengths
