"""The mappings from one thesaurus to another, in the order in which they are worth a decision.

A mapping's priority is the number of searched records that a decision affects, times the doubt:
4p(1 - p) for a learned one of weight p, and for a curated one the share of records against it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Literal, NamedTuple, TypedDict, get_args

import numpy as np
from xxhash import xxh3_64_intdigest

from crossvoc.core_vectors.term_vector import Term
from crossvoc.core_vectors.text.analysis import fold
from crossvoc.federation.review.evidence import RecordCounts
from crossvoc.federation.review.mappings import Mappings, affected, basis_of
from crossvoc.federation.review.naming import Names
from crossvoc.federation.review.proposals import (
    Proposal,
    Proposer,
    curated_pairs,
    is_stated,
    relation_of,
)
from crossvoc.federation.review.results import Queue, Queued
from crossvoc.federation.store.snapshot import Snapshot
from crossvoc.files.errors import UsageError, suggestion
from crossvoc.thesauri.concordance import Link
from crossvoc.thesauri.thesaurus import Thesaurus
from crossvoc.transformers.graph import Pair

Standing = Literal["open", "accepted", "rejected", "decided", "all"]
Basis = Literal["learned", "curated"]

CONCEPTS = 1000  # whose learned mappings are worked out: about a second, and weeks of review
LEARNED, LEAST_WEIGHT = 3, 0.1  # for each concept, as in an export
# These say that whatever is about the source is about the target. "Narrow" says it of the way back.
IMPLYING = ("exact", "close", "broad")
UNCHECKED = 0.25  # the doubt in a curated mapping that no record speaks for or against


class QueueFilters(TypedDict, total=False):
    """The fields of `Selection`, as keyword arguments."""

    status: Standing
    basis: Basis | None
    text: str
    below: str | None
    min_affected: int
    part: tuple[int, int]
    concepts: int


@dataclass(frozen=True)
class Selection:
    """The filters of a queue."""

    status: Standing = "open"
    basis: Basis | None = None
    text: str = ""
    """Words that the source concept's label or notation must hold."""
    below: str | None = None
    """A concept: only it and those under it."""
    min_affected: int = 0
    part: tuple[int, int] = (1, 1)
    """(2, 3) is the second of three shares, for reviewers who work side by side."""
    concepts: int = CONCEPTS
    """Of those that pass the filters, so many of the most used get their learned mappings."""

    def __post_init__(self) -> None:
        for name, choices in ("status", get_args(Standing)), ("basis", get_args(Basis)):
            if (value := getattr(self, name)) is not None and value not in choices:
                raise UsageError(f'There is no {name} "{value}". {suggestion(value, choices)}')
        if not 1 <= self.part[0] <= self.part[1]:
            raise UsageError("Expected a part such as 2/3, the second of three.")
        if min(self.concepts, self.min_affected) < 0:
            raise UsageError("A number of concepts or records cannot be negative.")


class _QueueItem(NamedTuple):
    priority: float
    concept: Term
    proposal: Proposal
    affected: int
    basis: str


class _QueueItems:
    """The queue's entries for one pair of thesauri, cached for one build."""

    def __init__(self, snapshot: Snapshot, pair: Pair) -> None:
        self._snapshot, self._pair, self._mapper = snapshot, pair, snapshot.unreviewed_mapper()
        self._proposed: dict[str, list[_QueueItem]] = {}
        self._lock = Lock()

    def of(self, passes: Callable[[str], bool], concepts: int) -> tuple[list[_QueueItem], int]:
        """The entries of the concepts that pass, by priority; and how many were left out."""
        with self._lock:
            used = list(filter(passes, self._by_use))
            evidence, source = RecordCounts(self._snapshot), self._pair[0]
            new = [Term(source, id) for id in used[:concepts] if id not in self._proposed]
            found = Proposer(evidence, self._mapper, self._pair).of(new, LEARNED, LEAST_WEIGHT)
            for concept, own in zip(new, found, strict=True):
                self._proposed[concept.id] = [_prioritised(evidence, concept, each) for each in own]
            chosen = {id: own for id, own in self._curated.items() if passes(id)}
            chosen |= {id: self._proposed[id] for id in used[:concepts]}
        entries = (each for own in chosen.values() for each in own)
        ranked = sorted(entries, key=lambda e: (-e.priority, e.concept.id, e.proposal.target.id))
        return ranked, max(len(used) - concepts, 0)

    @cached_property
    def _curated(self) -> dict[str, list[_QueueItem]]:
        evidence = RecordCounts(self._snapshot)
        stated = Proposer(evidence, self._mapper, self._pair).curated(self._pair[1])
        return {
            id: [_prioritised(evidence, Term(self._pair[0], id), Proposal(term)) for term in own]
            for id, own in stated.items()
        }

    @cached_property
    def _by_use(self) -> list[str]:
        """The concepts that records have, or whose curated counterparts they have."""
        snapshot, (source, target) = self._snapshot, self._pair
        matrices, thesaurus = snapshot.model.matrices, snapshot.thesauri[source]
        space, proposer = matrices.space, Proposer(RecordCounts(snapshot), self._mapper, self._pair)
        ids = list(thesaurus.ids)
        columns = space.columns((source, id) for id in ids)
        starts = snapshot.index.inverted.postings.indptr
        uses = np.maximum(matrices.df[columns], starts[columns + 1] > starts[columns])
        if not matrices.both(source, source):
            places = {id: at for at, id in enumerate(ids)}
            for to in (to for one, to in curated_pairs(self._mapper) if one == source):
                for id, own in proposer.curated(to).items() if to != target else ():
                    if id in places:
                        uses[places[id]] += matrices.df[space.columns_of(own)].max(initial=0)
        order = np.argsort(-uses, kind="stable")
        return [ids[at] for at in order[~thesaurus.arrays["flags.deprecated"][order]].tolist()]


def _prioritised(evidence: RecordCounts, concept: Term, proposal: Proposal) -> _QueueItem:
    target = proposal.target
    records = affected(evidence, concept, proposal)
    of = evidence.with_scheme(concept, target.scheme)
    if not is_stated(target):
        doubt = 4 * min(target.weight, 1) * (1 - min(target.weight, 1))
    elif of and relation_of(target) in IMPLYING:
        doubt = (of - evidence.together_or_below(concept, target) + 2 * UNCHECKED) / (of + 2)
    else:
        doubt = UNCHECKED
    # The fraction orders those that affect no record here, though they may on a server.
    priority = (records + (of + 1) / (of + 100)) * doubt
    return _QueueItem(priority, concept, proposal, records, basis_of(target))


def _folded_names(thesaurus: Thesaurus) -> dict[str, str]:
    names = ((c.id, [c.notation, *map(" ".join, c.labels.values())]) for c in thesaurus)
    return {id: fold(" ".join(own) or id) for id, own in names}


class MappingQueue:
    """One queue under some filters, with the decisions as they stand."""

    def __init__(self, names: Names, source: str, target: str, selection: Selection) -> None:
        self._names, self._selection, self._mappings = names, selection, Mappings(names)
        self._pair = names.thesaurus(source), names.thesaurus(target)
        if self._pair[0] == self._pair[1]:
            raise UsageError("A queue needs two different thesauri.")
        snapshot, passes = names.snapshot, self._passes()
        kept = snapshot.once(("queue", self._pair), lambda: _QueueItems(snapshot, self._pair))
        entries, self._left_out = kept.of(passes, selection.concepts)
        known = {(each.concept.id, each.proposal.target.id) for each in entries}
        entries += [
            _prioritised(self._mappings.evidence, concept, Proposal(other))
            for concept, other in self._mappings.decided(self._pair[0])
            if other.scheme == self._pair[1]
            if (concept.id, other.id) not in known and passes(concept.id)
        ]
        self._entries = list(self._with_status(entries))

    def page(self, start: int, limit: int) -> Queue:
        if min(start, limit) < 0:
            raise UsageError("Neither the start nor the limit can be negative.")
        listed = [(at, each) for at, each in self._wanted() if at >= start]
        statuses = [status for *_, status in self._entries]
        return Queue(
            source=self._pair[0],
            target=self._pair[1],
            mappings=[
                Queued(**dict(self._mappings.shown(each.concept, each.proposal)), position=at)
                for at, each in listed[:limit]
            ],
            next=listed[limit][0] if len(listed) > limit else None,
            open=statuses.count("open"),
            accepted=statuses.count("accepted"),
            rejected=statuses.count("rejected"),
            concepts_left_out=self._left_out,
        )

    def links(self) -> list[Link]:
        return [self._mappings.link(e.concept, e.proposal.target) for _, e in self._wanted()]

    def _wanted(self) -> Iterator[tuple[int, _QueueItem]]:
        wanted = self._selection.status
        for at, each, status in self._entries:
            if wanted in (status, "all") or (wanted == "decided" and status != "open"):
                yield at, each

    def _with_status(self, entries: list[_QueueItem]) -> Iterator[tuple[int, _QueueItem, str]]:
        """The entries that pass all filters but `status`, each with its position and status."""
        selection, mappings = self._selection, self._mappings
        number, parts = selection.part
        for at, each in enumerate(entries):
            if (
                selection.basis in (None, each.basis)
                and each.affected >= selection.min_affected
                and xxh3_64_intdigest(each.concept.id.encode()) % parts == number - 1
                and mappings.stands(each.concept, each.proposal)
            ):
                link = mappings.decision(each.concept, each.proposal.target)
                status = "rejected" if link and link.rejected else "accepted" if link else "open"
                yield at, each, status

    def _passes(self) -> Callable[[str], bool]:
        """Whether a concept of the source meets the filters `below` and `text`."""
        names, source, selection = self._names, self._pair[0], self._selection
        thesaurus, words = names.snapshot.thesauri[source], fold(selection.text).split()
        allowed: set[str] | None = None
        if selection.below:
            top = names.term(source, selection.below).id
            allowed = {top, *thesaurus.descendants(top)}
        if words:
            written = names.snapshot.once(("names", source), lambda: _folded_names(thesaurus))
            found = (id for id, name in written.items() if all(word in name for word in words))
            allowed = set(found) if allowed is None else allowed.intersection(found)
        return (lambda _: True) if allowed is None else allowed.__contains__
