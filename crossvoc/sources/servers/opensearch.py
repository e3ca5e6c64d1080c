"""Somebody's index in OpenSearch or Elasticsearch."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from crossvoc.files.errors import suggestion
from crossvoc.sources.record import Record
from crossvoc.sources.request import Answer
from crossvoc.sources.servers.http import Connection, ServerError, time_allowed
from crossvoc.sources.servers.keys import Fields
from crossvoc.sources.servers.lucene_source import SAMPLE_PAGE, LuceneSource, Schema, Sort, records
from crossvoc.sources.servers.nested_fields import with_nested
from crossvoc.sources.servers.opensearch_hits import RESULT_WINDOW, hits_of


class OpenSearchSource(LuceneSource):
    key_field = "_id"

    def sample(self, size: int) -> Iterator[Record]:
        """Drawn at random, and the same as long as the index is."""
        if not size:
            return
        fields = self._dialect(self._connection.deadline()).fields
        parts = urlsplit(self._settings.url)
        root = parts._replace(path=parts.path.rstrip("/").rpartition("/")[0]).geturl()
        cluster = Connection(root, self._settings, self._context.folder)
        body = {
            "query": {"function_score": {"random_score": {"seed": 1, "field": "_seq_no"}}},
            "size": min(size, SAMPLE_PAGE),
            "_source": self._stored(fields),
        }
        page = self._connection.json("POST", "_search", cluster.deadline(), {"scroll": "2m"}, body)
        try:
            while found := records(self._answer(page, fields)):
                yield from found
                more = {"scroll": "2m", "scroll_id": page.get("_scroll_id")}
                page = cluster.json("POST", "_search/scroll", cluster.deadline(), body=more)
        finally:
            with suppress(ServerError):  # it expires by itself
                done = {"scroll_id": page.get("_scroll_id")}
                cluster.json("DELETE", "_search/scroll", cluster.deadline(), body=done)

    def _schema(self, deadline: float) -> Schema:
        found = self._connection.json("GET", "_field_caps", deadline, {"fields": "*"}).get("fields")
        if not isinstance(found, dict):
            raise ServerError("the answer is not that of OpenSearch; check the url")
        if not found:
            raise ServerError("no index of this name has answered; check the url")
        types = {name: set(of) for name, of in found.items() if isinstance(of, dict)}
        names = [n for n in types if n[:1] not in "_" and types[n] - {"object", "nested"}]
        # A query for a field that does not exist finds nothing, and no error tells.
        shown_only = dict.fromkeys(["id", "url", "doi", "isbn"])
        for name in self._stored(self._settings.fields.model_copy(update=shown_only)):
            if names and name not in names:
                hint = self._connection.quoted(suggestion(name, names))
                raise ServerError(f'the index has no field "{name}". {hint}')
        return Schema(names, tuple(name for name in types if "nested" in types[name]))

    def _select(
        self, query: str, filter: str, rows: int, deadline: float, sort: Sort | None
    ) -> Answer:
        dialect = self._dialect(deadline)
        parts = {"must": query, "filter": filter}
        stored = self._stored(dialect.fields)
        body = {
            "query": {"bool": {k: with_nested(q, dialect.nested) for k, q in parts.items() if q}},
            "size": min(rows, RESULT_WINDOW),
            **({"sort": [{sort.field: sort.direction}, "_score"]} if sort else {}),
            "track_total_hits": True,
            "timeout": f"{time_allowed(deadline)}ms",
            "_source": [*stored, *(name.rpartition(".")[0] for name in stored if "." in name)],
        }
        # The same copy of each shard every time, so that ties fall alike on every page.
        parameters = {"preference": "crossvoc"}
        response = self._connection.json("POST", "_search", deadline, parameters, body)
        return self._answer(response, dialect.fields)

    def _answer(self, response: Mapping[str, Any], fields: Fields) -> Answer:
        hits, total, status, reason = hits_of(response)
        found = (
            self._hit(h.get("_source", {}), h.get("_id"), h.get("_score"), fields) for h in hits
        )
        return Answer(tuple(found), status, total, reason)
