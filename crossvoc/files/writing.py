"""Files that appear whole or not at all, and CSV that a spreadsheet shows as text."""

import csv
import errno
import glob
import io
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from crossvoc.files.errors import CrossvocError
from crossvoc.files.patterns import regex

_FORMULA = regex(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = regex(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def write_atomically(path: Path, content: bytes | str, *, like: Path | None = None) -> None:
    """Write beside the file and rename, so that a crash leaves the old content or the new.

    The file keeps its permissions, owner and group, or gets those of `like`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    model = like or path
    before = model.stat() if model.exists() else None
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if before else 0o666)) as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        if before:
            for owner in (before.st_uid, -1) if hasattr(os, "chown") else ():
                with suppress(OSError):  # only root gives files away
                    os.chown(draft, owner, before.st_gid)
            shutil.copymode(model, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path, pattern: str) -> None:
    """Remove what killed writers left of the files that match. No writer may be at work."""
    for draft in folder.glob(f"{pattern}.{'[0-9a-f]' * 32}.tmp"):
        draft.unlink(missing_ok=True)


@contextmanager
def rewriting(path: Path) -> Iterator[Path]:
    """Be the only writer of a user's file. Gives the file itself, where `path` is a link."""
    from filelock import FileLock

    file = path.resolve()
    try:
        if file.exists() and not os.access(file, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        file.parent.mkdir(exist_ok=True)
        with FileLock(file.with_name(f".{file.name}.lock")):
            remove_drafts(file.parent, f".{glob.escape(file.name)}")
            remove_drafts(file.parent, f".{glob.escape(file.name)}.*.bak")
            yield file
    except OSError as error:
        raise CrossvocError(f"{path} cannot be written: {error.strerror}.") from error


def file_stamp(path: Path) -> tuple[int, int, int, int] | None:
    """Something that differs after every change of a file, and is quick to get."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def safe_cell(value: object) -> str:
    """A cell that no spreadsheet runs as a formula. Numbers stay numbers.

    >>> safe_cell("=1+1"), safe_cell(-2.5), safe_cell(None)
    ("'=1+1", '-2.5', '')
    """
    text = "" if value is None else str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Rows as CSV, each cell made safe."""
    lines = []
    for row in rows:
        line = io.StringIO()
        # The writer quotes only the line ends that its own terminator holds.
        csv.writer(line, delimiter=delimiter, lineterminator="\r\n").writerow(map(safe_cell, row))
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)
