"""HTTP for servers that may be slow, broken or untrustworthy."""

import base64
import os
import re
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal
from xml.etree.ElementTree import Element

import httpx
from pydantic_core import from_json, to_json

from crossvoc.core_vectors.parallel import in_background
from crossvoc.files.errors import CrossvocError, InputError
from crossvoc.files.limits import MEGABYTE
from crossvoc.files.members import Member
from crossvoc.files.xml import parse_xml
from crossvoc.sources.plugin import Access
from crossvoc.sources.request import Answer

RESPONSE_BYTES = 64 * MEGABYTE  # unpacked; a hundred full texts fit, an endless answer does not
REDIRECTS = 5
REASON_CHARACTERS = 300  # enough for a server's message, too few for its stack trace
PROTOCOL_FAULTS = (400, 404, 422)  # with which servers send what OAI-PMH and SRU send with 200

_REFERENCE = re.compile(rb"&#(?:([0-9]{1,10})|x([0-9a-fA-F]{1,8}));")
_CONTROLS = bytes.maketrans(illegal := bytes(set(range(32)) - {9, 10, 13}), b" " * len(illegal))
_OTHER_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*.(?!utf-?8)", re.IGNORECASE)

Parameters = Mapping[str, str | int]


class ServerError(CrossvocError):
    """An exchange failed. The message is one line, and holds no credentials."""

    status: Literal["failed", "timeout"] = "failed"

    def answer(self, sent: str = "") -> Answer:
        return Answer(status=self.status, reason=str(self), sent=sent)


class DeadlineError(ServerError):
    status = "timeout"

    def __init__(self, message: str = "no complete answer in time") -> None:
        super().__init__(message)


class HttpError(ServerError):
    def __init__(
        self, message: str, code: int = 0, retry_after: str = "", body: bytes = b""
    ) -> None:
        super().__init__(message)
        self.code, self.retry_after, self.body = code, retry_after, body


def time_allowed(deadline: float) -> int:
    """Milliseconds for the server's own search, leaving it some to send what it has by then."""
    return max(1, int(800 * min(deadline - time.monotonic(), 86_400)))


def json_object(body: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := from_json(body), dict):
            return value
    raise ServerError("the answer is not a JSON object; check the url")


class Connection:
    """The way to one server. Threads may share it, and it outlives a fork."""

    def __init__(self, url: str, access: Access, folder: Path) -> None:
        self._url, self._access = url, access
        self._ca_file = str(folder / access.ca_file) if access.ca_file else None
        self._idle: dict[tuple[int, str], list[_Connection]] = {}

    def deadline(self) -> float:
        return time.monotonic() + self._access.timeout

    def json(
        self,
        method: str,
        path: str,
        deadline: float,
        parameters: Parameters | None = None,
        body: object = None,
    ) -> dict[str, Any]:
        """The answer as a JSON object. `body` is sent as JSON, or as JSON Lines if it is bytes."""
        kind = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        content = body if isinstance(body, bytes) or body is None else to_json(body)
        return json_object(self.send(method, path, deadline, parameters, content, kind))

    def xml(self, deadline: float, parameters: Parameters, fault: str) -> Element:
        """The answer as XML, even with an error's status if it has a `fault` element."""
        try:
            return self.parsed(self.send("GET", "", deadline, parameters))
        except HttpError as error:
            with suppress(ServerError):
                stated = self.parsed(error.body) if error.code in PROTOCOL_FAULTS else None
                if stated is not None and stated.find(f"{{*}}{fault}") is not None:
                    return stated
            raise

    def parsed(self, data: bytes) -> Element:
        try:
            return parse_xml(Member.of(_legal_in_xml(data), "answer.xml"))
        except InputError as error:
            problem = self.quoted(error.message.partition(". ")[0])
            raise ServerError(f"unreadable answer at line {error.place.line}: {problem}") from None

    def send(
        self,
        method: str,
        path: str,
        deadline: float,
        parameters: Parameters | None = None,
        content: bytes | None = None,
        content_type: str = "",
    ) -> bytes:
        """The body of a successful answer. Redirects keep the method and the content."""
        try:
            url = home = httpx.URL(self._url)
            if path:
                url = url.copy_with(raw_path=_joined(url.raw_path, path))
            url = url.copy_merge_params(parameters) if parameters else url
            for _ in range(REDIRECTS + 1):
                headers = {"User-Agent": "crossvoc", "Accept-Encoding": "gzip"}
                if content is not None:
                    headers["Content-Type"] = content_type
                if _origin(url) == _origin(home) and (authorization := self._authorization()):
                    headers["Authorization"] = authorization
                request = httpx.Request(method, url, headers=headers, content=content)
                response, body = self._exchange(request, deadline)
                if response.is_success:
                    return body
                if not response.has_redirect_location:
                    raise self._refusal(response, body)
                url, before = url.join(response.headers["Location"]), url
                if url.scheme not in ("https", before.scheme):
                    raise ServerError("the server redirects to an address without TLS")
        except httpx.TimeoutException:
            raise DeadlineError from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            what = "cannot connect" if isinstance(error, httpx.ConnectError) else "broken exchange"
            raise ServerError(f"{what}: {self.quoted(error) or type(error).__name__}") from None
        raise ServerError(f"more than {REDIRECTS} redirects")

    def quoted(self, said: object) -> str:
        """A server's words as one short line, without any credentials that it echoed."""
        text = str(said)
        for secret in self._secrets():
            text = text.replace(secret, "***")
        line = " ".join(text[: 4 * REASON_CHARACTERS].split())
        return "".join(filter(str.isprintable, line))[:REASON_CHARACTERS]

    def _exchange(self, request: httpx.Request, deadline: float) -> tuple[httpx.Response, bytes]:
        seconds = min(deadline - time.monotonic(), threading.TIMEOUT_MAX / 2)
        if seconds <= 0:
            raise DeadlineError
        idle = self._idle.setdefault((os.getpid(), request.url.scheme), [])
        try:
            line = idle.pop()
        except IndexError:
            line = _Connection(_trust(request.url.scheme, self._ca_file))
        # A socket's time-out starts again with each byte, and a name's look-up has none.
        exchange = in_background(lambda: line.exchange(request, seconds))
        try:
            result = exchange.result(max(0, min(seconds, deadline - time.monotonic())))
        except TimeoutError:
            line.cut()
            raise DeadlineError from None
        idle.append(line)
        return result

    def _refusal(self, response: httpx.Response, body: bytes) -> HttpError:
        code = response.status_code
        if code in (401, 403):
            detail = "access refused; see the keys username_env, password_env and token_env"
        elif not (detail := self.quoted(_stated_error(body))):
            advice = "; check the url" if code in (404, 405) else ""
            detail = httpx.codes.get_reason_phrase(code) + advice
        return HttpError(
            f"HTTP {code}: {detail}", code, response.headers.get("Retry-After", ""), body
        )

    def _authorization(self) -> str:
        access = self._access
        if access.token_env:
            token = _variable("token_env", access.token_env).strip()
            if not (token.isascii() and token.isprintable()):
                raise ServerError("the variable that token_env names holds no valid token")
            return token if " " in token else f"Bearer {token}"
        if access.username_env or access.password_env:
            user = _variable("username_env", access.username_env)
            pair = f"{user}:{_variable('password_env', access.password_env)}"
            return f"Basic {base64.b64encode(pair.encode()).decode()}"
        return ""

    def _secrets(self) -> list[str]:
        names = (self._access.token_env, self._access.password_env, self._access.username_env)
        values = [os.environ.get(name or "", "").strip() for name in names]
        with suppress(ServerError):
            values.append(self._authorization().partition(" ")[2])
        return sorted(filter(None, values), key=len, reverse=True)


class _Connection:
    """A connection that is kept open for one exchange at a time. Another thread can cut it."""

    def __init__(self, trust: ssl.SSLContext) -> None:
        self._client = httpx.Client(verify=trust, limits=httpx.Limits(max_connections=1))
        self._socket: socket.socket | None = None
        self._cut = False

    def __del__(self) -> None:
        with suppress(Exception):
            self._client.close()

    def exchange(self, request: httpx.Request, seconds: float) -> tuple[httpx.Response, bytes]:
        request.extensions = {"timeout": httpx.Timeout(seconds).as_dict(), "trace": self._note}
        response = self._client.send(request, stream=True)
        try:
            if response.headers.get("Content-Encoding", "").count(","):
                raise ServerError("the answer is compressed more than once")
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > RESPONSE_BYTES:
                    most = RESPONSE_BYTES // MEGABYTE
                    raise ServerError(f"the answer is larger than the limit of {most} MB")
            return response, bytes(body)
        finally:
            response.close()

    def cut(self) -> None:
        self._cut = True
        if self._socket:
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)  # beneath any TLS

    def _note(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
            if self._cut:
                self.cut()


@cache
def _trust(scheme: str, ca_file: str | None) -> ssl.SSLContext:
    if scheme == "http":  # loading certificates takes longer than a search; this trusts none
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if ca_file is None:
        return httpx.create_ssl_context()
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError:
        raise ServerError(f"the ca_file {ca_file} is missing or holds no certificate") from None


def _legal_in_xml(data: bytes) -> bytes:
    """XML with a space for each character that it forbids, as text from PDFs has them."""

    def legal(found: re.Match[bytes]) -> bytes:
        n = int(found[1]) if found[1] else int(found[2], 16)
        allowed = n in (9, 10, 13) or 32 <= n < 0xD800 or 0xE000 <= n < 0xFFFE
        return found[0] if allowed or 0x10000 <= n < 0x110000 else b" "

    if b"\0" in data[:4]:  # UTF-16
        return data
    if not (data.isascii() or _OTHER_ENCODING.match(data)):
        data = re.sub(rb"\xef\xbf[\xbe\xbf]", b" ", data.decode(errors="replace").encode())
    return _REFERENCE.sub(legal, data.translate(_CONTROLS))


def _joined(target: bytes, path: str) -> bytes:
    base, mark, query = target.partition(b"?")
    return base.rstrip(b"/") + b"/" + path.encode() + mark + query


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _variable(key: str, name: str | None) -> str:
    if name and name not in os.environ:  # unnamed, because people write the secret itself there
        raise ServerError(f"the environment variable that {key} names is not set")
    return os.environ[name] if name else ""


def _stated_error(body: bytes) -> object:
    """The message of an error as OpenSearch and Solr state it."""
    try:
        value = from_json(body)
    except ValueError:
        return ""
    match value:
        case {"error": {"root_cause": [{"reason": said}, *_]} | {"reason": said} | {"msg": said}}:
            return said
        case {"error": str(said)}:
            return said
    return ""
