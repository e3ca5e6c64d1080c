"""PDF, Word, PowerPoint, HTML, Markdown and text files, as paragraphs and tables."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from xml.etree.ElementTree import Element

from crossvoc.files import limits
from crossvoc.files.confinement import PastLimitsError, confined
from crossvoc.files.errors import InputError
from crossvoc.files.html import INLINE, decoded, text_of
from crossvoc.files.members import UNPACKING_FAULTS, Member, open_zip
from crossvoc.files.xml import local, parse_xml
from crossvoc.sources.formats.values import plain, stated_language, table_text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MOST_KEYS = 200  # of front matter
_BLANK_LINE = re.compile(r"\n\s*\n")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_CONTENT = ["script", "style", "noscript", "template", "nav", "svg", "select", "iframe"]
_OUTERMOST = "(.//w:p | .//w:tbl)[not(ancestor::w:p or ancestor::w:tbl)]"
_RUNS = ".//w:r[not(ancestor::*[local-name()='Fallback'])]"  # a fallback repeats its text box
_PAGE_BREAK = "w:lastRenderedPageBreak"
_SLIDE_LINKS = "ppt/_rels/presentation.xml.rels"
_FRONT_MATTER = re.compile(r"\s*--- *\n(\S.*?)\n(?:---|\.\.\.) *\n", re.DOTALL)
# Not a page's description and keywords, which are often those of its whole site. Best first.
_META = {
    **dict.fromkeys(("author", "citation_author", "dc.creator", "dcterms.creator"), "authors"),
    **dict.fromkeys(("citation_publication_date", "citation_date", "dc.date"), "year"),
    **dict.fromkeys(("dcterms.issued", "article:published_time", "date"), "year"),
    "citation_doi": "doi",
}


class Block(NamedTuple):
    text: str
    kind: Literal["prose", "heading", "table"] = "prose"
    page: int | None = None


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    language: str = ""
    stated: dict[str, Any] = field(default_factory=dict)
    """What else it says of itself, under the names that a record in JSON would have."""
    pictured_pages: list[int] = field(default_factory=list)
    """Pages that have a picture and no text."""


def read_document(member: Member) -> Document:
    if member.suffix == ".pdf":
        return _pdf(member)
    if member.suffix == ".docx":
        return _word(member)
    if member.suffix == ".pptx":
        return _slides(member)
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


def _slides(member: Member) -> Document:
    """Each slide is a page. Its title is a heading, and its tables follow its text."""
    data, document = member.bytes(), Document()
    with open_zip(io.BytesIO(data), member.name, len(data)) as parts:

        def part(name: str) -> Element:
            return parse_xml(Member.of(parts.read(name), member.name))

        try:
            links = {e.get("Id"): e.get("Target", "") for e in part(_SLIDE_LINKS)}
            for page, listed in enumerate(part("ppt/presentation.xml").findall(".//{*}sldId"), 1):
                name = links[next(v for key, v in listed.items() if key.endswith("}id"))]
                slide = part(posixpath.join("/ppt", name)[1:])
                document.blocks += (found := list(_slide_blocks(slide, page)))
                if not any(b.text for b in found) and slide.find(".//{*}pic") is not None:
                    document.pictured_pages.append(page)
        except (*UNPACKING_FAULTS, KeyError, StopIteration):
            raise InputError(
                member.place(), "Expected a PowerPoint file. Save it again as .pptx."
            ) from None
    return document


def _slide_blocks(slide: Element, page: int) -> Iterator[Block]:
    def text(holder: Element) -> str:
        parts = ((local(e.tag), e.text or "") for e in holder.iter())
        return "".join(own if tag == "t" else " " * (tag in ("p", "br")) for tag, own in parts)

    for shape in slide.findall(".//{*}sp"):
        role = next((each.get("type") for each in shape.findall(".//{*}ph")), "")
        if role in ("title", "ctrTitle"):
            yield Block(text(shape).strip(), "heading", page)
        elif role not in ("sldNum", "dt", "ftr"):
            yield from (Block(text(each), page=page) for each in shape.findall(".//{*}p"))
    for table in slide.findall(".//{*}tbl"):
        rows = [[text(c) for c in row.findall("{*}tc")] for row in table.findall("{*}tr")]
        yield Block(table_text(rows), "table", page)


def _markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    stated, body = _front_matter(text)
    document = _html(MarkdownIt("commonmark").enable("table").render(body))
    document.title, document.stated = plain(stated.get("title")), stated
    document.language = stated_language(plain(stated.get("lang") or stated.get("language")))
    return document


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The texts and lists in the YAML that opens a Markdown file, and the text after it."""
    import yaml

    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        stated = yaml.load(front[1], yaml.BaseLoader)  # strings, lists and dicts only
    except (yaml.YAMLError, RecursionError):  # as in "title: Pumps: a survey"
        stated = dict(re.findall(r"^(\w+): *(.*)", front[1], re.MULTILINE))
    if not (stated and isinstance(stated, dict)):  # prose between two rules
        return {}, text
    # Aliases can nest lists in each other, and so stand for far more than the file holds.
    flat = {
        key: value if isinstance(value, str) else [*dict.fromkeys(map(_text_or_name, value))]
        for key, value in islice(stated.items(), MOST_KEYS)
        if not isinstance(value, dict)
    }
    return flat, text[front.end() :]


def _text_or_name(item: object) -> str:
    own = item.get("name") if isinstance(item, dict) else item
    return own if isinstance(own, str) else ""


def _html(text: str) -> Document:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(text)
    tree.strip_tags(_NOT_CONTENT)
    title = tree.css_first("title")  # in the body, if a stray element has closed the head
    stated = title.text() if title else ""
    tree.strip_tags(["title"])
    root = tree.root.attributes if tree.root else {}
    metas = [node.attributes for node in tree.css("meta[content]")]
    named = [((m.get("name") or m.get("property") or "").lower(), m["content"]) for m in metas]
    about: dict[str, list[str]] = {}
    for name, meaning in _META.items():
        about.setdefault(meaning, []).extend(text for own, text in named if own == name and text)
    return Document(
        list(_html_blocks(tree.body)) if tree.body else [],
        stated,
        stated_language(root.get("lang") or root.get("xml:lang") or ""),
        {name: list(dict.fromkeys(listed)) for name, listed in about.items()},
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
