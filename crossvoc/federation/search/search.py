"""The search path: parse, interpret, match, rank. `page.py` shows a page of the ranking."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Mask, Places
from crossvoc.federation.query import Query
from crossvoc.federation.search.matching import match
from crossvoc.federation.search.options import Options
from crossvoc.federation.search.plan import QueryPlan, interpret, interpret_record
from crossvoc.federation.search.result_set import ResultSet
from crossvoc.federation.search.scoring import NOT_RELEVANT, Scored, score
from crossvoc.federation.search.sorting import in_order
from crossvoc.federation.store.snapshot import Snapshot


@dataclass(frozen=True)
class Ranking:
    """All that a search found. Records are read only when a page of it is shown."""

    text: str
    plan: QueryPlan
    found: ResultSet
    scored: Scored

    @cached_property
    def listed(self) -> Mask:
        """For each row, whether its work is listed by it."""
        return self.scored.scores > 0

    def __len__(self) -> int:
        return int(np.count_nonzero(self.listed))

    def rows(self, count: int, sort: str = "relevance") -> Places:
        """One row for each of the first works. Only matches are sorted; the related ones follow."""
        scores = self.scored.scores
        if sort == "relevance":
            return sparse.top(scores, count)
        sortable = self.found.matches & (scores > NOT_RELEVANT)
        first = in_order(self.found, sortable, scores, sort, count)
        return np.append(first, sparse.top(scores * ~sortable, count - len(first)))


def search(
    snapshot: Snapshot, text: str, query: Query, options: Options, silent: Container[str] = ()
) -> Ranking:
    """`query` is what `text` was parsed into."""
    plan = interpret(snapshot, query, options)
    found = match(snapshot, plan, options, silent)
    return Ranking(text, plan, found, score(snapshot, text, plan, found, options))


def totals(snapshot: Snapshot, query: Query, options: Options, cuts: Iterable[float]) -> list[int]:
    """The number of matches for each least probability. Nothing is ranked."""
    plan, counted = interpret(snapshot, query, options), options.but(related=False, explain=False)
    return [match(snapshot, plan, counted.but(min_probability=cut)).total for cut in cuts]


def like(snapshot: Snapshot, source: str, id: str, options: Options) -> Ranking:
    """The same path with a record as the query. All that it finds are matches, but its own work."""
    plan, holder = interpret_record(snapshot, source, id, options), snapshot.member(source)
    found = match(snapshot, plan, options)
    own = snapshot.local[source].rows_of(id) if source in snapshot.local else []
    own += [row for row in found.rows_of(holder) if row >= found.local_rows and found.id(row) == id]
    allowed = found.allowed.copy()
    allowed[[row for each in own for row in found.works.rows(each)]] = False
    found = replace(found, allowed=allowed)
    scored = score(snapshot, "", plan, found, options.but(related=True))
    found = replace(found, matches=found.works.spread(scored.scores > 0) & allowed)
    return Ranking(plan.query.text, plan, found, scored)
