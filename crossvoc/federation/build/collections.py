"""Reading sources, corpora and servers' samples into the store, one record at a time."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np
from xxhash import xxh3_64_intdigest

from crossvoc.core_vectors.parallel import streamed
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.term_vector import Scheme, text_scheme
from crossvoc.core_vectors.vocabulary import Hashes
from crossvoc.federation.build.vocabularies import Vocabularies
from crossvoc.federation.build.workspace import Workspace
from crossvoc.federation.build_reports import CollectionReport, Resolved
from crossvoc.federation.duplicates import WIDTH, work_keys, work_numbers
from crossvoc.federation.progress import Advance
from crossvoc.federation.store.digests import digest
from crossvoc.federation.store.inputs import table
from crossvoc.federation.store.manifest import Part, StoredCollection
from crossvoc.federation.store.members import context_of
from crossvoc.files.arrays import Arrays, nest, part, save_arrays
from crossvoc.files.errors import CrossvocError, InputError, Notes, counted
from crossvoc.sources.formats.values import is_language
from crossvoc.sources.index.entries import Entries, unstemmed_entries
from crossvoc.sources.plugin import Collection, Context, Server
from crossvoc.sources.record import Record
from crossvoc.sources.record_json import load
from crossvoc.sources.stored_records import StoredRecords, storing
from crossvoc.sources.subjects import SubjectResolver

PROGRESS_EVERY = 10_000  # records
# Of the records that a worker gets at once. More take memory, and fewer repeat their words.
BYTES_AT_ONCE, RECORD_COST = 2_500_000, 400  # a record counts as so many bytes more

CollectionRole = Literal["source", "corpus", "server"]


@dataclass(frozen=True)
class LoadedCollection:
    """One collection as it was read."""

    stored: StoredCollection
    report: CollectionReport
    records: StoredRecords
    entries: Entries
    digests: Hashes
    work_keys: Hashes

    def __len__(self) -> int:
        return len(self.digests)

    @property
    def role(self) -> CollectionRole:
        return self.report.role


class LoadedCollections:
    """All collections. The rows of the local sources are numbered on from one to the next."""

    def __init__(self, collections: Mapping[str, LoadedCollection]) -> None:
        self.all = collections
        self.local = {name: each for name, each in collections.items() if each.role == "source"}
        self.tokens = {name: each.entries.tokens for name, each in collections.items()}
        self._starts = np.cumsum([0, *map(len, self.local.values())])
        self.work_keys = np.concatenate(
            [np.zeros((0, WIDTH), np.uint64), *(each.work_keys for each in self.local.values())]
        )

    def parts(self) -> list[Part]:
        return [each.stored.records for each in self.all.values()]

    def rows_of(self, name: str) -> range:
        at = list(self.local).index(name)
        return range(*self._starts[at : at + 2].tolist())

    @cached_property
    def duplicates(self) -> Places:
        """For each row, the first that is a copy of it."""
        sources = list(self.local.values())

        def source(row: int) -> int:
            return int(self._starts.searchsorted(row, "right")) - 1

        def record(row: int) -> Record:
            return sources[at := source(row)].records.record(row - self._starts[at])

        return work_numbers(self.work_keys, record, source)

    def works(self) -> Places:
        """For each row, the first of its copies or of its report."""
        works = self.duplicates.copy()
        for name, each in self.local.items():
            start, passages = self.rows_of(name).start, np.flatnonzero(each.entries.reports >= 0)
            works[start + passages] = start + each.entries.reports[passages]
        return works


def read_collections(
    work: Workspace, vocabularies: Vocabularies, *, resample: bool
) -> LoadedCollections:
    names = [*work.config.sources, *work.config.corpora]
    return LoadedCollections(
        {name: _read(work, vocabularies, name, resample=resample) for name in names}
    )


def _read(
    work: Workspace, vocabularies: Vocabularies, name: str, *, resample: bool
) -> LoadedCollection:
    """Bring one collection up to date. It is read only if its inputs or a thesaurus changed."""
    config = work.config
    section = "sources" if name in config.sources else "corpora"
    settings = getattr(config, section)[name]
    context = context_of(name, work.store, vocabularies.for_readers)
    server = isinstance(settings, Server)
    role: CollectionRole = "server" if server else "source" if section == "sources" else "corpus"
    refreshing = replace(context, notes=Notes())  # these are of this build, not of a kept part
    fetched = None if server else work.inputs.of_files(settings.refresh(refreshing))
    work.warnings += (f"{name}: {line}" for line in refreshing.notes.lines())
    key = digest(role, name, work.digests[table(section, name)], fetched, vocabularies.key)
    earlier = work.kept(key) if vocabularies.continued else None
    stored_part = None if server and resample else earlier
    reused = stored_part is not None

    written = partial(_written, work, vocabularies, context, role)
    try:
        stored_part = (
            stored_part or work.step(table(section, name), key, lambda: [written(key, settings)])[0]
        )
    except CrossvocError as error:
        if not server:
            if isinstance(error, InputError) and (kept := _records_before(work, name)):
                # An empty file is more often a failed download than a wish to search nothing.
                raise InputError(
                    error.place,
                    f'{error.message} The store keeps the {counted(kept, "record")} that "{name}" '
                    f"had. To empty it, remove {table(section, name)} from {config.file.name}.",
                ) from error
            raise
        work.warnings.append(f'The server "{name}" gave no sample to learn from: {error}')
        # Its key differs from that of a real sample, so that the next build tries again.
        stored_part = earlier or work.kept(f"no {key}")
        stored_part = stored_part or written(f"no {key}", settings.model_copy(update={"sample": 0}))
    report = work.store.report(stored_part, CollectionReport)
    layer = None if role == "corpus" else settings.layer
    kind = settings.connect(context).profile.kind if server else settings.kind
    stored = StoredCollection(records=stored_part, schemes=tuple(report.schemes), kind=kind)
    report = report.model_copy(update={"layer": layer, "reused": reused})
    rows = work.store.arrays(stored_part, "rows")
    return LoadedCollection(
        stored,
        report,
        work.store.records(stored_part),
        Entries(part(rows, "entries")),
        rows["digests"],
        rows["works"],
    )


def _records_before(work: Workspace, name: str) -> int:
    before = work.before and work.before.collections.get(name)
    part = before and work.kept(before.records.key)
    return work.store.report(part, CollectionReport).records if part else 0


def _written(
    work: Workspace,
    vocabularies: Vocabularies,
    context: Context,
    role: CollectionRole,
    key: str,
    settings: Collection | Server,
) -> Part:
    """Reads a collection into a new part."""
    folder, resolver = (
        work.store.new_part(role),
        SubjectResolver(vocabularies.growing, context.notes),
    )
    tally = _Tally(work.config.thesauri)

    def records() -> Iterator[Record]:
        work.progress(f"Reading {context.name}")
        if isinstance(settings, Server):
            written = settings.fetch_sample(context)
        else:
            written = settings.read(context)
        for count, record in enumerate(_each_id_once(written, context.notes, role), 1):
            if record.language and not is_language(record.language):
                kind = "records in a language that is not known, searched without stems"
                context.notes.add(kind, f"record {record.id}", f'"{record.language}"')
            yield resolver.resolve(record)
            if count % PROGRESS_EVERY == 0:
                work.progress(Advance(f"Reading {context.name}", count))

    def runs() -> Iterator[list[bytes]]:
        lines, size = [], 0
        for record, line in storing(folder / "source", records()):
            tally.add(record)
            lines.append(line)
            if (size := size + len(line) + RECORD_COST) > BYTES_AT_ONCE:
                yield lines
                lines, size = [], 0
        yield lines

    pieces = list(streamed(partial(_analysed, is_searched=role == "source"), runs()))
    rows = {name: np.concatenate([each[name] for each in pieces]) for name in ("digests", "works")}
    entries = Entries.joined([part(each, "entries") for each in pieces])
    save_arrays(folder / "rows", rows | nest(entries=entries.arrays))
    vocabularies.note_codes(folder, tally.codes)
    (folder / "codes.json").write_text(json.dumps(tally.codes, default=sorted), "utf-8")
    schemes = [scheme for scheme, _ in tally.schemes.most_common()]
    if isinstance(settings, Server):
        schemes = list(settings.connect(context).profile.schemes)
    report = CollectionReport(
        name=context.name,
        role=role,
        records=len(rows["digests"]),
        schemes=schemes,
        subjects=[
            Resolved(scheme=scheme, resolved=resolved, written=written)
            for scheme, (resolved, written) in resolver.tally.items()
        ],
        notes=context.notes.lines(),
    )
    return work.store.sealed(folder, key, report)


def _each_id_once(
    records: Iterable[Record], notes: Notes, role: CollectionRole
) -> Iterator[Record]:
    """A source's records without repeated ids. A corpus is never asked by id, and keeps all."""
    seen: set[str] = set()
    for number, record in enumerate(records, 1):
        if record.id in seen:
            fate = "learned from all the same" if role == "corpus" else "left out"
            kind = f"records with a duplicate id, {fate}"
            notes.add(kind, f"record number {number:,}", f'"{record.id}"')
        if role == "corpus" or record.id not in seen:
            seen.add(record.id)
            yield record


def _analysed(lines: list[bytes], *, is_searched: bool) -> Arrays:
    """What the store keeps of a run of records, beside the records themselves."""
    records = list(map(load, lines))
    works = list(map(work_keys, records)) if is_searched else []
    return {
        "digests": np.fromiter(map(xxh3_64_intdigest, lines), np.uint64),
        "works": np.array(works, np.uint64).reshape(-1, WIDTH),
        **nest(entries=unstemmed_entries(records, is_searched=is_searched)),
    }


class _Tally:
    """The schemes and codes of the records that pass."""

    def __init__(self, code_lists: Iterable[Scheme]) -> None:
        self.schemes: Counter[Scheme] = Counter()
        self.codes: dict[Scheme, set[str]] = {scheme: set() for scheme in code_lists}

    def add(self, record: Record) -> None:
        for language in {record.language: None, **record.text}:
            if language:
                self.schemes[text_scheme(language)] += 1
        for scheme, ids in record.subjects.items():
            self.schemes[scheme] += 1
            self.codes[scheme].update(ids)
