"""One of the paper's models: a random forest over some groups of features, calibrated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwell.forest import Floats, Forest
from factwell.validation.features import COLUMNS, GROUPS, Table
from factwell.validation.odds import log_odds, probability

FOLDS = 5
_TREES = 100
_DEPTH = 10
_LEAF = 10
_SCORE = COLUMNS.index("reader_score")


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    groups: tuple[str, ...]
    forest: Forest
    means: Floats
    """What a missing feature is taken to be."""
    calibration: Floats
    """The weights of a logistic regression on `_calibration_inputs`."""

    @classmethod
    def fit(
        cls, groups: Sequence[str], table: Table, correct: NDArray[np.bool_], folds: NDArray[np.intp]
    ) -> tuple["Classifier", Floats]:
        """Also give each row's confidence from a forest that never saw its fold, on which calibration is fitted."""
        from sklearn.linear_model import LogisticRegression

        columns = table[:, _columns(groups)]
        means = np.nansum(columns, axis=0, dtype=np.float64) / np.maximum((~np.isnan(columns)).sum(axis=0), 1)
        columns = np.where(np.isnan(columns), means, columns)
        unseen = np.empty(len(table))
        for fold in np.unique(folds):
            unseen[folds == fold] = _grow(columns[folds != fold], correct[folds != fold]).predict(
                columns[folds == fold]
            )
        inputs = _calibration_inputs(unseen, table, groups)
        weights = LogisticRegression(C=100, fit_intercept=False).fit(inputs, correct).coef_[0]
        return cls(tuple(groups), _grow(columns, correct), means, weights), probability(inputs @ weights)

    def regrown(self, table: Table, correct: NDArray[np.bool_]) -> "Classifier":
        """Another forest, with the same calibration."""
        return replace(self, forest=_grow(self._filled(table), correct))

    def _filled(self, table: Table) -> Floats:
        columns = table[:, _columns(self.groups)]
        return np.where(np.isnan(columns), self.means, columns)

    def explain(self, table: Table) -> tuple[Floats, dict[str, Floats]]:
        """Each row's confidence, and its parts: the base rate, each group of features, and calibration."""
        group_of_column = [index for index, group in enumerate(self.groups) for _ in GROUPS[group]]
        base, shares = self.forest.explain(self._filled(table), group_of_column)
        votes = base + shares.sum(axis=1)
        confidence = probability((_calibration_inputs(votes, table, self.groups) * self.calibration).sum(axis=1))
        parts = {"base rate": np.full(len(table), base), **dict(zip(self.groups, shares.T, strict=True))}
        return confidence, {**parts, "calibration": confidence - votes}

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {**self.forest.to_arrays(prefix), f"{prefix}means": self.means, f"{prefix}calibration": self.calibration}

    @classmethod
    def from_arrays(cls, groups: Sequence[str], arrays: Mapping[str, NDArray[Any]], prefix: str) -> "Classifier":
        forest = Forest.from_arrays(arrays, prefix)
        classifier = cls(tuple(groups), forest, arrays[f"{prefix}means"], arrays[f"{prefix}calibration"])
        if not np.isfinite(classifier.explain(np.zeros((1, len(COLUMNS)), np.float32))[0]).all():
            raise ValueError("its weights aren't numbers")
        return classifier


def _columns(groups: Sequence[str]) -> list[int]:
    return [COLUMNS.index(name) for group in groups for name in GROUPS[group]]


def _grow(columns: NDArray[Any], correct: NDArray[np.bool_]) -> Forest:
    from sklearn.ensemble import RandomForestClassifier

    distinct = np.unique(np.column_stack([columns, correct]), axis=0)
    model = RandomForestClassifier(
        _TREES, max_depth=_DEPTH, min_samples_leaf=_LEAF, max_features=0.3, max_samples=0.4, random_state=0
    )
    return Forest.from_sklearn(model.fit(distinct[:, :-1], distinct[:, -1]))


def _calibration_inputs(votes: Floats, table: Table, groups: Sequence[str]) -> Floats:
    """A forest flattens the difference between 0.95 and 0.999, which the reader's own score restores."""
    score = log_odds(table[:, _SCORE], 0.005) if "voting" in groups else np.zeros(len(votes))
    return np.column_stack([np.ones(len(votes)), log_odds(votes, 0.005), score])
