import numpy as np
import pytest

from crossvoc.federation import UsageError
from crossvoc.federation.ranking import merges


def test_reciprocal_ranks_are_counted_within_each_source():
    scores, sources = np.array([0.2, 0.9, 0, 0.5, 0.1]), np.array([0, 0, 0, 0, 1])
    assert merges.reciprocal_ranks(scores, sources) == pytest.approx(
        [1 / 63, 1 / 61, 0, 1 / 62, 1 / 61]
    )


def test_with_rrf_each_sources_best_comes_before_any_second_best(project):
    titles = {"third": "dike sand clay grass", "first": "old dike", "second": "dike sand clay"}
    inner = [{"id": id, "title": title} for id, title in titles.items()]
    outer = [{"id": "only", "title": "stone wood peat reed dike"}]
    federation = project.sources(inner=inner, outer=outer).built()
    hits = federation.search("dike", merge="rrf", methods=["none"]).hits
    assert [hit.id for hit in hits] == ["first", "only", "second", "third"]
    assert federation.search("dike", methods=["none"]).hits[-1].id == "only"


def test_average_precision():
    found = merges.average_precision(np.array([1, 4, 3, 2]), np.array([1, 1, 0, 0]), 3)
    assert found == pytest.approx((1 / 1 + 2 / 4) / 3)


def test_a_gain_has_to_be_more_than_luck():
    swings = np.tile([0.1, -0.1], 5)  # the standard error of their mean is 0.1 / 3
    assert [merges.is_sure_gain(swings + gain, 2) for gain in (0.066, 0.067)] == [False, True]


def test_a_lesson_keeps_the_stated_judgements_and_a_few_unjudged_records():
    grades, numbers = np.zeros(400, np.float32), np.arange(400.0)[:, None]
    grades[[7, 300, 399]] = 1, 0.5, -1
    training_sample = merges.training_sample((np.ones(1), numbers, numbers), grades)
    kept = dict(zip(training_sample.documents.ravel(), training_sample.grades, strict=True))
    assert (kept.pop(7), kept.pop(300), kept.pop(399)) == (1, 0.5, 0)
    assert 30 <= len(kept) <= 48
    assert not any(kept.values())
    assert np.array_equal(training_sample.matches, training_sample.documents)


@pytest.mark.parametrize("merge", merges.MERGES)
def test_a_merge_that_was_asked_for_ranks_every_kind_of_query(library, merge):
    federation, signs = library.federation, [own[0] for own in library.signs]
    results = [
        federation.search(query, merge=merge)
        for query in ("topics:T3", library.labels[3], signs[3], " ".join(signs[:14]), "year:2001")
    ]
    results += [
        federation.search(signs[3], merge=merge, methods=["similarity"]),
        federation.like("web", "w3", merge=merge),
    ]
    assert {(result.merge, bool(result.hits)) for result in results} == {(merge, True)}
    nonsense = federation.search("xqzvk blorfl", merge=merge)
    assert (nonsense.hits, nonsense.concepts, nonsense.outcome) == ([], [], "ok")


def test_the_merges_differ(library):
    def scores(merge):
        return tuple(hit.score for hit in library.federation.search("topics:T3", merge=merge).hits)

    assert len(set(map(scores, ["rrf", "cosine", "cosimir"]))) == 3


def test_a_merge_that_nothing_has_trained_says_why(coast):
    with pytest.raises(UsageError, match="too few records have subjects"):
        coast.search("dikes", merge="learned")
    with pytest.raises(UsageError, match="crossvoc feedback"):
        coast.search("dikes", merge="cosimir")
