"""Every failure is answered as {"detail": a sentence}."""

import json
import logging
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel

from crossvoc import federation

MEANINGS = {
    400: "The request names something that does not exist, or options that do not fit.",
    403: "Writing is off, or the request comes from another site.",
    404: "There is no such record or concept.",
    409: "Somebody has made a decision that is not among those `seen`.",
    413: "The body is too long.",
    415: "The body is not JSON.",
    422: "A parameter is missing or malformed.",
    503: "The store or a file cannot be used.",
}

MOST_FAULTS = 10
_FOLDERS = re.compile(r"""(?<![^\s"'(=])(?:~?/|[A-Za-z]:\\|\\\\)(?:[^\s"'/\\]+[/\\])+""")

Answer = TypeVar("Answer", federation.SearchResult, federation.Health)


class Problem(BaseModel):
    detail: str


class Conflict(Problem):
    standing: list[federation.Decision | federation.SubjectDecision]
    """Send their versions as `seen` to replace them."""


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {
        status: {"model": Conflict if status == 409 else Problem, "description": MEANINGS[status]}
        for status in statuses
    }


def problem(status: int, detail: str, **more: object) -> Response:
    # In ASCII, since a message may quote text that has no UTF-8 form.
    return Response(json.dumps({"detail": detail, **more}), status, media_type="application/json")


def without_paths(message: str, opened: federation.Federation, *files: Path) -> str:
    """The message with each file's name alone, and none of the folders of this machine."""
    known = {opened.config.folder, opened.store.parent, *(file.parent for file in files)}
    folders = {
        str(each)
        for folder in known
        if folder.is_absolute()
        for each in (folder, folder.resolve())
        if each.name
    }
    for folder in sorted(folders, key=len, reverse=True):  # these may hold spaces
        message = re.sub(rf"(?<![\w/]){re.escape(folder + os.sep)}", "", message)
    return _FOLDERS.sub("", message)


def for_visitors(answer: Answer, opened: federation.Federation) -> Answer:
    """The answer with no path in its warnings, or in the reasons why sources failed."""
    sources = [
        each.model_copy(update={"reason": without_paths(each.reason, opened)})
        if each.reason
        else each
        for each in answer.sources
    ]
    warnings = [without_paths(line, opened) for line in answer.warnings]
    return answer.model_copy(update={"sources": sources, "warnings": warnings})


def failure(error: federation.CrossvocError, opened: federation.Federation) -> tuple[int, str]:
    """The status and the message for visitors. What is not their fault is logged in full."""
    if isinstance(error, federation.UsageError):  # it quotes the request, and no file
        return 400, str(error)
    logging.getLogger("uvicorn.error").error("%s", ascii(str(error))[1:-1])
    files = [Path(error.place.file)] if isinstance(error, federation.InputError) else []
    return 503, without_paths(str(error), opened, *files)


def faults(errors: Sequence[Mapping[str, Any]], skipped: int = 1) -> str:
    """Pydantic's first errors as sentences, without the `skipped` outer parts of each place."""
    places = (".".join(map(str, each["loc"][skipped:] or each["loc"])) for each in errors)
    told = zip(places, errors[:MOST_FAULTS], strict=False)
    return " ".join(f"{place}: {_told(each)}.".removeprefix(": ") for place, each in told)


def _told(error: Mapping[str, Any]) -> str:
    """A regular expression tells a visitor nothing."""
    if error["type"] == "string_pattern_mismatch":
        return f'"{error["input"][:80]}" has the wrong form. See /api/openapi.json'
    return str(error["msg"])


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(federation.CrossvocError)
    def ours(_: Request, error: federation.CrossvocError) -> Response:
        return problem(*failure(error, app.state.federation))

    @app.exception_handler(federation.ConflictError)
    def stale(_: Request, error: federation.ConflictError) -> Response:
        return problem(409, str(error), standing=[each.model_dump() for each in error.standing])

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> Response:
        return problem(422, faults(error.errors()))
