"""The keys by which servers and repositories are configured."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from crossvoc.core_vectors.term_vector import Scheme, text_scheme
from crossvoc.core_vectors.text.languages import language_code
from crossvoc.sources.plugin import (
    Capability,
    Collection,
    Context,
    Server,
    SourceProfile,
    Syntax,
    WebAddress,
)

Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
CqlIndex = Annotated[str, Field(pattern=r'^[^\s()=<>"/]+$')]
Form = Literal["id", "notation", "label"]


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Subjects(_Keys):
    """Where a server keeps the concepts of one thesaurus, and as what. By default, as anything."""

    field: str = Field(min_length=1)
    holds: Form | None = None


class Fields(_Keys):
    """The fields of a JSON document. What is left out is recognised by its name."""

    id: Names | None = None
    title: Names | None = None
    text: (
        Annotated[
            dict[str, Names], BeforeValidator(lambda v: v if isinstance(v, dict) else {"": v})
        ]
        | None
    ) = None
    """By language; under "" for text in the record's own."""
    authors: Names | None = None
    year: Names | None = None
    language: Names | None = None
    genre: Names | None = None
    url: Names | None = None
    doi: Names | None = None
    isbn: Names | None = None
    issn: Names | None = None
    pmid: Names | None = None
    journal: Names | None = None
    publisher: Names | None = None
    volume: Names | None = None
    issue: Names | None = None
    pages: Names | None = None
    edition: Names | None = None
    call_number: Names | None = None


class Indexes(_Keys):
    """The names of CQL indexes. What is left out is looked up in the server's `explain` record."""

    any: CqlIndex | None = None
    title: CqlIndex | None = None
    author: CqlIndex | None = None
    year: CqlIndex | None = None
    language: CqlIndex | None = None
    genre: CqlIndex | None = None
    id: CqlIndex | None = None
    abstract: CqlIndex | None = None
    subject: CqlIndex | None = None
    journal: CqlIndex | None = None
    publisher: CqlIndex | None = None
    isbn: CqlIndex | None = None
    issn: CqlIndex | None = None
    doi: CqlIndex | None = None
    pmid: CqlIndex | None = None


class CatalogueServer(Server):
    url: WebAddress
    languages: Names = ()
    """Of its records, if there are more than `language`."""
    subjects: dict[
        Scheme,
        Annotated[Subjects, BeforeValidator(lambda v: {"field": v} if isinstance(v, str) else v)],
    ] = Field(default_factory=dict)

    def named_schemes(self) -> Mapping[str, Scheme]:
        return {f"subjects.{scheme}": scheme for scheme in self.subjects}

    def main_language(self, default: str) -> str:
        """The language of records that state none, and of the labels that subjects are asked by."""
        return language_code(self.language or next(iter(self.languages), default))

    def profile(self, context: Context) -> SourceProfile:
        languages = [self.main_language(context.language), *self.languages, *self._text_languages()]
        words = dict.fromkeys(text_scheme(language_code(code)) for code in languages)
        able: set[Capability] = {"phrases", "truncation", "filters", *self._capabilities()}
        schemes = (*words, *self.subjects)
        return SourceProfile(context.name, schemes, self.layer, capabilities=frozenset(able))

    def _text_languages(self) -> list[str]:
        return []

    def _capabilities(self) -> set[Capability]:
        return {"ranking", "absence", "stemming"}


class LuceneCatalogue(CatalogueServer):
    syntax: ClassVar[Syntax] = "lucene"

    fields: Fields = Field(default_factory=Fields)

    def _text_languages(self) -> list[str]:
        return list(filter(None, self.fields.text or ()))


class SruServer(CatalogueServer):
    """The keys of a database behind SRU."""

    syntax: ClassVar[Syntax] = "cql"

    version: Annotated[Literal["1.1", "1.2", "2.0"], BeforeValidator(str)] | None = None
    record_schema: str | None = None
    indexes: Indexes = Field(default_factory=Indexes)
    codes: dict[str, Scheme] = Field(default_factory=dict)
    """The thesaurus for each code by which the records name a subject's source."""
    ranks: bool = False
    """Whether the server puts its best hits first."""
    sample_query: str = "cql.allRecords=1"

    def named_schemes(self) -> Mapping[str, Scheme]:
        return {**super().named_schemes(), **{f"codes.{c}": s for c, s in self.codes.items()}}

    def _capabilities(self) -> set[Capability]:
        return {"ranking"} if self.ranks else set()


class Repository(Collection):
    """The keys of a repository that is harvested."""

    url: WebAddress
    timeout: float = Field(default=60.0, gt=0, le=86_400)
    """For one page of a list, which repositories take their time over."""
    metadata_prefix: str = "oai_dc"
    set: str | None = None
    codes: dict[str, Scheme] = Field(default_factory=dict)
    """The thesaurus for each code by which the records name a subject's source."""

    def named_schemes(self) -> Mapping[str, Scheme]:
        return {f"codes.{code}": scheme for code, scheme in self.codes.items()}
