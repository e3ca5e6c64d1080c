"""What keeps other web sites from reading or writing through a visitor's browser."""

import re
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crossvoc import federation
from crossvoc.web.errors import problem

MOST_BODY_BYTES = 256 * 1024  # the longest query, with every character escaped
LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
READ_BY_POST = re.compile(r"/sru/?|/reconcile/[^/]+/?|/v1/projects/[^/]+/suggest(-batch)?")
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    """Middleware that refuses unknown host names and other sites' writes, and sets HEADERS.

    `names` are those by which the server may be called, beside addresses; None for any.
    Pages from `origins` may read. No foreign page may write.
    """

    def __init__(
        self, app: ASGIApp, names: Collection[str] | None, origins: Collection[str] = ()
    ) -> None:
        self._app = app
        self._names = None if names is None else {*LOCAL_NAMES, *map(_name, names)}
        self._shared = (
            CORSMiddleware(app, list(origins), ("GET", "HEAD", "POST")) if origins else app
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            refusal = self._refusal(scope)
            app = problem(*refusal) if refusal else self._shared if _only_reads(scope) else app
        await app(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        name = _name(host := headers.get("host", ""))
        if self._names is not None and name not in self._names - {""} and not _is_address(name):
            return 421, "This server does not go by that name. Start it with --allow-host NAME."
        if scope["method"] != "POST" or _only_reads(scope):
            return None
        origin = headers.get("origin", f"//{host}").partition("//")[2]
        if origin != host or headers.get("sec-fetch-site", "same-origin") != "same-origin":
            return 403, "Other web sites may not write here."
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or int(length) > MOST_BODY_BYTES:
            return 413, f"Send a Content-Length of at most {MOST_BODY_BYTES:,} bytes."
        # No form can send this type, and a foreign script only with a consent that we never give.
        is_json = headers.get("content-type", "").partition(";")[0].strip() == "application/json"
        return None if is_json or not int(length) else (415, "Send application/json.")


def origin_of(written: str) -> str:
    """A site as browsers name it in the header Origin, or * for all.

    >>> origin_of("HTTPS://Refine.example.org:443/"), origin_of("http://[::1]:3333")
    ('https://refine.example.org', 'http://[::1]:3333')
    """
    site = re.fullmatch(r"(https?)://([a-z\d._-]+|\[[\da-f:]+\])(:\d+)?/?|\*", written.lower())
    if not site:
        raise federation.UsageError(
            f'"{written}" is no origin. Write it as http://HOST:PORT or https://HOST, with no path.'
        )
    return site[0].rstrip("/").removesuffix(":443" if site[1] == "https" else ":80")


def framed_by(origins: Collection[str]) -> dict[str, str]:
    """The header for a page that these sites may show in a frame."""
    name, framers = "content-security-policy", " ".join(["frame-ancestors 'self'", *origins])
    return {name: HEADERS[name].replace("frame-ancestors 'none'", framers)}


def _only_reads(scope: Scope) -> bool:
    """Whether a request changes nothing, or is the CORS preflight of one that does not."""
    method = scope["method"]
    if method == "OPTIONS":
        method = Headers(scope=scope).get("access-control-request-method")
    path = scope["path"].removeprefix(scope.get("root_path", ""))
    return method in ("GET", "HEAD") or bool(READ_BY_POST.fullmatch(path))


def _is_address(name: str) -> bool:
    """Whether a host is an IP address, which DNS rebinding cannot point elsewhere."""
    try:
        return bool(ip_address(name))
    except ValueError:
        return False


def _name(host: str) -> str:
    """
    >>> _name("Search.example.org:8000"), _name("[::1]:8000"), _name("localhost@[")
    ('search.example.org', '::1', '')
    """
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
