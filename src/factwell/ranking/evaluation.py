"""Measure a method by cross-validation, or a trained ranker on other labels, beside the baseline of always saying 5."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from factwell.errors import InputError
from factwell.output import writing
from factwell.ranking.blend import TREES, Blend, whole_scores
from factwell.ranking.candidates import Candidates, Coverage, Ints
from factwell.ranking.evidence import RankingEvidence
from factwell.ranking.folds import out_of_fold
from factwell.ranking.measures import Measures, measure
from factwell.ranking.pairs import Pair, subject_groups
from factwell.ranking.rankers import CLAMP, Ranker, known_kinds, scores_of
from factwell.ranking.relsifter import FEATURES, GridSearch, Search, Trial, best_of
from factwell.ranking.signals import SignalTable, signal_table

BASELINE_SCORE = 5
PLOT_FORMATS = ("png", "svg", "pdf")


@dataclass(frozen=True, slots=True, eq=False)
class Evaluation:
    """The arrays have an entry for each label."""

    truth: Ints
    scores: Ints
    groups: Ints
    known: NDArray[np.bool_]
    """Whether there was evidence about the subject."""
    coverage: Coverage
    trials: Sequence[Trial] = ()
    chosen: Trial | None = None
    notes: tuple[str, ...] = ()

    def measures(self, clamp: bool = False) -> dict[str, Measures]:
        scores = self.scores.clip(*CLAMP) if clamp else self.scores
        parts = {"all": np.ones_like(self.known), "with evidence": self.known, "without evidence": ~self.known}
        found = {name: measure(self.truth[r], scores[r], self.groups[r]) for name, r in parts.items() if r.any()}
        return found | {
            f"always {BASELINE_SCORE}": measure(self.truth, np.full_like(scores, BASELINE_SCORE), self.groups)
        }


def cross_validate(labels: Sequence[Pair], evidence: RankingEvidence, relsifter: Search | None = None) -> Evaluation:
    """Ten folds, grouped by subject. RelSifter's figure is the best of its grid on these folds, which flatters it."""
    truth = scores_of(labels)
    candidates = Candidates(labels, evidence)
    groups = candidates.subject[candidates.rows]
    used = None if relsifter is None else [kind for base in FEATURES[relsifter.features] for kind in base]
    known = np.array([bool(kinds) for kinds in known_kinds(candidates, used)])[groups]
    if relsifter is None:
        scores = blend_out_of_fold(signal_table(candidates).take(candidates.rows), truth, groups)
        return Evaluation(truth, scores, groups, known, candidates.coverage)
    search = GridSearch(candidates, truth, relsifter)
    return Evaluation(truth, search.best.scores, groups, known, candidates.coverage, search.trials, search.best)


def blend_out_of_fold(table: SignalTable, truth: Ints, groups: Ints, seed: int = 0, trees: int = TREES) -> Ints:
    def predict(seen: Ints, new: Ints) -> Ints:
        return whole_scores(Blend.fit(table.take(seen), truth[seen], trees).relevance(table.take(new)))

    return out_of_fold(groups, predict, seed)


def evaluate(ranker: Ranker, labels: Sequence[Pair], evidence: RankingEvidence) -> Evaluation:
    truth, scoring = scores_of(labels), ranker.score(labels, evidence)
    scores = np.array([score.score for score in scoring.scores])
    known = np.array([bool(score.evidence) for score in scoring.scores])
    return Evaluation(truth, scores, subject_groups(labels), known, scoring.coverage, notes=scoring.notes)


def plot_format(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower().lstrip(".")) not in PLOT_FORMATS:
        raise InputError(path, f"a plot's name must end in one of .{', .'.join(PLOT_FORMATS)}")
    return suffix


def plot_accuracy(evaluations: dict[str, Evaluation], path: str | Path) -> None:
    """For each named search, a panel of accuracy against k: a line for each learner, at its best setting."""
    from matplotlib.figure import Figure

    suffix = plot_format(path)
    figure = Figure(figsize=(5.5 * len(evaluations), 3.8), layout="constrained")
    panels = figure.subplots(1, len(evaluations), squeeze=False)[0]
    for panel, (title, evaluation) in zip(panels, evaluations.items(), strict=True):
        lines: dict[str, dict[int, list[Trial]]] = {}
        for trial in evaluation.trials:
            lines.setdefault(f"{trial.learner} ({' + '.join(trial.kinds)})", {}).setdefault(trial.k, []).append(trial)
        for label, by_k in lines.items():
            panel.plot(list(by_k), [best_of(trials).measures.accuracy for trials in by_k.values()], "o-", label=label)
        baseline = f"always {BASELINE_SCORE}"
        panel.axhline(evaluation.measures()[baseline].accuracy, color="grey", linestyle="--", label=baseline)
        panel.set_title(title, parse_math=False)
        panel.set(xlabel="k, the features kept for each object", ylabel="accuracy")
        panel.legend()
    with writing(path) as stream:
        figure.savefig(stream, format=suffix)
