"""OpenSearch 1.1: the description that a browser's address bar reads, and a search as a feed."""

import re
from urllib.parse import urlencode

from fastapi import HTTPException, Request, Response

from crossvoc import federation
from crossvoc.web.errors import for_visitors, problem
from crossvoc.web.parameters import Opened
from crossvoc.web.protocols.exchange import home, json_response, protocol_router, shortfalls
from crossvoc.web.protocols.markup import Markup, element, xml_response
from crossvoc.web.searching import Options

OPENSEARCH = "http://a9.com/-/spec/opensearch/1.1/"
ATOM, DESCRIPTION = "application/atom+xml", "application/opensearchdescription+xml"
SUGGESTIONS = "application/x-suggestions+json"
# A reader misses whatever falls off the end between two of its visits.
FEED_DEFAULTS = {"sort": "newest", "related": False, "limit": 50}

router = protocol_router("", lambda _, status, detail: problem(status, detail))


@router.get("/opensearch.xml")
def description(opened: Opened, request: Request) -> Response:
    page, terms = home(request), "q={searchTerms}"
    paging = "limit={count}&offset={startIndex}"
    root = element(
        "OpenSearchDescription",
        element("ShortName", "crossvoc"),
        element("Description", f"One search in: {', '.join(opened.config.sources)}"[:1024]),
        element("InputEncoding", "UTF-8"),
        element("Image", f"{page}static/mark.svg", type="image/svg+xml"),
        element("Url", type="text/html", template=f"{page}?{terms}"),
        element("Url", type=ATOM, template=f"{page}feed?{terms}"),
        element("Url", type=ATOM, indexOffset=0, template=f"{page}feed?{terms}&{paging}"),
        element("Url", type=SUGGESTIONS, rel="suggestions", template=f"{page}completions?{terms}"),
        element("Url", type=DESCRIPTION, rel="self", template=f"{page}opensearch.xml"),
        xmlns=OPENSEARCH,
    )
    return xml_response(root, DESCRIPTION)


@router.get("/completions")
def completions(opened: Opened, q: str) -> Response:
    labels = dict.fromkeys(each.label for each in opened.review.complete(q))
    return json_response([q, list(labels)], media_type=SUGGESTIONS)


@router.get("/feed")
def feed(opened: Opened, request: Request, q: str, options: Options) -> Response:
    """The matches of a search. It takes the parameters of /api/search, with other defaults."""
    asked, page = request.query_params, home(request)
    options |= {name: value for name, value in FEED_DEFAULTS.items() if name not in asked}
    found = for_visitors(opened.search(q.strip(), **options), opened)
    faults = " ".join(shortfalls(found))
    if found.outcome != "ok" and not found.hits:
        raise HTTPException(502, f"Not every source answered. {faults}")
    unpaged = [(name, value) for name, value in asked.multi_items() if name != "offset"]
    first, end = f"{page}feed?{urlencode(unpaged)}", found.offset + len(found.hits)
    links = {"self": f"{first}&offset={found.offset}" if found.offset else first, "first": first}
    links |= {"next": f"{first}&offset={end}"} if found.hits and end < found.pool else {}
    built = opened.built().isoformat(timespec="seconds")
    root = element(
        "feed",
        element("id", first),
        element("title", f"crossvoc: {found.query}"),
        element("subtitle", f"Not complete. {faults}") if faults else None,
        element("updated", built),
        element("author", element("name", "crossvoc")),
        *(element("link", rel=rel, type=ATOM, href=href) for rel, href in links.items()),
        element("link", type="text/html", href=f"{page}?{urlencode({'q': found.query})}"),
        element("link", rel="search", type=DESCRIPTION, href=f"{page}opensearch.xml"),
        element("opensearch:totalResults", found.total),
        element("opensearch:startIndex", found.offset),
        element("opensearch:itemsPerPage", found.limit),
        *(_entry(hit, page, built) for hit in found.hits),
        xmlns="http://www.w3.org/2005/Atom",
        xmlns_opensearch=OPENSEARCH,
    )
    return xml_response(root, ATOM)


def _entry(hit: federation.Hit, page: str, built: str) -> Markup:
    """A hit as an Atom entry, dated by its year or else by the build."""
    address = f"{page}?{urlencode({'view': 'record', 'source': hit.source, 'id': hit.id})}"
    dated = f"{hit.year:04}-01-01T00:00:00Z" if hit.year and 0 < hit.year < 10_000 else built
    is_linked = re.match("https?://", hit.url)
    return element(
        "entry",
        element("id", address),
        element("title", hit.title or hit.id),
        element("link", type="text/html", href=address),
        element("link", rel="related", href=hit.url) if is_linked else None,
        element("updated", dated),
        *(element("author", element("name", name)) for name in hit.authors),
        element("category", term=hit.source),
        element("summary", hit.snippet.text) if hit.snippet else None,
    )
