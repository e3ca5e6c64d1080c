"""Fingerprints of all that a build reads, to repeat only what changed and to warn of the rest."""

import os
import time
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.federation.config import LIVE_KEYS, Config, FileSettings
from crossvoc.federation.store.digests import digest, file_digest
from crossvoc.federation.store.manifest import Manifest, Stamp
from crossvoc.files.errors import CrossvocError, InputError, Place
from crossvoc.files.writing import file_stamp
from crossvoc.sources.plugin import Collection

if TYPE_CHECKING:
    from rdflib import Graph

MERGE = "[merge]"
MOST_WATCHED = 500  # files that every search looks at, for some microseconds each
CHECK_PAUSE = 5.0  # seconds after which all inputs are looked for again


def table(section: str, name: str) -> str:
    return f"[{section}.{name}]"


class Graphs(dict[Scheme, "Graph"]):
    """Thesauri that a Python caller passed in place of files."""

    @cached_property
    def digests(self) -> dict[Scheme, str]:
        return {
            scheme: digest(sorted(" ".join(node.n3() for node in triple) for triple in graph))
            for scheme, graph in self.items()
        }


class Inputs:
    """Digests of each table's settings and files. A file is read only if its stamp has changed."""

    def __init__(
        self, config: Config, graphs: Graphs, known: Mapping[str, tuple[Stamp, str]]
    ) -> None:
        self._config, self._graphs, self._known = config, graphs, known
        self.files: dict[str, tuple[Stamp, str]] = {}
        """Those that were looked at."""

        self._tables: dict[str, tuple[BaseModel, str]] = {MERGE: (config.merge, "")}
        for (section, name), settings in config.tables():
            graph = graphs.digests.get(name) if section == "thesauri" else None
            stated = settings.model_dump(mode="json", exclude=LIVE_KEYS)
            self._tables[table(section, name)] = settings, digest(stated, graph)

    def digests(self) -> dict[str, str]:
        return {name: self._digest(name) for name in self._tables}

    def changed(self, built_from: Mapping[str, str]) -> list[str]:
        """The inputs that are new, gone, unreadable or different."""
        current = list(self._tables)
        same = {name for name in current if self._is(name, built_from.get(name))}
        return [name for name in dict.fromkeys([*current, *built_from]) if name not in same]

    def of_files(self, paths: Iterable[Path]) -> str:
        return digest([self._of_file(path) for path in paths])

    def _is(self, name: str, expected: str | None) -> bool:
        try:
            return self._digest(name) == expected
        except (CrossvocError, OSError):
            return False

    def _digest(self, name: str) -> str:
        config = self._config
        settings, stated = self._tables[name]
        if isinstance(settings, FileSettings | Collection):
            return digest(stated, config.language, self.of_files(settings.files(config.folder)))
        return digest(stated or settings.model_dump(), config.language)

    def _of_file(self, path: Path) -> tuple[str, str]:
        """A file's name and digest. The name is relative, so that a project can move."""
        name = str(path).removeprefix(f"{self._config.folder}{os.sep}")
        try:
            status = path.stat()
            stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
            state = self.files.get(name) or self._known.get(name)
            if state is None or state[0] != stamp:
                state = stamp, file_digest(path)
        except OSError as error:
            raise InputError(Place(str(path)), f"It cannot be read: {error.strerror}.") from error
        self.files[name] = state
        return name, state[1]


class InputWatch:
    """What has changed since a build, quickly enough to ask on every search.

    The stamps of the files that were read, and of their folders, show nearly any change at once.
    """

    def __init__(self, config: Config, graphs: Graphs, manifest: Manifest) -> None:
        self._folder, self._manifest = config.folder, manifest
        self._inputs = Inputs(config, graphs, manifest.files)
        self._watched = self._paths()
        self._checked: tuple[float, object, list[str]] = 0.0, None, []
        """Until when, and for which stamps, a finding stands."""

    def changed(self) -> list[str]:
        stamps, (until, seen, changed) = list(map(file_stamp, self._watched)), self._checked
        if stamps != seen or time.monotonic() >= until:
            changed, self._watched = self._inputs.changed(self._manifest.inputs), self._paths()
            self._checked = time.monotonic() + CHECK_PAUSE, stamps, changed
        return changed

    def _paths(self) -> list[Path]:
        names = {**self._manifest.files, **self._inputs.files}
        files = list(map(Path, names)) if len(names) <= MOST_WATCHED else []
        folders = dict.fromkeys(folder for file in files for folder in file.parents)
        return [self._folder / path for path in (*files, *folders)]
