"""The query's own words in each language: as typed, in their parts, and translated."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.transformers.mapper import Mapper

# A compound's parts count this much beside it, and fully where the compound itself is unknown.
BESIDE_THE_WHOLE = 0.3
KNOWN_BY_HALF = 2  # uses
# Translations weigh as this power of their probability: a rare synonym is still a good match.
EVENNESS = 0.5
TRANSLATIONS, LEAST_WEIGHT = 12, 0.01  # of one word; more find little, and lengthen requests
# What a word's own spelling and its cognates count at least. A name may look like a known word.
BY_SPELLING = 0.3
WELL_KNOWN = 0.9  # a word whose translations are trusted so far needs no cognates
SURE = 0.25  # from this weight on, a learned translation may meet the word in a result set
MOST_TRANSLATED = 100  # words of one query; further ones count as typed, and save their time
MAIN = 0.25  # of the weight of a word's best term


class SynonymGroup(NamedTuple):
    """Terms that are scored as one word (Pirkola 1998; Darwish and Oard 2003)."""

    word: Term
    weight: float
    terms: tuple[Term, ...]
    """Their weights say how surely each stands for the word, up to 1."""

    def main_terms(self) -> list[Term]:
        """Without those that merely tend to stand near a translation."""
        best = max((term.weight for term in self.terms), default=0)
        return [term for term in self.terms if term.weight >= MAIN * best]


def as_typed(word: Term, to: Scheme, weight: float = 1.0) -> tuple[Term, ...]:
    """Names and numbers need no translation, only the other language's stemmer."""
    if to == word.scheme:
        return (word._replace(weight=weight),)
    stem = analyzer(language_of(to) or "").stem(word.spelling)
    return (
        (word._replace(scheme=to, id=stem, weight=weight, column=None),)
        if stem and weight > 0
        else ()
    )


def slots(
    mapper: Mapper, typed: TermVector, to: Scheme, *, guesses: bool = True
) -> tuple[SynonymGroup, ...]:
    """A slot for each word and part of a compound. Cognates are among the `guesses`."""
    space, count = mapper.matrices.space, MOST_TRANSLATED if mapper.transformers else 0
    first, further = typed.terms[:count], typed.terms[count:]
    wholes = [word.weighing(1.0) for word in first]
    parts = [space.parts_of(word) for word in wholes]
    words = [*wholes, *(piece for pieces in parts for piece in pieces)]
    found = (
        _variants(mapper, words)
        if to == typed.scheme
        else _translations(mapper, words, to, guesses)
    )
    result = []
    for word, whole, pieces in zip(first, wholes, parts, strict=True):
        terms, known = found[id(whole)]
        result.append(SynonymGroup(word, word.weight, terms))
        share = word.weight * (1 - known * (1 - BESIDE_THE_WHOLE))
        result += [SynonymGroup(piece, share, found[id(piece)][0]) for piece in pieces]
    return (*result, *(SynonymGroup(word, word.weight, as_typed(word, to)) for word in further))


def translated(own: Sequence[SynonymGroup], to: Scheme) -> TermVector:
    """All slots as one vector."""
    weighted = (TermVector(to, slot.terms).scaled(slot.weight) for slot in own)
    return TermVector.of(to, (term for slot in weighted for term in slot), add=True)


Found = dict[int, tuple[tuple[Term, ...], float]]
"""By the identity of a word: what stands for it, and how well it is known, from 0 to 1."""


def _variants(mapper: Mapper, words: list[Term]) -> Found:
    """Within one language: the word, and what methods offer for it, such as tables' words."""
    space = mapper.matrices.space
    others = _by_word(
        words,
        mapper.hop(TermVector(words[0].scheme, tuple(words)), words[0].scheme) if words else (),
    )
    uses = space.uses[space.columns_of(words)].tolist()
    return {
        id(w): ((w, *others[id(w)]), n / (n + KNOWN_BY_HALF))
        for w, n in zip(words, uses, strict=True)
    }


def _translations(mapper: Mapper, words: list[Term], to: Scheme, guesses: bool) -> Found:
    """Spelling has the weight that the learned translations leave."""
    if not words:
        return {}
    space, asked, found = mapper.matrices.space, TermVector(words[0].scheme, tuple(words)), {}
    learned = _by_routes(mapper, asked, to)
    doubtful = TermVector(
        asked.scheme, tuple(w for w in words if guesses and _trust(learned[id(w)]) < WELL_KNOWN)
    )
    alike = _by_word(words, mapper.spelt_alike(doubtful, to))
    for word in words:
        known = _trust(learned[id(word)])
        share = max(1 - known, BY_SPELLING)
        same = space.located(TermVector(to, as_typed(word, to, share)))
        if known >= 1 - BY_SPELLING and not space.uses[space.columns_of(same)].any():
            same = TermVector(to)  # a well-known word that no record of this language has
        evened = _evened(learned[id(word)], to)
        sure = {term.id for term in evened if term.weight >= SURE}
        spelt = (t.weighing(t.weight * share) for t in alike[id(word)] if t.id not in sure)
        terms = TermVector.of(to, [*evened, *same, *spelt])
        kept = mapper.decisions.cleared([word], (t for t in terms if t.weight >= LEAST_WEIGHT))
        found[id(word)] = tuple(kept), known
    return found


def _by_routes(mapper: Mapper, asked: TermVector, to: Scheme) -> dict[int, list[Term]]:
    """The best route first. The direct one adds to it, and other pivots only fill its gaps."""
    found: dict[int, list[Term]] = defaultdict(list)
    for route in mapper.graph.routes(asked.scheme, to):
        words = [word for word in asked if len(route) == 2 or not found[id(word)]]
        reached = mapper.follow(TermVector(asked.scheme, tuple(words)), route) if words else ()
        for word, terms in _by_word(words, reached).items():
            found[word] += TermVector(to, tuple(terms)).scaled(1 - _trust(found[word]))
    return found


def _by_word(words: Sequence[Term], terms: Iterable[Term]) -> dict[int, list[Term]]:
    """Terms by the identity of the word that they came from."""
    found: dict[int, list[Term]] = {id(word): [] for word in words}
    for term in terms:
        if step := term.origin_among(found):
            found[id(step)].append(term)
    return found


def _trust(translations: Iterable[Term]) -> float:
    return min(1.0, sum(term.weight for term in translations))


def _evened(translations: list[Term], to: Scheme) -> list[Term]:
    """The best of them, with more even weights that add up to the same."""
    best = TermVector.of(to, translations, add=True).terms[:TRANSLATIONS]
    scale = _trust(translations) / (sum(term.weight**EVENNESS for term in best) or 1)
    return [term.weighing(scale * term.weight**EVENNESS) for term in best]
