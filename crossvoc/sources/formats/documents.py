"""PDF, Word, HTML, Markdown and text files, as paragraphs and tables."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from crossvoc.files import limits
from crossvoc.files.confinement import PastLimitsError, confined
from crossvoc.files.errors import InputError
from crossvoc.files.html import INLINE, decoded, text_of
from crossvoc.files.members import UNPACKING_FAULTS, Member, open_zip
from crossvoc.sources.formats.values import stated_language, table_text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_BLANK_LINE = re.compile(r"\n\s*\n")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_CONTENT = ["script", "style", "noscript", "template", "nav", "svg", "select", "iframe"]
_OUTERMOST = "(.//w:p | .//w:tbl)[not(ancestor::w:p or ancestor::w:tbl)]"
_RUNS = ".//w:r[not(ancestor::*[local-name()='Fallback'])]"  # a fallback repeats its text box
_PAGE_BREAK = "w:lastRenderedPageBreak"
_FRONT_MATTER = re.compile(r"\s*--- *\n(\S.*?)\n(?:---|\.\.\.) *\n", re.DOTALL)


class Block(NamedTuple):
    text: str
    kind: Literal["prose", "heading", "table"] = "prose"
    page: int | None = None


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    language: str = ""
    pictured_pages: list[int] = field(default_factory=list)
    """Pages that have a picture and no text."""


def read_document(member: Member) -> Document:
    if member.suffix == ".pdf":
        return _pdf(member)
    if member.suffix == ".docx":
        return _word(member)
    if member.suffix in (".md", ".markdown"):
        return _markdown(member.text())
    if member.suffix == ".txt":
        return Document([Block(part) for part in _BLANK_LINE.split(member.text())])
    return _html(decoded(member))


def _pdf(member: Member) -> Document:
    import pypdfium2

    data = member.bytes()
    memory = limits.PDF_MEMORY + 4 * len(data)
    try:
        return confined(lambda: _pdf_pages(data), memory, limits.PDF_SECONDS)
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise InputError(member.place(), f"Expected a PDF with no password: {error}") from None
    except PastLimitsError:
        raise InputError(
            member.place(),
            f"This PDF is damaged, or takes more than the limit of {memory // limits.MEGABYTE:,} "
            f"MB or {limits.PDF_SECONDS} s to read. Split it, or save its text.",
        ) from None


def _pdf_pages(data: bytes) -> Document:
    import pypdfium2

    document = Document()
    with pypdfium2.PdfDocument(data) as pdf:
        document.title = pdf.get_metadata_value("Title")
        for number, page in enumerate(pdf, 1):
            # PDFium marks the hyphen of a word that was broken at the end of a line.
            text = re.sub("[\x02\ufffe]", "", page.get_textpage().get_text_range())
            if text.strip():
                document.blocks.append(Block(text, page=number))
            elif any(page.get_objects()):  # a scan, or letters that were turned into outlines
                document.pictured_pages.append(number)
            page.close()
    return document


def _word(member: Member) -> Document:
    import docx
    from docx.exceptions import PythonDocxError
    from docx.opc.exceptions import OpcError

    data = member.bytes()
    open_zip(io.BytesIO(data), member.name, len(data)).close()
    try:
        word = docx.Document(io.BytesIO(data))
        headings = {s.style_id for s in word.styles if re.match("Heading|Title", s.name or "")}
        return Document(list(_word_blocks(word.element, headings)), word.core_properties.title)
    except (PythonDocxError, OpcError, *UNPACKING_FAULTS, KeyError, ValueError, SyntaxError):
        raise InputError(member.place(), "Expected a Word file. Save it again as .docx.") from None


def _word_blocks(root: Any, headings: set[str]) -> Iterator[Block]:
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
            continue
        block = Block("", "heading" if part.style in headings else "prose", page)
        for run in part.xpath(_RUNS):
            if page and run.lastRenderedPageBreaks:
                yield block
                page += 1
                block = block._replace(text="", page=page)
            block = block._replace(text=block.text + run.text)
        yield block


def _word_cell(cell: Any) -> str:
    paragraphs = ("".join(run.text for run in p.xpath(_RUNS)) for p in cell.xpath(".//w:p"))
    return " ".join(" ".join(paragraphs).split())


def _markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    stated, body = _front_matter(text)
    document = _html(MarkdownIt("commonmark").enable("table").render(body))
    document.title = stated.get("title", "")
    document.language = stated_language(stated.get("lang") or stated.get("language", ""))
    return document


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """The plain values of the YAML that opens a Markdown file, and the text after it."""
    import yaml

    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        stated = yaml.load(front[1], yaml.BaseLoader)  # strings, lists and dicts only
    except (yaml.YAMLError, RecursionError):  # as in "title: Pumps: a survey"
        stated = dict(re.findall(r"^(\w+): *(.*)", front[1], re.MULTILINE))
    if not (stated and isinstance(stated, dict)):  # prose between two rules
        return {}, text
    return {k: v for k, v in stated.items() if isinstance(v, str)}, text[front.end() :]


def _html(text: str) -> Document:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(text)
    tree.strip_tags(_NOT_CONTENT)
    title = tree.css_first("title")  # in the body, if a stray element has closed the head
    stated = title.text() if title else ""
    tree.strip_tags(["title"])
    root = tree.root.attributes if tree.root else {}
    return Document(
        list(_html_blocks(tree.body)) if tree.body else [],
        stated,
        stated_language(root.get("lang") or root.get("xml:lang") or ""),
    )


def _html_blocks(body: "LexborNode") -> Iterator[Block]:
    """Walks with a stack of its own, since pages nest deeply. None marks the end of a block."""
    stack: list[LexborNode | None] = [None, body]
    words: list[str] = []
    while stack:
        node = stack.pop()
        if node is not None and node.tag == "-text":
            words.append(node.text_content or "")
            continue
        if words and (node is None or node.tag not in INLINE):
            yield Block("".join(words))
            words = []
        if node is None:
            continue
        if node.tag in _HEADINGS:
            yield Block(text_of(node), "heading")
        elif node.tag == "table" and _holds_data(node):
            rows = [[text_of(cell) for cell in row.iter()] for row in node.css("tr")]
            caption = [text_of(caption) for caption in node.css("caption")]
            yield Block(table_text([caption, *rows]), "table")
        else:
            stack += [] if node.tag in INLINE else [None]
            stack += reversed(list(node.iter(include_text=True)))


def _holds_data(table: "LexborNode") -> bool:
    """Older pages use tables for their layout."""
    return len(table.css("table, h1, h2, h3")) == 1 and len(table.css("tr")) > 1
