"""Questions about an entity: who is meant by a name, what is known of them, and where relations lead."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from math import prod

from factwell.errors import NotFoundError, SchemaError
from factwell.facts import PROFESSION, Entity, Fact, Status, Value
from factwell.schema import Schema, places
from factwell.schema.names import fold
from factwell.store import Selection, Store
from factwell.store.browsing import Filter

MOST_PARTIAL_MATCHES = 20
_HONORIFICS = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir", "dame"}


@dataclass(frozen=True, slots=True)
class Step:
    """A fact, as seen from one of its ends."""

    relation: str
    """The fact's relation, or the inverse or implied one that was followed."""
    target: Entity | Value
    fact: Fact


@dataclass(frozen=True, slots=True)
class Card:
    entity: Entity
    steps: tuple[Step, ...]
    """Its accepted facts and their conflicts: first its own, in the schema's order, then those that point at it."""
    unlisted: Mapping[str, int]
    """For each relation, how many more facts point at it than were asked for."""

    @property
    def summary(self) -> str:
        """A few words that tell it from its namesakes."""
        telling = (PROFESSION, "title", "employer", "leader_of", "date_of_birth", "headquarters", "parent_organization")
        best = {step.relation: str(step.target) for step in reversed(self.steps) if step.fact.accepted}
        if PROFESSION in best:
            best.pop("title", None)
        if "date_of_birth" in best:
            best["date_of_birth"] = f"born {best['date_of_birth']}"
        return ", ".join([best[relation] for relation in telling if relation in best][:3])


@dataclass(frozen=True, slots=True)
class Answer:
    entity: Entity
    """The one that was asked about."""
    steps: tuple[Step, ...]

    @property
    def target(self) -> Entity | Value:
        return self.steps[-1].target

    @property
    def confidence(self) -> float:
        return prod(step.fact.confidence for step in self.steps)


def find(store: Store, name: str) -> list[Entity]:
    """Those with this name or alias, else the one with this id, else those whose names hold all its words."""
    key = fold(name)
    by_id = store.entities.get(name)
    named = store.entities.named(key) or store.entities.named(key.removeprefix("the "))
    # An id spells a name, and typed in lower case with spaces it means all who bear that name.
    if by_id and ("-" in name or not named):
        return [by_id]
    if not named and (country := places.country_of(name)):
        named = store.entities.named(fold(country))
    return named or store.entities.search(key, MOST_PARTIAL_MATCHES) or _without_title(store, key.split())


def _without_title(store: Store, words: Sequence[str]) -> list[Entity]:
    """Those meant by "Dr Vole", or by "Senator Ames" if they hold that title."""

    def forms_of_address(entity: Entity) -> set[str]:
        titles = store.facts.select(Selection(subject=entity.id, relations=["title"]))
        return _HONORIFICS.union(*(fold(fact.evidence[0].object.text + f" {fact.object}").split() for fact in titles))

    for count in range(1, min(len(words), 4)):
        named = store.entities.named(" ".join(words[count:]))
        if found := [e for e in named if e.type == "PER" and forms_of_address(e).issuperset(words[:count])]:
            return found
    return []


def suggest(store: Store, name: str, limit: int) -> list[Entity]:
    from rapidfuzz import fuzz, process

    key = fold(name)
    keys = store.entities.keys(len(key) // 2, len(key) * 3 // 2 + 2)
    near = process.extract(key, keys, scorer=fuzz.ratio, limit=limit, score_cutoff=70)
    found = [entity for match, _, _ in near for entity in store.entities.named(match)]
    return list(dict.fromkeys([*found, *store.entities.search(key, limit, prefix=True)]))[:limit]


def require(store: Store, name: str) -> list[Entity]:
    if found := find(store, name):
        return found
    near = " or ".join(dict.fromkeys(entity.name for entity in suggest(store, name, 4)))
    raise NotFoundError(f"Nothing here is called {name!r}." + (f" Did you mean {near}?" if near else ""))


def card(store: Store, schema: Schema, entity: Entity, most: int | None = None) -> Card:
    statuses: tuple[Status, ...] = ("accepted", "conflict")
    steps = [Step(f.relation, f.object, f) for f in store.facts.select(Selection(subject=entity.id, statuses=statuses))]
    # An alias that became the entity's name says nothing.
    steps = [step for step in steps if step.relation != "alias" or fold(str(step.target)) != fold(entity.name)]
    incoming, unlisted = Filter(entity.id, "object"), Counter[str]()
    for relation, count in store.browsing.count(incoming).items():
        selections = [Selection(object=entity.id, relations=[relation])]
        if most is not None and count > most:
            ids = store.browsing.fact_ids(replace(incoming, relations=[relation]), "prominence", most)
            selections = [Selection(id=fact_id) for fact_id in ids]
            unlisted[_backwards(schema, relation)] += count - most
        facts = (fact for selection in selections for fact in store.facts.select(selection))
        steps += (Step(_backwards(schema, relation), fact.subject, fact) for fact in facts)
    order = {name: index for index, name in enumerate((PROFESSION, *schema.names))}
    steps.sort(key=lambda step: (order.get(step.relation, len(order)), step.relation, *_rank(step)))
    return Card(entity, tuple(steps), dict(unlisted))


def step_from(schema: Schema, entity_id: str, fact: Fact) -> Step:
    """A fact as seen from either of its ends."""
    if fact.subject.id == entity_id:
        return Step(fact.relation, fact.object, fact)
    return Step(_backwards(schema, fact.relation), fact.subject, fact)


def follow(store: Store, schema: Schema, entities: Sequence[Entity], wordings: Sequence[str]) -> list[Answer]:
    hops = [_meanings(schema, words) for words in wordings]
    answers = [Answer(entity, ()) for entity in entities]
    for meanings in hops:
        answers = [
            Answer(answer.entity, (*answer.steps, step))
            for answer in answers
            if isinstance(start := answer.target if answer.steps else answer.entity, Entity)
            for step in _steps(store, schema, start, meanings)
        ]
    return answers


def is_relation(schema: Schema, words: str) -> bool:
    return fold(words) in (PROFESSION, f"{PROFESSION}s") or bool(schema.resolve_all(words))


def _meanings(schema: Schema, words: str) -> list[tuple[str, bool]]:
    if fold(words) in (PROFESSION, f"{PROFESSION}s"):
        return [(PROFESSION, False)]
    if found := schema.resolve_all(words):
        return [(relation.name, inverted) for relation, inverted in found]
    known = [PROFESSION, *schema.names, *(relation.inverse for relation in schema if relation.inverse)]
    near = " or ".join(get_close_matches(words.lower(), known))
    advice = f"Did you mean {near}?" if near else "`factwell relations` lists them."
    raise SchemaError(f"There is no relation {words!r}. {advice}")


def _steps(store: Store, schema: Schema, entity: Entity, meanings: Sequence[tuple[str, bool]]) -> list[Step]:
    def fits(name: str, inverted: bool) -> bool:
        return name == PROFESSION or entity.type in (schema[name].object if inverted else schema[name].subject)

    # "Lyon, born in" can only mean the people born there, so words that don't fit are turned round.
    fitting = [meaning for meaning in meanings if fits(*meaning)]
    fitting = fitting or [(name, not inverted) for name, inverted in meanings if fits(name, not inverted)]
    steps = (step for name, inverted in fitting for step in _follow_one(store, schema, entity, name, inverted))
    return _best_for_each_target(steps)


def _follow_one(store: Store, schema: Schema, entity: Entity, name: str, inverted: bool) -> Iterator[Step]:
    routes = [(name, inverted)]
    if name in schema and schema[name].symmetric:
        routes.append((name, not inverted))
    routes += [
        (other.name, link.inverted != inverted) for other in schema for link in other.implies if link.name == name
    ]
    label = _backwards(schema, name) if inverted else name
    for relation, backwards in routes:
        subject, filler = (None, entity.id) if backwards else (entity.id, None)
        for fact in store.facts.select(Selection(subject=subject, object=filler, relations=[relation])):
            yield Step(label, fact.subject if backwards else fact.object, fact)


def _best_for_each_target(steps: Iterable[Step]) -> list[Step]:
    best: dict[Entity | Value, Step] = {}
    for step in sorted(steps, key=_rank):
        best.setdefault(step.target, step)
    return list(best.values())


def _backwards(schema: Schema, name: str) -> str:
    relation = schema.get(name)
    return name if relation and relation.symmetric else (relation and relation.inverse) or f"{name}_of"


def _rank(step: Step) -> tuple[bool, float, int, float, str]:
    fact = step.fact
    relevance = (fact.relevance or 0) if step.target is fact.object else 0
    return not fact.accepted, -relevance, -min(len(fact.evidence), 10), -fact.confidence, fact.id
