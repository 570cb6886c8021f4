"""Entities: search, a profile, its neighbourhood, and pairs that may be one."""

from collections import defaultdict
from collections.abc import Collection
from itertools import chain, islice, zip_longest
from typing import Literal

from factwell.answers import step_from
from factwell.facts import PROFESSION, Entity, Status
from factwell.ranking import explain_relevance
from factwell.records import PLACE_TYPES
from factwell.schema.names import fold
from factwell.store import Selection
from factwell.store.browsing import Filter
from factwell.web.records import Candidate, Edge, Group, Hit, Neighbourhood, Page, Pair, Profile, Ranked, Reason
from factwell.web.views import documents
from factwell.web.views.facts import FactViews, ref

_IN_A_GROUP, _IN_A_LONG_PAGE = 5, 3
_LONG_PAGE = 150
_RANKED, _NAMESAKES, _DOCUMENTS, _REJECTED, _TELLING_FACTS = 6, 5, 6, 20, 7
_BELIEVABLE: tuple[Status, ...] = ("accepted", "conflict")
_TELLING = {
    "PER": {PROFESSION: "{}", "title": "{}", "employer": "{}", "date_of_birth": "born {:.4}"},
    "ORG": {"headquarters": "based in {}", "parent_organization": "part of {}", "date_founded": "founded {:.4}"},
}


def search(views: FactViews, words: str, limit: int) -> list[Hit]:
    """Whole names and names that start so, the best known first; failing those, near spellings."""
    key, entities = fold(words), views.store.entities
    whole = views.base.find(words)[:limit] if key else []
    exact = {entity.id for entity in entities.named(key)}
    found = list(dict.fromkeys([*whole, *entities.search(key, limit, prefix=True)]))
    # A stray one-off that is spelled just so shouldn't hide the well-known name that is being typed.
    found.sort(key=lambda entity: -entity.documents * (10 if entity.id in exact or whole == [entity] else 1))
    return [hit(views, entity) for entity in found[:limit] or (views.base.suggest(words, limit) if key else [])]


def picked(views: FactViews, entity_id: str, words: str) -> Entity | None:
    """By id, or else the best match of words that are nobody's name. None where they are, and may mean several."""
    if not entity_id and not views.base.find(words):
        entity_id = next((hit.id for hit in search(views, words, 1)), "")
    return views.store.entities.get(entity_id)


def best_known(views: FactViews, types: Collection[str], limit: int, offset: int = 0) -> Page[Hit]:
    hits = [hit(views, views.base.entity(each)) for each in views.store.browsing.best_known(types, limit, offset)]
    total = sum(count for kind, count in views.store.count_entities().items() if kind in types)
    return Page(hits, total, offset, limit)


def hit(views: FactViews, entity: Entity) -> Hit:
    telling = _TELLING.get(entity.type, {})
    best = views.store.browsing.best_values(entity.id, telling) if telling else {}
    best = {name: text for name, text in best.items() if not name.startswith("date_") or text[:4].isdecimal()}
    if PROFESSION in best:
        best.pop("title", None)
    summary = ", ".join([form.format(best[relation]) for relation, form in telling.items() if relation in best][:3])
    return Hit(entity.id, entity.name, entity.type, entity.documents, summary)


def profile(views: FactViews, entity: Entity) -> Profile:
    store, names = views.store, views.schema.names
    counts = {side: store.browsing.count(Filter(entity.id, side, names, _BELIEVABLE)) for side in ("subject", "object")}
    total = sum(sum(each.values()) for each in counts.values())
    shown = _IN_A_GROUP if total <= _LONG_PAGE else _IN_A_LONG_PAGE
    groups = []

    def add(relation: str, side: Literal["subject", "object"] | None, size: int) -> None:
        # The last one is shown rather than a link to "1 more".
        limit = size if size == shown + 1 or (side == "subject" and views.schema[relation].single) else shown
        ids = store.browsing.fact_ids(Filter(entity.id, side, [relation], _BELIEVABLE), "prominence", min(limit, 20))
        if facts := list(views.load(ids)):
            label = step_from(views.schema, entity.id, facts[0]).relation
            groups.append(Group(label, relation, side, size, [views.record(f, f.evidence[:3]) for f in facts]))

    # What one leads is an employer, so it stands with the others.
    implying = {link.name: relation.name for relation in views.schema for link in relation.implies if link.inverted}
    for relation in views.schema:
        if (fuller := implying.get(relation.name, "")) in counts["object"]:
            add(fuller, "object", counts["object"].pop(fuller))
        own, incoming = (counts[side].get(relation.name, 0) for side in ("subject", "object"))
        if relation.symmetric and own + incoming:
            add(relation.name, None, own + incoming)
        elif own:
            add(relation.name, "subject", own)
    for name, size in counts["object"].items():
        if not views.schema[name].symmetric:
            add(name, "object", size)
    if entity.type in PLACE_TYPES:  # nearly all that is known of a place points at it
        groups.sort(key=lambda group: -group.total)
    ranked = _ranked(views, entity) if entity.type == "PER" else {}
    namesakes = (other for other in store.entities.named(fold(entity.name)) if other.id != entity.id)
    return Profile(
        entity=entity,
        summary=hit(views, entity).summary,
        facts=total,
        professions=ranked.get(PROFESSION, []),
        nationalities=ranked.get("nationality", []),
        groups=groups,
        doubtful=sum(store.browsing.count(Filter(entity.id, None, names, ["doubtful"])).values()),
        rejected=views.select(Filter(entity.id, None, names, ["rejected"]), "subject", _REJECTED),
        namesakes=[hit(views, other) for other in islice(namesakes, _NAMESAKES)],
        documents=documents.listing(views, entity.id, "", _DOCUMENTS, 0).items,
    )


def _ranked(views: FactViews, person: Entity) -> dict[str, list[Ranked]]:
    facts = list(views.store.facts.select(Selection(subject=person.id, relations=[PROFESSION, "nationality"])))
    reasons = explain_relevance(facts, views.schema)
    ranked: dict[str, list[Ranked]] = defaultdict(list)
    for fact in facts:
        if fact.relevance is not None and len(ranked[fact.relation]) < _RANKED:
            country = fact.object.id if isinstance(fact.object, Entity) else None
            why = [Reason(*reason) for reason in reasons.get(fact.id, ())]
            ranked[fact.relation].append(Ranked(str(fact.object), country, fact.id, fact.relevance, why))
    return ranked


def neighbourhood(views: FactViews, entity: Entity, limit: int, shown: Collection[str]) -> Neighbourhood:
    """Up to `limit` neighbours that aren't `shown` yet, and the facts among them all. Relations take turns."""
    by_relation = defaultdict(list)
    for relation, other in views.store.browsing.neighbours(entity.id):
        by_relation[relation].append(other)
    others = [other for other in dict.fromkeys(chain(*zip_longest(*by_relation.values()))) if other]
    ids = [entity.id, *islice((other for other in others if other not in shown), limit)]
    edges = [
        Edge(fact, subject, relation, views.wording(relation), filler, confidence)
        for fact, subject, relation, filler, confidence in views.store.browsing.ties_among({*ids, *shown})
    ]
    return Neighbourhood([ref(views.base.entity(each)) for each in ids], edges, len(others))


def pair(views: FactViews, first: Entity, second: Entity) -> Pair:
    def candidate(entity: Entity) -> Candidate:
        facts = views.select(Filter(entity.id, None, views.schema.names), "confidence", _TELLING_FACTS, quotes=1)
        order = views.schema.names.index
        facts.sort(key=lambda fact: (fact.subject.id != entity.id, order(fact.relation)))
        return Candidate(hit(views, entity), facts, documents.namings(views, entity, 2, 0).items)

    return Pair(candidate(first), candidate(second))


def pairs(views: FactViews, limit: int, offset: int) -> Page[Pair]:
    found, entity = views.store.browsing.namesakes(), views.base.entity
    chosen = [pair(views, entity(first), entity(second)) for first, second in found[offset : offset + limit]]
    return Page(chosen, len(found), offset, limit)
