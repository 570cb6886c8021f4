"""RelSifter's three learners, each fitted over the paper's whole grid at little more than the cost of one fit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwell.forest import Forest
from factwell.ranking.ordinal import Floats, Ints, Ordinal
from factwell.ranking.pairs import TOP_SCORE

ALPHAS = (1, 5, 10, 15, 20, 50, 75, 100, 250, 500, 1000)
TREES = (10, 50, 100, 250, 500)
GRIDS: Mapping[str, Sequence[int]] = {"ordinal": ALPHAS, "forest": TREES, "adaboost": TREES}


@dataclass(frozen=True, slots=True, eq=False)
class VotingTrees:
    """A classifier over the eight scores."""

    forest: Forest
    votes: NDArray[np.float32]
    """What each node gives each score."""

    def predict(self, rows: Floats) -> Ints:
        totals = [replace(self.forest, value=np.ascontiguousarray(votes)).predict(rows) for votes in self.votes.T]
        return np.argmax(totals, axis=0)


Learner = Ordinal | VotingTrees


def fit(learner: str, setting: int, rows: Floats, scores: Ints) -> Learner:
    """`setting` is the penalty of `ordinal`, or the number of trees."""
    if learner == "ordinal":
        return Ordinal.fit(rows, scores, setting)
    trees, votes = zip(*_grow(learner, setting, rows, scores), strict=True)
    shape = Forest.from_sklearn(SimpleNamespace(estimators_=trees, n_features_in_=rows.shape[1]))
    return VotingTrees(shape, np.concatenate(votes))


def predict_grid(learner: str, grid: Sequence[int], rows: Floats, scores: Ints, unseen: Floats) -> Ints:
    """The scores of the `unseen` rows, with a column for each setting of the grid."""
    if learner == "ordinal":
        models: list[Ordinal] = []
        for alpha in grid:
            models.append(Ordinal.fit(rows, scores, alpha, models[-1] if models else None))
        return np.column_stack([model.predict(unseen) for model in models])
    # A smaller ensemble is the start of a larger one. Boosting may stop early.
    table = unseen.astype(np.float32)
    leaves = [votes[tree.tree_.apply(table)] for tree, votes in _grow(learner, max(grid), rows, scores)]
    totals = np.cumsum(leaves, axis=0, dtype=np.float64)
    return np.column_stack([totals[min(size, len(totals)) - 1].argmax(axis=1) for size in grid])


def to_arrays(learner: Learner, prefix: str) -> dict[str, NDArray[Any]]:
    if isinstance(learner, Ordinal):
        return {f"{prefix}weights": learner.weights, f"{prefix}thresholds": learner.thresholds}
    return {f"{prefix}votes": learner.votes, **learner.forest.to_arrays(prefix)}


def from_arrays(arrays: Mapping[str, NDArray[Any]], prefix: str, width: int) -> Learner:
    if f"{prefix}votes" not in arrays:
        return Ordinal(arrays[f"{prefix}weights"].reshape(width), arrays[f"{prefix}thresholds"].reshape(TOP_SCORE))
    forest = Forest.from_arrays(arrays, prefix)
    return VotingTrees(forest, arrays[f"{prefix}votes"].reshape(len(forest.value), TOP_SCORE + 1))


def _grow(learner: str, size: int, rows: Floats, scores: Ints) -> Iterator[tuple[Any, NDArray[np.float32]]]:
    """Each tree, with the votes of its nodes."""
    from sklearn import config_context
    from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier

    boosted = learner == "adaboost"
    with config_context(assume_finite=True, skip_parameter_validation=True):
        try:
            model = (AdaBoostClassifier if boosted else RandomForestClassifier)(n_estimators=size, random_state=0)
            model.fit(rows, scores)
        except ValueError:
            if not boosted:
                raise
            # Boosting refuses when its first stump does no better than chance, as it may with no evidence.
            yield from _grow("forest", 1, rows, scores)
            return
    for number, tree in enumerate(model.estimators_):
        shares = tree.tree_.value[:, 0]
        votes = np.zeros((len(shares), TOP_SCORE + 1), dtype=np.float32)
        if boosted:
            votes[np.arange(len(shares)), model.classes_[shares.argmax(axis=1)]] = model.estimator_weights_[number]
        else:
            votes[:, model.classes_] = shares / shares.sum(axis=1, keepdims=True)
        yield tree, votes
