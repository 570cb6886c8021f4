"""Ordinal logistic regression with the all-threshold loss of Rennie and Srebro (2005)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from factwell.ranking.pairs import TOP_SCORE

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Ordinal:
    weights: Floats
    thresholds: Floats
    """A row's score is the number of these that it passes."""

    @classmethod
    def fit(cls, rows: Floats, scores: Ints, alpha: float, start: "Ordinal | None" = None) -> "Ordinal":
        """Minimise a logistic loss for each row and threshold, plus `alpha / 2` times the squared weights.

        The thresholds come out in order with no constraint. `start` is a nearby solution.
        """
        from scipy.optimize import minimize

        sides = np.where(scores[:, None] > np.arange(TOP_SCORE), 1.0, -1.0)

        def loss(point: Floats) -> tuple[float, Floats]:
            weights, thresholds = point[:-TOP_SCORE], point[-TOP_SCORE:]
            margins = sides * ((rows @ weights)[:, None] - thresholds)
            slopes = -sides * expit(-margins)
            gradient = np.concatenate([rows.T @ slopes.sum(axis=1) + alpha * weights, -slopes.sum(axis=0)])
            return np.logaddexp(0, -margins).sum() + alpha / 2 * weights @ weights, gradient

        first = np.zeros(rows.shape[1] + TOP_SCORE) if start is None else np.append(start.weights, start.thresholds)
        best = minimize(loss, first, jac=True, method="L-BFGS-B").x
        return cls(best[:-TOP_SCORE], best[-TOP_SCORE:])

    def predict(self, rows: Floats) -> Ints:
        return ((rows @ self.weights)[:, None] > self.thresholds).sum(axis=1)
