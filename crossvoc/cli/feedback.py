"""`crossvoc feedback`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import options, terminal

UNKNOWN_SHOWN = 3


def feedback(
    query: Annotated[str | None, Argument(metavar="QUERY", help="What was asked.")] = None,
    record: Annotated[str | None, Argument(metavar="SOURCE:ID", help="The hit.")] = None,
    grade: Annotated[
        int | None,
        Argument(metavar="GRADE", min=0, help="0 for not relevant; 1, 2, ... for ever more so."),
    ] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="Many at once: `id TAB text` lines, ...")
    ] = None,
    qrels: Annotated[
        Path | None, Option(metavar="FILE", help="... and their `query 0 record grade` lines.")
    ] = None,
    withdraw: Annotated[
        bool, Option("--withdraw", help="Take back the judgement of QUERY SOURCE:ID.")
    ] = False,
    language: options.Language = None,
    sources: Annotated[
        list[str] | None,
        Option("--source", metavar="NAME", help="Where the records of --qrels are. Repeatable."),
    ] = None,
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Keep relevance judgements. They hold at once, and the next build learns from them."""
    opened = federation.Federation.open(config, store)
    if withdraw:
        if not (query and record) or grade is not None or queries or qrels:
            raise federation.UsageError("Give QUERY SOURCE:ID --withdraw, with no grade or files.")
        opened.withdraw_feedback(query.strip(), *options.address(record), language=language)
        terminal.show("Withdrew the judgement.")
        return
    if query and record and grade is not None and not (queries or qrels):
        opened.feedback(query.strip(), *options.address(record), grade, language=language)
        kept = 1
    elif queries and qrels and not query:
        kept, unknown = opened.feedback_from(
            federation.read_queries(queries, terminal.warn),
            federation.read_qrels(qrels, terminal.warn),
            language=language,
            sources=federation.split_names(sources),
        )
        if unknown:
            first = ", ".join(unknown[:UNKNOWN_SHOWN])
            terminal.warn([f"Left out {federation.counted(len(unknown), 'unknown id')} ({first})."])
        if not kept:
            raise federation.CrossvocError(f"No judgement of {qrels} fits a query and a record.")
    else:
        raise federation.UsageError("Give QUERY SOURCE:ID GRADE, or else --queries and --qrels.")
    terminal.show(f"Kept {federation.counted(kept, 'judgement')}.")
