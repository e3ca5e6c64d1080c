"""What SSSOM adds to a table: metadata in YAML above or beside it, and abbreviated URIs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import takewhile
from pathlib import Path

from crossvoc.files.delimited import FENCE
from crossvoc.files.errors import InputError
from crossvoc.files.members import Member
from crossvoc.files.patterns import regex
from crossvoc.files.spreadsheets import SPREADSHEET_SUFFIXES

_COMMENT = regex(r'"?#(?![\t,;]\w)|\s*$')  # but not a first column that is headed "#"


def metadata_names(table: str) -> list[str]:
    """What the file with a table's external metadata may be called.

    >>> metadata_names("links.sssom.tsv.gz")
    ['links.sssom.yml', 'links.sssom.yaml']
    """
    stem = re.sub(r"(\.sssom)?\.\w+(\.gz)?$", "", table)
    return [f"{stem}.sssom.yml", f"{stem}.sssom.yaml"]


def with_metadata_files(paths: Sequence[Path]) -> list[Path]:
    beside = (Path(name) for path in paths for name in metadata_names(str(path)))
    return list(dict.fromkeys([*paths, *filter(Path.is_file, beside)]))


def external_prefixes(metadata: Member) -> dict[str, str]:
    text = metadata.text()
    return _prefixes(text.split("\n"), metadata) if "curie_map" in text else {}


def without_metadata(member: Member) -> tuple[Member, dict[str, str]]:
    """The table alone, with its lines numbered as before, and the prefixes of its `curie_map`."""
    if member.suffix in SPREADSHEET_SUFFIXES:
        return member, {}
    lines = ("" if at == 1 and FENCE.fullmatch(line) else line for at, line in member.lines())
    comments = list(takewhile(_COMMENT.match, lines))
    if not any(map(str.strip, comments)):
        return member, {}
    rows = member.text().split("\n")[len(comments) :]
    data = "\n".join([""] * len(comments) + rows).encode()
    table = replace(member, encoding="utf-8", opener=lambda: BytesIO(data), most_bytes=None)
    if not any("curie_map" in line for line in comments):
        return table, {}
    return table, _prefixes([_uncommented(line) for line in comments], member)


def expand(curie: str, prefixes: Mapping[str, str]) -> str:
    prefix, colon, name = curie.partition(":")
    return prefixes[prefix] + name if colon and prefix in prefixes else curie


def _uncommented(line: str) -> str:
    """A spreadsheet pads the line with separators, and may put it in quotes."""
    line = line.rstrip("\t;, ")
    return (line[1:-1].replace('""', '"') if line.startswith('"') else line)[1:]


def _prefixes(lines: list[str], member: Member) -> dict[str, str]:
    import yaml

    try:
        metadata = yaml.load("\n".join(lines), yaml.BaseLoader)  # strings, lists and dicts only
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            member.place(mark.line + 1 if mark else 1),
            "The metadata is not valid YAML, which SSSOM expects. Mend it.",
        ) from None
    prefixes = metadata.get("curie_map") if isinstance(metadata, dict) else None
    if not isinstance(prefixes, dict) or not all(isinstance(v, str) for v in prefixes.values()):
        raise InputError(
            member.place(1), "Expected `curie_map:`, and below it indented lines of `prefix: URI`."
        )
    return prefixes
