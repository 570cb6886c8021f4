"""The `serve` command."""

from typing import Annotated

import typer

from factwell.cli.common import DEFAULT_KB, KbOption, say


def serve(
    kb: KbOption = DEFAULT_KB,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="FACTWELL_TOKEN", help="What visitors must give. One is made if needed.")
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Take no judgements.")] = False,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the pages in a browser.")] = False,
) -> None:
    """Browse, review and download a knowledge base in a browser."""
    import webbrowser

    from factwell.web import Server

    server = Server(kb, host=host, port=port, token=token, read_only=read_only)
    say(f"Serving {kb} at {server.url} (Ctrl+C stops it).")
    if open_browser:
        webbrowser.open(server.url)
    server.run()
