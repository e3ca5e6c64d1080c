"""Searching and mapping, with the answers of the command line."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

from crossvoc import federation
from crossvoc.web.choices import Chosen, narrowed, with_choices
from crossvoc.web.errors import documented, for_visitors
from crossvoc.web.parameters import Language, Methods, Opened, RecordId, Source, or_not_found

MOST_RESULTS = 1000  # in one answer, so that one visitor cannot keep the others waiting long
NONE_ANSWERED: dict[int | str, dict[str, Any]] = {
    502: {"model": federation.SearchResult, "description": "No source answered."}
}
MOST_CUTS = 10
PIECES_AT_ONCE = 200  # of a download; each chunk costs a change of threads
FILES = {
    "json": ("json", "application/json"),
    "csv": ("csv", "text/csv"),
    "ris": ("ris", "application/x-research-info-systems"),
    "bibtex": ("bib", "application/x-bibtex"),
    "csl": ("json", "application/vnd.citationstyles.csl+json"),
    "marcxml": ("xml", "application/marcxml+xml"),
}
A_FILE: dict[int | str, dict[str, Any]] = {
    200: {"content": {media_type: {} for _, media_type in FILES.values()}}
}

Limit = Annotated[int, Query(ge=0, le=MOST_RESULTS)]
Subject = Annotated[str, StringConstraints(pattern=r"^[^:]+:.")]
Removed = Annotated[str, StringConstraints(pattern=r"^[^ ]+ .")]

router = APIRouter(tags=["search"])


async def _options(
    lang: Language = None,
    source: Annotated[list[str] | None, Query(description="Ask only these sources.")] = None,
    max_layer: Annotated[int | None, Query(ge=0, description="0 is the nucleus.")] = None,
    type: Literal["text", "series"] | None = None,
    subject: Annotated[
        list[Subject] | None,
        Query(description="Only records with these subjects, each as a facet's `SCHEME:ID`."),
    ] = None,
    limit: Limit = 10,
    offset: Annotated[int, Query(ge=0)] = 0,
    method: Methods = None,
    merge: Annotated[str | None, Query(description="rrf, cosine, learned or cosimir.")] = None,
    explain: Annotated[bool, Query(description="Add trails, and what was sent.")] = False,
    facets: bool = False,
    filter: Annotated[
        list[str] | None,
        Query(description="Queries that must hold too, such as a facet value's `filter`."),
    ] = None,
    min_probability: Annotated[
        float, Query(ge=0.01, le=1, description="From which an inferred subject counts.")
    ] = 0.2,
    sort: Literal["relevance", "newest", "oldest", "title"] = "relevance",
    related: Annotated[
        bool, Query(description="Whether related records follow the matches.")
    ] = True,
    since_build: Annotated[
        bool, Query(description="Only records that the last build added.")
    ] = False,
    lines: Annotated[bool, Query(description="Count each line of a strategy.")] = False,
    remove: Annotated[
        list[Removed] | None, Query(description="Terms to leave out, each as `SCHEME ID`.")
    ] = None,
) -> dict[str, Any]:
    return {
        "language": lang,
        "sources": federation.split_names(source),
        "max_layer": max_layer,
        "type": type,
        "subjects": [each.partition(":")[::2] for each in subject or ()],
        "limit": limit,
        "offset": offset,
        "methods": federation.split_names(method),
        "merge": merge,
        "explain": explain,
        "facets": facets,
        "filters": filter or (),
        "min_probability": min_probability,
        "sort": sort,
        "related": related,
        "since_build": since_build,
        "lines": lines,
        "removed": {term.partition(" ")[::2] for term in remove or ()},
    }


Unchosen = Annotated[dict[str, Any], Depends(_options)]


async def _narrowed(options: Unchosen, choices: Chosen) -> dict[str, Any]:
    return narrowed(options, choices)


Options = Annotated[dict[str, Any], Depends(_narrowed)]


class ListedRecord(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    source: Annotated[str, Field(min_length=1)]
    id: Annotated[str, Field(min_length=1)]


class Grade(ListedRecord):
    grade: int
    """0 is not relevant."""


_encoded = TypeAdapter(federation.SearchResult).dump_json  # a text would be decoded and encoded


def _answer(opened: federation.Federation, result: federation.SearchResult) -> Response:
    status = 502 if result.outcome == "failed" else 200
    return Response(_encoded(for_visitors(result, opened)), status, media_type="application/json")


@router.get("/search", response_model=federation.SearchResult, responses=NONE_ANSWERED)
def search(
    opened: Opened,
    q: Annotated[str, Query(description="In the query language.", examples=["dike"])],
    options: Unchosen,
    choices: Chosen,
    everything: Annotated[
        bool, Query(alias="all", description="Every match and no related record, streamed.")
    ] = False,
    format: Literal["json", "csv", "ris", "bibtex", "csl", "marcxml"] = "json",
) -> Response:
    """One page of one ranking over all sources, or all its matches."""
    if everything:
        matches = opened.matches(q.strip(), **narrowed(options, choices))
        result = matches.summary
        pieces = _as_json(opened, matches) if format == "json" else matches.exported(format)
    else:
        result = with_choices(opened, partial(opened.search, q.strip()), options, choices)
        if format == "json":
            return _answer(opened, result)
        pieces = opened.export(
            [(hit.source, hit.id) for hit in result.hits], format, result.language
        )
    if result.outcome == "failed":
        return _answer(opened, result)
    return download(pieces, format, result.outcome)


def download(pieces: Iterator[str], format: str, outcome: str = "ok") -> Response:
    """A streamed file, with a header that says whether every source answered."""
    suffix, media_type = FILES[format]
    headers = {"X-Crossvoc-Outcome": outcome}
    if format != "json":
        headers["Content-Disposition"] = f'attachment; filename="crossvoc.{suffix}"'
    chunks = iter(lambda: "".join(islice(pieces, PIECES_AT_ONCE)), "")
    return StreamingResponse(chunks, media_type=media_type, headers=headers)


def _as_json(opened: federation.Federation, matches: federation.Matches) -> Iterator[str]:
    yield '{"hits":['
    yield from ("," * (hit.rank > 1) + hit.model_dump_json() for hit in matches.hits())
    yield "]," + for_visitors(matches.summary, opened).model_dump_json(exclude={"hits"})[1:]


@router.get(
    "/like", response_model=federation.SearchResult, responses=NONE_ANSWERED | documented(404)
)
def like(
    opened: Opened,
    holder: Annotated[Source, Query(alias="in")],
    id: RecordId,
    options: Unchosen,
    choices: Chosen,
) -> Response:
    """The records most like one record."""
    with or_not_found():
        opened.get(holder, id)
    return _answer(opened, with_choices(opened, partial(opened.like, holder, id), options, choices))


@router.get("/totals")
def totals(
    opened: Opened,
    q: str,
    cut: Annotated[list[Annotated[float, Field(ge=0.01, le=1)]], Query(max_length=MOST_CUTS)],
    options: Options,
) -> list[int]:
    """The number of matches that a search has with each `cut` as its `min_probability`."""
    return opened.totals(q.strip(), cut, **options)


@router.post("/export", response_class=Response, responses=A_FILE | documented(403, 404, 413, 415))
def export(
    opened: Opened,
    records: Annotated[list[ListedRecord], Body(embed=True, max_length=MOST_RESULTS)],
    format: Annotated[Literal["csv", "ris", "bibtex", "csl", "marcxml"], Body()],
) -> Response:
    """These records as one file. It writes nothing."""
    with or_not_found():
        return download(opened.export([(each.source, each.id) for each in records], format), format)


@router.get("/judgements")
def judgements(opened: Opened, q: str) -> list[Grade]:
    """The relevance judgements that are in force for a query."""
    return [Grade(source=j.source, id=j.id, grade=j.grade) for j in opened.judgements(q)]


@router.get("/map")
def map_terms(
    opened: Opened,
    text: Annotated[str, Query(description='Running text, or concepts with "; " between them.')],
    source: Annotated[str, Query(alias="from", description="A thesaurus, or text:LANGUAGE.")],
    to: str,
    method: Methods = None,
    limit: Limit = 10,
) -> federation.MapResult:
    """The weighted terms for a text in another scheme."""
    return opened.map(text.strip(), source, to, methods=federation.split_names(method), limit=limit)
