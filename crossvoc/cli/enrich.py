"""`crossvoc enrich`"""

from typing import Annotated, Any, Literal

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import options, terminal


def enrich(
    to: Annotated[str, Option("--to", metavar="THESAURUS", help="Whose subjects.")],
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="Records that are not in the store.")
    ] = None,
    source: Annotated[
        str | None,
        Option("--source", metavar="NAME", help="Whose records; with FILE, whose way of reading."),
    ] = None,
    min_probability: options.MinProbability = options.CUT,
    language: Annotated[str | None, Option("--lang", metavar="CODE", help="Of the labels.")] = None,
    format: Annotated[Literal["jsonl", "csv", "marc", "marcxml"], options.FORMAT] = "jsonl",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print records with their inferred subjects.

    They are those of --source, or those in the files.
    """
    opened = federation.Federation.open(config, store)
    notes: list[str] = []
    how: dict[str, Any] = {
        "format": format,
        "min_probability": min_probability,
        "language": language,
        "warn": notes.append,
    }
    if files:
        terminal.stream(opened.enrich_files(files, to, source=source, **how))
        terminal.warn(notes)
    elif source:
        terminal.stream(opened.enrich(source, to, **how))
        terminal.warn([*notes, *opened.warnings()])
    else:
        raise federation.UsageError("Name the records: a file, or --source NAME.")
