"""Tree ensembles as plain arrays: fitted by scikit-learn, stored without pickle, and predicted with numpy alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from factwell.errors import ModelError

Floats = NDArray[np.float64]

_CELLS_AT_ONCE = 1 << 15
"""Rows times trees walked together: few enough to stay in the processor's cache."""


@dataclass(frozen=True, slots=True, eq=False)
class Forest:
    """The nodes of every tree, end to end. A row's output is `bias` plus the value of its leaf in each tree."""

    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: NDArray[np.float32]
    missing_right: NDArray[np.bool_]
    children: NDArray[np.int32]
    """Left and right for each node. A leaf's children are itself."""
    value: NDArray[np.float32]
    bias: float
    logistic: bool
    """Whether the output is log-odds, as a boosted classifier's is."""
    width: int
    depth: int

    @classmethod
    def from_sklearn(cls, model: Any, outcome: object = None) -> "Forest":
        """Take a fitted random forest, extra trees or `HistGradientBoosting` model, classifier or regressor.

        A classifier predicts its expected class, which for 0 and 1 is a probability; given an `outcome`, a forest
        predicts the probability of that class. A boosted classifier must be binary.
        """
        if hasattr(model, "_predictors"):
            if model.n_trees_per_iteration_ != 1:
                raise ValueError("a boosted classifier must have two classes")
            trees = [_boosted_tree(stage[0].nodes) for stage in model._predictors]
            bias, logistic = float(model._baseline_prediction.item()), hasattr(model, "classes_")
        else:
            classes = getattr(model, "classes_", None)
            if outcome is not None:
                classes = model.classes_ == outcome
            trees = [_bagged_tree(tree.tree_, classes, len(model.estimators_)) for tree in model.estimators_]
            bias, logistic = 0.0, False
        roots = np.cumsum([0] + [len(tree.value) for tree in trees[:-1]])
        return cls(
            roots=roots.astype(np.int32),
            feature=np.concatenate([tree.feature for tree in trees]).astype(np.int32),
            threshold=np.concatenate([tree.threshold for tree in trees]),
            missing_right=np.concatenate([tree.missing_right for tree in trees]),
            children=np.concatenate([t.children + root for t, root in zip(trees, roots, strict=True)]).astype(np.int32),
            value=np.concatenate([tree.value for tree in trees]).astype(np.float32),
            bias=bias,
            logistic=logistic,
            width=int(model.n_features_in_),
            depth=max(tree.depth for tree in trees),
        )

    def predict(self, rows: ArrayLike) -> Floats:
        """A probability or regression value for each row. NaN marks a missing feature."""
        table = self._table(rows)
        output = np.empty(len(table))
        for part in self._parts(table):
            *_, leaves = self._walk(table[part])
            output[part] = self.value.take(leaves).sum(axis=1, dtype=np.float64)
        return self._link(output + self.bias)

    def explain(self, rows: ArrayLike, groups: Sequence[int] | None = None) -> tuple[float, Floats]:
        """The prediction knowing nothing, and what each feature adds to it in each row: together they are `predict`.

        Each split's change of value is credited to its feature. Log-odds are rescaled to the change in probability.
        Given the number of each feature's group, the columns are groups instead, which for a few is much quicker.
        """
        table = self._table(rows)
        gain, cause = np.zeros(len(self.value)), np.zeros(len(self.value), dtype=np.intp)
        parent = np.arange(len(self.value))
        inner = np.flatnonzero(self.children[:, 0] != parent)
        for side in self.children[inner].T:
            gain[side] = self.value[side].astype(np.float64) - self.value[inner]
            cause[side], parent[side] = self.feature[inner], inner
        if groups is None:
            shares = self._shares_by_feature(table, gain, cause)
        else:
            gains = gain * (np.take(groups, cause) == np.arange(max(groups) + 1)[:, None])
            shares = self._shares_by_group(table, gains, parent)
        start = self.bias + self.value[self.roots].sum(dtype=np.float64)
        base = float(self._link(np.asarray(start)))
        if self.logistic:
            moved = shares.sum(axis=1)
            slope = np.full(len(moved), base * (1 - base))
            np.divide(self._link(start + moved) - base, moved, out=slope, where=np.abs(moved) > 1e-9)
            shares *= slope[:, None]
        return base, shares

    def to_arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """Arrays for `numpy.savez`. A prefix lets several forests share one file."""
        return {prefix + field.name: np.asarray(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> "Forest":
        try:
            parts = {field.name: arrays[prefix + field.name] for field in fields(cls)}
            values: dict[str, Any] = {name: part if part.ndim else part.item() for name, part in parts.items()}
            forest = cls(**values)
            forest._check()
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            raise ModelError("The model's trees are damaged: train it again.") from error
        return forest

    def _shares_by_feature(self, table: NDArray[np.float32], gain: Floats, cause: NDArray[np.intp]) -> Floats:
        shares = np.zeros(table.shape)
        for part in self._parts(table):
            block = shares[part].reshape(-1)
            starts = np.arange(0, block.size, self.width)[:, None]
            for above, nodes in pairwise(self._walk(table[part])):
                gains = gain.take(nodes) * (nodes != above)
                block += np.bincount((starts + cause.take(nodes)).ravel(), gains.ravel(), block.size)
        return shares

    def _shares_by_group(self, table: NDArray[np.float32], gains: Floats, parent: NDArray[np.intp]) -> Floats:
        totals = gains
        for _ in range(self.depth):
            totals = gains + totals[:, parent]  # down to each node from its root, whose gain is zero
        shares = np.empty((len(table), len(gains)))
        for part in self._parts(table):
            *_, leaves = self._walk(table[part])
            shares[part] = np.column_stack([total.take(leaves).sum(axis=1) for total in totals])
        return shares

    def _check(self) -> None:
        size = len(self.value)
        shapes = {self.feature.shape, self.threshold.shape, self.missing_right.shape, self.value.shape}
        indices = [(self.roots, size), (self.children, size), (self.feature, self.width)]
        if (
            shapes != {(size,)}
            or self.children.shape != (size, 2)
            or not 0 <= self.depth <= size
            or not np.isfinite(self.value).all()
            or any(index.dtype.kind != "i" or index.min() < 0 or index.max() >= limit for index, limit in indices)
        ):
            raise ValueError("inconsistent arrays")

    def _table(self, rows: ArrayLike) -> NDArray[np.float32]:
        table = np.ascontiguousarray(rows, dtype=np.float32)
        if table.size and (table.ndim != 2 or table.shape[1] != self.width):
            raise ValueError(f"expected rows of {self.width} features, got an array of shape {table.shape}")
        return table.reshape(-1, self.width)

    def _parts(self, table: NDArray[np.float32]) -> Iterator[slice]:
        step = max(_CELLS_AT_ONCE // len(self.roots), 1)
        return (slice(start, start + step) for start in range(0, len(table), step))

    def _walk(self, table: NDArray[np.float32]) -> Iterator[NDArray[np.int32]]:
        """The node that each row has reached in each tree, level by level from the roots."""
        starts = np.arange(0, table.size, self.width)[:, None]
        has_gaps = np.isnan(table).any()
        nodes = np.tile(self.roots, (len(table), 1))
        yield nodes
        for _ in range(self.depth):
            at = nodes.astype(np.intp)
            values = table.take(starts + self.feature.take(at))
            right = values > self.threshold.take(at)
            if has_gaps:
                right |= np.isnan(values) & self.missing_right.take(at)
            nodes = self.children.take(2 * at + right)
            yield nodes

    def _link(self, output: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh(output / 2) if self.logistic else output


@dataclass(frozen=True, slots=True)
class _Tree:
    feature: NDArray[Any]
    threshold: NDArray[np.float32]
    missing_right: NDArray[np.bool_]
    children: NDArray[Any]
    value: Floats
    depth: int


def _children(left: NDArray[Any], right: NDArray[Any], leaf: NDArray[np.bool_]) -> NDArray[Any]:
    return np.where(leaf[:, None], np.arange(len(leaf))[:, None], np.stack([left, right], axis=1))


def _bagged_tree(tree: Any, classes: NDArray[Any] | None, trees: int) -> _Tree:
    value = tree.value[:, 0]
    value = value[:, 0] if classes is None else value @ classes.astype(float) / value.sum(axis=1)
    # scikit-learn compares float32 features with float64 thresholds; rounding down keeps every outcome.
    threshold = tree.threshold.astype(np.float32)
    threshold = np.where(threshold > tree.threshold, np.nextafter(threshold, np.float32(-np.inf)), threshold)
    children = _children(tree.children_left, tree.children_right, tree.children_left < 0)
    return _Tree(tree.feature.clip(0), threshold, tree.missing_go_to_left == 0, children, value / trees, tree.max_depth)


def _boosted_tree(nodes: NDArray[Any]) -> _Tree:
    if nodes["is_categorical"].any():
        raise ValueError("categorical splits aren't supported")
    leaf = nodes["is_leaf"] == 1
    children = _children(nodes["left"], nodes["right"], leaf)
    value = nodes["value"].copy()
    # Only the leaves' values are shrunk by the learning rate, so the inner ones are worked out from them.
    for node in np.flatnonzero(~leaf)[::-1]:
        value[node] = np.average(value[children[node]], weights=nodes["count"][children[node]])
    threshold = nodes["num_threshold"].astype(np.float32)
    missing_right = nodes["missing_go_to_left"] == 0
    return _Tree(nodes["feature_idx"], threshold, missing_right, children, value, int(nodes["depth"].max()))
