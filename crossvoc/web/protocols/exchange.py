"""What the protocols share: reading a request, and answering a failure in a protocol's own form."""

import json
import re
from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from crossvoc import federation
from crossvoc.web.errors import failure, faults

MOST_TEXT_BYTES = 16 << 20  # a batch of 32 books' worth of text; a write may hold far less
MOST_FIELDS = 1000
FORM = "application/x-www-form-urlencoded"

Refusal = Callable[[Request, int, str], Response]
"""From a request, an HTTP status and a sentence to the answer that a protocol's clients expect."""


def protocol_router(prefix: str, refuse: Refusal) -> APIRouter:
    """Routes whose every failure is answered by `refuse`."""

    class RefusingRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            answer = super().get_route_handler()

            async def answer_or_refuse(request: Request) -> Response:
                try:
                    return await answer(request)
                except HTTPException as error:
                    return refuse(request, error.status_code, error.detail)
                except (RequestValidationError, ValidationError) as error:
                    located = isinstance(error, RequestValidationError)
                    return refuse(request, 400, faults(error.errors(), skipped=int(located)))
                except federation.CrossvocError as error:
                    return refuse(request, *failure(error, request.app.state.federation))

            return answer_or_refuse

    return APIRouter(prefix=prefix, route_class=RefusingRoute, include_in_schema=False)


def json_response(
    content: object, status: int = 200, media_type: str = "application/json"
) -> Response:
    """JSON in ASCII, since an answer may quote text that has no UTF-8 form."""
    return Response(json.dumps(content), status, media_type=media_type)


async def _body(request: Request) -> bytes:
    body = bytearray()
    stated = int(request.headers.get("content-length", "0"))
    try:
        async for piece in request.stream():
            body += piece
            if max(stated, len(body)) > MOST_TEXT_BYTES:
                raise HTTPException(413, f"The limit is {MOST_TEXT_BYTES:,} bytes. Send less.")
    except ClientDisconnect:
        raise HTTPException(400, "The request broke off.") from None
    return bytes(body)


Body = Annotated[bytes, Depends(_body)]


def fields(request: Request, body: bytes) -> dict[str, str]:
    """The parameters in the URL and in a posted form, which is UTF-8 unless it names a charset."""
    kind, _, options = request.headers.get("content-type", FORM).lower().partition(";")
    if body and kind.strip() != FORM:
        raise HTTPException(415, f"Send the parameters as {FORM}.")
    charset = "cp1252" if re.search("iso-8859-1|latin-?1|windows-1252", options) else "utf-8"
    try:
        return {
            name: value
            for written, code in ((request.scope["query_string"], "utf-8"), (body, charset))
            for name, value in parse_qsl(
                written.decode(code), True, False, code, "strict", MOST_FIELDS
            )
        }
    except UnicodeError:
        raise HTTPException(400, "The parameters are not in UTF-8.") from None
    except ValueError:
        raise HTTPException(400, f"The limit is {MOST_FIELDS:,} parameters.") from None


def home(request: Request) -> str:
    """The address of the search page as the client sees it, ending in a slash."""
    prefix = request.headers.get("x-forwarded-prefix", "").rstrip("/")
    prefix = prefix if re.fullmatch(r"(/[\w.~%-]+)*", prefix, re.ASCII) else ""
    return str(request.url.replace(path=f"{prefix}{request.scope.get('root_path', '')}/", query=""))


def shortfalls(answer: federation.SearchResult) -> list[str]:
    """A sentence for each source that failed, was slow, or left out a condition."""
    sources = answer.sources
    return [
        *(f"{x.name}: {x.status}, {x.reason.rstrip('.')}." for x in sources if x.status != "ok"),
        *(f"{x.name}: not applied, {', '.join(x.unapplied)}." for x in sources if x.unapplied),
    ]
