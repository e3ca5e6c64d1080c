"""The configuration file, whose every fault is named with its line and the nearest valid choice."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from importlib.metadata import EntryPoints
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, SerializeAsAny

from crossvoc.core_vectors.text.languages import language_code, misspelt_language
from crossvoc.federation.merge_settings import MergeSettings
from crossvoc.federation.query import RESERVED_FIELDS
from crossvoc.federation.toml_file import KeyPath, TomlFile
from crossvoc.files.errors import InputError, Notes, Place, suggestion
from crossvoc.files.members import expand
from crossvoc.files.paths import expanded
from crossvoc.files.plugins import plugins
from crossvoc.files.writing import file_stamp
from crossvoc.sources.plugin import Access, Collection, SourceSettings
from crossvoc.thesauri.thesaurus import Thesaurus

if TYPE_CHECKING:
    from rdflib import Graph

    from crossvoc.thesauri.codes import CodeList, Supplement
    from crossvoc.thesauri.concordance import Concordance

SOURCE_TYPES = "crossvoc.sources"
RESERVED = ("text", "any", *RESERVED_FIELDS)
"""Names that queries use, and that a thesaurus therefore cannot have."""
LIVE_KEYS = {"layer", *Access.model_fields}
"""Settings that a search takes from the configuration, so that they need no build."""


class FileSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    path: str | list[str] | None = None
    encoding: str | None = None
    columns: dict[str, str] = {}

    def files(self, folder: Path) -> list[Path]:
        return [file for pattern in _patterns(self) for file in expand(folder, pattern)]


class ThesaurusSettings(FileSettings):
    """With no `path`, its codes are known from the records and concordances alone."""

    language: str | None = None
    """For labels that state none."""


class ConcordanceSettings(FileSettings):
    path: str | list[str] = Field(min_length=1)
    from_: str = Field(alias="from")
    to: str

    def files(self, folder: Path) -> list[Path]:
        from crossvoc.thesauri.formats.sssom import with_metadata_files

        return with_metadata_files(super().files(folder))


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    language: str = "en"
    thesauri: dict[str, ThesaurusSettings] = {}
    concordances: dict[str, ConcordanceSettings] = {}
    corpora: dict[str, SerializeAsAny[Collection]] = {}
    sources: dict[str, SerializeAsAny[SourceSettings]] = {}
    merge: MergeSettings = MergeSettings()

    _toml: TomlFile = PrivateAttr()
    _file: Path = PrivateAttr()
    _stamp: object = PrivateAttr(None)

    @property
    def file(self) -> Path:
        return self._file

    @property
    def stamp(self) -> object:
        """The file's stamp when it was read."""
        return self._stamp

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return self._file.parent

    def beside(self, suffix: str) -> Path:
        """Where this configuration keeps a file of the user's: public.feedback for public.toml.

        site.public has site.public.feedback, unless it has site.feedback from an earlier version.
        """
        short = self._file.with_suffix(suffix)
        if self._file.suffix == ".toml" or (short.exists() and not _has_configuration(short)):
            return short
        return self._file.with_name(self._file.name + suffix)

    def orphans(self) -> list[str]:
        """A warning for each feedback file or review folder here whose configuration is gone."""
        found = []
        for suffix, kind, inner in (
            (".feedback", "judgements", ""),
            (".review", "decisions", "/*decisions*"),
        ):
            own = self.beside(suffix)
            names = {
                p.relative_to(self.folder).parts[0] for p in self.folder.glob(f"*{suffix}{inner}")
            }
            remedy = f"{'add them' if own.exists() else 'rename it'} to {own.name}"
            found += [
                f"The {kind} in {name} no longer apply, since there is no {Path(name).stem}.toml. "
                f"If that is now {self._file.name}, {remedy}."
                for name in sorted(names - {own.name})
                if not name.startswith(".") and not _has_configuration(self.folder / name)
            ]
        return found

    def read_thesaurus(self, name: str, notes: Notes, graph: "Graph | None" = None) -> Thesaurus:
        """A thesaurus from `graph` or else from its files. With neither, it is empty."""
        from crossvoc.thesauri.implied import with_implied_links
        from crossvoc.thesauri.reading import read_thesaurus

        settings = self.thesauri[name]
        if graph is None and not settings.path:
            return Thesaurus.of(name, ())
        concepts = read_thesaurus(
            settings.files(self.folder) if graph is None else graph,
            language=settings.language or self.language,
            notes=notes,
            encoding=settings.encoding,
            columns=settings.columns,
        )
        return Thesaurus.of(name, with_implied_links(name, concepts))

    def read_concordance(
        self, name: str, thesauri: Mapping[str, "Thesaurus | CodeList | Supplement"], notes: Notes
    ) -> "Concordance":
        """A concordance from its files, between the concepts of these thesauri."""
        from crossvoc.thesauri.reading import bind, read_mappings

        settings = self.concordances[name]
        files, schemes = settings.files(self.folder), (settings.from_, settings.to)
        rules, denied = read_mappings(files, notes, settings.encoding, settings.columns, schemes)
        return bind(name, rules, thesauri[settings.from_], thesauri[settings.to], notes, denied)

    def place(self, *key: str) -> Place:
        """Where a key such as ("sources", "union", "path") is set."""
        return self._toml.place(key)

    def check_files(self) -> None:
        """Raise for the first missing file. Only a build needs them: a search has the store."""
        for key, settings in self.tables():
            for pattern in _patterns(settings):
                if not _exists(self.folder, pattern):
                    raise self._toml.error((*key, "path"), _missing(self.folder, pattern))

    def tables(self) -> Iterator[tuple[KeyPath, BaseModel]]:
        """Each named table's section and name, with its settings."""
        for section in ("thesauri", "concordances", "corpora", "sources"):
            for name, settings in getattr(self, section).items():
                yield (section, name), settings


def load_config(path: Path | str) -> Config:
    """Read and check a configuration. A folder stands for the crossvoc.toml in it."""
    file = expanded(path)
    if file.is_dir():
        file /= "crossvoc.toml"
    if not file.exists():
        remedy = "`crossvoc init` writes one for the files in a folder, and -c names another."
        raise InputError(Place(str(file)), f"There is no such configuration. {remedy}")
    stamp = file_stamp(file)
    toml = TomlFile.read(file)
    data = _with_language_code(toml, ())
    types = plugins(SOURCE_TYPES)
    for section in ("thesauri", "concordances", "corpora", "sources"):
        if section in data:
            data[section] = {
                name: _settings(toml, (section, name), types)
                for name in _named_tables(toml, section)
            }
    config = toml.validate(Config, (), data)
    config._toml, config._file, config._stamp = toml, file.absolute(), stamp
    _check_names(config, toml)
    _check_schemes(config, toml)
    if not config.sources and not config.thesauri and not config.corpora:
        raise toml.error((), 'It names nothing to read. Add [sources.NAME] with path = "FILE".')
    return config


def _has_configuration(path: Path) -> bool:
    return path.with_suffix(".toml").is_file() or path.with_suffix("").is_file()


def _with_language_code(toml: TomlFile, key: KeyPath) -> dict[str, Any]:
    table = dict(toml.value(key))
    if isinstance(written := table.get("language"), str):
        if not re.fullmatch(r"\s*\w[\w.-]*\s*", written):
            raise toml.error((*key, "language"), 'Expected one language code, such as "de".')
        if meant := misspelt_language(written):
            raise toml.error((*key, "language"), f'Unknown language. Did you mean "{meant}"?')
        table["language"] = language_code(written)
    return table


def _named_tables(toml: TomlFile, section: str) -> dict[str, dict[str, Any]]:
    tables = toml.data[section]
    if isinstance(tables, dict) and all(isinstance(table, dict) for table in tables.values()):
        return tables
    raise toml.error((section,), f"Give each entry a table with its name: [{section}.NAME].")


def _settings(toml: TomlFile, key: KeyPath, types: EntryPoints) -> BaseModel:
    table = _with_language_code(toml, key)
    if key[0] == "thesauri":
        return toml.validate(ThesaurusSettings, key, table)
    if key[0] == "concordances":
        return toml.validate(ConcordanceSettings, key, table)
    kind = table["type"] = str(table.get("type", "records")).lower()
    if kind not in types.names:
        problem = f'There is no source type "{kind}". {suggestion(kind, types.names)}'
        raise toml.error((*key, "type"), problem)
    model: type[SourceSettings] = types[kind].load()
    if key[0] == "corpora" and not issubclass(model, Collection):
        problem = f'A corpus is read whole, which type "{kind}" cannot be. Make it a source.'
        raise toml.error((*key, "type"), problem)
    if "url" in table and not {"type", "path"} & toml.value(key).keys():
        servers = ", ".join(sorted(types.names - {"records", "series"}))
        raise toml.error((*key, "url"), f"A source with a url needs a type: one of {servers}.")
    return toml.validate(model, key, table)


def _check_names(config: Config, toml: TomlFile) -> None:
    taken: dict[KeyPath, KeyPath] = {}
    for key, _ in config.tables():
        section, name = key
        spaces = "" if section == "thesauri" else " "
        if not re.fullmatch(rf"\w[\w.{spaces}-]{{0,99}}", name):
            allowed = 'letters, digits, "-", "_" and "."'
            raise toml.error(key, f'"{name}" cannot be a name. Use up to 100 {allowed}.')
        if section == "thesauri" and name.lower() in RESERVED:
            raise toml.error(key, f'Queries use "{name}". Give the thesaurus another name.')
        kind = "sources" if section == "corpora" else section
        if (first := taken.setdefault((kind, name.lower()), key)) != key:
            raise toml.error(key, f"[{'.'.join(first)}] has this name too. Rename one of them.")


def _check_schemes(config: Config, toml: TomlFile) -> None:
    for key, settings in config.tables():
        named: Mapping[str, str] = {}
        if isinstance(settings, ConcordanceSettings):
            named = {"from": settings.from_, "to": settings.to}
        elif isinstance(settings, SourceSettings):
            named = settings.named_schemes()
        for inner, scheme in named.items():
            if scheme not in config.thesauri:
                raise toml.error(
                    (*key, *inner.split(".")),
                    f'There is no thesaurus "{scheme}". {suggestion(scheme, config.thesauri)} '
                    f"[thesauri.{scheme}] would declare it, and needs no file.",
                )


def _patterns(settings: BaseModel) -> list[str]:
    path = getattr(settings, "path", None) or []
    return [str(pattern) for pattern in (path if isinstance(path, list | tuple) else [path])]


def _exists(folder: Path, pattern: str) -> bool:
    try:
        return (folder / expanded(pattern)).exists() or bool(expand(folder, pattern))
    except InputError:
        return False


def _missing(folder: Path, pattern: str) -> str:
    wanted = folder / pattern
    others = wanted.parent.iterdir() if wanted.parent.is_dir() else ()
    beside = {other.name.lower(): other.name for other in others}
    if near := get_close_matches(wanted.name.lower(), beside, n=1):
        meant = Path(pattern).parent / beside[near[0]]
        return f'There is no file "{pattern}". Did you mean "{meant}"?'
    return f'There is no file "{pattern}". Paths start at the folder of the configuration.'
