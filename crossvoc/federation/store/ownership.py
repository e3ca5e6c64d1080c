"""Which configuration a store belongs to, so that none answers from another's data."""

import os
from contextlib import suppress
from pathlib import Path

from crossvoc.federation.config import LIVE_KEYS, Config
from crossvoc.federation.store.digests import digest
from crossvoc.federation.store.manifest import ManifestEntry

FIRST_STORE = ".crossvoc"


class Owner(ManifestEntry):
    """The configuration that a store was built for."""

    relative: str
    """Its path from the store, which holds when both move together."""
    absolute: str
    """Holds when the store moves alone."""
    sources: str
    """A digest of its sources' settings, by which it is known when neither path holds."""

    @classmethod
    def of(cls, config: Config, store: Path) -> "Owner":
        file = relative = config.folder.resolve() / config.file.name
        with suppress(ValueError):  # on another drive
            relative = Path(os.path.relpath(file, store.resolve()))
        tables = {
            n: s.model_dump(mode="json", exclude=LIVE_KEYS) for n, s in config.sources.items()
        }
        return cls(relative=relative.as_posix(), absolute=str(file), sources=digest(tables))

    def file(self, store: Path) -> Path | None:
        """Where that configuration is now, unless it has been removed, renamed or moved away."""
        places = Path(os.path.normpath(store.resolve() / self.relative)), Path(self.absolute)
        return next(filter(os.path.isfile, places), None)


def is_file_of(config: Config, file: Path) -> bool:
    """Links to one file from two folders are two configurations, since their paths start there."""
    is_named_so = file.name == config.file.name  # which holds while an editor replaces the file
    try:
        return file.parent.samefile(config.folder) and (is_named_so or file.samefile(config.file))
    except OSError:
        return False


def default_store(config: Config) -> Path:
    """`.crossvoc` for crossvoc.toml, and `.crossvoc-public` for public.toml."""
    name = config.file.name.removesuffix(".toml")
    return config.folder / (FIRST_STORE if name == "crossvoc" else f"{FIRST_STORE}-{name}")
