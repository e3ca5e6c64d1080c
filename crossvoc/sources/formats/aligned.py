"""Translations side by side: TMX, and files that correspond line by line."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from xml.etree.ElementTree import Element

from crossvoc.core_vectors.text.languages import language_code
from crossvoc.files.errors import InputError, Place, counted
from crossvoc.files.members import Member
from crossvoc.files.xml import XML_LANG, elements, local
from crossvoc.sources.formats.reading import ReadingContext
from crossvoc.sources.formats.values import by_language, is_language, stated_language
from crossvoc.sources.record import Record

Group = dict[str, Member]
"""Files that correspond line by line, by language."""

_NATIVE_CODE = frozenset({"bpt", "ept", "it", "ph", "ut"})  # these hold the original's mark-up


def tmx_records(member: Member, reading: ReadingContext) -> Iterator[Record]:
    """A record for each translation unit. Ids are made here, since `tuid` need not be unique."""
    name = reading.name(member)
    for number, (place, unit) in enumerate(elements(member, {"tu"}), 1):
        texts = []
        for variant in unit.iterfind("{*}tuv"):
            language = stated_language(variant.get(XML_LANG) or variant.get("lang") or "")
            text = " ".join("".join(map(_words, variant.iterfind("{*}seg"))).split())
            if not language:
                reading.notes.add("translations with no xml:lang", place)
            elif text:
                texts.append((language, text))
        if texts:
            yield _record(f"{name}#{number}", texts, reading)
        else:
            reading.notes.add("translation units with no text", place)


def _words(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        if (name := local(child.tag)) not in _NATIVE_CODE:
            parts.append(_words(child))
        elif name == "ph":  # a line break or a picture, which parts words
            parts.append(" ")
        parts.append(child.tail or "")
    return "".join(parts)


def line_aligned_groups(
    files: Sequence[Member], languages: Sequence[str]
) -> tuple[list[Group], list[Member]]:
    """The groups among some files, and the files that are in none.

    With no `languages` stated, files belong together whose names differ only in a final
    language code, as corpus.de and corpus.en do.
    """
    if languages:
        group = dict(zip(map(language_code, languages), files, strict=False))
        if not len(group) == len(files) == len(languages):
            raise InputError(
                Place(", ".join(file.name for file in files[:3])),
                f"`aligned` needs another language for each of the {len(files)} files of `path`, "
                "in their order.",
            )
        return [group], []
    by_stem: dict[str, Group] = {}
    for file in files:
        if is_language(code := file.suffix[1:]):
            stem = file.name.removesuffix(".gz")[: -len(file.suffix)]
            by_stem.setdefault(stem, {})[language_code(code)] = file
    groups = [group for group in by_stem.values() if len(group) > 1]
    grouped = {file.name for group in groups for file in group.values()}
    return groups, [file for file in files if file.name not in grouped]


def line_aligned_records(group: Group, reading: ReadingContext) -> Iterator[Record]:
    files = list(group.values())
    name = reading.name(files[0]).removesuffix(files[0].suffix)
    for number, lines in enumerate(zip_longest(*(file.lines() for file in files)), 1):
        texts = [
            (language, text)
            for language, line in zip(group, lines, strict=True)
            if line and (text := line[1].strip())
        ]
        if texts and None in lines:
            raise InputError(
                group[texts[0][0]].place(number),
                f"{files[lines.index(None)].name} has only {counted(number - 1, 'line')}, "
                "so the files do not correspond line by line. "
                "Find the line that was lost or split.",
            )
        if len(texts) > 1:
            yield _record(f"{name}#{number}", texts, reading)
        elif texts:
            reading.notes.add("lines with no translation", group[texts[0][0]].place(number))


def _record(id: str, texts: list[tuple[str, str]], reading: ReadingContext) -> Record:
    language, _, text = by_language({}, texts, "", reading.language)
    return Record(id, language=language, text=text)
