"""The hits in an answer of OpenSearch, and whether they are all there."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from crossvoc.sources.request import Status
from crossvoc.sources.servers.http import ServerError

RESULT_WINDOW = 10_000  # OpenSearch refuses to go deeper unless it is configured otherwise


class Hits(NamedTuple):
    hits: list[dict[str, Any]]
    total: int | None
    status: Status
    reason: str


def hits_of(response: Mapping[str, Any]) -> Hits:
    """The hits of an answer, with their total and whether any are missing.

    A lost shard comes with HTTP 200 and `failed: 0`: only the other two counts show it.
    """
    match response:
        case {"hits": dict(found), "_shards": {"total": int(shards), "successful": int(good)}}:
            pass
        case _:
            raise ServerError("the answer is not that of OpenSearch; check the url")
    if not good:
        raise ServerError("no shard answered; check the name of the index")
    total = None
    match found.get("total"):
        case int(counted) | {"value": int(counted), "relation": "eq"}:
            total = counted
    hits = [hit for hit in found.get("hits") or () if isinstance(hit, dict)]
    if good < shards:
        return Hits(hits, total, "partial", f"{shards - good} of {shards} shards did not answer")
    if response.get("timed_out") or response.get("terminated_early"):
        return Hits(hits, total, "partial", "the server ended its search early")
    return Hits(hits, total, "ok", "")
