import json
import math

from factwell.records import Wording
from factwell.validation.language import FEATURES, Lexicon


def verb(lemma, preposition="in", *more):
    return Wording(("<nsubj", lemma, ">prep", preposition, ">pobj"), (lemma, preposition, *more))


LEXICON = Lexicon.learn(
    [("residence", verb("live", "in", word), True) for word in ("now", "still", "also", "long", "once")]
    + [("residence", verb("speak", "in", f"word{number}"), False) for number in range(25)]
)


def features(wording, relation="residence"):
    return dict(zip(FEATURES, LEXICON.features(relation, wording), strict=True))


def test_triggers_and_patterns_are_learnt_from_right_and_wrong_examples():
    right, wrong = features(verb("live")), features(verb("speak"))
    assert right["best_trigger"] > 0.6 > 0.2 > wrong["best_trigger"]
    assert right["pattern_precision"] > 0.6 > 0.1 > wrong["pattern_precision"]
    assert LEXICON.triggers("residence", verb("live")) == ["live"]


def test_distance_counts_steps_to_the_nearest_right_pattern():
    wordings = verb("live"), verb("live", "near"), verb("speak", "at")
    assert [features(wording)["pattern_distance"] for wording in wordings] == [0, 1, 2]


def test_an_unknown_relation_has_only_the_features_that_need_no_learning():
    found = features(verb("live"), "mentor")
    assert math.isnan(found["best_trigger"])
    assert found["pattern_length"] == 3


def test_a_lexicon_survives_json_and_adds_up():
    assert Lexicon.from_json(json.loads(json.dumps(LEXICON.to_json()))) == LEXICON
    assert LEXICON.extend(LEXICON).usages["residence"].words["live"] == (10, 10)
