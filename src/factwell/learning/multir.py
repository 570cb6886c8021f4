"""MultiR (Hoffmann et al., 2011): an averaged perceptron that takes each known relation to be stated at least once."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from factwell.learning.bags import Bags, Flags
from factwell.reading.learnt.model import Weights
from factwell.reading.pieces import Floats, Ints

EPOCHS = 20
NEGATIVES_A_POSITIVE = 3
"""In each epoch, drawn afresh. With more, facts missing from the known ones drown the rest."""
NONE = 0
"""The label of a sentence that states nothing. Relations follow it."""


def fit(bags: Bags, epochs: int = EPOCHS) -> Weights:
    random = np.random.default_rng(0)
    # One more feature, in every row, is the bias.
    matrix = sparse.csr_array(sparse.hstack([bags.features, np.ones((bags.features.shape[0], 1))], format="csr"))
    columns, offsets = matrix.indices.astype(np.intp), matrix.indptr
    wanted = np.insert(bags.labels, NONE, False, axis=1)
    barred = np.where(np.insert(bags.allowed, NONE, True, axis=1), 0, -np.inf).astype(np.float32)
    weights = np.zeros((matrix.shape[1], wanted.shape[1]), np.float32)
    # The average over all steps, without touching every weight at each: an update counts for the steps after it.
    lateness = np.zeros_like(weights)
    rows = list(pairwise([0, *bags.sizes.cumsum().tolist()]))
    is_positive = bags.positive
    positives, negatives = (
        np.flatnonzero(is_positive),
        np.flatnonzero(~is_positive & bags.possible.any(axis=1)),
    )
    drawn = min(len(negatives), NEGATIVES_A_POSITIVE * len(positives))
    steps = [random.permutation([*positives, *random.choice(negatives, drawn, replace=False)]) for _ in range(epochs)]
    order = np.concatenate(steps).astype(int).tolist()
    for step, bag in enumerate(order):
        first, end = rows[bag]
        start = offsets[first]
        scores = np.add.reduceat(weights[columns[start : offsets[end]]], offsets[first:end] - start) + barred[first:end]
        free = scores.argmax(axis=1)
        if set(free.tolist()) - {NONE} == set(np.flatnonzero(wanted[bag]).tolist()):
            continue
        constrained = constrained_labels(scores, wanted[bag])
        for row in np.flatnonzero(free != constrained):
            active = columns[offsets[first + row] : offsets[first + row + 1]]
            for label, change in ((constrained[row], 1), (free[row], -1)):
                weights[active, label] += change
                lateness[active, label] += change * step / len(order)
    average = weights - lateness
    margins = average[:, NONE + 1 :] - average[:, [NONE]]
    return Weights(sparse.csr_array(margins[:-1]), np.zeros((0, margins.shape[1]), np.float32), margins[-1], True)


def constrained_labels(scores: Floats, wanted: Flags) -> Ints:
    """The best labelling of a bag's sentences that uses each wanted relation, if they go round, and no other."""
    usable = wanted.copy()
    usable[NONE] = True
    labels = np.where(usable, scores, -np.inf).argmax(axis=1)
    relations = np.flatnonzero(wanted)
    # What a sentence gains by the relation over the label that it would otherwise have.
    gains = scores[:, relations] - scores[np.arange(len(scores)), labels][:, None]
    for _ in range(min(gains.shape)):
        row, column = np.unravel_index(gains.argmax(), gains.shape)
        if gains[row, column] == -np.inf:
            break
        labels[row] = relations[column]
        gains[row, :] = gains[:, column] = -np.inf
    return labels
