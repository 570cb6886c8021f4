"""The command that learns new relations."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from factwell.cli.common import (
    JsonOption,
    WorkersOption,
    count_of,
    one_line,
    print_json,
    progress_bar,
    say,
    short_path,
)
from factwell.errors import InputError
from factwell.output import writing

if TYPE_CHECKING:
    from factwell.learning import Report


class MethodName(StrEnum):
    READER = "reader"
    MULTIR = "multir"
    PAPER = "paper"


def learn(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files and folders of unlabelled text.")],
    facts: Annotated[
        list[Path], typer.Option(metavar="FILE", help="Known facts: CSV, JSON Lines, RDF or Wikidata JSON. Repeatable.")
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL", help="The model to write.")],
    schema: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The relations to learn, in TOML; else the built-in ones.")
    ] = None,
    method: Annotated[
        MethodName, typer.Option(help="The reader's vectors, MultiR, or MultiR with only the paper's features.")
    ] = MethodName.READER,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn relations from facts that you already have, for `build --model`."""
    from factwell import learning

    if output.exists() and any(
        path.exists() and output.samefile(path) for path in [*inputs, *facts, *filter(None, [schema])]
    ):
        raise InputError(output, "it is one of the inputs, which writing would destroy; name another file")
    # Opened first, so that a place that can't be written is found before the learning.
    with writing(output) as file, progress_bar() as progress:
        learnt = learning.learn(inputs, facts, schema, method=method.value, workers=workers, progress=progress)
        file.write(learnt.model.to_bytes())
    if as_json:
        print_json(asdict(learnt.report))
    else:
        _print_report(learnt.report)
    if learnt.problems:
        say(f"{count_of(len(learnt.problems), 'problem')}:")
    for problem in learnt.problems:
        say(f"  {short_path(str(problem))}")
    for warning in learnt.report.warnings:
        say(f"Warning: {warning}.")
    say(f"Learnt from {count_of(learnt.report.documents, 'document')}. Next: factwell build INPUT --model {output}")


def _print_report(report: "Report") -> None:
    width = max(len("relation"), *(len(row.relation) for row in report.relations))
    print(f"{'relation':{width}}  known facts  found in text  precision  (at least)  recall")
    for row in report.relations:
        estimates = f"{row.precision:9.2f}  {row.known_precision:10.2f}  {row.recall:6.2f}" if row.sentences else ""
        print(f"{row.relation:{width}}  {row.facts:11,}  {row.aligned:13,}  {estimates}".rstrip())
    print("\nEstimated on held-out pairs. 'At least' counts a fact as wrong unless it is among the known ones.")
    for row in report.relations:
        if row.patterns:
            print(f"\n{row.relation}", *map(one_line, row.patterns), sep="\n  ")
