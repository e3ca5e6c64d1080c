"""Association factors and the similarity thesaurus, on records small enough to count by eye."""

from math import hypot, log

import pytest

from crossvoc.core_vectors.term_vector import Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.record import Record
from crossvoc.thesauri.thesaurus import Concept, Thesauri, Thesaurus
from crossvoc.transformers import association, similarity
from crossvoc.transformers.association import Association
from crossvoc.transformers.contract import matrices_of
from crossvoc.transformers.similarity import Similarity

TOPICS = [
    Concept("dikes", labels={"en": ("Dikes", "Levees")}),
    Concept("sea dikes", labels={"en": ("Sea walls",)}, broader=("dikes",)),
    Concept("fish", labels={"en": ("Fisheries",)}),
]
CLASSES = [Concept("water", broader=("works",)), Concept("works"), Concept("food"), Concept("law")]
RECORDS = [
    ("clay slope", ["dikes"], ["water"]),
    ("clay grass", ["dikes"], ["water"]),
    ("clay statute", ["dikes"], ["water", "law"]),
    ("clay herring", ["dikes", "fish"], ["food"]),
    ("herring quota", ["fish"], ["food", "law"]),
    ("clay", ["dikes"], []),
]


def taught(kind):
    thesauri = Thesauri([Thesaurus.of("topics", TOPICS), Thesaurus.of("classes", CLASSES)])
    records = [
        Record(title, title, "en", subjects={"topics": topics, "classes": classes})
        for title, topics, classes in RECORDS
    ]
    matrices = matrices_of(records, thesauri)
    return kind(matrices, thesauri, kind.learn(matrices, thesauri, {}))


def topics(*ids):
    return TermVector("topics", tuple(Term("topics", id) for id in ids))


def words(text):
    return analyzer("en").vector(text)


def z(both, records):
    return both / (records + association.SMOOTHING)


def test_z_is_the_share_of_a_terms_records_among_those_indexed_in_the_other_scheme():
    """Five records have clay, and four of them have a class."""
    found = taught(Association).map(words("clay"), "classes")
    assert found.weights() == pytest.approx({"water": z(3, 4), "food": z(1, 4), "law": z(1, 4)})
    assert (found.terms[0].records, found.terms[0].origin.id) == (3, "clay")
    assert taught(Association).map(words("clay"), "topics").weights() == pytest.approx(
        {"dikes": z(5, 5), "fish": z(1, 5)}
    )


def test_several_terms_give_the_mean_of_their_factors_by_rarity_each_with_its_strongest_origin():
    found = taught(Association).map(topics("dikes", "fish"), "classes")
    dikes, fish = log(8 / 6), log(8 / 3)  # of 6 records, 5 and 2
    expected = (dikes * z(1, 4) + fish * z(2, 2)) / (dikes + fish)
    assert found.weights()["food"] == pytest.approx(expected)
    origins = {term.id: term.origin.id for term in found}
    assert (origins["food"], origins["water"]) == ("fish", "dikes")


def test_a_concept_that_no_record_has_borrows_the_factors_of_the_one_above():
    found = taught(Association).map(topics("sea dikes"), "classes")
    own, above = log(8 / 1), log(8 / 6)
    assert found.weights()["water"] == pytest.approx(above * z(3, 4) / (own + above))


def test_a_row_becomes_its_nearest_records_and_they_vote_by_a_power_of_their_cosine():
    """Their topics make their vectors longer."""
    herring, clay, quota = (log(8 / (records + 1)) for records in (2, 5, 1))
    length = hypot(1, similarity.CLASSES)
    votes = [(herring / hypot(herring, other) / length) ** 3 for other in (clay, quota)]
    total = sum(votes) + similarity.FAR
    expected = {"food": sum(votes) / total, "law": votes[1] / total}
    found = taught(Similarity).map(words("herring"), "classes")
    assert found.weights() == pytest.approx(expected)
    assert [(term.records, term.note) for term in found] == [(n, "similar records") for n in (2, 1)]


@pytest.mark.parametrize("kind", [Association, Similarity])
def test_concepts_lead_to_their_records_words_with_their_counts(kind):
    found = taught(kind).map(topics("fish"), "text:en")
    assert {term.spelling: term.records for term in found} == {"herring": 2, "quota": 1, "clay": 1}
    assert found.terms[-1].spelling == "clay"


def test_a_further_thesaurus_gets_half_the_candidates(monkeypatch):
    monkeypatch.setattr(association, "PROPOSED", 2)
    method = taught(Association)
    assert [len(method.map(words("clay"), to)) for to in ("topics", "classes")] == [2, 1]
