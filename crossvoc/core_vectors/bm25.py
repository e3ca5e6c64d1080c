"""BM25 (Robertson and Zaragoza 2009).

score = sum over the query's terms of idf * tf (k1 + 1) / (tf + k1 (1 - b + b length / mean))
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossvoc.core_vectors.sparse import Floats

K1, B = 1.2, 0.65  # the customary saturation; a higher B favours records that have only a title


def saturation(tf: Floats, relative_length: Floats | float) -> Floats:
    return tf * (K1 + 1) / (tf + K1 * (1 - B + B * relative_length))


def idf(df: NDArray[Any], records: Floats | float) -> Floats:
    rarity: Floats = np.log1p(np.maximum(records - df + 0.5, 0.5) / (df + 0.5))
    return rarity
