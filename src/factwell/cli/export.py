"""The `export` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from factwell.cli.common import DEFAULT_KB, KbOption, warn_if_incomplete
from factwell.errors import FactwellError
from factwell.interchange.exports import FORMATS, format_named, format_of
from factwell.knowledge_base import KnowledgeBase


def export(
    format: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(FORMATS)}. By default as -o ends, or else jsonl.")
    ] = None,
    kb: KbOption = DEFAULT_KB,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Standard output by default.")
    ] = None,
    relation: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this relation. Repeatable.")] = None,
    min_confidence: Annotated[float | None, typer.Option(min=0, max=1, help="Only facts this certain.")] = None,
    derived: Annotated[bool, typer.Option("--derived", help="Add the professions that titles imply.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Add doubtful, conflicting and rejected facts.")] = False,
) -> None:
    """Write the accepted facts with their evidence."""
    to_file = output if output and str(output) != "-" else None
    format = format_named(format) if format else format_of(to_file or "")
    if FORMATS[format].binary and not to_file and sys.stdout.isatty():
        raise FactwellError(f"That format is binary. Name a file, as in -o facts{FORMATS[format].suffix}.")
    with KnowledgeBase(kb) as base:
        warn_if_incomplete(base)
        facts = base.facts(
            *relation or (),
            statuses=None if everything else ["accepted"],
            least_confidence=min_confidence,
            derived=derived,
        )
        base.export(to_file or sys.stdout.buffer, format, facts)
