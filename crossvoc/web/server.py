"""The application on a socket."""

import gc
import logging
import socket
import sys
from collections.abc import Collection
from contextlib import ExitStack
from ipaddress import ip_address

import uvicorn
from anyio.to_thread import current_default_thread_limiter

from crossvoc import federation
from crossvoc.web.app import create_app
from crossvoc.web.guard import origin_of
from crossvoc.web.limits import LogLimit, TimedConnection, most_connections
from crossvoc.web.turns import Turns

MOST_HEADER_BYTES = 256 * 1024  # enough for the longest query, written into a URL
LAST_REQUESTS = 5  # seconds that requests may still take after Ctrl-C
QUEUED_CONNECTIONS = 2048  # that the system holds for us, which take none of our files
TIDY_TICKS = 100  # tenths of a second between two collections of garbage


class _Uvicorn(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """asyncio takes `backlog` both for the queue, and for how many it accepts in one go."""
        # A search that waits for a slow server keeps its thread, and by default there are 40.
        current_default_thread_limiter().total_tokens = most_connections()
        await super().startup(sockets)
        for listening in sockets or ():
            listening.listen(QUEUED_CONNECTIONS)

    async def on_tick(self, counter: int) -> bool:
        """A replaced build is few objects but much memory, so Python would collect it too late."""
        if counter % TIDY_TICKS == TIDY_TICKS - 1:
            gc.collect()
        return await super().on_tick(counter)


class WebServer:
    """The HTTP server. It listens once it is made, so that a port in use is reported at once."""

    def __init__(
        self,
        opened: federation.Federation,
        host: str,
        port: int,
        *,
        review: bool = False,
        names: Collection[str] = (),
        origins: Collection[str] = (),
        workers: int = 1,
    ) -> None:
        if workers > 1 and sys.platform != "linux":
            raise federation.UsageError("Several workers need Linux. Leave out --workers.")
        self._opened, self._workers = opened, workers
        opened.review.overview()  # fails with the reason if there is no store
        origins = list(map(origin_of, origins))  # a fault in them must leave no socket open
        try:
            family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            self._socket = socket.create_server(address, family=family)
        except (OSError, UnicodeError) as error:
            reason = str(getattr(error, "strerror", error)).partition(" (")[0]
            raise federation.CrossvocError(
                f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port."
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = self._socket.getsockname()[:2]
        self.is_private = ip_address(bound).is_loopback
        shown = "localhost" if ip_address(bound).is_unspecified else host
        self.url = f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"
        own = [] if self.is_private else [socket.gethostname(), socket.getfqdn()]
        allowed = None if "*" in names else [host, *own, *names]
        app = create_app(opened, review=review, names=allowed, origins=origins)
        self._uvicorn = _Uvicorn(
            uvicorn.Config(
                Turns(app),
                http=TimedConnection,
                loop="asyncio",
                # Workers take one connection at a time, so that none gets all of a burst.
                backlog=most_connections() // 8 + 1 if workers == 1 else 1,
                ws="none",
                log_level="warning",
                server_header=False,
                h11_max_incomplete_event_size=MOST_HEADER_BYTES,
                timeout_graceful_shutdown=LAST_REQUESTS,
            )
        )

    def run(self) -> None:
        """Serve until `stop` or a signal. Workers share the socket, and each maps the store."""
        if self._workers == 1:
            self._serve()
            return
        self._opened.close()  # or this process would hold the first build for ever
        gc.collect()
        with self._socket, self._uvicorn.capture_signals():
            federation.keep_running(self._serve, self._workers, lambda: self._uvicorn.should_exit)

    def _serve(self) -> None:
        limit = LogLimit(self._workers)
        logs = [logging.getLogger(name) for name in ("uvicorn.error", "asyncio")]
        with self._socket, ExitStack() as stack:
            for log in logs:
                log.addFilter(limit)
                stack.callback(log.removeFilter, limit)
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
