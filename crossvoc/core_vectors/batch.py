"""Records or queries, as the rows-by-terms matrices that subjects are inferred from."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.parallel import side_by_side
from crossvoc.core_vectors.sparse import Floats, Mask, Matrix, Places
from crossvoc.core_vectors.term_space import TermSpace, pair_hashes, title_tokens
from crossvoc.core_vectors.term_vector import Scheme, Term
from crossvoc.core_vectors.text.spelling import gram_hashes
from crossvoc.core_vectors.tokens import BREAK, Tokens
from crossvoc.core_vectors.vocabulary import stable_hashes

T = TypeVar("T")
Fields = Mapping[str, Matrix]
"""Counts by field: title, head (main title), text, pairs, grams, written, subjects, names, facts.

A stem has one column whatever its language, and a compound also counts for its parts.
"""

PART_WEIGHT = 0.5  # a compound counts this much for each of its parts
TITLE_WEIGHT = 3  # a word of the title counts as this many in the text
TELLING_WORDS = 50  # of a record; more say little else, and take longer to compare


class _OnDemand(Mapping[str, Matrix]):
    """Each field is worked out when it is first read, since a reason or a query needs only some."""

    def __init__(self, makers: Mapping[str, Callable[[], Matrix]]) -> None:
        self._makers, self._made = makers, dict[str, Matrix]()

    def __getitem__(self, name: str) -> Matrix:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def counted(tokens: Tokens, space: TermSpace) -> Fields:
    """The term counts of each field of some records, as rows by terms."""
    shape, own = (len(tokens), space.width), space.places(tokens.hashes)
    columns, unknown = np.where(own < 0, own, space.shared[own]), ~space.is_known(own)
    columns[unknown] = space.places(tokens.stem_hashes[unknown])  # another language may have it
    terms, (rows, numbers, in_head) = _terms(tokens, space, columns, own), title_tokens(tokens)

    def through(rows: Places, numbers: Places, table: Matrix) -> Matrix:
        return sparse.product(sparse.matrix(rows, numbers, 1, (len(tokens), len(columns))), table)

    def directly(rows: Places, found: Places) -> Matrix:
        return sparse.binary(sparse.matrix(rows, found, 1, shape))

    def text() -> Matrix:
        words, starts = tokens.field("text")
        later = np.ones(len(words), np.float32)
        later[sparse.ranges(starts[:-1], tokens.openings)] = 0
        own = sparse.product(sparse.compressed(later, words, starts, len(columns)), terms)
        return sparse.total(
            sparse.with_values(own, own.data), through(*tokens.sequence("table"), terms)
        )

    def pairs() -> Matrix:
        own, hashes = pair_hashes(tokens)
        return directly(own, space.places(hashes))

    def whole(name: str) -> Matrix:
        own, found = tokens.sequence(name)
        return directly(own, columns[found])

    return _OnDemand(
        {
            "title": lambda: through(rows, numbers, terms),
            "head": lambda: through(rows[in_head], numbers[in_head], terms),
            "text": text,
            "grams": lambda: through(rows, numbers, _grams(tokens, space, columns, numbers)),
            "pairs": pairs,
            "written": lambda: directly(*_as_written(tokens, rows, numbers, space.width)),
            **{name: partial(whole, name) for name in ("subjects", "names", "facts")},
        }
    )


def _as_written(tokens: Tokens, rows: Places, numbers: Places, width: int) -> tuple[Places, Places]:
    """Rows and hashed columns of all words as they are written, and of each two in a row."""
    used, by_number = sparse.unique(numbers), np.empty(len(tokens.hashes), np.uint64)
    by_number[used] = stable_hashes(map(tokens.written.__getitem__, used.tolist()))
    hashes, first = by_number.take(numbers), (rows[:-1] == rows[1:]).nonzero()[0]
    both = np.append(hashes[numbers != BREAK], hashes[first] * np.uint64(3) + hashes[first + 1])
    return np.append(rows[numbers != BREAK], rows[first]), (both % np.uint64(width)).astype(
        np.int32
    )


def _terms(tokens: Tokens, space: TermSpace, columns: Places, in_language: Places) -> Matrix:
    """Tokens' numbers by their terms, with their parts."""
    content = (columns >= 0).nonzero()[0]
    own = in_language[content]
    entries, owners = sparse.cells(space.parts, own)
    wholes = [content, content[owners]]
    parts: list[Places] = [space.parts.indices[entries]]
    for number in content[~space.is_known(own)].tolist():
        word = Term(tokens.schemes[tokens.scheme_of[number]], tokens.terms[number])
        pieces = space.parts_of(word._replace(spelling=tokens.written[number]))
        parts.append(space.columns_of(pieces))
        wholes.append(np.full(len(pieces), number))
    found = space.shared[np.concatenate(parts)]
    weights = np.repeat([1, PART_WEIGHT], [len(content), len(found)])
    shape = len(columns), space.width
    return sparse.matrix(np.concatenate(wholes), np.append(columns[content], found), weights, shape)


def _grams(tokens: Tokens, space: TermSpace, columns: Places, numbers: Places) -> Matrix:
    """Tokens' numbers by their n-grams, filled in for these numbers."""
    used = np.flatnonzero(np.bincount(numbers, minlength=len(columns)) * (columns >= 0))
    entries, owners = sparse.cells(space.grams, columns[used])
    spelt, grams = used[owners], space.grams.indices[entries]
    if len(new := used[~space.is_known(columns[used])]):
        owners, hashes = gram_hashes([tokens.terms[number] for number in new.tolist()])
        spelt, grams = np.append(spelt, new[owners]), np.append(grams, space.places(hashes))
    return sparse.matrix(spelt, grams, 1, (len(columns), space.width))


def tf_idf(counts: Matrix, idf: Floats) -> Matrix:
    """Log tf-idf vectors of length 1."""
    return sparse.unit_rows(sparse.with_values(counts, np.log1p(counts.data) * idf[counts.indices]))


def joined(parts: Sequence[Fields]) -> dict[str, Matrix]:
    """The fields of several batches, one below the other."""
    return {name: sparse.vstack([each[name] for each in parts]) for name in parts[0]}


class Batch:
    """Rows as counted, and as unit tf-idf vectors. A query is a batch of one."""

    def __init__(
        self, fields: Fields, space: TermSpace, idf: Floats, is_query: Mask | None = None
    ) -> None:
        self.fields, self.space, self.idf = fields, space, idf
        self.is_query = np.zeros(len(self), bool) if is_query is None else is_query
        """Whether each row is a query, whose one concept is sought, and no record to be indexed."""
        self._memory: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return self.fields["title"].shape[0]

    def __getitem__(self, field: str) -> Matrix:
        return self.fields[field]

    def select(self, rows: Places | slice) -> "Batch":
        places = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows

        def chosen(name: str) -> Matrix:
            return sparse.rows(self[name], places)

        fields = _OnDemand({name: partial(chosen, name) for name in self.fields})
        return Batch(fields, self.space, self.idf, self.is_query[rows])

    def showing(self, schemes: Collection[Scheme]) -> "Batch":
        """Without the subjects of other thesauri."""
        subjects, kept = self["subjects"], [each in schemes for each in self.space.schemes]
        shown = np.array([*kept, False])[self.space.scheme_numbers(subjects.indices)]
        if shown.all():
            return self
        return Batch(
            {**self.fields, "subjects": sparse.with_values(subjects, shown)},
            self.space,
            self.idf,
            self.is_query,
        )

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps what a transformer needs both to propose concepts and to give its evidence."""
        if key not in self._memory:
            self._memory[key] = compute()
        kept: T = self._memory[key]
        return kept

    def is_known(self) -> Mask:
        """Whether each row has a word or subject that a record or a label has too."""
        words, subjects = (
            sparse.by_row(m, self.space.is_known(m.indices).astype(np.float32))
            for m in (self.words, self["subjects"])
        )
        return words + subjects > 0

    def prepare(self) -> None:
        """Work out the views now, so that processes share them."""
        side_by_side(lambda: self.unit_words, lambda: (self.unit_title, self.unit_classes))

    def unit(self, counts: Matrix) -> Matrix:
        return tf_idf(counts, self.idf)

    @cached_property
    def words(self) -> Matrix:
        """The counts of title and text together."""
        return sparse.total(sparse.scaled(self["title"], TITLE_WEIGHT), self["text"])

    @cached_property
    def classes(self) -> Matrix:
        """The subjects, and the concepts above them."""
        above = sparse.product(self["subjects"], self.space.ancestors)
        return sparse.total(self["subjects"], above)

    @cached_property
    def unit_title(self) -> Matrix:
        return self.unit(self["title"])

    @cached_property
    def unit_words(self) -> Matrix:
        return sparse.unit_rows(sparse.strongest_in_rows(self.unit(self.words), TELLING_WORDS))

    @cached_property
    def unit_classes(self) -> Matrix:
        """Of length 1 within each thesaurus."""
        m = self.classes
        weights = np.log1p(m.data) * self.idf[m.indices]
        groups = sparse.row_numbers(m) * len(self.space.schemes) + self.space.scheme_numbers(
            m.indices
        )
        lengths = np.sqrt(np.bincount(groups, weights**2))
        return sparse.with_values(m, weights / (lengths[groups] + sparse.TINY))
