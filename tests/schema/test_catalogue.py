import json
import subprocess
import sys
from pathlib import Path

import pytest

from factwell.errors import SchemaError
from factwell.schema import Link, Schema

BUILTIN = Schema.builtin()
LABEL = '[relations.record_label]\nsubject = ["PER", "ORG"]\nobject = ["ORG"]\nwordings = ["signed to"]\n'


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "schema.toml"
    path.write_bytes(text.encode(encoding))
    return Schema.load(path)


def test_how_many_values_each_relation_takes():
    assert len(BUILTIN) == 29
    assert {r.name for r in BUILTIN if r.cardinality == "one"} == {
        *("date_of_birth", "date_of_death", "cause_of_death", "date_founded", "date_dissolved")
    }
    assert {r.name for r in BUILTIN if r.cardinality == "one_per_level"} == {"place_of_birth", "place_of_death"}
    assert {r.name for r in BUILTIN if r.changes} == {"age", "headquarters", "employees", "website", "religion"}
    assert {r.name for r in BUILTIN if r.symmetric} == {"spouse", "sibling", "relative"}
    assert BUILTIN["leader"].implies == (Link("employer", inverted=True),)


def test_all_41_tac_slots_are_filled():
    assert len({slot.name for relation in BUILTIN for slot in relation.tac}) == 41


def test_names_and_inverse_names_resolve_to_their_own_relation():
    for relation in BUILTIN:
        assert BUILTIN.resolve(relation.name.replace("_", " ").upper()) == (relation, False)
        assert relation.inverse is None or BUILTIN.resolve(relation.inverse) == (relation, True)


@pytest.mark.parametrize(
    ("words", "name", "inverted"),
    [
        ("works_for", "employer", False),
        ("is the CEO of", "leader", True),
        ("CEOs", "leader", False),
        ("was born in", "place_of_birth", False),
        ("birthPlace", "place_of_birth", False),
        ("titles", "title", False),
        ("child", "parent", True),
        ("daughter of", "parent", False),
        ("father of", "parent", True),
        ("wife of", "spouse", False),
        ("founder of", "founder", True),
        ("subsidiary of", "parent_organization", False),
        ("employee of", "employer", False),
        ("P40", "parent", True),
        ("per:city_of_birth", "place_of_birth", False),
    ],
)
def test_other_wordings(words, name, inverted):
    assert BUILTIN.resolve(words) == (BUILTIN[name], inverted)


def test_ambiguous_and_unknown_wordings():
    assert [relation.name for relation, _ in BUILTIN.resolve_all("born in")] == ["place_of_birth", "date_of_birth"]
    assert BUILTIN.resolve("favourite colour") is None
    assert BUILTIN.resolve("") is None
    with pytest.raises(SchemaError, match="did you mean spouse"):
        BUILTIN["spuose"]


def test_a_schema_survives_json():
    assert Schema.from_dict(json.loads(json.dumps(BUILTIN.to_dict()))) == BUILTIN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_relations_join_the_built_in_ones(tmp_path, encoding):
    text = LABEL + '[relations.plays_for]\nsubject = "per"\nobject = "org"\n'
    text += '[relations.debut]\nsubject = ["PER"]\nobject = ["DATE"]\n'
    schema = BUILTIN.merge(load(tmp_path, text.replace("\n", "\r\n"), encoding))
    assert len(schema) == 32
    assert schema.resolve("signed to") == (schema["record_label"], False)
    assert schema.resolve("plays for") == (schema["plays_for"], False)
    assert schema["debut"].allows("PER", None) and not schema["debut"].allows("PER", "ORG")


def test_every_fault_is_reported_at_once(tmp_path):
    text = """
        [relations."Record Label"]
        subject = ["PERSN"]
        objcet = ["ORG"]
        [relations.rival]
        subject = ["PER"]
        object = ["ORG", "date"]
        symmetric = true
        cardinality = 1
        wikidata = ["Q5"]
        implies = ["enemy"]
        [relations.spouse]
        subject = ["ORG"]
        object = ["ORG"]
    """
    with pytest.raises(SchemaError) as raised:
        load(tmp_path, text)
    for fault in (
        *("lower-case", "did you mean PER?", "did you mean object?", "object is missing", "either entities or"),
        *("same types at both ends", "cardinality must be", "'Q5'", "'enemy'", "spouse: a built-in relation"),
    ):
        assert fault in str(raised.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "defines no relation"),
        ("[relations.a\n", "line 1"),
        ("a = " + "[" * 5000, "TOML|nested"),
        ("#" * 10**7, "at most"),
        ("a = " + "9" * 5000, "number is huge"),
    ],
    ids=["empty", "syntax", "nesting", "size", "number"],
)
def test_unusable_files(tmp_path, text, cause):
    with pytest.raises(SchemaError, match=cause):
        load(tmp_path, text)


def test_two_meanings_of_one_name_do_not_merge(tmp_path):
    first, second = load(tmp_path, LABEL), load(tmp_path, LABEL.replace('object = ["ORG"]', 'object = ["PER"]'))
    assert first.merge(first) == first
    with pytest.raises(SchemaError, match="record_label is already"):
        first.merge(second)


def test_importing_the_schema_loads_no_library():
    code = "import sys, factwell.schema; print({'numpy', 'number_parser', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_relation_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "relations.md").read_text(encoding="utf-8")
    assert [r.name for r in BUILTIN if f"| `{r.name}` |" not in page or (r.inverse or "") not in page] == []
