"""The `tac` commands: slot filling, slot-filler validation and the official scores of TAC KBP."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from factwell.cli.common import DEFAULT_KB, JsonOption, KbOption, count_of, print_json, say
from factwell.knowledge_base import KnowledgeBase
from factwell.output import writing

if TYPE_CHECKING:
    from factwell.tac import Sources
    from factwell.tac.candidates import Candidate

app = typer.Typer(no_args_is_help=True, help="Fill, validate and score slots in the formats of TAC KBP.")

Runs = Annotated[list[Path], typer.Argument(metavar="RUN...", help="Systems' runs, in one year's layout.")]
KeyOption = Annotated[Path, typer.Option("--key", metavar="KEY", help="The assessments.")]
ModelOption = Annotated[Path, typer.Option("--model", metavar="MODEL", help="A model from `factwell tac train`.")]
Output = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="By default, standard output.")]
RunId = Annotated[str, typer.Option("--run-id", metavar="NAME", help="The run's name.")]
Threshold = Annotated[float | None, typer.Option(min=0, max=1, help="The least probability; by default the model's.")]
SourceKb = Annotated[
    Path | None, typer.Option("--kb", metavar="FILE", help="The source documents, as built by `factwell build`.")
]
QueriesOption = Annotated[Path | None, typer.Option("--queries", metavar="FILE", help="The queries, as XML.")]


@app.command()
def fill(
    queries: Annotated[Path, typer.Argument(metavar="QUERIES", help="Cold Start or 2013/14 queries, as XML.")],
    kb: KbOption = DEFAULT_KB,
    run_id: RunId = "factwell",
    output: Output = None,
) -> None:
    """Answer queries from a knowledge base, as a run in the layout of their year."""
    from factwell import tac

    with KnowledgeBase(kb) as base:
        run = tac.fill(base, tac.read_queries(queries), run_id)
    _write([str(run)], output, run.warnings)


@app.command("kb")
def write_kb(kb: KbOption = DEFAULT_KB, run_id: RunId = "factwell", output: Output = None) -> None:
    """Write a knowledge base as a Cold Start KB file."""
    from factwell import tac

    with KnowledgeBase(kb) as base:
        _write(tac.kb_lines(base, run_id), output)


@app.command()
def train(
    runs: Runs,
    key: KeyOption,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL", help="The model to write.")],
    kb: SourceKb = None,
    queries: QueriesOption = None,
    features: Annotated[
        str | None,
        typer.Option(metavar="SET", help="all (the default with --kb), voting+linguistic, linguistic or voting."),
    ] = None,
) -> None:
    """Learn from assessed runs which responses to believe."""
    from factwell import tac

    with _sources(kb, queries) as sources:
        model = tac.train(_candidates(runs), tac.read_key(key), sources, features)
    model.save(output)
    for name, classifier in model.classifiers.items():
        say(
            f"With the {name} features, the ensemble of these runs has F1 {classifier.held_out_f1:.3f} on held-out "
            f"queries. Thresholds: {classifier.ensemble_threshold} to merge, {classifier.filter_threshold} to filter."
        )


@app.command("filter")
def filter_runs(
    runs: Runs,
    model: ModelOption,
    kb: SourceKb = None,
    queries: QueriesOption = None,
    threshold: Threshold = None,
    output: Output = None,
) -> None:
    """Print each candidate's id with 1 (keep) or -1 (drop)."""
    from factwell import tac

    trained = tac.Model.load(model)
    with _sources(kb, queries) as sources:
        verdicts = tac.filter_runs(_candidates(runs), trained, sources, threshold=threshold)
    _write([str(verdicts)], output, verdicts.warnings)


@app.command()
def ensemble(
    runs: Runs,
    model: ModelOption,
    kb: SourceKb = None,
    queries: QueriesOption = None,
    threshold: Threshold = None,
    run_id: RunId = "factwell",
    output: Output = None,
) -> None:
    """Merge runs into one, in their own layout."""
    from factwell import tac

    trained = tac.Model.load(model)
    with _sources(kb, queries) as sources:
        run = tac.ensemble(_candidates(runs), trained, sources, run_id=run_id, threshold=threshold)
    _write([str(run)], output, run.warnings)


@app.command()
def score(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="One run.")],
    key: KeyOption,
    slots: Annotated[Path | None, typer.Option(metavar="FILE", help="2013/14: one query:slot a line.")] = None,
    queries: QueriesOption = None,
    anydoc: Annotated[bool, typer.Option("--anydoc", help="Match assessments whatever the provenance.")] = False,
    ignore_offsets: Annotated[
        bool, typer.Option("--ignoreoffsets", "--ignore-offsets", help="Match provenance by document alone.")
    ] = False,
    nocase: Annotated[bool, typer.Option("--nocase", help="Match fillers whatever their case.")] = False,
    charge_unassessed: Annotated[
        bool, typer.Option("--charge-unassessed", help="Cold Start: count unassessed responses as wrong.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Score a run as the official scorer of the key's year does."""
    from factwell import tac

    result = tac.score(
        tac.read_run(run),
        tac.read_key(key),
        slots=tac.read_slot_list(slots) if slots else None,
        queries=tac.read_queries(queries) if queries else None,
        leniency=tac.Leniency(anydoc, ignore_offsets, nocase),
        charge_unassessed=charge_unassessed,
    )
    if as_json:
        print_json(result.as_json())
    else:
        print(result)


def _candidates(runs: list[Path]) -> list["Candidate"]:
    from factwell.tac import read_candidates

    found = read_candidates(runs)
    made, teams = count_of(len({c.run for c in found}), "run"), count_of(len({c.team for c in found}), "team")
    say(f"Read {count_of(len(found), 'response')} in {made} of {teams}.")
    return found


@contextmanager
def _sources(kb: Path | None, queries: Path | None) -> Iterator["Sources | None"]:
    from factwell.tac import Sources, read_queries

    if kb is None and queries is None:
        yield None
    elif kb is None or queries is None:
        raise typer.BadParameter("--kb and --queries go together: the queries say whom to look for in the documents")
    else:
        with KnowledgeBase(kb) as base:
            yield Sources(base, read_queries(queries))


def _write(texts: Iterable[str], output: Path | None, warnings: Iterable[str] = ()) -> None:
    from factwell.tac.rows import encode

    with writing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        stream.writelines(map(encode, texts))
        stream.flush()
    for warning in warnings:
        say(f"Note: {warning}")
