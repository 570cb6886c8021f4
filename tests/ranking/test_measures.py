from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell.ranking.folds import out_of_fold
from factwell.ranking.measures import measure


def test_a_worked_example():
    found = measure([7, 3, 3, 0, 5], [5, 6, 2, 2, 5], [0, 0, 0, 0, 1])
    assert (found.accuracy, found.asd) == (0.8, 1.6)
    # One pair is reversed and two are tied on one side, out of five and a half; the lone row scores 0.
    assert found.tau == pytest.approx(2 / 5.5 / 2)


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=2, max_size=12))
def test_tau_is_the_cost_counted_pair_by_pair(rows):
    orders = [(np.sign(a[0] - b[0]), np.sign(a[1] - b[1])) for a, b in combinations(rows, 2)]
    cost = sum(abs(truth - ours) / 2 for truth, ours in orders)
    divisor = sum(1 if truth else 0.5 for truth, _ in orders)
    assert measure(*zip(*rows, strict=True), [0] * len(rows)).tau == pytest.approx(cost / divisor)


def test_folds_never_split_a_person():
    groups = np.arange(100) % 23

    def predict(seen, new):
        assert not set(groups[seen]) & set(groups[new])
        assert len(seen) + len(new) == 100
        return new

    assert out_of_fold(groups, predict).tolist() == list(range(100))
