"""All output goes through here, so that no text from a record can drive the terminal."""

from __future__ import annotations

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn, TextIO

import typer

from crossvoc import federation

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

EXIT_STATUS = {"ok": 0, "failed": 1, "partial": 3}
UNWRAPPED = 2000  # the width of a pipe, whose reader wants each line whole
NARROWEST = 16  # a column is not wrapped to less, while another can give way
_CONTROLS = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"  # also those that reorder text
_UNSAFE = re.compile(f"[\x00-\x1f{_CONTROLS}]")


def safe(value: object) -> str:
    r"""One line of the same length, with spaces for control characters.

    >>> safe("\x1b[2Jdike")
    ' [2Jdike'
    """
    return _UNSAFE.sub(" ", str(value))


def prepare_streams() -> None:
    """Files and pipes get UTF-8; a terminal gets stand-ins for what it cannot show."""
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # if closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def write(content: str) -> None:
    stream([content])


def write_lines(content: str) -> None:
    write("".join(f"{safe(line)}\n" for line in content.removesuffix("\n").split("\n")))


def stream(pieces: Iterable[str] | Iterable[bytes]) -> None:
    """Write to standard output piece by piece. If its reader leaves, as `head` does, all ends."""
    try:
        for piece in pieces:
            sys.stdout.buffer.write(piece) if isinstance(piece, bytes) else sys.stdout.write(piece)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit from None


def write_json(value: object, indent: int | None = 2) -> None:
    write(as_json(value, indent) + "\n")


def as_json(value: object, indent: int | None = 2) -> str:
    from pydantic_core import to_json

    content = to_json(value, indent=indent, inf_nan_mode="null").decode()
    return re.sub(f"[{_CONTROLS}]", lambda found: json.dumps(found[0])[1:-1], content)


def write_csv(rows: Iterable[Iterable[object]]) -> None:
    write(federation.csv_text([safe(c) if isinstance(c, str) else c for c in row] for row in rows))


def text(value: object, style: str = "", highlights: Iterable[tuple[int, int]] = ()) -> Text:
    from rich.text import Text

    styled = Text(safe(value), style)
    for start, end in highlights:
        styled.stylize("bold yellow", start, end)
    return styled


def stack(lines: Iterable[Text]) -> Text:
    """Several lines in one cell."""
    from rich.text import Text

    return Text("\n").join(line for line in lines if line)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], gaps: bool = False) -> Table:
    """Columns whose name starts with ">" are set flush right. Empty names give no header."""
    from rich.table import Table
    from rich.text import Text

    names = [text(name.lstrip(">")) for name in header]
    cells = [[cell if isinstance(cell, Text) else text(cell) for cell in row] for row in rows]
    grid = Table(box=None, pad_edge=False, show_header=any(names), header_style="dim")
    sizes = _widths([[cell.plain for cell in column] for column in zip(names, *cells, strict=True)])
    for written, name, size in zip(header, names, sizes, strict=True):
        right = written.startswith(">")
        grid.add_column(name, justify="right" if right else "left", overflow="fold", width=size)
    for row in cells:
        if gaps and grid.row_count:
            grid.add_row()
        grid.add_row(*row)
    return grid


def _widths(columns: Sequence[Sequence[str]]) -> list[int]:
    """Narrow the widest column that can wrap between words, so that ids and URIs stay whole."""
    from rich.cells import cell_len

    def longest(column: Sequence[str], separator: str | None) -> int:
        parts = (cell_len(part) for cell in column for part in cell.split(separator))
        return min(max(parts, default=1) or 1, width())

    sizes = [longest(column, "\n") for column in columns]
    least = [max(longest(column, None), NARROWEST) for column in columns]
    for _ in range(sum(sizes) + 2 * (len(sizes) - 1) - width()):
        sizes[max(range(len(sizes)), key=lambda at: (sizes[at] > least[at], sizes[at]))] -= 1
    return sizes


def width(stream: TextIO | None = None) -> int:
    from shutil import get_terminal_size

    if (stream or sys.stdout).isatty() or os.environ.get("COLUMNS"):
        return max(get_terminal_size().columns, 20)
    return UNWRAPPED


def _render(parts: Iterable[RenderableType], stream: TextIO) -> str:
    from rich.console import Console

    page = io.StringIO()
    console = Console(file=page, width=width(stream), force_terminal=stream.isatty(), emoji=False)
    for part in parts:
        console.print(text(part) if isinstance(part, str) else part)
    return "".join(f"{line.rstrip()}\n" for line in page.getvalue().splitlines())


def show(*parts: RenderableType) -> None:
    """Print tables and text to standard output. Strings are plain text, never markup."""
    write(_render(parts, sys.stdout))


def tell(*parts: RenderableType) -> None:
    """Print to standard error. The work goes on if nobody reads it."""
    with suppress(BrokenPipeError):
        print(_render(parts, sys.stderr), end="", file=sys.stderr, flush=True)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        tell(text("") + text("Warning: ", "yellow") + text(message))


def complain(message: str) -> None:
    first, *rest = message.split("\n")
    tell(text("") + text("Error: ", "red") + text(first), *rest)


def first_few(items: Iterable[str], shown: int = 6) -> str:
    """A list for the screen, cut short. `--format json` has all of it.

    >>> first_few("abcd", 2)
    'a, b and 2 more'
    """
    listed = list(items)
    more = f" and {len(listed) - shown:,} more" if len(listed) > shown else ""
    return ", ".join(listed[:shown]) + more


def finish(
    result: federation.SearchResult | federation.RunResult | federation.Evaluation,
) -> NoReturn:
    """Say what went wrong, if anything did, and leave with the status that it calls for."""
    warn(result.warnings)
    for source in result.sources:
        if source.status != "ok":
            warn([f"Source {source.name}: {source.status}. {source.reason}".strip()])
    if result.outcome == "failed":
        complain("No source answered.")
    raise typer.Exit(EXIT_STATUS[result.outcome])
