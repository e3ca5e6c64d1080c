"""The parameters and dependencies that several routes share."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request

from crossvoc import federation

LANGUAGE = r"^\w[\w.-]{1,34}$"  # de, ger, de-CH, de_DE.UTF-8, German, français


async def _federation(request: Request) -> federation.Federation:
    opened: federation.Federation = request.app.state.federation
    return opened


async def _review(request: Request) -> federation.Review:
    """Only a server for reviewers shows who decided and why, and the titles of a corpus."""
    review = (await _federation(request)).review
    return review if request.app.state.review else review.for_visitors()


async def known_parameters(request: Request) -> None:
    """Refuses an unknown parameter, since a misspelt filter would widen the answer."""
    known, pending = set[str](), [request.scope["route"].dependant]
    while pending:
        dependant = pending.pop()
        known.update(parameter.alias for parameter in dependant.query_params)
        pending += dependant.dependencies
    for name in (name for name in request.query_params if name not in known):
        near = get_close_matches(name, known, n=1)
        hint = f'Did you mean "{near[0]}"?' if near else "See /api/openapi.json."
        raise HTTPException(422, f'There is no parameter "{name[:80]}". {hint}')


Reviewed = Annotated[federation.Review, Depends(_review)]
Opened = Annotated[federation.Federation, Depends(_federation)]
Language = Annotated[str | None, Query(pattern=LANGUAGE, description="A language's code or name.")]
Methods = Annotated[
    list[str] | None,
    Query(description="Only these transformers; `none` sends the words as typed."),
]
Source = Annotated[str, Query(description="The name of a source.")]
RecordId = Annotated[str, Query(description="A record's id, as in a hit.")]


@contextmanager
def or_not_found() -> Iterator[None]:
    try:
        yield
    except federation.UsageError as error:
        raise HTTPException(404, str(error)) from None
