import os
from dataclasses import replace

import numpy as np
import pytest

from factwell.errors import FactwellError, InputError, ModelError
from factwell.model_files import save_model
from factwell.ranking import rankers
from factwell.ranking.candidates import MAX_CANDIDATES
from factwell.ranking.evaluation import evaluate
from factwell.ranking.rankers import Pair, Ranker, RankingEvidence, train


@pytest.fixture(scope="module")
def ranker(world, evidence):
    return train(world.labels, evidence)


def scores(ranker, pairs, evidence, **options):
    return [score.score for score in ranker.score(pairs, evidence, **options).scores]


def test_unseen_people_get_the_whole_range_unless_clamped(ranker, world, evidence):
    assert scores(ranker, world.unseen, evidence) == [pair.score for pair in world.unseen]
    assert set(scores(ranker, world.unseen, evidence, clamp=True)) == {2, 5}
    measures = evaluate(ranker, world.unseen, evidence).measures()
    assert (measures["all"].accuracy, measures["always 5"].accuracy) == (1, 0.5)


@pytest.mark.parametrize("kind", ["graphs", "abstracts", "texts"])
def test_any_one_kind_of_evidence_will_do(world, kind):
    path = {"graphs": world.graph, "abstracts": world.abstracts, "texts": world.texts}[kind]
    with RankingEvidence("profession", **{kind: [path]}) as alone:
        assert evaluate(train(world.labels, alone), world.unseen, alone).measures()["all"].accuracy == 1


def test_a_score_depends_on_no_other_subject_and_no_order_or_spelling(ranker, world, evidence):
    whole = ranker.score(world.unseen, evidence, why=True).scores
    first, second = world.unseen[:2]
    respelt = Pair(first.subject.upper().replace(" ", "_"), first.object.lower())
    found = ranker.score([second, respelt, second], evidence, why=True).scores
    assert [(s.score, s.reasons) for s in found] == [(whole[i].score, whole[i].reasons) for i in (1, 0, 1)]


def test_reasons_add_up_and_a_stranger_is_marked(ranker, world, evidence):
    pairs = [*world.unseen[:2], Pair("Nobody Known", "Actor"), Pair("Nobody Known", "Juggler")]
    scoring = ranker.score(pairs, evidence, why=True)
    for score in scoring.scores:
        assert np.clip(sum(effect for _, effect in score.reasons), 0, 7) == pytest.approx(score.score, abs=0.55)
    assert scoring.unknown == ["Nobody Known"]
    assert scoring.scores[0].evidence == ("graph", "abstracts", "texts")
    assert "where the abstract names it" not in dict(scoring.scores[2].reasons)
    assert (scoring.coverage.people, scoring.coverage.in_graph) == (2, 1)


def test_missing_evidence_is_pointed_out(ranker, world):
    with RankingEvidence("profession") as nothing:
        scoring = ranker.score(world.unseen, nothing)
        assert evaluate(ranker, world.unseen, nothing).notes == scoring.notes
    assert len(scoring.scores) == len(world.unseen)
    assert "--graph" in scoring.notes[0]


def test_evidence_that_training_lacked_is_pointed_out(world, evidence):
    with RankingEvidence("profession", abstracts=world.abstracts, texts=str(world.texts)) as less:
        (note,) = train(world.labels[:8], less).score(world.unseen, evidence).notes
    assert "learnt without --graph" in note


@pytest.mark.parametrize("kind", ["graphs", "abstracts", "texts"])
@pytest.mark.parametrize("head", [b"%PDF-1.7\n", b"PK\x03\x04", b"SQLite format 3\0", None])
def test_documents_and_knowledge_bases_are_not_read_as_lines(tmp_path, kind, head):
    if head:
        (tmp_path / "file").write_bytes(head)
    with pytest.raises(InputError, match="--kb"):
        RankingEvidence("profession", **{kind: tmp_path / "file" if head else tmp_path})


def test_texts_from_a_pipe_are_read_whole():
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as pipe:
        pipe.write("One.\nTwo.\n")
    with os.fdopen(reading), RankingEvidence("profession", texts=f"/dev/fd/{reading}") as piped:
        assert [text.strip() for text in piped.texts()] == ["One.", "Two."]


def test_half_a_character_in_json_breaks_nothing(ranker, tmp_path):
    (abstracts := tmp_path / "abstracts.jsonl").write_text('{"id": "Ada \\ud83d", "text": "An actor \\ud83d"}\n')
    (dump := tmp_path / "dump.json").write_text(
        '{"type": "item", "id": "Q1", "labels": {"en": {"value": "Ada \\ud83d"}}, "claims": {}}\n'
    )
    with RankingEvidence("profession", dump, abstracts) as broken:
        assert ranker.score([Pair("Ada ?", "Actor")], broken).scores[0].evidence == ("abstracts",)


def test_one_label_is_enough_and_no_pairs_give_no_scores(world, evidence):
    tiny = train([replace(world.labels[0], score=7)], evidence)
    assert scores(tiny, world.unseen[:1], evidence) == [7]
    assert scores(tiny, [], evidence) == []


def test_too_many_objects_for_one_subject_are_refused(ranker, evidence):
    with pytest.raises(FactwellError, match="columns swapped"):
        ranker.score([Pair("Actor", f"Person {n}") for n in range(MAX_CANDIDATES + 1)], evidence)


def test_a_saved_model_scores_the_same_and_others_are_refused(ranker, world, evidence, tmp_path):
    ranker.save(path := tmp_path / "model")
    assert Ranker.load(path).score(world.unseen, evidence, why=True) == ranker.score(world.unseen, evidence, why=True)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ModelError, match="damaged"):
        Ranker.load(path)
    save_model(path, rankers.KIND, rankers.VERSION + 1, {}, {})
    with pytest.raises(ModelError, match="another version"):
        Ranker.load(path)
    save_model(path, "validator", rankers.VERSION, {}, {})
    with pytest.raises(ModelError, match="isn't a ranking model"):
        Ranker.load(path)
