from types import SimpleNamespace

import pytest

from crossvoc.federation.evaluation import evaluate, paired_test
from crossvoc.federation.results import RunResult
from crossvoc.files.errors import CrossvocError, UsageError

QUERIES = {"1": "dike", "2": "weir", "3": "unjudged"}
QRELS = {"1": {"a": 1, "my%20b": 1, "x": 0}, "2": {"c": 1}}


def run(queries, *, methods, **options):
    plain = {"1": [("x", 1.0), ("a", 1.0)], "2": []}
    best = {"1": [("a", 3.0), ("x", 2.0), ("my b", 1.0)], "2": [("c", 1.0)]}
    return RunResult(rankings=plain if methods == ["none"] else best, sources=[], outcome="ok")


NO_FEEDBACK = SimpleNamespace(in_force=lambda: SimpleNamespace(judgements=[]))
FEDERATION = SimpleNamespace(run=run, snapshot=lambda: SimpleNamespace(feedback=NO_FEEDBACK))


def test_means_are_over_the_judged_queries_with_no_answer_as_zero():
    result = evaluate(FEDERATION, QUERIES, QRELS, methods=["none", "all"], measures=["AP", "S@1"])
    plain, best = result.runs
    assert plain.means == {"AP": pytest.approx((1 / 2 / 2 + 0) / 2), "Success@1": 0}
    assert best.means == {"AP": pytest.approx(((1 + 2 / 3) / 2 + 1) / 2), "Success@1": 1}
    assert (plain.p_values, list(best.p_values)) == ({}, ["AP", "Success@1"])
    assert result.warnings == ["Queries left out for having no judgements: 1."]


def test_the_paired_test_is_student_s():
    # Differences 1, 2, 3 give t = sqrt(12); with 2 degrees of freedom, p = 1 - t / sqrt(t² + 2).
    first, second = {"a": 5, "b": 0, "c": 1}, {"c": 4, "a": 6, "b": 2}
    assert paired_test(first, second) == pytest.approx(1 - (12 / 14) ** 0.5)
    assert paired_test(first, first) == 1
    assert paired_test({"a": 1}, {"a": 2}) is None


@pytest.mark.parametrize("measure", ["nonsense", "P", "P@", "nDCG@x", "AP(foo=1)", "P@0", ""])
def test_an_unknown_measure_is_wrong_usage(measure):
    with pytest.raises(UsageError):
        evaluate(FEDERATION, QUERIES, QRELS, measures=[measure])


def test_judgements_for_other_queries_are_no_score_of_zero():
    with pytest.raises(CrossvocError, match="No query is judged"):
        evaluate(FEDERATION, {"q1": "dike"}, QRELS)


def test_queries_that_have_feedback_are_counted_in_a_warning(demo, crossvoc):
    assert crossvoc("eval", "queries.tsv", "queries.qrels").err == ""
    query = (demo / "queries.tsv").read_text("utf-8").splitlines()[0].split("\t")[1]
    crossvoc("feedback", query.upper(), "library:4107", 2)
    assert "score too well: 1." in crossvoc("eval", "queries.tsv", "queries.qrels").err
