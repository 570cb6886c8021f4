"""Every figure of docs/validation.md: accuracy and calibration, the four feature sets, outside claims, and time.

python benchmarks/validation.py --data DATA --news NEWS.db [--work FOLDER]

NEWS.db is a knowledge base built from DATA/text/news.jsonl.gz.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from factwell import Document, Fact, KnowledgeBase, Schema
from factwell.evaluation import Score
from factwell.labelled import LabelledDocument, read_labelled
from factwell.linking import link
from factwell.reading.pipeline import Pipeline
from factwell.records import Reading
from factwell.training.validator.marking import running_scores
from factwell.validation import Validator, validate
from factwell.validation.decisions import Assessment, decide
from factwell.validation.features import FEATURE_SETS
from factwell.validation.outside.claims import read_claims
from factwell.validation.witnesses import READER, gather

SCHEMA = Schema.builtin()
SURE = 0.9
TIMED_ARTICLES = 100


def report(name: str, documents: Sequence[LabelledDocument], facts: Sequence[Fact]) -> None:
    cited = defaultdict(list)
    for fact in sorted((fact for fact in facts if fact.accepted), key=lambda fact: -fact.confidence):
        for document in {evidence.document for evidence in fact.evidence}:
            cited[document].append(replace(fact, evidence=tuple(e for e in fact.evidence if e.document == document)))
    marks, labelled = [], 0
    for document in documents:
        scores = [score.overall for score in running_scores(document, cited[document.id], SCHEMA)]
        labelled += scores[-1].labelled
        for fact, before, after in zip(cited[document.id], scores, scores[1:], strict=False):
            marks.append((fact.confidence, after.right - before.right, after.found - before.found))
    overall, sure = (
        Score(sum(r for c, r, _ in marks if c >= least), sum(f for c, _, f in marks if c >= least), labelled)
        for least in (0, SURE)
    )
    gaps = defaultdict(float)
    for confidence, right, found in marks:
        gaps[min(int(confidence * 10), 9)] += confidence * found - right
    error = sum(map(abs, gaps.values())) / max(overall.found, 1)
    figures = overall.precision, overall.recall, overall.f1, error, sure.precision, sure.recall
    print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


def reader_alone(readings: Sequence[Reading]) -> list[Fact]:
    """Its own scores as confidences, with the same linking and decisions."""
    linking = link(readings, SCHEMA)
    own = [replace(each, claims=tuple(c for c in each.claims if c.source == READER)) for each in readings]
    return decide((Assessment(w, w.best.score) for w in gather(own, linking, SCHEMA)), linking, SCHEMA)


def facts_of(readings: Sequence[Reading], features: str = Validator.shipped().features) -> list[Fact]:
    return validate(readings, link(readings, SCHEMA), SCHEMA, Validator.shipped().using(features))


def claims(base: KnowledgeBase, path: Path) -> None:
    given = list(read_claims(path))
    for name, asked in (("with", given), ("without", [replace(claim, document=None) for claim in given])):
        start = time.process_time()
        verdicts = base.validate(asked)
        accepted = [bool(verdict.claim.correct) for verdict in verdicts if verdict.accepted]
        score = Score(sum(accepted), len(accepted), sum(bool(claim.correct) for claim in given))
        gaps = defaultdict(float)
        for verdict in verdicts:
            gaps[min(int(verdict.confidence * 10), 9)] += verdict.confidence - bool(verdict.claim.correct)
        print(
            f"Outside claims {name} their document: precision {score.precision:.3f}, recall {score.recall:.3f}, "
            f"F1 {score.f1:.3f}, calibration error {sum(map(abs, gaps.values())) / len(given):.3f}, "
            f"{time.process_time() - start:.0f} s"
        )


def reading_seconds(news: KnowledgeBase, readings: Sequence[Reading]) -> float:
    """Estimated from an even sample of the articles."""
    pipeline, sample = Pipeline(), readings[:: max(len(readings) // TIMED_ARTICLES, 1)]
    documents = [news.store.documents.with_fingerprint(reading.fingerprint) for reading in sample]
    pipeline.read(Document("warm-up", "Ada Vole was born in Lyon."))
    start = time.process_time()
    for document in filter(None, documents):
        pipeline.read(document)
    return (time.process_time() - start) * len(readings) / len(sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--news", type=Path, help="without it, the large corpus and the timing are left out")
    parser.add_argument("--work", type=Path, help="a folder in which to keep the dev documents' readings")
    options = parser.parse_args()
    documents = list(read_labelled(options.data / "labelled/dev.jsonl.gz"))
    texts = [Document(document.id, document.text, date=document.date) for document in documents]
    with tempfile.TemporaryDirectory() as scratch, KnowledgeBase(Path(options.work or scratch, "dev.db")) as base:
        base.build(texts, workers=1)
        stored = {reading.fingerprint: reading for reading in base.store.readings}
        dev = [replace(stored[text.fingerprint], document=text.id) for text in texts]
        print("| | Precision | Recall | F1 | Calibration error | Precision at 0.9 | Recall at 0.9 |")
        report("The reader alone", documents, reader_alone(dev))
        for features in reversed(FEATURE_SETS):
            report(features, documents, facts_of(dev, features))
        report("Each document alone", documents, [fact for reading in dev for fact in facts_of([reading])])
        if options.news:
            with KnowledgeBase(options.news) as news:
                others = [reading for reading in news.store.readings if reading.fingerprint not in stored]
                start = time.process_time()
                linking = link([*dev, *others], SCHEMA)
                linked = time.process_time()
                facts = validate([*dev, *others], linking, SCHEMA)
                done = time.process_time()
                report(f"Among {len(others):,} news articles", documents, facts)
                graphed = validate([*dev, *others], linking, SCHEMA, Validator.shipped().using("all"))
                report("The same with the graph", documents, graphed)
                reading = reading_seconds(news, others)
                share = (done - start) / reading
                print(
                    f"Linking {linked - start:.1f} s, validation {done - linked:.1f} s, "
                    f"reading {reading:.0f} s: {share:.1%}"
                )
        claims(base, options.data / "labelled/dev.claims.jsonl")


if __name__ == "__main__":
    main()
