"""The application: the page, the API, and the guard around both."""

import mimetypes
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from crossvoc import federation
from crossvoc.web import browsing, comparing, glosses, reviewing, searching
from crossvoc.web.errors import documented, handle_errors
from crossvoc.web.guard import Guard, origin_of
from crossvoc.web.parameters import known_parameters
from crossvoc.web.protocols import annif, opensearch, reconciliation, sru
from crossvoc.web.protocols.head_tags import tagged_page

STATIC = Path(__file__).with_name("static")


def create_app(
    opened: federation.Federation,
    *,
    review: bool = False,
    names: Collection[str] | None = (),
    origins: Collection[str] = (),
) -> FastAPI:
    """The ASGI application that serves a federation.

    `review` lets visitors write. `names` are the host names beside localhost; None for any.
    `origins` are the other sites whose pages may read.
    """
    app = FastAPI(
        title="crossvoc",
        version=version("crossvoc"),
        summary="Federated search across collections that were each indexed their own way",
        openapi_url="/api/openapi.json",
        docs_url=None,  # both viewers load their scripts from elsewhere
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.federation, app.state.review = opened, review
    for routes in searching, browsing, comparing, glosses, reviewing:
        app.include_router(
            routes.router,
            prefix="/api",
            dependencies=[Depends(known_parameters)],
            responses=documented(400, 422, 503),
        )
    app.state.origins = list(map(origin_of, origins))
    for router in sru.router, annif.router, reconciliation.router, opensearch.router:
        app.include_router(router)

    @app.get("/", include_in_schema=False)
    @app.head("/", include_in_schema=False)
    def page(request: Request) -> Response:
        return tagged_page(STATIC / "index.html", request)

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain
    app.mount("/static", StaticFiles(directory=STATIC))
    handle_errors(app)
    app.add_middleware(Guard, names=names, origins=app.state.origins)
    return app
