"""`crossvoc mcp`"""

from importlib.util import find_spec

from crossvoc import federation
from crossvoc.cli import options, terminal


def mcp(config: options.Config = options.DEFAULT_CONFIG, store: options.Store = None) -> None:
    """Let an assistant search, by the Model Context Protocol.

    It speaks on standard input and output.
    """
    if not find_spec("mcp"):
        raise federation.CrossvocError(
            "This needs the extra `mcp`. In crossvoc's folder, run: pip install '.[mcp]'"
        )
    from crossvoc.web.protocols.mcp import create_server

    opened = federation.Federation.open(config, store)
    terminal.warn(opened.warnings())  # fails with the reason if there is no store
    create_server(opened).run()
