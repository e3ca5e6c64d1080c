"""XML that is safe to read: it names the line of a fault, and fetches and inflates nothing."""

from collections.abc import Collection, Iterator
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from crossvoc.files import limits
from crossvoc.files.errors import InputError, Place
from crossvoc.files.members import Member

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
ENTITY_CHARACTERS = 500  # room for the abbreviated namespaces of RDF/XML, none for inflation
_BLOCK = 1 << 16
_NAMED = frozenset({"field", "column", "str", "int", "long", "date", "arr"})


def local(tag: str) -> str:
    """A name without its namespace.

    >>> local("{http://www.loc.gov/MARC21/slim}record")
    'record'
    """
    return tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    """All the text inside an element, with its white space collapsed."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def as_object(element: Element) -> Any:
    """An element as JSON would have it: its text, or else its attributes and children by name.

    A `field` or `column` goes by its `name`, as do the values in an answer of Solr.

    >>> from xml.etree.ElementTree import fromstring
    >>> as_object(fromstring('<a id="1"><b>x</b><b xml:lang="de">y</b><str name="c">z</str></a>'))
    {'id': '1', 'b': ['x', {'de': 'y'}], 'c': 'z'}
    """
    if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
        language = element.get(XML_LANG)
        return {language: text_of(element)} if language else text_of(element)
    if "href" in element.attrib:  # a link of Atom; others lead to parts and neighbours
        return element.get("href") if element.get("rel", "alternate") == "alternate" else ""
    found = {local(name): [value] for name, value in element.items() if name != XML_LANG}
    for child in element:
        name, value = local(child.tag), as_object(child)
        if name in _NAMED and "name" in child.attrib:
            name = child.attrib["name"]
            value = [text_of(each) for each in child] if len(child) else text_of(child)
        if value:
            found.setdefault(name, []).extend(value if type(value) is list else [value])
    return {name: values if values[1:] else values[0] for name, values in found.items()}


def elements(
    member: Member, names: Collection[str], starts: Collection[str] = ()
) -> Iterator[tuple[Place, Element]]:
    """Stream the outermost elements with one of these local names; of `starts`, the attributes."""
    reader = _ElementBuilder(member, names)
    reader.starts = starts
    return reader.read()


def parse_xml(member: Member) -> Element:
    """The whole document. For bytes in memory, pass `Member.of(data, name)`."""
    [(_, root)] = _ElementBuilder(member, None).read()
    return root


def check_xml(member: Member) -> None:
    """Raise InputError unless the document is well formed, complete and safe."""
    for _ in _ElementBuilder(member, ()).read():
        pass


def opening_tags(member: Member, count: int = 1) -> list[str]:
    """The first tags, the root's first, as "{namespace}name": they tell formats apart."""
    reader = _ElementBuilder(member, (), count)
    for _ in reader.feed():
        if len(reader.opening) == count:
            break
    return reader.opening


def _qualified(name: str) -> str:
    return "{" + name if "}" in name else name


class _ElementBuilder:
    """Builds the wanted elements from expat's events. `names` is None for the root."""

    def __init__(self, member: Member, names: Collection[str] | None, opening: int = 0) -> None:
        self.member, self.names = member, names
        self.starts: Collection[str] = ()
        self.opening: list[str] = []
        self.wanted_opening = opening
        self.finished: list[tuple[Place, Element]] = []
        self.builder: TreeBuilder | None = None
        self.depth = self.built_depth = self.built_line = self.built_from = 0
        self.skipped_lines = 0
        self.parser = expat.ParserCreate(namespace_separator="}")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.EntityDeclHandler = self._entity
        self.parser.SkippedEntityHandler = self._undeclared

    def read(self) -> Iterator[tuple[Place, Element]]:
        for _ in self.feed():
            yield from self.finished
            self.finished.clear()

    def feed(self) -> Iterator[None]:
        try:
            for block in self._blocks():
                self.parser.Parse(block, False)
                self._check_size()
                yield
            self.parser.Parse(b"", True)
            yield
        except expat.ExpatError as error:
            raise InputError(
                self.member.place(error.lineno + self.skipped_lines),
                f"This is not well-formed XML ({expat.ErrorString(error.code)}). "
                "It may be cut off, or in another encoding than it declares.",
            ) from None
        except (ValueError, LookupError):
            self._refuse("Name the encoding that the XML declares with the `encoding` key too.")

    def _blocks(self) -> Iterator[bytes | str]:
        if self.member.encoding:
            yield from self.member.blocks()
            return
        with self.member.open() as stream:
            first = stream.read(_BLOCK)
            if b"\0" not in first:  # blank lines above the declaration are a common slip
                kept = first.lstrip()
                self.skipped_lines, first = first.count(b"\n") - kept.count(b"\n"), kept
            yield first
            while block := stream.read(_BLOCK):
                yield block

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            self._refuse(f"The XML is nested deeper than the limit of {limits.NESTING} levels.")
        if self.builder is None:
            if len(self.opening) < self.wanted_opening:
                self.opening.append(_qualified(name))
            if self.starts and local(name) in self.starts:
                self.finished.append((self.member.place(), Element(_qualified(name), attributes)))
            if self.names is not None and local(name) not in self.names:
                return
            self.builder, self.built_depth = TreeBuilder(), self.depth
            self.built_line = self.parser.CurrentLineNumber + self.skipped_lines
            self.built_from = self.parser.CurrentByteIndex
            self.parser.CharacterDataHandler = self.builder.data
        self.builder.start(_qualified(name), {_qualified(k): v for k, v in attributes.items()})

    def _end(self, name: str) -> None:
        if self.builder is not None:
            element = self.builder.end(_qualified(name))
            if self.depth == self.built_depth:
                self.finished.append((self.member.place(self.built_line), element))
                self.builder = self.parser.CharacterDataHandler = None
        self.depth -= 1

    def _check_size(self) -> None:
        most = limits.FILE_BYTES if self.names is None else limits.RECORD_CHARACTERS
        if self.builder is not None and self.parser.CurrentByteIndex - self.built_from > most:
            raise InputError(
                self.member.place(self.built_line),
                f"This element is larger than the limit of {most // limits.MEGABYTE:,} MB.",
            )

    def _entity(self, name: str, _parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None or "&" in value or len(value) > ENTITY_CHARACTERS:
            self._refuse(
                f'The entity "{name}" names another file, holds other entities or is very long. '
                "Such entities are never expanded: write its text in its place."
            )

    def _undeclared(self, name: str, parameter: bool) -> None:
        if not parameter:
            self._refuse(f'The entity "{name}" is not declared in this file. Write out its text.')

    def _refuse(self, message: str) -> NoReturn:
        line = self.parser.CurrentLineNumber + self.skipped_lines
        raise InputError(self.member.place(line), message) from None
