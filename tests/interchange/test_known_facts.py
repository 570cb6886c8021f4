import json

import pytest

from factwell.errors import InputError
from factwell.interchange.known_facts import KnownFacts
from factwell.schema import Schema


def read(tmp_path, files, is_named=lambda name: True):
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with KnownFacts([tmp_path / name for name in files], Schema.builtin()) as known:
        return {(fact.subject.names, fact.relation, fact.object.names) for fact in known.about(is_named)}, known


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "subject,relation,object\nAda Vole,employer,Tarn\n"),
        ("a.csv", "Our facts\n\nObject;Predicate;Subject\r\nTarn;works for;Ada Vole\r\n"),
        ("a.csv", "Name;Works for;Spouse;Notes\nAda Vole;Tarn;;tall\nTom Reed;;;\n"),
        ("a.tsv", "Ada Vole\tname\tAda\nAda Vole\temployer\tTarn\n"),
        ("a.tsv", "Ada Vole\tP108\tTarn\n"),
        ("a.jsonl", '{"Subject": "Ada Vole", "relation": "employer", "object": {"name": "Tarn", "type": "ORG"}}'),
        ("a.ttl", "@prefix : <http://example.org/> . :Ada_Vole :worksFor :Tarn ."),
    ],
)
def test_every_format_gives_the_same_fact(tmp_path, name, text):
    assert read(tmp_path, {name: text})[0] == {(("Ada Vole",), "employer", ("Tarn",))}


def test_aliases_inverses_symmetry_and_unknown_relations(tmp_path):
    rows = "subject,relation,object,object aliases\nAda,child,Bo (singer),B|Bob\nAda,spouse,Tom,\nAda,hat,red,\n"
    facts, known = read(tmp_path, {"a.csv": rows})
    assert facts == {
        (("Bo (singer)", "Bo", "B", "Bob"), "parent", ("Ada",)),
        (("Ada",), "spouse", ("Tom",)),
        (("Tom",), "spouse", ("Ada",)),
    }
    assert known.counts == {"parent": 1, "spouse": 1} and known.unmapped == {"hat": 1}


def test_a_column_for_each_relation_may_hold_several_values(tmp_path):
    facts, _ = read(tmp_path, {"a.csv": "person,aliases,employer\nAda Vole,Ada,Tarn | Norvik\n"})
    assert facts == {(("Ada Vole", "Ada"), "employer", (name,)) for name in ("Tarn", "Norvik")}


def entity(identifier, label, **claims):
    def claim(target):
        return {"mainsnak": {"datavalue": {"type": "wikibase-entityid", "value": {"id": target}}}}

    statements = {name: [claim(target)] for name, target in claims.items()}
    return json.dumps({"id": identifier, "labels": {"en": {"value": label}}, "claims": statements})


def test_wikidata_classes_decide_between_relations_through_their_superclasses(tmp_path):
    dump = [
        entity("Q101", "Ada Vole", P31="Q5", P463="Q104"),
        entity("Q102", "Tarn", P31="Q201", P463="Q104"),
        entity("Q103", "An Album", P31="Q482994", P463="Q104"),
        entity("Q104", "The League"),
        entity("Q105", "Nobody Here", P31="Q5", P463="Q104"),
        entity("Q201", "software firm", P279="Q202"),
        entity("Q202", "firm", P279="Q43229"),
        entity("Q203", "a class above itself", P279="Q203"),
        entity("Q106", "Circular", P31="Q203", P159="Q104"),
    ]
    facts, _ = read(tmp_path, {"dump.json": "[\n" + ",\n".join(dump) + "\n]"}, lambda name: name != "Nobody Here")
    assert facts == {
        (("Ada Vole",), "employer", ("The League",)),
        (("Tarn",), "member_of", ("The League",)),
        (("Circular",), "headquarters", ("The League",)),
    }


def test_names_and_facts_may_be_in_different_files(tmp_path):
    files = {
        "facts.nt": "<http://x.org/resource/Ada_Vole> <http://x.org/ontology/almaMater> <http://x.org/resource/U> .",
        "labels.nt": '<http://x.org/resource/U> <http://www.w3.org/2000/01/rdf-schema#label> "Norvik College"@en .',
    }
    assert read(tmp_path, files)[0] == {(("Ada Vole",), "school", ("U", "Norvik College"))}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "subject,relation,object\nAda,employer,Tarn\nAda,employer,\n", "line 3: the fact has no object"),
        ("a.jsonl", '{"subject": "Ada", "object": "Tarn"}', "line 1: the fact has no relation"),
        ("a.jsonl", '{"subject": ["Ada"], "relation": "employer", "object": "Tarn"}', "line 1: .* no subject"),
    ],
)
def test_faults_name_the_line(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, {name: text})
