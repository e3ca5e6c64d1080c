"""Which words of a short text its guessed concepts account for, and which concepts it names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats
from crossvoc.core_vectors.term_vector import Term, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.text.short_forms import short_forms
from crossvoc.federation.query import concepts
from crossvoc.federation.query.guessing import SHORT
from crossvoc.transformers.decisions import Key
from crossvoc.transformers.mapper import Mapper
from crossvoc.transformers.plugin import serving

# The least probability of such a concept: where the ensemble was trained on synonyms, where only on
# titles, and where its weights are fixed.
STANDS_FOR, BY_TITLES, UNTRAINED = 0.3, 0.6, 0.8
# Shares of a concept's records with a word, beside those with the text's commonest word there. A
# mere aspect, such as "applications", reaches .7. A word that few others have is learned as a
# translation of its label by chance, and needs twice SELDOM. Fewer records give no shares.
TYPICAL, SELDOM, LEAST_RECORDS = 0.8, 0.1, 4
FEW = 15  # records of a concept; with fewer, any word that one of them has is typical
WIDESPREAD = 0.25  # of all its records, the least share that has a typical word
# A concept whose labels have none of the words, as Freedom of speech for "first amendment",
# accounts for each as far as it is likelier than those whose labels have it, and by LEAST_SHARE.
# That fades as this power of what its best word lacks; a lower one lets one topic pass for two.
LEAST_SHARE, UNLABELLED = 0.02, 6


@dataclass(frozen=True)
class Topics:
    """A short query as several topics, all of which a record should be about."""

    words: TermVector
    groups: Sequence[Sequence[Sequence[int]]]
    """For each topic its alternatives, which `OR` joins, each as some places among the words."""
    shares: Mapping[Key, Floats]
    """For each guessed concept, how far it accounts for each word."""
    weight: float
    """From 0 to 1: how surely the query is such topics, and these concepts give them."""

    def shares_of(self, concept: Term) -> Floats:
        """Those of the guessed concept that it was reached from."""
        step: Term | None = concept
        while step and step[:2] not in self.shares:
            step = step.origin
        return self.shares[step[:2]] if step else np.zeros(len(self.words))


class Coverage:
    """Which of a short text's words each guessed concept accounts for.

    A number counts however it is written, a slip by its correction, and a compound or an acronym
    by its parts.
    """

    def __init__(
        self,
        mapper: Mapper,
        typed: TermVector,
        guessed: Sequence[Term],
        corrections: Mapping[str, str],
        spelt_out: TermVector,
    ) -> None:
        space, stems = mapper.matrices.space, analyzer(language_of(typed.scheme) or "").vector
        self._mapper, self._typed, self._guessed = mapper, typed, guessed
        others = ([*short_forms(w.spelling), corrections.get(w.spelling, "")] for w in typed)
        forms = [[word, *stems(" ".join(own))] for word, own in zip(typed, others, strict=True)]
        parts = [[t for t in spelt_out if t.origin == w] or space.parts_of(w) for w in typed]
        every = list(dict.fromkeys(chain(*forms, *parts)))
        self._columns = space.columns_of(every)
        self._forms, self._parts = (
            np.array([[term in own for term in every] for own in each]) for each in (forms, parts)
        )
        self._in_labels = np.zeros((len(guessed), len(every)))
        columns = space.columns_of(guessed)
        for to in {term.scheme for term in guessed}:
            span = space.span(to)
            rows = np.flatnonzero((columns >= span.start) & (columns < span.stop))
            own = columns[rows] - span.start
            for method in serving(mapper.transformers, to).values():
                found = method.label_words(space.shared[self._columns], own, to)
                self._in_labels[rows] = np.maximum(self._in_labels[rows], found)

    def topics(self, alternatives: Sequence[Sequence[str]], weight: float) -> Topics | None:
        """None if no concept accounts for any word, or if no record can have two of them."""
        shares = self._of_words(np.sqrt(self._in_labels))
        if not (weight and shares.any()) or self._mapper.matrices.is_exclusive(
            self._guessed[0].scheme
        ):
            return None
        likely = np.array([[term.probability or 0] for term in self._guessed])
        lead = np.maximum(likely - (likely * shares).max(axis=0), LEAST_SHARE)
        shares = np.maximum(shares, lead * (1 - shares.max(axis=1, keepdims=True)) ** UNLABELLED)
        by_concept = {term[:2]: own for term, own in zip(self._guessed, shares, strict=True)}
        return Topics(self._typed, _groups(self._typed, alternatives), by_concept, weight)

    def stands_for(self) -> tuple[Term, ...]:
        """The likely concepts that account for all the words, unless a part names one of them."""
        mapper, typed = self._mapper, self._typed
        sure = {n: t for n, t in enumerate(self._guessed) if is_sure(mapper, typed, t)}
        if not sure:
            return ()
        same = concepts.with_curated(mapper, list(sure.values()))
        if any(_names_a_part(mapper, c, typed) for c in same if concepts.reached_by(c, ["exact"])):
            return ()
        return tuple(term for n, term in sure.items() if self._accounts_for_all(n))

    def _accounts_for_all(self, n: int) -> bool:
        """Whether each word stands for one in a concept's labels, or is typical of its records.

        Radioactive waste accounts for "nuclear waste", but Drone aircraft not for "drone safety".
        """
        matrices, in_labels = self._mapper.matrices, self._in_labels[n]
        records = sparse.row(matrices.postings, matrices.space.column(self._guessed[n])).at
        is_own = np.zeros(len(matrices), np.int32)
        is_own[records] = 1
        holders = sparse.rows(matrices.postings, self._columns)
        counts = sparse.by_row(holders, is_own.take(holders.indices))
        shares = counts / counts.max() if counts.max() >= LEAST_RECORDS else 2 * SELDOM
        is_typical = (shares >= TYPICAL) & (counts >= WIDESPREAD * len(records))
        is_typical |= (counts > 0) & (len(records) < FEW)
        least = np.where(2 * counts > matrices.df[self._columns], 2 * SELDOM, SELDOM)
        is_met = (in_labels == 1) | ((in_labels > 0) & (shares >= least)) | is_typical
        return bool((self._of_words(is_met[None]) > 0.999).all())

    def _of_words(self, values: Floats) -> Floats:
        """From columns for all forms and parts: each word's best form, or its parts' mean."""
        by_parts = values @ self._parts.T.astype(float) / np.maximum(self._parts.sum(axis=1), 1)
        found: Floats = np.maximum((values[:, None] * self._forms).max(axis=2), by_parts)
        return found


def is_sure(mapper: Mapper, typed: TermVector, concept: Term) -> bool:
    """Whether a guess is likely enough for a short text to stand for it."""
    measured, to = mapper.measured, concept.scheme
    trained = BY_TITLES if f"{typed.scheme} {to}" in measured.qualities else UNTRAINED
    least = STANDS_FOR if to in measured.synonyms else trained
    return len(typed) <= SHORT and (concept.probability or 0) >= least


def _groups(words: TermVector, alternatives: Sequence[Sequence[str]]) -> list[list[list[int]]]:
    """A topic for each `OR`, with its branches as places of words, and one for each other word."""
    stems = analyzer(language_of(words.scheme) or "").stems
    places = {word.id: place for place, word in enumerate(words)}
    branches = (
        [[places[id] for id in stems(b) if id in places] for b in own] for own in alternatives
    )
    either = [kept for own in branches if (kept := list(filter(None, own)))]
    joined = set(chain.from_iterable(chain(*either)))
    return [*either, *([[place]] for place in places.values() if place not in joined)]


def _names_a_part(mapper: Mapper, concept: Term, typed: TermVector) -> bool:
    """Women is a likely subject of "women's health", but no other name for it."""
    thesaurus, language = mapper.thesauri[concept.scheme], language_of(typed.scheme) or ""
    labels = thesaurus[concept.id].labels.get(language, ()) if concept.id in thesaurus else ()
    names, asked = {*labels, *(text.partition(" (")[0] for text in labels)}, set(typed.weights())
    stems = [set(analyzer(language).stems(text)) for text in names]
    return any(set() < own < asked for own in stems) and not any(own >= asked for own in stems)
