"""Lucene's query syntax, which Solr, OpenSearch and Elasticsearch all read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from crossvoc.core_vectors.text.analysis import spellings
from crossvoc.core_vectors.text.languages import language_code, language_spellings
from crossvoc.sources.request import Condition, Equals, Field, Near, Phrase
from crossvoc.sources.servers.boolean import Dialect, UnsayableError, written_forms
from crossvoc.sources.servers.keys import Fields


def escaped(text: str) -> str:
    r"""A field's name, or a word outside quotes.

    >>> print(escaped("dc:title"), escaped("c++"))
    dc\:title c\+\+
    """
    return re.sub(r'[-+=&|!(){}\[\]^"~*?:\\/\s]', r"\\\g<0>", text)


def quoted(text: str) -> str:
    plain = "".join(c if c.isprintable() else " " for c in text)
    return '"' + plain.replace("\\", "\\\\").replace('"', '\\"') + '"'


def clauses(query: str) -> int:
    """At least as many as Lucene counts against its limit."""
    return 1 + query.count(" OR ") + query.count(" AND ") + query.count(" NOT ")


@dataclass(frozen=True, kw_only=True)
class Lucene(Dialect):
    fields: Fields
    """With no `text`, words go to the server's default field."""
    timestamps: bool = False
    """Whether the year is held as a date that must be written in full."""
    unstated_language: str = ""
    """That of the documents which state none."""
    guesses_names: bool = False
    """Whether a field that `fields` lacks is asked for under our own name for it."""
    nested: tuple[str, ...] = ()
    """The fields of OpenSearch's type `nested`. Only `author:` reaches authors inside them."""

    @property
    def everything(self) -> str:
        return "*:*"

    def phrase(self, text: str, field: Field, language: str | None) -> str:
        words = len(spellings(text))
        # Turning n words round takes fewer than 2n moves; two authors lie 100 apart.
        slop = f"~{min(2 * words - 2, 20)}" if field == "author" and words > 1 else ""
        return self._in(self._word_fields(field, language), [quoted(text) + slop])

    def masked(self, pattern: str, field: Field) -> str:
        pieces = re.split(r"([*?])", pattern.lower())
        pieces[::2] = map(escaped, pieces[::2])
        return self._in(self._word_fields(field, None), ["".join(pieces)])

    def near(self, parts: Sequence[Condition], near: Near) -> str:
        """Slop counts moves, and a swap takes two. So it says only some nearness exactly."""
        texts = [part.text for part in parts if isinstance(part, Phrase)]
        is_pair = [len(spellings(text)) for text in texts] == [1, 1]
        exact = (near.ordered and not near.slop) or (
            is_pair and (not near.ordered or near.slop < 2)
        )
        if len(texts) < len(parts) or not exact:
            raise UnsayableError("Lucene cannot be asked for this nearness.")
        orders = [texts] if near.ordered else [texts, texts[::-1]]
        slop = f"~{near.slop}" if near.slop else ""
        phrases = [quoted(" ".join(order)) + slop for order in orders]
        return self._in(self._word_fields(near.field, None), phrases)

    def subject(self, text: str, field: str) -> str:
        return self._in([field], [quoted(text)])

    def years(self, first: int | None, last: int | None) -> str:
        def start(year: int | None) -> str:
            if year is None:
                return "*"
            return f"{max(0, min(year, 9999)):04}" + ("-01-01T00:00:00Z" if self.timestamps else "")

        # Up to the start of the next year: that is right for numbers, dates and text alike.
        span = f"[{start(first)} TO {'*]' if last is None else start(last + 1) + '}'}"
        return self._in(self.fields.year or (), [span])

    def equals(self, condition: Equals) -> str:
        """A clause with all usual spellings of a value: such fields mostly match literally."""
        if condition.field == "indexed":
            return self._in([self.subjects[condition.value].field], ["*"])
        names = self._named(condition.field)
        if condition.field not in ("language", "genre"):
            return self._in(names, list(map(quoted, written_forms(condition))))
        values: Iterable[str] = [condition.value]
        if condition.field == "language":
            values = language_spellings(condition.value)[:4]
        cased = [c for v in values for c in (v, v.lower(), v.capitalize(), v.title(), v.upper())]
        stated = self._in(names, list(map(quoted, cased)))
        if condition != Equals("language", self.unstated_language):
            return stated
        return self.either([stated, self.both([], [self._in(names, ["*"])])])

    def _word_fields(self, field: Field, language: str | None) -> Iterable[str]:
        if field == "abstract" and self.fields.text:
            return [name for names in self.fields.text.values() for name in names]
        if field != "any":
            return self._named("authors" if field == "author" else field)
        if self.fields.text is None:
            return [""]
        fitting = (
            names
            for code, names in self.fields.text.items()
            if not code or language in (None, language_code(code))
        )
        inside = tuple(f"{path}." for path in self.nested)
        authors = [name for name in self.fields.authors or () if not name.startswith(inside)]
        return [name for names in (self.fields.title or (), *fitting, authors) for name in names]

    def _named(self, role: str) -> Iterable[str]:
        return getattr(self.fields, role, None) or [role] * self.guesses_names

    def _in(self, fields: Iterable[str], values: list[str]) -> str:
        return self.either(f"{escaped(f)}:{v}" if f else v for f in fields for v in values)
