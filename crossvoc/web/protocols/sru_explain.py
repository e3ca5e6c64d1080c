"""The ZeeRex record in which the SRU server describes itself."""

from urllib.parse import urlsplit

from crossvoc import federation
from crossvoc.web.protocols.markup import Markup, element
from crossvoc.web.protocols.sru_request import DEFAULT_RECORDS, SCHEMAS
from crossvoc.web.searching import MOST_RESULTS

ZEEREX = "http://explain.z3950.org/dtd/2.0/"
SORTED = ("title", "year")


def explain_record(opened: federation.Federation, page: str, version: str) -> Markup:
    """The ZeeRex record that lists every index. `page` is the address of the search page."""
    address = urlsplit(page)
    server = element(
        "serverInfo",
        element("host", address.hostname),
        element("port", address.port or (443 if address.scheme == "https" else 80)),
        element("database", f"{address.path[1:]}sru"),
        protocol="SRU",
        version=version,
        transport=address.scheme,
        method="GET POST",
    )
    about = f"One search in: {', '.join(opened.config.sources)}"
    fields = [(field, name) for name, field in federation.CQL_INDEXES.items()]
    fields += [(f"heading of {x.name}", x.name) for x in opened.thesauri()]
    sets = (element("set", name=x, identifier=uri) for x, uri in federation.CONTEXT_SETS.items())
    schemas = (
        element("schema", element("title", name), name=name, identifier=uri, retrieve="true")
        for name, uri in SCHEMAS.items()
    )
    return element(
        "explain",
        server,
        element("databaseInfo", element("title", "crossvoc"), element("description", about)),
        element("indexInfo", *sets, *(_index(*each) for each in fields)),
        element("schemaInfo", *schemas),
        element(
            "configInfo",
            element("default", DEFAULT_RECORDS, type="numberOfRecords"),
            element("default", "dc", type="retrieveSchema"),
            element("setting", MOST_RESULTS, type="maximumRecords"),
        ),
        xmlns=ZEEREX,
    )


def _index(field: str, index: str) -> Markup:
    context, _, name = index.partition(".")
    named = (
        element("name", name, set=context)
        if context in federation.CONTEXT_SETS and name
        else element("name", index)
    )
    sorts = str(field in SORTED).lower()
    title = element("title", field)
    return element("index", title, element("map", named), search="true", scan="false", sort=sorts)
