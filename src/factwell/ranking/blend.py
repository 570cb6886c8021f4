"""The default learner: the mean of a sign-constrained linear model and extremely randomised trees."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwell.errors import ModelError
from factwell.forest import Forest
from factwell.ranking.candidates import Floats, Ints
from factwell.ranking.pairs import TOP_SCORE
from factwell.ranking.signals import CONTEXT, FAMILIES, SignalTable, family_of

_SIGNAL_PENALTY = 30.0
_OBJECT_PENALTY = 10.0
TREES = 300
_STRETCH = 1.4
"""Regression gives means, which huddle; the measures reward medians, which lie further out."""
_LIMIT = 3.0
"""Standard deviations."""


@dataclass(frozen=True, slots=True, eq=False)
class Blend:
    names: tuple[str, ...]
    centre: Floats
    scale: Floats
    weights: Floats
    intercept: float
    object_effects: Mapping[str, float]
    forest: Forest

    @classmethod
    def fit(cls, table: SignalTable, scores: Ints, trees: int = TREES) -> "Blend":
        from sklearn.ensemble import ExtraTreesRegressor

        raw = np.ma.masked_invalid(np.hstack([table.values, table.shortfalls]))
        centre, deviation = raw.mean(axis=0).filled(0), raw.std(axis=0).filled(0)
        scale = np.where(deviation > 1e-6, 1 / np.maximum(deviation, 1e-6), 0)
        rows = _standard(table, centre, scale)
        weights, intercept, effects = _fit_linear(table, rows[:, : len(table.names)], scores)
        model = ExtraTreesRegressor(trees, min_samples_leaf=3, max_features=0.3, random_state=0).fit(rows, scores)
        return cls(table.names, centre, scale, weights, intercept, effects, Forest.from_sklearn(model))

    def relevance(self, table: SignalTable) -> Floats:
        """Not yet rounded, nor cut to 0–7."""
        rows = self._rows(table)
        linear = self.intercept + (rows[:, : len(self.names)] * self.weights).sum(axis=1) + self._effects(table)
        return _stretched((linear + self.forest.predict(rows)) / 2)

    def explain(self, table: SignalTable) -> tuple[float, dict[str, Floats]]:
        """The usual relevance and what each family of signals adds to it: together they are `relevance`."""
        rows, width = self._rows(table), len(self.names)
        base, shares = self.forest.explain(rows)
        parts = rows[:, :width] * self.weights + shares[:, :width] + shares[:, width:]
        # Trees also split on a missing signal, and what they learn from that is how little evidence there is.
        silent = np.isnan(table.values)
        told = np.where(silent, 0, parts)
        sums = {family: told[:, [family_of(name) == family for name in self.names]].sum(axis=1) for family in FAMILIES}
        sums[CONTEXT] += (parts * silent).sum(axis=1)
        sums["object"] += self._effects(table)
        usual = _stretched(np.array((self.intercept + base) / 2))
        return float(usual), {FAMILIES[family]: part * _STRETCH / 2 for family, part in sums.items()}

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "signals": np.array(self.names),
            "centre": self.centre,
            "scale": self.scale,
            "weights": self.weights,
            "intercept": np.array(self.intercept),
            "objects": np.array(list(self.object_effects)),
            "object_effects": np.array(list(self.object_effects.values())),
            **self.forest.to_arrays("forest_"),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Blend":
        names = tuple(arrays["signals"].tolist())
        centre, scale = (arrays[name].reshape(2 * len(names)) for name in ("centre", "scale"))
        effects = dict(zip(arrays["objects"].tolist(), arrays["object_effects"].tolist(), strict=True))
        weights, forest = arrays["weights"].reshape(len(names)), Forest.from_arrays(arrays, "forest_")
        return cls(names, centre, scale, weights, float(arrays["intercept"]), effects, forest)

    def _rows(self, table: SignalTable) -> Floats:
        if table.names != self.names:
            raise ModelError("The model uses other signals than this version of factwell: train it again.")
        return _standard(table, self.centre, self.scale)

    def _effects(self, table: SignalTable) -> Floats:
        return np.array([self.object_effects.get(name, 0.0) for name in table.objects])


def whole_scores(relevance: Floats) -> Ints:
    return np.rint(relevance).clip(0, TOP_SCORE).astype(np.int64)


def _stretched(means: Floats) -> Floats:
    return TOP_SCORE / 2 + _STRETCH * (means - TOP_SCORE / 2)


def _standard(table: SignalTable, centre: Floats, scale: Floats) -> Floats:
    """A missing signal takes its mean."""
    return np.nan_to_num((np.hstack([table.values, table.shortfalls]) - centre) * scale).clip(-_LIMIT, _LIMIT)


def _fit_linear(table: SignalTable, rows: Floats, scores: Ints) -> tuple[Floats, float, dict[str, float]]:
    """Ridge regression with an effect for each object, in which no signal may count against a pair.

    With a few hundred labels, the signs are worth more than any choice of penalty.
    """
    from scipy import sparse
    from scipy.optimize import lsq_linear

    names, numbers = np.unique(table.objects, return_inverse=True)
    member = sparse.csr_array((np.ones(len(rows)), (numbers, np.arange(len(rows)))))
    shrunk = 1 / (member.sum(axis=1) + _OBJECT_PENALTY)
    # The objects' effects have a closed form, so they are taken out of the normal equations.
    columns = np.column_stack([rows, np.ones(len(rows)), scores])
    sums = member @ columns
    products = columns.T @ columns - sums.T @ (sums * shrunk[:, None])
    root = np.linalg.cholesky(products[:-1, :-1] + np.diag([_SIGNAL_PENALTY] * rows.shape[1] + [0.0]))
    lowest = [-np.inf if family_of(name) == CONTEXT else 0.0 for name in table.names] + [-np.inf]
    solution = lsq_linear(root.T, np.linalg.solve(root, products[:-1, -1]), (lowest, np.inf), method="bvls").x
    effects = (sums[:, -1] - sums[:, :-1] @ solution) * shrunk
    return solution[:-1], float(solution[-1]), dict(zip(names.tolist(), effects.tolist(), strict=True))
