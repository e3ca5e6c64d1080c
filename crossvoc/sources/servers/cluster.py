"""A collection of our own in an OpenSearch cluster, which says which of its rows meet a query."""

from base64 import b64decode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic_core import to_json

from crossvoc.core_vectors.sparse import Places
from crossvoc.sources.plugin import Collection
from crossvoc.sources.request import Answer
from crossvoc.sources.servers.http import Connection, DeadlineError, ServerError, time_allowed
from crossvoc.sources.servers.opensearch_hits import hits_of

QUERIES_AT_ONCE = 50  # more save round trips, and may pass the limit of an answer's size

# Hits come 10,000 at a time, at far more cost. So each shard sends its rows: as a list, or as bits.
ROWS = {
    "init_script": "state.rows = []",
    "map_script": "state.rows.add((int) doc['row'].value)",
    "combine_script": (
        "if (state.rows.size() < 1000) { return state.rows } BitSet bits = new BitSet();"
        "for (int row : state.rows) { bits.set(row) }"
        "return Base64.getEncoder().encodeToString(bits.toByteArray())"
    ),
    "reduce_script": "return states",
}


class RowSets(NamedTuple):
    rows: list[Places]
    """For each query."""
    answer: Answer
    answering: Places | None = None
    """If some shards did not answer, the rows of the others. Only these count."""


class Cluster:
    def __init__(self, url: str, index: str, size: int, settings: Collection, folder: Path) -> None:
        self._connection, self._index, self._size = Connection(url, settings, folder), index, size

    def find(self, queries: Sequence[Mapping[str, Any]]) -> RowSets:
        """The rows that meet each query, within the time-out. A fault is a status, with no rows."""
        deadline = self._connection.deadline()
        try:
            found = self._search(queries, deadline)
            if not any(lack for _, lack in found):
                return RowSets([rows for rows, _ in found], Answer())
            # A lost shard's records would seem to meet every NOT, so ask which are there.
            *found, (answering, lack) = self._search([*queries, {"match_all": {}}], deadline)
            if other := next((own for _, own in found if own and own != lack), ""):
                raise ServerError(other)
            answer = Answer(status="partial" if lack else "ok", reason=lack)
            return RowSets([rows for rows, _ in found], answer, answering)
        except ServerError as error:
            nothing = np.zeros(0, np.int32)
            return RowSets([nothing] * len(queries), error.answer(), nothing)

    def probe(self) -> Answer:
        """Whether all its shards answer."""
        return self.find([{"term": {"terms": "none"}}]).answer

    def _search(
        self, queries: Sequence[Mapping[str, Any]], deadline: float
    ) -> list[tuple[Places, str]]:
        """For each query its rows, and why some may be missing."""
        body = {
            "size": 0,
            "track_total_hits": False,
            "aggs": {"rows": {"scripted_metric": ROWS}},
            "timeout": f"{time_allowed(deadline)}ms",
        }
        lines = [b"{}\n%b\n" % to_json({**body, "query": query}) for query in queries]
        found: list[tuple[Places, str]] = []
        for start in range(0, len(lines), QUERIES_AT_ONCE):
            some = b"".join(lines[start : start + QUERIES_AT_ONCE])
            answer = self._connection.json("POST", f"{self._index}/_msearch", deadline, body=some)
            found += map(self._rows, answer.get("responses", ()))
        if len(found) != len(queries):
            raise ServerError("the answer is not that of OpenSearch; check the url")
        return found

    def _rows(self, response: Mapping[str, Any]) -> tuple[Places, str]:
        match response:
            case {"status": 404}:
                raise ServerError("its index is no longer in the cluster; build again")
            case {"error": {"root_cause": [{"reason": said}, *_]} | {"reason": said}}:
                raise ServerError(self._connection.quoted(said))
            case {"timed_out": True}:
                raise DeadlineError
        lack = hits_of({**response, "terminated_early": False}).reason  # only its counting did
        shards = response["aggregations"]["rows"]["value"]
        rows = np.concatenate([np.zeros(0, np.int32), *map(_decoded, filter(None, shards or ()))])
        if rows.max(initial=-1) >= self._size:
            raise ServerError("its index in the cluster is not as it was built; build again")
        return rows, lack


def _decoded(shard: str | list[int]) -> Places:
    if isinstance(shard, list):
        return np.array(shard, np.int32)
    bits = np.unpackbits(np.frombuffer(b64decode(shard), np.uint8), bitorder="little")
    return np.flatnonzero(bits.view(bool)).astype(np.int32)
