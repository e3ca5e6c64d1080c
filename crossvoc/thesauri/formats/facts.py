"""What files say about concepts, gathered in any order and then put together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum, auto
from typing import cast

from crossvoc.core_vectors.term_vector import Relation
from crossvoc.core_vectors.text.languages import language_code
from crossvoc.files.errors import Notes, Place
from crossvoc.thesauri.spelling import is_uri
from crossvoc.thesauri.thesaurus import Concept, Thesaurus

BLANK = "_:"
"""What the id of an RDF node without a URI starts with."""
_NO_LANGUAGE = {"", "und", "zxx", "mul", "none", "-"}


class Fact(IntEnum):
    """Labels come first, in the order in which they are preferred."""

    PREFERRED = auto()
    NAME = auto()  # a plain label, which stands in where there is no preferred one
    OTHER = auto()
    HIDDEN = auto()
    NOTATION = auto()
    IDENTIFIER = auto()  # stands in where there is no notation
    ALIAS = auto()
    BROADER = auto()
    ANCESTOR = auto()  # broader, at any distance
    RELATED = auto()
    REPLACED_BY = auto()
    DEPRECATED = auto()
    MATCH = auto()


Entry = tuple[Fact, str, str]
"""A fact, its value, and the language of a label or the relation of a match."""


class Facts:
    def __init__(self, language: str, notes: Notes) -> None:
        """`language` is for labels that state none."""
        self.language, self.notes = language_code(language), notes
        self.about: defaultdict[str, list[Entry]] = defaultdict(list)
        self.declared: dict[str, Place] = {}
        """The ids that are known to be concepts, in order."""
        self._noted: set[tuple[str, str]] = set()

    def note_once(self, kind: str, place: Place, detail: str) -> None:
        if (kind, detail) not in self._noted:
            self._noted.add((kind, detail))
            self.notes.add(kind, place, detail)

    def declare(self, id: str, place: Place) -> None:
        self.declared.setdefault(id, place)

    def add(self, id: str, fact: Fact, value: str = "true", detail: str = "") -> None:
        if value := " ".join(value.split()):
            self.about[id].append((fact, value, detail))

    def concepts(self) -> list[Concept]:
        """Uses up the facts, so that they and the concepts are never both in memory whole."""
        self._nearest_ancestors()
        names = {id: self._name(id) for id in self.declared if id.startswith(BLANK)}
        concepts = [self._concept(id, names) for id in self.declared]
        self.declared.update({name: self.declared[id] for id, name in names.items()})
        children = {name: self._values(name, Fact.BROADER) for name in self.about}
        self.about.clear()
        return self._linked(concepts, children)

    def _values(self, id: str, fact: Fact) -> list[str]:
        return [value for kind, value, _ in self.about.get(id, ()) if kind == fact]

    def _name(self, id: str) -> str:
        return [*self._values(id, Fact.NOTATION), *self._values(id, Fact.PREFERRED), id][0]

    def _nearest_ancestors(self) -> None:
        """Where only ancestors are stated, those that lie above no other one are the parents."""
        above = {id: found for id in self.about if (found := self._values(id, Fact.ANCESTOR))}
        for id, ancestors in above.items():
            if not self._values(id, Fact.BROADER):
                further = {far for near in ancestors if near != id for far in above.get(near, ())}
                self.about[id] += [(Fact.BROADER, a, "") for a in ancestors if a not in further]

    def _concept(self, id: str, names: dict[str, str]) -> Concept:
        labels: list[Entry] = []
        grouped: defaultdict[Fact, list[str]] = defaultdict(list)
        matches = []
        for entry in dict.fromkeys(self.about.pop(id, ())):
            fact, value, detail = entry
            if fact <= Fact.HIDDEN:
                labels.append(entry)
            elif fact == Fact.MATCH:
                matches.append((cast(Relation, detail), value))
            elif fact < Fact.BROADER or value != id:
                grouped[fact].append(names.get(value, value))
        values = {fact: tuple(found) for fact, found in grouped.items()}
        codes = values.get(Fact.NOTATION) or values.get(Fact.IDENTIFIER, ("",))
        shown, hidden = self._by_language(labels)
        return Concept(
            names.get(id, id),
            codes[0],
            shown,
            hidden,
            broader=values.get(Fact.BROADER, ()),
            related=values.get(Fact.RELATED, ()),
            deprecated=Fact.DEPRECATED in values or Fact.REPLACED_BY in values,
            replaced_by=values.get(Fact.REPLACED_BY, ()),
            aliases=codes[1:] + values.get(Fact.ALIAS, ()),
            matches=tuple(matches),
        )

    def _by_language(self, labels: list[Entry]) -> list[dict[str, tuple[str, ...]]]:
        """The shown labels and the hidden ones. Where en and en-GB fall together, en leads."""
        found: tuple[dict[str, list[str]], ...] = ({}, {})
        seen = set()
        for fact, text, tag in sorted(labels, key=lambda e: (e[0], len(e[2]) or 99)):
            language = self.language if tag in _NO_LANGUAGE else language_code(tag)
            if (language, text) not in seen:
                seen.add((language, text))
                found[fact == Fact.HIDDEN].setdefault(language, []).append(text)
        return [{language: tuple(texts) for language, texts in f.items()} for f in found]

    def _linked(self, concepts: list[Concept], children: dict[str, list[str]]) -> list[Concept]:
        """Links may name a concept by its notation or label. Those that lead nowhere are noted.

        `children` has the parents of the concepts that are only named as narrower ones.
        """
        loose = [link for concept in concepts for link in self._loose(concept)]
        loose += [name for name, parents in children.items() if parents]
        thesaurus = Thesaurus.of("", () if all(map(is_uri, loose)) else concepts)
        adopted: defaultdict[str, list[str]] = defaultdict(list)
        for name, parents in children.items():
            for parent in filter(self.declared.__contains__, parents):
                for id in self._ids(parent, [name], thesaurus):
                    adopted[id].append(parent)
        for at, concept in enumerate(concepts):
            if concept.id in adopted or any(self._loose(concept)):
                broader = [*concept.broader, *adopted.get(concept.id, ())]
                concepts[at] = replace(
                    concept,
                    broader=self._ids(concept.id, broader, thesaurus),
                    related=self._ids(concept.id, concept.related, thesaurus),
                    replaced_by=self._ids(concept.id, concept.replaced_by, thesaurus),
                )
        return concepts

    def _loose(self, concept: Concept) -> Iterator[str]:
        links = concept.broader + concept.related + concept.replaced_by
        return (link for link in links if link not in self.declared)

    def _ids(self, id: str, links: Iterable[str], thesaurus: Thesaurus) -> tuple[str, ...]:
        found: list[str] = []
        for link in links:
            ids = (link,) if link in self.declared else thesaurus.resolve(link)
            if not ids:
                self.notes.add("links to concepts outside the thesaurus", self.declared[id], link)
            found += ids or [link]
        return tuple(other for other in dict.fromkeys(found) if other != id)
