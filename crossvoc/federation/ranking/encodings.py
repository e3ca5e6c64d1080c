"""What a pretrained encoder adds: the labels and small sources' records near a query's sense."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from textwrap import wrap
from typing import Self

import numpy as np

from crossvoc.core_vectors import hrr, sparse
from crossvoc.core_vectors.encoder import Encoder
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Floats, Places, Sparse
from crossvoc.core_vectors.stored import Stored, array_field
from crossvoc.core_vectors.term_vector import TermVector
from crossvoc.core_vectors.vocabulary import looked_up, stable_hashes
from crossvoc.federation.ranking.pool import Pool
from crossvoc.files.arrays import Arrays, part
from crossvoc.sources.record import Record
from crossvoc.sources.series.nearness import Nearness

METHOD = "encoder"
# Each costs the build 2 to 20 ms, and every query a product. So the commonest concepts are taken,
# and the smallest sources.
MOST_LABELS, MOST_PASSAGES = 20_000, 6000
PASSAGE, PASSAGES_OF_A_TEXT = 400, 6  # characters; small encoders read 128 tokens
# The nearest concepts' weights are a softmax of their likeness times SHARPNESS, with this power of
# their records as a prior. Flat ones do best, since the nearest label is often just a neighbour.
NEAREST, SHARPNESS, PRIOR = 40, 14, 0.45
CONTEXT_WORDS, CONTEXT_RECORDS = 8, 50  # by which a concept is described beside its label
# The share that they take from the ensemble's guesses: at most, and if the labels' language is not
# the query's, which the encoder may not know.
SHARE, ACROSS_LANGUAGES = 0.95, 0.3
LEAST_LIKENESS = 0.25  # to count at all; less gives every query a tail of strays
# Beside 1 for the best match of the words: where they found all of the query, and none of it.
RECORD_WEIGHTS = 0.3, 2.5


class Encodings(Stored):
    """Texts as unit vectors, each with its owner: a concept's column, or a record's row."""

    vectors = array_field()
    digests = array_field()
    texts = array_field()
    """For each owner's text, the row of its vector. Equal texts share one."""
    owners = array_field()

    @classmethod
    def of(
        cls,
        owned: Iterable[tuple[int, str]],
        encoder: Encoder,
        earlier: Arrays,
        progress: Callable[[str], None],
    ) -> Self:
        """Only texts that are not among the `earlier` ones are encoded."""
        numbers: dict[str, int] = {}
        pairs = [(owner, numbers.setdefault(text, len(numbers))) for owner, text in owned if text]
        texts, digests = (
            list(numbers),
            stable_hashes(f"{encoder.fingerprint} {text}" for text in numbers),
        )
        before = earlier.get("digests", digests[:0])
        known = looked_up(np.sort(before), before.argsort(), digests)
        if len(new := np.flatnonzero(known < 0)):
            progress(f"Encoding {len(new):,} labels or passages")
        made = encoder.encode([*(texts[n] for n in new), "."], query=False)
        vectors = np.zeros((len(texts), made.shape[1]), np.float32)
        vectors[new] = made[:-1]
        if (known >= 0).any():
            vectors[known >= 0] = earlier["vectors"][known[known >= 0]]
        owners, rows = np.array(pairs, np.int32).reshape(-1, 2).T
        return cls.from_fields(
            vectors=vectors, digests=digests, texts=rows.copy(), owners=owners.copy()
        )

    def averaged(self) -> "Encodings":
        """With one unit vector for each owner."""
        owners, places = np.unique(self.owners, return_inverse=True)
        sums = sparse.matrix(places, self.texts, 1, (len(owners), len(self.vectors))) @ self.vectors
        vectors = hrr.normalise(sums)
        return self.from_fields(vectors=vectors, texts=np.arange(len(owners)), owners=owners)

    def likeness(self, query: Floats, chance: float) -> Floats:
        """For each of `owners`: 0 for texts as alike as unrelated ones are, and 1 for the same."""
        above: Floats = np.maximum(self.vectors @ query - chance, 0)[self.texts] / (1 - chance)
        return above


class DenseRetriever:
    """The encoder at search time. It is loaded by the first query that needs it."""

    def __init__(self, folder: Path, matrices: Matrices, arrays: Arrays) -> None:
        self._folder, self._matrices, self._space = folder, matrices, matrices.space
        self._labels, self._records = (
            Encodings(part(arrays, name)) for name in ("concepts", "records")
        )
        self._series = [Encodings(part(arrays, f"series_{name}")) for name in Nearness._fields]
        self._encoded = lru_cache(maxsize=8)(
            lambda text: self._encoder.encode([text], query=True)[0]
        )

    def labels(self, typed: TermVector, likely: TermVector) -> TermVector:
        """Adds the concepts with the nearest labels. A sure guess leaves them little."""
        span, owners = self._space.span(likely.scheme), self._labels.owners
        if not ((owners >= span.start) & (owners < span.stop)).any():
            return likely
        likeness = self._labels.likeness(self._encoded(typed.text), self._encoder.chance)
        likeness *= (owners >= span.start) & (owners < span.stop) & (likeness >= LEAST_LIKENESS)
        nearest = sparse.top(likeness, NEAREST)
        if not len(nearest):
            return likely
        shares = (
            np.exp(SHARPNESS * likeness[nearest])
            * (self._matrices.df[owners[nearest]] + 2) ** PRIOR
        )
        doubt = 1 - max(likely.weights().values(), default=0) ** 4
        is_native = typed.scheme in self._matrices.label_languages(likely.scheme)[:1] or not likely
        share = (
            (SHARE if is_native else ACROSS_LANGUAGES)
            * doubt
            * min(1, 2 * float(likeness[nearest[0]]))
        )
        weights = (share * float(likeness[nearest[0]]) * shares / shares.sum()).tolist()
        evidence = {"method": METHOD, "origin": typed.whole(), "note": "near in meaning"}
        found = (
            self._space.term(c, w, **evidence)
            for c, w in zip(owners[nearest].tolist(), weights, strict=True)
        )
        return TermVector.of(likely.scheme, [*likely.scaled(1 - share), *found], add=True)

    def records(self, text: str, found: float, pool: Pool) -> Floats:
        """Cosine of the query with each record's best passage, rescaled so that chance is 0.

        It weighs the more, the smaller the share `found` of the query's words that are indexed.
        """
        scores = np.zeros(len(pool), np.float32)
        if len(self._records.owners):
            likeness = self._records.likeness(self._encoded(text), self._encoder.chance)
            np.maximum.at(scores, self._records.owners, likeness * (likeness >= LEAST_LIKENESS))
        return scores * np.float32(np.interp(found, [0, 1], RECORD_WEIGHTS[::-1]))

    def series(self, text: str) -> Nearness:
        """The likeness of the words and the topics of series."""
        query, chance = self._encoded(text), self._encoder.chance
        return Nearness(*(Sparse(own.owners, own.likeness(query, chance)) for own in self._series))

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._folder)


def label_columns(matrices: Matrices, holders: Places) -> Places:
    """The concepts whose labels are encoded: those that most records, or `holders`, have."""
    labelled = sparse.sizes(matrices.labels.of_concept) > 0
    return sparse.top(labelled * (matrices.df + holders + 0.1), MOST_LABELS)


def concept_texts(matrices: Matrices, column: int, label: str) -> list[str]:
    """Its label; and again with its records' most telling words, which say how it is used."""
    rows = sparse.row(matrices.postings, column)
    if len(rows.at) < 3 or not label:
        return [label]
    words = matrices.telling(sparse.summed(matrices.words, rows.strongest(CONTEXT_RECORDS)))
    spellings = matrices.space.spellings.taken(words.strongest(CONTEXT_WORDS).at)
    return [label, f"{label}: {', '.join(spellings)}"]


def passages(record: Record) -> Sequence[str]:
    """The title, and the text in pieces of even length."""
    text = record.text.get(record.language) or next(iter(record.text.values()), "")
    text = text[: PASSAGE * PASSAGES_OF_A_TEXT]
    pieces = -(-len(text) // PASSAGE)
    wrapped = wrap(text, len(text) // pieces + 20) if pieces else []  # room to end at a word
    return [record.title, *islice(wrapped, PASSAGES_OF_A_TEXT)]
