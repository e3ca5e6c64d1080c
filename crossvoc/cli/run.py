"""`crossvoc run`"""

from collections.abc import Iterator

from crossvoc import federation
from crossvoc.cli import options, terminal


def run(
    queries: options.Queries,
    language: options.Language = None,
    sources: options.Sources = None,
    max_layer: options.MaxLayer = None,
    type: options.Type = None,
    limit: options.Limit = options.RUN_DEPTH,
    offset: options.Offset = 0,
    explain: options.Explain = False,
    methods: options.Methods = None,
    merge: options.Merge = None,
    format: options.RunFormat = "trec",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Search for each query of a file, and print a TREC run.

    The queries are plain text, with no operators.
    """
    result = federation.Federation.open(config, store).run(
        federation.read_queries(queries, terminal.warn),
        limit=limit,
        offset=offset,
        explain=explain,
        methods=federation.split_names(methods),
        merge=merge,
        **options.scope(language, sources, max_layer, type),
    )
    rows: Iterator[tuple[object, ...]] = (
        (query, rank, id, score, *([result.reasons[query][id]] if explain else []))
        for query, ranking in result.rankings.items()
        for rank, (id, score) in enumerate(ranking, offset + 1)
    )
    header = ["Query", ">Rank", "Id", "Score", *["Why"] * explain]
    if format == "json":
        terminal.write_json(result)
    elif format == "csv":
        terminal.write_csv([("query", "rank", "id", "score", *["trail"] * explain), *rows])
    elif format == "table":
        terminal.show(terminal.table(header, rows))
    else:
        terminal.write(federation.trec_run(result.rankings, offset))
        if explain:  # a run has no column for it
            terminal.tell(terminal.table(header, rows))
    terminal.finish(result)
