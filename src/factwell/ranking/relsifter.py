"""RelSifter (Shiralkar et al., WSDM Cup 2017): its grid search, and the model that wins it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwell.errors import FactwellError
from factwell.ranking import learners
from factwell.ranking.candidates import Candidates, Floats, Ints
from factwell.ranking.folds import out_of_fold
from factwell.ranking.measures import Measures, measure
from factwell.ranking.overlap import Overlap, activity_overlap, word_overlap, word_rarity

FEATURES: Mapping[str, tuple[tuple[str, ...], ...]] = {
    "graph": (("graph",),),
    "text": (("abstracts",),),
    "joined": (("graph", "abstracts"),),
    "stacked": (("graph",), ("abstracts",)),
}
"""For each choice, its base models and the kinds of evidence that each of them sees."""
_PAIRS_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class Search:
    """What to try."""

    features: str = "graph"
    ks: Sequence[int] = (5, 10, 25, 50, 100)
    grids: Mapping[str, Sequence[int]] = field(default_factory=lambda: learners.GRIDS)

    def __post_init__(self) -> None:
        if self.features not in FEATURES:
            raise FactwellError(f"The features must be one of {', '.join(FEATURES)}, not {self.features!r}.")
        if not self.grids or not self.grids.keys() <= learners.GRIDS.keys():
            raise FactwellError(f"The learners must be among {', '.join(learners.GRIDS)}.")
        if min(self.ks, default=0) < 1:
            raise FactwellError("k must be at least 1.")


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """One point of the grid, cross-validated."""

    kinds: tuple[str, ...]
    learner: str
    k: int
    """0 for the model on top of a stack."""
    setting: int
    scores: Ints
    measures: Measures

    def __str__(self) -> str:
        setting = f"alpha {self.setting}" if self.learner == "ordinal" else f"{self.setting} trees"
        return f"{self.learner}, {setting}, " + (f"k = {self.k}" if self.k else "stacked")


def best_of(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: (trial.measures.accuracy, -trial.measures.asd))


class GridSearch:
    """Every trial, and the best. A stack is an ordinal regression on its base models' out-of-fold scores."""

    def __init__(self, candidates: Candidates, scores: Ints, search: Search) -> None:
        self._candidates, self._scores, self._groups = candidates, scores, candidates.subject[candidates.rows]
        bases = FEATURES[search.features]
        kinds = [kind for base in bases for kind in base]
        if missing := [kind for kind in kinds if kind not in candidates.evidence.kinds]:
            raise FactwellError(f"RelSifter's {search.features} features need --{missing[0]}.")
        self._rarity = word_rarity(candidates) if "abstracts" in kinds else {}
        self._overlaps = _overlaps(candidates, kinds, max(search.ks), self._rarity)
        self.trials: list[Trial] = []
        for base in bases:
            for k in sorted(set(search.ks)):
                rows = _rows(self._overlaps, k, self._columns(base, k), candidates.rows.tolist())
                for learner, grid in search.grids.items():
                    self.trials += self._try(base, k, rows, learner, grid)
        self._bases = [best_of([trial for trial in self.trials if trial.kinds == base]) for base in bases]
        self.best = self._bases[0]
        if len(bases) > 1:
            self.best = best_of(self._try(tuple(kinds), 0, self._base_scores(), "ordinal", learners.ALPHAS))

    def fit(self) -> "RelSifter":
        """The best, fitted again on all the labels."""
        bases = []
        for trial in self._bases:
            columns = self._columns(trial.kinds, trial.k)
            rows = _rows(self._overlaps, trial.k, columns, self._candidates.rows.tolist())
            bases.append(_Base(trial.k, columns, learners.fit(trial.learner, trial.setting, rows, self._scores)))
        top = learners.fit("ordinal", self.best.setting, self._base_scores(), self._scores) if bases[1:] else None
        return RelSifter(tuple(bases), top, self._rarity)

    def _try(self, kinds: tuple[str, ...], k: int, rows: Floats, learner: str, grid: Sequence[int]) -> list[Trial]:
        truth = self._scores
        table = out_of_fold(
            self._groups, lambda seen, new: learners.predict_grid(learner, grid, rows[seen], truth[seen], rows[new])
        )
        return [
            Trial(kinds, learner, k, setting, scores, measure(truth, scores, self._groups))
            for setting, scores in zip(grid, table.T, strict=True)
        ]

    def _columns(self, kinds: Sequence[str], k: int) -> dict[str, list[str]]:
        """Of the pooled tokens, those that some labelled pair has: no learner can use the rest."""
        pairs = range(len(self._candidates))
        return {
            kind: sorted({token for pair in pairs for token, _ in self._overlaps[kind].shared(pair, k)}) or [""]
            for kind in kinds
        }

    def _base_scores(self) -> Floats:
        return np.column_stack([trial.scores for trial in self._bases]).astype(np.float64)


@dataclass(frozen=True, slots=True)
class _Base:
    k: int
    columns: Mapping[str, Sequence[str]]
    learner: learners.Learner


@dataclass(frozen=True, slots=True)
class RelSifter:
    bases: tuple[_Base, ...]
    top: learners.Learner | None
    rarity: Mapping[str, float]

    @property
    def kinds(self) -> list[str]:
        return [kind for base in self.bases for kind in base.columns]

    def score(self, candidates: Candidates, why: bool) -> tuple[Ints, list[list[tuple[str, float]]]]:
        """Each pair's score and, if asked, the activities and words that its two ends share."""
        overlaps = _overlaps(candidates, self.kinds, max(base.k for base in self.bases), self.rarity)
        pairs, parts = range(len(candidates)), []
        for start in pairs[::_PAIRS_AT_ONCE]:
            some = pairs[start : start + _PAIRS_AT_ONCE]
            found = [base.learner.predict(_rows(overlaps, base.k, base.columns, some)) for base in self.bases]
            parts.append(self.top.predict(np.column_stack(found).astype(np.float64)) if self.top else found[0])
        reasons = [
            [item for base in self.bases for kind in base.columns for item in overlaps[kind].shared(pair, base.k)]
            for pair in (pairs if why else ())
        ]
        return np.concatenate(parts), reasons

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        layout = {"bases": [[base.k, base.columns] for base in self.bases], "rarity": self.rarity}
        arrays = {"layout": np.array(json.dumps(layout)), **(learners.to_arrays(self.top, "top_") if self.top else {})}
        for number, base in enumerate(self.bases):
            arrays |= learners.to_arrays(base.learner, f"base{number}_")
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "RelSifter":
        layout = json.loads(str(arrays["layout"]))
        bases = tuple(
            _Base(k, columns, learners.from_arrays(arrays, f"base{number}_", sum(map(len, columns.values()))))
            for number, (k, columns) in enumerate(layout["bases"])
        )
        return cls(bases, learners.from_arrays(arrays, "top_", len(bases)) if bases[1:] else None, layout["rarity"])


def _overlaps(candidates: Candidates, kinds: Sequence[str], k: int, rarity: Mapping[str, float]) -> dict[str, Overlap]:
    return {
        kind: activity_overlap(candidates, k) if kind == "graph" else word_overlap(candidates, rarity) for kind in kinds
    }


def _rows(
    overlaps: Mapping[str, Overlap], k: int, columns: Mapping[str, Sequence[str]], pairs: Sequence[int]
) -> Floats:
    return np.hstack([overlaps[kind].rows(k, tokens, pairs) for kind, tokens in columns.items()])
