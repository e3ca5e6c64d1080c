"""The parameters of SRU 1.1, 1.2 and 2.0, read into one request."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from crossvoc.federation import CqlError
from crossvoc.web.searching import MOST_RESULTS

VERSIONS = ("1.1", "1.2", "2.0")
SCHEMAS = {"dc": "info:srw/schema/1/dc-v1.1", "marcxml": "info:srw/schema/1/marcxml-v1.1"}
DEFAULT_RECORDS = 10

_SCHEMA_NAMES = {
    **{written: name for name, uri in SCHEMAS.items() for written in (name, uri)},
    **dict.fromkeys(("marc21", "marc21-xml", "http://www.loc.gov/marc21/slim"), "marcxml"),
}
_TAKEN = re.compile(  # with those that a server is free to ignore
    "version|operation|query|queryType|startRecord|maximumRecords|recordSchema|recordPacking"
    "|recordXMLEscaping|sortKeys|resultSetTTL|httpAccept|facet.*|x-.*"
)
_REFUSED = {"recordXPath": 72, "stylesheet": 110}


def version_of(given: Mapping[str, str]) -> str:
    """The version of SRU to answer in. Only 2.0 does without an `operation`."""
    version = given.get("version") or ("1.2" if "operation" in given else "2.0")
    return version if version in VERSIONS else "2.0" if version > "2" else "1.2"


def operation_of(given: Mapping[str, str]) -> str:
    searches = given.keys() & {"query", "queryType", "startRecord", "maximumRecords"}
    implied = "scan" if "scanClause" in given else "searchRetrieve" if searches else "explain"
    return given.get("operation") or implied


def check_common(given: Mapping[str, str]) -> None:
    """Raises the diagnostic for what neither operation can do."""
    if (given.get("version") or "2.0") not in VERSIONS:
        raise CqlError(5, f"The versions are {', '.join(VERSIONS)}.", VERSIONS[-1])
    if (operation := operation_of(given)) not in ("explain", "searchRetrieve"):
        raise CqlError(4, "The operations are explain and searchRetrieve.", operation)
    for name, value in given.items():
        if value and not _TAKEN.fullmatch(name):
            raise CqlError(_REFUSED.get(name, 8), f"The parameter {name} is not supported.", name)


def is_escaped(given: Mapping[str, str]) -> bool:
    """Whether records are to come as strings. SRU 2.0 gave the parameter a new name."""
    written = {given.get(name, "") for name in ("recordPacking", "recordXMLEscaping")}
    for other in written - {"", "xml", "string", "packed", "unpacked"}:
        raise CqlError(71, "Records come as xml or as string.", other)
    return "string" in written


class Retrieval(NamedTuple):
    """What searchRetrieve asks for."""

    query: str
    is_cql: bool
    start: int
    most: int
    schema: str

    @classmethod
    def of(cls, given: Mapping[str, str]) -> Self:
        if not given.get("query", "").strip():
            raise CqlError(7, "There is no query.", "query")
        if (kind := given.get("queryType") or "cql") not in ("cql", "searchTerms"):
            raise CqlError(11, "The query types are cql and searchTerms.", kind)
        if (schema := given.get("recordSchema") or "dc").lower() not in _SCHEMA_NAMES:
            raise CqlError(66, f"The record schemas are {' and '.join(SCHEMAS)}.", schema)
        if (order := _sort_clause(given.get("sortKeys", ""))) and kind != "cql":
            raise CqlError(80, "Only a query in CQL can be sorted.")
        return cls(
            given["query"] + order,
            kind == "cql",
            _number(given, "startRecord", 1, least=1),
            min(_number(given, "maximumRecords", DEFAULT_RECORDS, least=0), MOST_RESULTS),
            _SCHEMA_NAMES[schema.lower()],
        )


def _number(given: Mapping[str, str], name: str, default: int, least: int) -> int:
    written = given.get(name, "").strip() or str(default)
    if not re.fullmatch("[0-9]{1,18}", written) or int(written) < least:
        raise CqlError(6, f"{name} is a whole number from {least} on.", name)
    return int(written)


def _sort_clause(keys: str) -> str:
    """The parameter sortKeys in CQL.

    >>> _sort_clause("date,,0"), _sort_clause("dc.title"), _sort_clause("relevance")
    (' sortBy date/sort.descending', ' sortBy dc.title/sort.ascending', '')
    """
    written = []
    for key in keys.split():
        path, _, ascending, *_ = *key.split(","), "", ""
        if not re.fullmatch(r"[\w.]+", path):
            raise CqlError(88, "Hits are sorted by dc.date or dc.title.", path)
        if path not in ("relevance", "score"):
            written.append(f"{path}/sort.{'de' if ascending in ('0', 'false') else 'a'}scending")
    return " ".join(["", "sortBy", *written]) if written else ""
