"""Groups the records that are one work, inside a source and across sources.

Only records that share a key are compared: a title, a main title or an identifier. A record that
fits two different works joins neither, since a false merge hides a work and a missed one does not.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from crossvoc.federation.same_work import (
    ComparedFields,
    MatchedBy,
    compared_fields,
    contradict,
    item_identifiers,
    letters,
    link,
    title_proper,
)
from crossvoc.sources.record import Record

WIDTH = 7  # two titles and the first five identifiers; more would make every record's row longer
MAX_BLOCK = 48  # so many records are compared pair by pair; more are first split by year and author
MAX_CLUSTER = 8 * MAX_BLOCK  # so many linked records are no longer taken for one work
CACHED = 50_000  # descriptions, of about 1 kB each

Pair = tuple[int, int]
WorkOfRow = dict[int, tuple[int, ...]]
"""For each row, the rows of its work."""
Describe = Callable[[int], ComparedFields]

_SPLITS: tuple[Callable[[ComparedFields], Hashable], ...] = (
    lambda each: (each.year, each.surname),
    lambda each: (each.title, each.place),
    lambda each: (tuple(sorted(each.authors[0])) if each.authors else (), each.identifiers),
)


def work_keys(record: Record) -> list[int]:
    """A record's WIDTH blocking keys, 0 for none. Records of one work share at least one."""
    if record.series or record.part_of:
        return [0] * WIDTH
    main = title_proper(record.title)
    names = [letters(record.title), letters(main) if main != record.title else ""]
    names += item_identifiers(record)
    keys = [xxh3_64_intdigest(name.encode(errors="replace")) if name else 0 for name in names]
    return (keys + [0] * WIDTH)[:WIDTH]


def work_numbers(
    keys: NDArray[np.uint64],
    record: Callable[[int], Record],
    source: Callable[[int], int | None] = lambda _: None,
) -> NDArray[np.int32]:
    """For each row of `work_keys`, the lowest row of its work.

    `record` gives a row's record, and `source` the number of its source. They are called only for
    rows that share a key.
    """
    describe = lru_cache(CACHED)(lambda row: compared_fields(record(row), source(row)))
    links: dict[Pair, MatchedBy] = {}
    merged: list[Sequence[int]] = []
    for block in _sharing_a_key(keys):
        descriptions = {row: describe(row) for row in block}
        if len(block) > MAX_BLOCK:
            merged += _set_copies_aside(descriptions)
        links |= _links(descriptions, len(block) > MAX_BLOCK)
    for rows in _connected(links):
        if len(rows) <= MAX_CLUSTER:
            merged += [rows] if len(rows) == 2 else _works(rows, links, describe)
    numbers = np.arange(len(keys), dtype=np.int32)
    for rows in _connected(merged):
        numbers[rows] = rows[0]
    return numbers


def _sharing_a_key(keys: NDArray[np.uint64]) -> Iterator[tuple[int, ...]]:
    """The blocks: each set of several rows that have some key in common, once."""
    keys = keys.reshape(-1, WIDTH)
    rows, values = np.nonzero(keys)[0], keys[keys != 0]
    order = np.argsort(values, kind="stable")
    _, starts, counts = np.unique(values[order], return_index=True, return_counts=True)
    spans = zip(starts[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True)
    blocks = {tuple(dict.fromkeys(rows[order[at : at + n]].tolist())) for at, n in spans}
    return (block for block in sorted(blocks) if len(block) > 1)


def _set_copies_aside(descriptions: dict[int, ComparedFields]) -> Iterator[list[int]]:
    """The sets of exact copies. Only the first of each stays in `descriptions`."""
    for copies in _split(descriptions, lambda each: each._replace(source=None)):
        first = next(iter(copies.values()))
        if link(first, first, generic=True):
            yield list(copies)
            for row in list(copies)[1:]:
                del descriptions[row]


def _links(
    block: dict[int, ComparedFields], oversized: bool, splits: int = 0
) -> dict[Pair, MatchedBy]:
    """The linked pairs of a block, in time that grows as its size."""
    if len(block) > MAX_BLOCK:
        parts = _split(block, _SPLITS[splits]) if splits < len(_SPLITS) else []
        return {
            pair: kind for part in parts for pair, kind in _links(part, True, splits + 1).items()
        }
    # A title that recurs in other years is that of a serial, a column or several books.
    generic = oversized or len({each.year for each in block.values() if each.year}) > 1
    pairs = combinations(block, 2)
    return {(a, b): kind for a, b in pairs if (kind := link(block[a], block[b], generic=generic))}


def _split(
    block: dict[int, ComparedFields], key: Callable[[ComparedFields], Hashable]
) -> list[dict[int, ComparedFields]]:
    parts: dict[Hashable, dict[int, ComparedFields]] = defaultdict(dict)
    for row, description in block.items():
        parts[key(description)][row] = description
    return [part for part in parts.values() if len(part) > 1]


def _works(
    rows: list[int], links: dict[Pair, MatchedBy], describe: Describe
) -> set[tuple[int, ...]]:
    """Splits linked rows into works that hold no contradiction. Identifiers decide first."""
    work: WorkOfRow = {row: (row,) for row in rows}
    for kind in MatchedBy:
        pairs = [pair for pair in combinations(rows, 2) if pair in links and links[pair] <= kind]
        apart: dict[int, set[int]] = defaultdict(set)
        for a, b in combinations(rows, 2) if pairs else ():
            # Copies that identifiers tie together may be dated differently.
            first = describe(a) if kind is MatchedBy.TITLE else describe(a)._replace(year=None)
            if (a, b) not in links and work[a] != work[b] and contradict(first, describe(b)):
                apart[a].add(b)
                apart[b].add(a)
        _join(work, pairs, apart)
    return {each for each in work.values() if len(each) > 1}


def _join(work: WorkOfRow, pairs: list[Pair], apart: dict[int, set[int]]) -> None:
    """Joins the works of each pair, but none that fits two rows which must stay apart."""

    def clash(some: Collection[int], others: Collection[int]) -> bool:
        return any(not apart[row].isdisjoint(others) for row in some)

    pairs = [(a, b) for a, b in pairs if work[a] != work[b] and not clash(work[a], work[b])]
    fitting: dict[tuple[int, ...], set[int]] = defaultdict(set)
    for a, b in pairs:
        fitting[work[a]].update(work[b])
        fitting[work[b]].update(work[a])
    torn = {row for own, others in fitting.items() if clash(others, others) for row in own}
    for a, b in pairs:
        if work[a] != work[b] and torn.isdisjoint((a, b)) and not clash(work[a], work[b]):
            joined = work[a] + work[b]
            work |= dict.fromkeys(joined, joined)


def _connected(sets: Iterable[Sequence[int]]) -> list[list[int]]:
    """The connected components: unions of the sets that overlap, each in rising order."""
    union: dict[int, list[int]] = {}
    for first, *others in sets:
        for other in others:
            small, large = sorted((union.setdefault(r, [r]) for r in (first, other)), key=len)
            if small is not large:
                large += small
                union |= dict.fromkeys(small, large)
    return [sorted(rows) for row, rows in union.items() if row == rows[0]]
