"""The transformation network, on synthetic records: topic n has word n and class n // 2."""

import numpy as np
import pytest

from crossvoc.core_vectors import towers
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.term_vector import Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.record import Record
from crossvoc.thesauri.thesaurus import Concept, Thesauri, Thesaurus
from crossvoc.transformers.contract import matrices_of
from crossvoc.transformers.network import Network

WORDS = ["clay", "groyne", "herring", "trawler", "hull", "propeller"]
THESAURI = Thesauri(
    [
        Thesaurus.of("topics", [Concept(f"T{n}") for n in range(7)]),
        Thesaurus.of("classes", [Concept(f"C{n}") for n in range(3)]),
    ]
)


def record(title, topic, group):
    return Record(title, title, "en", subjects={"topics": (topic,), "classes": (group,)})


RECORDS = [record(f"{word} study", f"T{n}", f"C{n // 2}") for n, word in enumerate(WORDS)] * 70


def taught(records):
    matrices = matrices_of(records, THESAURI)
    return Network(matrices, THESAURI, Network.learn(matrices, THESAURI, {}))


def topics(*ids):
    return TermVector("topics", tuple(Term("topics", id) for id in ids))


@pytest.fixture(scope="module")
def network():
    return taught(RECORDS)


@pytest.mark.parametrize("n", range(6))
def test_it_learns_the_whole_mapping(network, n):
    assert network.map(analyzer("en").vector(WORDS[n]), "topics").terms[0].id == f"T{n}"
    assert network.map(topics(f"T{n}"), "classes").terms[0].id == f"C{n // 2}"


def test_a_class_shares_its_probability_among_its_topics(network):
    found = network.map(TermVector("classes", (Term("classes", "C1"),)), "topics").weights()
    assert sum(found.values()) == pytest.approx(1, abs=1e-3)
    assert found.pop("T2") + found["T3"] > 0.99 and found.pop("T3") > 10 * max(found.values())


def test_a_topic_is_most_like_its_own_class(network):
    for n in range(6):
        likeness = network.likeness(Term("topics", f"T{n}"), np.arange(3), "classes")
        space = network.matrices.space
        assert space.term(space.span("classes")[likeness.argmax()]).id == f"C{n // 2}"


def test_a_score_is_the_softmax_of_the_cosines(network):
    batch = network.matrices.batch_of(analyzer("en").vector("herring"))
    powers = np.exp(towers.SHARPNESS * network._hidden(batch) @ network.tables("topics").by_unit)
    found, known = network.scores(batch, "topics").toarray(), network.tables("topics").concepts
    assert found[0, known] == pytest.approx(powers[0, :-1] / powers[0, :-1].sum(), rel=1e-4)


def test_training_goes_on_with_the_records_that_were_held_out():
    matrices = matrices_of([*[record("lantern", "T6", "C2")] * 40, *RECORDS], THESAURI)
    seen, labels = matrices.records.select(np.arange(40, len(matrices))), matrices.label_rows
    first = Network.learn(Matrices.of(matrices.space, seen, labels, np.zeros(0, int)), THESAURI, {})
    matrices.unseen[:40] = True
    later = Network(matrices, THESAURI, Network.learn(matrices, THESAURI, first))
    best = [later.map(analyzer("en").vector(w), "topics").terms[0].id for w in [*WORDS, "lantern"]]
    assert best == [f"T{n}" for n in range(7)]


def test_a_concept_that_no_record_has_is_neither_mapped_nor_offered(network):
    assert not network.map(topics("T6"), "classes")
    assert "T6" not in network.map(analyzer("en").vector("study"), "topics").weights()


def test_it_declines_a_handful_of_records(network):
    assert ("topics", "classes") in [edge[:2] for edge in network.edges()]
    assert not list(taught(RECORDS[:30]).edges())
