"""`crossvoc translate`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import options, terminal
from crossvoc.cli.hits import term_name

Syntax = Literal["cql", "lucene", "pubmed", "ovid", "embase", "cochrane", "ebsco", "wos", "scopus"]


def translate(
    query: Annotated[list[str] | None, Argument(metavar="QUERY", help="As for `search`.")] = None,
    file: Annotated[
        Path | None, Option(metavar="PATH", help="Read the query or strategy from a text file.")
    ] = None,
    to: Annotated[
        str | None,
        Option("--to", metavar="NAME", help="A source or a scheme. Without it, headings are kept."),
    ] = None,
    syntax: Annotated[
        Syntax | None,
        Option(case_sensitive=False, help="By default the source's, or lucene."),
    ] = None,
    language: options.Language = None,
    methods: options.Methods = None,
    format: options.TableOrJson = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Rewrite a query for another database or scheme.

    It may be a PubMed or Ovid strategy. Structure and free text are kept, and headings are
    replaced. Standard output holds the query alone, ready to paste.
    """
    if bool(query) == bool(file):
        raise federation.UsageError("Give either a query or --file.")
    text = federation.query_file(file) if file else " ".join(query or ()).strip()
    if to or store or config != options.DEFAULT_CONFIG or config.exists():
        result = federation.Federation.open(config, store).translate(
            text, to=to, syntax=syntax, language=language, methods=federation.split_names(methods)
        )
    else:
        result = federation.change_syntax(text, syntax, language)
    if format == "json":
        terminal.write_json(result)
    else:
        terminal.write_lines(result.query)
        for replaced in result.replaced:
            terms = "; ".join(map(_with_evidence, replaced.terms))
            terminal.tell(terminal.text(f"{replaced.heading} -> {terms}", "dim"))
    terminal.warn(f"No mapping for {heading}: kept as words." for heading in result.unmapped)
    terminal.warn(result.warnings)


def _with_evidence(term: "federation.WeightedTerm") -> str:
    """The term, and the way to it from the heading with what each step rests on."""
    return f"{term_name(term)}, by {term.trail.text}" if term.trail else term_name(term)
