"""The model card's figures: accuracy from bare text by genre and relation, and the reliability plot.

python benchmarks/accuracy.py data/labelled/dev.jsonl.gz --plot docs/reliability.svg
"""

import argparse
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from matplotlib.figure import Figure

from factwell import Document, KnowledgeBase
from factwell.evaluation import score_facts
from factwell.labelled import read_labelled

BANDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.01)


def reliability(documents, facts, schema):
    """The mean confidence, the share that is right and the count, of the facts in each band of confidence."""
    totals = [
        score_facts(documents, [fact for fact in facts if fact.confidence >= least], schema).overall for least in BANDS
    ]
    confidences = defaultdict(list)
    for fact in facts:
        band = sum(fact.confidence >= least for least in BANDS) - 1
        confidences[band] += [fact.confidence] * len({evidence.document for evidence in fact.evidence})
    for band, (with_it, above) in enumerate(pairwise(totals)):
        if found := with_it.found - above.found:
            yield sum(confidences[band]) / len(confidences[band]), (with_it.right - above.right) / found, found


def plot(points, path):
    figure = Figure(figsize=(4.2, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0.3, 1], [0.3, 1], color="0.7", linestyle="--")
    axes.plot([point[0] for point in points], [point[1] for point in points], marker="o")
    for confidence, right, count in points:
        axes.annotate(f"{count:,}", (confidence, right), (4, -12), textcoords="offset points", fontsize=8)
    axes.set(xlabel="Confidence (with the count of facts)", ylabel="Share that is right")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--kb", type=Path, help="keep the knowledge base here, so that a second run needn't read")
    options = parser.parse_args()
    documents = list(read_labelled(options.labelled))
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(options.kb or Path(folder, "accuracy.db")) as base:
        base.build(Document(document.id, document.text, date=document.date) for document in documents)
        facts, schema = list(base.facts()), base.schema
    result = score_facts(documents, facts, schema)
    print("| | Precision | Recall | F1 | Labelled facts |\n|---|---|---|---|---|")
    relations = {f"`{name}`": score for name, score in result.relations.items()}
    for name, score in {"All": result.overall, **result.genres, **relations}.items():
        print(f"| {name} | {score.precision:.2f} | {score.recall:.2f} | {score.f1:.2f} | {score.labelled:,} |")
    if options.plot:
        plot(list(reliability(documents, facts, schema)), options.plot)


if __name__ == "__main__":
    main()
