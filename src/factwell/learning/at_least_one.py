"""Logistic regression on the reader's vectors and sparse features, where a bag's odds are the sum of its rows'."""

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit

from factwell.learning.bags import Bags
from factwell.reading.learnt.model import Weights
from factwell.reading.pieces import Floats

KNOWN_SHARE = 0.6
"""How likely a stated fact is taken to be among the known ones. Below 1, a missing fact costs a bounded loss."""
FEATURE_SCALE, VECTOR_SCALE = 0.6, 0.1
"""The spread of the weights' Gaussian priors."""
SHARED = 0.7
"""The relative spread of a further set of weights that all relations share."""
ITERATIONS = 80
_BARRED = -50.0


def fit(bags: Bags) -> Weights:
    assert bags.vectors is not None
    vectors = bags.vectors.astype(np.float32)
    centre, spread = vectors.mean(axis=0), vectors.std(axis=0) + 0.05
    vectors -= centre
    vectors *= VECTOR_SCALE / spread
    # A feature that no positive bag has can only learn what the bias already says.
    used = np.flatnonzero(bags.features[np.repeat(bags.positive, bags.sizes)].sum(axis=0))
    features = bags.features[:, used] * np.float32(FEATURE_SCALE)
    relations, split = bags.labels.shape[1], len(used)
    mixing = np.vstack([np.eye(relations), np.full(relations, SHARED)]).astype(np.float32)
    prior = np.log((bags.labels.sum(axis=0) + 1) / len(vectors)).astype(np.float32)

    def unpack(parameters: Floats) -> tuple[Floats, Floats]:
        weights = parameters[relations:].astype(np.float32).reshape(-1, relations + 1) @ mixing
        return weights, prior + parameters[:relations].astype(np.float32)

    def objective(parameters: Floats) -> tuple[float, Floats]:
        weights, bias = unpack(parameters)
        loss, slopes = loss_of(features @ weights[:split] + vectors @ weights[split:] + bias, bags)
        gradient = np.vstack([features.T @ slopes, (slopes.T @ vectors).T]) @ mixing.T
        penalised = parameters[relations:]
        return loss + float(penalised @ penalised) / 2, np.concatenate(
            [slopes.sum(axis=0), gradient.ravel() + penalised]
        )

    start = np.zeros(relations + (split + vectors.shape[1]) * (relations + 1))
    found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS})
    weights, bias = unpack(found.x)
    by_feature = np.zeros((bags.features.shape[1], relations), np.float32)
    by_feature[used] = weights[:split] * FEATURE_SCALE
    by_vector = weights[split:] * (VECTOR_SCALE / spread)[:, None]
    return Weights(sparse.csr_array(by_feature), by_vector, bias - centre @ by_vector, False)


def loss_of(scores: Floats, bags: Bags) -> tuple[float, Floats]:
    """The negative log-likelihood of the bags' labels, and its slope at each row's scores."""
    scores = np.where(bags.allowed, scores, _BARRED).astype(np.float64)
    best = bags.best(scores)
    shares = np.exp(scores - np.repeat(best, bags.sizes, axis=0))
    totals = np.add.reduceat(shares, bags.starts)
    logits = best + np.log(totals)
    # With p = expit(logit), a bag is known with probability KNOWN_SHARE * p.
    missed = logits + np.log1p(-KNOWN_SHARE)
    losses = np.logaddexp(0, logits) - np.where(bags.labels, logits, np.logaddexp(0, missed))
    slopes = expit(logits) - np.where(bags.labels, 1, expit(missed))
    by_row = shares * np.repeat(slopes / totals, bags.sizes, axis=0) * bags.allowed
    return float(losses.sum()), np.where(abs(by_row) > 1e-12, by_row, 0).astype(np.float32)  # denormals are slow
