"""The cells of an .xlsx that mean something else than they hold: percentages, months and years."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import lru_cache

# Built in are 9 and 10 for percentages, and 17 for mmm-yy.
_BUILT_IN = re.compile(rb'<xf [^>]*numFmtId="(?:9|10|17)"')
_CUSTOM = re.compile(rb'formatCode="([^"]*)"')
_LITERAL = re.compile(r'"[^"]*"|&quot;.*?&quot;|\\.|\[[^\]]*\]|[_*].')


@lru_cache(maxsize=256)
def _kind(format: str) -> str:
    """
    >>> [_kind(format) for format in ("0.0%", '0.0"%"', "mmm yyyy", "yyyy", "dd.mm.yyyy")]
    ['percent', '', 'month', 'year', '']
    """
    signs = _LITERAL.sub("", format).lower()
    if "%" in signs:
        return "percent"
    return "" if "y" not in signs or "d" in signs else "month" if "m" in signs else "year"


def formatted_cells(data: bytes) -> Iterator[tuple[str, int, int, str]]:
    """Sheet, row (from 1), column (from 0) and text. The slow reader runs only if there are any."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    custom = (format.decode(errors="replace") for format in _CUSTOM.findall(styles))
    if not _BUILT_IN.search(styles.partition(b"<cellXfs")[2]) and not any(map(_kind, custom)):
        return
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about features that it would not write back
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            for cell in (
                cell for row in sheet.iter_rows() for cell in row if cell.value is not None
            ):
                if cell.has_style and (text := _shown(cell.value, _kind(cell.number_format))):
                    yield sheet.title, cell.row, cell.column - 1, text


def _shown(value: object, kind: str) -> str:
    if kind == "percent" and isinstance(value, int | float):
        return f"{100 * value:.13g}%"
    if kind in ("month", "year") and isinstance(value, datetime.date):
        return value.isoformat()[: 7 if kind == "month" else 4]
    return ""
