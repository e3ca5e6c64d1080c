"""What a question needs to know of all series: their labels, places, years and data sets."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import count
from typing import Self, TypeVar

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Matrix, Places
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field, part_field
from crossvoc.core_vectors.vocabulary import Strings
from crossvoc.sources.observations import periods
from crossvoc.sources.record import Record
from crossvoc.sources.series.finding.dimensions import Dimensions, Value, values_of
from crossvoc.sources.series.finding.gazetteer import Gazetteer, Site, site_in
from crossvoc.sources.series.finding.labels import FREE, Label, LabelOrigin, labels_of
from crossvoc.sources.series.finding.lexicon import SeriesLexicon, matrix_of

FREQUENCIES = ("", *periods.FREQUENCIES.values())
FIELD_WEIGHTS = np.array([1, 1, 1, 1, 0.87, 0.7, 0.7, 0.65], np.float32)
"""Of a word, by the `LabelOrigin` of its label."""
YEARS = range(1000, 2200)

Key = TypeVar("Key", bound=Hashable)


class SeriesIndex(Stored):
    """Series that differ only in place, partner and frequency share a topic."""

    rows = array_field()
    """Of each series, among all records."""
    topics = array_field()
    codes = array_field()
    """The same for series with the same subjects, and 0 for those with none."""
    sites = array_field()
    """Its place and its partner in the gazetteer, with -1 for none."""
    parts = array_field()
    """For the same two, whether it is one of several in the data set, and not their total."""
    frequencies = array_field()
    years = matrix_field()
    """Years by the series that have a value in them."""
    last_days = array_field()
    """Of the period of the last value, as an ordinal; 0 with no value."""
    topic_labels = matrix_field()
    """Topics by labels, with each label's `LabelOrigin` plus 1."""
    postings = matrix_field()
    """The words of the lexicon by topics, with what each is worth there."""
    labels = part_field(Strings)
    lexicon = part_field(SeriesLexicon)
    gazetteer = part_field(Gazetteer)
    dimensions = part_field(Dimensions)

    @classmethod
    def of(cls, records: Iterable[tuple[int, str, Record]]) -> Self:
        """The index of these series, each given with its row and the name of its source."""
        topics: dict[tuple[tuple[Label, LabelOrigin], ...], int] = _numbering()
        datasets: dict[tuple[str, ...], int] = _numbering()
        sites: dict[Site, int] = _numbering()
        values: dict[Value, int] = _numbering()
        codes: dict[str, int] = _numbering()
        table, years, held = [], [], []
        for row, source, record in records:
            series = record.as_series()
            own, parts = zip(*(_site(record, role) for role in ("place", "partner")), strict=True)
            valued = [seen.period for seen in series.observations if seen.value is not None]
            if valued and periods.form(valued[0]) == "R":
                valued = list(map(periods.counted_in, valued))
            years.append(np.array([int(y) for y in {period[:4] for period in valued}], np.int32))
            held.append([values[value] for value in values_of(series)])
            table.append(
                [
                    row,
                    topics[tuple(labels_of(record).items())],
                    codes[repr(record.subjects)] + 1 if record.subjects else 0,
                    FREQUENCIES.index(series.frequency) if series.frequency in FREQUENCIES else 0,
                    periods.start(valued[-1]).toordinal() if valued else 0,
                    *(sites[site] if site else -1 for site in own),
                    *parts,
                    datasets[source, series.dataset, series.citation.file],
                ]
            )
        labels: dict[Label, int] = _numbering()
        kinds = {(n, labels[label]): kind + 1.0 for own, n in topics.items() for label, kind in own}
        columns = np.array(table, np.int32).reshape(-1, 10).T.copy()
        owners = np.arange(len(years), dtype=np.int32).repeat(list(map(len, years)))
        dated = np.concatenate([np.zeros(0, np.int32), *years]).clip(YEARS[0], YEARS[-1]) - YEARS[0]
        named = ("rows", "topics", "codes", "frequencies", "last_days")
        lexicon, topic_labels = (
            SeriesLexicon.of(list(labels)),
            matrix_of(kinds, len(topics), len(labels)),
        )
        return cls.from_fields(
            **dict(zip(named, columns, strict=False)),
            sites=columns[5:7],
            parts=columns[7:9].astype(bool),
            years=sparse.matrix(dated, owners, 1, (len(YEARS), len(table))),
            topic_labels=topic_labels,
            postings=_postings(topic_labels, lexicon.labels),
            labels=Strings.of([label.text for label in labels]).arrays,
            dimensions=Dimensions.of(columns[0], columns[9], held, list(values)).arrays,
            lexicon=lexicon.arrays,
            gazetteer=Gazetteer.of(list(sites), (label.language for label in labels)).arrays,
        )

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def kinds(self) -> Places:
        """The `LabelOrigin` of each entry of `topic_labels`."""
        return self.topic_labels.data.astype(np.int32) - 1

    @cached_property
    def label_hashes(self) -> Places:
        """A random number for the label of each entry of `topic_labels`, to hash sets by sums."""
        drawn = np.random.default_rng(0).integers(1, 1 << 40, len(self.labels))
        return np.take(drawn, self.topic_labels.indices)

    def topics_with(self, words: Places, weights: Floats) -> Floats:
        """For each topic, the most that one of these words is worth there, times its weight."""
        found = np.zeros(self.topic_labels.shape[0], np.float32)
        if len(words):
            entries, owners = sparse.cells(self.postings, words)
            worth = self.postings.data[entries] * weights[owners].astype(np.float32)
            np.maximum.at(found, self.postings.indices[entries], worth)
        return found

    def topic_text(self, topic: int) -> str:
        """What a topic measures, in the words of its labels."""
        own = sparse.row(self.topic_labels, topic)
        named = (
            at
            for at, kind in zip(own.at.tolist(), own.values - 1, strict=True)
            if kind <= LabelOrigin.HEADING
        )
        return ", ".join(self.labels[at] for at in named)


def _postings(topic_labels: Matrix, label_words: Matrix) -> Matrix:
    entries, held = sparse.cells(label_words, topic_labels.indices)
    weights = label_words.data[entries]
    worth = np.where(weights <= 2 * FREE, 1, np.sqrt(weights))  # "total" tells when asked for
    worth *= FIELD_WEIGHTS[topic_labels.data[held].astype(np.int32) - 1]
    words, topics = label_words.indices[entries], sparse.row_numbers(topic_labels)[held]
    order = np.argsort(-worth, kind="stable")
    keys = words.astype(np.int64) * topic_labels.shape[0] + topics
    best = order[np.unique(keys[order], return_index=True)[1]]
    shape = label_words.shape[1], topic_labels.shape[0]
    return sparse.matrix(words[best], topics[best], worth[best], shape)


def _numbering() -> dict[Key, int]:
    return defaultdict(count().__next__)


def _site(record: Record, role: str) -> tuple[Site | None, bool]:
    series = record.as_series()
    for name, position in series.positions.items():
        if position.role == role:
            code, label = series.dimensions[name]
            is_part = not position.total and (position.varies or role == "partner")
            return Site(label or code, position.place), is_part
    if role == "partner" or series.region:
        return Site(series.region, "") if role == "place" else None, False
    return site_in(record), False
