"""`crossvoc init`"""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crossvoc import federation
from crossvoc.cli import options, terminal


def init(
    folder: Annotated[
        Path,
        Argument(metavar="FOLDER", exists=True, file_okay=False, help="Where your files are."),
    ] = Path(),
    language: Annotated[
        str | None,
        Option("--lang", metavar="CODE", help="The main language. By default the texts tell."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace an existing configuration.")] = False,
    config: Annotated[
        Path | None,
        Option(
            "-c",
            "--config",
            metavar="FILE",
            envvar="CROSSVOC_CONFIG",
            help="What to write. By default crossvoc.toml in the folder.",
        ),
    ] = None,
) -> None:
    """Write a configuration for the files in a folder."""
    file = config or folder / options.DEFAULT_CONFIG
    starter = federation.write_starter(folder, file, language=language, replace=force)
    rows = (
        (file, f"[{entry.section}.{entry.name}]", found)
        for entry in starter.entries
        for file, found in entry.found.items() or [("", entry.summary)]
    )
    option = "" if file == options.DEFAULT_CONFIG else f" -c {shlex.quote(str(file))}"
    terminal.show(terminal.table(["File", "Becomes", "Found"], rows), "")
    if starter.encoder:
        terminal.show(
            f"Everyday wording will be understood through {starter.encoder}.",
            "The first build downloads it and takes much longer. Delete [merge] to do without.",
        )
    terminal.show(
        f"Wrote {file}, with language {starter.language}. Look it over, and then run:",
        f"  crossvoc build{option}",
    )
    terminal.warn(f"Left out {reason}" for reason in starter.left_out)
