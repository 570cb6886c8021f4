import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier

from factwell.errors import FactwellError
from factwell.ranking import learners
from factwell.ranking.evaluation import evaluate
from factwell.ranking.ordinal import Ordinal
from factwell.ranking.rankers import Ranker, RankingEvidence, Search, train

ROWS = np.random.RandomState(0).rand(200, 3)
SCORES = (8 * ROWS[:, 0]).astype(int)


def test_ordinal_regression_finds_the_signal_and_ordered_thresholds():
    model = Ordinal.fit(ROWS, SCORES, alpha=0.01)
    assert np.mean(model.predict(ROWS) == SCORES) > 0.9
    assert (np.diff(model.thresholds) > 0).all()
    assert abs(Ordinal.fit(ROWS, SCORES, alpha=100).weights[0]) < model.weights[0] / 10


@pytest.mark.parametrize(("name", "reference"), [("forest", RandomForestClassifier), ("adaboost", AdaBoostClassifier)])
def test_the_grid_and_the_stored_trees_agree_with_scikit_learn(name, reference):
    seen, truth, new = ROWS[:150], SCORES[:150] // 2 * 2, ROWS[150:]
    grid = learners.predict_grid(name, (3, 12), seen, truth, new)
    for column, size in enumerate((3, 12)):
        expected = reference(n_estimators=size, random_state=0).fit(seen, truth).predict(new).tolist()
        assert grid[:, column].tolist() == expected
        assert learners.fit(name, size, seen, truth).predict(new).tolist() == expected


@pytest.mark.parametrize("name", learners.GRIDS)
def test_empty_features_still_give_an_answer(name):
    rows = np.zeros((4, 1))
    assert len(set(learners.fit(name, 5, rows, np.array([1, 1, 6, 6])).predict(rows))) == 1


@pytest.mark.parametrize(
    ("features", "learner"), [("graph", "forest"), ("text", "ordinal"), ("joined", "forest"), ("stacked", "ordinal")]
)
def test_each_kind_of_features_learns_and_survives_saving(world, evidence, tmp_path, features, learner):
    train(world.labels, evidence, Search(features, [5], {learner: [1, 5]})).save(tmp_path / "model")
    ranker = Ranker.load(tmp_path / "model")
    assert evaluate(ranker, world.unseen, evidence).measures()["all"].accuracy >= 0.9
    main = next(pair for pair in world.unseen if pair.score == 7)
    assert max(value for _, value in ranker.score([main], evidence, why=True).scores[0].reasons) == 1


def test_features_need_their_evidence(world):
    with RankingEvidence("profession", [world.graph]) as graph, pytest.raises(FactwellError, match="need --abstracts"):
        train(world.labels, graph, Search("text"))
