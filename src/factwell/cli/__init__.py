"""The command line: a thin skin over `KnowledgeBase`."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from factwell.cli import ask, build, connect, evaluate, export, inspect, learn, rank, review, serve, tac, validate
from factwell.cli.common import say
from factwell.errors import FactwellError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(build.build)
app.command()(ask.ask)
app.command()(connect.connect)
app.command()(serve.serve)
app.command()(export.export)
app.command()(inspect.status)
app.command()(inspect.documents)
app.command()(inspect.relations)
app.command()(build.remove)
app.command()(evaluate.evaluate)
app.add_typer(rank.app, name="rank")
app.add_typer(tac.app, name="tac")
app.command()(learn.learn)
app.command()(validate.validate)
app.command()(validate.teach)
app.command()(validate.explain)
for command in (review.accept, review.reject, review.merge, review.split, review.keep_apart):
    app.command(rich_help_panel="Review")(command)
app.command(rich_help_panel="Review")(review.judgements)
app.command(rich_help_panel="Review")(review.undo)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"factwell {version('factwell')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn a folder of documents into a knowledge base of cited facts."""


def _discard_output() -> None:
    """Python would try once more at exit to write what couldn't be written, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    # Looking for garbage among modules as they load, and again at exit, would take a tenth of a question's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            app(prog_name="factwell")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        _discard_output()
        sys.exit(1)
    except FactwellError as error:
        say(f"factwell: {error}")
        sys.exit(1)
    except OSError as error:
        _discard_output()
        say(f"factwell: {error.filename}: {error.strerror}" if error.filename else f"factwell: {error}")
        sys.exit(1)
