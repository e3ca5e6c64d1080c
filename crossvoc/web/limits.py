"""Bounds on what clients can hold of the server: its time, its connections and its log."""

import asyncio
import logging
import sys
import time
from typing import cast

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

REQUEST_SECONDS = 10.0  # to send a whole request, or to take some more of an answer
MOST_CONNECTIONS = 1000
LOG_ENTRIES, LOG_SECONDS = 20, 60.0


def most_connections() -> int:
    """The limit on connections: at most a third of the files that the process may open."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS // 4  # select() takes 512 sockets there
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return MOST_CONNECTIONS if files < 0 else min(MOST_CONNECTIONS, files // 3)


class TimedConnection(H11Protocol):
    """A connection that is dropped when its client is slow, or when a newer one needs its place."""

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()
        if len(self.connections) > (most := most_connections()) and len(held := self._all()) > most:
            waiting = (each for each in held if each._waits_for_client())
            min(waiting, key=lambda each: each._timer.when(), default=self).transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._start_timer()
        super().on_response_complete()

    def _all(self) -> list["TimedConnection"]:
        """The open connections, without those just dropped, which stay in the set a while."""
        return [
            each
            for each in cast(set[TimedConnection], self.connections)
            if not each.transport.is_closing() or each.transport.get_write_buffer_size()
        ]

    def _waits_for_client(self) -> bool:
        unsent = self.transport.get_write_buffer_size()
        return bool(unsent) or self.conn.their_state in (h11.IDLE, h11.SEND_BODY)

    def _start_timer(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(REQUEST_SECONDS, self._check, unsent)

    def _check(self, unsent_before: int) -> None:
        if self._waits_for_client() and self.transport.get_write_buffer_size() == unsent_before:
            self.transport.abort()
        else:
            self._start_timer()


class LogLimit(logging.Filter):
    """Lets LOG_ENTRIES through in LOG_SECONDS. The last of them says that more are left out.

    Each of several `workers` has its share of them.
    """

    def __init__(self, workers: int = 1) -> None:
        super().__init__()
        self._most = max(LOG_ENTRIES // workers, 1)
        self._until, self._count = 0.0, 0

    def filter(self, record: logging.LogRecord) -> bool:
        if (now := time.monotonic()) >= self._until:
            self._until, self._count = now + LOG_SECONDS, 0
        self._count += 1
        if self._count == self._most:
            record.msg = f"{record.msg} (More is left out for {self._until - now:.0f} s.)"
        return self._count <= self._most
