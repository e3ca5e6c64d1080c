"""The records that meet trees of operands, in the local index and in clusters."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from crossvoc.core_vectors.parallel import in_background
from crossvoc.core_vectors.sparse import Mask, Places
from crossvoc.federation.search.asking import NOT_ASKED
from crossvoc.federation.search.conditions import Conditions
from crossvoc.federation.store.members import Local, Member
from crossvoc.federation.store.snapshot import Snapshot
from crossvoc.sources.index.boolean import Clause, ClusterRows, HasPattern, HasTerm, evaluated
from crossvoc.sources.request import AllOf, Answer, AnyOf, Not, leaves, rewritten


class Sets(NamedTuple):
    masks: list[Mask]
    """For each tree and each local record, whether the record's work meets the tree."""
    chosen: Mask
    """The rows of the chosen sources, without those that a cluster did not answer for."""
    faults: Mapping[Member, Answer]


@dataclass(frozen=True, slots=True, eq=False)
class _ByWork:
    """Met by a work if any of its records meets the clause, so that the laws hold for works."""

    clause: Clause


def sets_of(
    conditions: Conditions,
    trees: Sequence[Any],
    members: Sequence[Member],
    silent: Container[str] = (),
) -> Sets:
    """Each cluster among `members` is asked once for all trees, unless it is named in `silent`."""
    snapshot, faults = conditions.snapshot, dict[Member, Answer]()
    made: dict[tuple[int, ...], _ByWork] = {}
    trees, chosen = [_by_work(conditions, tree, made) for tree in trees], snapshot.rows_of(members)
    if clustered := [member for member in snapshot.local.values() if member.cluster]:
        every = [leaf for operand in made.values() for leaf, _ in leaves(operand.clause)]
        asked = {m: m in members and m.profile.name not in silent for m in clustered}
        answers = [in_background(_found_in, snapshot, m, every, asked[m]) for m in clustered]
        listed: dict[int, Any] = {id(leaf): leaf for leaf in every}
        for member, answer in zip(clustered, answers, strict=True):
            found, answering, fault = answer.result()
            chosen[member.rows.start : member.rows.stop] &= answering
            if member in members and fault.status != "ok":
                faults[member] = fault
            for key, rows in found.items():
                listed[key] = ClusterRows(member.rows, rows, listed[key])
        trees = [
            rewritten(tree, lambda own: _ByWork(rewritten(own.clause, lambda n: listed[id(n)])))
            for tree in trees
        ]
    return Sets(_meeting(snapshot, trees), chosen, faults)


def _by_work(conditions: Conditions, tree: Any, made: dict[tuple[int, ...], _ByWork]) -> Any:
    """The same tree in the index's terms. Operands that are alternatives become one.

    `made` has, by the identities of their operands, the leaves that other trees have too.
    """
    if isinstance(tree, Not):
        return Not(_by_work(conditions, tree.part, made))
    if isinstance(tree, AllOf):
        return AllOf(tuple(_by_work(conditions, part, made) for part in tree.parts))
    parts = tree.parts if isinstance(tree, AnyOf) else (tree,)
    operands = tuple(part for part in parts if not isinstance(part, AllOf | AnyOf | Not))
    branches = (_by_work(conditions, p, made) for p in parts if isinstance(p, AllOf | AnyOf | Not))
    if (key := tuple(map(id, operands))) not in made:
        made[key] = _ByWork(conditions.for_index(AnyOf(operands)))
    own: Any = made[key]
    return AnyOf((own, *branches))


def _meeting(snapshot: Snapshot, trees: Sequence[Any]) -> list[Mask]:
    index = snapshot.index

    @lru_cache(len(trees))
    def met(leaf: _ByWork) -> Mask:
        found = index.boolean.matching(leaf.clause, index.inverted.postings)
        found &= snapshot.live_rows
        return index.works.spread(found)

    return [evaluated(tree, met, len(index.inverted)) for tree in trees]


def _found_in(
    snapshot: Snapshot, member: Local, every: Sequence[Any], is_asked: bool
) -> tuple[dict[int, Places], Mask, Answer]:
    """By the `id` of each leaf that a cluster decides, its rows; the rows answered for; the status.

    A record that the cluster does not answer for may still be the copy of one that is listed. The
    store decides for those, so that a work meets the same operands whichever sources answer.
    """
    from crossvoc.sources.servers.cluster_terms import question

    assert member.cluster
    boolean, space = snapshot.index.boolean, snapshot.model.matrices.space
    start, size = member.rows.start, len(member.rows)
    place = snapshot.index.sources.tolist().index(member.profile.name)
    questions = [
        (leaf, asking)
        for leaf in every
        if isinstance(leaf, HasTerm | HasPattern)
        and (asking := question(leaf, space, boolean.dictionary))
    ]
    answering, answer = np.full(size, is_asked), Answer(status="timeout", reason=NOT_ASKED)
    sets: list[Places] = [np.zeros(0, np.int32)] * len(questions)
    if is_asked:
        sets, answer, some = member.cluster.find([asking.query for _, asking in questions])
        answering = answering if some is None else np.isin(np.arange(size), some)
    shared = snapshot.index.works.shared - start
    copies = shared[(shared >= 0) & (shared < size)]
    copies, found = copies[~answering[copies]], {}
    for (leaf, asking), rows in zip(questions, sets, strict=True):
        if isinstance(leaf, HasPattern):
            unsure = copies if asking.is_exact else np.append(copies, rows)
            sure = unsure[boolean.occurring(leaf, member.tokens.select(unsure), place)]
            found[id(leaf)] = start + np.append(sure, rows if asking.is_exact else rows[:0])
        elif not len(copies):
            found[id(leaf)] = start + rows
    return found, answering, answer
