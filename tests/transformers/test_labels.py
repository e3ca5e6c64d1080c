import math

import pytest

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.cells import Cells
from crossvoc.core_vectors.term_vector import Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.thesauri.thesaurus import Concept, Thesauri, Thesaurus
from crossvoc.transformers import labels
from crossvoc.transformers.contract import matrices_of


def concept(id, *names, broader=()):
    return Concept(id, labels={"en": names}, broader=broader)


@pytest.fixture(scope="module")
def transformer():
    sky = [
        concept("planets", "Planets"),
        concept("mercury", "Mercury", "Hermes", broader=("planets",)),
        concept("craters", "Impact craters", broader=("mercury",)),
        concept("tides", "Tides"),
    ]
    earth = [concept("metals", "Metals"), concept("hg", "Mercury", broader=("metals",))]
    thesauri = Thesauri(
        [Thesaurus.of("sky", sky), Thesaurus.of("earth", [*earth, concept("t", "Tides")])]
    )
    matrices = matrices_of([], thesauri)
    return labels.Labels(matrices, thesauri, labels.Labels.learn(matrices, thesauri, {}))


def one(id):
    return TermVector("sky", (Term("sky", id),))


def test_an_entry_term_leads_to_its_concept(transformer):
    (term,) = transformer.map(analyzer("en").vector("hermes"), "sky")
    assert (term.id, term.weight, term.note) == ("mercury", pytest.approx(1), "has its label")


def test_a_weight_is_the_share_of_the_label_cubed_and_grows_with_its_share_of_the_text(transformer):
    """With no records, all words are equally rare."""
    found = transformer.map(analyzer("en").vector("craters and tides"), "sky").weights()
    of_text = 0.4 + 0.6 / 2
    assert found == pytest.approx({"tides": of_text, "craters": (1 / 2) ** 3 * of_text}, abs=1e-6)


def test_a_concept_leads_to_its_neighbours(transformer):
    found = {t.id: (t.weight, t.relation) for t in transformer.map(one("mercury"), "sky")}
    assert found == {"craters": (labels.NARROWER, "narrow"), "planets": (labels.BROADER, "broad")}


def test_a_concept_leads_to_the_words_of_its_labels(transformer):
    def words(id):
        return {term.spelling: term.weight for term in transformer.map(one(id), "text:en")}

    assert words("mercury") == pytest.approx({"mercury": 1, "hermes": labels.SYNONYM})
    assert words("craters") == pytest.approx(dict.fromkeys(["impact", "craters"], math.sqrt(0.5)))


def test_one_label_joins_two_thesauri_unless_it_means_two_things(transformer):
    assert transformer.map(one("tides"), "earth").weights() == {"t": labels.SAME_LABEL}
    assert not transformer.map(one("mercury"), "earth")


def test_the_label_that_translates_every_word_is_aligned_best():
    names = {
        "c1": {"de": ("Verkehr",), "en": ("Traffic",)},
        "c2": {"de": ("Lärm",), "en": ("Noise",)},
        "c3": {"de": ("Verkehr und Lärm",)},
        "c4": {"de": ("Verkehr und Lärm im Wald",)},
    }
    thesauri = Thesauri([Thesaurus.of("t", [Concept(id, labels=n) for id, n in names.items()])])
    matrices = matrices_of([], thesauri)
    method = labels.Labels(matrices, thesauri, labels.Labels.learn(matrices, thesauri, {}))
    batch = matrices.batch_of(analyzer("en").vector("noise traffic"), is_query=True)
    found = method.evidence(batch, Cells(sparse.matrix([0] * 4, range(4), 1, (1, 4))), "t")
    space = matrices.space
    places = space.columns(("t", id) for id in names) - space.span("t").start
    _, _, both, longer = of_title = found["aligned.title"][places]
    assert both == pytest.approx(longer) and both > 1.5 * of_title[:2].max()
    assert found["aligned.label"][places[3]] == pytest.approx(
        found["aligned.label"][places[2]] * 2 / 3
    )
    assert found["aligned.both"].argmax() == places[2]
