"""Examples to a calibrated model."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import expit

from factwell.learning import at_least_one, multir
from factwell.learning.bags import Bags, Examples
from factwell.learning.calibration import calibrate
from factwell.learning.report import FEWEST_FACTS, RelationReport, strongest_patterns
from factwell.reading.learnt.model import Method, Model, Weights
from factwell.reading.pieces import Floats
from factwell.schema import Schema

FOLDS = 4


def fit_model(
    examples: Examples, schema: Schema, method: Method, facts: Mapping[str, int]
) -> tuple[Model | None, list[RelationReport]]:
    """No model, if no relation has enough facts in the documents. `facts` says how many each was given."""
    aligned = Counter(fact.relation for fact in examples.aligned)
    reports = {name: RelationReport(name, facts.get(name, 0), aligned[name]) for name in schema.names}
    learnable = np.array([aligned[name] >= FEWEST_FACTS for name in schema.names])
    if not learnable.any():
        return None, list(reports.values())
    schema = Schema(relation for relation, kept in zip(schema, learnable, strict=True) if kept)
    bags = replace(
        examples.bags, labels=examples.bags.labels[:, learnable], allowed=examples.bags.allowed[:, learnable]
    )

    weights, margins = _cross_fit(bags, method)
    best, possible = bags.best(margins), bags.possible
    calibration = np.zeros((2, len(schema)), np.float32)
    for column, name in enumerate(schema.names):
        own, known = possible[:, column], bags.labels[:, column]
        fitted = calibrate(best[own, column], known[own], bags.weights[own])
        calibration[:, column] = fitted.slope, fitted.intercept
        rows = np.flatnonzero(np.repeat(known, bags.sizes))
        chances = expit(margins[rows, column] * fitted.slope + fitted.intercept)
        reports[name] = replace(
            reports[name],
            sentences=len(rows),
            precision=round(fitted.precision, 3),
            known_precision=round(fitted.known_precision, 3),
            recall=round(float(fitted.recall), 3),
            patterns=strongest_patterns([examples.wordings[row] for row in rows], chances),
        )
    # Rounded as the file holds them, so that saving changes no probability.
    weights.features.data[:] = weights.features.data.astype(np.float16)
    used = np.flatnonzero(np.diff(weights.features.indptr))
    weights = replace(weights, features=weights.features[used])
    return Model(schema, method, [examples.vocabulary[i] for i in used], weights, calibration), list(reports.values())


def _cross_fit(bags: Bags, method: Method) -> tuple[Weights, Floats]:
    """Fit once for each fold held out. Give the mean of the fits, and each row's margins when it was held out."""
    fit = at_least_one.fit if method == "reader" else multir.fit
    folds = _folds(bags)
    margins, fits = np.zeros(bags.allowed.shape, np.float32), []
    for fold in range(FOLDS):
        fits.append(weights := fit(bags.subset(folds != fold)))
        held = bags.subset(folds == fold)
        margins[np.repeat(folds == fold, bags.sizes)] = weights.margins(held.features, held.vectors, held.allowed)
    features = sum((w.features for w in fits[1:]), fits[0].features) / np.float32(FOLDS)
    vectors, bias = np.mean([w.vectors for w in fits], axis=0), np.mean([w.bias for w in fits], axis=0)
    return Weights(features, vectors, bias, fits[0].exclusive), margins


def _folds(bags: Bags) -> np.ndarray:
    """Deal subjects out in turn, those with known facts first. With too few such subjects, deal out bags."""
    positive = bags.positive
    groups = bags.groups if len(set(bags.groups[positive])) >= FOLDS else np.arange(len(positive))
    subjects, of_bag = np.unique(groups, return_inverse=True)
    order = np.argsort(~np.isin(subjects, groups[positive]), kind="stable")
    return (np.argsort(order) % FOLDS)[of_bag]
