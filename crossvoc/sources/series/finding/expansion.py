"""The words of the labels that each clause of a question may stand for."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.text.analysis import analyzer, unaccented
from crossvoc.sources.series.finding.index import SeriesIndex
from crossvoc.sources.series.finding.labels import OF_AGE, as_age, is_age
from crossvoc.sources.series.finding.lexicon import SAME, Expansion, SeriesLexicon
from crossvoc.sources.series.finding.question import FLOWS, Clause, Question

LONGEST_RUN = 3  # words that are looked up as a phrase
CONCEPT = 0.85  # the weight of another word for the same concept below

_COUNTS = "number quantity head persons count anzahl nombre"
_HEADS = "capita head inhabitant kopf einwohner habitant"
_SEXES = {
    re.compile(r"wom[ae]n|females?|frauen|weiblich\w*|femmes?"): (
        "female women weiblich frauen femmes mujeres"
    ),
    re.compile(r"men|males?|männer\w*|m[aä]nnlich\w*|hommes?"): "male men mannlich hommes hombres",
}
_OF_AGE = re.compile(OF_AGE)
# What the tables of every subject count by: a question's words for it, and a label's.
_CONCEPTS = [
    (re.compile(asked), labelled.split(", "))
    for asked, labelled in {
        r"rates?|shares?|proportion|ratio|quote|anteil|taux": "percent",
        r"prices?|costs?|preise?|kosten|prix|cours|couts?": "price, cost, preis, prix, precio",
        r"inflation|teuerung": "consumer price, cpi, hicp, verbraucherpreisindex",
        r"output|produced?|produktion|erzeugung": "production",
        r"youth|young|jugend\w*|jeunes": "youth, under 25, 15 24, 16 24",
        r"people|inhabitants|residents|einwohner|habitants": "population, persons",
    }.items()
]


def spellings(clause: Clause, question: Question, index: SeriesIndex) -> Iterator[Expansion]:
    """A clause's sure expansions: inflections, initials, and the words of a flow or a place."""
    lexicon = index.lexicon
    if clause.role == "count":
        yield Expansion(1, (_any_of(lexicon, _COUNTS),))
    elif clause.value == "per head":
        yield Expansion(1, (lexicon.spelt("per"), _any_of(lexicon, _HEADS)))
    elif clause.role == "relator":
        yield Expansion(1, (lexicon.spelt(clause.value),))
    elif clause.role == "flow":
        yield Expansion(1, (lexicon.matching(FLOWS[clause.value]),))
    elif clause.role != "period":
        for name in {clause.text, *(index.gazetteer.labels[site] for site in clause.sites[:3])}:
            words = [word for word in name.split() if analyzer("en").stem(word.lower())]
            if len(words) > 1:
                yield Expansion(1, tuple(map(lexicon.inflections, words)))
            else:
                yield from lexicon.spellings(name)
    for run in _runs(clause, question.clauses):
        yield from lexicon.initials_of(run)
    yield from _of_people(clause, question, lexicon)


def _of_people(clause: Clause, question: Question, lexicon: SeriesLexicon) -> Iterator[Expansion]:
    """Other names of a sex, and for the words around an age, its numbers."""
    for asked, labelled in _SEXES.items():
        if asked.fullmatch(clause.text.lower()):
            yield Expansion(SAME, (_any_of(lexicon, labelled),))
    if ages := _ages(clause, question.clauses):
        yield Expansion(SAME, tuple(lexicon.spelt(as_age(age)) for age in ages))


def _ages(clause: Clause, clauses: Sequence[Clause]) -> list[str]:
    """The numbers of a phrase such as "aged 15-24" or "15 to 24 years", for its other words."""

    def belongs(other: Clause) -> bool:
        return bool(_OF_AGE.fullmatch(unaccented(other.text))) or is_age(other.text)

    for inside, run in groupby((c for c in clauses if c.role != "relator"), belongs):
        if clause in (own := list(run)) and inside and not is_age(clause.text):
            texts = [unaccented(other.text) for other in own]
            numbers = list(filter(is_age, texts))
            return numbers if len(numbers) > 1 or "aged" in texts else []
    return []


def guesses(clause: Clause, question: Question, lexicon: SeriesLexicon) -> Iterator[Expansion]:
    """The possible expansions of a word: related words, parts of compounds, and near spellings."""
    if clause.role != "word" or clause.value:
        return
    for asked, labelled in _CONCEPTS:
        if asked.fullmatch(unaccented(clause.text)):
            yield from (
                Expansion(CONCEPT, tuple(map(lexicon.inflections, p.split()))) for p in labelled
            )
    yield from lexicon.guesses(clause.text, english=question.language == "en")
    for run in _runs(clause, question.clauses) if question.language == "en" else ():
        yield from lexicon.related(run)


def _any_of(lexicon: SeriesLexicon, words: str) -> Places:
    return np.concatenate(list(map(lexicon.inflections, words.split())))


def _runs(clause: Clause, clauses: Sequence[Clause]) -> Iterator[list[str]]:
    """The runs of two or more plain words that this one is in."""
    at = clauses.index(clause)
    for size in range(2, LONGEST_RUN + 1):
        for start in range(max(at - size + 1, 0), min(at, len(clauses) - size) + 1):
            if all(other.role == "word" for other in clauses[start : start + size]):
                yield [other.text for other in clauses[start : start + size]]
