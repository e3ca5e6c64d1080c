"""A linear classifier, trained by the softmax-margin loss (Gimpel and Smith 2010).

That is a multi-class SVM's hinge loss made smooth: the right class must win by a margin. Each
class's weights are the sum of those of its nodes, so classes that share a node learn together.
"""

import numpy as np
import scipy.sparse as sp

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Matrix

MARGIN = 6.0  # higher goes on learning from examples that are already right, and needs more steps
RATE = 5.0  # at first; it falls to zero
EPOCHS, LEAST_STEPS = 6, 60
EXAMPLES_PER_STEP = 32
LEAST_ERROR = 0.003  # smaller errors are not passed on, which keeps a step sparse
LEAST_WEIGHT = 0.02  # smaller weights cost room and change next to nothing


def fitted(examples: Matrix, right: Matrix, nodes: Matrix) -> Matrix:
    """Features by nodes, by stochastic gradient descent.

    `examples` are unit rows of features, `right` has 1 for each of their classes, and `nodes` says
    how much each node counts for each class.
    """
    rng, count = np.random.default_rng(0), examples.shape[0]
    batches = -(-count // EXAMPLES_PER_STEP)
    epochs = max(EPOCHS, LEAST_STEPS // batches)
    steps = [b for _ in range(epochs) for b in np.array_split(rng.permutation(count), batches)]
    weights = np.zeros((examples.shape[1], nodes.shape[1]), np.float32)
    classes = sparse.transposed(nodes)
    for step, batch in enumerate(steps):
        features = examples[batch]
        errors = classes @ _errors(nodes @ (features @ weights).T, right[batch].toarray().T)
        errors *= (abs(errors) > LEAST_ERROR) * np.float32(RATE * (1 - step / len(steps)))
        used, features = sparse.compacted(features)
        change = sparse.transposed(features) @ sp.csr_array(errors.T)
        places = np.repeat(used.astype(np.int64), sparse.sizes(change)) * nodes.shape[1]
        weights.ravel()[places + change.indices] += change.data
    pieces = np.array_split(weights, 1 + len(weights) // 1000)  # spares a second copy of them all
    return sparse.vstack([sp.csr_array(piece * (abs(piece) >= LEAST_WEIGHT)) for piece in pieces])


def _errors(scores: Floats, right: Floats) -> Floats:
    """The loss's gradient, with the opposite sign. Each column is an example."""
    scores = scores - np.float32(MARGIN) * right
    powers = np.exp(scores - scores.max(axis=0))
    errors: Floats = right / right.sum(axis=0) - powers / powers.sum(axis=0)
    return errors
