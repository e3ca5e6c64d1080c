"""Queries: one tree, and the languages that are read into it and written from it."""

from crossvoc.federation.query.parser import RESERVED_FIELDS, parse, plain
from crossvoc.federation.query.tree import Heading, Query, QueryNode, Word, written

__all__ = [
    "RESERVED_FIELDS",
    "Heading",
    "Query",
    "QueryNode",
    "Word",
    "parse",
    "plain",
    "written",
]
