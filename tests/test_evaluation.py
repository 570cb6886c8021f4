import json

import pytest

from factwell import InputError
from factwell.evaluation import Score, evaluate
from factwell.labelled import parse_labelled

LABELLED = {
    "id": "one",
    "text": "Ada Vole was born in Aarhus on 2 March 1968.",
    "entities": [{"id": "a", "type": "PER", "names": ["Ada Vole"]}, {"id": "b", "type": "CITY", "names": ["Aarhus"]}],
    "facts": [
        {"relation": "date_of_birth", "subject": {"entity": "a"}, "object": {"text": "2 March 1968"}},
        {"relation": "residence", "subject": {"entity": "a"}, "object": {"entity": "b"}},
    ],
}
ADA, BORN = LABELLED["entities"][0], LABELLED["facts"][0]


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


def test_other_spellings_of_a_label_mean_the_same():
    plain = LABELLED | {"entities": [ADA | {"mentions": [[0, 8]]}], "facts": [BORN]}
    typed = plain | {"entities": [ADA | {"type": " per", "mentions": [["0", 8.0]]}]}
    assert repr(parse_labelled(typed)) == repr(parse_labelled(plain))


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
        ({"text": ""}, "two: it has no text"),
        ({"date": "01/02/2024"}, "two: .*day or the month first"),
        ({"entities": [ADA, ADA]}, "line 2: .*same id"),
        ({"entities": [ADA | {"names": []}]}, "line 2: .*no `names`"),
        ({"entities": [ADA | {"identity": 1.5}]}, "line 2: .*`identity` must be text"),
        ({"entities": [ADA | {"mentions": [[None, 3]]}]}, "line 2: .*whole numbers"),
        ({"facts": [BORN | {"subject": {"text": "Ada Vole"}}]}, "line 2: .*subject must name an `entity`"),
        ({"facts": [BORN | {"relation": "residence"}]}, "two: the object of residence must be an `entity`"),
    ],
)
def test_faults_are_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        evaluate(write(tmp_path, LABELLED, LABELLED | {"id": "two"} | change))
