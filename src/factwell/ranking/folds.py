"""Cross-validation in which all the rows about a person fall in one fold."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from factwell.errors import FactwellError

Ints = NDArray[np.int64]

FOLDS = 10


def out_of_fold(groups: Ints, predict: Callable[[Ints, Ints], NDArray], seed: int = 0) -> NDArray:
    """Every row's prediction from the other folds. `predict` takes the rows to learn from and those to predict."""
    people = int(groups.max()) + 1
    if people < 2:
        raise FactwellError("Cross-validation needs labels for at least two subjects.")
    folds = np.random.RandomState(seed).permutation(people)[groups] % FOLDS
    held_out = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    predictions = [predict(np.setdiff1d(np.arange(len(groups)), rows), rows) for rows in held_out]
    return np.concatenate(predictions)[np.argsort(np.concatenate(held_out))]
