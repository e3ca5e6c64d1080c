"""A query's words as people type them, and all that stands for each in the records' languages."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, compress, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors.term_space import pair_hashes
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.text.short_forms import at_the_other_end, short_forms
from crossvoc.core_vectors.text.variants import variants
from crossvoc.core_vectors.tokens import Description, Tokens, hyphenated_words
from crossvoc.federation.query.acronyms import PLURAL, Acronyms
from crossvoc.federation.query.concepts import without
from crossvoc.files.patterns import regex
from crossvoc.sources.index.dictionary import Dictionary, plain_spellings
from crossvoc.transformers.decisions import Key
from crossvoc.transformers.mapper import Mapper
from crossvoc.transformers.translation import SynonymGroup, slots

CORRECTED = 0.7  # what a word counts that is one slip away from the typed one
MOST_CORRECTED = 4  # unknown words of one query; with more, it is in another language
SHORTEST_SURE = 6  # letters of a word whose correction also gives concepts
# The notes of terms that rank, and make no match. The index cannot tell PET from "pets".
ALIKE, ABRIDGED = ONLY_RANKING = "spelt alike", "its acronym"

_LETTER = regex(r"\b(\w\w++[ -])([a-z])(?![\w'])")
_GENDER_MARK = regex(r"(?<=\w\w\w)(?:(?:[*:_]|/-?)[iI]n(?:nen)?|(?<=[a-zß])Innen)\b")
_DOTTED = regex(r"(?<![\w.])[A-Z](?:\.[A-Z]){1,3}\b\.?")  # the letters of A.I. are function words
_HYPHEN = regex(r"(?<=[^\W\d])[-–](?=[^\W\d])")
_NEIGHBOURS = regex(r"\b([^\W\d_]++)(?=(?: |-(?=\d))([^\W\d_]{3,}|\d+)\b)")


class Respelling(NamedTuple):
    """A word and another form of it, and each in a run with its neighbours."""

    word: str
    form: str
    typed: str
    run: str


@dataclass(frozen=True)
class Wording:
    mapper: Mapper
    dictionary: Dictionary
    languages: Sequence[Scheme]
    """Those of the sources' records."""

    @cached_property
    def acronyms(self) -> Acronyms:
        return Acronyms(self.dictionary, self.mapper)

    def typed(self, text: str, language: str) -> TermVector:
        """The stems of a text. A word that no record or label has is spelt as they spell it."""
        space, words = self.mapper.matrices.space, analyzer(language)
        is_in_titles = partial(self._titles, language)

        def capital(found: re.Match[str]) -> str:
            """The a of "hepatitis a" is no article: it ends the query, or titles have it so."""
            name = found[1] + found[2].upper()
            if words.stem(found[2]) or not words.stem(found[1][:-1].lower()):
                return found[0]
            return name if found.end() == len(found.string) or is_in_titles(name) else found[0]

        text = _LETTER.sub(capital, _GENDER_MARK.sub("", text) if words.language == "de" else text)
        text = _DOTTED.sub(lambda m: m[0] if words.stems(m[0]) else m[0].replace(".", ""), text)
        typed, has = space.located(words.vector(text)), self.dictionary.has
        unseen = compress(typed, ~space.is_known(space.columns_of(typed)))
        unknown = [word.spelling for word in unseen if not has(word.spelling)]
        for word in unknown if len(unknown) <= MOST_CORRECTED else ():
            apart = filter(is_in_titles, self.dictionary.open_spellings(word, language))
            text = _replaced(text, word, next(chain(self.dictionary.variants(word), apart), word))
        return typed if text == typed.text else space.located(words.vector(text))

    def respelt(self, typed: TermVector) -> Iterator[str]:
        """The text as a label may have it: with a word's variant, or accents and no hyphens."""
        space, text = self.mapper.matrices.space, typed.text
        for word in typed if len(typed) <= MOST_CORRECTED else ():
            if (column := space.column(word)) < len(space.ids):
                usual = _with_accents(word.spelling, space.spellings[column])
                text = _replaced(text, word.spelling, usual)
            yield from (_replaced(typed.text, word.spelling, v) for v in variants(word.spelling))
        for acronym, long_form in self.acronyms.in_text(typed.text).items():
            yield _replaced(typed.text, acronym, long_form)
        yield from sorted({text, _HYPHEN.sub(" ", text)} - {typed.text})
        pieces = typed.text.split()
        for at, piece in enumerate(pieces if 1 < len(pieces) <= MOST_CORRECTED else ()):
            yield from (" ".join([*pieces[:at], f, *pieces[at + 1 :]]) for f in short_forms(piece))

    def function_words(self, word: str, language: str) -> list[str]:
        """The one that a word is with accents, as in "Sao Paulo", if no record has it without."""
        if not (accented := _accented_function_words(language).get(word.lower())):
            return []
        space = self.mapper.matrices.space
        is_known = space.is_known(space.columns_of(analyzer(language).vector(word))).any()
        return [] if is_known else [accented]

    def in_context(self, pieces: Sequence[str], at: int) -> Iterator[Respelling]:
        """The other forms of a number or abbreviation, each with the words beside it.

        "St." is a saint in "St. Louis", but alone it may be a street. A war's number may stand at
        either end of its name, as in "First World War" and "World War I".
        """
        word, before, after = pieces[at], pieces[max(at - 2, 0) : at], pieces[at + 1 : at + 3]
        forms, (behind, ahead) = short_forms(word), at_the_other_end(word)
        ways = [(f, [before[-1], word], [before[-1], f]) for f in forms if before]
        # The X of "X ray" is no ten.
        ways += ((f, [word, after[0]], [f, after[0]]) for f in forms if after and len(f) > 1)
        ways += ((f, [*before, word], [f, *before]) for f in ahead if _is_a_war(before))
        ways += ((f, [word, *after], [*after, f]) for f in behind if _is_a_war(after))
        for form, typed, run in ways:
            if all(map(self.dictionary.has, form.split("-"))):
                yield Respelling(word, form, " ".join(typed), " ".join(run))

    def as_in_titles(self, typed: TermVector, slips: Mapping[str, str]) -> TermVector:
        """A text with slips mended, acronyms spelt out, and a number as most titles have it."""
        titles, text = partial(self._titles, language := typed.scheme[5:]), typed.text
        counted = ((titles(each.run), each) for each in self._respellings(typed))
        most, best = max(counted, key=itemgetter(0), default=(0, None))
        if best and most > titles(best.typed):
            text = " ".join(text.split()).replace(best.typed, best.run, 1)
        acronyms = self.acronyms.in_text(typed.text) if len(typed) <= MOST_CORRECTED else {}
        spelt_out = {word: f"{word} {long_form}" for word, long_form in acronyms.items()}
        for word, meant in {**spelt_out, **slips}.items():
            text = _replaced(text, word, meant)
        return typed if text == typed.text else analyzer(language).vector(text)

    def sure_corrections(self, typed: TermVector) -> dict[str, str]:
        """Without those that are often of a real word: "clams" or "beaches" are no slips."""
        found = self.corrections(typed).items()
        return {w: meant for w, meant in found if len(w) >= SHORTEST_SURE and w[0] == meant[0]}

    def corrections(self, typed: TermVector) -> dict[str, str]:
        """For the words that no record has in any spelling, those that may have been meant."""
        space, dictionary = self.mapper.matrices.space, self.dictionary
        unused = compress(typed, space.uses[space.columns_of(typed)] == 0)
        unknown = [word.spelling for word in unused if not dictionary.stems(word.spelling)]
        if not self.mapper.transformers or len(unknown) > MOST_CORRECTED:
            return {}
        return {word: meant for word in unknown if (meant := dictionary.correction(word))}

    def slots(
        self, typed: TermVector, banned: Collection[Key] = (), *, guesses: bool = True
    ) -> tuple[dict[Scheme, tuple[SynonymGroup, ...]], dict[str, str]]:
        """For each language what stands for each word, and the corrections of unknown words.

        Corrections and cognates are `guesses`, which rank records and never make them match.
        """
        space, dictionary = self.mapper.matrices.space, self.dictionary
        spelt = {word.id: dictionary.stems(word.spelling) for word in typed}
        uses = space.uses[space.columns_of(typed)].tolist()
        corrections = self.corrections(typed) if guesses else {}
        further = {
            word.id: [space.term(c, origin=word) for c in spelt[word.id] if c != word.column]
            for word in typed
        }
        for word in (word for word in typed if word.spelling in corrections):
            meant = dictionary.stems(corrections[word.spelling])
            further[word.id] = [space.term(c, CORRECTED, origin=word, note=ALIKE) for c in meant]
        by_stem = {word.id: word for word in typed}
        for written, other, weight, note in self._rewritten(typed, guesses=guesses):
            columns = dictionary.stems(other)
            for word in filter(None, map(by_stem.get, analyzer(typed.scheme[5:]).stems(written))):
                further[word.id] += (space.term(c, weight, origin=word, note=note) for c in columns)
        readings = self._readings(typed, uses, further)
        if guesses and (spelt_out := self.acronyms.spelt_out(typed)):
            readings.append(space.located(spelt_out))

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

    def _rewritten(
        self, typed: TermVector, *, guesses: bool
    ) -> Iterator[tuple[str, str, float, str]]:
        """Words of a text, the one word that records may have for them, its weight, and a note."""
        words, has = analyzer(typed.scheme[5:]), self.dictionary.has
        apart = (f"{a} {b}" for a, b in _NEIGHBOURS.findall(typed.text) if has(a + b))
        for written in dict.fromkeys((*hyphenated_words(typed.text), *apart)):
            if " " not in written or len(words.stems(written)) > 1:  # "for get" is not "forget"
                yield written, re.sub(r"\W", "", written), 1, "as one word"
        yield from ((word, word[:-1], 1, "singular") for word in PLURAL.findall(typed.text))
        for run, acronym, share in self.acronyms.abridged(typed.text) if guesses else ():
            yield run, acronym, share, ABRIDGED
        for each in self._respellings(typed) if guesses else ():
            if self._titles(words.language, each.run):
                yield each.word, each.form, 1, ALIKE

    def _respellings(self, typed: TermVector) -> Iterator[Respelling]:
        pieces = typed.text.split() if len(typed) <= MOST_CORRECTED else []
        return chain.from_iterable(self.in_context(pieces, at) for at in range(len(pieces)))

    def _titles(self, language: str, words: str) -> float:
        """How many titles have the rarest pair of neighbours among these words."""
        matrices, tokens = self.mapper.matrices, Tokens.of([Description(words, language)])
        pairs = matrices.space.places(pair_hashes(tokens)[1])
        counts = (matrices.batch_df[pairs] + 1) * matrices.space.is_known(pairs)
        return float(counts.min()) if len(pairs) >= max(len(words.split()) - 1, 1) else 0.0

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


def _is_a_war(words: Sequence[str]) -> bool:
    return [word.lower() for word in words[1:]] == ["war"]


def _replaced(text: str, word: str, other: str) -> str:
    return text if word == other else re.sub(rf"(?i)\b{re.escape(word)}\b", other, text)


@cache
def _accented_function_words(language: str) -> dict[str, str]:
    """By their plain spellings.

    >>> _accented_function_words("de")["fuer"]
    'für'
    """
    accented = sorted(word for word in analyzer(language).stop_words if not word.isascii())
    return {plain: word for word in accented for plain in plain_spellings(word) if plain != word}


def _with_accents(word: str, model: str) -> str:
    """A word without accents, given those of another form of it.

    >>> _with_accents("kuenstliche", "künstlichen"), _with_accents("economies", "économie")
    ('künstliche', 'économies')
    """
    if model.isascii() or not word.isascii():
        return word
    start = model[: max(n for n, letter in enumerate(model, 1) if not letter.isascii())]
    plain = (each for each in reversed(plain_spellings(start)) if word.startswith(each))
    return next((start + word[len(each) :] for each in plain), word)
