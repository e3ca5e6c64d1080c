"""`crossvoc inspect`"""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any, Literal

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import terminal

ROWS_SHOWN = 20
TEXT_SHOWN = 160  # characters of a record's text in the table

Item = dict[str, Any]


Role = Literal["thesaurus", "concordance", "records", "series"]
Decimal = Literal[".", ","]
Dates = Literal["day-first", "month-first"]


def inspect(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Files, or a folder.")],
    role: Annotated[Role, Option("--as", case_sensitive=False, help="What they hold.")],
    language: Annotated[
        str, Option("--lang", metavar="CODE", help="For text that states no language.")
    ] = "en",
    schemes: Annotated[
        list[str] | None,
        Option("--scheme", metavar="NAME", help="Take this thesaurus as declared. Repeatable."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="HEADER=NAME", help="What a column holds. Repeatable."),
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    separator: Annotated[
        str | None, Option(metavar="TEXT", help="Records: between the subjects in a cell.")
    ] = None,
    decimal: Annotated[Decimal | None, Option(help="Series: the decimal mark.")] = None,
    dates: Annotated[Dates | None, Option(help="Series: how 01/02/2024 is meant.")] = None,
    first_year: Annotated[
        int | None,
        Option(metavar="YEAR", min=1000, max=2100, help="Series: the earliest that 22 may mean."),
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", min=1, help="By default 20 in a table, and all as JSON.")
    ] = None,
    format: Annotated[
        Literal["table", "json"], Option(help="json prints one object a line.")
    ] = "table",
) -> None:
    """Show how a file is read, with no configuration."""
    if (separator and role != "records") or ((decimal or dates or first_year) and role != "series"):
        raise federation.UsageError(
            "--separator is for records; --decimal, --dates and --first-year, for series."
        )
    renamed = [column.rpartition("=") for column in columns or ()]
    if not all(header for header, _, _ in renamed):
        raise federation.UsageError("Write --column HEADER=NAME, as in --column Heading=title.")
    settings: dict[str, Any] = {"encoding": encoding, "separator": separator}
    settings |= {"decimal": decimal, "dates": dates, "first_year": first_year}
    settings |= {"columns": {header: name for header, _, name in renamed}}
    notes = federation.Notes()
    items = federation.inspect_files(
        files,
        role,
        notes,
        language=language,
        schemes=federation.split_names(schemes) or (),
        **{key: value for key, value in settings.items() if value},
    )
    if format == "json":
        for item in islice(items, limit):
            terminal.write_json(item, indent=None)
    else:
        _show_table(role, items, limit or ROWS_SHOWN)
    terminal.warn(notes.lines())


def _show_table(role: Role, items: Iterator[Item], limit: int) -> None:
    plural, header, row = _TABLES[role]
    rows = [[_lines(cell) for cell in row(item)] for item in islice(items, limit)]
    total = len(rows) + sum(1 for _ in items)
    used = [at for at in range(len(header)) if any(cells[at] for cells in rows)]
    shown = f"; these are the first {len(rows)}" if total > len(rows) else ""
    terminal.show(
        terminal.table([header[at] for at in used], ([cells[at] for at in used] for cells in rows)),
        "",
        f"{plural} read: {total:,}{shown}.",
    )


def _lines(cell: list[str] | str) -> Any:
    return terminal.stack(map(terminal.text, [cell] if isinstance(cell, str) else cell))


def _by_key(values: dict[str, list[str]]) -> list[str]:
    return [f"{key}: {'; '.join(listed)}" for key, listed in values.items()]


def _concept(concept: Item) -> list[Any]:
    names = list(dict.fromkeys([concept["id"], concept["notation"]]))
    state = [f"deprecated {' '.join(concept['replaced_by'])}"] * concept["deprecated"]
    return [names, [*_by_key(concept["labels"]), *state], concept["broader"]]


def _rule(rule: Item) -> list[Any]:
    source, target = (" AND ".join(rule[side]) for side in ("source", "target"))
    return [
        source,
        rule["relation"] + " (by shape)" * rule["derived"],
        target,
        f"{rule['weight']:g}",
    ]


def _record(record: Item) -> list[Any]:
    facts = [*record["authors"], record["year"], record["genre"], record["language"]]
    texts = {code: [shorten(text[:999], TEXT_SHOWN)] for code, text in record["text"].items()}
    about = [record["title"], " · ".join(str(fact) for fact in facts if fact), *_by_key(texts)]
    return [record["id"], about, _by_key(record["subjects"])]


def _series(series: Item) -> list[Any]:
    values = [seen for seen in series["observations"] if seen["value"] is not None]
    ends = [f"{seen['period']}: {seen['value']:,.15g}" for seen in values[:1] + values[1:][-1:]]
    missing = len(series["observations"]) - len(values)
    counts = federation.counted(len(values), "value") + f", {missing:,} missing" * bool(missing)
    return [
        [series["id"], series["title"], *_by_key(series["subjects"])],
        series["unit"],
        [counts, *ends],
    ]


_TABLES: dict[Role, tuple[str, list[str], Callable[[Item], list[Any]]]] = {
    "thesaurus": ("Concepts", ["Id", "Labels", "Broader"], _concept),
    "concordance": ("Rules", ["Source", "Relation", "Target", ">Weight"], _rule),
    "records": ("Records", ["Id", "Record", "Subjects"], _record),
    "series": ("Series", ["Series", "Unit", "Observations"], _series),
}
