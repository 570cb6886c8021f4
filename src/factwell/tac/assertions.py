"""A knowledge base's facts as TAC's slots, each with a filler and provenance."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from factwell.facts import Entity, Evidence, Fact, Mention, Value
from factwell.records import Span
from factwell.schema import Schema
from factwell.schema.names import fold
from factwell.store import Selection
from factwell.tac.citations import justification, tac_date
from factwell.tac.corpus import Corpus, Named, Source
from factwell.tac.provenance import MAX_CHARACTERS, MAX_PASSAGES, Provenance
from factwell.tac.relations import TAC_TYPES, routes
from factwell.tac.slots import SLOTS, STRING


@dataclass(frozen=True, slots=True)
class Assertion:
    subject: Entity
    slot: str
    object: Entity | None
    """None where the filler is a string."""
    filler: Named
    sentence: Provenance
    """One or two passages that state it."""
    names: Provenance
    """Where an end is named, if the sentence has only a pronoun or description."""
    subject_name: Named
    confidence: float
    recency: tuple[bool, str]
    """For a value that changes with time: not said to be former, and the date of its latest document."""

    @property
    def filler_type(self) -> str:
        return TAC_TYPES[self.object.type] if self.object else STRING

    @property
    def provenance(self) -> Provenance:
        """A string's first passage is the string itself."""
        first = () if self.object else (self.filler.passage,)
        return tuple(dict.fromkeys((*first, *self.sentence, *self.names)))[:MAX_PASSAGES]


@cache
def _slots_by_relation() -> dict[str, list[tuple[str, bool]]]:
    """The slots that a relation's facts fill, also by implication, and whether their ends are swapped there."""
    direct: dict[str, list[tuple[str, bool]]] = defaultdict(list)
    for slot, route in routes().items():
        directions = (False, True) if route.relation.symmetric else (route.inverted,)
        direct[route.relation.name] += [(slot, inverted) for inverted in directions]
    return {
        relation.name: direct[relation.name]
        + [(slot, inverted != link.inverted) for link in relation.implies for slot, inverted in direct[link.name]]
        for relation in Schema.builtin()
    }


def all_assertions(corpus: Corpus) -> list[Assertion]:
    """Every slot of every entity. An inverse is there exactly when its base is."""
    # Document by document, so that each is loaded once.
    facts = sorted(corpus.kb.facts(*_slots_by_relation()), key=lambda fact: _citable(fact)[0].document)
    chosen = _choose(assertion for fact in facts for assertion in _assertions(corpus, fact))
    held = {(a.subject.id, a.slot, a.object.id) for a in chosen if a.object}
    return [
        a
        for a in chosen
        if a.object is None or (a.object.id, SLOTS[a.slot].inverse_for(a.filler_type), a.subject.id) in held
    ]


def slot_assertions(corpus: Corpus, entity: Entity, slot: str) -> list[Assertion]:
    """One entity's answers for one slot, the surest first."""
    found: list[Assertion] = []
    for relation, slots in _slots_by_relation().items():
        for swapped in (swapped for name, swapped in slots if name == slot):
            subject, filler = (None, entity.id) if swapped else (entity.id, None)
            for fact in corpus.kb.store.facts.select(Selection(subject=subject, object=filler, relations=[relation])):
                found += filter(None, [_assertion(corpus, fact, slot, swapped)])
    return _choose(found)


def _choose(assertions: Iterable[Assertion]) -> list[Assertion]:
    """No answer twice, and one value in a single-valued slot."""
    best: dict[tuple[str, str, str], Assertion] = {}
    for a in sorted(assertions, key=lambda a: (a.recency, a.confidence), reverse=True):
        answer = "" if SLOTS[a.slot].single else a.object.id if a.object else fold(a.filler.text)
        best.setdefault((a.subject.id, a.slot, answer), a)
    return sorted(best.values(), key=lambda a: (a.subject.id, a.slot, -a.confidence, a.filler))


def _assertions(corpus: Corpus, fact: Fact) -> Iterator[Assertion]:
    return filter(None, (_assertion(corpus, fact, *slot) for slot in _slots_by_relation()[fact.relation]))


def _assertion(corpus: Corpus, fact: Fact, name: str, swapped: bool) -> Assertion | None:
    """None where the types don't fit the slot, or no evidence can be cited within the limits."""
    slot, route = SLOTS[name], routes()[name]
    subject, end = (fact.object, fact.subject) if swapped else (fact.subject, fact.object)
    if not isinstance(subject, Entity) or TAC_TYPES[subject.type] != slot.subject or subject == end:
        return None
    filler = end if isinstance(end, Entity) and slot.fillers != (STRING,) else None
    place = subject if route.inverted else filler
    if (filler and TAC_TYPES[filler.type] not in slot.fillers) or (route.level and place and place.type != route.level):
        return None
    recency = False, ""
    if slot.single and route.relation.changes:
        recency = max((evidence.qualifier != "former", evidence.date or "") for evidence in fact.evidence)

    for evidence in _citable(fact):
        if (source := corpus.source(evidence.document)) is None:
            continue
        ours, theirs = (evidence.object, evidence.subject) if swapped else (evidence.subject, evidence.object)
        subject_name = source.canonical.get(subject.id)
        named = source.canonical.get(filler.id) if filler else _string(source, theirs, end, route.relation.value)
        if subject_name and named:
            sentence = tuple(map(source.passage, justification(source.text, evidence)))
            antecedents = [_antecedent(source, subject, ours, evidence), _antecedent(source, filler, theirs, evidence)]
            names = tuple(source.passage(span) for span in antecedents if span)
            return Assertion(subject, name, filler, named, sentence, names, subject_name, fact.confidence, recency)
    return None


def _citable(fact: Fact) -> list[Evidence]:
    """Assessors want the names themselves, so a sentence that has them is cited before one with pronouns."""
    return sorted(fact.evidence, key=lambda evidence: 0.1 * _unnamed(evidence) - evidence.confidence)


def _unnamed(evidence: Evidence) -> int:
    """How many of its ends the sentence gives by a pronoun or description, or not at all."""
    return sum(
        not evidence.start <= end.start < evidence.end or fold(end.text) not in fold(end.name)
        for end in (evidence.subject, evidence.object)
        if end.name
    )


def _string(source: Source, mention: Mention, end: Entity | Value, value_type: str | None) -> Named | None:
    """TAC wants a string as the document has it, except a date."""
    span = Span(mention.start, mention.end)
    if isinstance(end, Entity) and span not in source.mentions.get(end.id, ()):
        return source.canonical.get(end.id)
    named = source.named(span)
    text = tac_date(end) if isinstance(end, Value) and value_type == "date" else named.text
    return named._replace(text=text) if text and named.passage.length <= MAX_CHARACTERS else None


def _antecedent(source: Source, entity: Entity | None, mention: Mention, evidence: Evidence) -> Span | None:
    """The nearest name before a mention, unless the mention is itself a name in the sentence."""
    names = source.mentions.get(entity.id, []) if entity else []
    if (mention.start, mention.end) in names and evidence.start <= mention.start < evidence.end:
        return None
    return min(names, key=lambda name: (name.start > mention.start, abs(name.start - mention.start)), default=None)
