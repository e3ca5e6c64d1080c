"""Queries of several topics. The records are synthetic."""

from itertools import combinations
from statistics import mean

import numpy as np
import pytest

from crossvoc.core_vectors.term_vector import Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.federation.query import parse
from crossvoc.federation.query.coverage import Coverage, Topics
from crossvoc.federation.query.interpretation import Interpretation
from crossvoc.federation.ranking import ranker
from crossvoc.federation.ranking.coordination import BY_WORD, DOUBT, FAINT, LEAST, coordination
from crossvoc.federation.ranking.pool import Postings
from crossvoc.federation.ranking.signals import Signal
from crossvoc.transformers.translation import SynonymGroup


def signal(*cells, weights=()):
    """Each cell is a term's place, one of four rows, and a value."""
    return Signal(
        np.zeros(4), Postings(*map(np.array, zip(*cells, strict=True))), np.array(weights)
    )


@pytest.mark.parametrize("groups", [[[[0]], [[1]]], [[[0], [1]]], [[[0, 1]]]])
def test_it_is_the_geometric_mean_of_each_words_evidence_or_the_best(library, groups):
    is_either = len(groups[0]) == 2
    words = TermVector("text:en", (Term("text:en", "gull"), Term("text:en", "oil")))
    concepts = Term("t", "Gulls", 0.8, probability=0.8), Term("t", "Oil", 0.2, probability=0.2)
    shares = {("t", "Gulls"): np.array([1.0, 0]), ("t", "Oil"): np.array([0, 1.0])}
    meaning = Interpretation(
        words,
        {"text:en": tuple(SynonymGroup(word, 1, (word,)) for word in words)},
        concepts,
        guessed=concepts,
        topics=Topics(words, groups, shares, 1),
    )
    subjects = signal((0, 0, 1), (0, 1, 0.3), (1, 1, 0.3), (0, 2, 1), weights=[0.8, 0.2])
    matrices = library.federation.snapshot().model.matrices
    found = coordination(meaning, matrices, signal((1, 2, 0.4)), subjects, np.array([0, 1, 2]))
    gull = np.array([1, 0.3, 1]) * 0.8 / (0.8 + DOUBT)
    oil = np.array([LEAST, 0.3 * 0.2 / (0.2 + DOUBT), BY_WORD[1]])
    means = gull if is_either else np.sqrt(gull * oil)
    assert found == pytest.approx(means / (means.max() + FAINT), rel=0.02)


def meant(library, query):
    return {term.id for term in library.federation.search(query).concepts}


def with_a_slip(word):
    return word[:3] + word[4] + word[3] + word[5:]


def test_a_slip_ranks_by_the_concept_of_its_correction_and_says_so(library):
    slip = with_a_slip(sign := library.signs[7][0])
    result = library.federation.search(slip, explain=True)
    assert (result.total, result.concepts, result.suggestion) == (0, [], sign)
    assert sum(7 in library.truth[hit.id] for hit in result.hits) >= 7
    assert [step.label for step in result.hits[0].trails[0].steps[:3]] == [
        slip,
        sign,
        library.labels[7],
    ]


def test_a_literal_or_removed_correction_gives_no_concept(library):
    slip = with_a_slip(sign := library.signs[7][0])
    interpreter = library.federation.snapshot().interpreter()
    for query, removed in (f'"{slip}"', ()), (f"{slip}*", ()), (slip, [("text:en", sign)]):
        guessed = interpreter.query(parse(query, []), "en", removed=removed).guessed
        assert all(step.spelling != sign for term in guessed for step in term.trail())


def test_words_that_only_ask_leave_the_topic_as_it_is_and_make_no_match(library):
    sign = library.signs[7][0]
    plain, framed = (library.federation.search(q) for q in (sign, f"books about {sign}"))
    assert framed.concepts == plain.concepts
    assert (framed.total, framed.suggestion) == (0, sign)


def test_a_removed_word_takes_the_concept_of_its_branch_with_it(library):
    query, removed = " OR ".join(library.labels[:2]), [("text:en", library.labels[0])]
    assert [term.id for term in library.federation.search(query, removed=removed).concepts] == [
        "T1"
    ]


def test_each_branch_of_an_or_brings_the_concept_that_it_names(library):
    assert meant(library, " OR ".join(library.labels[:13])) >= {f"T{n}" for n in range(13)}


def test_records_of_both_topics_come_before_those_of_one(library, monkeypatch):
    def first_has_both(a, b):
        hits = library.federation.search(f"{library.signs[a][0]} {library.signs[b][0]}").hits
        return len({a, b} & {*library.truth[hits[0].id]}) == 2

    searched = [own for id, own in library.truth.items() if not id.startswith("c")]
    pairs = sorted({pair for own in searched for pair in combinations(sorted(own), 2)})[::5]
    together = mean(first_has_both(*pair) for pair in pairs)
    monkeypatch.setattr(ranker, "COORDINATION", 0)
    assert together > 1.15 * mean(first_has_both(*pair) for pair in pairs)


def test_a_hit_shows_a_subject_for_each_topic(library):
    inferred = library.inferred("web")
    id, own = max(inferred.items(), key=lambda each: sorted([0, 0, *each[1].values()])[-2])
    topics = sorted(own, key=own.get)[-2:]
    query = " ".join(library.signs[int(topic[1:])][0] for topic in topics)
    hits = library.federation.search(query, explain=True, limit=50).hits
    assert {term.id for hit in hits if hit.id == id for term in hit.subjects} == {*topics}


def test_a_concept_with_none_of_the_words_counts_as_far_as_it_is_the_likelier(library):
    mapper = library.federation.snapshot().interpreter().mapper
    typed = analyzer("en").vector(f"unheard {library.labels[2]}")
    guessed = [Term("topics", "T1", probability=0.6), Term("topics", "T2", probability=0.2)]
    topics = Coverage(mapper, typed, guessed, {}, TermVector("text:en")).topics((), 1)
    assert topics.shares_of(guessed[0]) == pytest.approx([0.6, 0.6 - 0.2])
    assert topics.shares_of(guessed[1]) == pytest.approx([0, 1])


def test_the_words_of_one_branch_stay_together(library):
    a, b, c, d = (library.signs[n][0] for n in range(4))
    query = parse(f"({a} AND {b}) OR {c} {d}", [])
    meaning = library.federation.snapshot().interpreter().query(query, "en")
    assert meaning.topics.groups == [[[0, 1], [2]], [[3]]]
