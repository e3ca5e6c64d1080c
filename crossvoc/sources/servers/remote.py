"""What all searchable catalogues share: each gets as much of a condition as it accepts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from crossvoc.core_vectors.term_vector import Term
from crossvoc.files.errors import Notes
from crossvoc.sources.plugin import Context
from crossvoc.sources.record import Record
from crossvoc.sources.request import NOTHING, Answer, Candidate, Condition, Not, Request
from crossvoc.sources.servers.boolean import Dialect, UnsayableError, conjuncts
from crossvoc.sources.servers.http import Connection, ServerError
from crossvoc.sources.servers.keys import CatalogueServer
from crossvoc.sources.subjects import SubjectResolver

REMEMBERED_HITS = 2_000  # spares `get` a request, which not every server can answer; costs memory


class RefusedError(ServerError):
    """The server works, but will not run this query."""


class Filter(NamedTuple):
    """One part of a condition as the server gets it. For an exclusion, what is excluded."""

    part: Condition
    text: str


class Asked(NamedTuple):
    """A ranked term, and the clause that asks for it."""

    term: Term
    text: str


class RemoteSource(ABC):
    def __init__(self, settings: CatalogueServer, context: Context) -> None:
        self.profile = settings.profile(context)
        self._context, self._language = context, settings.main_language(context.language)
        self._connection = Connection(settings.url, settings, context.folder)
        self._recent: dict[str, Record] = {}

    def search(self, request: Request, deadline: float) -> Answer:
        parts = conjuncts(request.condition)
        request = replace(
            request, ranked_optional=request.ranked_optional and bool(request.condition)
        )
        if request.depth < 1 or NOTHING in parts:
            return Answer(total=0)
        try:
            dialects = self._dialects(deadline)
            asked = _strongest_first(dialects[0], request)
            if not asked and not request.ranked_optional:
                return Answer(total=0)
            filters = self._fitting([f for p in parts for f in self._wordings(p, dialects[:1])])
            try:
                answer = self._ask(request, asked, filters, deadline, last_try=False)
            except RefusedError:
                accepted = [f for part in parts for f in self._accepted(part, dialects, deadline)]
                filters = self._fitting(accepted)
                answer = self._ask(request, asked, filters, deadline, last_try=True)
        except ServerError as error:
            return error.answer()
        applied = [filter.part for filter in filters]
        return replace(
            answer,
            candidates=tuple(self._resolved(answer.candidates)),
            unapplied=tuple(part for part in parts if part not in applied),
        )

    def get(self, id: str) -> Record:
        if known := self._recent.get(id):
            return known
        with suppress(RefusedError, UnsayableError):
            for hit in self._resolved(self._by_id(id, self._connection.deadline())):
                if hit.id == id and hit.record:
                    return hit.record
        raise KeyError(id)

    @abstractmethod
    def sample(self, size: int) -> Iterator[Record]:
        """About `size` records if there are so many, with their subjects as written."""

    @abstractmethod
    def _dialects(self, deadline: float) -> Sequence[Dialect]:
        """The ways to write for this server, the richest first."""

    @abstractmethod
    def _ask(
        self,
        request: Request,
        asked: Sequence[Asked],
        filters: Sequence[Filter],
        deadline: float,
        last_try: bool,
    ) -> Answer: ...

    @abstractmethod
    def _try(self, query: str, deadline: float) -> None:
        """Raise RefusedError unless the server runs the query."""

    @abstractmethod
    def _by_id(self, id: str, deadline: float) -> Iterable[Candidate]: ...

    def _fitting(self, filters: Sequence[Filter]) -> Sequence[Filter]:
        """The filters that one query has room for."""
        return filters

    def _wordings(self, part: Condition, dialects: Sequence[Dialect]) -> list[Filter]:
        texts = []
        for dialect in dialects:
            with suppress(UnsayableError):
                texts.append(dialect.write(part.part if isinstance(part, Not) else part))
        return [Filter(part, text) for text in dict.fromkeys(texts)]

    def _accepted(
        self, part: Condition, dialects: Sequence[Dialect], deadline: float
    ) -> list[Filter]:
        for wording in self._wordings(part, dialects):
            with suppress(RefusedError):
                self._try(wording.text, deadline)
                return [wording]
        return []

    def _resolved(self, hits: Iterable[Candidate]) -> Iterator[Candidate]:
        if len(self._recent) > REMEMBERED_HITS:
            self._recent = {}
        resolver = SubjectResolver(self._context.thesauri, Notes())
        seen = set()
        for hit in hits:
            if hit.record and hit.id not in seen:
                seen.add(hit.id)
                record = self._recent[hit.id] = resolver.resolve(hit.record)
                yield hit._replace(record=record)


def narrowed(dialect: Dialect, wanted: Iterable[str], filters: Sequence[Filter]) -> str:
    """The query that joins the wanted clauses and the filters with AND and NOT."""
    return dialect.both(
        [*wanted, *(text for part, text in filters if not isinstance(part, Not))],
        [text for part, text in filters if isinstance(part, Not)],
    )


def _strongest_first(dialect: Dialect, request: Request) -> list[Asked]:
    """The ranked terms by falling weight, each clause once: languages may spell a word alike."""
    terms = (term for vector in request.ranked for term in vector if term.weight > 0)
    asked: dict[str, Asked] = {}
    for term in sorted(terms, key=lambda term: -term.weight):
        with suppress(UnsayableError):
            text = dialect.term(term)
            asked.setdefault(text, Asked(term, text))
    return list(asked.values())
