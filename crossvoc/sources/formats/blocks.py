"""A report as its readers give it: paragraphs, headings and tables, each with its page."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple


class Block(NamedTuple):
    text: str
    kind: Literal["prose", "heading", "table"] = "prose"
    page: int | None = None


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    language: str = ""
    stated: dict[str, Any] = field(default_factory=dict)
    """What else it says of itself, under the names that a record in JSON would have."""
    pictured_pages: list[int] = field(default_factory=list)
    """Pages that have a picture and no text."""
