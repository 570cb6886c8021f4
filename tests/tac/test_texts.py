"""Validation with the source documents, where only the text can tell right from wrong."""

import random

import numpy as np
import pytest
from tac_samples import entry_point, query, write, write_queries

from factwell import Document, FactwellError, KnowledgeBase, tac
from factwell.tac.texts import LINGUISTIC_FEATURES, Texts

GIVEN = ["Ada", "Tom", "Mary", "John", "Paul", "Anna", "Peter", "Laura"]
FAMILY = ["Vole", "Reed", "Keller", "Marsh", "Holt", "Baxter", "Lindqvist", "Okafor", "Moreau"]


@pytest.fixture(scope="module")
def evaluation(tmp_path_factory):
    """Two systems answer each query, one with the spouse and one with a stranger, and neither is the better."""
    folder, chance = tmp_path_factory.mktemp("texts"), random.Random(0)
    names = chance.sample([f"{given} {family}" for given in GIVEN for family in FAMILY], 72)
    documents, queries, run, key = [], [], [], []
    for number in range(24):
        subject, spouse, stranger = names[3 * number : 3 * number + 3]
        sentences = {spouse: f"{subject} is married to {spouse}.", stranger: f"{subject} criticised {stranger}."}
        text, name = " ".join(chance.sample(list(sentences.values()), 2)), f"SF14_ENG_{number:03}"
        documents.append(Document(f"D{number}", text))
        queries.append(query(name, entry_point(subject, f"D{number}", text), "PER"))
        for team, (filler, sentence) in zip(chance.sample("ab", 2), sentences.items(), strict=True):
            spans = [f"D{number}:{text.index(part)}-{text.index(part) + len(part) - 1}" for part in (sentence, filler)]
            run.append(f"{name}|per:spouse|{team}|{spans[0]}|{filler}|{spans[1]}|0.5")
            key.append(
                f"1|{name}:per:spouse|{spans[0]}|{filler}|{spans[1]}|" + ("C|C|1" if filler == spouse else "W|W|0")
            )
    run.append("SF14_ENG_000|per:title|a|absent:0-9|pilot|absent:0-4|0.5")
    with KnowledgeBase(folder / "kb.db") as kb:
        kb.build(documents, workers=1)
        sources = tac.Sources(kb, tac.read_queries(write_queries(folder / "queries.xml", *queries)))
        yield tac.read_candidates([write(folder / "run", *run)]), tac.read_key(write(folder / "key", *key)), sources


def test_the_documents_settle_what_votes_cannot(evaluation, tmp_path):
    candidates, key, sources = evaluation
    tac.train(candidates[:36], key, sources).save(tmp_path / "model")
    model, unseen = tac.Model.load(tmp_path / "model"), candidates[36:]
    assert model.classifiers["all"].held_out_f1 > model.classifiers["voting"].held_out_f1 + 0.15

    merged = tac.ensemble(unseen, model, sources)
    assert tac.score(merged, key).counts["right"] == 6
    assert tac.score(merged, key).counts["wrong"] == 0
    assert merged.warnings == ("1 responses cite documents that weren't given, and were judged on votes alone.",)
    assert "votes alone" in tac.ensemble(unseen, model).warnings[0]


def test_patterns_are_learnt_and_a_missing_document_gives_missing_features(evaluation):
    candidates, _, sources = evaluation
    texts = Texts(sources, candidates)
    table = texts.linguistic(texts.learn((i, i % 2 == 0) for i in range(48)))
    precision = table[:-1, LINGUISTIC_FEATURES.index("pattern_precision")]
    assert precision[::2].min() > precision[1::2].max()
    assert np.isnan(table[-1]).all()
    assert np.isfinite(texts.graph).all(axis=1).tolist() == [True] * 48 + [False]


def test_the_wrong_documents_are_refused(evaluation):
    candidates, _, sources = evaluation
    with pytest.raises(FactwellError, match="none of the documents"):
        Texts(sources, candidates[-1:])
