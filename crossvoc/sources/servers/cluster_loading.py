"""Loading a collection into OpenSearch.

Each build makes a new index, and marks it as its own. No index without that mark is ever changed.
"""

import re
import secrets
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from pydantic_core import to_json
from xxhash import xxh3_64_hexdigest

from crossvoc.core_vectors.parallel import in_background
from crossvoc.files.errors import InputError, Place, counted
from crossvoc.files.limits import MEGABYTE
from crossvoc.files.writing import write_atomically
from crossvoc.sources.plugin import Collection, Context
from crossvoc.sources.servers.cluster_terms import MAPPING, Json
from crossvoc.sources.servers.http import Connection, HttpError, ServerError

BULK_BYTES = 4 * MEGABYTE  # with BULKS_AT_ONCE: the speed of loading against the cluster's heap
BULKS_AT_ONCE = 2
BULK_RETRIES = 6  # of a batch that a busy cluster turned away
PATIENCE = 12  # times the time-out of a search, for one step of loading


class Loader:
    def __init__(self, settings: Collection, context: Context) -> None:
        self._settings, self._context = settings, context
        self.url = settings.url or ""
        self._connection = Connection(self.url, settings, context.folder)
        name = re.sub(r"[^a-z0-9_-]", lambda c: f"{ord(c[0]):x}", context.name.lower())[:150]
        self._alias = settings.alias or f"crossvoc-{name}"

    def check(self) -> None:
        """Refuses a cluster that does not answer, and an alias that is somebody else's."""
        with self._explaining():
            self._holders()

    def load(self, documents: Iterable[Json]) -> str:
        """Into a new index, whose name it gives. Nothing that is being searched changes."""
        index = f"{self._alias}-{secrets.token_hex(6)}"
        with self._explaining():
            self._create(index)
            try:
                self._fill(index, documents)
            except BaseException:
                with suppress(ServerError):
                    self._connection.json("DELETE", index, self._connection.deadline())
                raise
        return index

    def holds(self, index: str, records: int) -> bool:
        with self._explaining():
            return self._count(index) == records

    def publish(self, index: str) -> None:
        """The index that the alias leaves is kept for one more build: searches may be using it."""
        with self._explaining():
            holders = self._holders()
            if index not in holders:
                moves = [{"remove": {"index": old, "alias": self._alias}} for old in holders]
                moves.append({"add": {"index": index, "alias": self._alias}})
                self._call("POST", "_aliases", {"actions": moves})
                owner = self.owner()
                for name, mark in self._marks(f"{self._alias}-*").items():
                    if mark == owner and name != index and name not in holders:
                        self._call("DELETE", name)

    def _holders(self) -> list[str]:
        """The indexes that the alias leads to."""
        marks = self._marks(self._alias)
        if foreign := [name for name, mark in marks.items() if not mark or name == self._alias]:
            raise ServerError(
                f'"{self._alias}" stands for the index {self._connection.quoted(foreign[0])}, '
                "which crossvoc did not create; choose another name with the key alias"
            )
        return list(marks)

    def _marks(self, pattern: str) -> dict[str, object]:
        try:
            found = self._call("GET", f"{pattern}/_mapping")
        except HttpError as error:
            if error.code == 404:
                return {}
            raise
        marks: dict[str, object] = dict.fromkeys(found)
        for name, about in found.items():
            match about:
                case {"mappings": {"_meta": {"crossvoc": mark}}}:
                    marks[name] = mark
        return marks

    def owner(self) -> str:
        """Tells this source's indexes from those of any other store, even of a copy of this one."""
        if self._context.cache is None:
            raise ServerError("loading needs a folder that outlives builds")
        file = self._context.cache.resolve() / "cluster-owner"
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, secrets.token_hex(16))
        return xxh3_64_hexdigest(file.read_bytes() + bytes(file))

    def _create(self, index: str) -> None:
        shards = self._settings.shards
        settings = {
            "number_of_shards": shards
            or self._call("GET", "_cluster/health").get("number_of_data_nodes"),
            "number_of_replicas": 0,
            "refresh_interval": -1,
        }
        mappings = {
            "_meta": {"crossvoc": self.owner()},
            "_source": {"enabled": False},
            "dynamic": "strict",
            "properties": MAPPING,
        }
        self._call("PUT", index, {"settings": settings, "mappings": mappings})

    def _fill(self, index: str, documents: Iterable[Json]) -> None:
        sending: deque[Future[None]] = deque()
        count = 0
        try:
            for batch in _batches(documents):
                if len(sending) == BULKS_AT_ONCE:
                    sending.popleft().result()
                sending.append(in_background(partial(self._send, index, b"".join(batch))))
                count += len(batch)
            while sending:
                sending.popleft().result()
        except Exception:
            for batch_under_way in sending:  # one that came late would create the index again
                batch_under_way.exception()
            raise
        self._call("POST", f"{index}/_refresh")
        if (arrived := self._count(index)) != count:
            raise ServerError(f"{arrived or 0:,} of {counted(count, 'record')} arrived")
        lasting = {"number_of_replicas": self._settings.replicas, "refresh_interval": None}
        self._call("PUT", f"{index}/_settings", {"index": lasting})

    def _send(self, index: str, batch: bytes) -> None:
        """A row is its document's id, so a batch that is sent again adds nothing twice."""
        for attempt in range(BULK_RETRIES + 1):
            try:
                answer = self._call(
                    "POST", f"{index}/_bulk", batch, "errors,items.*.error,items.*.status"
                )
            except HttpError as error:
                if error.code != 429:
                    raise
            else:
                if not answer.get("errors"):
                    return
                for item in (item["index"] for item in answer["items"]):
                    if "error" in item and item["status"] != 429:
                        raise ServerError(self._connection.quoted(item["error"].get("reason")))
            time.sleep(2**attempt)
        raise ServerError("the cluster stays too busy to take records")

    def _count(self, index: str) -> object:
        try:
            return self._call("GET", f"{index}/_count").get("count")
        except HttpError as error:
            if error.code == 404:
                return None
            raise

    def _call(self, method: str, path: str, body: object = None, only: str = "") -> dict[str, Any]:
        deadline = time.monotonic() + self._settings.timeout * (1 if method == "GET" else PATIENCE)
        return self._connection.json(
            method, path, deadline, {"filter_path": only} if only else None, body
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except ServerError as error:
            place = Place(f"sources.{self._context.name}")
            raise InputError(place, f"Cannot load into OpenSearch: {error}.") from None


def _batches(documents: Iterable[Json]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for row, document in enumerate(documents):
        batch.append(b'{"index":{"_id":"%d"}}\n%b\n' % (row, to_json(document)))
        if (size := size + len(batch[-1])) >= BULK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
