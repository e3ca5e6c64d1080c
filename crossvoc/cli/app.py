"""The list of commands, and how failures become messages and exit statuses."""

import atexit
import gc
import os
import re
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from pkgutil import resolve_name
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from crossvoc import federation
from crossvoc.cli import terminal

# Each command's file and function. Only the one that is called is imported.
COMMANDS = {
    "demo": "demo:demo",
    "init": "init:init",
    "inspect": "inspect:inspect",
    "build": "build:build",
    "search": "search:search",
    "show": "show:show",
    "map": "map:map_terms",
    "translate": "translate:translate",
    "enrich": "enrich:enrich",
    "run": "run:run",
    "eval": "evaluate:evaluate",
    "feedback": "feedback:feedback",
    "serve": "serve:serve",
    "mcp": "mcp:mcp",
    "mappings": "mappings:mappings",
}
WITH_A_QUERY = "search", "map", "translate", "feedback"


class QueryCommand(TyperCommand):
    """Takes `-word` as part of the query, where other commands would see the options -w -o ..."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        option = re.compile(r"--.*|-[A-Za-z]|-c.*\.toml|[^-].*|-\d*|", re.DOTALL)
        return super().parse_args(ctx, [a if option.fullmatch(a) else f" {a}" for a in args])

    def invoke(self, ctx: Any) -> Any:
        """Puts off the parts of numpy that scipy imports only by reading all of its attributes."""
        import numpy

        for name in ("f2py", "testing", "ma", "polynomial", "char", "ctypeslib"):
            vars(numpy).setdefault(name, _deferred(f"numpy.{name}"))
        return super().invoke(ctx)


def _deferred(name: str) -> ModuleType:
    """Stands in for a module until it is used. Unlike importlib's, this is safe in threads."""
    module = ModuleType(name)
    vars(module)["__getattr__"] = lambda attribute: getattr(import_module(name), attribute)
    return module


def application(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """The command line with these commands."""
    app = typer.Typer(
        callback=_crossvoc,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        epilog="Exit status: 0 answered, 1 failed, 2 wrong usage, 3 answered in part.",
    )
    for name in names:
        command = resolve_name(f"crossvoc.cli.{COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=QueryCommand if name in WITH_A_QUERY else None)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.write(f"crossvoc {version('crossvoc')}\n")
        raise typer.Exit


def _crossvoc(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Search collections that were each indexed their own way, with one query.

    New here? Try `crossvoc demo`. Then, in a folder of your files: init, build, search.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Always ends in SystemExit."""
    terminal.prepare_streams()
    gc.set_threshold(300_000)  # imports and builds make many objects, and few cycles
    atexit.register(gc.freeze)  # nor is it worth looking for any at the end
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")  # or it reads every package's list
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the work is spread by processes
    first = sys.argv[1:2] if arguments is None else arguments[:1]
    app = application(COMMANDS.keys() & first or COMMANDS)
    try:
        app(args=arguments, prog_name="crossvoc")
    except SystemExit:  # first, so that a plain exit does not import the library for its errors
        raise
    except KeyboardInterrupt:
        sys.exit(130)
    except federation.CrossvocError as error:
        terminal.complain(str(error))
        sys.exit(2 if isinstance(error, federation.UsageError) else 1)
    except MemoryError:
        terminal.complain("There is not enough memory for this. Free some, and try again.")
        sys.exit(1)
    except OSError as error:
        terminal.complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(1)
