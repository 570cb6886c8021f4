"""Each method of `factwell learn` on the distant-supervision task, from raw text to accepted facts.

    python benchmarks/learning.py --data DATA [--method reader]

The documents are read once for all methods, and a method's time is that reading plus its own learning. It is CPU time
on one core. Reach is the share of the labelled facts whose two ends are among a method's candidate pairs.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from factwell.evaluation import evaluate
from factwell.interchange.known_facts import KnownFacts
from factwell.labelled import LabelledDocument, read_labelled
from factwell.learning.alignment import name_key
from factwell.learning.corpus import Corpus, sketch
from factwell.learning.learner import learn_from
from factwell.reading.learnt import METHODS
from factwell.records import Document
from factwell.schema import Schema
from factwell.tables import read_json_lines


def print_reach(documents: Sequence[LabelledDocument], schema: Schema) -> None:
    reached = dict.fromkeys(("labelled names in one sentence", "pairs in one sentence", "pairs across sentences"), 0)
    total = 0
    for document in (document for document in documents if document.facts):
        found = sketch(Document(document.id, document.text), schema, with_vectors=True)
        context = found.context
        owners = {name_key(name): entity.id for entity in document.entities for name in entity.names}
        ids = {n: owners.get(name_key(referent.name)) for n, referent in enumerate(context.reading.referents)}
        pairs = {(ids[p.subject.referent], ids[p.object.referent], bool(p.apart)) for p in found.pairs}
        sentences = {e.id: {context.sentence_at(span.start) for span in e.mentions} for e in document.entities}
        for subject, _, filler in {(f.subject.entity, f.relation, f.object.entity) for f in document.facts}:
            total += 1
            within = (subject, filler, False) in pairs
            reached["labelled names in one sentence"] += bool(sentences[subject] & sentences[filler])
            reached["pairs in one sentence"] += within
            reached["pairs across sentences"] += within or (subject, filler, True) in pairs
    print(f"reach, of {total} facts:", ", ".join(f"{name} {count / total:.2f}" for name, count in reached.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--method", choices=METHODS, action="append")
    arguments = parser.parse_args()
    task = arguments.data / "new_relations"
    schema = Schema.load(task / "schema.toml")
    print_reach(list(read_labelled(task / "dev.jsonl.gz")), schema)
    with KnownFacts([task / "facts.csv"], schema) as known, Corpus() as corpus, tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        for _, record in read_json_lines(task / "documents.jsonl.gz"):
            corpus.add(sketch(Document(record["id"], record["text"]), schema, with_vectors=True))
        reading = time.process_time() - started
        for method in arguments.method or METHODS:
            started = time.process_time()
            learnt = learn_from(corpus, known, schema, method)
            learning = time.process_time() - started
            learnt.model.save(path := Path(folder) / f"{method}.model")
            result = evaluate(task / "dev.jsonl.gz", [path], workers=1)
            score = result.overall
            print(f"{method}: P {score.precision:.2f} R {score.recall:.2f} F1 {score.f1:.3f}", end="; ")
            print(f"reading {reading:.0f} s, learning {learning:.0f} s, {path.stat().st_size / 1e6:.1f} MB")
            for row in learnt.report.relations:
                own = result.relations[row.relation]
                print(f"  {row.relation:16} aligned {row.aligned} of {row.facts}", end="; ")
                print(f"estimated P {row.precision} R {row.recall}; measured P {own.precision:.2f} R {own.recall:.2f}")


if __name__ == "__main__":
    main()
