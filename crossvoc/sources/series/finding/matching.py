"""How well each series meets one clause of a question: by its labels, or its place and dates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Mask, Places
from crossvoc.files.patterns import regex
from crossvoc.sources.observations import periods
from crossvoc.sources.series.finding.expansion import spellings
from crossvoc.sources.series.finding.index import FREQUENCIES, YEARS, SeriesIndex
from crossvoc.sources.series.finding.lexicon import SAME, Expansion
from crossvoc.sources.series.finding.question import Clause, Question, Role

MIRRORED = 0.5  # for a place that is the partner where it was asked as the reporter
UNPLACED = 0.6  # for a series that names no place, and so may be of the one asked for
COARSER = 0.5  # for a yearly value where a month was asked

_FILLER = regex(r"(?i)latest|recent|figures|statistics|show|aktuelle[nrs]?|neueste[nrs]?")


class LabelMatch(NamedTuple):
    topics: Floats
    """How well each topic has one of the expansions."""
    words: Floats
    """How well each word of the lexicon stands for one."""


def by_labels(index: SeriesIndex, expansions: Iterable[Expansion]) -> LabelMatch:
    words = np.zeros(len(index.lexicon.words), np.float32)
    possible = [expansion for expansion in expansions if all(map(len, expansion.groups))]
    for weight, (group,) in (expansion for expansion in possible if len(expansion.groups) == 1):
        words[group] = np.maximum(words[group], weight)
    held = np.flatnonzero(words)
    topics = index.topics_with(held, words[held])
    for weight, groups in (expansion for expansion in possible if len(expansion.groups) > 1):
        if (found := _with_all(index, groups)).any():
            np.maximum(topics, weight * found, out=topics)
            at = np.concatenate(groups)
            words[at] = np.maximum(words[at], weight)
    return LabelMatch(topics, words)


def _with_all(index: SeriesIndex, groups: Sequence[Places]) -> Floats:
    """For each topic that has a word of every group, how well it has them on average."""
    found = np.array([index.topics_with(group, np.ones(len(group))) for group in groups])
    means: Floats = found.mean(axis=0) * found.all(axis=0)
    return means


def by_position(index: SeriesIndex, clause: Clause) -> Floats:
    """How well each series meets an asked place, period or frequency, from 0 to 1."""
    found = np.zeros(len(index), np.float32)
    if clause.sites:
        own, other = at_sites(index, clause.sites)[:: 1 if clause.role == "place" else -1]
        found[index.sites[0] < 0] = UNPLACED if clause.role == "place" else 0
        found[other], found[own] = MIRRORED, 1
    elif clause.role == "frequency":
        found[index.frequencies == FREQUENCIES.index(clause.value)] = 1
    elif clause.role == "period":
        first, last = int(clause.value[:4]), int(clause.value.split("/")[-1][:4])
        years = np.arange(max(first, YEARS.start), min(last + 1, YEARS.stop)) - YEARS.start
        found[index.years.indices[sparse.cells(index.years, years)[0]]] = 1
        found[index.frequencies > frequency_of(clause.value)] *= COARSER
    return found


def at_sites(index: SeriesIndex, sites: Sequence[int]) -> Mask:
    """Whether each series' place is one of these, and whether its partner is."""
    wanted = np.zeros(len(index.gazetteer.labels) + 1, bool)
    wanted[list(sites)] = True
    return np.take(wanted, index.sites)


def frequency_of(period: str) -> int:
    """The position of a period's frequency in `FREQUENCIES`, which begin with the highest."""
    return FREQUENCIES.index(periods.FREQUENCIES[periods.form(period)])


def exactly(index: SeriesIndex, question: Question, clause: Clause) -> Mask:
    """The series that meet a clause by a spelling, name or date, with no guess at the meaning."""
    expansions = (
        expansion for expansion in spellings(clause, question, index) if expansion.weight >= SAME
    )
    found: Mask = (by_labels(index, expansions).topics > 0)[index.topics]
    return found if clause.role == "word" else found | (by_position(index, clause) == 1)


def matches(index: SeriesIndex, question: Question) -> Mask:
    """The series that meet every clause exactly, or one of those that are compared."""
    needs: dict[Clause | Role, Mask] = {}
    for clause in (clause for clause in question.clauses if clause.role != "relator"):
        met = exactly(index, question, clause)
        if clause.role in ("place", "partner", "flow") and question.compares(clause.role):
            needs[clause.role] = met | needs.get(clause.role, met)
        elif met.any():
            needs[clause] = met
        elif not _FILLER.fullmatch(clause.text):
            return met
    found: Mask = np.all([*needs.values()], axis=0) if needs else np.zeros(len(index), bool)
    return found
