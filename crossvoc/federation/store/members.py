"""A source as a member of the federation: its stored records, or the server that has them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self, get_args

from crossvoc.core_vectors.sparse import Sparse
from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.federation.store.folder import Store
from crossvoc.federation.store.manifest import Manifest
from crossvoc.federation.store.search_index import SearchIndex
from crossvoc.files.errors import Notes, UsageError
from crossvoc.sources.plugin import Capability, Collection, Context, Server, Source, SourceProfile
from crossvoc.sources.record import Record
from crossvoc.sources.stored_records import StoredRecords
from crossvoc.thesauri.thesaurus import Thesauri

if TYPE_CHECKING:
    from crossvoc.sources.servers.cluster import Cluster


def context_of(name: str, store: Store, thesauri: Thesauri) -> Context:
    """The surroundings of a source or corpus."""
    config = store.config
    language = {**config.corpora, **config.sources}[name].language or config.language
    return Context(name, config.folder, language, thesauri, Notes(), store.cache(name))


@dataclass(frozen=True, eq=False)
class Local:
    """A source that was read at build."""

    profile: SourceProfile
    stored: StoredRecords
    index: SearchIndex
    rows: range
    """Its rows in the index."""
    tokens: Tokens
    cluster: "Cluster | None" = None

    @classmethod
    def open(cls, name: str, manifest: Manifest, store: Store, index: SearchIndex) -> Self:
        """Open it as the build left it, even if the settings have named another engine since."""
        settings, stored = store.config.sources[name], manifest.collections[name]
        everything = frozenset(get_args(Capability))
        profile = SourceProfile(name, stored.schemes, settings.layer, stored.kind, everything)
        records, tokens = store.records(stored.records), store.tokens(stored.records)
        local = cls(profile, records, index, index.rows_of(name), tokens)
        if not (loaded := manifest.clusters.get(name)):
            return local
        from crossvoc.sources.servers.cluster import Cluster

        assert isinstance(settings, Collection)
        url = settings.url or loaded.url  # the credentials are meant for the settings' address
        cluster = Cluster(url, loaded.index, len(local.rows), settings, store.config.folder)
        return replace(local, cluster=cluster)

    @cached_property
    def has_passages(self) -> bool:
        return self.profile.name in self.index.reporting.tolist()

    def record(self, row: int) -> Record:
        return self.stored.record(row - self.rows.start)

    def records(self) -> Iterator[Record]:
        return self.stored.records()

    def rows_of(self, id: str) -> list[int]:
        """The row of a record, or those of a report's passages."""
        rows = sorted(self.index.boolean.with_value([f"report:{id}"]).tolist())
        own = self.stored.ids.place(id)
        return [row for row in rows if row in self.rows] or [self.rows.start + own] * (own >= 0)

    def present_id(self, id: str) -> str:
        """The id itself, unless only an earlier version of crossvoc gave it to a record."""
        renamed = self.index.boolean.with_value([f"former:{id}"]).tolist()
        rows = [row for row in renamed if row in self.rows]
        return self.stored.ids[rows[0] - self.rows.start] if rows and not self.rows_of(id) else id

    def get(self, id: str) -> Record:
        """A record by its id. A report is put together from its passages."""
        if not (found := list(map(self.record, self.rows_of(id)))):
            raise _no_record(self.profile, id)
        if found[0].part_of != id:
            return found[0]
        text = {
            language: "\n\n".join(each.text[language] for each in found if language in each.text)
            for language in dict.fromkeys(language for each in found for language in each.text)
        }
        return replace(found[0], id=id, text=text, table="", part_of="", page=None)


@dataclass(frozen=True, eq=False)
class Remote:
    """Somebody else's server."""

    profile: SourceProfile
    source: Source
    timeout: float
    inferred: dict[tuple[Scheme, int], Sparse] = field(default_factory=dict)
    """The probabilities of recent hits, by thesaurus and the record's digest."""

    @classmethod
    def open(cls, settings: Server, context: Context) -> Self:
        source = settings.connect(context)
        return cls(source.profile, source, settings.timeout)

    def get(self, id: str) -> Record:
        try:
            return self.source.get(id)
        except KeyError:
            raise _no_record(self.profile, id) from None


Member = Local | Remote


def _no_record(profile: SourceProfile, id: str) -> UsageError:
    return UsageError(f'The source "{profile.name}" has no record "{id}".')
