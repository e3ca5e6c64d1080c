"""Word and PowerPoint files, with their notes, charts and diagrams, as paragraphs and tables."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

from crossvoc.files.cell_formats import DATES, format_kind
from crossvoc.files.errors import InputError
from crossvoc.files.members import UNPACKING_FAULTS, Member, open_zip
from crossvoc.files.office_parts import Package
from crossvoc.files.spreadsheets import cell_text
from crossvoc.files.xml import local
from crossvoc.sources.formats.blocks import Block, Document
from crossvoc.sources.formats.values import table_text

MOST_GAPS = 20  # empty cells in a row of a chart that are shown

_FRACTION = re.compile(r"-?\d+\.\d{12,}")  # as 4.4 is cached: 4.4000000000000004
_SIGNS = {"p": " ", "br": " ", "tab": " ", "noBreakHyphen": "-"}
_OUTERMOST = "(.//w:p | .//w:tbl)[not(ancestor::w:p or ancestor::w:tbl)]"
_RUNS = ".//w:r[not(ancestor::*[local-name()='Fallback'])]"  # a fallback repeats its text box
_PAGE_BREAK = "w:lastRenderedPageBreak"
_NOTES = ("footnote", "endnote")
_DRAWN = ("chart", "diagramData")  # the kinds of parts that hold a chart and a SmartArt's text
_REFERENCES = ".//w:footnoteReference | .//w:endnoteReference | .//c:chart | .//dgm:relIds"
_MARGINALS = ("sldNum", "dt", "ftr", "hdr")  # the roles of shapes that repeat on every slide


def word_document(member: Member) -> Document:
    import docx
    from docx.exceptions import PythonDocxError
    from docx.opc.exceptions import OpcError

    data = member.bytes()
    with open_zip(io.BytesIO(data), member.name, len(data)) as parts:
        try:
            word = docx.Document(io.BytesIO(data))
            headings = {s.style_id for s in word.styles if re.match("Heading|Title", s.name or "")}
            referenced = _referenced(Package(parts, member.name), word.part.partname[1:])
            blocks = list(_word_blocks(word.element, headings, referenced))
            return Document(blocks, word.core_properties.title)
        except (PythonDocxError, OpcError, *UNPACKING_FAULTS, KeyError, ValueError, SyntaxError):
            message = "Expected a Word file. Save it again as .docx."
            raise InputError(member.place(), message) from None


def _referenced(package: Package, main: str) -> dict[str, list[Block]]:
    """The notes, charts and diagrams of a Word file, by `_key` of the element that places each."""
    found: dict[str, list[Block]] = {}
    for path, id in package.related(main, *_DRAWN, *(f"{kind}s" for kind in _NOTES)).items():
        part = package.part(path)
        notes = [note for note in part if local(note.tag) in _NOTES]
        found |= {_key(note): [Block(_text(note))] for note in notes} or {id: list(_drawn(part))}
    return found


def _key(element: Any) -> str:
    """What a note has in common with its reference; for a drawing, the id of its relationship."""
    kind = local(element.tag).removesuffix("Reference")
    id = next((value for key, value in element.items() if key.endswith(("}id", "}dm"))), "")
    return f"{kind} {id}" if kind in _NOTES else id


def _word_blocks(
    root: Any, headings: set[str], referenced: dict[str, list[Block]]
) -> Iterator[Block]:
    """The blocks of a Word file's XML, with content controls, text boxes and tracked insertions.

    Pages are known only if Word has laid the file out, and left a mark at each break.
    """
    page = 1 if root.xpath(f".//{_PAGE_BREAK}") else None
    for part in root.xpath(_OUTERMOST):
        if part.tag.endswith("}tbl"):
            rows = [[_word_cell(cell) for cell in row.tc_lst] for row in part.tr_lst]
            broken = [bool(row.xpath(f".//{_PAGE_BREAK}")) for row in part.tr_lst]
            yield Block(table_text(rows), "table", page and page + sum(broken[:1]))
            page = page and page + sum(broken)
        else:
            block = Block("", "heading" if part.style in headings else "prose", page)
            for run in part.xpath(_RUNS):
                if page and run.lastRenderedPageBreaks:
                    yield block
                    page += 1
                    block = block._replace(text="", page=page)
                block = block._replace(text=block.text + run.text)
            yield block
        for reference in part.xpath(_REFERENCES) if referenced else ():
            yield from (block._replace(page=page) for block in referenced.pop(_key(reference), ()))


def _word_cell(cell: Any) -> str:
    paragraphs = ("".join(run.text for run in p.xpath(_RUNS)) for p in cell.xpath(".//w:p"))
    return " ".join(" ".join(paragraphs).split())


def presentation(member: Member) -> Document:
    """Each slide is a page. Its title is a heading, and its tables follow its text and notes."""
    data, document = member.bytes(), Document()
    with open_zip(io.BytesIO(data), member.name, len(data)) as parts:
        package, main = Package(parts, member.name), "ppt/presentation.xml"
        try:
            slides = {id: path for path, id in package.related(main, "slide").items()}
            shown = set[str]()  # each part counts once, or references could multiply its text
            for page, listed in enumerate(package.part(main).findall(".//{*}sldId"), 1):
                slide = package.part(path := slides.pop(_key(listed)))
                new = [p for p in package.related(path, *_DRAWN, "notesSlide") if p not in shown]
                shown.update(new)
                beside = map(package.part, new)
                found = [b._replace(page=page) for part in (slide, *beside) for b in _drawn(part)]
                document.blocks += sorted(found, key=lambda block: block.kind == "table")
                if slide.find(".//{*}pic") is not None and not any(b.text for b in _drawn(slide)):
                    document.pictured_pages.append(page)
        except (*UNPACKING_FAULTS, KeyError):
            message = "Expected a PowerPoint file. Save it again as .pptx."
            raise InputError(member.place(), message) from None
    return document


def _drawn(part: Element) -> Iterator[Block]:
    """The text and tables of a slide, its notes, a diagram or a chart."""
    for shape in (each for each in part.iter() if local(each.tag) in ("sp", "title", "ptLst")):
        role = next((each.get("type") for each in shape.findall(".//{*}ph")), "")
        if role in ("title", "ctrTitle"):
            yield Block(_text(shape), "heading")
        elif role not in _MARGINALS:
            yield from (Block(_text(each)) for each in shape.findall(".//{*}p"))
    for table in part.findall(".//{*}tbl"):
        rows = [[_text(c) for c in row.findall("{*}tc")] for row in table.findall("{*}tr")]
        yield Block(table_text(rows), "table")
    if series := part.findall(".//{*}ser"):
        in_1904 = any(it.get("val") not in ("0", "false") for it in part.findall("{*}date1904"))
        categories = dict.fromkeys(("", *_cached(own, in_1904, "cat", "xVal")) for own in series)
        figures = ((_name(own), *_cached(own, in_1904, "val", "yVal")) for own in series)
        yield Block(table_text([*map(list, (*categories, *figures))]), "table")


def _name(series: Element) -> str:
    return " ".join(v.text or "" for v in series.findall("{*}tx//{*}v"))


def _cached(series: Element, in_1904: bool, *names: str) -> list[str]:
    """The copies that a chart keeps of a range of cells, with a dash for each one left out."""
    found: list[str] = []
    for cells in (each for name in names for each in series.findall(f"{{*}}{name}")):
        format = cells.findtext(".//{*}formatCode", "")
        for point in cells.findall(".//{*}pt"):
            at, text = point.get("idx", ""), point.findtext("{*}v", "")
            found += ["–"] * min(int(at) - len(found) if at.isdecimal() else 0, MOST_GAPS)
            found.append(_shown(text, point.get("formatCode", format), in_1904))
    return found


def _shown(text: str, format: str, in_1904: bool) -> str:
    """A cached value. Under the format of a date, it counts the days since 1900 or 1904."""
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    if format_kind(format) in DATES:
        with suppress(ValueError, OverflowError):
            return cell_text(from_excel(float(text), MAC_EPOCH if in_1904 else WINDOWS_EPOCH))
    return cell_text(float(text)) if _FRACTION.fullmatch(text) else text


def _text(holder: Element) -> str:
    parts = ((local(e.tag), e.text or "") for e in holder.iter())
    return "".join(own if tag == "t" else _SIGNS.get(tag, "") for tag, own in parts).strip()
