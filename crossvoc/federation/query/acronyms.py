"""A query's acronyms spelt out, and its long forms abridged, as the records define them."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.term_vector import Term, TermVector, language_of
from crossvoc.core_vectors.text.acronyms import SHORTEST
from crossvoc.core_vectors.text.analysis import analyzer, unaccented
from crossvoc.sources.index.dictionary import Dictionary
from crossvoc.sources.index.entries import plain_text
from crossvoc.transformers.mapper import Mapper

# Of the records with an acronym, these shares must have the long form's words too, for the one to
# meet the other and for it to rank. That one record defines AIM says nothing of the word "aim".
MEETS, RANKS = 1 / 3, 1 / 20
LONGEST, MOST_WORDS = 8, 100  # words of a long form, and of a text in which these are sought
REMEMBERED = 1024  # definitions


class Acronyms:
    def __init__(self, dictionary: Dictionary, mapper: Mapper) -> None:
        """With no methods, words are taken as typed, and nothing is an acronym."""
        self._dictionary, self._matrices = dictionary, mapper.matrices
        self._pairs = dictionary.acronyms if mapper.transformers else lambda _: ()
        self._share = lru_cache(REMEMBERED)(self._cooccurrence)

    def long_forms(self, word: str, least: float = MEETS) -> list[str]:
        """What a word stands for if it is an acronym, the most usual first."""
        if not (pairs := self._pairs(plain := unaccented(word))):
            return []
        singular = plain, plain.removesuffix("s")
        shares = {f: self._share(a, f) for a, f in pairs if unaccented(a) in singular}
        return sorted((f for f in shares if shares[f] >= least), key=lambda form: -shares[form])

    def spelt_out(self, typed: TermVector) -> TermVector:
        """The further words that a text's acronyms may stand for. They share each one's weight."""
        words, found = analyzer(language_of(typed.scheme) or ""), list[Term]()
        for word in typed.terms[:MOST_WORDS]:
            for long_form in self.long_forms(word.spelling, RANKS)[:1]:
                own = [each for each in words.vector(long_form) if each.id not in typed.weights()]
                share = word.weight / max(len(own), 1)
                found += (t._replace(weight=share, origin=word, note="spelt out") for t in own)
        return TermVector(typed.scheme, tuple(found))

    def abridged(self, text: str) -> Iterator[tuple[str, str]]:
        """The runs of a text's words that are usual long forms, each with its acronym."""
        words = text.replace("-", " ").split()[:MOST_WORDS]
        plain = list(map(plain_text, words)) if len(text) >= SHORTEST else []
        for start in range(len(plain)):
            for end in range(start + 1, min(start + LONGEST, len(words)) + 1):
                for acronym, long in self._pairs(run := " ".join(plain[start:end])):
                    if len(run) > len(acronym) + 1 and self._share(acronym, long) >= MEETS:
                        yield " ".join(words[start:end]), acronym

    def _cooccurrence(self, acronym: str, long_form: str) -> float:
        """Of the training records with an acronym, the share that has all words of a long form."""
        rows = every = self._records(acronym)
        for own in map(self._records, long_form.split()):
            rows = rows[np.isin(rows, own)] if len(own) else rows  # a function word has none
        return len(rows) / max(len(every), 1)

    def _records(self, word: str) -> Places:
        columns = np.array(self._dictionary.stems(word), np.int32)
        return sparse.unique(sparse.rows(self._matrices.postings, columns).indices)
