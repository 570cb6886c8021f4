"""Turn a labelled document into what one training pass needs, varied a little each time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from tokenizers import Tokenizer

from factwell.labelled import LabelledDocument, LabelledEnd
from factwell.reading.candidates import REFERENCE
from factwell.reading.pieces import MASK, Case, Pieces, join_window, split_pieces
from factwell.records import ENTITY_TYPES, Span
from factwell.schema import Schema
from factwell.training.encoder import POSITIONS

MASKED_CAPITALS = 0.08
# Sentences without facts teach least for their cost, so most are left out of each pass.
KEEP_WITH_NAMES, KEEP_WITHOUT_NAMES = 0.55, 0.25
KEEP_TITLE = 0.8
ALL_UPPER, ALL_LOWER = 0.03, 0.01
SHORT_DOCUMENT = 120


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    sentences: Sequence[Pieces]
    keep: Sequence[float]
    """The chance that each sentence is in a pass."""
    kinds: dict[Span, int]
    """The type of each name, or REFERENCE."""
    entities: dict[Span, str]
    values: frozenset[Span]
    facts: frozenset[tuple[Span, Span, int]]
    stated: frozenset[tuple[str | Span, str | Span, int]]
    """The same facts between entities: another pair of their mentions is neither right nor wrong."""

    @property
    def expected_pieces(self) -> float:
        return sum(len(sentence) * keep for sentence, keep in zip(self.sentences, self.keep, strict=True))


def relation_names(schema: Schema) -> list[str]:
    """The order of the network's outputs."""
    return sorted(relation.name for relation in schema)


def make_example(document: LabelledDocument, tokenizer: Tokenizer, schema: Schema) -> Example:
    numbers = {name: number for number, name in enumerate(relation_names(schema))}
    types = {entity.id: ENTITY_TYPES.index(entity.type) for entity in document.entities}
    names = {entity.id: entity.names for entity in document.entities}
    entities = {span: entity.id for entity in document.entities for span in entity.mentions}
    kinds = {span: types[entity] for span, entity in entities.items()}
    values, facts, stated = set(), set(), set()

    def add(subject: LabelledEnd, relation: str, filler: LabelledEnd) -> None:
        assert subject.span and filler.span, "training needs the offsets of both ends"
        facts.add((subject.span, filler.span, numbers[relation]))
        stated.add((subject.entity or subject.span, filler.entity or filler.span, numbers[relation]))

    for fact in document.facts:
        add(fact.subject, fact.relation, fact.object)
        if schema[fact.relation].symmetric:
            add(fact.object, fact.relation, fact.subject)
        for implied, inverted in schema[fact.relation].implies:
            subject, filler = (fact.object, fact.subject) if inverted else (fact.subject, fact.object)
            add(subject, implied, filler)
        for end in (fact.subject, fact.object):
            if end.span and end.entity is None:
                values.add(end.span)
            elif end.span and end.entity:
                kinds.setdefault(end.span, types[end.entity] if end.text in names[end.entity] else REFERENCE)
                entities[end.span] = end.entity
    sentences = split_pieces(document.text, tokenizer)
    ends = {span for subject, filler, _ in facts for span in (subject, filler)}
    in_facts = {entities.get(span) for span in ends}
    fullest = {
        max(entity.mentions, key=lambda span: span.end - span.start)
        for entity in document.entities
        if entity.mentions and entity.id in in_facts
    }
    keep = [_chance(sentence.span, ends | fullest, set(kinds)) for sentence in sentences]
    if sum(map(len, sentences)) < SHORT_DOCUMENT:
        keep = [1.0] * len(sentences)
    if len(sentences) > 1 and document.text.startswith("\n", sentences[0].span.end):
        keep[0] = KEEP_TITLE
    return Example(
        document.text, sentences, keep, kinds, entities, frozenset(values), frozenset(facts), frozenset(stated)
    )


def _chance(sentence: Span, needed: set[Span], named: set[Span]) -> float:
    def holds(spans: set[Span]) -> bool:
        return any(sentence.start <= span.start < sentence.end for span in spans)

    return 1.0 if holds(needed) else KEEP_WITH_NAMES if holds(named) else KEEP_WITHOUT_NAMES


def draw_window(example: Example, random: np.random.Generator) -> Pieces:
    chosen = [s for s, keep in zip(example.sentences, example.keep, strict=True) if random.random() < keep]
    chosen = chosen or list(example.sentences[:1])
    while sum(map(len, chosen)) > POSITIONS - 2:
        del chosen[random.integers(1, len(chosen))]
    window = join_window(chosen)
    capitalised = (window.cases == Case.CAPITAL) | (window.cases == Case.UPPER)
    ids = np.where(capitalised & (random.random(len(window)) < MASKED_CAPITALS), MASK, window.ids)
    cases, draw = window.cases, random.random()
    if draw < ALL_UPPER + ALL_LOWER:
        cases = np.where(capitalised | (cases == Case.LOWER), Case.UPPER if draw < ALL_UPPER else Case.LOWER, cases)
    return replace(window, ids=ids, cases=cases)
