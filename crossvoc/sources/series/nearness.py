"""What a sentence encoder tells the search for series."""

from collections.abc import Callable
from typing import NamedTuple

from crossvoc.core_vectors.sparse import Sparse


class Nearness(NamedTuple):
    """What a sentence encoder finds near a text, from 0 to 1."""

    words: Sparse
    topics: Sparse


Encoded = Callable[[str], Nearness]
