"""The series that version 0.1 made of a plain table, whose ids stored judgements may name.

It took every column that `columns` sorts as a dimension, in the order of the file.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat, takewhile

import numpy as np

from crossvoc.files.tables import header_key
from crossvoc.sources.series.readers.columns import ColumnRoles
from crossvoc.sources.series.readers.grid import Grid, Integers
from crossvoc.sources.series.roles import half_of, role
from crossvoc.sources.series.tidy import Identity

MOST_FORMER_SERIES = 100_000  # of one table; a table shattered into more could not be built


def column_names(header: Sequence[str], columns: Sequence[int]) -> list[str]:
    """Headers that are empty or the same gain the number of their column."""
    names = [header[at] for at in columns]
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} (column {at + 1})".strip()
        for at, name in zip(columns, names, strict=True)
    ]


class FormerKeys:
    def __init__(
        self,
        header: Sequence[str],
        columns: ColumnRoles,
        grid: Grid,
        saved: Sequence[Mapping[str, str]],
        own_ids: bool,
    ) -> None:
        """With `own_ids`, the header of a column of values is the id of its series.

        `saved` has, for each column, how the cells that were restored are written in the file.
        """
        self.saved = dict(enumerate(saved))
        self.grid, self.columns, self.own_ids = grid, columns, own_ids
        of_the_file = (at for at in columns.dimensions if at < len(saved))  # no subheadings
        self.pairs = _pairs(
            header, sorted({*of_the_file, *columns.phrases, *_fiscal_years(columns)})
        )
        names = [] if columns.across else column_names(header, columns.values)
        named = len(names) > 1 or any(role(name) != "value" for name in names)
        self.names = dict(zip(columns.values, names, strict=True)) if named else {}
        self.keys, _ = grid.keys(key := columns.key() + columns.phrases)
        self.wanted = grid.distinct(key) * len(self.names or [0]) <= MOST_FORMER_SERIES

    def of(
        self, order: Integers, ranges: Sequence[tuple[int, int]], value: int
    ) -> list[list[Identity]]:
        """For each range of the rows in this order, the series that had them in one column."""
        if not self.wanted:
            return [[] for _ in ranges]
        keys = self.keys[order]
        runs = np.cumsum(np.diff(keys, prepend=0) != 0)
        picked = [
            [a]
            if runs[a] == runs[b - 1]
            else [*dict(zip(keys[a:b], range(a, b), strict=True)).values()]
            for a, b in ranges
        ]
        found = self._identities(order[list(chain.from_iterable(picked))], self.names.get(value))
        return [list(islice(found, len(own))) for own in picked]

    def _identities(self, rows: Integers, name: str | None) -> Iterator[Identity]:
        def saved(at: int | None) -> list[str]:
            cells = self.grid.cells(at, rows)
            return list(map(self.saved.get(at or 0, {}).get, cells, cells))

        codes = [{} if name is None else {"": name} for _ in range(len(rows))]
        for dimension, pair in self.pairs.items():
            for own, code, label in zip(codes, *map(saved, pair), strict=True):
                if code or label:
                    own[dimension] = code or label
        ids = repeat(name) if self.own_ids and name is not None else saved(self.columns.id)
        return map(Identity, ids, saved(self.columns.title), codes)


def _fiscal_years(columns: ColumnRoles) -> Iterable[int]:
    """The columns like FY2019 that lead the periods: it took them for dimensions."""
    periods = columns.values if columns.across else ()
    return takewhile(lambda at: "fy" in columns.header[at].lower(), periods)


def _pairs(header: Sequence[str], dimensions: list[int]) -> dict[str, tuple[int, int]]:
    """For each dimension, the column of its codes and that of its labels, which may be one."""
    groups: dict[str, list[int]] = {}
    for at in dimensions:
        groups.setdefault(header_key(half_of(header[at])[0]), []).append(at)
    pairs = {}
    for group in groups.values():
        halves = {half_of(header[at])[1]: at for at in group}
        if len(group) == len(halves) == 2:
            code = halves.get("code", halves.get("", group[0]))
            pairs[half_of(header[code])[0]] = (code, sum(group) - code)
        else:
            names = column_names(header, group)
            pairs.update({name: (at, at) for name, at in zip(names, group, strict=True)})
    return pairs
