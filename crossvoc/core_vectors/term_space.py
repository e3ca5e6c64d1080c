"""One numbering of the terms of all schemes, and what links terms to one another."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.parallel import in_parallel, side_by_side
from crossvoc.core_vectors.sparse import Floats, Matrix, Places, Sparse
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field, part_field
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.text.spelling import (
    COMPOUNDING,
    compound_parts,
    gram_hashes,
    possible_parts,
    two_parts,
)
from crossvoc.core_vectors.tokens import AUTHORS, BREAK, FACTS, Description, Tokens, term_key
from crossvoc.core_vectors.vocabulary import Hashes, Strings, distinct, looked_up, stable_hashes
from crossvoc.files.arrays import Arrays

# Terms first met after the build (in a query, or a server's hit) share these columns by hash.
UNKNOWN_COLUMNS = 1 << 15
LEAST_USES_OF_A_PART = 3  # rarer "parts" are mostly fragments of badly hyphenated words
SPLIT_AT_ONCE = 40_000  # words; fewer are not worth another process
ANCESTOR_LEVELS = 3  # of broader concepts that a subject also counts for


class TermSpace(Stored):
    """Each scheme's terms take one span of columns, in every matrix of a federation.

    After them come character n-grams and pairs of title words, and last the unknown terms.
    """

    ids = part_field(Strings)
    spellings = part_field(Strings)
    hashes = array_field()
    """For each column, a hash that is the same in every build."""
    uses = array_field()
    """How often each word stands in the records."""
    shared = array_field()
    """For each word, the one column that its stem has whatever the language."""
    parts = matrix_field()
    """Compounds by their parts."""
    grams = matrix_field()
    """Words by their character n-grams."""
    words_by_gram = matrix_field()
    broader = matrix_field()
    """Concepts by the concepts directly above them."""
    ancestors = matrix_field()

    @classmethod
    def of(
        cls, records: Sequence[Tokens], labels: Tokens, hierarchy: Iterable[tuple[Scheme, str, str]]
    ) -> "TermSpace":
        """From all that was read, and the links (scheme, concept, broader concept)."""
        links = list(hierarchy)
        concepts: dict[Scheme, list[str]] = defaultdict(list)
        for scheme, *ids in links:
            concepts[scheme] += ids
        linking = Tokens.of([Description(subjects=concepts)])
        arrays, by_gram = _numbering(records, [labels, linking])
        numbered, width = cls(arrays), by_gram.shape[0]
        ends = (numbered.columns((link[0], link[n]) for link in links) for n in (1, 2))
        broader = sparse.binary(sparse.matrix(next(ends), next(ends), 1, (width, width)))
        found = [np.zeros((0, 2), np.int32), *_compounds(numbered, [*records, labels])]
        wholes, pieces = np.concatenate(found).T
        parts = sparse.binary(sparse.matrix(wholes, pieces, 1, (width, width)))
        ancestors = level = broader
        for _ in range(ANCESTOR_LEVELS - 1):
            level = sparse.product(level, broader)
            ancestors = ancestors + level
        return cls.from_fields(
            **numbered.arrays,
            parts=parts,
            grams=sparse.transposed(by_gram),
            words_by_gram=by_gram,
            broader=broader,
            ancestors=sparse.binary(ancestors),
        )

    @cached_property
    def spans(self) -> Mapping[Scheme, range]:
        return dict(zip(self.schemes, starmap(range, pairwise(self._bounds)), strict=True))

    @cached_property
    def _bounds(self) -> list[int]:
        return list(self.arrays["bounds"].tolist())

    @cached_property
    def schemes(self) -> list[Scheme]:
        return list(self.arrays["schemes"].tolist())

    def span(self, scheme: Scheme) -> range:
        return self.spans.get(scheme, range(0))

    def scheme_numbers(self, columns: Places) -> Places:
        """Places in `schemes`; one past the last for what is no known term."""
        numbers: Places = self.arrays["bounds"].searchsorted(columns, "right") - 1
        return numbers

    @cached_property
    def languages(self) -> list[Scheme]:
        return [scheme for scheme in self.spans if language_of(scheme)]

    @cached_property
    def thesauri(self) -> list[Scheme]:
        return [s for s in self.spans if not language_of(s) and s not in (AUTHORS, FACTS)]

    @cached_property
    def width(self) -> int:
        return len(self.hashes)

    def total_uses(self, scheme: Scheme) -> float:
        """Of all the words of a language; at least 1."""
        totals = dict(zip(self.spans, self.arrays["total_uses"].tolist(), strict=True))
        return max(float(totals.get(scheme, 0)), 1.0)

    def places(self, hashes: Hashes) -> Places:
        """The columns of terms, stems, n-grams or pairs. A stop word, with the hash 0, has -1."""
        known = looked_up(self.arrays["known_hashes"], self.arrays["known_columns"], hashes)
        if len(new := ((known < 0) & (hashes > 0)).nonzero()[0]):
            known[new] = hashes[new] % UNKNOWN_COLUMNS + (self.width - UNKNOWN_COLUMNS)
        return known

    def is_known(self, columns: Places) -> sparse.Mask:
        return columns < self.width - UNKNOWN_COLUMNS

    def columns(self, terms: Iterable[tuple[Scheme, str]]) -> Places:
        return self.places(stable_hashes(starmap(term_key, terms)))

    def columns_of(self, terms: Iterable[Term]) -> Places:
        terms = list(terms)
        columns = [term.column for term in terms]
        if None in columns:
            found = iter(self.columns([term[:2] for term in terms if term.column is None]).tolist())
            columns = [next(found) if column is None else column for column in columns]
        return np.array(columns, np.int32)

    def located(self, vector: TermVector) -> TermVector:
        """With each term's column filled in."""
        pairs = zip(vector, self.columns_of(vector).tolist(), strict=True)
        terms = tuple(t if t.column is not None else t.at(c) for t, c in pairs)
        return TermVector(vector.scheme, terms, vector.text)

    def counts(self, tokens: Tokens, *fields: str) -> Matrix:
        """Records by terms: how often these fields have each, a word in its own language."""
        rows, numbers = map(np.concatenate, zip(*map(tokens.sequence, fields), strict=True))
        columns = self.places(tokens.hashes)[numbers]
        return sparse.matrix(
            rows[columns >= 0], columns[columns >= 0], 1, (len(tokens), self.width)
        )

    def sparse(self, vector: Iterable[Term]) -> Sparse:
        terms = list(vector)
        return Sparse.of(self.columns_of(terms), [term.weight for term in terms])

    def term(self, column: int, weight: float = 1.0, **evidence: Any) -> Term:
        scheme = self.schemes[bisect_right(self._bounds, column) - 1]
        id, spelling = self.ids[column], self.spellings[column]
        return Term(scheme, id, weight, spelling, column=int(column), **evidence)

    def vector(
        self,
        scheme: Scheme,
        found: Sparse,
        method: str,
        origins: Sequence[Term | None],
        records: Floats | None = None,
    ) -> TermVector:
        """Columns as terms. `origins` and `records` have one entry for each column."""
        counts = [0] * len(origins) if records is None else records.astype(int).tolist()
        rows = zip(found.at.tolist(), found.values.tolist(), origins, counts, strict=True)
        ids, spellings = self.ids, self.spellings
        terms = (
            Term(scheme, ids[c], weight, spellings[c], method, origin, records=n, column=c)
            for c, weight, origin, n in rows
        )
        return TermVector(scheme, tuple(terms))

    def parts_of(self, word: Term) -> list[Term]:
        """The parts of a compound, also of one that no record has."""
        if (language := language_of(word.scheme)) not in COMPOUNDING:
            return []
        column = self.columns_of([word])[0] if word.column is None else word.column
        found = sparse.row(self.parts, column).at
        if column >= len(self.ids):
            stem, written = analyzer(language).stem, word.spelling or word.id
            pieces = list(possible_parts(written))
            uses = self.uses[self.columns((word.scheme, stem(piece)) for piece in pieces)].tolist()
            known = {p: n for p, n in zip(pieces, uses, strict=True) if n >= LEAST_USES_OF_A_PART}
            parts = compound_parts(written, known.get)
            found = self.columns((word.scheme, stem(piece)) for piece in parts)
        return [self.term(c, word.weight, origin=word, note="part") for c in found.tolist()]


def title_pairs(tokens: Tokens) -> tuple[Places, Places, Places]:
    """For each two content words that follow one another in a title: the row, and both numbers."""
    rows, numbers, _ = title_tokens(tokens)
    kept = (tokens.hashes[numbers] != 0) | (numbers == BREAK)
    rows, numbers = rows[kept], numbers[kept]
    first = ((numbers[:-1] != BREAK) & (numbers[1:] != BREAK) & (rows[:-1] == rows[1:])).nonzero()[
        0
    ]
    return rows[first], numbers[first], numbers[first + 1]


def pair_hashes(tokens: Tokens) -> tuple[Places, Hashes]:
    rows, first, second = title_pairs(tokens)
    return rows, tokens.stem_hashes[first] * np.uint64(3) + tokens.stem_hashes[second]


def title_tokens(tokens: Tokens) -> tuple[Places, Places, sparse.Mask]:
    """Row and number of each token of a title or opening, and whether it is in the main title."""
    (titles, starts), (texts, text_starts) = tokens.field("title"), tokens.field("text")
    sizes = np.concatenate([starts[1:] - starts[:-1], tokens.openings])
    rows = np.tile(np.arange(len(tokens), dtype=np.int32), 2).repeat(sizes)
    numbers = np.concatenate([titles, texts[sparse.ranges(text_starts[:-1], tokens.openings)]])
    return rows, numbers, sparse.ranges(np.zeros_like(sizes), sizes) < tokens.heads[rows]


def _numbering(records: Sequence[Tokens], others: Sequence[Tokens]) -> tuple[Arrays, Matrix]:
    """A column for each term, n-gram and repeated pair of words; and the n-grams by words."""
    readings = [*records, *others]
    names = {scheme for tokens in readings for scheme in tokens.schemes}
    schemes = sorted(names, key=lambda scheme: (not language_of(scheme), scheme))
    places = [
        np.array([0, *map(schemes.index, t.schemes)])[t.scheme_of + bool(len(t.schemes))]
        for t in readings
    ]
    scheme_of = np.concatenate(places)
    hashes, stems = (
        np.concatenate([t.arrays[k] for t in readings]) for k in ("hashes", "stem_hashes")
    )
    uses = np.concatenate([*map(_uses, records), *(np.zeros(len(t.hashes), int) for t in others)])
    order = np.lexsort((-uses, hashes, scheme_of))
    order = order[hashes[order] != 0]
    starts = np.flatnonzero(np.diff(hashes[order], prepend=np.uint64(0)))
    first, total = order[starts], np.add.reduceat(uses[order], starts).astype(np.float32)
    bounds = scheme_of[first].searchsorted(np.arange(len(schemes) + 1))
    words = bounds[sum(map(bool, map(language_of, schemes)))]
    ids = Strings.joined([tokens.terms for tokens in readings]).taken(first)
    written = Strings.joined([tokens.written for tokens in readings]).taken(first[:words])

    commonest = np.argsort(-total[:words], kind="stable")

    def repeated_pairs() -> Hashes:
        pairs = np.sort(np.concatenate([pair_hashes(t)[1] for t in readings]))
        return np.unique(pairs[1:][pairs[1:] == pairs[:-1]], return_counts=True)[0]

    def numbered_grams() -> tuple[Places, Hashes, Places]:
        owners, found = gram_hashes(list(ids.taken(np.arange(words))))
        return owners, *np.unique(found, return_inverse=True)

    numbered, pairs = side_by_side(numbered_grams, repeated_pairs)
    owners, grams, gram_of = numbered
    holder, stem_of = distinct(stems[first[commonest]])
    stem_hashes = stems[first[commonest[holder]]]
    columns = np.concatenate([hashes[first], grams, pairs])
    shared = np.arange(len(columns) + UNKNOWN_COLUMNS, dtype=np.int32)
    shared[commonest] = commonest[holder][stem_of]
    known = np.concatenate([columns, stem_hashes])
    ordered = known.argsort(kind="stable")
    numbering = Stored.from_fields(
        schemes=np.array(schemes, str),
        bounds=bounds,
        ids=ids.arrays,
        spellings=Strings.joined([written, Strings.of([""] * (len(first) - words))]).arrays,
        hashes=np.concatenate([columns, np.arange(1, UNKNOWN_COLUMNS + 1, dtype=np.uint64)]),
        known_hashes=known[ordered],
        known_columns=np.append(np.arange(len(columns)), commonest[holder])[ordered].astype(
            np.int32
        ),
        uses=np.pad(total, (0, len(shared) - len(total))),
        total_uses=np.bincount(scheme_of[first], total, len(schemes)),
        shared=shared,
    )
    by_gram = sparse.matrix(len(first) + gram_of, owners, 1, (len(shared), len(shared)))
    return numbering.arrays, sparse.binary(by_gram)


def _uses(tokens: Tokens) -> Places:
    """How often each number stands in a title or a text."""
    numbers = np.concatenate([tokens.field(field)[0] for field in ("title", "text")])
    return np.bincount(numbers, minlength=len(tokens.hashes))


def _compounds(space: TermSpace, readings: Sequence[Tokens]) -> Iterator[Places]:
    """Pairs of columns: a compound and one of its parts."""
    for scheme in (s for s in space.languages if language_of(s) in COMPOUNDING):
        columns = np.array(space.span(scheme), np.int32)
        runs = np.array_split(columns, 1 + len(columns) // SPLIT_AT_ONCE)
        yield from in_parallel(_splitter(space, _parts(space, scheme, readings)), runs, least=2)


def _parts(space: TermSpace, scheme: Scheme, readings: Sequence[Tokens]) -> dict[str, int]:
    """A part is a written word or a stem: looking those up is quicker than stemming each piece."""
    span, stop_words = space.span(scheme), analyzer(scheme[5:]).stop_words
    is_common = np.zeros(space.width + 1, bool)
    is_common[span.start : span.stop] = space.uses[span.start : span.stop] >= LEAST_USES_OF_A_PART
    common = np.flatnonzero(is_common)
    stems = zip(space.ids.taken(common), common.tolist(), strict=True)
    parts = {id: column for id, column in stems if id not in stop_words}
    for tokens in (tokens for tokens in readings if scheme in tokens.schemes):
        columns = space.places(tokens.hashes)
        own = np.flatnonzero(is_common[columns])
        parts.update(zip(tokens.written.taken(own), columns[own].tolist(), strict=True))
    return parts


def _splitter(space: TermSpace, parts: Mapping[str, int]) -> Callable[[Places], Places]:
    frequency = dict(zip(parts, space.uses[list(parts.values())].tolist(), strict=True)).get

    @cache
    def smallest(part: str) -> list[int]:
        return [parts[piece] for piece in compound_parts(part, frequency) or [part]]

    def split(columns: Places) -> Places:
        words = zip(columns.tolist(), space.spellings.taken(columns), strict=True)
        pairs = [
            (column, piece)
            for column, written in words
            for part in two_parts(written, frequency)
            for piece in smallest(part)
        ]
        return np.array(pairs, np.int32).reshape(-1, 2)

    return split
