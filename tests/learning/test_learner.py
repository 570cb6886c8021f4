import io
import json
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from factwell.errors import FactwellError, InputError, ModelError
from factwell.learning import learn
from factwell.reading.learnt import LearntSource, Model
from factwell.reading.reader import Reader
from factwell.records import Document

SCHEMA = """
[relations.sponsor]
subject = ["PER"]
object = ["ORG"]
inverse = "sponsored"
[relations.debut]
subject = ["PER"]
object = ["date"]
[relations.rival]
subject = ["PER"]
object = ["PER"]
"""
GIVEN = ["Anna", "Maria", "Clara", "Helen", "Laura", "Julia", "Sarah", "Emma"]
FAMILY = ["Holt", "Marsh", "Keller", "Novak", "Lindgren"]
FIRMS = [f"{name} {trade}" for name in ("Norvik", "Pellam", "Ardent", "Corvane") for trade in ("Bank", "Airlines")]
NEW = (
    "Rita Osmond is a cyclist. She is sponsored by Tessel Bank. Osmond criticised Dunmore Airlines in 2019. "
    "She made her debut on 4 May 2011."
)


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    """Fictional athletes, with a sponsor and a debut that the facts know, and a firm and a year that they don't."""
    folder, dice = tmp_path_factory.mktemp("task"), random.Random(0)
    documents, facts = [], ["subject,relation,object"]
    for person in (f"{given} {family}" for given in GIVEN for family in FAMILY):
        (sponsor, other), (debut, year) = dice.sample(FIRMS, 2), dice.sample(range(1990, 2020), 2)
        sentences = [
            f"{dice.choice(['She', person])} is {dice.choice(['sponsored', 'backed'])} by {sponsor}.",
            f"She {dice.choice(['criticised', 'sued', 'visited'])} {other} in {year}.",
            f"She made her debut {dice.choice(['in', 'on 9 June'])} {debut}.",
        ]
        dice.shuffle(sentences)
        documents.append({"text": " ".join([f"{person} is a {dice.choice(['runner', 'swimmer'])}.", *sentences])})
        facts += [f"{person},sponsor,{sponsor}", f"{person},debut,{debut}"]
    (folder / "documents.jsonl").write_text("".join(json.dumps(document) + "\n" for document in documents))
    (folder / "facts.csv").write_text("\n".join([*facts, "Anna Holt,rival,Zed Absent", "Anna Holt,height,170"]))
    (folder / "schema.toml").write_text(SCHEMA)
    return folder


def learn_task(task, inputs=None, method="reader"):
    return learn(inputs or task / "documents.jsonl", task / "facts.csv", task / "schema.toml", method=method, workers=1)


@pytest.fixture(scope="module")
def learnt(task):
    return learn_task(task)


def believed(model, text=NEW):
    analysis = Reader().analyse(Document("new", text))
    names = [referent.name for referent in analysis.reading.referents]
    claims = [claim for claim in LearntSource(model).claims(analysis) if claim.score >= 0.5]
    for claim in claims:
        assert all(text[end.start : end.end] == end.text for end in (claim.subject, claim.object))
    return {(names[c.subject.referent], c.relation, c.object.value or names[c.object.referent]) for c in claims}


EXPECTED = {("Rita Osmond", "sponsor", "Tessel Bank"), ("Rita Osmond", "debut", "2011-05-04")}


def test_new_relations_are_found_in_new_text(learnt):
    assert believed(Model.from_bytes(learnt.model.to_bytes())) == EXPECTED
    assert believed(learnt.model, "") == set()


@pytest.mark.parametrize("method", ["multir", "paper"])
def test_multir_finds_them_too(task, method):
    assert believed(learn_task(task, method=method).model) == EXPECTED


def test_the_report(learnt):
    sponsor, _, rival = learnt.report.relations
    assert sponsor.facts == 40 and sponsor.aligned >= 35
    assert sponsor.precision > 0.9 and sponsor.recall > 0.9
    assert "SUBJECT sponsored by OBJECT" in sponsor.patterns
    assert (rival.facts, rival.aligned, rival.precision) == (1, 0, None)
    assert learnt.model.schema.names == ("sponsor", "debut")
    warnings = "\n".join(learnt.report.warnings)
    assert "rival: 0 of its 1 known facts" in warnings and "'height'" in warnings


def test_order_and_copies_of_documents_change_nothing(task, learnt):
    lines = (task / "documents.jsonl").read_text().splitlines()
    documents = [Document(str(n), json.loads(line)["text"]) for n, line in enumerate(lines[::-1] + lines[:3])]
    assert learn_task(task, documents).model.to_bytes() == learnt.model.to_bytes()


def test_learn_then_add_the_model_to_a_knowledge_base(task, tmp_path, run):
    model, kb, text = tmp_path / "sport.model", tmp_path / "kb.db", tmp_path / "new.txt"
    options = ["--facts", task / "facts.csv", "--schema", task / "schema.toml", "--workers", 1]
    status, output, messages = run("learn", task / "documents.jsonl", *options, "-o", model)
    assert status == 0 and "SUBJECT sponsored by OBJECT" in output and "Warning: rival" in messages
    text.write_text(NEW)
    run("build", text, "--kb", kb)
    text.unlink()
    run("build", "--kb", kb, "--model", model)
    assert "Rita Osmond" in run("ask", "Tessel Bank", "sponsored", "--kb", kb)[1]


def test_a_failed_run_destroys_nothing(task, tmp_path, run):
    (model := tmp_path / "old.model").write_text("old")
    status, _, messages = run("learn", task / "documents.jsonl", "--facts", task / "facts.csv", "-o", model)
    assert status == 1 and "define yours in a schema file" in messages and model.read_text() == "old"
    status, _, messages = run("learn", task / "documents.jsonl", "--facts", model, "-o", model)
    assert status == 1 and "one of the inputs" in messages


def test_nothing_to_learn_from(task, tmp_path):
    with pytest.raises(FactwellError, match="only 0 of 81 known facts found a sentence"):
        learn_task(task, Document("other", NEW))
    with pytest.raises(FactwellError, match="no documents"):
        learn_task(task, tmp_path)
    with pytest.raises(InputError, match="can't be opened"):
        learn(tmp_path, tmp_path / "missing.csv")
    with pytest.raises(InputError, match="no such file or folder"):
        learn_task(task, [task / "documents.jsonl", tmp_path / "mistyped"])


def test_facts_whose_object_has_no_label_are_reported(tmp_path):
    snak = {"mainsnak": {"datavalue": {"type": "wikibase-entityid", "value": {"id": "Q2"}}}}
    entity = {"id": "Q1", "labels": {"en": {"value": "Ada Vole"}}, "claims": {"P108": [snak]}}
    (tmp_path / "dump.json").write_text(json.dumps(entity))
    with pytest.raises(FactwellError, match="no English name in the files: 1, such as Q2"):
        learn(Document("a", "Ada Vole works for Norvik."), tmp_path / "dump.json", workers=1)


def repacked(model, **changes):
    with np.load(io.BytesIO(model.to_bytes())) as arrays:
        parts = {name: changes.get(name, lambda array: array)(array) for name, array in arrays.items()}
    np.savez(buffer := io.BytesIO(), **parts)
    return buffer.getvalue()


def test_unusable_models_are_refused(learnt):
    model = learnt.model
    zipfile.ZipFile(empty := io.BytesIO(), "w").close()
    damaged = [b"", b"not a model", model.to_bytes()[:-50], empty.getvalue()]
    damaged += [repacked(model, indices=lambda array: array + 9), repacked(model, bias=lambda array: array * np.nan)]
    damaged += [repacked(model, vectors=lambda array: array[1:]), repacked(model, bias=lambda a: a.astype(object))]
    for data in damaged:
        with pytest.raises(ModelError, match="damaged"):
            LearntSource(Model.from_bytes(data))
    newer = repacked(model, header=lambda a: np.frombuffer(a.tobytes().replace(b'"version": 1', b'"version": 9'), "u1"))
    with pytest.raises(ModelError, match="another version of factwell"):
        Model.from_bytes(newer)
    with pytest.raises(ModelError, match="a reader that this version lacks"):
        LearntSource(replace(model, reader="0"))
