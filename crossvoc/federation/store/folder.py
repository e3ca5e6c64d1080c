"""The store's folder: parts that never change, and a manifest that names those in use.

A build writes new parts beside the old ones, replaces the manifest in one step, and then removes
the parts that it no longer names. So whatever stops a build, the manifest names whole parts.
Until then a second list names the steps that it has finished, for the next build to go on from.
"""

import json
import os
import shutil
import stat
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import BaseModel

from crossvoc.core_vectors.tokens import Tokens
from crossvoc.federation.config import Config
from crossvoc.federation.store.digests import digest, file_digest
from crossvoc.federation.store.inputs import Graphs, Inputs
from crossvoc.federation.store.manifest import FORMAT, Manifest, Part, Unfinished
from crossvoc.federation.store.ownership import Owner, is_file_of
from crossvoc.files.arrays import Arrays, load_arrays
from crossvoc.files.arrays import part as arrays_under
from crossvoc.files.errors import CrossvocError
from crossvoc.files.patterns import regex
from crossvoc.files.writing import remove_drafts, write_atomically
from crossvoc.sources.stored_records import StoredRecords

Report = TypeVar("Report", bound=BaseModel)

_OUR_PART = regex(r"[a-z]+-[0-9a-f]{32}")


class StoreError(CrossvocError):
    """The store is missing, damaged, or of another format. A build mends all three."""


class Store:
    """The folder that a configuration is built into."""

    def __init__(self, folder: Path, config: Config) -> None:
        self.folder, self.config = folder, config
        self._manifest = folder / "crossvoc-store.json"
        self.parts = folder / "crossvoc-parts"
        self._unfinished = folder / "crossvoc-unfinished.json"

    def path(self, part: Part) -> Path:
        return self.parts / part.name

    def arrays(self, part: Part, name: str = "arrays") -> Arrays:
        return load_arrays(self.path(part) / name)

    def report(self, part: Part, model: type[Report]) -> Report:
        return model.model_validate_json((self.path(part) / "report.json").read_bytes())

    def records(self, collection: Part) -> StoredRecords:
        return StoredRecords(self.path(collection) / "source")

    def tokens(self, collection: Part) -> Tokens:
        return Tokens(arrays_under(self.arrays(collection, "rows"), "entries.tokens"))

    def cache(self, source: str) -> Path:
        """A source's own folder, which outlives builds."""
        return self.folder / "crossvoc-cache" / quote(source, safe="")

    def memo(self, manifest: Manifest) -> Path:
        """A file for what was worked out about one build's records. The next build removes it."""
        return self.parts / f"memo-{digest([part.name for part in manifest.parts()])}"

    def check_owner(self, *, building: bool = False) -> None:
        """Refuse another configuration's store. A build may take over one whose owner is gone."""
        if not (owner := self.owner()):
            return
        config, file = self.config, owner.file(self.folder)
        if file and not is_file_of(config, file):
            if not building and file.name == config.file.name and self._is_up_to_date():
                return  # a copy of the project, and of its store
            raise CrossvocError(
                f"The store in {self.folder} belongs to {file}, not to {config.file}. "
                "Name another folder with --store, or remove that store."
            )
        if not file and not building and owner.sources != Owner.of(config, self.folder).sources:
            raise StoreError(
                f"The store in {self.folder} was built for {owner.absolute}, which is gone and had "
                f"other sources. Run `crossvoc build` to make it again for {config.file.name}."
            )

    def generation(self) -> tuple[int, int] | None:
        """Something that differs after each build, and is quick to get."""
        try:
            status = self._manifest.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def manifest(self) -> Manifest:
        try:
            stated = json.loads(self._manifest.read_bytes())
            if stated["format"] == FORMAT:
                return Manifest.model_validate(stated)
        except (FileNotFoundError, NotADirectoryError):
            raise StoreError(f"There is no store in {self.folder}. Run `crossvoc build`.") from None
        except OSError as error:
            raise StoreError(f"The store in {self.folder} cannot be read: {error}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise self._damaged(f"{self._manifest.name} cannot be read") from error
        raise StoreError(
            f"The store in {self.folder} has format {stated['format']}, and this version of "
            f"crossvoc reads format {FORMAT}. Run `crossvoc build` to make it again."
        )

    def unfinished(self) -> Unfinished:
        with suppress(OSError, ValueError):
            stated = Unfinished.model_validate_json(self._unfinished.read_bytes())
            if stated.format == FORMAT:
                return stated
        return Unfinished()

    def note(self, unfinished: Unfinished) -> None:
        """List the finished steps. Their checksums are read before use, so none is flushed."""
        write_atomically(self._unfinished, unfinished.model_dump_json())

    def _damaged(self, fault: str) -> StoreError:
        return StoreError(
            f"The store in {self.folder} is damaged: {fault}. Run `crossvoc build` to mend it."
        )

    def fault(self, part: Part, *, read: bool) -> str:
        """What is wrong with a part, if anything: by its files' sizes, or with `read` in full."""
        folder = self.path(part)
        for name, size in part.sizes.items():
            try:
                if os.stat(f"{folder}/{name}").st_size != size:  # noqa: PTH116 (many times faster)
                    return f"{part.name}/{name} has another size than it was written with"
            except OSError:
                return f"{part.name}/{name} is missing"
        if read and _checksum(folder, part.sizes) != part.checksum:
            return f"a file in {part.name} has been altered"
        return ""

    def check(self, manifest: Manifest, *, read: bool) -> None:
        for part in manifest.parts():
            if fault := self.fault(part, read=read):
                raise self._damaged(fault)

    @contextmanager
    def naming_damage(self, manifest: Manifest) -> Iterator[None]:
        """After an unexpected error, read the checksums, which is too slow for each search."""
        try:
            yield
        except CrossvocError:
            raise
        except Exception:
            if self.manifest() == manifest:
                self.check(manifest, read=True)
            raise

    @contextmanager
    def building(self, progress: Callable[[str], None]) -> Iterator[None]:
        """Be the only build of this store, and leave it tidy whatever happens."""
        from filelock import FileLock, Timeout

        self.check_owner(building=True)
        self.parts.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / "crossvoc-build.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress("Waiting for another build of this store")
            lock.acquire()
        try:
            self.check_owner(building=True)
            self._tidy()
            yield
            if self.owner() != Owner.of(self.config, self.folder):
                with suppress(StoreError):
                    self.switch_to(self.manifest())
            self._unfinished.unlink(missing_ok=True)
        except OSError:  # a full disk is given its room back
            self._unfinished.unlink(missing_ok=True)
            raise
        finally:
            self._tidy()
            lock.release()

    def close_like(self, inputs: Iterable[Path]) -> None:
        """The parts hold copies of these files, so those who may not read one may read no part."""
        mode = before = stat.S_IMODE(self.parts.stat().st_mode)
        for own in (path.stat().st_mode for path in inputs):
            if not own & stat.S_IROTH:
                mode &= ~(stat.S_IRWXO if own & stat.S_IRGRP else stat.S_IRWXO | stat.S_IRWXG)
        if mode != before:
            with suppress(PermissionError):  # another user's store, or a disk without permissions
                self.parts.chmod(mode)

    def new_part(self, kind: str) -> Path:
        """An empty folder to write into, until it is `sealed`."""
        (folder := self.parts / f"{kind}-{uuid.uuid4().hex}").mkdir()
        return folder

    def sealed(self, folder: Path, key: str, report: BaseModel | None = None) -> Part:
        """What was written into a folder from the inputs that `key` names, as a part."""
        if report:
            (folder / "report.json").write_text(report.model_dump_json(), "utf-8")
        files = (p for p in sorted(folder.rglob("*")) if p.is_file() and p.suffix != ".lock")
        sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
        return Part(name=folder.name, key=key, sizes=sizes, checksum=_checksum(folder, sizes))

    def switch_to(self, manifest: Manifest) -> None:
        """Flush the parts, which the system has mostly written by now, and put them in use."""
        for folder in map(self.path, manifest.parts()):
            for path in [*folder.rglob("*"), folder]:
                _flush(path)
        _flush(self.parts)
        owner = Owner.of(self.config, self.folder).model_dump()
        stated = {**manifest.model_dump(mode="json"), "owner": owner}
        write_atomically(self._manifest, json.dumps(stated, separators=(",", ":")))
        _flush(self.folder)

    def stated(self) -> Any:
        """The manifest of any format, or None."""
        with suppress(OSError, ValueError):
            return json.loads(self._manifest.read_bytes())

    def owner(self) -> Owner | None:
        with suppress(ValueError, KeyError, TypeError):
            return Owner.model_validate(self.stated()["owner"])
        return None

    def _is_up_to_date(self) -> bool:
        """Whether it was built from the very settings and data that this configuration has."""
        manifest = self.manifest()
        return not Inputs(self.config, Graphs(), manifest.files).changed(manifest.inputs)

    def _tidy(self) -> None:
        """Remove the parts that are not in use. Nothing is removed that a build did not write."""
        try:
            manifest = self.manifest()
            used = {self.memo(manifest).name, *(part.name for part in manifest.parts())}
        except StoreError:
            if self.generation():
                return  # perhaps another version's store, which answers until it is replaced
            used = set()
        used |= {part.name for part in self.unfinished().parts()}
        with suppress(OSError):
            for entry in self.parts.iterdir():
                if entry.name not in used and _OUR_PART.fullmatch(entry.name):
                    shutil.rmtree(entry, ignore_errors=True) if entry.is_dir() else entry.unlink()
            remove_drafts(self.folder, ".crossvoc-*.json")
            remove_drafts(self.parts, ".memo-*")
            remove_drafts(self.folder, "crossvoc-cache/*/.*")


def _checksum(folder: Path, sizes: dict[str, int]) -> str:
    return digest([file_digest(folder / name) for name in sizes])


def _flush(path: Path) -> None:
    if os.name == "posix":  # elsewhere, neither folders nor files opened to read can be flushed
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
