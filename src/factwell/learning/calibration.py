"""Margins to probabilities, from held-out bags.

Known facts are never all the true ones, so a bag without one may still be right. The share of true facts that are
known is estimated from the best-scoring bags (after Elkan and Noto, 2008), and probabilities allow for it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.special import expit

from factwell.learning.bags import Flags
from factwell.reading.pieces import Floats

LEAST_KNOWN_SHARE = 0.3
"""Of the bags learnt from. Without a floor, a model that ranks nothing would seem to be right about everything."""
ACCEPTED = 0.5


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
    share = _known_share(margins, known, weights)
    centre, spread = np.median(margins[known]), margins.std() + 1e-6
    standard = (margins - centre) / spread

    def loss(parameters: Floats) -> float:
        chances = np.clip(share * expit(parameters[0] * standard + parameters[1]), 1e-9, 1 - 1e-9)
        # The penalty keeps a few well-parted bags from giving certainty.
        return float(-weights @ np.log(np.where(known, chances, 1 - chances)) + 0.02 * parameters @ parameters)

    slope, intercept = optimize.minimize(loss, [2.0, 0.0], bounds=[(0.01, None), (None, None)]).x
    accepted = expit(slope * standard + intercept) >= ACCEPTED
    right = float((accepted & known).sum())
    precision = right / max(float(weights @ accepted), 1.0)
    return Calibration(slope / spread, intercept - slope * centre / spread, share, precision, right / known.sum())


def _known_share(margins: Floats, known: Flags, weights: Floats) -> float:
    """The share known among the top bags, at the depth where that is surest to be high."""
    hits = known[np.argsort(-margins, kind="stable")].cumsum()
    depths = np.arange(1, len(hits) + 1)
    shares = (hits + 1) / (depths + 2)
    depth = np.argmax(shares - 3 * np.sqrt(shares * (1 - shares) / depths) - 1 / depths)
    share = max(float(shares[depth]), LEAST_KNOWN_SHARE)
    return share / (share + (1 - share) * float(weights.max()))
