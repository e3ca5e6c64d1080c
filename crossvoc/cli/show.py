"""`crossvoc show`"""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import options, terminal

if TYPE_CHECKING:
    from rich.console import RenderableType

WIDEST_PLOT = 100


ShowFormat = Literal["table", "json", "csv", "svg"]
Frequency = Literal["annual", "half-yearly", "quarterly", "monthly"]
Rule = Literal["mean", "sum", "first", "last"]
Growth = Literal["period", "year"]


def show(
    records: Annotated[
        list[str] | None, Argument(metavar="SOURCE:ID...", help="As `search` prints them.")
    ] = None,
    query: Annotated[
        str | None, Option(metavar="TEXT", help="In place of ids: the series that a query finds.")
    ] = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="How many of the query's hits.")] = 5,
    choices: Annotated[
        bool, Option("--choices", help="List the dimensions of a series' data set.")
    ] = False,
    where: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Go to another value of a dimension. Repeat for more."),
    ] = None,
    frequency: Annotated[Frequency | None, Option(help="A lower frequency, by --rule.")] = None,
    rule: Annotated[Rule | None, Option(help="How the values of a period become one.")] = None,
    index: Annotated[
        str | None, Option(metavar="PERIOD", help="As an index, such as 2015=100.")
    ] = None,
    growth: Annotated[
        Growth | None, Option(help="As the change in % on the period or the year before.")
    ] = None,
    format: Annotated[
        ShowFormat, Option(case_sensitive=False, help="svg draws series as a chart.")
    ] = "table",
    excel: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write the series to a new .xlsx.")
    ] = None,
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print a record, plot a series, or align several."""
    if bool(records) == bool(query):
        raise federation.UsageError("Give either SOURCE:ID, one or several, or --query TEXT.")
    addresses = list(map(options.address, records or ()))
    opened = federation.Federation.open(config, store)
    addresses = addresses or _best_series(opened, query or "", 1 if where else limit)
    addresses = list(dict.fromkeys(_narrowed(opened, addresses, where) if where else addresses))
    if choices:
        _show_choices(opened, addresses, format)
        return
    found = [opened.get(*address) for address in addresses]
    several = bool(query or addresses[1:])
    if several or excel or frequency or rule or index or growth:
        found = federation.aligned(
            found, frequency=frequency, rule=rule, index=index, growth=growth
        )
    described = (
        {"source": source, **federation.record_json(record)}
        for (source, _), record in zip(addresses, found, strict=True)
    )
    if excel:
        _write_workbook(excel, found)
    elif format == "json":
        terminal.write_json(list(described) if several else next(described))
    elif format == "svg":
        terminal.write_lines(federation.svg_chart(*found))
    elif several:
        _show_table(addresses, found, format)
    elif format == "csv" and found[0].series:
        terminal.write_lines(federation.as_csv(found[0]))
    elif format == "csv":
        terminal.write_csv(zip(("title", found[0].title), *_fields(opened, found[0]), strict=True))
    else:
        terminal.show(*_page(opened, found[0]))
    terminal.warn(opened.warnings())


def _best_series(opened: federation.Federation, query: str, limit: int) -> list[options.Address]:
    """The matches or, if there is none, the related series."""
    hits = opened.search(query, type="series", limit=limit).hits
    if not hits:
        raise federation.UsageError(f'No series was found for "{query}".')
    return [options.Address(hit.source, hit.id) for hit in hits if hit.match == hits[0].match]


def _narrowed(
    opened: federation.Federation, addresses: list[options.Address], where: list[str]
) -> Iterator[options.Address]:
    """The series that `--where` leads to, one for each combination of its values."""
    values: dict[str, list[str]] = {}
    for stated in where:
        name, is_pair, value = stated.partition("=")
        if not is_pair:
            raise federation.UsageError(
                f'--where takes NAME=VALUE, as in geo=Spain, not "{stated}".'
            )
        values.setdefault(name.strip().lower(), []).append(value.strip())
    for (source, id), *chosen in product(addresses, *values.values()):
        wanted = dict(zip(values, map(str, chosen), strict=True))
        yield options.Address(source, opened.narrow(source, id, wanted).id)


def _show_choices(
    opened: federation.Federation, addresses: list[options.Address], format: ShowFormat
) -> None:
    (source, id), header = addresses[0], ["Dimension", "Code", "Label", "Series"]
    dimensions = opened.dimensions(source, id)
    rows = [
        [each.name, choice.code, choice.label, f"{source}:{choice.id}"]
        for each in dimensions
        for choice in each.choices
    ]
    if format == "json":
        terminal.write_json([each.model_dump() for each in dimensions])
    elif format == "csv":
        terminal.write_csv([header, *rows])
    elif rows:
        brief = ([name, code * (code != label), label] for name, code, label, _ in rows)
        onward = shlex.join([f"{source}:{id}", "--where", f"{rows[-1][0]}={rows[-1][2]}"])
        terminal.show(terminal.table(header[:3], brief), "", f"As in: crossvoc show {onward}")
    else:
        terminal.show("Its data set has no other series.")


def _write_workbook(file: Path, records: list[federation.Record]) -> None:
    if file.exists() or file.suffix.lower() != ".xlsx":
        raise federation.UsageError(
            f"--excel needs a new file ending in .xlsx, which {file} is not."
        )
    federation.write_atomically(file, federation.as_workbook(records))
    terminal.tell(f"Wrote {file}.")


def _show_table(
    addresses: list[options.Address], records: list[federation.Record], format: ShowFormat
) -> None:
    header, *rows = federation.table_rows(records, flags=format == "csv")
    if format == "csv":
        terminal.write_csv([header, *rows])
        return
    flags = [{seen.period: seen.flag for seen in r.as_series().observations} for r in records]
    cells = (
        [
            period,
            *(_figure(v, own.get(str(period), "")) for v, own in zip(values, flags, strict=True)),
        ]
        for period, *values in rows
    )
    legend = (
        (f"[{number}]", name, ":".join(address))
        for number, (name, address) in enumerate(zip(header[1:], addresses, strict=True), 1)
    )
    numbers = [f">[{number}]" for number in range(1, len(header))]
    cited = dict.fromkeys(filter(None, (str(r.as_series().citation) for r in records)))
    table = terminal.table(["Period", *numbers], cells)
    terminal.show(table, "", terminal.table(["", "", ""], legend), "", *cited)


def _figure(value: object, flag: str) -> str:
    return f"{federation.number_text(value) if isinstance(value, float) else ''} {flag}".strip()


def _page(opened: federation.Federation, record: federation.Record) -> Iterator[RenderableType]:
    yield from (terminal.text(record.title or record.id, "bold"), "")
    if series := record.series:
        plot = federation.terminal_plot(series, min(terminal.width(), WIDEST_PLOT))
        yield from (*plot.split("\n"), "")
    rows = (
        (terminal.text(name, "dim"), terminal.stack(map(terminal.text, value.split("\n"))))
        for name, value in _fields(opened, record)
    )
    yield terminal.table(["", ""], rows)


def _fields(opened: federation.Federation, record: federation.Record) -> list[tuple[str, str]]:
    fields: list[tuple[str, object]] = [("id", record.id), ("authors", "; ".join(record.authors))]
    if series := record.series:
        fields += [("values", federation.summary_line(federation.summarise(series)))]
        fields += [("region", series.region), ("frequency", series.frequency)]
        said = {series.unit, series.region, series.frequency}
        fields += [
            (name, " ".join(dict.fromkeys(filter(None, category))))
            for name, category in series.dimensions.items()
            if name not in record.subjects and (category.label or category.code) not in said
        ]
        fields += [("cite as", str(series.citation))]
    else:
        fields += [(name, getattr(record, name)) for name in ("year", "genre", "language")]
    fields += [("url", record.url), ("doi", record.doi), ("isbn", "; ".join(record.isbn))]
    fields += [written.partition(":")[::2] for written in record.identifiers]
    fields += [("other title", title) for title in record.other_titles]
    cited = ("journal", "volume", "issue", "pages", "edition", "publisher", "call_number")
    fields += [(name.replace("_", " "), getattr(record, name)) for name in cited]
    for scheme, ids in record.subjects.items():
        fields.append((scheme, "; ".join(opened.concept_name(scheme, id) for id in ids)))
    fields += [(f"text:{language}", text) for language, text in record.text.items()]
    return [(name, str(value)) for name, value in [*fields, ("table", record.table)] if value]
