"""The works that an RDF graph describes, as in DCAT or Dublin Core, each as an object of JSON."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from crossvoc.files.errors import Place
from crossvoc.files.members import Member
from crossvoc.sources.formats.reading import NoRecordsError
from crossvoc.thesauri.formats.detection import FileFormat
from crossvoc.thesauri.formats.facts import BLANK
from crossvoc.thesauri.formats.rdf import triples

# These have titles too, but hold the works or are a file of one.
_NO_WORKS = frozenset({"Catalog", "CatalogRecord", "Distribution", "ConceptScheme", "Ontology"})
_NAMES = ("name", "prefLabel", "label", "fn", "title", "value")

Properties = dict[str, list[tuple[str, str | None]]]
"""By their names without a namespace: the objects, each with its language if it is a literal."""


def graph_values(member: Member) -> Iterator[tuple[Place, Any, bool]]:
    """Each resource that has a title. A person or concept that it links to is given by name too."""
    graph: dict[str, Properties] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, language in triples(member, FileFormat.TURTLE):
        graph[subject][_local(predicate)].append((value, language))

    def linked(name: str, value: str, language: str | None) -> Any:
        if language is not None:
            return {"@value": value, "@language": language}
        if name in ("type", "language"):
            return _local(value)
        own = graph.get(value, {})
        label = next((own[key][0][0] for key in _NAMES if key in own), "")
        return {"@id": "" if value.startswith(BLANK) else value, "name": label}

    if not (works := [(uri, own) for uri, own in graph.items() if _is_a_work(own)]):
        raise NoRecordsError(member.place(), "Expected records, but nothing here has a dct:title.")
    for uri, own in works:
        found = {name: [linked(name, *each) for each in listed] for name, listed in own.items()}
        id = {} if uri.startswith(BLANK) else {"id": uri}
        yield Place(f"{member.name}, {uri}"), id | found, False


def _is_a_work(own: Properties) -> bool:
    return "title" in own and _NO_WORKS.isdisjoint(_local(kind) for kind, _ in own.get("type", ()))


def _local(uri: str) -> str:
    return uri[max(uri.rfind("/"), uri.rfind("#")) + 1 :]
