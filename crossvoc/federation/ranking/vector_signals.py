"""The signals in random-indexing space: the cosine of words, and of relations as HRRs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from crossvoc.core_vectors import hrr, sparse
from crossvoc.core_vectors.compact_vectors import CompactVectors
from crossvoc.core_vectors.context_vectors import ContextVectors, UnitContextVectors
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.random_indexing import IndexVectors
from crossvoc.core_vectors.relation_encoder import RelationEncoder
from crossvoc.core_vectors.relations import Relation, RelationTable, neighbour_relations
from crossvoc.core_vectors.sparse import Floats, Matrix, Places, Sparse
from crossvoc.core_vectors.syntax import NoParserError, parsed_relations
from crossvoc.core_vectors.term_space import title_pairs
from crossvoc.core_vectors.tokens import Indexed, Tokens
from crossvoc.core_vectors.vocabulary import stable_hashes
from crossvoc.federation.merge_settings import MergeSettings
from crossvoc.federation.ranking.pool import Pool, Segment
from crossvoc.files.arrays import Arrays, nest, part

NONZEROS = 4  # the noise depends on the dimension alone, and the work on this
RECORDS_AT_ONCE = 4096
TCOR_WORDS = 24  # of a record, its most telling ones are each other's context; more take longer


class VectorSignals:
    def __init__(self, matrices: Matrices, arrays: Arrays) -> None:
        """`arrays` are what `learn` gave."""
        self._matrices, self._arrays = matrices, arrays
        self._index = IndexVectors(int(arrays["dimension"]), NONZEROS)
        self._contexts = UnitContextVectors(own) if (own := part(arrays, "contexts")) else None

    @staticmethod
    def learn(matrices: Matrices, settings: MergeSettings) -> Arrays:
        """Which parsers there are is settled here, so that queries are read as the records were."""
        index, hashes = IndexVectors(settings.dimension, NONZEROS), matrices.space.hashes
        places, signs = index.entries(hashes)
        contexts: Arrays = {}
        if settings.representation == "dor":
            records = np.arange(len(matrices), dtype=np.uint64)
            contexts = UnitContextVectors.of(
                ContextVectors.dor(matrices.words, records, index)
            ).arrays
        elif settings.representation == "tcor":
            words = sparse.strongest_in_rows(matrices.words, TCOR_WORDS)
            contexts = UnitContextVectors.of(ContextVectors.tcor(words, hashes, index)).arrays
        return {
            # A place past the dimension stands for the same place with a minus sign.
            "entries": (places + settings.dimension * (signs < 0)).astype(np.int32),
            "dimension": np.array(settings.dimension),
            "of_whole_texts": np.array(settings.relations),
            "parsed": np.array(settings.parsed_languages(), str),
            **nest(contexts=contexts),
        }

    def describe(
        self, vectors: Matrix, tokens: Sequence[Tokens], records: Iterable[Indexed] | None
    ) -> Arrays:
        """What `cosines` and `relations` need of an index's records."""
        pieces = (
            vectors[n : n + RECORDS_AT_ONCE] for n in range(0, vectors.shape[0], RECORDS_AT_ONCE)
        )
        if self._contexts:
            compact = CompactVectors.of(
                map(self._contexts.sums, pieces), vectors.shape[0], self._index.dimension
            )
            described = nest(contexts=compact.arrays)
        else:  # only the length of a record's vector is stored, and the vector is never needed
            sums = (
                m @ self._index.matrix(self._matrices.space.hashes[used])
                for used, m in map(sparse.compacted, pieces)
            )
            described = {
                "lengths": np.concatenate(
                    [np.zeros(0, np.float32), *(np.sqrt(sparse.by_row(m, m.data**2)) for m in sums)]
                )
            }
        if records is not None and self._arrays["of_whole_texts"]:
            table = self._table(
                [*record.text.items(), (record.language, record.title)] for record in records
            )
        else:
            table = self._of_titles(tokens, vectors.shape[0])
        squares = np.bincount(table.cells(np.arange(len(table)))[1], table.weights**2, len(table))
        return described | nest(
            relations={**table.arrays, "lengths": np.sqrt(squares).astype(np.float32)}
        )

    def cosines(self, pool: Pool, profile: Sparse, rows: Places) -> Floats:
        """The products of these records' unit vectors with a profile."""
        if self._contexts:
            query = self._contexts.sums(sparse.stacked([profile], self._matrices.space.width))[0]
            length = float(np.linalg.norm(profile.values))
            return length * pool.of_rows(
                rows,
                lambda own, at: CompactVectors(part(own.descriptions, "contexts")).cosines(
                    query, at
                ),
            )
        entries, dimension = self._arrays["entries"], self._index.dimension
        halves = np.bincount(
            entries[profile.at].ravel(), profile.values.repeat(NONZEROS), 2 * dimension
        )
        query = (halves[:dimension] - halves[dimension:]).astype(np.float32)
        signed, vectors = np.concatenate([query, -query]), pool.vectors(rows)
        by_term = signed.take(entries.take(vectors.indices, axis=0)) @ np.full(
            NONZEROS, NONZEROS**-0.5, np.float32
        )
        lengths = pool.of_rows(rows, lambda own, at: own.descriptions["lengths"][at])
        return sparse.by_row(vectors, vectors.data * by_term) / (lengths + sparse.TINY)

    def relations(self, pool: Pool, text: str, language: str, rows: Places) -> Floats:
        """The cosine of these records' relations with those of a text."""
        asked = self._table([[(language, text)]])
        if not len(asked.weights):
            return np.zeros(len(rows), np.float32)
        query = hrr.normalise(self._encoder.encode(asked)[0])

        def cosines(own: Segment, at: Places) -> Floats:
            table = RelationTable(part(own.descriptions, "relations"))
            found: Floats = self._encoder.products(query, table, at) / (
                table.arrays["lengths"][at] + sparse.TINY
            )
            return found

        return pool.of_rows(rows, cosines)

    @cached_property
    def _encoder(self) -> RelationEncoder:
        return RelationEncoder(self._index, "pair")

    def _of_titles(self, collections: Sequence[Tokens], count: int) -> RelationTable:
        """The neighbours in each title, straight from its tokens."""
        space, start, found = self._matrices.space, 0, []
        paired = [(tokens, *title_pairs(tokens)) for tokens in [*collections, Tokens.of(())]]
        used = (
            t.stem_hashes[np.flatnonzero(np.bincount(own))]
            for t, _, *ends in paired
            for own in ends
        )
        hashes = sparse.unique(np.concatenate(list(used)))
        for tokens, rows, first, second in paired:
            rarity = self._matrices.batch_idf[space.places(tokens.stem_hashes)]
            number = hashes.searchsorted(tokens.stem_hashes).astype(np.int32)
            found.append(
                (rows + start, number[first], number[second], (rarity[first] + rarity[second]) / 2)
            )
            start += len(tokens)
        rows, dependents, heads, weights = map(np.concatenate, zip(*found, strict=True))
        order = rows.argsort(kind="stable")
        return RelationTable.from_fields(
            starts=rows[order].searchsorted(np.arange(count + 1)),
            kinds=np.zeros(len(rows), np.uint8),
            dependents=dependents[order],
            heads=heads[order],
            weights=weights[order].astype(np.float32),
            hashes=hashes,
        )

    def _table(self, texts: Iterable[Sequence[tuple[str, str]]]) -> RelationTable:
        """Each text is (language, part) pairs. Parsers misread titles, so neighbours count too."""
        parsed, rest = self._arrays["parsed"].tolist(), iter(texts)

        def relations() -> Iterator[list[Relation]]:
            while run := list(islice(rest, RECORDS_AT_ONCE)):
                more = {
                    language: parsed_relations(own, language)
                    for language in parsed
                    if (own := [each for text in run for code, each in text if code == language])
                }
                for text in run:
                    found: list[Relation] = []
                    for language, each in text:
                        found += neighbour_relations(each, language)
                        found += next(more[language]) if language in more else ()
                    yield found

        def idf(stems: Sequence[str]) -> Floats:
            rarity: Floats = self._matrices.batch_idf[
                self._matrices.space.places(stable_hashes(stems))
            ]
            return rarity

        try:
            return RelationTable.of(relations(), idf)
        except NoParserError as error:
            remedy = "Or run `crossvoc build`, which then does without the parser."
            raise NoParserError(
                f"This store was built with parsed relations. {error}\n{remedy}"
            ) from error
