"""`crossvoc build`"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from crossvoc import federation
from crossvoc.cli import options, terminal
from crossvoc.cli.progress import shown_progress
from crossvoc.cli.terminal import first_few, table

if TYPE_CHECKING:
    from rich.console import RenderableType


def build(
    relearn: Annotated[
        bool, Option("--relearn", help="Learn the mappings again, however little changed.")
    ] = False,
    format: options.TableOrJson = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Read, learn, infer subjects and index. Repeats only what changed."""
    opened = federation.Federation.open(config, store)
    with shown_progress() as progress:
        report = opened.build(progress=progress, relearn=relearn)
    if format == "json":
        terminal.write_json(report)
    else:
        terminal.show(*_sections(report))
    for parts in (report.thesauri, report.concordances, report.collections):
        terminal.warn(f"{part.name}: {note}" for part in parts for note in part.notes)
    terminal.warn(lone.remedy for lone in report.unconnected)
    terminal.warn(report.warnings)


def _sections(report: federation.BuildReport) -> Iterator[RenderableType]:
    if not report.changed:
        yield f"Nothing has changed: {report.store} is up to date."
        return
    if report.collections:
        header = ["Collection", "Role", ">Records", "Schemes (subjects resolved)"]
        yield from (table(header, map(_collection, report.collections)), "")
    if report.thesauri:
        yield f"Thesauri: {first_few([f'{t.name} ({t.concepts:,})' for t in report.thesauri])}."
    if report.concordances:
        pairs = [f"{c.source} to {c.target} ({c.rules:,})" for c in report.concordances]
        yield f"Concordances: {first_few(pairs)}."
    if measured := sorted(
        (m for m in report.mappings if m.quality is not None), key=lambda m: -(m.quality or 0)
    ):
        best = first_few([f"{m.source} to {m.target} {m.quality:.2f}" for m in measured])
        yield (
            "Learned mappings, from 0 to 1 by how well they predict held-out records' "
            f"subjects: {best}."
        )
    yield report.learning_reason
    if report.judged_queries:
        yield f"Feedback: judgements for {report.judged_queries:,} of your queries."
        yield f"Merge: {report.merge} ({report.merge_reason})."
    sources = federation.counted(sum(c.role != "corpus" for c in report.collections), "source")
    yield f"Built {report.store} in {report.seconds:.1f} s, with {sources}."


def _collection(collection: federation.CollectionReport) -> tuple[str, ...]:
    shares = {  # rounded down, so that 100% means all
        tally.scheme: f" ({100 * tally.resolved // tally.written}%)"
        for tally in collection.subjects
        if tally.written
    }
    schemes = [
        name + shares.get(name, "") for name in dict.fromkeys([*collection.schemes, *shares])
    ]
    role = "corpus" if collection.role == "corpus" else f"layer {collection.layer}"
    if collection.role == "server":
        role += ", server"
    if collection.reused:
        role += ", kept"
    return collection.name, role, f"{collection.records:,}", first_few(schemes)
