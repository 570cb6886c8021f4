"""Measure factwell on labelled documents, from their bare text to accepted facts."""

import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from factwell.building.report import Progress, no_progress
from factwell.documents.dates import DateError, parse_date
from factwell.errors import InputError
from factwell.facts import Entity, Fact, Mention, Value
from factwell.knowledge_base import KnowledgeBase
from factwell.labelled import LabelledDocument, LabelledEnd, read_labelled
from factwell.records import Document
from factwell.schema import Schema

Triple = tuple[str, str, str]


@dataclass(frozen=True, slots=True)
class Score:
    right: int
    found: int
    labelled: int

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.labelled, 1)


@dataclass(frozen=True, slots=True)
class Evaluation:
    overall: Score
    relations: dict[str, Score]
    genres: dict[str, Score]


def evaluate(
    labelled: str | os.PathLike[str],
    models: Iterable[str | os.PathLike[str]] = (),
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Build the texts of a labelled file into a temporary knowledge base, and score its facts."""
    documents = list(read_labelled(Path(labelled)))
    if not documents:
        raise InputError(Path(labelled), "it holds no documents")
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder) / "evaluation.db") as base:
        base.build(models=models)
        schema = base.schema
        for document in documents:
            for fault in _faults(document, schema):
                raise InputError(Path(labelled), f"{document.id}: {fault}")
        texts = [Document(d.id, d.text, date=d.date) for d in documents]
        for problem in base.build(texts, workers=workers, progress=progress).problems:
            raise InputError(Path(labelled), str(problem))
        return score_facts(documents, base.facts(), schema)


def _faults(document: LabelledDocument, schema: Schema) -> Iterator[str]:
    """What would lower the score through no fault of the reader."""
    for name in sorted({*(fact.relation for fact in document.facts), *(document.judged or ())} - {*schema.names}):
        yield f"unknown relation {name!r}; if it is a learnt one, give its --model"
    for fact in document.facts:
        if fact.relation in schema and (fact.object.entity is None) != bool(schema[fact.relation].value):
            wanted = "the `text` of a value" if schema[fact.relation].value else "an `entity`"
            yield f"the object of {fact.relation} must be {wanted}"
    try:
        parse_date(document.date or "")
    except DateError as error:
        yield str(error)


def score_facts(documents: Sequence[LabelledDocument], facts: Iterable[Fact], schema: Schema) -> Evaluation:
    """A fact counts once in each document that it cites, and each labelled fact can be found once."""
    cited: defaultdict[str, list[tuple[Fact, Mention, Mention]]] = defaultdict(list)
    for fact in facts:
        for evidence in fact.evidence:
            cited[evidence.document].append((fact, evidence.subject, evidence.object))
    counts: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for document in documents:
        for outcome, relation in _outcomes(document, cited[document.id], schema):
            if document.judged is None or relation in document.judged:
                counts[outcome].update([("all", ""), ("relation", relation), ("genre", document.genre or "")])

    def score(group: tuple[str, str]) -> Score:
        right = counts["right"][group]
        return Score(right, right + counts["wrong"][group], right + counts["missed"][group])

    def scores(kind: str) -> dict[str, Score]:
        found = {
            name: score((kind, name)) for count in list(counts.values()) for k, name in count if k == kind and name
        }
        return dict(sorted(found.items(), key=lambda item: (-item[1].labelled, item[0])))

    return Evaluation(score(("all", "")), scores("relation"), scores("genre"))


def _outcomes(
    document: LabelledDocument, cited: Sequence[tuple[Fact, Mention, Mention]], schema: Schema
) -> Iterator[tuple[str, str]]:
    owners = {_plain(name): e.id for e in document.entities for name in (e.identity or e.names[0], *e.names)}

    def labelled_end(end: LabelledEnd) -> str:
        return f"value {_plain(end.text)}" if end.entity is None else f"entity {end.entity}"

    def found_end(end: Entity | Value, mention: Mention) -> str:
        if isinstance(end, Value):
            return f"value {_plain(mention.text)}"
        return f"entity {owners.get(_plain(mention.name or ''), '')}"

    def identity(end: Entity | Value, mention: Mention) -> str:
        return f"{end.id} {found_end(end, mention)}" if isinstance(end, Entity) else end.value

    left = {
        triple
        for fact in document.facts
        for triple in _entailed(labelled_end(fact.subject), fact.relation, labelled_end(fact.object), schema)
    }
    # One value may be written in several ways, each of which may have been labelled.
    spellings: defaultdict[Triple, set[Triple]] = defaultdict(set)
    for fact, subject, filler in cited:
        ours = _entailed(identity(fact.subject, subject), fact.relation, identity(fact.object, filler), schema)
        written = _entailed(found_end(fact.subject, subject), fact.relation, found_end(fact.object, filler), schema)
        for key, triple in zip(ours, written, strict=True):
            spellings[key].add(triple)
    for (_, relation, _), triples in spellings.items():
        yield "right" if triples & left else "wrong", relation
        left -= triples
    yield from (("missed", relation) for _, relation, _ in left)


def _entailed(subject: str, name: str, filler: str, schema: Schema) -> Iterator[Triple]:
    relation = schema[name]
    yield (min(subject, filler), name, max(subject, filler)) if relation.symmetric else (subject, name, filler)
    for link in relation.implies:
        yield (filler, link.name, subject) if link.inverted else (subject, link.name, filler)


def _plain(text: str) -> str:
    words = re.findall(r"\w+", text.casefold().removesuffix("'s").removesuffix("’s"))
    return "".join(words[1:] if words[:1] == ["the"] else words)
