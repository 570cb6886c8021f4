import io

import numpy as np
import pytest
from sklearn import ensemble

from factwell.errors import ModelError
from factwell.forest import Forest


def sample(seed, rows=300):
    random = np.random.default_rng(seed)
    table = random.normal(size=(rows, 4)).round(1)
    labels = (table[:, 0] + table[:, 1] * table[:, 2] > 0).astype(int)
    table[random.random(table.shape) < 0.1] = np.nan
    return table, labels


@pytest.fixture(
    scope="module",
    params=[
        ensemble.RandomForestClassifier(10, random_state=0),
        ensemble.RandomForestRegressor(10, min_samples_leaf=3, random_state=0),
        ensemble.HistGradientBoostingClassifier(max_iter=15),
        ensemble.HistGradientBoostingRegressor(max_iter=15),
    ],
    ids=lambda model: type(model).__name__,
)
def model(request):
    return request.param.fit(*sample(0))


def test_predicts_as_scikit_learn_does_after_a_round_trip(model):
    file = io.BytesIO()
    np.savez(file, **Forest.from_sklearn(model).to_arrays("a."))
    file.seek(0)
    table, _ = sample(0)
    expected = model.predict_proba(table)[:, 1] if hasattr(model, "classes_") else model.predict(table)
    assert Forest.from_arrays(np.load(file), "a.").predict(table) == pytest.approx(expected, abs=1e-5)


def test_contributions_add_up_and_go_to_the_features_that_matter(model):
    forest, (table, _) = Forest.from_sklearn(model), sample(1, rows=5000)
    base, shares = forest.explain(table)
    assert base + shares.sum(axis=1) == pytest.approx(forest.predict(table), abs=1e-6)
    weight = np.abs(shares).mean(axis=0)
    assert (weight.argmax(), weight.argmin()) == (0, 3)
    grouped = forest.explain(table, [0, 1, 1, 0])[1]
    assert grouped[:, 1] == pytest.approx(shares[:, 1] + shares[:, 2], abs=1e-6)


def test_a_row_is_predicted_alike_in_any_company(model):
    forest, (table, _) = Forest.from_sklearn(model), sample(2, rows=40)
    assert [forest.predict([row])[0] for row in table] == forest.predict(table).tolist()
    assert forest.predict([]).shape == (0,)


@pytest.mark.parametrize("name", ["children", "feature", "roots"])
def test_damaged_arrays_are_refused(model, name):
    arrays = Forest.from_sklearn(model).to_arrays()
    with pytest.raises(ModelError):
        Forest.from_arrays({**arrays, name: arrays[name] + 10**6})
    with pytest.raises(ModelError):
        Forest.from_arrays({key: array for key, array in arrays.items() if key != name})
