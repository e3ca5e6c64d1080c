"""A search result as people and spreadsheets read it."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from crossvoc import federation
from crossvoc.cli.terminal import first_few, safe, stack, table, text

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

# What a screen has room for; the JSON has everything.
TERMS_SHOWN = 8
TRAILS_SHOWN = 3
AUTHORS_SHOWN = 2


def page(
    result: federation.SearchResult, explain: bool, *, similar: bool = False
) -> Iterator[RenderableType]:
    """`similar` is for the answer to a record, which has no matches but only a ranking."""
    if explain:
        yield from explanation(result, similar=similar)
    listed = {(hit.source, hit.id) for hit in result.hits}
    shown = (h for h in result.hits if (h.source, h.series and h.series.folded_into) not in listed)
    for is_match, group in groupby(shown, lambda hit: hit.match):
        if not is_match:
            yield from (text("Related records, which miss some of the words:", "italic"), "")
        rows = ((hit.rank, f"{hit.score:.3f}", hit.layer, _record(hit)) for hit in group)
        yield from (table([">#", ">Score", ">Layer", "Record"], rows, gaps=True), "")
    yield from totals(result, similar=similar)


def listing(hits: Iterable[federation.Hit]) -> Iterator[str]:
    """One line for each hit, as `--all` prints them, and its trails if it has any."""
    for hit in hits:
        year = f" ({hit.year})" if hit.year else ""
        yield safe(f"{hit.rank:>6}  {hit.source}:{hit.id}  {hit.title}{year}") + "\n"
        yield from (safe(f"{'':8}why: {trail.text}") + "\n" for trail in hit.trails[:TRAILS_SHOWN])


def totals(result: federation.SearchResult, *, similar: bool = False) -> Iterator[RenderableType]:
    if result.lines:
        lines = ((line.number, f"{line.total:,}", line.text) for line in result.lines)
        yield from (table([">Line", ">Matches", "Search"], lines), "")
    if facets := [_facet(facet) for facet in result.facets if facet.values]:
        yield from (table(["Facet", "Counts", "Values"], facets), "")
    yield text(_summary(result, similar), "dim" if result.hits else "")
    if result.suggestion:
        yield text(f"Did you mean: {result.suggestion}")
    for source in result.sources:
        if source.coverage:
            yield text(f"Source {source.name}: {source.coverage}.", "dim")


def term_name(term: federation.WeightedTerm) -> str:
    return " ".join(dict.fromkeys(filter(None, [term.notation, term.label]))) or term.id


def series_line(series: federation.SeriesSummary) -> str:
    """A series' sparkline, region, unit, span and last value."""
    facts = ", ".join(filter(None, [series.region, federation.summary_line(series)]))
    return f"{federation.sparkline(series.values)}  {facts}"


def _series_lines(series: federation.SeriesSummary, address: str) -> Iterator[Text]:
    if (figure := series.figure) and series.asked_period:
        flag = f" (flag {figure.flag})" if figure.flag else ""
        value = f"{federation.number_text(figure.value)} {figure.unit}".strip()
        yield text(f"{figure.period}: {value}{flag}", "bold")
    elif series.asked_period:
        yield text(f"No value for {series.asked_period}.", "italic")
    yield text(series_line(series))
    if series.folded:
        by = f" by {', '.join(series.folded_by)}" if series.folded_by else ""
        opening = f"crossvoc show {shlex.quote(address)} --choices"
        yield text(f"and {series.folded:,} more{by}: {opening}", "dim")


def _record(hit: federation.Hit) -> Text:
    facts = [
        "; ".join(hit.authors[:AUTHORS_SHOWN]) + (" et al." if hit.authors[AUTHORS_SHOWN:] else ""),
        not hit.series and hit.year,
        hit.journal or hit.genre,
        hit.page and f"page {hit.page}",
        hit.relation and f"{hit.relation} concept",
        hit.probability and f"subject inferred ({hit.probability:.0%})",
    ]
    lines = [
        text(hit.title, "bold", hit.title_highlights),
        text("")
        + text(f"{hit.source}:{hit.id}", "cyan")
        + text("".join(f" · {fact}" for fact in facts if fact), "dim"),
    ]
    if hit.series:
        lines += _series_lines(hit.series, f"{hit.source}:{hit.id}")
    elif hit.snippet:
        lines.append(text(hit.snippet.text, "", hit.snippet.highlights))
    lines += [text(note, "italic") for note in hit.notes]
    if hit.also_in:
        lines.append(text(f"also in {_holdings(hit)}", "dim"))
    lines += [text(f"why: {trail.text}", "green") for trail in hit.trails[:TRAILS_SHOWN]]
    return stack(lines)


def _holdings(hit: federation.Hit) -> str:
    return ", ".join(f"{other.source}:{other.id}" for other in hit.also_in)


def explanation(
    result: federation.SearchResult, *, similar: bool = False
) -> Iterator[RenderableType]:
    if result.concepts:
        meant = ", ".join(f"{term.scheme} {term_name(term)}" for term in result.concepts)
        yield from (f"Taken to mean: {meant}", "")
    if result.operands:
        operands = ((each.operand, f"{each.total:,}", each.text) for each in result.operands)
        yield from (table(["Operand", ">Works", "Met by"], operands), "")
    listed: dict[str, str] = {}
    rows = (
        (
            source.name,
            source.layer,
            "?" if source.total is None else f"{source.total:,}",
            stack(_asked(source, listed)),
        )
        for source in result.sources
    )
    found = ">Similar" if similar else ">Matches"
    yield from (table(["Source", ">Layer", found, "Asked for"], rows), "")


def _asked(source: federation.SourceStatus, listed: dict[str, str]) -> Iterator[Text]:
    """The terms that a source was asked for, a line for each scheme.

    `listed` has the lines that were shown before, each with its source.
    """
    by_scheme = sorted(source.asked, key=lambda term: (term.scheme, -term.weight))
    for scheme, terms in groupby(by_scheme, key=lambda term: term.scheme):
        weights: dict[str, float] = {}
        for term in terms:  # two stems may have one spelling
            weights.setdefault(term_name(term), term.weight)
        named = (f"{name} ({weight:.2f})" for name, weight in weights.items())
        line = f"{scheme}: {first_few(named, TERMS_SHOWN)}"
        first = listed.setdefault(line, source.name)
        yield text(line if first == source.name else f"{scheme}: as for {first}")
    if source.sent:
        yield text(f"sent: {source.sent}", "dim")


def _facet(facet: federation.Facet) -> tuple[str, str, str]:
    values = (f"{value.label or value.value} ({value.count:,})" for value in facet.values)
    return facet.name, facet.counts, first_few(values, TERMS_SHOWN)


def _summary(result: federation.SearchResult, similar: bool) -> str:
    answered = "" if result.outcome == "ok" else " from the sources that answered"
    if not result.pool:
        return f"No hits{answered}. The query's language was taken to be {result.language}."
    counts = federation.counted(result.total, "match", "matches") if result.total else "No matches"
    if similar:
        counts = federation.counted(result.pool, "similar record")
    elif result.pool > result.total:
        counts += f" and {federation.counted(result.pool - result.total, 'related record')}"
    counts += answered
    if not result.limit:
        return f"{counts}."
    if not result.hits:
        return f"{counts}. The ranking ends at hit {result.pool:,}."
    last = result.hits[-1].rank
    onward = f" Next: --offset {last}" if last < result.pool else ""
    how = f"language {result.language}, merge {result.merge}"
    return f"{counts}. Hits {result.hits[0].rank} to {last} ({how}).{onward}"


def csv_rows(hits: Iterable[federation.Hit], explain: bool) -> Iterator[list[object]]:
    plain = ["rank", "id", "source", "layer", "type", "title", "score", "year", "language"]
    plain += ["genre", "url", "doi", "page", "relation"]
    of_series = ["unit", "region", "first_period", "last_period", "last_value"]
    of_figure = ["period", "value", "flag"]
    yield [
        *plain,
        "authors",
        "snippet",
        "notes",
        "also_in",
        *of_series,
        *["trails"] * explain,
        "match",
        "probability",
        *(f"figure_{name}" for name in of_figure),
        "citation",
    ]
    for hit in hits:
        yield [
            *(getattr(hit, name) for name in plain),
            "; ".join(hit.authors),
            hit.snippet and hit.snippet.text,
            "; ".join(hit.notes),
            _holdings(hit),
            *(getattr(hit.series, name, None) for name in of_series),
            *[" | ".join(trail.text for trail in hit.trails)] * explain,
            hit.match,
            hit.probability,
            *(getattr(hit.series and hit.series.figure, name, None) for name in of_figure),
            hit.series and hit.series.citation.text,
        ]
