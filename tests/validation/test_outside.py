import json
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from factwell import Document, FactwellError, KnowledgeBase
from factwell.cli import app
from factwell.validation import OutsideClaim, Validator

TEXTS = {
    "vole": "Ada Vole is the chief executive of Brightwater Systems. She was born in Lyon on 2 March 1968. "
    "Vole is married to Tom Reed.",
    "reed": "Danish engineer Tom Reed works for Norvik. He studied at Yale University. "
    "Reed has never worked for Corvane Group. Reed may join Altair Motors.",
    "sato": "Ben Sato, a former judge, lives in Toledo. Ben Sato met Ada Vole in Vienna.",
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    file = tmp_path_factory.mktemp("claims") / "kb.db"
    with KnowledgeBase(file) as base:
        base.build([Document(name, text) for name, text in TEXTS.items()], workers=1)
    return file


@pytest.fixture
def base(path, tmp_path):
    with KnowledgeBase(shutil.copy(path, tmp_path / "kb.db")) as copy:
        yield copy


CASES = [
    ("Tom Reed", "works_for", "Norvik", "stated", "employer"),
    ("Norvik Inc.", "employs", "Mr Tom Reed", "stated", "employer"),
    ("Norvik", "employer", "Tom Reed", "stated", "employer"),
    ("ada vole", "CEO of", "Brightwater Systems", "stated", "leader"),
    ("Ada Vole", "schema:worksFor", "Brightwater Systems", "stated", "employer"),
    ("Tom Reed", "P26", "Ada Vole", "stated", "spouse"),
    ("Ada Vole", "http://www.wikidata.org/prop/direct/P569", "1968-03-02T00:00:00Z", "stated", "date_of_birth"),
    ("Ada Vole", "born in", "1968", "stated", "date_of_birth"),
    ("Ada Vole", "born in", "Lyon", "stated", "place_of_birth"),
    ("Ada Vole", "leads", "Brightwater", "stated", "leader"),
    ("Ada Vole", "title", "CEO", "stated", "title"),
    ("Tom Reed", "nationality", "Denmark", "stated", "nationality"),
    ("Ada Vole", "date_of_birth", "1971-05-04", "contradicted", "date_of_birth"),
    ("Ada Vole", "birthplace", "Marseille", "contradicted", "place_of_birth"),
    ("Tom Reed", "works for", "Corvane Group", "contradicted", "employer"),
    ("Tom Reed", "works for", "Altair Motors", "not found", "employer"),
    ("Ben Sato", "spouse", "Ada Vole", "not found", "spouse"),
    ("Ada Vole", "place_of_birth", "France", "not found", "place_of_birth"),
    ("Carla Ruiz", "employer", "Norvik", "not found", "employer"),
    ("Reed, Tom", "employer", "Norvik", "stated", "employer"),
    ("Ben Sato", "former_title", "judge", "stated", "title"),
    ("Ada Vole", "ex-wife of", "Tom Reed", "not found", "spouse"),
    ("Ada Vole", "favourite colour", "green", "unknown relation", None),
]


def test_claims_in_their_own_words_get_a_reason_and_a_mapping(base):
    verdicts = base.validate([OutsideClaim(*case[:3]) for case in CASES])
    assert [(*case[:3], v.reason, v.relation) for case, v in zip(CASES, verdicts, strict=True)] == CASES
    for verdict in verdicts:
        assert verdict.accepted == (verdict.confidence >= 0.5)
        assert verdict.evidence or verdict.reason in ("not found", "unknown relation")
        assert all(TEXTS[e.document][e.start : e.end] == e.quote for e in verdict.evidence)
    assert (verdicts[2].inverted, verdicts[2].subject.name) == (True, "Tom Reed")


def test_a_charge_is_no_conviction(base):
    charged = Document("charged", "Karl Dietz was charged with bribery on Monday.", date="2010-01-04")
    cleared = Document("cleared", "Karl Dietz was acquitted of bribery on Monday.", date="2012-01-02")
    claims = [OutsideClaim("Karl Dietz", words, "bribery") for words in ("accused_of", "convictedOf", "acquitted of")]
    base.build([charged], workers=1)
    assert [verdict.reason for verdict in base.validate(claims)] == ["stated", "not found", "not found"]
    base.build([cleared], workers=1)
    verdicts = base.validate(claims)
    assert [verdict.reason for verdict in verdicts] == ["stated", "contradicted", "stated"]
    assert "'acquitted'" in verdicts[0].explanation
    assert verdicts[1].evidence[0].document == "cleared"


def test_an_ambiguous_date_is_pointed_out(base):
    assert "two readings" in base.validate(OutsideClaim("Ada Vole", "born on", "03/02/1968"))[0].explanation


def test_a_claim_that_names_a_document_is_held_to_it(base):
    claim = OutsideClaim("Tom Reed", "employer", "Norvik")
    verdicts = base.validate([replace(claim, document=name) for name in ("reed", "vole", "nowhere")])
    assert [verdict.accepted for verdict in verdicts] == [True, False, False]
    assert "no document 'nowhere'" in verdicts[2].explanation


def test_an_invented_quote_is_pointed_out(base):
    quotes = "Tom Reed works\nfor Norvik", "Reed is a Norvik man"
    verdicts = base.validate([OutsideClaim("Tom Reed", "employer", "Norvik", quote=quote) for quote in quotes])
    assert [verdict.quote_found for verdict in verdicts] == [True, False]


def test_agreeing_sources_raise_a_claim_but_cannot_make_evidence(base):
    claims = [OutsideClaim("Ben Sato", "lives in", "Toledo"), OutsideClaim("Ben Sato", "employer", "Norvik")]
    alone = base.validate(claims)
    together = base.validate([replace(claim, source=source) for source in "abc" for claim in claims])
    assert together[0].confidence > alone[0].confidence
    assert together[1].confidence == 0


def test_added_claims_outlast_rebuilds_and_go_with_their_document(base):
    def sources():
        return {source for fact in base.facts() for evidence in fact.evidence for source in evidence.sources}

    claims = [
        OutsideClaim("Ben Sato", "lives in", "Toledo", "llm"),
        OutsideClaim("Ben Sato", "spouse", "Ada Vole", "wild"),
    ]
    base.validate(claims)
    assert "checked:llm" not in sources()
    base.validate(claims, add=True)
    once = list(base.facts())
    base.validate(claims, add=True)
    assert list(base.facts()) == once
    base.build(Document("more", "Carla Ruiz is a pilot."), workers=1)
    assert {source for source in sources() if source.startswith("checked")} == {"checked:llm"}
    base.remove("sato")
    assert base.store.adopted.by_fingerprint() == {}


def test_adding_a_claim_neither_inflates_a_fact_nor_renames_a_place(base):
    base.build(Document("ruiz", "Carla Ruiz lives in New York City."), workers=1)
    before = {fact.id: (str(fact.object), fact.confidence) for fact in base.facts("residence")}
    claims = [OutsideClaim("Carla Ruiz", "resides in", place) for place in ("New York", "York")]
    assert [verdict.accepted for verdict in base.validate(claims, add=True)] == [True, False]
    after = {fact.id: (str(fact.object), pytest.approx(fact.confidence, abs=0.02)) for fact in base.facts("residence")}
    assert before == after


def test_a_relation_holds_one_way_round_and_a_denial_elsewhere_is_mentioned(base):
    texts = {"family": "Marta Quill is the daughter of Anton Quill.", "denial": "Tom Reed has never worked for Norvik."}
    base.build([Document(name, text) for name, text in texts.items()], workers=1)
    triples = ("Anton Quill", "father_of", "Marta Quill"), ("Marta Quill", "father_of", "Anton Quill")
    *parents, works = base.validate([OutsideClaim(*triple) for triple in (*triples, CASES[0][:3])])
    assert [verdict.accepted for verdict in parents] == [True, False]
    assert works.accepted
    assert texts["denial"] in works.explanation


def test_a_users_assessments_change_the_verdicts(base, tmp_path):
    stated = [case[:3] for case in CASES if case[3] == "stated"]
    assessed = [
        OutsideClaim(*triple, source, correct=source == "good") for triple in stated for source in ("good", "bad")
    ]
    lesson = base.teach(assessed * 5)
    assert lesson.accuracy_after > lesson.accuracy_before
    lesson.validator.save(tmp_path / "ours")
    good, bad = base.validate(assessed[:2], validator=Validator.load(tmp_path / "ours"))
    assert (good.accepted, bad.accepted) == (True, False)
    with pytest.raises(FactwellError, match="at least 5"):
        base.teach(assessed[:4])


def test_the_command_prints_each_claim_back_in_order_and_shows_the_mapping(path, tmp_path):
    (tmp_path / "llm.csv").write_text("row,subject,relation,object\n7,Norvik,employs,Tom Reed\n8,Ada Vole,likes,Lyon\n")
    result = CliRunner().invoke(app, ["validate", str(tmp_path / "llm.csv"), "--kb", str(path)])
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["row"], first["subject"], first["source"], first["accepted"]) == ("7", "Norvik", "llm", True)
    assert first["evidence"][0]["document"] == "reed"
    assert (second["accepted"], second["confidence"], second["reason"]) == (False, 0, "unknown relation")
    assert "employs → employer, the other way round" in result.stderr


def test_explain_shows_the_evidence_and_each_groups_effect(base):
    fact = next(fact for fact in base.facts("title") if fact.subject.name == "Ben Sato")
    output = CliRunner().invoke(app, ["explain", fact.id, "--kb", str(base.path)]).stdout
    assert all(words in output for words in ("a former judge", "sato, former", "voting", "linguistic"))
