"""Margins to probabilities, from held-out bags.

Known facts are never all the true ones, so a bag without one may still be right. The chance that a bag is known is
fitted as a sigmoid with a ceiling: the ceiling is the share of true facts that are known, and the sigmoid is the
chance that the bag is true.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.special import expit, logit

from factwell.learning.bags import Flags
from factwell.reading.pieces import Floats
from factwell.validation import ACCEPTANCE

USUAL_KNOWN_SHARE, LEAST_KNOWN_SHARE = 0.6, 0.3
"""Of the bags learnt from. Without a floor, a model that ranks nothing would seem to be right about everything."""


@dataclass(frozen=True, slots=True)
class Calibration:
    slope: float
    intercept: float
    known_share: float
    known_precision: float
    """The share of accepted bags that are known facts: a lower bound on precision."""
    recall: float

    @property
    def precision(self) -> float:
        return min(self.known_precision / self.known_share, 1.0)


def calibrate(margins: Floats, known: Flags, weights: Floats) -> Calibration:
    """`weights` says how many bags each stands for."""
    centre, spread = float(np.median(margins[known])), float(margins.std()) + 1e-6
    standard = (margins.astype(np.float64) - centre) / spread
    # Negative bags are sampled, so the share known is lower in the corpus than among the bags.
    sampling = np.log(weights.max())

    def loss(parameters: Floats) -> float:
        slope, intercept, odds = parameters
        chances = np.clip(expit(odds - sampling) * expit(slope * standard + intercept), 1e-12, 1)
        # These priors keep a few well-parted bags from giving certainty.
        penalty = 0.02 * (slope**2 + intercept**2) + (odds - logit(USUAL_KNOWN_SHARE)) ** 2 / 2
        return float(penalty - weights @ np.log(np.where(known, chances, 1 - chances)))

    bounds = [(0.01, None), (None, None), (logit(LEAST_KNOWN_SHARE), logit(0.99))]
    slope, intercept, odds = optimize.minimize(loss, [2.0, 0.0, logit(USUAL_KNOWN_SHARE)], bounds=bounds).x.tolist()
    accepted = expit(slope * standard + intercept) >= ACCEPTANCE
    right = float((accepted & known).sum())
    return Calibration(
        slope=slope / spread,
        intercept=intercept - slope * centre / spread,
        known_share=float(expit(odds - sampling)),
        known_precision=right / max(float(weights @ accepted), 1.0),
        recall=right / int(known.sum()),
    )
