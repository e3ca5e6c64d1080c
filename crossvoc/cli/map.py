"""`crossvoc map`"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import options, terminal
from crossvoc.cli.hits import term_name

if TYPE_CHECKING:
    from rich.console import RenderableType


def map_terms(
    source: Annotated[
        str, Option("--from", metavar="SCHEME", help="A thesaurus, or words: text:de, text:en, ...")
    ],
    target: Annotated[str, Option("--to", metavar="SCHEME", help="Likewise.")],
    text: Annotated[
        list[str] | None,
        Argument(metavar="TEXT", help='Running text, or concepts with "; " between them.'),
    ] = None,
    batch: Annotated[
        Path | None,
        Option(metavar="FILE", help="In place of TEXT: a file of `id TAB text` lines."),
    ] = None,
    limit: options.Limit = 10,
    explain: options.Explain = False,
    methods: options.Methods = None,
    format: options.RunFormat = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print the weighted terms for a text in another scheme."""
    if bool(text) == bool(batch):
        raise federation.UsageError("Give either a text or --batch FILE.")
    opened, named = federation.Federation.open(config, store), federation.split_names(methods)
    if batch:
        texts = federation.read_queries(batch, terminal.warn)
        results = opened.map_batch(texts, source, target, methods=named, limit=limit)
        terminal.warn(opened.warnings())
    else:
        typed = " ".join(text or ()).strip()
        results = {"1": opened.map(typed, source, target, methods=named, limit=limit)}
    if format == "json":
        terminal.write_json(results if batch else results["1"])
    elif format == "csv":
        terminal.write_csv(row if batch else row[1:] for row in _csv_rows(results))
    elif format == "trec":
        rankings = {id: [(t.id, t.weight) for t in found.terms] for id, found in results.items()}
        terminal.write(federation.trec_run(rankings))
    else:
        for id, result in results.items():
            heading = [terminal.text(f"{id}: {result.text}", "bold")] if batch else []
            terminal.show(*heading, _terms(result, explain), *[""] * len(heading))
    for id, result in results.items():
        terminal.warn(f"{id}: {warning}" if batch else warning for warning in result.warnings)


def _terms(result: federation.MapResult, explain: bool) -> RenderableType:
    if not result.terms:
        return f"Nothing in {result.target} was found for this."
    with_ids = not result.target.startswith("text:") and any(
        term.id not in (term.notation, term.label) for term in result.terms
    )
    rows = []
    for term in result.terms:
        why = f"why: {term.trail.text}" if explain and term.trail else ""
        cell = terminal.stack([terminal.text(term_name(term)), terminal.text(why, "green")])
        rows.append([f"{term.weight:.3f}", cell, *[terminal.text(term.id, "dim")] * with_ids])
    return terminal.table([">Weight", result.target, *["Id"] * with_ids], rows)


def _csv_rows(results: Mapping[str, federation.MapResult]) -> Iterator[tuple[object, ...]]:
    yield "query", "rank", "scheme", "id", "notation", "label", "weight", "trail"
    for id, result in results.items():
        for rank, term in enumerate(result.terms, 1):
            trail = term.trail and term.trail.text
            yield id, rank, term.scheme, term.id, term.notation, term.label, term.weight, trail
