"""`crossvoc eval`"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import options, terminal

if TYPE_CHECKING:
    from rich.console import RenderableType


def evaluate(
    queries: options.Queries,
    qrels: Annotated[
        Path, Argument(metavar="QRELS", help="Judgements: lines of `query 0 record grade`.")
    ],
    methods: Annotated[
        list[str] | None,
        Option(
            "--method",
            metavar="NAMES",
            help="As for `search`, or `all`. Repeat it to compare: --method none --method all.",
        ),
    ] = None,
    merges: Annotated[
        list[str] | None,
        Option("--merge", metavar="NAME", help="As for `search`. Repeat it to compare."),
    ] = None,
    measures: Annotated[
        list[str] | None,
        Option(
            "--measure",
            metavar="NAME",
            help="As ir_measures names it. Repeatable. By default AP, nDCG@10, P@10, Success@1.",
        ),
    ] = None,
    language: options.Language = None,
    sources: options.Sources = None,
    max_layer: options.MaxLayer = None,
    type: options.Type = None,
    limit: options.Limit = options.RUN_DEPTH,
    format: Annotated[Literal["table", "json", "csv"], options.FORMAT] = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Score the rankings against judgements, and compare methods."""
    result = federation.evaluate(
        federation.Federation.open(config, store),
        federation.read_queries(queries, terminal.warn),
        federation.read_qrels(qrels, terminal.warn),
        methods=methods or (),
        merges=federation.split_names(merges) or (),
        measures=measures or (),
        limit=limit,
        **options.scope(language, sources, max_layer, type),
    )
    if format == "json":
        terminal.write_json(result)
    elif format == "csv":
        scores = (
            (run.method, run.merge, measure, mean, run.p_values.get(measure))
            for run in result.runs
            for measure, mean in run.means.items()
        )
        terminal.write_csv([("method", "merge", "measure", "mean", "p"), *scores])
    elif result.outcome != "failed":
        terminal.show(*_comparison(result))
    terminal.finish(result)


def _comparison(result: federation.Evaluation) -> Iterator[RenderableType]:
    measures = list(result.runs[0].means)
    rows: list[list[object]] = []
    for run in result.runs:
        rows.append([run.method, run.merge, *(f"{run.means[name]:.3f}" for name in measures)])
        if run.p_values:
            rows.append(["", "", *(terminal.text(_p(run.p_values[m]), "dim") for m in measures)])
    yield terminal.table(["Method", "Merge", *(f">{name}" for name in measures)], rows)
    test = " p: two-sided paired t-test against the first row." if len(result.runs) > 1 else ""
    yield from ("", terminal.text(f"Judged queries: {result.queries:,}.{test}", "dim"))


def _p(value: float | None) -> str:
    return "" if value is None else "p<0.001" if value < 0.001 else f"p={value:.3f}"
