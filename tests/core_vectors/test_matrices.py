import numpy as np
import pytest

from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.record import Record
from crossvoc.thesauri.thesaurus import Concept, Thesauri, Thesaurus
from crossvoc.transformers.contract import matrices_of


@pytest.fixture(scope="module")
def matrices():
    topics = Thesaurus.of("topics", [Concept(id, labels={"en": (id,)}) for id in ("dikes", "mud")])
    codes = Thesaurus.of("codes", [Concept(id, id) for id in ("AB 1200", "AB 1300", "C 7")])
    records = [
        Record("1", "Dikes", "en", {"en": "Old dikes and a dike"}, {"topics": ("dikes",)}),
        Record("2", "Dikes in mud", "en", subjects={"topics": ("mud",), "codes": ("AB 1200",)}),
        Record("3", "Mud", "de", subjects={"codes": ("AB 1300", "C 7")}),
    ]
    return matrices_of(records, Thesauri([topics, codes]))


def test_one_string_in_two_schemes_is_two_terms(matrices):
    columns = matrices.space.columns([("text:en", "mud"), ("text:de", "mud"), ("topics", "mud")])
    assert len(set(columns)) == 3
    assert matrices.df[columns].tolist() == [1, 1, 1]
    assert matrices.of_scheme("topics").sum(axis=1).tolist() == [1, 1, 0]
    assert (matrices.both("topics", "codes"), matrices.both("topics", "text:de")) == (1, 0)


def test_a_stem_keeps_its_commonest_spelling(matrices):
    (column,) = matrices.space.columns_of(analyzer("en").vector("dike"))
    assert matrices.space.term(column).spelling == "dikes"


def test_an_unknown_term_has_a_column_that_no_record_has(matrices):
    first, again = matrices.space.columns([("text:en", "moon")] * 2)
    assert first == again
    assert matrices.df[first] == 0


def test_codes_with_no_hierarchy_meet_in_their_beginnings(matrices):
    classes = matrices.training.classes.toarray()
    shared = np.flatnonzero(classes[1] * classes[2])
    assert {matrices.space.term(column).id for column in shared} == {"AB1*", "AB*"}


def test_the_most_telling_thesaurus_has_labels(matrices):
    assert matrices.indexed_thesauri == ["topics", "codes"]
