"""One of the paper's models: a random forest over some groups of features, calibrated by a logistic regression.

The regression sees the features as well as the forest's vote. A forest flattens smooth trends, such as that from a
score of 0.95 to one of 0.999, and those decide which facts are sure.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwell.forest import Floats, Forest
from factwell.validation.features import COLUMNS, GROUPS, RELATIONS, Table
from factwell.validation.odds import log_odds, probability

FOLDS = 5
_TREES = 80
_DEPTH = 11
_LEAF = 8
_LOOSENESS = 0.0015
"""The regression's inverse penalty, on standardised inputs."""
_FREE = 0.1
_MARGIN = 0.01
_PROBABILITIES = {"reader_score", "other_source_score", "subject_span", "object_span", "link"}
_PROBABILITIES |= {"best_trigger", "pattern_precision"}
_COUNTS = {"sentences", "other_documents", "pattern_count", "pattern_distance", "pattern_length", "clauses"}
_COUNTS |= {"characters_apart", "sentence_length", "subject_words", "object_words"}


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    groups: tuple[str, ...]
    forest: Forest
    means: Floats
    """What a missing feature is taken to be."""
    centres: Floats
    """The means of the regression's terms."""
    weights: Floats
    """Its intercept, its weight for the forest's log-odds, and then one for each term."""

    @classmethod
    def fit(
        cls, groups: Sequence[str], table: Table, correct: NDArray[np.bool_], folds: NDArray[np.intp]
    ) -> "Classifier":
        """The regression is fitted to the votes of forests that never saw the row's fold."""
        from sklearn.linear_model import LogisticRegression

        columns = _columns(table, groups)
        means = np.nansum(columns, axis=0) / np.maximum((~np.isnan(columns)).sum(axis=0), 1)
        columns = np.where(np.isnan(columns), means, columns)
        votes = np.empty(len(table))
        for unseen in (folds == fold for fold in np.unique(folds)):
            votes[unseen] = _grow(columns[~unseen], correct[~unseen]).predict(columns[unseen])
        terms, _ = _terms(columns, groups)
        centres = terms.mean(axis=0)
        inputs = np.column_stack([log_odds(votes, _MARGIN), terms - centres])
        # A few hundred documents support only small corrections to the forest's vote and the reader's score, which
        # are left free. A flag that is seldom set is held as firmly as a common one.
        scale = np.concatenate([[_FREE], np.maximum(terms.std(axis=0), 0.3)])
        if _names(groups)[0][0] == "reader_score":
            scale[1] = _FREE
        model = LogisticRegression(C=_LOOSENESS, max_iter=1000).fit(inputs / scale, correct)
        weights = np.concatenate([model.intercept_, model.coef_[0] / scale])
        return cls(tuple(groups), _grow(columns, correct), means, centres, weights)

    def regrown(self, table: Table, correct: NDArray[np.bool_]) -> "Classifier":
        """Another forest, with the same calibration."""
        return replace(self, forest=_grow(self._filled(table), correct))

    def explain(self, table: Table) -> tuple[Floats, dict[str, Floats]]:
        """Each row's confidence, and its parts: the base rate, and what each group of features adds."""
        columns, (intercept, trust) = self._filled(table), self.weights[:2]
        base, shares = self.forest.explain(columns, [group for _, group in _names(self.groups)])
        start, odds = _through(lambda votes: intercept + trust * log_odds(votes, _MARGIN), base, shares)
        terms, term_groups = _terms(columns, self.groups)
        # Column by column, so that a row's sum doesn't depend on what other rows there are.
        for effect, group in zip(((terms - self.centres) * self.weights[2:]).T, term_groups, strict=True):
            odds[:, group] += effect
        base, effects = _through(probability, start, odds)
        parts = {"base rate": np.full(len(table), base), **dict(zip(self.groups, effects.T, strict=True))}
        return probability(start + odds.sum(axis=1)), parts

    def _filled(self, table: Table) -> Floats:
        columns = _columns(table, self.groups)
        return np.where(np.isnan(columns), self.means, columns)

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        own = {"means": self.means, "centres": self.centres, "weights": self.weights}
        return self.forest.to_arrays(prefix) | {prefix + name: array for name, array in own.items()}

    @classmethod
    def from_arrays(cls, groups: Sequence[str], arrays: Mapping[str, NDArray[Any]], prefix: str) -> "Classifier":
        own = (arrays[prefix + name] for name in ("means", "centres", "weights"))
        classifier = cls(tuple(groups), Forest.from_arrays(arrays, prefix), *own)
        if not np.isfinite(classifier.explain(np.full((1, len(COLUMNS)), np.nan, np.float32))[0]).all():
            raise ValueError("its weights aren't numbers")
        return classifier


def _names(groups: Sequence[str]) -> list[tuple[str, int]]:
    """Each feature that the groups have, with the number of its group."""
    return [(name, number) for number, group in enumerate(groups) for name in GROUPS[group]]


def _columns(table: Table, groups: Sequence[str]) -> Floats:
    return table[:, [COLUMNS.index(name) for name, _ in _names(groups)]].astype(np.float64)


def _grow(columns: Floats, correct: NDArray[np.bool_]) -> Forest:
    from sklearn.ensemble import RandomForestClassifier

    distinct = np.unique(np.column_stack([columns, correct]), axis=0)
    # Each witness recurs in three sizes of corpus, so a tree takes a third of the rows.
    model = RandomForestClassifier(
        _TREES, max_depth=_DEPTH, min_samples_leaf=_LEAF, max_features=0.3, max_samples=1 / 3, random_state=0
    )
    return Forest.from_sklearn(model.fit(distinct[:, :-1], distinct[:, -1]))


def _terms(columns: Floats, groups: Sequence[str]) -> tuple[Floats, list[int]]:
    """The features on scales that suit a regression, and the group of each."""
    terms: list[NDArray[Any]] = []
    term_groups: list[int] = []
    for column, (name, group) in zip(columns.T, _names(groups), strict=True):
        if name == "relation":
            terms += [column == index for index in range(len(RELATIONS))]
        elif name in _PROBABILITIES:
            terms.append(log_odds(column, _MARGIN))
        else:
            terms.append(np.log1p(column) if name in _COUNTS else np.clip(column, -10, 10))
        term_groups += [group] * (len(terms) - len(term_groups))
    return np.column_stack(terms), term_groups


def _through(curve: Callable[[Any], Floats], start: float, parts: Floats) -> tuple[float, Floats]:
    """Carry a starting point and its additive parts through a curve, so that they still add up."""
    total = parts.sum(axis=1)
    total = np.where(np.abs(total) < 1e-9, 1e-9, total)
    return float(curve(start)), parts * ((curve(start + total) - curve(start)) / total)[:, None]
