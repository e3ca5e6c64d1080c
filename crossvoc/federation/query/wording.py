"""A query's words as people type them, and all that stands for each in the records' languages."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from crossvoc.core_vectors.term_space import pair_hashes
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.tokens import Description, Tokens, hyphenated_words
from crossvoc.federation.query.concepts import without
from crossvoc.files.patterns import regex
from crossvoc.sources.index.dictionary import Dictionary
from crossvoc.transformers.decisions import Key
from crossvoc.transformers.mapper import Mapper
from crossvoc.transformers.translation import SynonymGroup, slots

CORRECTED = 0.7  # what a word counts that is one slip away from the typed one
MOST_CORRECTED = 4  # unknown words of one query; with more, it is in another language

_LETTER = regex(r"(\w\w+[ -])([a-z])(?![\w'])")


@dataclass(frozen=True)
class Wording:
    mapper: Mapper
    dictionary: Dictionary
    languages: Sequence[Scheme]
    """Those of the sources' records."""

    def typed(self, text: str, language: str) -> TermVector:
        """The stems of a text. A word that only another language has is read in that one too."""
        space, words = self.mapper.matrices.space, analyzer(language)

        def capital(found: re.Match[str]) -> str:
            """The a of "hepatitis a" is no article: it ends the query, or titles have it so."""
            name = found[1] + found[2].upper()
            if words.stem(found[2]) or not words.stem(found[1][:-1].lower()):
                return found[0]
            known = space.is_known(
                space.places(pair_hashes(Tokens.of([Description(name, language)]))[1])
            )
            return name if found.end() == len(text) or known.any() else found[0]

        return space.located(words.vector(_LETTER.sub(capital, text)))

    def slots(
        self, typed: TermVector, banned: Collection[Key] = (), *, guesses: bool = True
    ) -> tuple[dict[Scheme, tuple[SynonymGroup, ...]], dict[str, str]]:
        """For each language what stands for each word, and the corrections of unknown words.

        Corrections and cognates are `guesses`, which rank records and never make them match.
        """
        space, dictionary = self.mapper.matrices.space, self.dictionary
        spelt = {word.id: dictionary.stems(word.spelling).tolist() for word in typed}
        uses = space.uses[space.columns_of(typed)].tolist()
        unknown = [w for w, n in zip(typed, uses, strict=True) if not n and not spelt[w.id]]
        corrections = {}
        if guesses and self.mapper.transformers and len(unknown) <= MOST_CORRECTED:
            corrections = {
                w.spelling: c for w in unknown if (c := dictionary.correction(w.spelling))
            }
        further = {
            word.id: [space.term(c, origin=word) for c in spelt[word.id] if c != word.column]
            for word in typed
        }
        for word in (word for word in unknown if word.spelling in corrections):
            meant = dictionary.stems(corrections[word.spelling]).tolist()
            further[word.id] = [
                space.term(c, CORRECTED, origin=word, note="spelt alike") for c in meant
            ]
        for written in hyphenated_words(typed.text):
            parts = analyzer(typed.scheme[5:]).stems(written)
            for column in dictionary.stems(re.sub(r"\W", "", written)).tolist():
                for word in (word for word in typed if word.id in parts):
                    further[word.id].append(space.term(column, origin=word, note="as one word"))
        readings = self._readings(typed, uses, further)

        def in_language(to: Scheme) -> tuple[SynonymGroup, ...]:
            found = []
            for reading in readings:
                for slot in slots(self.mapper, reading, to, guesses=guesses):
                    word = (
                        slot.word.origin
                        if reading.scheme != typed.scheme and not slot.word.note
                        else slot.word
                    )
                    more = further.get(word.id, ()) if word and not slot.word.note else ()
                    own = [term for term in more if term.scheme == to]
                    terms = TermVector.of(to, [*slot.terms, *own]).terms if own else slot.terms
                    found.append(
                        SynonymGroup(word or slot.word, slot.weight, tuple(without(terms, banned)))
                    )
            return tuple(found)

        return {to: in_language(to) for to in self.languages}, corrections

    def _readings(
        self, typed: TermVector, uses: Sequence[float], further: dict[str, list[Term]]
    ) -> list[TermVector]:
        """The words by their language: the query's, unless only another has them as written."""
        space = self.mapper.matrices.space

        def read(word: Term, used: float) -> Term:
            others = [t for t in further[word.id] if not t.note]
            if used or not others or any(t.scheme == word.scheme for t in others):
                return word
            if not self.mapper.transformers or self.mapper.matrices.labels.has_word(word.column):
                return word
            best = others[int(np.argmax(space.uses[space.columns_of(others)]))]
            return best._replace(weight=word.weight, spelling=word.spelling)

        words = sorted(
            map(read, typed, uses), key=lambda word: (word.scheme != typed.scheme, word.scheme)
        )
        return [
            TermVector(scheme, tuple(own)) for scheme, own in groupby(words, lambda w: w.scheme)
        ]
