"""Probabilities to log-odds and back."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def log_odds(probability: ArrayLike, margin: float = 1e-3) -> NDArray[np.float64]:
    """`margin` keeps 0 and 1 finite."""
    bounded = np.clip(np.asarray(probability, dtype=np.float64), margin, 1 - margin)
    return np.log(bounded / (1 - bounded))


def probability(odds: ArrayLike) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(np.asarray(odds, dtype=np.float64) / 2)
