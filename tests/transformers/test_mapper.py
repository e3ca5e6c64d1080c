"""The scheme graph, with methods whose answers are written down here."""

from types import SimpleNamespace

import numpy as np
import pytest

from crossvoc.core_vectors.term_vector import Term, TermVector
from crossvoc.sources.record import Record
from crossvoc.thesauri.thesaurus import Concept, Thesauri, Thesaurus
from crossvoc.transformers.contract import matrices_of
from crossvoc.transformers.decisions import Decisions
from crossvoc.transformers.ensemble import Ensemble
from crossvoc.transformers.mapper import BESIDE_STATED, Mapper, Measured
from crossvoc.transformers.plugin import Edge


class Table:
    """A method for one pair of schemes."""

    def __init__(self, source, target, confidence, *, stated=False, **links):
        self.edge, self.links = Edge(source, target, confidence, stated), links

    def edges(self):
        return [self.edge]

    def map(self, vector, to):
        relation = "exact" if self.edge.stated else None
        terms = (
            Term(to, id, origin.weight * weight, method="table", origin=origin, relation=relation)
            for origin in vector
            for id, weight in self.links.get(origin.id, {}).items()
        )
        return TermVector.of(to, terms)


def mapped(tables, id="x", **measured):
    """From scheme a to scheme c."""
    methods = {f"m{n}": table for n, table in enumerate(tables)}
    mapper = Mapper(
        matrices_of((), Thesauri()),
        Thesauri(),
        methods,
        Decisions(),
        Ensemble,
        Measured(**measured),
        {},
    )
    return mapper.map(TermVector("a", (Term("a", id),)), "c")


def triangle(direct, first, second):
    return [
        Table("a", "c", direct, x={"direct": 1}),
        Table("a", "b", first, x={"between": 0.5}, y={"between": 1}),
        Table("b", "c", second, between={"chained": 0.8}),
    ]


def test_a_chain_multiplies_its_weights_and_keeps_its_trail():
    (term,) = mapped(triangle(0, 0.9, 0.9))
    assert term.weight == pytest.approx(0.5 * 0.8)
    assert [step.id for step in term.trail()] == ["x", "between", "chained"]


@pytest.mark.parametrize(
    ("confidences", "expected"),
    [
        ((0.3, 0.9, 0.9), "chained"),
        ((0.5, 0.6, 0.6), "direct"),  # each hop is surer, but not both together
        ((1, 1, 1), "direct"),
    ],
)
def test_the_most_confident_route_is_taken(confidences, expected):
    assert [term.id for term in mapped(triangle(*confidences))] == [expected]


def test_a_route_that_leads_nowhere_gives_way_to_the_next():
    assert mapped(triangle(1, 0.2, 0.2), "y").weights() == {"chained": 0.8}
    assert not mapped(triangle(1, 0.2, 0.2), "unknown")


def test_an_edge_is_not_followed_backwards():
    assert not mapped([Table("c", "a", 1, x={"found": 1})])


@pytest.mark.parametrize(
    ("claimed", "measured", "expected"), [(0.9, 0.1, "chained"), (0.1, 0.9, "direct")]
)
def test_measured_quality_overrules_what_a_method_claims(claimed, measured, expected):
    assert [
        term.id for term in mapped(triangle(claimed, 0.7, 0.7), qualities={"a c": measured})
    ] == [expected]


RIVALS = [
    Table("a", "c", 0.6, x={"one": 1, "both": 0.5}),
    Table("a", "c", 0.2, x={"other": 1, "both": 0.5}),
]


def test_the_weights_of_several_methods_add_up_as_chances():
    assert mapped(RIVALS).weights() == pytest.approx({"one": 1, "both": 0.75, "other": 1})


def test_each_counts_as_much_as_it_was_measured_to():
    found = mapped(RIVALS, weights={"a c m0": 0.2, "a c m1": 0.8}).weights()
    assert found == pytest.approx({"one": 0.2, "both": 1 - 0.9 * 0.6, "other": 0.8})


def test_what_people_stated_goes_before_what_was_learned():
    stated = Table("a", "c", 0.1, stated=True, x={"stated": 0.4})
    found = mapped([Table("a", "c", 0.9, x={"learned": 1}), stated])
    assert found.weights() == pytest.approx({"stated": 0.4, "learned": 0.4 * BESIDE_STATED})


def test_a_measured_pair_is_not_mapped_by_way_of_words():
    tables = [
        Table("a", "c", 0.9, x={"direct": 1}),
        Table("a", "text:en", 1, x={"word": 1}),
        Table("text:en", "c", 1, word={"chained": 1}),
    ]
    assert [term.id for term in mapped(tables, qualities={"a c": 0.1})] == ["direct"]


def test_one_concept_is_mapped_to_its_counterpart_before_a_likelier_broad_class(monkeypatch):
    thesauri = Thesauri([Thesaurus.of("c", [Concept("broad"), Concept("same"), Concept("stated")])])
    matrices = matrices_of([Record("r", subjects={"c": ("broad", "same", "stated")})], thesauri)
    space, alike = matrices.space, {"broad": 0.25, "same": 1.0}
    mapper = Mapper(matrices, thesauri, {}, Decisions(), Ensemble, Measured(), {})

    def likeness(concept, others, to):
        return np.array([alike[space.term(space.span(to)[n]).id] for n in others])

    methods = {"method": SimpleNamespace(likeness=likeness)}
    monkeypatch.setattr("crossvoc.transformers.mapper.serving", lambda *_: methods)
    found = [Term("c", id, p, probability=p) for id, p in (("broad", 0.6), ("same", 0.3))]
    found.append(Term("c", "stated", 1.0, relation="exact"))
    weighed = mapper.counterparts(Term("a", "x"), TermVector.of("c", found))
    assert [(t.id, t.probability) for t in weighed] == [
        ("stated", None),
        ("same", 0.3),
        ("broad", 0.6),
    ]
    assert [t.weight for t in weighed] == pytest.approx([1, 0.6, 0.3])
