"""The default ranker and RelSifter on the WSDM Cup 2017 training triples, by ten folds grouped by person.

    python benchmarks/ranking.py --data DATA                                  # the default, over three shuffles
    python benchmarks/ranking.py --data DATA --ablate                         # and without each family of signals
    python benchmarks/ranking.py --data DATA --relsifter graph --plot k.svg   # the paper's grids
    python benchmarks/ranking.py --data DATA --relsifter text joined stacked -k 50

Each cell is accuracy / ASD / tau. "Known" people are those whom any evidence knows, whichever method is measured.
"""

import argparse
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from factwell.ranking.candidates import Candidates, Ints
from factwell.ranking.evaluation import BASELINE_SCORE, blend_out_of_fold, cross_validate, plot_accuracy
from factwell.ranking.measures import measure
from factwell.ranking.rankers import CLAMP, Pair, RankingEvidence, Search, read_labels, scores_of
from factwell.ranking.relsifter import FEATURES
from factwell.ranking.signals import FAMILIES, signal_table

RELATIONS = ("profession", "nationality")
SHUFFLES = 3


@dataclass
class Task:
    labels: list[Pair]
    candidates: Candidates

    @property
    def groups(self) -> Ints:
        return self.candidates.subject[self.candidates.rows]


class Report:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self.truth = np.concatenate([scores_of(task.labels) for task in tasks])
        relation = np.repeat(range(len(tasks)), [len(task.labels) for task in tasks])
        self.groups = np.concatenate([task.groups for task in tasks]) * len(tasks) + relation
        found = {k: np.concatenate([t.candidates.found[k][t.groups] for t in tasks]) for k in tasks[0].candidates.found}
        known = np.any(list(found.values()), axis=0)
        self.parts = {"both": relation >= 0} | {name: relation == i for i, name in enumerate(RELATIONS)}
        self.parts |= {"in a graph": found["graph"], "known": known, "unknown": ~known}
        print(f"{'':30}", *(f"{f'{name} ({rows.sum()})':21}" for name, rows in self.parts.items()))
        self.started = time.process_time()

    def line(self, name: str, runs: Sequence[Ints]) -> None:
        cells = []
        for rows in self.parts.values():
            found = [astuple(measure(self.truth[rows], scores[rows], self.groups[rows])) for scores in runs]
            cells.append("{:.3f} / {:.2f} / {:.3f} ".format(*np.mean(found, axis=0)))
        print(f"{name:30}", *cells, f"{time.process_time() - self.started:.0f} s", flush=True)
        self.started = time.process_time()


def default_method(tasks: Sequence[Task], report: Report, ablate: bool) -> None:
    tables = [signal_table(task.candidates).take(task.candidates.rows) for task in tasks]

    def run(without: Sequence[str] = (), **options: int) -> Ints:
        parts = zip((table.without(*without) for table in tables), tasks, strict=True)
        return np.concatenate(
            [blend_out_of_fold(table, scores_of(task.labels), task.groups, **options) for table, task in parts]
        )

    runs = [run(seed=seed) for seed in range(SHUFFLES)]
    report.line("default", runs)
    report.line("default, clamped", [scores.clip(*CLAMP) for scores in runs])
    print("How often each score is given:", np.bincount(runs[0]).tolist())
    for without in ([], *([family] for family in FAMILIES)) if ablate else ():
        report.line(f"50 trees, less {' '.join(without) or 'nothing'}", [run(without, trees=50)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--relsifter", nargs="+", choices=list(FEATURES), default=[])
    parser.add_argument("-k", nargs="+", type=int, default=Search().ks)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    folder = options.data / "ranking"
    files = sorted((folder / "graphs").iterdir()), [folder / "abstracts.jsonl.gz"], [folder / "mentions.jsonl.gz"]
    with ExitStack() as stack:
        tasks = []
        for relation in RELATIONS:
            labels = read_labels(folder / f"{relation}.train")
            tasks.append(Task(labels, Candidates(labels, stack.enter_context(RankingEvidence(relation, *files)))))
        report = Report(tasks)
        report.line(f"always {BASELINE_SCORE}", [np.full_like(report.truth, BASELINE_SCORE)])
        if not options.relsifter:
            default_method(tasks, report, options.ablate)
        for features in options.relsifter:
            results = [cross_validate(t.labels, t.candidates.evidence, Search(features, options.k)) for t in tasks]
            scores = np.concatenate([result.scores for result in results])
            report.line(f"RelSifter, {features}", [scores])
            report.line(f"RelSifter, {features}, clamped", [scores.clip(*CLAMP)])
            print("Chosen:", "; ".join(str(result.chosen) for result in results))
            if options.plot:
                plot_accuracy(dict(zip(RELATIONS, results, strict=True)), options.plot)


if __name__ == "__main__":
    main()
