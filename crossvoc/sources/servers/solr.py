"""Somebody's core or collection in Solr."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from crossvoc.sources.record import Record
from crossvoc.sources.request import Answer
from crossvoc.sources.servers.http import (
    HttpError,
    Parameters,
    ServerError,
    json_object,
    time_allowed,
)
from crossvoc.sources.servers.keys import Fields
from crossvoc.sources.servers.lucene import escaped
from crossvoc.sources.servers.lucene_source import SAMPLE_PAGE, LuceneSource, Schema, Sort, records

# Stated, because a server's defaults for these would change what a query means.
PARSING = {"defType": "lucene", "q.op": "OR", "wt": "json", "omitHeader": "false"}


class SolrSource(LuceneSource):
    key_field = "id"

    def sample(self, size: int) -> Iterator[Record]:
        """At random where the schema has Solr's usual random_* field, else in the order of ids."""
        if not size:
            return
        fields = self._dialect(self._connection.deadline()).fields
        key = self._key(fields)
        asked: dict[str, str | int] = {"q": "*:*", "sort": f"random_1 asc,{key} asc", "rows": 1}
        try:
            self._request(asked, self._connection.deadline())
        except HttpError:
            asked["sort"] = f"{key} asc"
        asked |= {"rows": min(size, SAMPLE_PAGE), "fl": self._returned(fields), "cursorMark": "*"}
        while True:
            page = self._request(asked, self._connection.deadline())
            yield from records(self._answer(page, fields))
            if (mark := page.get("nextCursorMark", asked["cursorMark"])) == asked["cursorMark"]:
                return
            asked["cursorMark"] = mark

    def _schema(self, deadline: float) -> Schema:
        """One shard's fields, from the header of an empty CSV, which needs no admin's rights."""
        anything = {"q": "*:*", "fl": "*", "shards.tolerant": "true"}
        with suppress(HttpError):
            header = self._send({**anything, "rows": 0, "wt": "csv"}, deadline)
            if "id" in (names := header.decode(errors="replace").strip().split(",")):
                return Schema(names)
        found = _documents(self._request({**anything, "rows": 50}, deadline))
        return Schema({name for document in found for name in document if name})

    def _select(
        self, query: str, filter: str, rows: int, deadline: float, sort: Sort | None
    ) -> Answer:
        fields = self._dialect(deadline).fields
        order = ["score desc", *["id asc"] * (fields.id == ("id",))]
        if sort:
            order[:0] = "query($dated,0) desc", f"{sort.field} {sort.direction}"
        asked: dict[str, str | int] = {
            "q": query,
            "rows": rows,
            "fl": self._returned(fields),
            "sort": ",".join(order),
            **({"dated": f"{escaped(sort.field)}:*^=1"} if sort else {}),
            "shards.tolerant": "true",
            "timeAllowed": time_allowed(deadline),
        }
        return self._answer(
            self._request(asked | ({"fq": filter} if filter else {}), deadline), fields
        )

    def _key(self, fields: Fields) -> str:
        return (fields.id or (self.key_field,))[0]

    def _returned(self, fields: Fields) -> str:
        return ",".join(dict.fromkeys([self._key(fields), "score", *self._stored(fields)]))

    def _send(self, parameters: Parameters, deadline: float) -> bytes:
        form = urlencode({**PARSING, **parameters}).encode()
        kind = "application/x-www-form-urlencoded; charset=utf-8"
        return self._connection.send("POST", "select", deadline, None, form, kind)

    def _request(self, parameters: Parameters, deadline: float) -> dict[str, Any]:
        return json_object(self._send(parameters, deadline))

    def _answer(self, response: Mapping[str, Any], fields: Fields) -> Answer:
        key, documents = self._key(fields), _documents(response)
        if any(key not in document for document in documents):
            raise ServerError(f'documents have no field "{key}"; name their key with fields.id')
        found = tuple(self._hit(d, d[key], d.get("score"), fields) for d in documents)
        total = response["response"]["numFound"]
        match response:
            case {"responseHeader": {"partialResults": partial}} if partial:
                return Answer(found, "partial", total, "a shard did not answer, or ran out of time")
        return Answer(found, total=total)


def _documents(response: Mapping[str, Any]) -> list[dict[str, Any]]:
    match response:
        case {"response": {"docs": list(documents), "numFound": int()}}:
            return [document for document in documents if isinstance(document, dict)]
    raise ServerError("the answer is not that of Solr; check the url")
