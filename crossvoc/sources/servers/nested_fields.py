"""A Lucene query as OpenSearch's JSON, which alone can reach into fields of type `nested`."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from crossvoc.sources.servers.lucene import escaped

# What the dialect writes: brackets with a boost, operators, and clauses such as a:"b c"~2^0.5.
_TOKEN = re.compile(r'\(|\)(?:\^[0-9.]+)?|(?:\\.|"(?:\\.|[^"\\])*"|[\[{][^\]}]*[\]}]|[^\s()])+')

Query = dict[str, Any]


def with_nested(query: str, paths: Collection[str]) -> Query:
    """A query of our Lucene dialect as JSON, with clauses on the nested `paths` wrapped.

    >>> with_nested("by.name:x", ["by"])["nested"]["query"]
    {'query_string': {'query': 'by.name:x'}}
    """
    starts = {f"{escaped(path)}.": path for path in sorted(paths, key=len, reverse=True)}
    if not any(start in query for start in starts):
        return {"query_string": {"query": query}}
    return _group(iter(_TOKEN.findall(query)), starts)


def _group(tokens: Iterator[str], starts: dict[str, str]) -> Query:
    """The query up to the closing bracket. One group has either OR, or AND and NOT."""
    wanted: list[Query] = []
    unwanted: list[Query] = []
    operator, boost = "AND", ""
    for token in tokens:
        if token[0] == ")":
            boost = token[2:]
            break
        if token in ("AND", "OR", "NOT"):
            operator = token
        else:
            part = _group(tokens, starts) if token == "(" else _clause(token, starts)
            (unwanted if operator == "NOT" else wanted).append(part)
    if len(wanted) == 1 and not (unwanted or boost):
        return wanted[0]
    parts = {"should" if operator == "OR" else "must": wanted, "must_not": unwanted}
    return {"bool": {**parts, "boost": float(boost or 1)}}


def _clause(text: str, starts: dict[str, str]) -> Query:
    query = {"query_string": {"query": text}}
    for start, path in starts.items():
        if text.startswith(start):
            options = {"score_mode": "max", "ignore_unmapped": True}
            return {"nested": {"path": path, "query": query, **options}}
    return query
