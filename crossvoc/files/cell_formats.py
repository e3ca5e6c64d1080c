"""The cells of an .xlsx that mean more than they hold: percentages, dates, codes and indents."""

import datetime
import io
import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.parsers import expat
from zipfile import ZipFile

from crossvoc.files.delimited import Cell
from crossvoc.files.office_parts import Package

LONGEST_FORMAT, DEEPEST_INDENT = 255, 250  # as in Excel
DATES = ("year", "month", "time")

_BUILT_IN = {"2": "0.00", "9": "0%", "10": "0.00%", "17": "mmm-yy"}
_DECIMAL = re.compile(r"0+(?:\.(00?))?")  # more decimals only line up classes such as Dewey's
_GROUPED = re.compile(r'0+(?:(?:\\[. /-]|"[. /-]"|[ -])0+)+')
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].')
_DATED = re.compile(r"yy|mmm|d\W+m|m\W+d|h:mm")  # a d or y alone is also in "Standardowy"


class Style(NamedTuple):
    format: str
    indent: int

    def text(self, value: object, styled: bool) -> str:
        """A value as this style shows it, or "" if that adds nothing. See `Cell` for `styled`."""
        kind = format_kind(self.format)
        if isinstance(value, str):
            return Cell.of("  " * self.indent + value) if self.indent else ""
        if isinstance(value, datetime.date):
            return value.isoformat()[: {"year": 4, "month": 7}.get(kind, 0)]
        if isinstance(value, bool) or not isinstance(value, int | float):
            return ""
        if kind == "percent":
            return f"{100 * value:.13g}%"
        code = styled and _padded(value, self.format)
        return Cell.of(f"{value:.15g}", shown=code) if code else ""


@lru_cache(maxsize=256)
def format_kind(format: str) -> str:
    """What a number format shows: "percent", one of `DATES`, or else "".

    >>> [format_kind(format) for format in ("0.0%", '0.0"%"', "mmm yyyy", "yyyy", "dd.mm.yyyy")]
    ['percent', '', 'month', 'year', 'time']
    """
    signs = _LITERAL.sub(" ", format[:LONGEST_FORMAT]).lower()
    if "%" in signs or not _DATED.search(signs):
        return "percent" if "%" in signs else ""
    return "time" if "y" not in signs or "d" in signs else "month" if "m" in signs else "year"


def cell_styles(data: bytes, styled: bool) -> dict[str, list[tuple[int, int, Style]]]:
    """By sheet, the row (from 1), column (from 0) and style of each cell whose style may matter.

    Only the cells' attributes are read: openpyxl would read all values a second time.
    """
    with ZipFile(io.BytesIO(data)) as archive:
        package, main = Package(archive, ""), "xl/workbook.xml"
        parts = map(package.part, package.related(main, "styles"))
        if not (styles := {at: style for part in parts for at, style in _styles(part, styled)}):
            return {}
        paths = {id: path for path, id in package.related(main, "worksheet").items()}
        return {
            sheet.get("name", ""): _cells(archive.read(paths.pop(id)), styles)
            for sheet in package.part(main).iterfind("{*}sheets/{*}sheet")
            for key, id in sheet.items()
            if key.endswith("}id") and id in paths
        }


def _styles(part: Element, styled: bool) -> Iterator[tuple[str, Style]]:
    """The styles that may matter, each with the number by which cells name it."""
    custom = part.iterfind("{*}numFmts/{*}numFmt")
    formats = _BUILT_IN | {it.get("numFmtId", ""): it.get("formatCode", "") for it in custom}
    for at, style in enumerate(part.iterfind("{*}cellXfs/{*}xf")):
        format, indent = formats.get(style.get("numFmtId", ""), "")[:LONGEST_FORMAT], 0
        for alignment in style.iterfind("{*}alignment") if styled else ():
            if alignment.get("horizontal") != "right":  # there it is a margin on the right
                indent = min(int(float(alignment.get("indent", 0))), DEEPEST_INDENT)
        pads = styled and (_DECIMAL.fullmatch(format) or _GROUPED.fullmatch(format))
        if indent or pads or format_kind(format) in ("percent", "year", "month"):
            yield str(at), Style(format, indent)


def _cells(sheet: bytes, styles: dict[str, Style]) -> list[tuple[int, int, Style]]:
    """A row or cell that states no position follows the one before it."""
    found, row, stated, further = [], 0, "", 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal row, stated, further
        if (name := name.rpartition(":")[2]) == "c":
            stated, further = (attributes["r"], 0) if "r" in attributes else (stated, further + 1)
            if style := styles.get(attributes.get("s", "0")):
                found.append((row, _column(stated.rstrip("0123456789")) + further - 1, style))
        elif name == "row":
            row, stated, further = int(attributes.get("r", row + 1)), "", 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(sheet, True)
    return found


def _column(letters: str) -> int:
    """
    >>> _column("A"), _column("AB")
    (1, 28)
    """
    return reduce(lambda number, letter: 26 * number + int(letter, 36) - 9, letters[:3], 0)


def _padded(value: float, format: str) -> str:
    """A number as a format of zeros shows it, unless that rounds it.

    A format that only sets the decimals, such as 0.0, says nothing of a whole number.

    >>> [_padded(*cell) for cell in ((1, "00"), (1.1, "0.00"), (110.0, '00"."00'), (7, "0.00"))]
    ['01', '1.10', '01.10', '']
    """
    if found := _DECIMAL.fullmatch(format):
        text = f"{value:0{len(format)}.{len(found[1] or '')}f}"
        return text if float(text) == value and (value % 1 or format[:2] != "0.") else ""
    digits = f"{value:0{format.count('0')}.15g}"
    fits = _GROUPED.fullmatch(format) and len(digits) == format.count("0") and digits.isdecimal()
    return re.sub(r'[\\"]', "", format).replace("0", "{}").format(*digits) if fits else ""
