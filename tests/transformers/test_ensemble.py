"""The ensemble, on evidence whose true probabilities are known."""

from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse as sp

from crossvoc.transformers.ensemble import Ensemble, Features, PackedFeatures, Perceptron


def method(trust, scores):
    return SimpleNamespace(trust=trust, scores=lambda *_: sp.csr_array(np.float32([scores])))


def test_with_fixed_weights_each_method_is_an_independent_chance():
    methods = {"a": method(0.5, [1, 0.4, 0, 0]), "b": method(0.8, [0.5, 0, 0.25, 0])}
    found = Ensemble({}).infer(methods, None, "topics").toarray()
    assert found[0] == pytest.approx([1 - 0.5 * 0.6, 0.2, 0.2, 0])


@pytest.fixture(scope="module")
def perceptron():
    """Trained on all right candidates, and on a quarter of the wrong ones."""
    rng = np.random.default_rng(0)
    x = rng.uniform([100, -1], [104, 1], (12_000, 2)).astype(np.float32)
    right = rng.random(len(x)) < chance(x)
    kept = right | (rng.random(len(x)) < 0.25)
    return Perceptron.fit(x[kept], right[kept], 0.25)


def chance(x):
    return 1 / (1 + np.exp(103 - x[:, 0] - x[:, 1]))


def test_it_gives_the_true_probabilities_although_wrong_candidates_were_left_out(perceptron):
    x = np.float32([[100.5, 0], [102, -0.5], [102, 0.5], [103, 0], [103.5, 0.5]])
    assert perceptron(x) == pytest.approx(chance(x), abs=0.07)


def test_it_is_true_too_where_easy_wrong_candidates_were_left_out_more_often():
    rng = np.random.default_rng(0)
    x = rng.uniform([100, -1], [104, 1], (20_000, 2)).astype(np.float32)
    right, kept = rng.random(len(x)) < chance(x), (x[:, 0] - 99.5) / 4.5
    rows = right | (rng.random(len(x)) < kept)
    network = Perceptron.fit(x[rows], right[rows])
    x = np.float32([[100.5, 0], [101.5, 0.5], [103, 0]])
    assert network(x, (x[:, 0] - 99.5) / 4.5) == pytest.approx(chance(x), abs=0.05)


def test_evidence_beyond_what_it_has_seen_counts_as_the_nearest_that_it_has(perceptron):
    far, near = perceptron(np.float32([[1e6, 0], [104, 0]]))
    assert far == pytest.approx(near, abs=0.01)


def test_packed_evidence_is_rounded_to_eight_binary_digits():
    x = np.float32([[0, 1, -2.5, 257.5], [1 + 2**-9, 1 + 3 * 2**-9, -1e30, 2**-20]]).T
    found = PackedFeatures.of(Features(None, ["a", "b"], x)).unpacked().x
    assert found.T.ravel().tolist() == pytest.approx(
        [0, 1, -2.5, 258, 1, 1 + 2**-7, -1e30, 2**-20], rel=1e-3
    )
