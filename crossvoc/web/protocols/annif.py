"""Annif's REST API, with a project for each thesaurus."""

from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, NamedTuple

from fastapi import HTTPException, Request, Response
from pydantic import BaseModel, Field

from crossvoc import federation
from crossvoc.web.parameters import Opened
from crossvoc.web.protocols.exchange import Body, fields, json_response, protocol_router
from crossvoc.web.searching import MOST_RESULTS

MOST_DOCUMENTS = 32  # in a batch, as in Annif


def _problem(_: Request, status: int, detail: str) -> Response:
    title = HTTPStatus(status).phrase
    problem = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return json_response(problem, status, "application/problem+json")


router = protocol_router("/v1", _problem)


class Project(NamedTuple):
    thesaurus: federation.ThesaurusReport
    language: str | None
    """That of the texts; None where each text's words tell."""


class Cutoffs(BaseModel):
    limit: int = Field(10, ge=0)
    threshold: float = Field(0.0, ge=0, le=1)
    language: str | None = None
    """That of the labels."""


class PostedText(BaseModel):
    text: str
    document_id: str | None = None


class PostedBatch(BaseModel):
    documents: list[PostedText] = Field(max_length=MOST_DOCUMENTS)


@router.get("")
@router.get("/")
def information() -> dict[str, str]:
    return {"title": "Annif REST API, served by crossvoc", "version": version("crossvoc")}


@router.get("/vocabs")
def vocabs(opened: Opened) -> dict[str, Any]:
    return {"vocabs": list(map(_vocab, opened.thesauri()))}


@router.get("/projects")
def projects(opened: Opened) -> dict[str, Any]:
    return {"projects": [_described(opened, *each) for each in _projects(opened).items()]}


@router.get("/projects/{id}")
def project(opened: Opened, id: str) -> dict[str, Any]:
    return _described(opened, id, _project(opened, id))


@router.post("/projects/{id}/suggest")
def suggest(opened: Opened, id: str, request: Request, body: Body) -> Response:
    chosen, given = _project(opened, id), fields(request, body)
    (results,) = _suggested(opened, chosen, [PostedText.model_validate(given)], given)
    return json_response({"results": results})


@router.post("/projects/{id}/suggest-batch")
def suggest_batch(opened: Opened, id: str, request: Request, body: Body) -> Response:
    chosen, documents = _project(opened, id), PostedBatch.model_validate_json(body).documents
    found = zip(documents, _suggested(opened, chosen, documents, fields(request, b"")), strict=True)
    return json_response([{"document_id": x.document_id, "results": each} for x, each in found])


@router.post("/projects/{id}/learn")
def learn(opened: Opened, id: str) -> None:
    _project(opened, id)
    raise HTTPException(403, "crossvoc learns in `crossvoc build`. Add the documents to a corpus.")


def _projects(opened: federation.Federation) -> dict[str, Project]:
    thesauri, default = opened.thesauri(), opened.config.language
    found = {each.name: Project(each, None) for each in thesauri}
    for each in thesauri:
        for language in filter(None, (default, *each.languages)):
            found.setdefault(f"{each.name}-{language}", Project(each, language))
    return found


def _project(opened: federation.Federation, id: str) -> Project:
    if id not in (known := _projects(opened)):
        raise HTTPException(404, f'There is no project "{id}". Choose from: {", ".join(known)}.')
    return known[id]


def _vocab(thesaurus: federation.ThesaurusReport) -> dict[str, Any]:
    name, size, languages = thesaurus.name, thesaurus.concepts, thesaurus.languages
    return {"vocab_id": name, "languages": languages, "size": size, "loaded": True}


def _described(opened: federation.Federation, id: str, project: Project) -> dict[str, Any]:
    thesaurus, language = project.thesaurus, project.language or opened.config.language
    labelled = (
        language if language in thesaurus.languages else next(iter(thesaurus.languages), None)
    )
    return {
        "project_id": id,
        "name": f"{thesaurus.name} for texts in {project.language or 'any language'}",
        "language": language,
        "backend": {"backend_id": "crossvoc"},
        "vocab": _vocab(thesaurus),
        "vocab_language": labelled,
        "is_trained": True,
        "modification_time": None,
        "metadata_fields": [],
    }


def _suggested(
    opened: federation.Federation,
    project: Project,
    documents: Sequence[PostedText],
    given: dict[str, str],
) -> list[list[dict[str, Any]]]:
    wanted = Cutoffs.model_validate({name: value for name, value in given.items() if value})
    thesaurus = project.thesaurus
    languages = {project.language, opened.config.language, *thesaurus.languages}
    if wanted.language and federation.language_code(wanted.language) not in languages:
        raise HTTPException(400, f'{thesaurus.name} has no labels in "{wanted.language}".')
    found = opened.suggest(
        [document.text for document in documents],
        thesaurus.name,
        language=project.language,
        label_language=wanted.language,
        limit=min(wanted.limit, MOST_RESULTS),
    )
    return [
        [
            {"uri": x.id, "label": x.label, "notation": x.notation or None, "score": x.score}
            for x in subjects
            if x.score >= wanted.threshold
        ]
        for subjects in found
    ]
