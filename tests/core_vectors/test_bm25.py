import bm25s
import numpy as np

from crossvoc.core_vectors import bm25


def test_the_weights_agree_with_bm25s():
    counts = np.random.default_rng(0).integers(0, 3, (20, 6))
    counts[:, 0] += 1
    peer = bm25s.BM25(k1=bm25.K1, b=bm25.B)
    peer.index([[str(t) for t, n in enumerate(row) for _ in range(n)] for row in counts])
    lengths = counts.sum(axis=1, keepdims=True)
    ours = bm25.saturation(counts, lengths / lengths.mean()) * bm25.idf((counts > 0).sum(0), 20)
    for term in range(6):
        expected = (bm25.K1 + 1) * peer.get_scores([str(term)])
        np.testing.assert_allclose(ours[:, term], expected, 1e-5)
