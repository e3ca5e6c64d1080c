"""Concepts in RDF: SKOS, SKOS-XL, the GND ontology and MeSH's vocabulary."""

from collections.abc import Iterable
from functools import lru_cache
from sys import intern

from crossvoc.core_vectors.term_vector import Relation
from crossvoc.files.errors import Place
from crossvoc.thesauri.concordance import INVERSE
from crossvoc.thesauri.formats.facts import Fact, Facts
from crossvoc.thesauri.formats.mesh_rdf import MESHV, MeshReader
from crossvoc.thesauri.formats.rdf import OWL, RDF, RDFS, Triple
from crossvoc.thesauri.formats.statement import SKOS, SKOS_MATCHES
from crossvoc.thesauri.spelling import is_uri, local_name

XL = "http://www.w3.org/2008/05/skos-xl#"
DCTERMS = "http://purl.org/dc/terms/"
GND = "d-nb.info/standards/elementset/gnd#"  # published under http and https
ISO_25964 = "http://purl.org/iso25964/skos-thes#"

_LABELS = {"prefLabel": Fact.PREFERRED, "altLabel": Fact.OTHER, "hiddenLabel": Fact.HIDDEN}
_KINDS_OF_HIERARCHY = ("Generic", "Partitive", "Instantial")
_FACTS = {
    **{space + name: fact for space in (SKOS, XL) for name, fact in _LABELS.items()},
    **{f"{ISO_25964}broader{kind}": Fact.BROADER for kind in _KINDS_OF_HIERARCHY},
    f"{RDFS}label": Fact.NAME,
    f"{SKOS}notation": Fact.NOTATION,
    f"{DCTERMS}identifier": Fact.IDENTIFIER,
    "http://purl.org/dc/elements/1.1/identifier": Fact.IDENTIFIER,
    f"{SKOS}broader": Fact.BROADER,
    f"{SKOS}broaderTransitive": Fact.ANCESTOR,
    f"{SKOS}related": Fact.RELATED,
    f"{DCTERMS}isReplacedBy": Fact.REPLACED_BY,
}
_INVERSE_FACTS = {
    **{f"{ISO_25964}narrower{kind}": Fact.BROADER for kind in _KINDS_OF_HIERARCHY},
    f"{SKOS}narrower": Fact.BROADER,
    f"{SKOS}narrowerTransitive": Fact.ANCESTOR,
    f"{DCTERMS}replaces": Fact.REPLACED_BY,
}
# By how the name starts: there is one property for each kind of entity.
_GND_FACTS = {
    "preferredNameFor": Fact.PREFERRED,
    "variantNameFor": Fact.OTHER,
    "abbreviatedNameFor": Fact.OTHER,
    "broaderTerm": Fact.BROADER,
    "hierarchicalSuperior": Fact.BROADER,
    "relatedTerm": Fact.RELATED,
    "deprecatedUri": Fact.ALIAS,
}
_MEMBERSHIP = {f"{SKOS}inScheme", f"{SKOS}topConceptOf"}
_NOTES = {f"{SKOS}changeNote", f"{SKOS}historyNote"}
_NOTE_TEXTS = {f"{RDFS}comment", f"{RDF}value"}
_TYPE, _CONCEPT, _LITERAL_FORM = f"{RDF}type", f"{SKOS}Concept", f"{XL}literalForm"
_OTHER_TYPES = {
    *(SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(ISO_25964 + name for name in ("ConceptGroup", "ThesaurusArray")),
    f"{XL}Label",
    f"{OWL}Ontology",
    "http://rdfs.org/ns/void#Dataset",
}
_SIGNS_OF_A_CONCEPT = {Fact.PREFERRED, Fact.NOTATION, Fact.BROADER, Fact.REPLACED_BY}


@lru_cache(maxsize=1024)
def _meaning(predicate: str) -> tuple[Fact | None, str]:
    """The fact that a property states, and the language of its untagged values, if it has one."""
    if GND in predicate:
        name = local_name(predicate)
        return next((f for start, f in _GND_FACTS.items() if name.startswith(start)), None), "de"
    if local_name(predicate) == "deprecated":  # OWL's, or a publisher's own
        return Fact.DEPRECATED, ""
    return _FACTS.get(predicate), ""


class SkosReader:
    """Takes the triples of one file after another, since they may speak of each other's nodes."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._mesh = MeshReader(facts)
        self._untyped: dict[str, Place] = {}
        self._others: set[str] = set()
        self._label_nodes: list[tuple[str, Fact, str]] = []
        self._forms: dict[str, list[tuple[str, str]]] = {}
        self._matches: list[tuple[str, Relation, str]] = []
        self._notes: list[tuple[str, str]] = []
        self._uris_in_notes: dict[str, list[str]] = {}

    def read(self, triples: Iterable[Triple], place: Place) -> None:
        facts = self._facts
        for id, predicate, value, tag in triples:
            fact, language = _meaning(predicate)
            if fact is None:
                self._read_other(id, predicate, value, tag, place)
                continue
            if fact <= Fact.HIDDEN and tag is None:
                self._label_nodes.append((id, fact, value))
            elif fact is Fact.DEPRECATED:
                facts.add(id, fact, "true" if value.lower() in ("true", "1") else "")
            elif fact is not Fact.IDENTIFIER or not is_uri(value):
                facts.add(id, fact, value, intern(tag or language))
            if fact in _SIGNS_OF_A_CONCEPT and id not in facts.declared:
                self._untyped.setdefault(id, place)

    def _read_other(
        self, id: str, predicate: str, value: str, tag: str | None, place: Place
    ) -> None:
        if predicate == _TYPE:
            self._read_type(id, value, place)
        elif predicate.startswith(MESHV):
            self._mesh.read(id, predicate, value, tag)
        elif predicate in _INVERSE_FACTS:
            self._facts.add(value, _INVERSE_FACTS[predicate], id)
            self._untyped.setdefault(id, place)
        elif predicate in SKOS_MATCHES and is_uri(value):
            self._matches.append((id, SKOS_MATCHES[predicate], value))
        elif predicate in _MEMBERSHIP and id not in self._facts.declared:
            self._untyped.setdefault(id, place)
        elif predicate == _LITERAL_FORM:
            self._forms.setdefault(id, []).append((value, tag or ""))
        elif predicate in _NOTES and tag is None:
            self._notes.append((id, value))
        elif predicate in _NOTE_TEXTS and is_uri(value):
            self._uris_in_notes.setdefault(id, []).append(value.strip())

    def _read_type(self, id: str, type: str, place: Place) -> None:
        if type == _CONCEPT:
            self._facts.declare(id, place)
        elif type in _OTHER_TYPES:
            self._others.add(id)
        elif type.startswith(MESHV):
            self._mesh.read_type(id, type, place)

    def finish(self) -> None:
        self._mesh.finish()
        self._attach_labels()
        self._declare_untyped()
        self._attach_replacements()
        for id, relation, other in self._matches:
            if id in self._facts.declared:
                self._facts.add(id, Fact.MATCH, other, relation)
            elif is_uri(id):
                self._facts.add(other, Fact.MATCH, id, INVERSE.get(relation, relation))

    def _attach_labels(self) -> None:
        facts = self._facts
        for id, fact, node in self._label_nodes:
            for text, tag in self._forms.get(node, ()):
                facts.add(id, fact, text, tag)
            if node not in self._forms:
                place = facts.declared.get(id) or self._untyped.get(id) or id
                facts.notes.add("SKOS-XL labels with no literal form", place, node)

    def _declare_untyped(self) -> None:
        """Publishers often type their concepts with a class of their own, or not at all."""
        for id, place in self._untyped.items():
            stated = (fact for fact, _, _ in self._facts.about.get(id, ()))
            described = any(fact <= Fact.NOTATION or fact is Fact.REPLACED_BY for fact in stated)
            if described and id not in self._others and id not in self._forms:
                self._facts.declare(id, place)

    def _attach_replacements(self) -> None:
        """Take a change note that holds nothing but a URI as a deprecated concept's replacement."""
        for id, note in self._notes:
            if any(fact is Fact.DEPRECATED for fact, _, _ in self._facts.about.get(id, ())):
                for uri in self._uris_in_notes.get(note, ()):
                    if uri in self._facts.declared:
                        self._facts.add(id, Fact.REPLACED_BY, uri)
