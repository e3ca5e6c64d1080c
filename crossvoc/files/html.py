"""The text of web pages, and the rows of their tables."""

import re
from typing import TYPE_CHECKING

from crossvoc.files.errors import InputError
from crossvoc.files.members import Member, is_utf8

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_INLINE_TAGS = """a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark q s samp
small span strong sub sup time tt u var wbr -comment"""
INLINE = frozenset(_INLINE_TAGS.split())


def decoded(member: Member) -> str:
    """A page in the encoding of its <meta>, unless a setting or the bytes overrule that."""
    from selectolax.lexbor import LexborHTMLParser

    if member.encoding or is_utf8(data := member.bytes()):
        return member.text()
    data = LexborHTMLParser(data, encoding=True).raw_html
    text = data.decode() if is_utf8(data) else ""
    # Pages that say ISO-8859-1 or ASCII are often in Windows-1252, as browsers assume.
    is_wrong = re.search("[\x80-\x9f]", text) or text.replace("\ufffd", "").isascii()
    return member.text() if is_wrong else text


def text_of(node: "LexborNode") -> str:
    parts = (
        (inner.text_content or "") if inner.tag == "-text" else " " * (inner.tag not in INLINE)
        for inner in node.traverse(include_text=True)
    )
    return " ".join("".join(parts).split())


def table_rows(member: Member) -> list[list[str]]:
    """The rows of a page's innermost tables, one below the other, as a spreadsheet shows them."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(decoded(member))
    found = [_rows(table) for table in tree.css("table") if len(table.css("table")) == 1]
    rows = [cells for table in found for cells in table]
    width = max(map(len, rows), default=0)
    if len({tuple(t[0]) for t in found if len(t) > 1 and max(map(len, t)) == width}) > 1:
        raise InputError(
            member.place(), "This is a web page with several tables. Save each as .xlsx or CSV."
        )
    return rows


def _rows(table: "LexborNode") -> list[list[str]]:
    """A merged cell has its text in its first row and column."""
    rows = []
    ends: dict[int, int] = {}  # by column, the row at which a merged cell from above ends
    for number, row in enumerate(table.css("tr")):
        cells: list[str] = []
        for cell in row.css("td, th"):
            while ends.get(len(cells), 0) > number:
                cells.append("")
            across, down = (_span(cell, name) for name in ("colspan", "rowspan"))
            ends |= dict.fromkeys(range(len(cells), len(cells) + across), number + down)
            cells += [text_of(cell)] + [""] * (across - 1)
        rows.append(cells)
    return rows


def _span(cell: "LexborNode", name: str) -> int:
    written = cell.attributes.get(name) or ""
    return int(written) if re.fullmatch(r"[1-9]\d?", written) else 1
