"""The commented configuration that `crossvoc init` writes."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from crossvoc.federation.starter.survey import Starter, survey
from crossvoc.files.errors import CrossvocError
from crossvoc.files.writing import write_atomically

_ABOUT = {
    "thesauri": "Thesauri and classifications. A column named after one holds its subjects;\n"
    'for another header, add columns = { "Header" = "name" } to the source.',
    "concordances": "Rules that lead from one thesaurus to another. They work in both directions.",
    "corpora": "Learned from, and never searched.",
    "sources": "What is searched. Layer 0 is the nucleus, indexed most deeply; --max-layer stops\n"
    "short of the outer layers. To learn from a file without searching it, write\n"
    "[corpora.NAME] for [sources.NAME].",
}


def write_starter(
    folder: Path, file: Path, *, language: str | None = None, replace: bool = False
) -> Starter:
    """Write a configuration for the files below `folder`."""
    if file.exists() and not replace:
        raise CrossvocError(f"{file} already exists. --force replaces it, and -c names another.")
    starter = survey(folder, file.parent, language)
    if not any(entry.section == "sources" for entry in starter.entries):
        remedy = "Put records (CSV, Excel, JSON, MARC), series or documents (PDF, Word, ...) there."
        problem = f"There is nothing to search in {folder.absolute()}. {remedy}"
        others = (f"Found: [{e.section}.{e.name}]" for e in starter.entries)
        raise CrossvocError("\n".join([problem, *others, *starter.left_out]))
    write_atomically(file, "\n".join(_lines(starter)).encode(errors="replace") + b"\n")
    return starter


def _lines(starter: Starter) -> Iterator[str]:
    yield "# Written by `crossvoc init` from a sample of each file. Paths start at this file."
    yield ""
    yield f"language = {_value(starter.language)}  # of queries and records that state none"
    for section, entries in groupby(starter.entries, key=lambda entry: entry.section):
        yield from ("", *(f"# {line}" for line in _ABOUT[section].split("\n")))
        for entry in entries:
            name = entry.name if entry.name.isascii() else _value(entry.name)
            yield from ("", f"[{section}.{name}]  {_comment(entry.summary)}")
            yield from (f"{key} = {_value(v)}" for key, v in entry.keys.items() if v != {})
    if starter.encoder:
        yield from (
            "",
            "# For everyday wording. `build` downloads it once (90 MB; multilingual, 470 MB).",
        )
        yield from ("[merge]", f"encoder = {_value(starter.encoder)}")
    if starter.left_out:
        yield from ("", "# Left out:", *map(_comment, starter.left_out))


def _comment(text: str) -> str:
    return "# " + re.sub(r"[\x00-\x1f\x7f]", " ", text)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_value(key)} = {_value(v)}' for key, v in value.items())} }}"
    if isinstance(value, list):
        return "".join(["[\n", *(f"    {_value(item)},\n" for item in value), "]"])
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
