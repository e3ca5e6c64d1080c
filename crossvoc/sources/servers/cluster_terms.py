"""A collection's part of the index as documents of OpenSearch, and clauses as queries for them.

The documents hold the index's own terms, so the cluster analyses nothing. No term depends on the
numbering of one build, so an index that nothing has changed for serves the next build too.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Matrix, Places
from crossvoc.core_vectors.term_space import TermSpace
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.core_vectors.vocabulary import Hashes, Strings, stable_hashes
from crossvoc.sources.index.boolean import LONG_FIELDS, HasPattern, HasTerm
from crossvoc.sources.index.dictionary import Dictionary
from crossvoc.sources.index.positions import has_nearness
from crossvoc.sources.request import AnyOf, Condition, Near

MOST_TERMS = 60_000  # in one `terms` query; OpenSearch refuses more than 65,536
MOST_WORDS = 200  # of a pattern that the cluster checks; it refuses more than 1,024 clauses
HUNDREDTHS = (np.arange(101) / 100).astype(np.float32)

_WORDS = {"type": "text", "analyzer": "whitespace", "norms": False}
MAPPING = {
    "id": {"type": "keyword", "ignore_above": 8000},
    "row": {"type": "integer", "index": False},
    "terms": {**_WORDS, "index_options": "docs"},
    "subjects": {"type": "keyword", "doc_values": False, "ignore_above": 8000},
    **dict.fromkeys(LONG_FIELDS, _WORDS),
}

Json = dict[str, Any]


@dataclass(frozen=True)
class Documents:
    ids: Strings
    postings: Matrix
    """Its records by terms."""
    space: TermSpace
    tokens: Tokens
    words: Hashes
    """For each number of `tokens`, the hash of its word in the dictionary."""

    def __iter__(self) -> Iterator[Json]:
        words = np.array(_spelt(self.words), object)
        name = cache(lambda column: _name(self.space, column))
        for row, id in enumerate(self.ids):
            own = sparse.row(self.postings, row)
            subjects = own.where(self._is_concept(own.at) & (own.values >= HUNDREDTHS[1]))
            document = {
                "id": id,
                "row": row,
                "terms": " ".join(_spelt(self.space.hashes[own.at[own.values >= 1]])),
                "subjects": [
                    f"{name(column)}{mark}"
                    for column, percent in zip(
                        subjects.at.tolist(), _percent(subjects.values).tolist(), strict=True
                    )
                    for mark in (f"={percent}", *(f">={n}" for n in range(10, percent + 1, 10)))
                ],
            }
            for field in LONG_FIELDS:
                numbers, starts = self.tokens.field(field)
                document[field] = " ".join(words[numbers[starts[row] : starts[row + 1]]])
            yield document

    def digest(self) -> str:
        """A digest of the postings, as far as the documents show them."""
        columns, values = self.postings.indices, self.postings.data
        shown = _percent(np.maximum(values, 0)) * (self._is_concept(columns) | (values >= 1))
        digest = xxh3_64()
        for array in (sparse.row_numbers(self.postings), self.space.hashes[columns], shown):
            digest.update(array[shown > 0].tobytes())
        return digest.hexdigest()

    def _is_concept(self, columns: Places) -> sparse.Mask:
        places = [self.space.schemes.index(scheme) for scheme in self.space.thesauri]
        found: sparse.Mask = np.array([n in places for n in range(len(self.space.schemes) + 1)])
        return found[self.space.scheme_numbers(columns)]


class ClusterQuery(NamedTuple):
    query: Json
    is_exact: bool = True
    """If not, it finds too much, and the words of what it finds have to be checked."""


def question(
    leaf: HasTerm | HasPattern, space: TermSpace, dictionary: Dictionary
) -> ClusterQuery | None:
    """The query for one leaf; None if the documents do not tell it, or nothing can meet it."""
    if isinstance(leaf, HasPattern):
        return (
            _occurring(leaf.field, leaf.pattern, dictionary) if leaf.field in LONG_FIELDS else None
        )
    columns = np.unique(leaf.columns[space.is_known(leaf.columns)])
    least = int(_percent(np.float32(leaf.least)))
    if leaf.revised or HUNDREDTHS[least] != np.float32(leaf.least) or not len(columns):
        return None
    if least == 100:
        return ClusterQuery(_any_of("terms", _spelt(space.hashes[columns])))
    tenth = -(-least // 10) * 10
    marks = [f">={tenth}", *(f"={n}" for n in range(least, tenth))]
    names = (_name(space, column) for column in columns.tolist())
    return ClusterQuery(_any_of("subjects", [name + mark for name in names for mark in marks]))


def _occurring(field: str, pattern: Condition, dictionary: Dictionary) -> ClusterQuery:
    """The cluster's nearness is not ours, so it checks the order only in plain phrases."""

    def words(part: Condition) -> list[str]:
        return _spelt(stable_hashes(dictionary.words.taken(dictionary.numbers(part))))

    if not has_nearness(pattern):
        return ClusterQuery(_any_of(field, words(pattern)))
    assert isinstance(pattern, AnyOf | Near)
    if isinstance(pattern, Near) and not any(map(has_nearness, pattern.parts)):
        each = [words(part) for part in pattern.parts]
        is_plain = all(len(own) == 1 for own in each) and len(each) <= MOST_WORDS
        if is_plain and pattern.ordered and not pattern.slop:
            return ClusterQuery({"match_phrase": {field: " ".join(own[0] for own in each)}})
    parts = [_occurring(field, part, dictionary) for part in pattern.parts]
    if isinstance(pattern, Near):
        return ClusterQuery({"bool": {"filter": [p.query for p in parts[:MOST_WORDS]]}}, False)
    return ClusterQuery(_either(p.query for p in parts), all(p.is_exact for p in parts))


def _any_of(field: str, terms: list[str]) -> Json:
    starts = range(0, max(len(terms), 1), MOST_TERMS)
    return _either({"terms": {field: terms[start : start + MOST_TERMS]}} for start in starts)


def _either(queries: Iterable[Json]) -> Json:
    return {"bool": {"should": list(queries)}}


def _name(space: TermSpace, column: int) -> str:
    return ":".join(space.term(column)[:2])


def _percent(probabilities: Any) -> Places:
    """Rounded down, by the very comparison with which the local index makes its cut."""
    found: Places = HUNDREDTHS.searchsorted(probabilities, "right") - 1
    return found


def _spelt(hashes: Hashes) -> list[str]:
    return hashes.astype(">u8").tobytes().hex(" ", 8).split()
