"""Relations between two words, and how records keep them."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, pairwise
from typing import Literal, NamedTuple, Self, get_args

import numpy as np

from crossvoc.core_vectors.sparse import Floats, Places, ranges
from crossvoc.core_vectors.stored import Stored, array_field
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.vocabulary import stable_hashes
from crossvoc.files.patterns import regex

Kind = Literal["noun_phrase", "subject_verb", "object_verb", "adverb_verb"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_BOUNDARY = regex(r"[;!?()\[\]|–—。、，；：！？।]|[.,:](?!\d)|\s-+\s|\n\s*\n")


class Relation(NamedTuple):
    """Two stems, of which the first depends on the second: a modifier and its noun, say."""

    kind: Kind
    dependent: str
    head: str


def neighbour_relations(text: str, language: str) -> list[Relation]:
    """Adjacent content words of a clause as noun phrases, which needs no parser.

    >>> [relation[1:] for relation in neighbour_relations("Dog bites the man. Man sues.", "en")]
    [('dog', 'bite'), ('bite', 'man'), ('man', 'sue')]
    """
    clauses = map(analyzer(language).stems, _BOUNDARY.split(text))
    return [Relation("noun_phrase", *pair) for stems in clauses for pair in pairwise(stems)]


class RelationTable(Stored):
    """The distinct relations of each of many texts, in 13 bytes each."""

    starts = array_field()
    """Where each text's relations begin in the four arrays that follow, and where the last end."""
    kinds = array_field()
    dependents = array_field()
    heads = array_field()
    weights = array_field()
    hashes = array_field()
    """Of the stems, which `dependents` and `heads` number."""

    @classmethod
    def of(
        cls,
        texts: Iterable[Iterable[Relation]],
        idf: Callable[[Sequence[str]], Floats] = lambda stems: np.ones(len(stems)),
    ) -> Self:
        """Tabulate relations, each weighted by its count times the mean idf of its two stems.

        Most relations occur once, so their own frequencies would say little.
        """
        stems: defaultdict[str, int] = defaultdict(count().__next__)
        starts, cells = [0], array("i")
        for relations in texts:
            for (kind, dependent, head), uses in Counter(relations).items():
                cells.extend((KINDS.index(kind), stems[dependent], stems[head], uses))
            starts.append(len(cells) // 4)
        kinds, dependents, heads, counts = np.asarray(cells).reshape(-1, 4).T
        rarity = idf(list(stems))
        return cls.from_fields(
            starts=np.array(starts, np.int64),
            kinds=kinds.astype(np.uint8),
            dependents=dependents.astype(np.int32),
            heads=heads.astype(np.int32),
            weights=(counts * (rarity[dependents] + rarity[heads]) / 2).astype(np.float32),
            hashes=stable_hashes(stems),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def cells(self, rows: Places) -> tuple[Places, Places]:
        """For every relation of these texts: its place in the arrays, and its text's in `rows`."""
        starts = self.starts[rows]
        sizes = self.starts[rows + 1] - starts
        return ranges(starts, sizes), np.arange(len(rows)).repeat(sizes)
