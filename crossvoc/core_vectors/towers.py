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

DIMENSION = 192  # more gain next to nothing, and cost time in proportion
SHARPNESS = np.float32(15)  # multiplies cosines before the softmax
RATE = np.float32(0.06)
START = np.float32(0.06)  # the first vectors' spread, by which equal words meet from the start
BATCH = 1536  # a larger one has more negatives for each concept, and costs more
EPOCHS, MOST_EPOCHS, LEAST_STEPS = 3, 20, 150  # few records are gone through more often
DROPOUT = 0.2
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
        x = sparse.with_values(x, x.data * (own.random(x.nnz, np.float32) >= DROPOUT))
        columns, truth = sparse.compacted(task.truth[places])
        in_batch = 1 - (1 - shares[number][columns].clip(max=0.999)) ** len(places)
        both = sparse.vstack([x, task.concepts[columns]])
        return sparse.transposed(both), _gradient(both @ table, truth, in_batch)

    shown = sum(len(task.rows) for task in tasks)
    for _ in range(int(np.clip(LEAST_STEPS * BATCH // shown, EPOCHS, MOST_EPOCHS))):
        rounds = []
        for number, task in enumerate(tasks):
            places = rng.permutation(np.flatnonzero(rng.random(len(task.rows)) < task.chances))
            batches = np.array_split(places, max(1, len(places) // BATCH))
            steps = [(number, some, *rng.spawn(1)) for some in batches if len(some)]
            rounds += [steps[n : n + AT_ONCE] for n in range(0, len(steps), AT_ONCE)]
        for chosen in rng.permutation(len(rounds)):
            for by_term, gradient in in_threads(lambda each: step(*each), rounds[chosen]):
                _descend(table, squares, by_term, gradient)
    table[squares == 0] = 0


def _gradient(sums: Floats, truth: Matrix, in_batch: Floats) -> Floats:
    """Of the cross-entropy, by the sums of the records and then of the concepts."""
    hidden, lengths = _unit(sums)
    records, concepts = np.split(hidden, [truth.shape[0]])
    counts = sparse.sizes(truth).astype(np.float32)
    powers = (records * SHARPNESS) @ concepts.T
    np.exp(powers, out=powers)
    # The error is `powers` with its rows and columns scaled, which is cheaper on the small factors.
    by_column = (1 / (in_batch + sparse.TINY)).astype(powers.dtype)
    by_row = np.sqrt(counts) / (powers @ by_column)
    rows = sparse.row_numbers(truth)
    powers[rows, truth.indices] -= counts[rows] ** -0.5 / (by_row[rows] * by_column[truth.indices])
    gradient = np.concatenate(
        [
            powers @ (concepts * by_column[:, None]) * by_row[:, None],
            powers.T @ (records * by_row[:, None]) * by_column[:, None],
        ]
    )
    gradient -= hidden * np.einsum("ij,ij->i", gradient, hidden)[:, None]
    gradient /= lengths
    return gradient


def _descend(table: Floats, squares: Floats, by_term: Matrix, gradient: Floats) -> None:
    def update(terms: Places) -> None:
        change = by_term[terms] @ gradient
        squares[terms] += np.einsum("ij,ij->i", change, change) / DIMENSION
        change *= (RATE / np.sqrt(squares[terms] + np.float32(1e-6)))[:, None]
        table[terms] -= change

    used = np.flatnonzero(sparse.sizes(by_term))
    in_threads(update, np.array_split(used, 1 + len(used) // ROWS_IN_CACHE))


def _unit(vectors: Floats) -> tuple[Floats, Floats]:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-3)
    return vectors / lengths, lengths
