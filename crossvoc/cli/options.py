"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

from crossvoc import federation

DEFAULT_CONFIG = Path("crossvoc.toml")
CUT = 0.2  # the library's default, which `--help` should not have to import
RUN_DEPTH = 100  # hits for each query of a run, as in the benchmarks


Kind = Literal["text", "series"]
Config = Annotated[
    Path,
    Option("-c", "--config", metavar="FILE", envvar="CROSSVOC_CONFIG", help="The configuration."),
]
Store = Annotated[
    Path | None,
    Option(
        "--store",
        metavar="FOLDER",
        envvar="CROSSVOC_STORE",
        help="What `build` writes. By default .crossvoc, or .crossvoc-NAME for NAME.toml.",
    ),
]
Language = Annotated[
    str | None,
    Option("--lang", metavar="CODE", help="The query's language. By default its words tell."),
]
Sources = Annotated[
    list[str] | None, Option("--source", metavar="NAME", help="Ask only this source. Repeatable.")
]
MaxLayer = Annotated[
    int | None,
    Option("--max-layer", metavar="N", min=0, help="Ask layers 0 (the nucleus) to N only."),
]
Type = Annotated[Kind | None, Option("--type", help="Only texts, or only series.")]
Limit = Annotated[int, Option("--limit", metavar="N", min=1, help="How many results.")]
Offset = Annotated[int, Option("--offset", metavar="N", min=0, help="Skip this many hits.")]
Explain = Annotated[bool, Option("--explain", help="Show how each result was reached.")]
Methods = Annotated[
    list[str] | None,
    Option(
        "--method",
        metavar="NAMES",
        help="Only these transformers, with commas between: labels, concordance, association, "
        "similarity, network, ... `none` sends the words as typed.",
    ),
]
Merge = Annotated[
    str | None,
    Option(
        "--merge",
        metavar="NAME",
        help="How the signals are combined: rrf, cosine, learned or cosimir. By default the one "
        "that `build` chose.",
    ),
]
MinProbability = Annotated[
    float,
    Option(
        "--min-probability",
        metavar="P",
        help="An inferred subject counts from this probability on: "
        "0.01 (broad) to 1 (only assigned ones).",
    ),
]
FORMAT = Option("--format", case_sensitive=False, help="How to print.")
TableOrJson = Annotated[Literal["table", "json"], FORMAT]
RunFormat = Annotated[Literal["trec", "table", "json", "csv"], FORMAT]
Queries = Annotated[
    Path, Argument(metavar="QUERIES", help="A file with a line `id TAB text` for each query.")
]


class Address(NamedTuple):
    source: str
    id: str


def address(written: str) -> Address:
    source, _, id = written.partition(":")
    if not source or not id:
        raise federation.UsageError(
            f'"{written}" names no record. Write SOURCE:ID, as `crossvoc search` shows it.'
        )
    return Address(source, id)


def scope(
    language: str | None, sources: list[str] | None, max_layer: int | None, type: Kind | None
) -> dict[str, Any]:
    """The options that choose sources, as keywords for `Federation.search`."""
    return {
        "language": language,
        "sources": federation.split_names(sources),
        "max_layer": max_layer,
        "type": type,
    }
