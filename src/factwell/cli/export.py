"""The `export` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from factwell.cli.common import DEFAULT_KB, KbOption, warn_if_incomplete
from factwell.interchange.exports import FORMATS
from factwell.knowledge_base import KnowledgeBase


def export(
    format: Annotated[str, typer.Option(help=f"One of {', '.join(FORMATS)}.")] = "jsonl",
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
    with KnowledgeBase(kb) as base:
        warn_if_incomplete(base)
        facts = base.facts(
            *relation or (),
            statuses=None if everything else ("accepted",),
            least_confidence=min_confidence,
            derived=derived,
        )
        base.export(output if output and str(output) != "-" else sys.stdout.buffer, format, facts)
