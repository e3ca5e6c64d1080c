"""Subjects that indexers give together. A model wrote the records."""

from math import sqrt

import numpy as np
import pytest

from crossvoc.core_vectors.term_vector import Term
from crossvoc.federation.query import Query
from crossvoc.federation.ranking import signals
from crossvoc.federation.ranking.pool import Postings

TOPICS = "notation,label\nT1,Dikes\nT2,Storm surges\nT3,Clay\nT4,Herring\n"
CONFIG = """language = "en"
[thesauri.topics]
path = "topics.csv"
[sources.own]
path = "own.jsonl"
"""
SUBJECTS = {
    "alpha": ["T1", "T2"],
    "beta": ["T1", "T2"],
    "gamma": ["T1", "T3"],
    "delta": ["T2"],
    "epsilon": ["T3"],
    "zeta": ["T4"],
}


@pytest.fixture
def federation(project):
    project.write("topics.csv", TOPICS)
    project.write("own.jsonl", [{"id": w, "title": w, "topics": t} for w, t in SUBJECTS.items()])
    project.write("crossvoc.toml", CONFIG)
    return project.built()


def test_a_companion_weighs_as_the_cosine_of_the_two_concepts_records(federation):
    meaning = federation.snapshot().interpreter().query(Query("Dikes"), "en")
    assert {term.id: (term.weight, term.records) for term in meaning.companions} == {
        "T2": (pytest.approx(2 / sqrt(5 * 5)), 2),
        "T3": (pytest.approx(1 / sqrt(5 * 4)), 1),
    }


def test_records_with_only_a_companion_are_related_and_say_so(federation):
    result = federation.search("Dikes", explain=True)
    related = [hit for hit in result.hits if not hit.match]
    assert (result.total, [hit.id for hit in related]) == (3, ["delta", "epsilon"])
    assert (
        related[0]
        .trails[0]
        .text.endswith("T2 Storm surges (learned from 2 records, often assigned with it)")
    )


def test_an_assigned_companion_counts_a_tenth():
    postings = Postings(np.array([0, 0]), np.array([0, 1]), np.float32([1, 0.5]))
    found = signals.companions(postings, [Term("topics", "T2", 0.4)], 2)
    assert found == pytest.approx([0.4 * 0.1, 0.4 * 0.5])


def test_a_removed_companion_brings_no_record(federation):
    hits = federation.search("Dikes", removed=[("topics", "T2")]).hits
    assert [hit.id for hit in hits if not hit.match] == ["epsilon"]


@pytest.mark.parametrize("query", ["subject:Dikes", "Dikes topics:T1", "topics:T1 OR topics:Dikes"])
def test_a_concept_that_is_named_in_two_ways_is_listed_once(federation, query):
    assert [concept.id for concept in federation.search(query).concepts] == ["T1"]


def test_guessed_concepts_bring_none(federation):
    meaning = federation.snapshot().interpreter().query(Query("old dikes"), "en")
    assert meaning.guessed[0].id == "T1" and not meaning.companions
