"""Inferred subjects as they stand after reviewers' decisions, which need no build."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.batch import counted
from crossvoc.core_vectors.sparse import Matrix, Places, Sparse
from crossvoc.core_vectors.term_vector import Term, language_of
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.federation.query.concepts import EQUIVALENT
from crossvoc.federation.ranking.signals import Revised
from crossvoc.sources.index.postings import InvertedIndex
from crossvoc.sources.record import Record
from crossvoc.transformers.decisions import Decisions, Key
from crossvoc.transformers.model import Model

# Of the records for one concept, the likeliest so many are inferred again, down to this
# probability. The others just lose it. Each takes up to a millisecond, once in a process.
INFERRED_AGAIN, LEAST_AGAIN = 300, 0.05
REMEMBERED = 4096  # concepts with rejected mappings, each with the rows that these change


class Reinference:
    """Infers a concept again for the records with a term that was rejected for it."""

    def __init__(self, model: Model, index: InvertedIndex, record: Callable[[int], Record]) -> None:
        self.space = model.matrices.space
        self._model, self._index, self._record = model, index, record
        self.affected = lru_cache(REMEMBERED)(self._affected)
        self.anew = lru_cache(REMEMBERED)(self._anew)

    def _affected(self, concept: Key, rejected: frozenset[Key]) -> Sparse:
        """The concept's inferred probabilities in the records that have a rejected term."""
        own, *others = (
            sparse.row(self._index.postings, column)
            for column in self.space.columns([concept, *rejected])
        )
        holders = [
            each.at if language_of(scheme) else each.at[each.values == 1]
            for each, (scheme, _) in zip(others, rejected, strict=True)
        ]
        return own.where((own.values < 1) & np.isin(own.at, np.concatenate(holders)))

    def _anew(self, concept: Key, rejected: frozenset[Key]) -> Sparse:
        """The same records, with their probabilities when those terms are hidden."""
        space, affected = self.space, self.affected(concept, rejected)
        again = affected.where(affected.values >= LEAST_AGAIN).strongest(INFERRED_AGAIN)
        if not len(again.at):
            return affected.times(0)
        columns = space.columns(rejected)
        shown = np.ones(space.width, np.float32)
        shown[np.append(columns, space.shared[columns])] = 0
        shown[sparse.summed(space.grams, Sparse.of(space.shared[columns])).at] = 0
        fields = counted(Tokens.of(map(self._record, again.at.tolist())), space)
        rows = {name: sparse.scale_columns(m, shown) for name, m in fields.items()}
        inferred = self._model.infer(self._model.matrices.batch(rows), concept[:1])
        anew = inferred[:, space.columns([concept])].toarray()[:, 0]
        return Sparse(
            affected.at, Sparse(again.at, np.minimum(anew, again.values)).get(affected.at)
        )


@dataclass(frozen=True)
class Revisions:
    """Changes to inferred probabilities. A verdict on a record overrules a rejected mapping."""

    again: Reinference
    decisions: Decisions
    verdicts: Mapping[Key, Sparse]
    """For a concept, the rows for which it is confirmed, with 1, or refused, with 0."""

    def of(self, concepts: Iterable[Term]) -> Revised:
        """The changed rows of each concept's column. Decisions pass on to its equivalents."""
        found: dict[int, Sparse] = {}
        for term in concepts if self.decisions or self.verdicts else ():
            own, *origins = _standing_for(term)
            refused = [
                each.where(each.values == 0)
                for each in filter(None, map(self.verdicts.get, origins))
            ]
            rejected = frozenset().union(*map(self.decisions.rejected_for, [own, *origins]))
            changes = [self.again.anew(own, rejected)] if rejected else []
            changes += [*refused, *([self.verdicts[own]] if own in self.verdicts else [])]
            if changes:
                found[self.again.space.column(term)] = _latest(changes)
        return found

    def refusing(self, concepts: Iterable[Term]) -> Revised:
        """For each concept's column, 1 in the rows for which it was refused."""
        return {
            self.again.space.column(term): Sparse(own.at, 1 - own.values)
            for term in concepts
            if (own := self.verdicts.get(term[:2]))
        }

    def applied(self, inferred: Matrix, rows: Places, span: range) -> Matrix:
        """`inferred`, which has these ascending rows, as revised in the columns of `span`."""
        keys = list({*self.verdicts, *self.decisions.with_rejections()})
        used, changes = set(sparse.unique(inferred.indices).tolist()), list[Places]()
        values = []
        for key, column in zip(keys, self.again.space.columns(keys).tolist(), strict=True):
            own = [self.verdicts[key]] if key in self.verdicts else []
            rejected = frozenset(self.decisions.rejected_for(key) if column in used else ())
            if rejected and np.isin(self.again.affected(key, rejected).at, rows).any():
                own.insert(0, self.again.anew(key, rejected))
            if own and column in span:
                changed = _latest(own)
                changed = changed.where(np.isin(changed.at, rows))
                at = rows.searchsorted(changed.at)
                changes.append(np.array([at, np.full(len(at), column)]))
                values.append(changed.values)
        if not changes:
            return inferred
        at, columns = np.hstack(changes)
        old = inferred * sparse.matrix(at, columns, 1, inferred.shape)
        return (inferred - old) + sparse.matrix(at, columns, np.concatenate(values), inferred.shape)


def _standing_for(term: Term) -> Iterator[Key]:
    """The concept, and those of the query that it was reached from as their equivalent."""
    yield term[:2]
    while term.origin and term.relation in EQUIVALENT and not language_of(term.origin.scheme):
        term = term.origin
        yield term[:2]


def _latest(changes: list[Sparse]) -> Sparse:
    """For each row, its value in the last of these that has it."""
    at, values = map(np.concatenate, zip(*reversed(changes), strict=True))
    rows, first = np.unique(at, return_index=True)
    return Sparse(rows, values[first])
