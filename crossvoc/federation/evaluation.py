"""Rankings scored against judgements, with several settings side by side."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean
from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Any

import ir_measures

from crossvoc.federation.results import Outcome, Result, RunResult, SourceStatus
from crossvoc.federation.trec import trec_id, untied
from crossvoc.files.errors import CrossvocError, UsageError

if TYPE_CHECKING:
    from crossvoc.federation.api import Federation

MEASURES = ("AP", "nDCG@10", "P@10", "Success@1")
ALL_METHODS, DEFAULT_MERGE = "all", "default"

Qrels = Mapping[str, Mapping[str, int]]


class ScoredRun(Result):
    method: str
    merge: str
    means: dict[str, float]
    p_values: dict[str, float | None]
    """Of a two-sided paired t-test against the first run; null with a single query."""
    by_query: dict[str, dict[str, float]]
    """For each measure, each judged query's value. A query with no hit has 0."""


class Evaluation(Result):
    runs: list[ScoredRun]
    queries: int
    sources: list[SourceStatus]
    outcome: Outcome
    """That of the run that fared worst."""
    warnings: list[str]


def evaluate(
    federation: "Federation",
    queries: Mapping[str, str],
    qrels: Qrels,
    *,
    methods: Sequence[str] = (),
    merges: Sequence[str] = (),
    measures: Sequence[str] = (),
    limit: int = 100,
    own_feedback: bool = False,
    **options: Any,
) -> Evaluation:
    """Score a run for each pairing of `methods` ("labels,network", "none", "all") and `merges`.

    Feedback on the scored queries is held out, unless `own_feedback` is set.
    Further options are those of `Federation.run`.
    """
    parsed = [_measure(name) for name in measures or MEASURES]
    judgements = {trec_id(id): grades for id, grades in qrels.items()}
    judged = {id: judgements[trec_id(id)] for id in queries if trec_id(id) in judgements}
    if not judged:
        raise CrossvocError(
            f"No query is judged: the queries have ids such as {list(queries)[:2]}, "
            f"and the judgements {list(qrels)[:2]}."
        )
    runs: list[ScoredRun] = []
    results: list[RunResult] = []
    for method, merge in product(methods or [ALL_METHODS], merges or [DEFAULT_MERGE]):
        result = federation.run(
            {id: queries[id] for id in judged},
            own_feedback=own_feedback,
            limit=limit,
            methods=None if method == ALL_METHODS else [m.strip() for m in method.split(",")],
            merge=None if merge == DEFAULT_MERGE else merge,
            **options,
        )
        values = _score(result.rankings, judged, parsed)
        tests = {m: paired_test(runs[0].by_query[m], values[m]) for m in values} if runs else {}
        means = {name: fmean(by_query.values()) for name, by_query in values.items()}
        runs.append(
            ScoredRun(method=method, merge=merge, means=means, p_values=tests, by_query=values)
        )
        results.append(result)
    worst = max(results, key=lambda result: ("ok", "partial", "failed").index(result.outcome))
    counts = {
        "Queries left out for having no judgements": len(queries) - len(judged),
        "Judged queries left out for not being among the queries": len(qrels) - len(judged),
    }
    notes = [f"{which}: {number:,}." for which, number in counts.items() if number]
    ranked = {trec_id(id) for r in results for hits in r.rankings.values() for id, _ in hits}
    named = [trec_id(id) for grades in judged.values() for id in grades]
    if ranked and named and ranked.isdisjoint(named):
        notes.append(
            f'No hit is judged: the hits have ids such as "{min(ranked)}", '
            f'and the judgements "{named[0]}".'
        )
    return Evaluation(
        runs=runs,
        queries=len(judged),
        sources=worst.sources,
        outcome=worst.outcome,
        warnings=[*worst.warnings, *notes],
    )


def paired_test(first: Mapping[str, float], second: Mapping[str, float]) -> float | None:
    """How likely a mean difference this large is by chance (Student's t, two-sided)."""
    from scipy.stats import ttest_rel

    if len(first) < 2:
        return None
    if first == second:
        return 1.0
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a constant difference
        return float(ttest_rel(list(first.values()), [second[id] for id in first]).pvalue)


def _measure(name: str) -> Any:
    try:
        measure = ir_measures.parse_measure(f"Success{name[1:]}" if name[:2] == "S@" else name)
        if measure.params.get("cutoff", 1) < 1:
            raise ValueError  # trec_eval would abort the process
        ir_measures.evaluator([measure], {"query": {"record": 1}})
    except (ValueError, NameError, AssertionError, KeyError, TypeError):
        known = ", ".join([*MEASURES, "R@100", "RR"])
        raise UsageError(f'ir_measures cannot compute "{name}". It knows {known} ...') from None
    return measure


def _score(
    rankings: Mapping[str, Sequence[tuple[str, float]]], qrels: Qrels, measures: Sequence[Any]
) -> dict[str, dict[str, float]]:
    """Each measure's values by query. ERR's script takes only numbers for the queries' ids."""
    numbered = {str(number): query for number, query in enumerate(qrels, 1)}
    grades = {
        n: {trec_id(id): g for id, g in qrels[query].items()} for n, query in numbered.items()
    }
    run = {n: untied(rankings[query]) for n, query in numbered.items() if rankings.get(query)}
    values = {str(measure): dict.fromkeys(qrels, 0.0) for measure in measures}
    try:
        for metric in ir_measures.iter_calc(measures, grades, run):
            values[str(metric.measure)][numbered[metric.query_id]] = metric.value
    except CalledProcessError:
        raise UsageError("ERR, and nDCG with exp-log2, take grades of up to 4.") from None
    return values
