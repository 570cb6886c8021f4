"""python -m factwell.training.validator LABELLED [--background KB] [--keep-lexicon] [-o FILE]"""

import argparse
from pathlib import Path

from factwell.labelled import read_labelled
from factwell.reading.pipeline import Pipeline
from factwell.schema import Schema
from factwell.store import Store
from factwell.training.corpus import split
from factwell.training.validator.examples import learn_lexicon
from factwell.training.validator.fitting import Texts, fit_ensemble, fit_forests, source_precision, training_rows
from factwell.validation.model import SHIPPED, Validator


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the validator on the documents that the reader never saw.")
    parser.add_argument("labelled", type=Path, help="the reader's training file")
    parser.add_argument("--background", type=Path, metavar="KB", help="a large knowledge base to build them among")
    parser.add_argument("--keep-lexicon", action="store_true", help="reuse the shipped triggers and patterns")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    options = parser.parse_args()

    schema, pipeline = Schema.builtin(), Pipeline()
    seen, held_out = split(read_labelled(options.labelled))
    lexicon = Validator.shipped().lexicon if options.keep_lexicon else learn_lexicon(seen, schema)
    texts = Texts(held_out)
    readings = [pipeline.read(texts.document(document.id)) for document in held_out]
    background = list(Store(options.background).readings) if options.background else []
    trust = source_precision(readings, texts, schema)
    rows = training_rows(readings, background, texts, lexicon, trust)
    validator = fit_ensemble(fit_forests(rows, lexicon, trust), rows, readings, texts, pipeline.reader)
    validator.save(options.output)
    print(f"{len(rows.table):,} rows, {rows.correct.mean():.0%} right; sources' precision {trust}")
    print(f"weights for outside claims {validator.ensemble.weights}")


if __name__ == "__main__":
    main()
