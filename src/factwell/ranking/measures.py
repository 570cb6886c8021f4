"""The three measures of the WSDM Cup 2017 triple-scoring task."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from factwell.ranking.pairs import TOP_SCORE, rows_by_group

TOLERANCE = 2
_LEVELS = np.arange(TOP_SCORE + 1)
_ORDER = np.sign(_LEVELS[:, None] - _LEVELS)


@dataclass(frozen=True, slots=True)
class Measures:
    accuracy: float
    """The share of scores within 2 of the truth."""
    asd: float
    """The average score difference; lower is better."""
    tau: float
    """Kendall's distance within a subject, averaged over subjects; lower is better."""
    rows: int


def measure(truth: ArrayLike, scores: ArrayLike, groups: ArrayLike) -> Measures:
    """Compare whole scores from 0 to 7. `groups` numbers each row's subject."""
    expected, given = np.asarray(truth, dtype=np.int64), np.asarray(scores, dtype=np.int64)
    difference = np.abs(expected - given)
    taus = [_tau(expected[rows], given[rows]) for rows in rows_by_group(np.asarray(groups))]
    return Measures(float(np.mean(difference <= TOLERANCE)), float(difference.mean()), float(np.mean(taus)), len(given))


def _tau(truth: NDArray[np.int64], scores: NDArray[np.int64]) -> float:
    """Opposite order costs 1, and a tie on one side a half. A pair tied in the truth counts half in the divisor."""
    if len(truth) < 2:
        return 0.0
    table = np.zeros(_ORDER.shape)
    np.add.at(table, (truth, scores), 1)
    opposite = np.sum(table * ((_ORDER > 0) @ table @ (_ORDER > 0)))
    tied_truth, tied_scores, tied_both = (_pairs(counts) for counts in (table.sum(1), table.sum(0), table))
    cost = opposite + (tied_truth + tied_scores - 2 * tied_both) / 2
    return float(cost / (_pairs(table.sum()) - tied_truth / 2))


def _pairs(counts: NDArray[np.float64]) -> float:
    return float(np.sum(counts * (counts - 1)) / 2)
