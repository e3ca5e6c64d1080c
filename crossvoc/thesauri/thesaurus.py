"""A thesaurus kept as arrays: it opens at once, and looks up in microseconds, at any size."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import islice
from typing import Literal, NamedTuple, Self, cast

import numpy as np

from crossvoc.core_vectors.term_vector import Relation, Scheme
from crossvoc.core_vectors.vocabulary import Strings, Vocabulary
from crossvoc.files.arrays import Arrays, nest, part
from crossvoc.files.codes import restored
from crossvoc.files.patterns import regex
from crossvoc.thesauri.concept import Concept
from crossvoc.thesauri.concordance import Concordance, Link
from crossvoc.thesauri.index import Index
from crossvoc.thesauri.notations import Classification
from crossvoc.thesauri.packing import HIDDEN, PREFERRED, pack

__all__ = ["Concept", "Match", "Thesauri", "Thesaurus"]

FINDS_KEPT = 64  # a query looks its words up to rank by, and again to match by
COMPLETION_WINDOW = 2000  # labels looked at for one prefix: a wider choice against a slower answer

_TREE_NUMBER = regex(r"^[A-Z][0-9]{2}(?:\.[0-9]+)*$", re.MULTILINE)

Rejection = tuple[str, Scheme, str]
"""A concept, and the scheme and concept to which a concordance says that it does not lead."""


class Match(NamedTuple):
    """A concept, and which of its names a text is."""

    id: str
    kind: Literal["id", "notation", "preferred", "other"]
    language: str = ""


class Thesaurus:
    """The concepts of one scheme.

    >>> bk = Thesaurus.of("bk", [Concept("56.30", "56.30", {"de": ("Wasserbau",)})])
    >>> bk.resolve("WASSERBAU--Geschichte."), bk.resolve("56.3")
    (('56.30',), ('56.30',))
    """

    def __init__(self, scheme: Scheme, arrays: Arrays) -> None:
        self.scheme, self.arrays = scheme, arrays
        self.ids = Vocabulary(part(arrays, "ids"))
        self._index = Index(scheme, arrays)
        self._view, self._notations = self._index.view, self._index.notations
        self._labels = self._index.labels
        self._aliases = Strings(part(arrays, "aliases"))
        self._matches = Strings(part(arrays, "matches"))
        self._languages = list(Strings(part(arrays, "labels.codes")))
        self._found = lru_cache(FINDS_KEPT)(self._find)

    @classmethod
    def of(cls, scheme: Scheme, concepts: Iterable[Concept]) -> Self:
        return cls(scheme, pack(scheme, list({c.id: c for c in concepts}.values())))

    def __reduce__(self) -> tuple[type[Self], tuple[Scheme, Arrays]]:
        """Lets a thesaurus go to a worker process, which memory views cannot."""
        return type(self), (self.scheme, self.arrays)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Concept]:
        return self.concepts(0, len(self))

    def concepts(self, start: int, stop: int) -> Iterator[Concept]:
        """Those in a run of places."""
        return map(self._concept, range(len(self))[start:stop])

    def __contains__(self, id: str) -> bool:
        return bool(self._index.by_id(id))

    def __getitem__(self, id: str) -> Concept:
        for row in self._index.by_id(id):
            return self._concept(row)
        raise KeyError(id)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """The languages of the labels, commonest first. English leads among equals."""
        counts = dict(zip(self._languages, self._view["labels.counts"], strict=True))
        return tuple(sorted(counts, key=lambda language: (-counts[language], language != "en")))

    @property
    def classification(self) -> Classification | None:
        """The rules of its notation, if it is one that carries the hierarchy in itself."""
        return self._index.classification

    def label(self, id: str, language: str = "") -> str:
        """The preferred label in `language`, else in the commonest that has one, else "".

        Where it is the notation and another label put together, as in STW, it is that other one.
        """
        kinds, languages = self._view["labels.kinds"], self._view["labels.languages"]
        rows = self._index.by_id(id)
        preferred = {
            self._languages[languages[at]]: at
            for row in rows
            for at in self._labels_of(row)
            if kinds[at] == PREFERRED
        }
        if not preferred:
            return ""
        if language not in preferred:
            language = next(known for known in self.languages if known in preferred)
        label, row = self._labels[preferred[language]], rows[0]
        bare = label.removeprefix(f"{self._notations[row]} ")
        known = bare != label and bare in map(self._labels.__getitem__, self._labels_of(row))
        return bare if known else label

    def notation(self, id: str) -> str:
        return "".join(self._notations[row] for row in self._index.by_id(id))

    def broader(self, id: str) -> tuple[str, ...]:
        return self._neighbours("broader", id)

    def narrower(self, id: str) -> tuple[str, ...]:
        return self._neighbours("narrower", id)

    def related(self, id: str) -> tuple[str, ...]:
        return self._neighbours("related", id)

    def hierarchy(self) -> list[tuple[str, str]]:
        """Each concept with each one directly above it."""
        below = np.arange(len(self)).repeat(np.diff(self.arrays["broader.starts"]))
        return list(zip(*map(self.ids.taken, (below, self.arrays["broader.places"])), strict=True))

    def top_concepts(self) -> tuple[str, ...]:
        """The concepts in use that have no broader one. Those with narrower ones come first."""
        above, below = (np.diff(self.arrays[f"{to}.starts"]) for to in ("broader", "narrower"))
        tops = np.flatnonzero((above == 0) & ~self.arrays["flags.deprecated"])
        return self._ids(tops[np.argsort(below[tops] == 0, kind="stable")].tolist())

    def descendants(self, id: str, limit: int | None = None) -> tuple[str, ...]:
        """The ids of all narrower concepts, nearest first; never its own, even on a cycle.

        In MeSH that is what lies below the concept's own tree numbers: a descriptor that stands
        in several trees brings along only its children in this one.
        """
        start = self._index.by_id(id)
        trees = tuple(f"{n}." for at in start if "mesh" in id for n in self._tree_numbers(at))

        def is_below(row: int) -> bool:
            numbers = self._tree_numbers(row)
            return not numbers or any(number.startswith(trees) for number in numbers)

        below = self._index.walk("narrower", start, is_below if trees else None)
        return self._ids(islice(below, limit))

    def rejections(self) -> list[Rejection]:
        stored = part(self.arrays, "rejections")
        return [tuple(json.loads(line)) for line in Strings(stored)] if stored else []

    def rejecting(self, rejections: Iterable[Rejection]) -> Self:
        """The same thesaurus with these `rejections`."""
        stored = nest(rejections=Strings.of(list(map(json.dumps, rejections))).arrays)
        return type(self)(self.scheme, {**self.arrays, **stored})

    def matches(self) -> Iterator[tuple[str, Relation, str]]:
        """The mappings that the thesaurus itself states: id, relation, and the other's URI."""
        for row in np.flatnonzero(np.diff(self.arrays["matches.ends"])).tolist():
            for relation, uri in self._matches_of(row):
                yield self.ids[row], relation, uri

    def find(self, text: str) -> tuple[Match, ...]:
        """The concepts whose URI, notation or whole label `text` is, in any letter case.

        A deprecated concept gives way to its replacements.
        """
        return self._found(text.strip())

    def _find(self, text: str) -> tuple[Match, ...]:
        found = [(row, Match("", "id")) for row in self._index.by_uri(text)]
        coded = self._index.exact_code(text)
        found += [(row, Match("", "notation")) for row in coded]
        owners, kinds = self._view["labels.owners"], self._view["labels.kinds"]
        for at in sorted(self._index.by_label(text), key=kinds.__getitem__):
            language = self._languages[self._view["labels.languages"][at]]
            match = Match("", "preferred" if kinds[at] == PREFERRED else "other", language)
            found.append((owners[at], match))
        matches = (match._replace(id=id) for row, match in found for id in self._current_ids(row))
        return tuple(dict.fromkeys(matches))

    def resolve(self, written: str) -> tuple[str, ...]:
        """What a subject means, as catalogues and agencies write it; () if unknown or ambiguous.

        Subdivisions that the thesaurus lacks are passed over, and so are a spreadsheet's marks.
        Several ids come only from a deprecated concept with several replacements.
        """
        readings = self.readings(written) or self._readings(self._index.by_main_heading(written))
        if not readings and (code := restored(written, is_float=True)) and code != written:
            readings = self.readings(code)
        return readings[0] if len(readings) == 1 else ()

    def nearest(self, written: str) -> tuple[str, ...]:
        """As `resolve`, but a class that the thesaurus lacks gives the nearest ones above it."""
        if (ids := self.resolve(written)) or not self.classification:
            return ids
        parents = self.classification.parents(written.strip()) or ()
        return tuple(dict.fromkeys(id for code in parents for id in self.nearest(code)))

    def readings(self, written: str) -> list[tuple[str, ...]]:
        """All that `written` as a whole could mean equally well: several if it is ambiguous."""
        rows = self._index.by_id(written)
        if rows and not self._index.linked("replaced_by", rows[0]):
            return [(written,)]
        return self._readings(rows or self._index.by_subject(written.strip()))

    def complete(self, prefix: str, language: str = "", limit: int = 10) -> list[tuple[str, str]]:
        """Id and label where a label starts with `prefix`: `language` first, then short ones."""
        ranked = []
        for at in islice(self._index.labels_starting(prefix), COMPLETION_WINDOW):
            label = self._labels[at]
            foreign = self._languages[self._view["labels.languages"][at]] != language
            ranked.append((foreign, len(label), self._view["labels.kinds"][at], label, at))
        found: dict[str, str] = {}
        for *_, label, at in sorted(ranked):
            if len(found) >= limit:
                break
            for id in self._current_ids(self._view["labels.owners"][at]):
                found.setdefault(id, label)
        return list(found.items())[:limit]

    def truncated(self, prefix: str, limit: int | None = None) -> tuple[str, ...]:
        """The concepts whose notation starts with `prefix` or, failing that, whose label does."""
        owners = self._view["labels.owners"]
        labelled = (owners[at] for at in self._index.labels_starting(prefix))
        rows = self._index.codes_starting(prefix) or labelled
        found: dict[str, None] = {}
        for row in rows:
            found.update(dict.fromkeys(self._current_ids(row)))
            if limit is not None and len(found) >= limit:
                break
        return tuple(found)[:limit]

    def _tree_numbers(self, row: int) -> list[str]:
        return _TREE_NUMBER.findall(self._aliases[row])

    def _readings(self, rows: Iterable[int]) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(map(self._current_ids, rows)))

    def _neighbours(self, link: str, id: str) -> tuple[str, ...]:
        return self._ids(to for at in self._index.by_id(id) for to in self._index.linked(link, at))

    def _current_ids(self, row: int) -> tuple[str, ...]:
        """The concept, or whatever replaced it in the end."""
        if not self._index.linked("replaced_by", row):
            return (self.ids[row],)
        later = self._index.walk("replaced_by", [row])
        return self._ids([at for at in later if not self._index.linked("replaced_by", at)] or [row])

    def _ids(self, rows: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(self.ids.__getitem__, rows))

    def _labels_of(self, row: int) -> range:
        starts = self._view["labels.starts"]
        return range(starts[row], starts[row + 1])

    def _matches_of(self, row: int) -> tuple[tuple[Relation, str], ...]:
        lines = (line.partition(" ") for line in self._matches[row].splitlines())
        return tuple((cast(Relation, relation), uri) for relation, _, uri in lines)

    def _concept(self, row: int) -> Concept:
        labels: dict[str, tuple[str, ...]] = {}
        hidden: dict[str, tuple[str, ...]] = {}
        for at in self._labels_of(row):
            into = hidden if self._view["labels.kinds"][at] == HIDDEN else labels
            language = self._languages[self._view["labels.languages"][at]]
            into[language] = (*into.get(language, ()), self._labels[at])
        return Concept(
            self.ids[row],
            self._notations[row],
            labels,
            hidden,
            broader=self._ids(self._index.linked("broader", row)),
            related=self._ids(self._index.linked("related", row)),
            deprecated=bool(self._view["flags.deprecated"][row]),
            replaced_by=self._ids(self._index.linked("replaced_by", row)),
            aliases=tuple(filter(None, self._aliases[row].split("\n"))),
            matches=self._matches_of(row),
        )


class Thesauri(Mapping[Scheme, Thesaurus]):
    """All the thesauri of a federation and, during a build, its concordances."""

    def __init__(
        self, thesauri: Iterable[Thesaurus] = (), concordances: Iterable[Concordance] = ()
    ) -> None:
        self._by_scheme = {thesaurus.scheme: thesaurus for thesaurus in thesauri}
        self.concordances = tuple(concordances)

    def rejections(self) -> list[Link]:
        """The pairs that concordances deny. Like a reviewer's rejections, they bind all methods."""
        pairs = [(s, *rejection) for s, each in self.items() for rejection in each.rejections()]
        return [Link(s, id, "", None, to, other, "", rejected=True) for s, id, to, other in pairs]

    def __getitem__(self, scheme: Scheme) -> Thesaurus:
        return self._by_scheme[scheme]

    def __iter__(self) -> Iterator[Scheme]:
        return iter(self._by_scheme)

    def __len__(self) -> int:
        return len(self._by_scheme)
