"""The thesauri and concordances of a build."""

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain
from pathlib import Path

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.federation.build.workspace import Workspace
from crossvoc.federation.build_reports import ConcordanceReport, ThesaurusReport
from crossvoc.federation.store.digests import digest
from crossvoc.federation.store.inputs import table
from crossvoc.federation.store.manifest import Part
from crossvoc.files.arrays import load_arrays, save_arrays
from crossvoc.files.errors import Notes
from crossvoc.thesauri.codes import CodeList, Supplement, extended
from crossvoc.thesauri.concordance import Concordance
from crossvoc.thesauri.reading import stated_concordances
from crossvoc.thesauri.thesaurus import Concept, Rejection, Thesauri, Thesaurus

MET, ADDED = "codes-met.json", "digest-of-added"


class Vocabularies:
    """The thesauri of a build: each has its file's concepts, and then those that records add.

    A part has the whole under "arrays" and, once something was added, the file's under "file".
    """

    def __init__(self, work: Workspace) -> None:
        self._work = work
        config = work.config
        self.without_file = [
            s for s, settings in config.thesauri.items() if not (settings.path or s in work.graphs)
        ]
        self.key = digest({s: work.digests[table("thesauri", s)] for s in config.thesauri})
        kept = {scheme: work.kept(self._key(scheme)) for scheme in config.thesauri}
        self.continued = all(kept.values())
        """Whether the codes of the build before are still known. If not, its records are no use."""
        self.parts: dict[Scheme, Part] = {
            scheme: part or self._read(scheme) for scheme, part in kept.items()
        }
        self.for_readers = Thesauri(map(self._file, config.thesauri))

    def opened(self, concordances: Iterable[Concordance] = ()) -> Thesauri:
        """All thesauri, in the order of the configuration."""
        return Thesauri(map(self._whole, self.parts), concordances)

    @cached_property
    def growing(self) -> dict[Scheme, CodeList | Supplement]:
        return {
            scheme: codes
            if scheme in self.without_file
            else Supplement(self.for_readers[scheme], codes)
            for scheme, codes in self._codes.items()
        }

    def for_learning(self, collections: Iterable[Part]) -> tuple[Thesauri, list[ConcordanceReport]]:
        """Read the concordances, and keep only the codes that something still uses."""
        used = self._codes_in_records(collections)
        for scheme, ids in used.items():
            if scheme in self._codes:
                self._codes[scheme].in_records = set(ids)
        read = [self._concordance(name) for name in self._work.config.concordances]
        for concordance, _ in read:
            for rule in concordance.rules:
                used.get(concordance.source, set()).update(rule.source)
                used.get(concordance.target, set()).update(rule.target)
        for scheme, codes in self._codes.items():
            added = [c for c in codes.concepts() if scheme not in used or c.id in used[scheme]]
            rejections = [
                (id, c.target, other)
                for c, _ in read
                if c.source == scheme
                for id, other in c.rejected
            ]
            added.sort(key=lambda concept: concept.id)
            made_from = self._work.store.path(self.parts[scheme]) / ADDED
            before = made_from.read_text("ascii") if made_from.exists() else digest([], [])
            if before != digest(added, rejections):
                self._write(scheme, added, rejections)
        read += [(stated, Notes()) for stated in stated_concordances(self.opened().values())]
        reports = [
            ConcordanceReport(
                name=c.name,
                source=c.source,
                target=c.target,
                rules=len(c.rules),
                notes=notes.lines(),
            )
            for c, notes in read
        ]
        return self.opened(concordance for concordance, _ in read), reports

    def reports(self) -> list[ThesaurusReport]:
        return [self._work.store.report(part, ThesaurusReport) for part in self.parts.values()]

    def note_codes(self, folder: Path, used: Mapping[Scheme, Set[str]]) -> None:
        """Keep the codes that a collection added with it, for a build that resumes this one."""
        met = {s: [id for id in codes.ids() if id in used[s]] for s, codes in self._codes.items()}
        (folder / MET).write_text(json.dumps({self.key: met}), "utf-8")

    def _read(self, scheme: Scheme) -> Part:
        work, notes = self._work, Notes()

        def read() -> list[Part]:
            if scheme not in self.without_file:
                work.progress(f"Reading the thesaurus {scheme}")
            thesaurus = work.config.read_thesaurus(scheme, notes, work.graphs.get(scheme))
            return [self._saved(thesaurus, notes.lines(), work.store.new_part("thesaurus"))]

        return work.step(table("thesauri", scheme), self._key(scheme), read)[0]

    def _concordance(self, name: str) -> tuple[Concordance, Notes]:
        self._work.progress(f"Reading the concordance {name}")
        return self._work.config.read_concordance(name, self.growing, notes := Notes()), notes

    def _codes_in_records(self, collections: Iterable[Part]) -> dict[Scheme, set[str]]:
        """The codes that records use, for each scheme whose codes the collections list."""
        used: dict[Scheme, set[str]] = {}
        for part in collections:
            listed = json.loads((self._work.store.path(part) / "codes.json").read_bytes())
            for scheme, ids in listed.items():
                used.setdefault(scheme, set()).update(ids)
        return used

    @cached_property
    def _codes(self) -> dict[Scheme, CodeList]:
        """Codes keep the spelling that they had, since the records that are kept use it."""
        config, lists = self._work.config, {}
        files = (self._work.store.path(part) / MET for part in self._work.unfinished.parts())
        met = [json.loads(f.read_bytes()).get(self.key, {}) for f in files if f.exists()]
        for scheme, settings in config.thesauri.items():
            lists[scheme] = CodeList(scheme, settings.language or config.language)
            for id in chain(self._added(scheme), *(each.get(scheme, ()) for each in met)):
                lists[scheme].add(id)
        return lists

    def _key(self, scheme: Scheme) -> str:
        return digest("thesaurus", scheme, self._work.digests[table("thesauri", scheme)])

    def _whole(self, scheme: Scheme) -> Thesaurus:
        return Thesaurus(scheme, self._work.store.arrays(self.parts[scheme]))

    def _file(self, scheme: Scheme) -> Thesaurus:
        folder = self._work.store.path(self.parts[scheme]) / "file"
        return Thesaurus(scheme, load_arrays(folder)) if folder.exists() else self._whole(scheme)

    def _added(self, scheme: Scheme) -> list[str]:
        ids = self._whole(scheme).ids
        return [ids[place] for place in range(len(self.for_readers[scheme]), len(ids))]

    def _write(
        self, scheme: Scheme, added: Sequence[Concept], rejections: Sequence[Rejection]
    ) -> None:
        store, file = self._work.store, self.for_readers[scheme]
        folder, notes = (
            store.new_part("thesaurus"),
            store.report(self.parts[scheme], ThesaurusReport).notes,
        )
        save_arrays(folder / "file", file.arrays)
        (folder / ADDED).write_text(digest(added, rejections), "ascii")
        whole = extended(file, added) if added else file
        self.parts[scheme] = self._saved(whole.rejecting(rejections), notes, folder)

    def _saved(self, thesaurus: Thesaurus, notes: list[str], folder: Path) -> Part:
        save_arrays(folder / "arrays", thesaurus.arrays)
        name, languages = thesaurus.scheme, list(thesaurus.languages)
        report = ThesaurusReport(
            name=name, concepts=len(thesaurus), languages=languages, notes=notes
        )
        return self._work.store.sealed(folder, self._key(name), report)
