"""Assessed examples made from labelled sentences: each labelled fact, and the other pairs beside it as wrong ones."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from factwell.labelled import LabelledDocument, LabelledEnd
from factwell.reading.sentences import split_sentences
from factwell.reading.syntax import parse
from factwell.reading.wording import wording
from factwell.records import Span, Wording
from factwell.schema import Relation, Schema
from factwell.validation.language import Lexicon
from factwell.validation.outside.claims import OutsideClaim

_RECURRING = ("title", "phrase", "religion")
"""The value types whose values recur from one document to the next."""
_MOST_PAIRS = 60
"""Of one sentence, beside those that are labelled."""


class End(NamedTuple):
    span: Span
    key: str
    """An entity's id, or a value as written."""
    kind: str
    """An entity type or a value type."""


class Example(NamedTuple):
    sentence: Span
    subject: End
    relation: str
    object: End
    correct: bool


def learn_lexicon(documents: Sequence[LabelledDocument], schema: Schema) -> Lexicon:
    facts = (fact for document in documents for fact in document.facts)
    fillers = ((fact.relation, fact.object.text) for fact in facts if schema[fact.relation].value in _RECURRING)
    return Lexicon.learn(_worded_examples(documents, schema)).with_fillers(fillers)


def _worded_examples(documents: Iterable[LabelledDocument], schema: Schema) -> Iterator[tuple[str, Wording, bool]]:
    for document in documents:
        examples = list(_examples(document, schema))
        parses = parse([document.text[slice(*example.sentence)] for example in examples])
        known: dict[tuple[Span, Span], Wording] = {}
        for example, parsed in zip(examples, parses, strict=True):
            spans, start = (example.subject.span, example.object.span), example.sentence.start
            if spans not in known:
                subject, filler = (Span(span.start - start, span.end - start) for span in spans)
                known[spans] = wording(parsed, subject, filler)
            yield example.relation, known[spans], example.correct


def outside_claims(document: LabelledDocument, schema: Schema) -> list[OutsideClaim]:
    """Its facts, and as many near misses: a fact with its relation or one end exchanged within the sentence."""
    names = {entity.id: max(entity.names, key=len) for entity in document.entities}
    examples = list(_examples(document, schema))
    facts = [example for example in examples if example.correct]

    def claim(example: Example) -> OutsideClaim:
        subject, filler = (
            names[end.key] if end.kind.isupper() else end.key for end in (example.subject, example.object)
        )
        return OutsideClaim(subject, example.relation, filler, document=document.id, correct=example.correct)

    chance, misses = random.Random(document.id), []
    for fact in facts:
        near = [e for e in examples if not e.correct and sum(a != b for a, b in zip(e[:4], fact[:4], strict=True)) == 1]
        misses += chance.sample(near, min(len(near), 1))
    return list(dict.fromkeys(map(claim, [*facts, *misses])))


def _examples(document: LabelledDocument, schema: Schema) -> Iterator[Example]:
    types = {entity.id: entity.type for entity in document.entities}

    def end(labelled: LabelledEnd, relation: Relation) -> End:
        kind = types[labelled.entity] if labelled.entity else relation.value or ""
        return End(labelled.span or Span(-1, -1), labelled.entity or labelled.text, kind)

    stated: set[tuple[End, str, End]] = set()
    for fact in document.facts:
        relation = schema[fact.relation]
        subject, filler = end(fact.subject, relation), end(fact.object, relation)
        links = [(relation.name, False), (relation.name, relation.symmetric), *relation.implies]
        stated.update((filler, name, subject) if inverted else (subject, name, filler) for name, inverted in links)
    true = {(subject.key, name, filler.key) for subject, name, filler in stated}
    labelled = {(subject, filler) for subject, _, filler in stated}
    ends = {End(span, entity.id, entity.type) for entity in document.entities for span in entity.mentions}
    ends.update(each for pair in labelled for each in pair)
    for sentence in split_sentences(document.text):
        here = sorted(each for each in ends if sentence.start <= each.span.start and each.span.end <= sentence.end)
        pairs = [(a, b) for a in here for b in here if a.key != b.key and a.kind.isupper()]
        others = sorted(set(pairs) - labelled, key=lambda pair: (abs(pair[0].span.start - pair[1].span.start), pair))
        chosen = [pair for pair in pairs if pair in labelled]
        for subject, filler in [*chosen, *others[:_MOST_PAIRS]] if chosen else ():
            for relation in schema:
                if subject.kind in relation.subject and filler.kind in (relation.value, *relation.object):
                    correct = (subject, relation.name, filler) in stated
                    # A pair that is labelled on other mentions is neither right nor wrong here.
                    if correct or (subject.key, relation.name, filler.key) not in true:
                        yield Example(sentence, subject, relation.name, filler, correct)
