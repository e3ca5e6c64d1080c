"""Reports in PDF, HTML, Markdown, text or an Office format, as paragraphs and tables."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from crossvoc.files import limits
from crossvoc.files.confinement import PastLimitsError, confined
from crossvoc.files.errors import InputError
from crossvoc.files.html import INLINE, decoded, text_of
from crossvoc.files.members import Member
from crossvoc.sources.formats.blocks import Block, Document
from crossvoc.sources.formats.office import presentation, word_document
from crossvoc.sources.formats.values import plain, stated_language, table_text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MOST_KEYS = 200  # of front matter
_BLANK_LINE = re.compile(r"\n\s*\n")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_CONTENT = ["script", "style", "noscript", "template", "nav", "svg", "select", "iframe"]
_FRONT_MATTER = re.compile(r"\s*--- *\n(\S.*?)\n(?:---|\.\.\.) *\n", re.DOTALL)
# Not a page's description and keywords, which are often those of its whole site. Best first.
_META = {
    **dict.fromkeys(("author", "citation_author", "dc.creator", "dcterms.creator"), "authors"),
    **dict.fromkeys(("citation_publication_date", "citation_date", "dc.date"), "year"),
    **dict.fromkeys(("dcterms.issued", "article:published_time", "date"), "year"),
    "citation_doi": "doi",
}


def read_document(member: Member) -> Document:
    if member.suffix == ".pdf":
        return _pdf(member)
    if member.suffix == ".docx":
        return word_document(member)
    if member.suffix == ".pptx":
        return presentation(member)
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
