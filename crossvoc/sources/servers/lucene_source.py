"""What Solr and OpenSearch share: they rank a weighted query in Lucene's syntax."""

import math
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from crossvoc.sources.plugin import Context
from crossvoc.sources.record import Record
from crossvoc.sources.request import Answer, Candidate, Request
from crossvoc.sources.servers.boolean import Dialect
from crossvoc.sources.servers.documents import completed, record_of
from crossvoc.sources.servers.http import HttpError, ServerError
from crossvoc.sources.servers.keys import Fields, LuceneCatalogue
from crossvoc.sources.servers.lucene import Lucene, clauses, escaped, quoted
from crossvoc.sources.servers.remote import Asked, Filter, RefusedError, RemoteSource, narrowed

CLAUSES = 1_000  # both refuse more than 1,024 unless they are configured otherwise
FILTER_CLAUSES = 700  # the rest of a longer condition is left to us, so that terms to rank by fit
SAMPLE_PAGE = 500


class Sort(NamedTuple):
    """An order by a field, then by score. Documents that lack the field come last."""

    field: str
    direction: str


class Schema(NamedTuple):
    """The fields that a server's index has."""

    names: Collection[str]
    nested: tuple[str, ...] = ()


class LuceneSource(RemoteSource):
    key_field: str
    """The field that holds the server's own ids."""

    def __init__(self, settings: LuceneCatalogue, context: Context) -> None:
        super().__init__(settings, context)
        self._settings = settings
        self._lucene: Lucene | None = None

    @abstractmethod
    def _schema(self, deadline: float) -> Schema: ...

    @abstractmethod
    def _select(
        self, query: str, filter: str, rows: int, deadline: float, sort: Sort | None
    ) -> Answer: ...

    def _dialect(self, deadline: float) -> Lucene:
        if self._lucene:
            return self._lucene
        names, nested = self._schema(deadline)
        fields = completed(self._settings.fields, names)
        if names and not (fields.title or fields.text):
            listed = self._connection.quoted(", ".join(n for n in sorted(names) if n[0] != "_"))
            raise ServerError(f"say which fields are fields.title and fields.text, of: {listed}")
        dialect = Lucene(
            thesauri=self._context.thesauri,
            language=self._language,
            subjects=self._settings.subjects,
            fields=fields,
            unstated_language=self._language,
            nested=nested,
        )
        self._lucene = dialect if names else None  # an empty index has yet to get its fields
        return dialect

    def _dialects(self, deadline: float) -> Sequence[Dialect]:
        dialect = self._dialect(deadline)
        return dialect, replace(dialect, timestamps=True)

    def _fitting(self, filters: Sequence[Filter]) -> Sequence[Filter]:
        kept = list(filters)
        while sum(clauses(each.text) for each in kept) > FILTER_CLAUSES:
            kept.remove(max(kept, key=lambda each: clauses(each.text)))
        return kept

    def _ask(
        self,
        request: Request,
        asked: Sequence[Asked],
        filters: Sequence[Filter],
        deadline: float,
        last_try: bool,
    ) -> Answer:
        dialect = self._dialect(deadline)
        filter = narrowed(dialect, [], filters) if filters else ""
        room = CLAUSES - clauses(filter)
        boosted = [f"{dialect.everything}^0"] if request.ranked_optional else []
        for term, text in asked:
            if (room := room - clauses(text)) < 0 and boosted:
                break
            boosted.append(f"{text}^{max(term.weight / asked[0].term.weight, 0.001):.3f}")
        query = dialect.either(boosted)
        answer = self._by_year(query, filter, request, deadline)
        answer = answer or self._run(query, filter, request.depth, deadline)
        return replace(answer, sent=f"{query} AND {filter}" if filter else query)

    def _by_year(self, query: str, filter: str, request: Request, deadline: float) -> Answer | None:
        """The hits by year; None if the server cannot sort by it, or sorts "c1998" as text."""
        if not (request.order and (names := self._dialect(deadline).fields.year)):
            return None
        sign = -1 if request.order == "newest" else 1
        with suppress(RefusedError):
            sort = Sort(names[0], "desc" if sign < 0 else "asc")
            answer = self._run(query, filter, request.depth, deadline, sort)
            found = [hit.record.year for hit in answer.candidates if hit.record]
            years = [math.inf if year is None else sign * year for year in found]
            return replace(answer, is_sorted=True) if years == sorted(years) else None
        return None

    def _try(self, query: str, deadline: float) -> None:
        self._run(query, "", 0, deadline)

    def _by_id(self, id: str, deadline: float) -> Iterable[Candidate]:
        dialect = self._dialect(deadline)
        names = [*(dialect.fields.id or ()), self.key_field]
        query = dialect.either(f"{escaped(name)}:{quoted(id)}" for name in names)
        return whole(self._run(query, "", 10, deadline)).candidates

    def _run(
        self, query: str, filter: str, rows: int, deadline: float, sort: Sort | None = None
    ) -> Answer:
        try:
            return self._select(query, filter, rows, deadline, sort)
        except HttpError as error:
            raise RefusedError(str(error)) if error.code == 400 else error from None

    def _hit(
        self, document: Mapping[str, Any], key: object, score: object, fields: Fields
    ) -> Candidate:
        record = record_of(document, str(key), fields, self._settings.subjects, self._language)
        return Candidate(record.id, score if isinstance(score, int | float) else None, None, record)

    def _stored(self, fields: Fields) -> list[str]:
        """The fields that a record is made of."""
        roles = fields.model_dump(exclude_none=True, exclude={"text"}).values()
        named = [name for names in (*roles, *(fields.text or {}).values()) for name in names]
        return [*named, *(where.field for where in self._settings.subjects.values())]


def whole(answer: Answer) -> Answer:
    """The answer if it is complete. Raises ServerError, lest a part pass for all of it."""
    if answer.status != "ok":
        raise ServerError(answer.reason)
    return answer


def records(answer: Answer) -> list[Record]:
    return [hit.record for hit in whole(answer).candidates if hit.record]
