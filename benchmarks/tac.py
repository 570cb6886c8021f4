"""The TAC scorers against the official outputs, and the ensemble against its baselines.

python benchmarks/tac.py --data FOLDER [--only scorers|ensemble]

FOLDER holds tac/. The model and its thresholds are trained on 2013 alone. Times are CPU time.
"""

import argparse
import re
import time
from pathlib import Path
from statistics import fmean

import numpy as np

from factwell import tac
from factwell.tac.candidates import Candidate, group
from factwell.tac.cold_start_score import ColdStartScorer
from factwell.tac.responses import Response
from factwell.tac.slot_filling_score import SlotFillingScorer
from factwell.tac.slots import SLOTS


def check_files(folder: Path) -> None:
    keys = sorted(folder.glob("*/key.tsv"))
    runs = [path for path in folder.rglob("*.tsv") if path not in keys and not path.name.startswith("official")]
    responses = sum(len(tac.read_run(path)) for path in runs)
    assessments = sum(len(tac.read_key(path).assessments) for path in keys)
    print(f"Read {responses:,} responses in {len(runs)} runs and {assessments:,} assessments in {len(keys)} keys")


def check_slot_filling(folder: Path) -> None:
    key, slots = tac.read_key(folder / "key.tsv"), tac.read_slot_list(folder / "slot-list.txt")
    for report in sorted(folder.glob("nist_scored/*.eval.txt")):
        result = tac.score(tac.read_run(report.with_name(report.name.replace("eval.txt", "tsv"))), key, slots=slots)
        theirs = re.findall(r"(?:Recall|Precision|F1):.* (0\.\d+)\s*$", report.read_text(errors="replace"), re.M)
        measures = (result.tables["diagnostic"]["new answers only"], result.official)
        ours = [figure for m in measures for figure in (m.recall, m.precision, m.f1)]
        same = sum(abs(a - float(b)) < 1e-6 for a, b in zip(ours, theirs, strict=True))
        print(f"{report.name}: {same} of {len(theirs)} figures equal NIST's")


def check_cold_start(folder: Path) -> None:
    def rows(name: str, start: str) -> list[list[str]]:
        return [line.split("\t") for line in (folder / name).read_text().splitlines() if line.startswith(start)]

    scorer, run = ColdStartScorer(tac.read_key(folder / "key.tsv")), tac.read_run(folder / "run.tsv")
    queries = tac.read_queries(folder / "queries.xml")
    names = ("expected", "submitted", "right", "wrong", "ignored")
    ours = {cell.name: [cell.counts[name] for name in names] for cell in scorer.cells(run, queries)}
    theirs = {row[0]: [int(row[i]) for i in (3, 4, 11, 12, 13)] for row in rows("official_per_query.tsv", "CSSF")}
    cells = ours.keys() | theirs.keys()
    same = sum(ours.get(cell, [0] * 5) == theirs.get(cell, [0] * 5) for cell in cells)
    tables, summary, equal = scorer.score(run, queries).tables, rows("official_summary.tsv", "SF-"), 0
    for name, _, hop, *figures in summary:
        m = tables[name.rpartition("-")[2].lower()]["all" if hop == "ALL" else f"hop {hop}"]
        equal += [f"{figure:.4f}" for figure in (m.precision, m.recall, m.f1)] == figures
    print(
        f"Cold Start: {same} of {len(cells)} cells and {equal} of {len(summary)} summary rows equal the official ones"
    )


def by_votes(candidates: list[Candidate], least: int) -> list[Response]:
    """The baseline: fillers that so many runs give in any case, each on its most confident line."""
    groups = group(candidates, lambda c: (c.question, c.response.filler.lower())).values()
    voted = sorted(((len({candidates[i].run for i in rows}), rows) for rows in groups), key=lambda pair: -pair[0])
    kept: dict[object, Response] = {}
    for votes, rows in voted:
        best = max((candidates[i].response for i in rows), key=lambda response: response.confidence)
        if votes >= least:
            kept.setdefault((best.query, best.slot, SLOTS[best.slot].single or best.filler.lower()), best)
    return list(kept.values())


def measure_ensemble(folder: Path) -> None:
    start = time.process_time()
    model = tac.train(
        tac.read_candidates(sorted(folder.glob("sf2013/runs/*"))), tac.read_key(folder / "sf2013/key.tsv")
    )
    voting = model.classifiers["voting"]
    print(f"2013: trained in {time.process_time() - start:.0f} s; held-out F1 {100 * voting.held_out_f1:.1f}; ", end="")
    print(f"thresholds {voting.ensemble_threshold} to merge, {voting.filter_threshold} to filter")

    start = time.process_time()
    candidates = tac.read_candidates(sorted(folder.glob("sf2014/runs/*")))
    merged = list(tac.ensemble(candidates, model))
    print(f"2014: merged {len(candidates):,} responses in {time.process_time() - start:.1f} s")
    scorer = SlotFillingScorer(tac.read_key(folder / "sf2014/key.tsv"))
    slots = tac.read_slot_list(folder / "sf2014/slot-list.txt")

    def f1(run: list[Response]) -> float:
        return 100 * scorer.score(run, slots).official.f1

    runs = [[candidates[i] for i in rows] for rows in group(candidates, lambda c: c.run).values()]
    systems = {
        "best single system": max(([c.response for c in run] for run in runs), key=f1),
        "union": by_votes(candidates, 1),
        "two votes": by_votes(candidates, 2),
        "tac ensemble": merged,
    }
    for name, run in systems.items():
        m = scorer.score(run, slots).official
        print(f"  {name:20} P {100 * m.precision:.1f}  R {100 * m.recall:.1f}  F1 {100 * m.f1:.1f}")

    queries = sorted({query for query, _ in slots})
    draws = np.random.default_rng(0).integers(len(queries), size=(2000, len(queries)))
    resampled = []
    for run in (merged, systems["two votes"]):
        counts = [scorer.score(run, {slot for slot in slots if slot[0] == query}).counts for query in queries]
        totals = np.array([(c["right"], c["submitted"] + c["expected"]) for c in counts])[draws].sum(axis=1)
        resampled.append(200 * totals[:, 0] / totals[:, 1])
    low, high = np.percentile(resampled[0] - resampled[1], [2.5, 97.5])
    print(f"  gain over two votes, 95% interval over {len(queries)} resampled queries: {low:.1f} to {high:.1f}")

    keep = tac.filter_runs(candidates, model).keep
    gains = [f1([c.response for c in run if keep[c.id]]) - f1([c.response for c in run]) for run in runs]
    print(
        f"  tac filter: mean change in a run's F1 {fmean(gains):+.1f}; {sum(g > 0 for g in gains)} of {len(runs)} gain"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=["scorers", "ensemble"])
    arguments = parser.parse_args()
    folder = arguments.data / "tac"
    if arguments.only != "ensemble":
        check_files(folder)
        check_slot_filling(folder / "sf2013")
        check_cold_start(folder / "cs_scored")
    if arguments.only != "scorers":
        measure_ensemble(folder)


if __name__ == "__main__":
    main()
