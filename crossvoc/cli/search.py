"""`crossvoc search`"""

from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import hits, options, terminal

SearchFormat = Literal["table", "json", "csv", "ris", "bibtex", "csl", "marcxml"]
Sort = Literal["relevance", "newest", "oldest", "title"]


def search(
    query: Annotated[
        list[str] | None,
        Argument(
            metavar="QUERY",
            help='Words, "phrases", truncat*, AND, OR, NOT, -word, brackets, title:, author:, '
            "year:2010..2020, SCHEME:heading, a concept's URI.",
        ),
    ] = None,
    like: Annotated[
        str | None, Option(metavar="SOURCE:ID", help="In place of a query: find similar records.")
    ] = None,
    file: Annotated[
        Path | None,
        Option(
            "--file",
            metavar="FILE",
            help="In place of a query: a file with one, or with a PubMed or Ovid strategy.",
        ),
    ] = None,
    language: options.Language = None,
    sources: options.Sources = None,
    max_layer: options.MaxLayer = None,
    type: options.Type = None,
    limit: options.Limit = 10,
    offset: options.Offset = 0,
    min_probability: options.MinProbability = options.CUT,
    sort: Annotated[
        Sort, Option(case_sensitive=False, help="The order of the matches.")
    ] = "relevance",
    everything: Annotated[
        bool, Option("--all", help="Every match, and no related record.")
    ] = False,
    since_build: Annotated[
        bool, Option("--since-build", help="Only records that the last build added.")
    ] = False,
    lines: Annotated[bool, Option("--lines", help="Count each line of a strategy.")] = False,
    explain: options.Explain = False,
    facets: Annotated[
        bool, Option("--facets", help="Count the matches by source, year, subject and more.")
    ] = False,
    methods: options.Methods = None,
    merge: options.Merge = None,
    format: Annotated[SearchFormat, options.FORMAT] = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Search every source, and print one ranking."""
    if sum(map(bool, (query, like, file))) != 1:
        raise federation.UsageError("Give either a query, --file FILE or --like SOURCE:ID.")
    if like and everything:
        raise federation.UsageError("--like ranks records, and has no --all. Raise --limit.")
    if explain and format not in ("table", "json", *([] if everything else ["csv"])):
        raise federation.UsageError(
            f"Whole records as {format} have no place for --explain. Use --format table or json."
        )
    settings: dict[str, Any] = options.scope(language, sources, max_layer, type)
    settings |= {"limit": limit, "offset": offset, "explain": explain, "facets": facets}
    settings |= {"methods": federation.split_names(methods), "merge": merge, "sort": sort}
    settings |= {"min_probability": min_probability, "since_build": since_build, "lines": lines}
    opened = federation.Federation.open(config, store)
    text = federation.query_file(file) if file else " ".join(query or ()).strip()
    if everything:
        _write_all(opened.matches(text, **settings), format, explain)
    result = (
        opened.like(*options.address(like), **settings) if like else opened.search(text, **settings)
    )
    if format == "json":
        terminal.write_json(result)
    elif format == "csv":
        terminal.write_csv(hits.csv_rows(result.hits, explain))
    elif format != "table":
        terminal.stream(
            opened.export([(hit.source, hit.id) for hit in result.hits], format, result.language)
        )
    elif result.outcome != "failed":
        terminal.show(*hits.page(result, explain, similar=bool(like)))
    terminal.finish(result)


def _write_all(matches: "federation.Matches", format: SearchFormat, explain: bool) -> NoReturn:
    summary = matches.summary
    if format == "json":
        terminal.write('{\n  "hits": [')
        for hit in matches.hits():
            terminal.write("," * (hit.rank > 1) + "\n    " + terminal.as_json(hit, None))
        terminal.write(
            "\n  ],"
            + terminal.as_json(summary.model_dump(mode="json", exclude={"hits"}))[1:]
            + "\n"
        )
    elif format == "table":
        if explain:
            terminal.show(*hits.explanation(summary))
        terminal.stream(hits.listing(matches.hits()))
        terminal.show(*hits.totals(summary))
    else:
        terminal.stream(matches.exported(format))
    terminal.finish(summary)
