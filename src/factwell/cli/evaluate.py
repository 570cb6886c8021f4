"""The `evaluate` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from factwell.cli.common import JsonOption, ModelsOption, WorkersOption, one_line, print_json, progress_bar


def evaluate(
    labelled: Annotated[Path, typer.Argument(help="Labelled documents, as JSON Lines.")],
    model: ModelsOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Measure precision, recall and F1 by relation on your own labelled documents."""
    from factwell import evaluation

    with progress_bar() as progress:
        result = evaluation.evaluate(labelled, model or (), workers, progress)

    def record(score: evaluation.Score) -> dict[str, float]:
        return {"precision": score.precision, "recall": score.recall, "f1": score.f1, **asdict(score)}

    if json:
        groups = {"relations": result.relations, "genres": result.genres}
        print_json(
            record(result.overall) | {key: {n: record(s) for n, s in group.items()} for key, group in groups.items()}
        )
        return
    print(f"{'':24}{'precision':>10}{'recall':>8}{'F1':>8}{'labelled':>10}")
    genres = ((f"genre: {name}", score) for name, score in result.genres.items())
    for name, score in [("all", result.overall), *genres, *result.relations.items()]:
        print(f"{one_line(name):24}{score.precision:>10.3f}{score.recall:>8.3f}{score.f1:>8.3f}{score.labelled:>10,}")
