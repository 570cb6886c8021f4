"""What 8-bit weights cost in accuracy and gain in speed, beside the same checkpoint in floating point.

python benchmarks/quantisation.py reader.safetensors data/labelled/dev.jsonl.gz
"""

import argparse
import tempfile
import time
from pathlib import Path

from safetensors.torch import load_file

from factwell import Document, Schema
from factwell.evaluation import score_facts
from factwell.labelled import read_labelled
from factwell.linking import link
from factwell.reading.pipeline import Pipeline
from factwell.reading.reader import Reader
from factwell.training.examples import relation_names
from factwell.training.export import export
from factwell.training.heads import Network
from factwell.validation import validate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("labelled", type=Path)
    options = parser.parse_args()
    schema, labelled = Schema.builtin(), list(read_labelled(options.labelled))
    documents = [Document(each.id, each.text, date=each.date) for each in labelled]
    network = Network(len(schema))
    network.restore(load_file(options.checkpoint))
    for name, quantised in (("floating point", False), ("8-bit", True)):
        with tempfile.TemporaryDirectory() as folder:
            export(network, Reader().network.tokenizer, relation_names(schema), Path(folder), quantised)
            pipeline, seconds = Pipeline(reader=Reader(Path(folder))), -time.process_time()
            for document in documents[::4]:
                pipeline.reader.read(document)
            seconds += time.process_time()
            readings = list(map(pipeline.read, documents))
        facts = [fact for fact in validate(readings, link(readings, schema), schema) if fact.accepted]
        f1, words = score_facts(labelled, facts, schema).overall.f1, sum(len(d.text.split()) for d in documents[::4])
        print(f"{name:16} F1 {f1:.3f}  the reader alone {words / seconds:,.0f} words a CPU second")


if __name__ == "__main__":
    main()
