"""Mappings that leave crossvoc, and come back the same: as SSSOM, SKOS, JSKOS or CSV."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from xxhash import xxh3_64_hexdigest

from crossvoc.core_vectors.term_vector import Scheme, language_of
from crossvoc.files.errors import InputError, Notes
from crossvoc.files.writing import csv_text
from crossvoc.thesauri.concordance import Link
from crossvoc.thesauri.formats import statement
from crossvoc.thesauri.formats.statement import (
    SEMAPV,
    SKOS,
    SSSOM,
    predicate_of,
    scheme_uri,
    uri_of,
)

LinkFormat = Literal["sssom", "skos", "jskos", "csv"]

_NO_LICENCE = f"{SSSOM}license/unspecified"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def write_links(links: Iterable[Link], format: LinkFormat) -> str:
    return _WRITERS[format](list(links))


def read_links(path: Path, notes: Notes | None = None) -> list[Link]:
    """The links in a file of any of these formats. A scheme is "" where the file names none."""
    from crossvoc.thesauri.reading import read_statements

    links = []
    for stated in read_statements([path], notes or Notes()):
        rule = stated.rule
        if len(rule.source) + len(rule.target) > 2:
            raise InputError(
                rule.place, "Expected one concept on each side. Put compounds in a concordance."
            )
        links.append(
            Link(
                stated.source_scheme,
                rule.source[0],
                next(iter(rule.source_labels.values()), ""),
                rule.relation,
                stated.target_scheme,
                rule.target[0],
                next(iter(rule.target_labels.values()), ""),
                rule.weight,
                stated.records,
                stated.rejected,
                stated.reviewed,
                stated.signature,
            )
        )
    return links


def one_line(text: str) -> str:
    """The text on one line, without characters that do not print."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _justification(link: Link) -> str:
    return statement.BY_A_PERSON if link.reviewed else "UnspecifiedMatching"


def _csv(links: Sequence[Link]) -> str:
    header = (
        "source_scheme source source_label relation target_scheme target target_label "
        "confidence records rejected reviewed"
    )
    rows = (
        [
            *(link.source_scheme, link.source, one_line(link.source_label), link.relation),
            *(link.target_scheme, link.target, one_line(link.target_label)),
            *(link.confidence, link.records, "yes" * link.rejected, "yes" * link.reviewed),
        ]
        for link in links
    )
    return csv_text([header.split(), *rows])


class _Prefixes:
    """SSSOM writes every URI as prefix:name. A prefix is named after the scheme that it serves."""

    def __init__(self) -> None:
        self.names = {SKOS: "skos", SEMAPV: "semapv", statement.OURS: "crossvoc"}

    def curie(self, uri: str, scheme: Scheme = "") -> str:
        cut = max(map(uri[:-1].rfind, "/#:")) + 1
        space = uri[:cut]
        if space not in self.names:
            name = base = re.sub(r"^(?![a-z])|[^a-z0-9]+", "_", scheme.lower()) or "_"
            taken = {*self.names.values(), "owl", "rdf", "rdfs", "sssom", "_"}
            while name in taken:
                name = f"{base}.{len(taken)}{name[len(base) :]}"
            self.names[space] = name
        return f"{self.names[space]}:{uri[cut:]}"


def _sssom(links: Sequence[Link]) -> str:
    prefixes = _Prefixes()
    signed = any(any(link.signature) for link in links)
    header = (
        "subject_id subject_label predicate_id predicate_modifier object_id object_label "
        "mapping_justification subject_source object_source "
        + ("author_label mapping_date confidence other comment" if signed else "confidence other")
    )
    rows = (
        [
            prefixes.curie(uri_of(link.source_scheme, link.source), link.source_scheme),
            one_line(link.source_label),
            prefixes.curie(predicate_of(link.relation)),
            "Not" * link.rejected,
            prefixes.curie(uri_of(link.target_scheme, link.target), link.target_scheme),
            one_line(link.target_label),
            f"semapv:{_justification(link)}",
            link.source_scheme and prefixes.curie(scheme_uri(link.source_scheme)),
            link.target_scheme and prefixes.curie(scheme_uri(link.target_scheme)),
            *[one_line(link.signature.reviewer), _date(link.signature.time)] * signed,
            link.confidence,
            _other(link),
            *[one_line(link.signature.comment)] * signed,
        ]
        for link in links
    )
    table = csv_text([header.split(), *rows], "\t")
    metadata = [
        "curie_map:",
        *(
            f'  "{name}": {json.dumps(uri, ensure_ascii=False)}'
            for uri, name in prefixes.names.items()
        ),
        f"mapping_set_id: {statement.OURS}mappings:{xxh3_64_hexdigest(table.encode())}",
        f"license: {_NO_LICENCE}",
        "mapping_tool: crossvoc",
    ]
    return "".join(f"#{line}\n" for line in metadata) + table


def _date(time: str) -> str:
    return time[:10] if _DATE.match(time) else time


def _other(link: Link) -> str:
    """SSSOM has a column for the date, and none for the time of day."""
    time = link.signature.time
    said = {"records": link.records, "time": time != _date(time) and time}
    return "|".join(f"{key}={value}" for key, value in said.items() if value)


def _skos(links: Sequence[Link]) -> str:
    """Turtle. What SKOS cannot say of a mapping is said of its statement, in SSSOM terms."""
    from pyoxigraph import Literal

    def text(said: str) -> str:
        return said and str(Literal(said))

    prefixes = {"rdf": _RDF, "sssom": SSSOM}
    blocks = ["".join(f"@prefix {name}: <{uri}> .\n" for name, uri in prefixes.items())]
    for link in links:
        source = f"<{uri_of(link.source_scheme, link.source)}>"
        target = f"<{uri_of(link.target_scheme, link.target)}>"
        predicate = f"<{predicate_of(link.relation)}>"
        about = {
            "rdf:subject": source,
            "rdf:predicate": predicate,
            "rdf:object": target,
            "sssom:subject_label": text(one_line(link.source_label)),
            "sssom:object_label": text(one_line(link.target_label)),
            "sssom:subject_source": f"<{scheme_uri(link.source_scheme)}>",
            "sssom:object_source": f"<{scheme_uri(link.target_scheme)}>",
            "sssom:mapping_justification": f"<{SEMAPV}{_justification(link)}>",
            "sssom:confidence": f"{Decimal(repr(float(link.confidence))):f}",
            "sssom:other": text(_other(link)),
            "sssom:author_label": text(one_line(link.signature.reviewer)),
            "sssom:predicate_modifier": "sssom:NegatedPredicate" * link.rejected,
        }
        stated = f"{source} {predicate} {target} .\n" * (not link.rejected)
        said = "".join(f" ;\n    {name} {value}" for name, value in about.items() if value)
        blocks.append(f"{stated}[] a rdf:Statement{said} .\n")
    return "\n".join(blocks)


def _jskos(links: Sequence[Link]) -> str:
    """One mapping on each line."""
    lines = []
    for link in links:
        mapping: dict[str, Any] = {
            "type": [predicate_of(link.relation)],
            **_jskos_side("from", link.source_scheme, link.source, link.source_label),
            **_jskos_side("to", link.target_scheme, link.target, link.target_label),
            "mappingRelevance": float(link.confidence),
            "justification": SEMAPV + _justification(link),
            "_records": link.records,
        }
        reviewer, time, comment = map(one_line, link.signature)
        optional = {
            "rank": link.rejected and "deprecated",
            "creator": reviewer and [{"prefLabel": {"und": reviewer}}],
            "created": _DATE.match(time) and time,
            "note": comment and {"und": [comment]},
        }
        mapping |= {name: said for name, said in optional.items() if said}
        lines.append(json.dumps(mapping, ensure_ascii=False) + "\n")
    return "".join(lines)


def _jskos_side(side: str, scheme: Scheme, id: str, label: str) -> dict[str, Any]:
    concept: dict[str, Any] = {"uri": uri_of(scheme, id)}
    if concept["uri"] != id:
        concept["notation"] = [id]
    if one_line(label):
        concept["prefLabel"] = {language_of(scheme) or "und": one_line(label)}
    return {
        side: {"memberSet": [concept]},
        f"{side}Scheme": {"uri": scheme_uri(scheme), "notation": [scheme]},
    }


_WRITERS: dict[LinkFormat, Callable[[Sequence[Link]], str]] = {
    "sssom": _sssom,
    "skos": _skos,
    "jskos": _jskos,
    "csv": _csv,
}
