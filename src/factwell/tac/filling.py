"""Slot filling: queries answered from a knowledge base."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from factwell.facts import Entity
from factwell.knowledge_base import KnowledgeBase
from factwell.records import Span
from factwell.schema.names import fold
from factwell.tac.assertions import Assertion, slot_assertions
from factwell.tac.corpus import Corpus
from factwell.tac.queries import Query
from factwell.tac.relations import filler_kind
from factwell.tac.responses import Layout, Response, Run, check_run_id
from factwell.tac.slots import SLOTS

_TROUBLES = {
    "absent": "entry points are in documents that the knowledge base lacks, and were looked up by name",
    "misplaced": "entry points' offsets don't hold their names, and were looked up by name; "
    "offsets must count from the '<' of <DOC>, in files with their original line ends",
    "unknown": "entry points match no entity, and have no answers",
}


@dataclass(frozen=True, slots=True)
class Entry:
    entity: Entity | None
    trouble: str | None = None


def enter(corpus: Corpus, query: Query) -> Entry:
    """The entity that a query is about."""
    source, trouble, entity = corpus.holder(query.entry), None, None
    if source is None:
        trouble = "absent"
    elif not _same_name(source.named(Span(query.entry.begin, query.entry.end + 1)).text, query.name):
        trouble = "misplaced"
    else:
        entity = corpus.entity_at(query.entry, query.type)
    return Entry(entity or corpus.entity_named(query.name, query.type, query.entry), trouble)


def _same_name(written: str, name: str) -> bool:
    """The text is blank within a quoted post, and LDC's offsets are sometimes a character or a word out."""
    return not written or not set(fold(written).split()).isdisjoint(fold(name).split())


def fill(kb: KnowledgeBase, queries: Iterable[Query], run_id: str = "factwell") -> Run:
    """Answer both hops of each query, in the layout of its year."""
    check_run_id(run_id)
    responses: list[Response] = []
    troubles: Counter[str | None] = Counter()
    with kb.store.database.snapshot():
        corpus = Corpus(kb)
        for query in queries:
            entry = enter(corpus, query)
            troubles.update([entry.trouble, None if entry.entity else "unknown"])
            responses += _answer(corpus, query, entry.entity, run_id)
    warnings = [f"{troubles[name]:,} {words}." for name, words in _TROUBLES.items() if troubles[name]]
    return Run(tuple(responses), tuple(warnings))


def _answer(corpus: Corpus, query: Query, entity: Entity | None, run_id: str) -> Iterator[Response]:
    for slot in query.slots:
        answers = slot_assertions(corpus, entity, slot) if entity else []
        if filler_kind(slot) == "name":
            answers = _other_names(answers, query.name)
        if not answers and not query.cold_start:
            yield Response(query.id, slot, run_id)
        for answer in answers:
            parent = _response(answer, query.id, query.layout, run_id)
            yield parent
            if answer.object and query.next_slot and SLOTS[query.next_slot].subject == answer.filler_type:
                children = slot_assertions(corpus, answer.object, query.next_slot)
                if filler_kind(query.next_slot) == "name":
                    children = _other_names(children, parent.filler)
                yield from (_response(child, parent.child, query.layout, run_id) for child in children)


def _other_names(answers: list[Assertion], asked: str) -> list[Assertion]:
    """Asked by its alias, an entity's alternate name is its own."""
    turned = (replace(a, filler=a.subject_name) if fold(a.filler.text) == fold(asked) else a for a in answers)
    return list({fold(a.filler.text): a for a in turned if fold(a.filler.text) != fold(asked)}.values())


def _response(answer: Assertion, query: str, layout: Layout, run_id: str) -> Response:
    text, passage = answer.filler
    response = Response(query, answer.slot, run_id, text, answer.provenance, (passage,), answer.confidence, layout)
    if layout is Layout.SF2013:
        return replace(response, provenance=answer.sentence, subject_provenance=(answer.subject_name.passage,))
    return replace(response, filler_type=answer.filler_type if layout is Layout.COLD_START else "")
