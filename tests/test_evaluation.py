import json

import pytest

from factwell import InputError
from factwell.evaluation import Score, evaluate

LABELLED = {
    "id": "one",
    "text": "Ada Vole was born in Aarhus on 2 March 1968.",
    "entities": [{"id": "a", "type": "PER", "names": ["Ada Vole"]}, {"id": "b", "type": "CITY", "names": ["Aarhus"]}],
    "facts": [
        {"relation": "date_of_birth", "subject": {"entity": "a"}, "object": {"text": "2 March 1968"}},
        {"relation": "residence", "subject": {"entity": "a"}, "object": {"entity": "b"}},
    ],
}


def write(tmp_path, *documents):
    path = tmp_path / "labelled.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def test_right_wrong_and_missed_facts_are_counted(tmp_path):
    result = evaluate(write(tmp_path, LABELLED))
    assert result.relations == {
        "date_of_birth": Score(right=1, found=1, labelled=1),
        "residence": Score(right=0, found=0, labelled=1),
        "place_of_birth": Score(right=0, found=1, labelled=0),
    }
    assert result.overall.f1 == 0.5


def test_only_judged_relations_count(tmp_path):
    assert evaluate(write(tmp_path, LABELLED | {"judged": ["date_of_birth"]})).overall == Score(1, 1, 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"entities": []}, "line 2: .*isn't in `entities`"),
        ({"text": None}, "line 2: .*`text` must be text"),
        ({"facts": [{}]}, "line 2: the key 'relation' is missing"),
        ({"id": "one"}, "line 2: the id 'one' is used twice"),
        ({"judged": ["hobby"]}, "unknown relation 'hobby'"),
    ],
)
def test_faults_are_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        evaluate(write(tmp_path, LABELLED, LABELLED | {"id": "two"} | change))
