"""The Contextual Query Language of SRU."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crossvoc.core_vectors.text.analysis import spellings
from crossvoc.core_vectors.text.languages import language_spellings
from crossvoc.sources.request import Condition, Equals, Field, Near, Phrase, Prefix, pattern_of
from crossvoc.sources.servers.boolean import (
    Dialect,
    Group,
    UnsayableError,
    written_forms,
)
from crossvoc.sources.servers.keys import Indexes

DUBLIN_CORE = Indexes(
    title="dc.title",
    author="dc.creator",
    year="dc.date",
    language="dc.language",
    genre="dc.type",
    id="rec.id",
)


def quoted(text: str, masks: bool = False) -> str:
    r"""A term whose masking and anchoring characters mean themselves, unless it `masks`.

    >>> print(quoted('why "a*b"?'))
    "why \"a\*b\"\?"
    """
    plain = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return '"' + re.sub(r'[\\"^]' if masks else r'[\\"*?^]', r"\\\g<0>", plain) + '"'


@dataclass(frozen=True, kw_only=True)
class Cql(Dialect):
    indexes: Indexes
    plain: bool = False
    """Keep to the relations =, < and >. In CQL 1.1, = on several words asks for a phrase."""

    @property
    def everything(self) -> str:
        return "cql.allRecords=1"

    @property
    def operators(self) -> tuple[str, str, str]:
        return "and", "or", "not"

    def phrase(self, text: str, field: Field, language: str | None) -> str:
        words = spellings(text)
        if field == "author":
            return self.both(self._clause(field, quoted(word)) for word in words or [text])
        if len(words) > 1 and language is None and not self.plain:
            return f"{self._index(field) or 'cql.serverChoice'} adj {quoted(text)}"
        return self._clause(field, quoted(text))

    def masked(self, pattern: str, field: Field) -> str:
        return self._clause(field, quoted(pattern, masks=True))

    def near(self, parts: Sequence[Condition], near: Near) -> str:
        """A proximity clause. `prox` joins two clauses, and counts neighbours as one apart."""
        is_phrase = near.ordered and not near.slop
        if is_phrase and not self.plain and all(isinstance(p, Phrase | Prefix) for p in parts):
            words = (
                pattern_of(p) if isinstance(p, Prefix) else " ".join(spellings(pattern_of(p)))
                for p in parts
            )
            index = self._index(near.field) or "cql.serverChoice"
            return f"{index} adj {quoted(' '.join(words), masks=True)}"
        texts = [self.leaf(part) for part in parts]
        if self.plain or len(parts) > 2 or any(isinstance(text, Group) for text in texts):
            raise UnsayableError("The server cannot be asked for this nearness.")
        order = "ordered" if near.ordered else "unordered"
        return Group(f"({texts[0]} prox/unit=word/distance<={near.slop + 1}/{order} {texts[1]})")

    def subject(self, text: str, field: str) -> str:
        return f"{field}={quoted(text)}"

    def years(self, first: int | None, last: int | None) -> str:
        index = self._index("year")
        low = 0 if first is None else first
        bounds = [f"{index}>{low - 1}" if self.plain else f"{index}>={low}"]
        if last is not None:  # as text, 2020-05 is above 2020 but below 2021
            bounds = [*(bounds if first is not None else ()), f"{index}<{min(last + 1, 9999)}"]
        return self.both(bounds)

    def equals(self, condition: Equals) -> str:
        values = written_forms(condition)
        if condition.field == "language":
            values = [code for code in language_spellings(condition.value) if len(code) <= 3]
        return self.either(self._clause(condition.field, quoted(value)) for value in values)

    def _clause(self, role: str, term: str) -> str:
        index = self._index(role)
        return f"{index}={term}" if index else term

    def _index(self, role: str) -> str:
        index: str | None = getattr(self.indexes, role, None)
        if index is None and role != "any":
            raise UnsayableError(f"The server has no index for the {role}.")
        return index or ""
