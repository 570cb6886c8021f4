"""Fitting the forests to witnesses as they look in corpora of several sizes, then the weights for outside claims."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from factwell.labelled import LabelledDocument
from factwell.linking import link
from factwell.reading.reader import Reader
from factwell.records import Document, Reading
from factwell.schema import Schema
from factwell.training.validator.examples import outside_claims
from factwell.training.validator.marking import mark
from factwell.validation.classifier import FOLDS, Classifier
from factwell.validation.ensemble import Ensemble
from factwell.validation.features import FEATURE_SETS, Corpus, Table
from factwell.validation.language import Lexicon
from factwell.validation.model import Validator
from factwell.validation.outside.inquiry import Inquiry
from factwell.validation.outside.teaching import best_lead
from factwell.validation.voting import FIRM


@dataclass(frozen=True, slots=True)
class Rows:
    table: Table
    correct: NDArray[np.bool_]
    folds: NDArray[np.intp]
    """By document, since its witnesses recur in each size of corpus."""


class Texts:
    """Labelled documents as a library, each reading known by its document's id."""

    def __init__(self, documents: Sequence[LabelledDocument]) -> None:
        self.labelled = {document.id: document for document in documents}

    def document(self, reading: str) -> Document:
        return Document(reading, self.labelled[reading].text, date=self.labelled[reading].date)

    def locate(self, name: str) -> list[str]:
        return [name]


def corpora(readings: Sequence[Reading], background: Sequence[Reading]) -> Iterator[list[Reading]]:
    """Each document alone, all together, and all among the background."""
    yield from ([reading] for reading in readings)
    yield list(readings)
    if background:
        ours = {reading.fingerprint for reading in readings}
        yield [*readings, *(reading for reading in background if reading.fingerprint not in ours)]


def source_precision(readings: Sequence[Reading], texts: Texts, schema: Schema) -> dict[str, float]:
    corpus = Corpus(readings, link(readings, schema), schema, {})
    right, cast = Counter[str](), Counter[str]()
    for witness, correct in zip(
        corpus.witnesses, mark(corpus.witnesses, texts.labelled, corpus.linking, schema), strict=True
    ):
        sources = {claim.source for claim in witness.claims if claim.score >= FIRM}
        cast.update(sources)
        right.update(sources if correct else ())
    return {source: round(right[source] / cast[source], 3) for source in sorted(cast)}


def training_rows(
    readings: Sequence[Reading],
    background: Sequence[Reading],
    texts: Texts,
    lexicon: Lexicon,
    trust: Mapping[str, float],
) -> Rows:
    schema, fold_of = Schema.builtin(), {name: index % FOLDS for index, name in enumerate(sorted(texts.labelled))}
    tables, correct, folds = [], [], []
    for members in corpora(readings, background):
        corpus = Corpus(members, link(members, schema), schema, trust)
        witnesses = [witness for witness in corpus.witnesses if witness.reading.document in fold_of]
        tables.append(corpus.table(witnesses, lexicon))
        correct += mark(witnesses, texts.labelled, corpus.linking, schema)
        folds += [fold_of[witness.reading.document] for witness in witnesses]
    return Rows(np.vstack(tables), np.array(correct), np.array(folds))


def fit_forests(rows: Rows, lexicon: Lexicon, trust: dict[str, float]) -> Validator:
    classifiers = {
        name: Classifier.fit(groups, rows.table, rows.correct, rows.folds) for name, groups in FEATURE_SETS.items()
    }
    return Validator(lexicon, trust, classifiers, Ensemble())


def fit_ensemble(
    validator: Validator, rows: Rows, readings: Sequence[Reading], texts: Texts, reader: Reader
) -> Validator:
    """Each claim is scored by a forest that never saw its document, or the forest would be trusted too far."""
    schema, names = Schema.builtin(), sorted(texts.labelled)
    corpus = Corpus(readings, link(readings, schema), schema, validator.trust)
    signals, correct = [], []
    for fold in range(FOLDS):
        unseen = validator.classifier.regrown(rows.table[rows.folds != fold], rows.correct[rows.folds != fold])
        inquiry = Inquiry(corpus, [], texts, replace(validator, classifiers={validator.features: unseen}))
        claims = [claim for name in names[fold::FOLDS] for claim in outside_claims(texts.labelled[name], schema)]
        for case in inquiry.run(claims, reader):
            if lead := best_lead(case, validator.ensemble):
                signals.append(lead.signals)
                correct.append(bool(case.claim.correct))
    return replace(validator, ensemble=validator.ensemble.refit(signals, correct, firmness=1))
