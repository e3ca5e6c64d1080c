import json
import shutil
from types import SimpleNamespace

import pytest

from crossvoc import Federation
from crossvoc.federation.evaluation import evaluate, paired_test
from crossvoc.federation.results import RunResult
from crossvoc.files.errors import CrossvocError, UsageError

QUERIES = {"1": "dike", "2": "weir", "3": "unjudged"}
QRELS = {"1": {"a": 1, "my%20b": 1, "x": 0}, "2": {"c": 1}}


def run(queries, *, methods, **options):
    plain = {"1": [("x", 1.0), ("a", 1.0)], "2": []}
    best = {"1": [("a", 3.0), ("x", 2.0), ("my b", 1.0)], "2": [("c", 1.0)]}
    return RunResult(rankings=plain if methods == ["none"] else best, sources=[], outcome="ok")


FEDERATION = SimpleNamespace(run=run)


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


def test_feedback_on_the_scored_queries_does_not_change_their_scores(demo, crossvoc):
    def scored():
        return json.loads(crossvoc("eval", "queries.tsv", "queries.qrels", "--format", "json").out)

    before, run_before = scored(), crossvoc("run", "queries.tsv").out
    crossvoc("feedback", "--queries", "queries.tsv", "--qrels", "queries.qrels")
    crossvoc("build")
    assert scored()["runs"] == before["runs"]
    assert scored()["warnings"] == [f"Queries whose feedback is held out: {before['queries']}."]
    assert crossvoc("run", "queries.tsv").out != run_before
    for choice in ["--merge", "cosimir"], ["--method", "feedback"]:
        done = crossvoc("eval", "queries.tsv", "queries.qrels", *choice)
        assert done.status == 2 and "held out" in done.err


def test_feedback_on_inflections_is_held_out_too_and_that_on_other_queries_stays(demo):
    opened, asked = Federation.open(), {"1": "dikes"}
    before = opened.run(asked).rankings
    opened.feedback("Dike", "library", "4184", 2)
    opened.feedback("dikes", "library", "4177", 2)
    assert opened.run(asked, own_feedback=False).rankings == before
    assert opened.run(asked).rankings["1"][0][0] == "4177"
    helped = opened.run({"1": "sea dikes"}, own_feedback=False, methods=["feedback"])
    assert "4177" in dict(helped.rankings["1"])


@pytest.mark.skipif(not shutil.which("perl"), reason="ir_measures computes ERR with Perl")
def test_err_takes_any_ids_and_names_its_highest_grade():
    answer = RunResult(rankings={"q-a": [("x", 2.0), ("a", 1.0)]}, sources=[], outcome="ok")
    federation, queries = SimpleNamespace(run=lambda *_, **__: answer), {"q-a": "dike"}
    (scored,) = evaluate(federation, queries, {"q-a": {"a": 3}}, measures=["ERR@10"]).runs
    assert scored.by_query == {"ERR@10": {"q-a": pytest.approx((2**3 - 1) / 2**4 / 2)}}
    with pytest.raises(UsageError, match="up to 4"):
        evaluate(federation, queries, {"q-a": {"a": 5}}, measures=["ERR@10"])


def test_judgements_with_other_ids_than_the_hits_are_named():
    (warning,) = evaluate(FEDERATION, {"1": "dike"}, {"1": {"library:a": 1}}).warnings
    assert 'ids such as "a", and the judgements "library:a"' in warning
