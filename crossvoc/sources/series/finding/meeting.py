"""How well each series meets one ask of a question: by its labels, or its place and dates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Mask, Places
from crossvoc.sources.observations import periods
from crossvoc.sources.series.finding.index import FREQUENCIES, YEARS, SeriesIndex
from crossvoc.sources.series.finding.lexicon import SAME, Sense
from crossvoc.sources.series.finding.question import Ask, Question
from crossvoc.sources.series.finding.senses import spellings

MIRRORED = 0.5  # for a place that is the partner where it was asked as the reporter
UNPLACED = 0.6  # for a series that names no place, and so may be of the one asked for
COARSER = 0.5  # for a yearly value where a month was asked


class Met(NamedTuple):
    topics: Floats
    """How well each topic has one of the senses."""
    words: Floats
    """How well each word of the lexicon stands for one."""


def by_labels(index: SeriesIndex, senses: Iterable[Sense]) -> Met:
    words = np.zeros(len(index.lexicon.words), np.float32)
    possible = [sense for sense in senses if all(map(len, sense.groups))]
    for weight, (group,) in (sense for sense in possible if len(sense.groups) == 1):
        words[group] = np.maximum(words[group], weight)
    held = np.flatnonzero(words)
    topics = index.topics_with(held, words[held])
    for weight, groups in (sense for sense in possible if len(sense.groups) > 1):
        if (found := _with_all(index, groups)).any():
            np.maximum(topics, weight * found, out=topics)
            at = np.concatenate(groups)
            words[at] = np.maximum(words[at], weight)
    return Met(topics, words)


def _with_all(index: SeriesIndex, groups: Sequence[Places]) -> Floats:
    """For each topic that has a word of every group, how well it has them on average."""
    found = np.array([index.topics_with(group, np.ones(len(group))) for group in groups])
    means: Floats = found.mean(axis=0) * found.all(axis=0)
    return means


def by_position(index: SeriesIndex, ask: Ask) -> Floats:
    """How well each series meets an asked place, period or frequency, from 0 to 1."""
    found = np.zeros(len(index), np.float32)
    if ask.sites:
        own, other = at_sites(index, ask.sites)[:: 1 if ask.role == "place" else -1]
        found[index.sites[0] < 0] = UNPLACED if ask.role == "place" else 0
        found[other], found[own] = MIRRORED, 1
    elif ask.role == "frequency":
        found[index.frequencies == FREQUENCIES.index(ask.value)] = 1
    elif ask.role == "period":
        first, last = int(ask.value[:4]), int(ask.value.split("/")[-1][:4])
        years = np.arange(max(first, YEARS.start), min(last + 1, YEARS.stop)) - YEARS.start
        found[index.years.indices[sparse.cells(index.years, years)[0]]] = 1
        found[index.frequencies > frequency_of(ask.value)] *= COARSER
    return found


def at_sites(index: SeriesIndex, sites: Sequence[int]) -> Mask:
    """Whether each series' place is one of these, and whether its partner is."""
    wanted = np.zeros(len(index.gazetteer.labels) + 1, bool)
    wanted[list(sites)] = True
    return np.take(wanted, index.sites)


def frequency_of(period: str) -> int:
    """The position of a period's frequency in `FREQUENCIES`, which begin with the highest."""
    return FREQUENCIES.index(periods.FREQUENCIES[periods.form(period)])


def exactly(index: SeriesIndex, question: Question, ask: Ask) -> Mask:
    """The series that meet an ask by a spelling, name or date, with no guess at the sense."""
    senses = (sense for sense in spellings(ask, question, index) if sense.weight >= SAME)
    found: Mask = (by_labels(index, senses).topics > 0)[index.topics]
    return found if ask.role == "word" else found | (by_position(index, ask) == 1)


def matches(index: SeriesIndex, question: Question) -> Mask:
    """The series that meet every ask exactly."""
    asks = [ask for ask in question.asks if ask.role != "relator"]
    found = np.full(len(index), bool(asks))
    for ask in asks:
        if not (found := found & exactly(index, question, ask)).any():
            break
    return found
