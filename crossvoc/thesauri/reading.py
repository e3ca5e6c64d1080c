"""From files in any of the formats to concepts and rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.files.errors import InputError, Notes, Place
from crossvoc.files.json import json_values
from crossvoc.files.members import Member, members
from crossvoc.files.xml import as_object, parse_xml
from crossvoc.thesauri.binding import bind, stated_concordances
from crossvoc.thesauri.concept import Concept
from crossvoc.thesauri.concordance import Rule
from crossvoc.thesauri.formats import (
    concept_tables,
    jskos,
    mapping_tables,
    mesh,
    obo,
    rdf,
    skos_mappings,
    sssom,
    term_lists,
    trees,
)
from crossvoc.thesauri.formats.detection import RDF, FileFormat, format_of
from crossvoc.thesauri.formats.facts import Facts
from crossvoc.thesauri.formats.skos import SkosReader
from crossvoc.thesauri.formats.statement import Statement

if TYPE_CHECKING:
    from rdflib import Graph

__all__ = [
    "bind",
    "read_mappings",
    "read_rules",
    "read_statements",
    "read_thesaurus",
    "stated_concordances",
]

_THESAURI = (
    "Expected SKOS (Turtle, RDF/XML, N-Triples, JSON-LD), JSKOS, MARC authority or classification "
    "records, MeSH, a list of terms, or a table, JSON or XML with `notation` and `label`."
)
_CONCORDANCES = (
    "Expected SKOS mapping properties, SSSOM, JSKOS mappings, or a table with the columns "
    "`source` and `target`."
)


def read_thesaurus(
    paths: "Sequence[Path] | Graph",
    *,
    language: str,
    notes: Notes,
    encoding: str | None = None,
    columns: Mapping[str, str] = {},
) -> list[Concept]:
    """The concepts of one thesaurus. `language` is for labels that state none."""
    facts = Facts(language, notes)
    skos = SkosReader(facts)
    if isinstance(paths, Sequence):
        place = _place(paths)
        for member, format in _files(_members(paths, encoding), notes):
            if format in RDF:
                skos.read(rdf.triples(member, format), member.place())
            else:
                _read_concepts(member, format, facts, columns)
    else:
        place = Place("the RDF graph")
        skos.read(rdf.graph_triples(paths), place)
    skos.finish()
    if not facts.declared:
        raise InputError(place, f"No concepts were found. {_THESAURI}")
    return facts.concepts()


def _read_concepts(
    member: Member, format: FileFormat, facts: Facts, columns: Mapping[str, str]
) -> None:
    if format is FileFormat.TABLE:
        concept_tables.read_concepts(member, facts, columns)
    elif format is FileFormat.TERM_LIST:
        term_lists.read_concepts(member, facts)
    elif format is FileFormat.OBO:
        obo.read_concepts(member, facts)
    elif format is FileFormat.JSON_TREE:
        for place, value in json_values(member):
            trees.read_concepts(value, place, facts)
    elif format is FileFormat.XML_TREE:
        trees.read_concepts(as_object(parse_xml(member)), member.place(), facts)
    elif format is FileFormat.JSKOS:
        jskos.read_concepts(member, facts)
    elif format is FileFormat.MESH:
        mesh.read_concepts(member, facts)
    else:
        from crossvoc.thesauri.formats import marc

        marc.read_concepts(member, facts, xml=format is FileFormat.MARCXML)


def read_rules(
    paths: Sequence[Path],
    *,
    notes: Notes,
    encoding: str | None = None,
    columns: Mapping[str, str] = {},
    schemes: Sequence[Scheme] = (),
) -> list[Rule]:
    """The rules that one concordance affirms. There is at least one."""
    rules, _ = read_mappings(paths, notes, encoding, columns, schemes)
    if not rules:
        raise InputError(_place(paths), f"No mappings were found. {_CONCORDANCES}")
    return rules


def read_mappings(
    paths: Sequence[Path],
    notes: Notes,
    encoding: str | None = None,
    columns: Mapping[str, str] = {},
    schemes: Sequence[Scheme] = (),
) -> tuple[list[Rule], list[Rule]]:
    """The rules that one concordance affirms and those that it denies, with their ids as written.

    `schemes` are the names of its source and target. They may head a table's columns, and tell
    which way round a file that crossvoc wrote is meant.
    """
    rules: list[Rule] = []
    denied: list[Rule] = []
    for stated in read_statements(paths, notes, encoding, columns, schemes):
        sides = [stated.source_scheme, stated.target_scheme]
        rule = stated.rule.reversed() if sides[::-1] == list(schemes) != sides else stated.rule
        if all(sides) and len(set(sides) & set(schemes)) == 1 < len(set(schemes)):
            notes.add("mappings between other schemes", rule.place, " to ".join(sides))
        elif stated.rejected:
            notes.add("mappings that the file rejects", rule.place)
            denied.append(rule)
        else:
            rules.append(rule)
    if not (rules or denied):
        raise InputError(_place(paths), f"No mappings were found. {_CONCORDANCES}")
    # To deny that there is any relation denies each kind of one.
    barred = {(rule.source, rule.relation, rule.target) for rule in denied}
    return [
        rule
        for rule in rules
        if barred.isdisjoint((rule.source, kind, rule.target) for kind in (rule.relation, None))
    ], denied


def read_statements(
    paths: Sequence[Path],
    notes: Notes,
    encoding: str | None = None,
    columns: Mapping[str, str] = {},
    schemes: Sequence[Scheme] = (),
) -> Iterator[Statement]:
    found = list(_members(sssom.with_metadata_files(paths), encoding))
    metadata = {m.name: m for m in found if m.name.endswith((".sssom.yml", ".sssom.yaml"))}
    for member, format in _files((m for m in found if m.name not in metadata), notes):
        if format in RDF:
            yield from skos_mappings.statements(rdf.triples(member, format), member.place(), notes)
        elif format in (FileFormat.JSKOS, FileFormat.JSON_TREE):
            yield from jskos.statements(member, notes)
        elif format in (FileFormat.TABLE, FileFormat.TERM_LIST):
            beside = (metadata[n] for n in sssom.metadata_names(member.name) if n in metadata)
            prefixes = next(map(sssom.external_prefixes, beside), {})
            yield from mapping_tables.statements(member, notes, columns, schemes, prefixes)
        else:
            raise InputError(member.place(), f"This is no concordance. {_CONCORDANCES}")


def _members(paths: Iterable[Path], encoding: str | None) -> Iterator[Member]:
    return (member for path in paths for member in members(path, encoding))


def _files(found: Iterable[Member], notes: Notes) -> Iterator[tuple[Member, FileFormat]]:
    for member in found:
        if format := format_of(member):
            yield member, format
        else:
            notes.add("files in no known format", member.place())


def _place(paths: Sequence[Path]) -> Place:
    return Place(", ".join(map(str, paths[:3])) + (", ..." if len(paths) > 3 else ""))
