"""What a collection's records are found by, worked out as they are read and before any learning."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.parallel import in_one_process
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field, part_field
from crossvoc.core_vectors.text.acronyms import definitions
from crossvoc.core_vectors.text.analysis import fold, unaccented, words
from crossvoc.core_vectors.tokens import (
    Tokens,
    TokenWriter,
    Unstemmed,
    concatenated,
    hyphenated_words,
    main_title,
)
from crossvoc.core_vectors.vocabulary import Strings, distinct, stable_hash
from crossvoc.files.arrays import Arrays, part
from crossvoc.files.patterns import regex
from crossvoc.sources.identifiers import identifier_keys
from crossvoc.sources.record import Record

YEAR_LIMIT = 100_000  # beyond any record's; stands for an open end

_INITIALS = regex(r"(?<=[^\WA-Z][ ,])\s?[A-Z]{2,3}$")


class Entries(Stored):
    tokens = part_field(Tokens)
    values = part_field(Strings)
    """Of the facets and filters, as "year:2019" or "subject:gnd:4001997-4"."""
    facets = matrix_field()
    """Records by `values`."""
    keys = array_field()
    """The hashes of identifiers, whole titles and names."""
    key_rows = array_field()
    titles = part_field(Strings)
    """As `plain_text` gives them."""
    years = array_field()
    """To sort by: the last one of a series, and NaN where there is none."""
    reports = array_field()
    """For a passage the first row of its report, and otherwise -1."""
    hyphenated = part_field(Strings)
    acronyms = part_field(Strings)
    """Those that titles and texts define, each with a space and its long form after it."""

    @classmethod
    @in_one_process()
    def of(cls, records: Iterable[Record]) -> "Entries":
        return cls.joined([unstemmed_entries(records)])

    @classmethod
    def joined(cls, pieces: Sequence[Arrays]) -> "Entries":
        """From what `unstemmed_entries` gave for each run of a collection's records."""
        parts = list(map(cls, pieces))
        rows = [Unstemmed(part(each, "tokens")) for each in pieces]
        starts = np.cumsum([0, *map(len, parts)], dtype=np.int32)[:-1]
        values = Strings.joined([each.values for each in parts])
        firsts, numbers = distinct(values.hashes())
        own = np.split(numbers, np.cumsum([len(each.values) for each in parts])[:-1])
        columns = np.concatenate([n[p.facets.indices] for n, p in zip(own, parts, strict=True)])
        ends = np.concatenate([[0], *(sparse.sizes(each.facets) for each in parts)]).cumsum()
        reports = np.concatenate([each.reports for each in parts])
        first_rows, report_of = distinct(reports)
        return cls.from_fields(
            tokens=Tokens.stemmed(concatenated(rows) if rows[1:] else rows[0]).arrays,
            values=values.taken(firsts).arrays,
            facets=sparse.compressed(np.ones(len(columns), np.float32), columns, ends, len(firsts)),
            keys=np.concatenate([each.keys for each in parts]),
            key_rows=np.concatenate([p.key_rows + n for p, n in zip(parts, starts, strict=True)]),
            titles=Strings.joined([each.titles for each in parts]).arrays,
            years=np.concatenate([each.years for each in parts]),
            reports=np.where(reports > 0, first_rows[report_of], -1).astype(np.int32),
            hyphenated=Strings.of(sorted({w for each in parts for w in each.hyphenated})).arrays,
            acronyms=Strings.of(sorted({w for each in parts for w in each.acronyms})).arrays,
        )

    def __len__(self) -> int:
        return len(self.years)


def unstemmed_entries(records: Iterable[Record], *, is_searched: bool = True) -> Arrays:
    """All that can be worked out for some records apart from the others. Reports are hashes.

    Records that are only learned from have nothing but the tokens that teach.
    """
    writer = _EntryWriter()
    for record in records:
        writer.add(record) if is_searched else writer.add_tokens(record)
    return writer.arrays()


class _EntryWriter:
    """Takes records one at a time, so that none has to be kept."""

    def __init__(self) -> None:
        self._tokens = TokenWriter()
        self._values: dict[str, int] = defaultdict(count().__next__)
        self._facets, self._facet_ends = array("i"), array("i", [0])
        self._keys, self._key_rows = array("Q"), array("i")
        self._years, self._reports = array("f"), array("Q")
        self._titles: list[str] = []
        self._hyphenated: set[str] = set()
        self._acronyms: set[str] = set()

    def add_tokens(self, record: Record, **further: Iterable[str]) -> None:
        self._tokens.add(
            record, joins=True, title=record.other_titles, text=_described(record), **further
        )

    def add(self, record: Record) -> None:
        row, dated = len(self._years), years(record)
        self.add_tokens(
            record,
            author=map(spread_initials, record.authors),
            journal=record.values_of("journal"),
            publisher=[record.publisher],
        )
        self._facets.extend(map(self._values.__getitem__, dict.fromkeys(_values(record, dated))))
        self._facet_ends.append(len(self._facets))
        self._titles.append(plain_text(record.title))
        keys = {*identifier_keys(record), *_title_keys(record, self._titles[-1])}
        self._keys.extend(map(stable_hash, sorted(keys)))
        self._key_rows.extend([row] * len(keys))
        self._years.append(dated[-1] if dated else np.nan)
        self._reports.append(stable_hash(record.part_of) if record.part_of else 0)
        self._hyphenated.update(map(plain_text, hyphenated_words(record.title)))
        for language, text in (record.language, record.title), *record.text.items():
            self._acronyms.update(map(" ".join, definitions(text, language)))

    def arrays(self) -> Arrays:
        columns, ends = np.asarray(self._facets), np.asarray(self._facet_ends)
        return Entries.from_fields(
            tokens=self._tokens.unstemmed().arrays,
            values=Strings.of(list(self._values)).arrays,
            facets=sparse.compressed(
                np.ones(len(columns), np.float32), columns, ends, len(self._values)
            ),
            keys=np.asarray(self._keys),
            key_rows=np.asarray(self._key_rows),
            titles=Strings.of(self._titles).arrays,
            years=np.asarray(self._years),
            reports=np.asarray(self._reports),
            hyphenated=Strings.of(sorted(self._hyphenated)).arrays,
            acronyms=Strings.of(sorted(self._acronyms)).arrays,
        ).arrays


def plain_text(text: str) -> str:
    """The words alone, without case, accents or punctuation.

    >>> plain_text("Café society: Łódź, 1920")
    'cafe society lodz 1920'
    """
    return unaccented(" ".join(words(text)))


def spread_initials(name: str) -> str:
    """Medical databases write the initials after the surname, with nothing between them."""
    return _INITIALS.sub(lambda initials: " ".join(initials[0]), name)


def author_key(name: str) -> str:
    """The same for all orders of a name's words, with or without its dates."""
    parts = sorted(word for word in plain_text(name).split() if not word.isdecimal())
    return f"author:{' '.join(parts)}"


def value_key(name: str, value: str) -> str:
    return f"{name}:{fold(value).strip()}"


def years(record: Record) -> list[int]:
    """The year of publication; of a series, those for which it has a value."""
    if record.series is None:
        return [] if record.year is None else [max(-YEAR_LIMIT, min(record.year, YEAR_LIMIT))]
    starts = {o.period[:4] for o in record.series.observations if o.value is not None}
    return sorted(int(start) for start in starts if start.isdecimal())


def _values(record: Record, dated: list[int]) -> Iterator[str]:
    yield from (f"year:{year}" for year in dated)
    for name in ("language", "genre"):
        yield from (value_key(name, value) for value in record.values_of(name))
    for scheme, ids in record.subjects.items():
        yield f"indexed:{scheme}"
        yield from (f"subject:{scheme}:{id}" for id in ids)


def _title_keys(record: Record, plain: str) -> Iterator[str]:
    """Also without an edition, which MARC records add, and without the subtitle."""
    title = record.title.removesuffix(f". - {record.edition}") if record.edition else record.title
    others = (plain_text(each) for each in (title, *record.other_titles) if each != record.title)
    yield from (f"title:{each}" for each in (plain, *others) if each)
    if (head := main_title(title)) != title:
        yield f"head:{plain_text(head)}"
    yield from (f"former:{id}" for id in record.former_ids)
    if record.part_of:
        yield from (f"id:{record.part_of.casefold()}", f"report:{record.part_of}")
    yield from map(author_key, record.authors)


def _described(record: Record) -> Iterable[str]:
    """A text is also found by its keywords and notes, and a series by its unit, place and codes."""
    if not (series := record.series):
        return record.other_values and [*record.values_of("keyword"), *record.values_of("note")]
    categories = (text for category in series.dimensions.values() for text in category)
    return dict.fromkeys([series.unit, series.region, *categories])
