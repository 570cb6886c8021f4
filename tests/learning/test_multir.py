from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit

from factwell.learning import at_least_one, multir
from factwell.learning.bags import Bags
from factwell.learning.calibration import calibrate
from factwell.reading.learnt.model import feature_matrix

FOUNDER, LEADER = 0, 1
STATING = {FOUNDER: ["was founded by", "was set up by"], LEADER: ["is led by", "is run by"]}
IDLE = ["was sued by", "is praised by", "met with", "paid", "was visited by", "is watched by", "wrote to"]
NOISE = [f"noise{n}" for n in range(30)]
COLUMNS = {word: n for n, word in enumerate(sorted({*" ".join([*STATING[0], *STATING[1], *IDLE, *NOISE]).split()}))}


def make_bags(random, labels):
    """Each relation of a bag is stated by one sentence, among five that state nothing."""
    sentences, truth, sizes = [], [], []
    for relations in labels:
        own = [(random.choice(STATING[r]), r) for r in relations] + [(idle, -1) for idle in random.choice(IDLE, 5)]
        for index in random.permutation(len(own)):
            sentences.append({*own[index][0].split(), *random.choice(NOISE, 2)})
            truth.append(own[index][1])
        sizes.append(len(own))
    known = np.array([[r in relations for r in STATING] for relations in labels])
    features, allowed = feature_matrix(sentences, COLUMNS), np.ones((len(truth), 2), bool)
    vectors = random.normal(size=(len(truth), 3))
    bags = Bags(features, vectors, allowed, np.array(sizes), known, np.ones(len(sizes)), np.arange(len(sizes)))
    return bags, np.array(truth)


@pytest.mark.parametrize("fit", [multir.fit, at_least_one.fit])
def test_overlapping_relations_are_recovered_from_bags_of_mostly_idle_sentences(fit):
    random = np.random.default_rng(1)
    both = (FOUNDER, LEADER)
    training, _ = make_bags(random, [both] * 60 + [(FOUNDER,), (LEADER,)] * 15 + [()] * 150)
    unseen, truth = make_bags(random, [both] * 30 + [()] * 10)

    weights = fit(training)
    margins = weights.margins(unseen.features, unseen.vectors if len(weights.vectors) else None, unseen.allowed)

    assert ((unseen.best(margins) > 0) == unseen.labels).all()
    assert (np.where(margins.max(axis=1) > 0, margins.argmax(axis=1), -1) == truth).mean() > 0.98


@given(st.integers(1, 5), st.lists(st.booleans(), min_size=3, max_size=3), st.integers(0, 1000))
def test_the_constrained_labelling_covers_the_known_relations_and_no_others(sentences, wanted, seed):
    scores = np.random.default_rng(seed).normal(size=(sentences, 4))
    relations = {r for r, is_wanted in enumerate(wanted, 1) if is_wanted}
    labels = multir.constrained_labels(scores, np.array([False, *wanted]))
    used = set(labels.tolist()) - {multir.NONE}
    assert used <= relations and len(used) == min(sentences, len(relations))
    if len(relations) == 1:
        choices = (c for c in product([multir.NONE, *relations], repeat=sentences) if any(c))
        assert scores[range(sentences), labels].sum() == max(scores[range(sentences), c].sum() for c in choices)


def test_the_slope_of_the_loss():
    random = np.random.default_rng(2)
    bags, truth = make_bags(random, [(FOUNDER,), ()])
    scores = random.normal(size=(len(truth), 2))
    numeric = approx_fprime(scores.ravel(), lambda flat: at_least_one.loss_of(flat.reshape(-1, 2), bags)[0])
    assert at_least_one.loss_of(scores, bags)[1].ravel() == pytest.approx(numeric, abs=1e-4)


def test_calibration_allows_for_true_facts_that_are_not_known():
    random = np.random.default_rng(3)
    margins = random.normal(-3, 4, 20_000)
    true = random.random(len(margins)) < expit(margins)
    fitted = calibrate(margins, true & (random.random(len(margins)) < 0.5), np.ones(len(margins)))
    assert fitted.known_share == pytest.approx(0.5, abs=0.06)
    assert expit(fitted.intercept) == pytest.approx(0.5, abs=0.1)
    assert fitted.precision == pytest.approx(true[margins > 0].mean(), abs=0.08)


def test_scores_that_mean_nothing_are_never_accepted():
    random = np.random.default_rng(4)
    assert calibrate(random.normal(size=3000), random.random(3000) < 0.03, np.ones(3000)).recall == 0
