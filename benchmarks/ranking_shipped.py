"""Fit and measure the relevance model that `build` uses, on what the reader finds about the contest's people.

    python benchmarks/ranking_shipped.py --data DATA --kb people.db [-o src/factwell/models/relevance.json]

It builds the knowledge base from the labelled people's abstracts, and from snippets that have one of their names
beside a labelled object. A fact takes the highest label that means it. Ten folds are grouped by person.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import nnls

from factwell.facts import Entity, Fact
from factwell.knowledge_base import KnowledgeBase
from factwell.ranking import PROFESSION
from factwell.ranking.blend import whole_scores
from factwell.ranking.candidates import Floats, Ints
from factwell.ranking.folds import out_of_fold
from factwell.ranking.measures import measure
from factwell.ranking.names import name_key, split_qualifier, words_of
from factwell.ranking.objects import PhraseFinder, concept_key, terms_of
from factwell.ranking.pairs import Pair, read_labels
from factwell.ranking.professions import profession_of
from factwell.ranking.stated import FORMAT, Prominence, ProminenceModel, prominences
from factwell.ranking.texts import read_abstracts, read_texts
from factwell.records import Document

BESIDE_WORDS = 4
PENALTY = 3.0


def documents(folder: Path, labels: list[Pair]) -> Iterator[Document]:
    people = sorted({label.subject for label in labels})
    yield from (Document(name, text) for name, text in read_abstracts(folder / "abstracts.jsonl.gz") if name in people)
    names = [tuple(words_of(split_qualifier(name)[0])) for name in people]
    finder = PhraseFinder([frozenset({name}) for name in names])
    objects = [PhraseFinder([terms_of(p.object).loose for p in labels if p.subject == name]) for name in people]
    for number, text in enumerate(read_texts(folder / "mentions.jsonl.gz")):
        words = words_of(text)
        places = ((person, start) for person, starts in finder.find(words).items() for start in starts)
        if any(objects[person].find(words[max(start - BESIDE_WORDS, 0) : start]) for person, start in places):
            yield Document(f"snippet-{number}", text)


def answer_key(labels: list[Pair]) -> dict[tuple[str, bool, str], int]:
    """By person, whether the fact is a derived profession, and object."""
    key: dict[tuple[str, bool, str], int] = {}
    for label in sorted(labels, key=lambda label: label.score or 0):
        person = name_key(split_qualifier(label.subject)[0])
        key[person, False, concept_key(label.object)] = label.score or 0
        if profession := profession_of(label.object):
            key[person, True, concept_key(profession)] = label.score or 0
    return key


def examples(base: KnowledgeBase, labels: list[Pair]) -> Iterator[tuple[str, Fact, Prominence, int]]:
    facts, key = list(base.facts(derived=True)), answer_key(labels)
    for place, signals in prominences(facts, base.schema):
        fact = facts[place]
        target = concept_key(fact.object.name if isinstance(fact.object, Entity) else fact.object.value)
        # An abstract's id is its person, whom it may call by a fuller name.
        openings = [evidence.document for evidence in fact.evidence if evidence.subject.start < 10]
        for name in (fact.subject.name, *fact.subject.aliases, *openings):
            person = name_key(split_qualifier(name)[0])
            if (score := key.get((person, fact.relation == PROFESSION, target))) is not None:
                yield person, fact, signals, score
                break


def fit(rows: Floats, scores: Ints) -> ProminenceModel:
    """Ridge regression in which no signal may count against a fact."""
    means, width = rows.mean(axis=0), rows.shape[1]
    design = np.vstack([rows - means, np.sqrt(PENALTY) * np.eye(width)])
    weights, _ = nnls(design, np.append(scores - scores.mean(), np.zeros(width)))
    return ProminenceModel(round(float(scores.mean()), 3), means.round(3).tolist(), weights.round(3).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("-o", "--output", type=Path)
    options = parser.parse_args()
    folder = options.data / "ranking"
    labels = read_labels(folder / "profession.train") + read_labels(folder / "nationality.train")
    with KnowledgeBase(options.kb) as base:
        base.build(documents(folder, labels), workers=1)
        people, facts, signals, labelled = zip(*examples(base, labels), strict=True)
    rows, truth = np.array(signals), np.array(labelled)
    lists = np.unique(
        [f"{person} {fact.relation}" for person, fact in zip(people, facts, strict=True)], return_inverse=True
    )[1]

    def predict(seen: Ints, new: Ints) -> Floats:
        model = fit(rows[seen], truth[seen])
        return np.array([model.relevance(signals[row]) for row in new])

    scores = whole_scores(out_of_fold(np.unique(people, return_inverse=True)[1], predict))
    rivalled = np.bincount(lists)[lists] > 1
    print(
        f"{len(truth)} facts about {len(set(people))} people; tau is over the {rivalled.sum()} with a labelled rival."
    )
    by_mentions = np.array([min(len(fact.evidence) + 4, 7) for fact in facts])
    for name, given in (("model", scores), ("4 + mentions", by_mentions), ("always 5", np.full_like(truth, 5))):
        whole, part = measure(truth, given, lists), measure(truth[rivalled], given[rivalled], lists[rivalled])
        print(f"{name:14}accuracy {whole.accuracy:.3f}, ASD {whole.asd:.2f}, tau {part.tau:.3f}")
    record = {"format": FORMAT, "signals": Prominence._fields, **asdict(fit(rows, truth))}
    print(record)
    if options.output:
        options.output.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
