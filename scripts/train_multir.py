"""Learn models/multir.npz, the second source of claims for the built-in relations, by distant supervision.

    python scripts/train_multir.py DATA

DATA holds text/known_facts.csv.gz, text/encyclopedia.jsonl.gz and labelled/. No text that is also in labelled/ is used,
so that the validator, which learns from those, sees this model as it is on new text.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from factwell.interchange.known_facts import KnownFacts
from factwell.learning.corpus import Corpus, Sketch
from factwell.learning.learner import learn_from
from factwell.reading.learnt import Model
from factwell.reading.learnt.pairs import Context, find_pairs
from factwell.reading.learnt.sources import SHIPPED
from factwell.reading.reader import Reader
from factwell.records import Document, Reading
from factwell.schema import Schema
from factwell.schema.names import fold
from factwell.tables import read_json_lines, read_table

LEAST_WEIGHT = 0.3
"""Smaller weights are dropped, to keep the file small."""


def openings(text: str) -> set[str]:
    """Labelled texts are cut short, so a text is known by its title, and by how its body starts."""
    title, _, body = text.partition("\n")
    return {fold(title), fold(body[:300])[:80]} - {""}


def encyclopedia(data: Path, unusable: set[str], words: int) -> Iterator[Document]:
    """The articles that may state most known facts for their length, counting those of rare relations for more."""
    facts = defaultdict(list)
    for row in read_table(data / "text/known_facts.csv.gz", ("subject", "relation", "object")):
        facts[row["subject"]].append((row["relation"], row["object"].partition(" (")[0].lower()))
    articles = []
    for _, record in read_json_lines(data / "text/encyclopedia.jsonl.gz"):
        text = record["text"].lower()
        named = [relation for relation, filler in facts.get(record["id"], ()) if filler in text]
        if named and unusable.isdisjoint(openings(record["text"])):
            articles.append((Document(record["id"], record["text"]), named, len(text.split())))
    counts = Counter(relation for _, named, _ in articles for relation in named)
    articles.sort(key=lambda article: -sum(1 / counts[relation] for relation in article[1]) / (article[2] + 50))
    for document, _, length in articles:
        if (words := words - length) < 0:
            return
        yield document


def pruned(model: Model) -> Model:
    matrix = model.weights.features.copy()
    matrix.data[abs(matrix.data) < LEAST_WEIGHT] = 0
    matrix.eliminate_zeros()
    used = np.flatnonzero(np.diff(matrix.indptr))
    return replace(
        model, features=[model.features[i] for i in used], weights=replace(model.weights, features=matrix[used])
    )


def train(data: Path, readings: Iterable[tuple[Document, Reading]]) -> Model:
    with KnownFacts([data / "text/known_facts.csv.gz"], Schema.builtin()) as known, Corpus() as corpus:
        schema = Schema(relation for relation in Schema.builtin() if known.counts[relation.name])
        for document, reading in readings:
            context = Context.stored(document, reading)
            sentences = sorted({context.sentence_at(claim.sentence.start) for claim in reading.claims})
            corpus.add(Sketch(context, find_pairs(context, schema, across=False, sentences=sentences)))
        # These facts cover few of the people in the texts, so a stranger's job is no evidence against `title`.
        learnt = learn_from(corpus, known, schema, "multir", known_subjects=True)
    print(f"{learnt.report.documents:,} documents, {learnt.report.negative_bags:,} negative bags")
    for row in learnt.report.relations:
        print(f"{row.relation:20} {row.aligned:6} facts  P {row.precision}  R {row.recall}  {row.patterns[:2]}")
    return pruned(learnt.model)


def labelled_openings(data: Path) -> set[str]:
    files = [data / "labelled/train.jsonl.gz", data / "labelled/dev.jsonl.gz"]
    return {key for path in files for _, record in read_json_lines(path) for key in openings(record["text"])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--words", type=int, default=273_000, help="how much of the encyclopedia to read")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    documents, reader = encyclopedia(arguments.data, labelled_openings(arguments.data), arguments.words), Reader()
    train(arguments.data, ((document, reader.read(document)) for document in documents)).save(arguments.output)


if __name__ == "__main__":
    main()
