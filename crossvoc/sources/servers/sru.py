"""A library catalogue behind SRU 1.1, 1.2 or 2.0."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element, tostring

from xxhash import xxh3_64_hexdigest

from crossvoc.files.xml import local, text_of
from crossvoc.sources.plugin import Context
from crossvoc.sources.record import Record
from crossvoc.sources.request import Answer, Candidate, Not, Request, Years, leaves
from crossvoc.sources.servers.boolean import Dialect, unbracketed
from crossvoc.sources.servers.cql import Cql, quoted
from crossvoc.sources.servers.http import HttpError, Parameters, ServerError
from crossvoc.sources.servers.keys import SruServer
from crossvoc.sources.servers.library_xml import enclosed_record
from crossvoc.sources.servers.remote import Asked, Filter, RefusedError, RemoteSource, narrowed
from crossvoc.sources.servers.sru_explain import Explained, explained
from crossvoc.sources.servers.unranked import Gathering, Page, with_truncations

WIDE_CHARACTERS = 1_500  # of the OR over all terms: more finds more, until a server refuses the URL
WHOLE_DEPTHS = 3  # up to this many times the depth, fetching all costs less than asking separately
PAGE = 100
RANKING_SHARE = 0.05  # of the time: kept back, so that what has come in time can still be ranked

QUERY_DIAGNOSTICS = range(10, 50)  # those of the standard's list that find fault with the query
QUERY_FAULTS = re.compile(r"200812|(?i:quer|index|relation|syntax)")  # of others; that is Alma's
BEYOND_THE_END = 61


class SruSource(RemoteSource):
    def __init__(self, settings: SruServer, context: Context) -> None:
        super().__init__(settings, context)
        self._settings = settings
        self._explained: Explained | None = None
        self._truncates = not settings.ranks
        codes = dict(zip(["subject"], settings.subjects, strict=False)) | settings.codes
        self._reading = {"schemes": context.thesauri, "language": self._language, "codes": codes}

    def sample(self, size: int) -> Iterator[Record]:
        """The first records of `sample_query`."""
        for start in range(1, size + 1, PAGE):
            count, deadline = min(PAGE, size + 1 - start), self._connection.deadline()
            try:
                page = self._fetch(self._settings.sample_query, count, deadline, start)
            except RefusedError as refusal:
                raise ServerError(f"{refusal}; set sample_query to a query it accepts") from None
            yield from page.records
            if page.fault and not page.records:
                raise page.fault
            if start + count > (page.total or 0):
                return

    def _dialects(self, deadline: float) -> Sequence[Cql]:
        server = self._server(deadline)
        dialect = Cql(
            thesauri=self._context.thesauri,
            language=self._language,
            subjects=self._settings.subjects,
            indexes=server.indexes,
            plain=server.version == "1.1" or not server.adjacency,
        )
        return dialect, replace(dialect, plain=True)

    def _ask(
        self,
        request: Request,
        asked: Sequence[Asked],
        filters: Sequence[Filter],
        deadline: float,
        last_try: bool,
    ) -> Answer:
        """Related records are asked for by truncated words too, until the server refuses those."""
        ask = partial(self._gather, request, filters, deadline)
        if request.ranked_optional or last_try or not self._truncates:
            return ask(asked, last_try)
        try:
            return ask(with_truncations(self._dialects(deadline)[0], asked), False)
        except RefusedError:
            answer = ask(asked, False)
        self._truncates = False
        return answer

    def _gather(
        self,
        request: Request,
        filters: Sequence[Filter],
        deadline: float,
        asked: Sequence[Asked],
        last_try: bool,
    ) -> Answer:
        dialect, depth = self._dialects(deadline)[0], request.depth
        deadline -= RANKING_SHARE * (deadline - time.monotonic())
        asked = _as_many_as_fit(asked)
        either = [] if request.ranked_optional else [dialect.either(text for _, text in asked)]
        wide = unbracketed(narrowed(dialect, either, filters))
        ranks = self._settings.ranks
        found = Gathering(dialect, partial(self._fetch_all_of, dialect, filters, deadline))
        try:
            first = self._fetch(wide, depth if ranks else min(depth, PAGE), deadline)
        except RefusedError:
            if not (last_try and asked):
                raise
            first, ranks = Page(), False  # perhaps it was too long
        found.add(first)
        total, fetched = first.total, len(first.records)
        if not (ranks or first.fault or total == fetched):
            if asked and (total is None or total > WHOLE_DEPTHS * depth):
                found.ask_separately(asked, depth)
            elif (wanted := min(total or 0, WHOLE_DEPTHS * depth if asked else depth)) > fetched:
                found.add(self._more(wide, wanted - fetched, deadline, fetched + 1))
            if not found.faults and len(found.records) < min(total or 0, depth):
                found.add(self._more(wide, depth - fetched, deadline, fetched + 1))
        if found.faults and not found.records:
            raise found.faults[0]
        hits = _as_they_came(first) if ranks else found.ranked(asked, total or len(found.records))
        has_all = len(hits) == total
        hits = [hit for hit in hits if hit.record and _in_their_years(hit.record, filters)]
        total = len(hits) if has_all else total
        answer = Answer(tuple(hits[:depth]), total=total, sent=wide)
        return (
            replace(answer, status="partial", reason=str(found.faults[0]))
            if found.faults
            else answer
        )

    def _try(self, query: str, deadline: float) -> None:
        self._fetch(unbracketed(query), 0, deadline)

    def _by_id(self, id: str, deadline: float) -> Iterable[Candidate]:
        for index in dict.fromkeys(
            filter(None, (self._server(deadline).indexes.id, "dc.identifier"))
        ):
            with suppress(RefusedError):
                yield from _as_they_came(self._fetch(f"{index}={quoted(id)}", 10, deadline))

    def _server(self, deadline: float) -> Explained:
        """What the server says of itself, with what the configuration says in its place."""
        if self._explained is None:
            said, settings = self._explain(deadline), self._settings
            self._explained = Explained(
                settings.version or said.version,
                settings.record_schema or said.record_schema,
                said.indexes.model_copy(update=settings.indexes.model_dump(exclude_none=True)),
                said.adjacency,
            )
        return self._explained

    def _explain(self, deadline: float) -> Explained:
        # Asked with no parameters, a server of any version must describe itself.
        for parameters in (_operation("explain", self._settings.version or "1.2"), {}):
            try:
                body = self._connection.send("GET", "", deadline, parameters)
            except HttpError as error:
                if error.code in (400, 404, 405, 500, 501):
                    continue
                raise
            with suppress(ServerError):
                response = self._connection.parsed(body)
                if (record := response.find("{*}record")) is not None:
                    return explained(response, self._unpacked(record))
        return Explained()

    def _fetch_all_of(
        self,
        dialect: Dialect,
        filters: Sequence[Filter],
        deadline: float,
        clauses: Sequence[str],
        count: int,
    ) -> Page:
        return self._fetch(unbracketed(narrowed(dialect, clauses, filters)), count, deadline)

    def _more(self, query: str, count: int, deadline: float, start: int) -> Page:
        try:
            return self._fetch(query, count, deadline, start)
        except ServerError as fault:
            return Page(fault=fault)

    def _fetch(self, query: str, count: int, deadline: float, start: int = 1) -> Page:
        """Fetch `count` records, in several requests if the server sends fewer than asked."""
        page, end = Page(), start + count
        while True:
            try:
                arrived = self._request(page, query, start, min(end - start, PAGE), deadline)
            except ServerError as fault:
                if not page.records:
                    raise
                return replace(page, fault=fault)
            start += arrived
            if start >= end or start > (page.total or 0):
                return page
            if not arrived:
                unsent = ServerError("the server counts records that it does not send")
                return replace(page, fault=page.fault or unsent)

    def _request(self, page: Page, query: str, start: int, count: int, deadline: float) -> int:
        """Add one response to `page`, and say how many positions it took."""
        server = self._server(deadline)
        parameters = {
            **_operation("searchRetrieve", server.version),
            "query": query,
            "maximumRecords": count,
            **({"startRecord": start} if start > 1 else {}),
            **({"recordSchema": server.record_schema} if server.record_schema else {}),
        }
        try:
            response = self._connection.xml(deadline, parameters, "diagnostics")
        except HttpError as error:
            raise RefusedError(str(error)) if error.code in (400, 414) else error from None
        records = response.findall("{*}records/{*}record")[:count]
        total = text_of(response.find("{*}numberOfRecords"))
        for diagnostic in response.iterfind("{*}diagnostics/*"):
            page.fault = page.fault or self._diagnosed(diagnostic)
        if page.fault and not records:
            raise page.fault
        if not (total.isdecimal() and len(total) < 20):
            raise ServerError("the answer is not that of an SRU server; check the url")
        page.total = int(total)
        for record in records:
            try:
                page.records.append(self._record(record))
            except ServerError as fault:
                page.fault = page.fault or fault
        return len(records)

    def _diagnosed(self, diagnostic: Element) -> ServerError | None:
        uri, message, details = (
            text_of(diagnostic.find(f"{{*}}{n}")) for n in ("uri", "message", "details")
        )
        code = uri.removeprefix("info:srw/diagnostic/1/")
        if code == str(BEYOND_THE_END):  # some say so of an empty result
            return None
        own = code == uri and QUERY_FAULTS.search(f"{uri} {message}")
        kind = RefusedError if own or code in map(str, QUERY_DIAGNOSTICS) else ServerError
        return kind(
            self._connection.quoted(
                ": ".join(filter(None, (f"SRU diagnostic {code}", message, details)))
            )
        )

    def _unpacked(self, record: Element) -> Element | None:
        data = record.find("{*}recordData")
        if data is None or len(data):
            return data if data is None else data[0]
        return (
            self._connection.parsed(text.encode()) if (text := (data.text or "").strip()) else None
        )

    def _record(self, envelope: Element) -> Record:
        data = self._unpacked(envelope)
        if data is not None and local(data.tag) == "diagnostic":
            raise ServerError(str(self._diagnosed(data) or "a record is missing"))
        if data is None or (record := enclosed_record(data, self._reading)) is None:
            raise ServerError(
                "records come neither as MARCXML nor as Dublin Core; set record_schema"
            )
        if record.id:
            return record
        stated = text_of(envelope.find("{*}recordIdentifier"))
        return replace(record, id=stated or xxh3_64_hexdigest(tostring(data)))


def _operation(name: str, version: str) -> Parameters:
    """SRU 2.0 has dropped both parameters."""
    return {} if version == "2.0" else {"version": version, "operation": name}


def _as_many_as_fit(asked: Sequence[Asked]) -> Sequence[Asked]:
    length = 0
    for count, (_, text) in enumerate(asked):
        if (length := length + len(text.encode()) + len(" or ")) > WIDE_CHARACTERS and count:
            return asked[:count]
    return asked


def _as_they_came(page: Page) -> list[Candidate]:
    return [Candidate(record.id, record=record) for record in page.records]


def _in_their_years(record: Record, filters: Sequence[Filter]) -> bool:
    """Servers that compare dates as words take the 21 of 1978-03-21 for a year after 2010."""
    spans = (
        next(leaves(p))
        for p, _ in filters
        if isinstance(p.part if isinstance(p, Not) else p, Years)
    )
    year = record.year
    return year is None or all(
        wanted == ((span.first or year) <= year <= (year if span.last is None else span.last))
        for span, wanted in spans
    )
