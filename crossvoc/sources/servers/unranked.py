"""Finding the best records of a server that cannot rank.

The first page of a wide OR is arbitrary. So the strongest terms are asked for one by one, those
with too many records are asked for together and in titles, and we rank what comes back.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from crossvoc.core_vectors import bm25
from crossvoc.core_vectors.parallel import in_background
from crossvoc.core_vectors.term_vector import Scheme, Term, language_of, text_scheme
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.index.entries import plain_text
from crossvoc.sources.record import Record
from crossvoc.sources.request import Candidate
from crossvoc.sources.servers.boolean import Dialect, UnsayableError
from crossvoc.sources.servers.http import DeadlineError, ServerError
from crossvoc.sources.servers.remote import Asked, RefusedError

# All of these trade what is found against the load on somebody else's server.
SEPARATE_TERMS = 8
COMBINED_TERMS = 4
TITLE_TERMS = 2
AT_ONCE = 4
SHORTEST_STEM = 5  # letters before a truncation; fewer begin too many other words


@dataclass
class Page:
    records: list[Record] = field(default_factory=list)
    total: int | None = None
    fault: ServerError | None = None
    """Why records are missing that should be here."""


@dataclass
class Gathering:
    """Collects the records of several queries."""

    dialect: Dialect
    fetch: Callable[[Sequence[str], int], Page]
    """The first so many records that meet all these clauses."""
    records: dict[str, Record] = field(default_factory=dict)
    faults: list[ServerError] = field(default_factory=list)
    _holders: dict[str, set[str]] = field(default_factory=dict)
    _totals: dict[str, int] = field(default_factory=dict)

    def add(self, page: Page, clauses: Sequence[str] = ()) -> None:
        self.records |= {record.id: record for record in page.records}
        self.faults += [page.fault] if page.fault else []
        for clause in clauses:
            self._holders.setdefault(clause, set()).update(record.id for record in page.records)
        if len(clauses) == 1 and page.total is not None:
            self._totals[clauses[0]] = page.total

    def ask_separately(self, asked: Sequence[Asked], depth: int) -> None:
        clauses, size = [text for _, text in asked], math.ceil(depth / 2)
        self._ask([[clause] for clause in clauses[:SEPARATE_TERMS]], size)
        common = [c for c in clauses if self._totals.get(c, 0) > size][:COMBINED_TERMS]
        together = [common[:count] for count in range(len(common), 2, -1)]
        together += map(list, combinations(common[:3], 2))
        for clause in common:
            if others := [c for c in clauses if c != clause and c not in common[:3]]:
                together.append([clause, self.dialect.either(others)])
        words = [term for term, text in asked if text in common and language_of(term.scheme)]
        with suppress(UnsayableError):
            together += [[self.dialect.term(term, "title")] for term in words[:TITLE_TERMS]]
        self._ask(together, size, optional=True)

    def ranked(self, asked: Sequence[Asked], matches: int) -> list[Candidate]:
        """BM25, with a term's rarity judged among the `matches` of the whole query."""
        bags = {id: _bag(record) for id, record in self.records.items()}
        mean_length = sum(bag.total() for bag in bags.values()) / max(len(bags), 1) or 1
        scores = dict.fromkeys(bags, 0.0)
        for term, clause in asked:
            counts = dict.fromkeys(self._holders.get(clause, ()), 1)  # perhaps in a field unseen
            counts |= {id: n for id, bag in bags.items() if (n := bag[term[:2]])}
            if " " in term.id and language_of(term.scheme):  # a whole query, which may be a title
                phrase = plain_text(term.id)
                counts |= {id: 2 for id, r in self.records.items() if phrase in plain_text(r.title)}
            known = self._totals.get(clause)
            share = known / max(matches, known) if known else (len(counts) + 1) / (len(bags) + 1)
            lengths = np.array([bags[id].total() for id in counts]) / mean_length
            gains = (
                term.weight
                * math.log(1 + 1 / share)
                * bm25.saturation(np.array([*counts.values()]), lengths)
            )
            for id, gain in zip(counts, gains.tolist(), strict=True):
                scores[id] += gain
        best = sorted(scores, key=lambda id: -scores[id])
        return [Candidate(id, scores[id], record=self.records[id]) for id in best]

    def _ask(self, queries: Sequence[Sequence[str]], size: int, optional: bool = False) -> None:
        """A server may refuse `optional` queries: they only narrow those it has answered."""
        if any(isinstance(fault, DeadlineError) for fault in self.faults):
            return

        def lane(first: int) -> Callable[[], list[Page]]:
            return lambda: [self._page(clauses, size) for clauses in queries[first::AT_ONCE]]

        lanes = [in_background(lane(first)) for first in range(min(AT_ONCE, len(queries)))]
        for at, clauses in enumerate(queries):
            page = lanes[at % AT_ONCE].result()[at // AT_ONCE]
            if not (optional and isinstance(page.fault, RefusedError)):
                self.add(page, clauses)

    def _page(self, clauses: Sequence[str], size: int) -> Page:
        try:
            return self.fetch(clauses, size)
        except ServerError as fault:
            return Page(fault=fault)


def with_truncations(dialect: Dialect, asked: Sequence[Asked]) -> list[Asked]:
    """The strongest words also truncated at their stems, for their inflections and compounds.

    The whole word stays, since some servers take the star for punctuation.
    """
    wider = [
        Asked(term, dialect.either([text, dialect.masked(f"{stem}*", "any")]))
        if len(stem := _written_stem(term)) >= SHORTEST_STEM
        else Asked(term, text)
        for term, text in asked[:SEPARATE_TERMS]
    ]
    return [*wider, *asked[SEPARATE_TERMS:]]


def _written_stem(term: Term) -> str:
    """As much of a word's spelling as its stem covers; "" for a code or a phrase.

    >>> _written_stem(Term("text:de", "fluchtling", spelling="flüchtlinge"))
    'flüchtling'
    """
    word = term.spelling or term.id
    return word[: len(term.id)] if language_of(term.scheme) and word.isalpha() else ""


def _bag(record: Record) -> Counter[tuple[Scheme, str]]:
    """The title counts twice."""
    texts = [*[(record.language, record.title)] * 2, *record.text.items()]
    words = [
        (text_scheme(code), stem) for code, text in texts for stem in analyzer(code).stems(text)
    ]
    return Counter(
        [*words, *((scheme, id) for scheme, ids in record.subjects.items() for id in ids)]
    )
