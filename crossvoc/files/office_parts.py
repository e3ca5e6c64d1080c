"""The XML parts inside a Word, PowerPoint or Excel file."""

import posixpath
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from crossvoc.files.members import Member
from crossvoc.files.xml import parse_xml


class Package:
    """The XML parts of an Office file, which refer to each other by relationships."""

    def __init__(self, parts: ZipFile, name: str) -> None:
        self._parts, self._name = parts, name

    def part(self, path: str) -> Element:
        return parse_xml(Member.of(self._parts.read(path), self._name))

    def related(self, path: str, *kinds: str) -> dict[str, str]:
        """The paths of the parts of these kinds that one refers to, each with a reference's id."""
        folder, name = posixpath.split(path)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {
            posixpath.normpath(posixpath.join("/", folder, target))[1:]: link.get("Id", "")
            for link in (self.part(links) if links in self._parts.NameToInfo else ())
            if link.get("Type", "").rpartition("/")[2] in kinds and (target := link.get("Target"))
        }
        return {own: id for own, id in found.items() if own in self._parts.NameToInfo}
