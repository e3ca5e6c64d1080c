"""`crossvoc serve`"""

from typing import Annotated

from typer import Option

from crossvoc import federation
from crossvoc.cli import options, terminal


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")
    ] = 8000,
    review: Annotated[
        bool, Option("--review", help="Let visitors decide on mappings and judge hits.")
    ] = False,
    names: Annotated[
        list[str] | None,
        Option(
            "--allow-host",
            metavar="NAME",
            help="A name by which the server is reached, as behind a proxy. Repeatable.",
        ),
    ] = None,
    origins: Annotated[
        list[str] | None,
        Option(
            "--allow-origin",
            metavar="URL",
            help="Another site whose pages may read, such as OpenRefine's. Repeatable.",
        ),
    ] = None,
    workers: Annotated[
        int | None,
        Option(metavar="N", min=1, max=256, help="How many processes. By default one a core."),
    ] = None,
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Serve the search page and the HTTP API.

    Other programs can ask by SRU, by Annif's API and by the Reconciliation Service API.
    """
    from crossvoc.web.server import WebServer

    opened = federation.Federation.open(config, store)
    server = WebServer(
        opened,
        host,
        port,
        review=review,
        names=federation.split_names(names) or (),
        origins=federation.split_names(origins) or (),
        workers=workers or federation.cores(),
    )
    terminal.warn(opened.warnings())
    if review and not server.is_private:
        terminal.warn(["There is no login: whoever reaches this port can change the mappings."])
    terminal.tell(f"Serving {server.url} until Ctrl-C.")
    server.run()
