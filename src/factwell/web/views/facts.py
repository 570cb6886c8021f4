"""Facts, singly, in tables, in chains and in the review queue."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from factwell.answers import step_from
from factwell.facts import PROFESSION, Entity, Evidence, Fact, Value
from factwell.knowledge_base import KnowledgeBase
from factwell.schema import Schema
from factwell.store import Selection
from factwell.store.browsing import Filter, Order
from factwell.web.records import ChainRecord, Citation, Doubt, FactRecord, Page, Reason, Ref

_CONTEXT = 160
_RIVALS = 4
_HEADLINE = re.compile(r"(\w.{8,148}[^\s.,:;])[ \r]*\n[ \r]*\n")


class FactViews:
    """For one request."""

    def __init__(self, base: KnowledgeBase) -> None:
        self.base, self.store = base, base.store
        self._title = cache(self._find_title)

    @cached_property
    def schema(self) -> Schema:
        return self.base.schema

    def load(self, ids: Iterable[str]) -> Iterator[Fact]:
        return (fact for each in ids for fact in self.store.facts.select(Selection(id=each, statuses=None)))

    def select(self, chosen: Filter, order: Order, limit: int, offset: int = 0, quotes: int = 3) -> list[FactRecord]:
        ids = self.store.browsing.fact_ids(chosen, order, limit, offset)
        return [self.record(fact, fact.evidence[:quotes]) for fact in self.load(ids)]

    def table(self, chosen: Filter, order: Order, limit: int, offset: int) -> Page[FactRecord]:
        total = sum(self.store.browsing.count(chosen).values())
        return Page(self.select(chosen, order, limit, offset, quotes=1), total, offset, limit)

    def one(self, fact_id: str, limit: int, offset: int) -> FactRecord:
        fact = self.base.fact(fact_id)
        return self.record(fact, fact.evidence[offset : offset + limit])

    def rivals(self, fact: FactRecord) -> list[FactRecord]:
        """The other values, where only one can be true."""
        if not (relation := self.schema.get(fact.relation)) or not relation.single:
            return []
        chosen = Filter(fact.subject.id, "subject", [fact.relation], ("accepted", "conflict"))
        return [rival for rival in self.select(chosen, "prominence", _RIVALS + 1) if rival.id != fact.id][:_RIVALS]

    def doubts(self, relation: str | None, entity: str | None, limit: int, offset: int) -> Page[Doubt]:
        """Conflicts first, then by how near the confidence is to even odds."""
        relations = [self.schema[relation].name] if relation else self.schema.names
        chosen = Filter(entity, None, relations, ("accepted", "doubtful", "conflict"), unjudged=True)
        page = self.table(chosen, "doubt", limit, offset)
        doubts = []
        for fact in page.items:
            best = fact.evidence[0]
            before, after = self.surroundings(best.document, best.start, best.end, _CONTEXT)
            doubts.append(Doubt(fact, before, after, self.rivals(fact)))
        return Page(doubts, page.total, offset, limit)

    def chains(self, first: str | Entity, second: str | Entity, limit: int, steps: int) -> list[ChainRecord]:
        return [
            ChainRecord(
                [ref(end) for end in (chain.start, *(step.target for step in chain.steps)) if isinstance(end, Entity)],
                round(chain.confidence, 4),
                [self.record(step.fact, step.fact.evidence[:1]) for step in chain.steps],
            )
            for chain in self.base.connect(first, second, limit=limit, steps=steps)
        ]

    def surroundings(self, document: str, start: int, end: int, reach: int) -> tuple[str, str]:
        """The whole words on each side."""
        before = self.store.browsing.excerpt(document, max(start - reach, 0), start)
        after = self.store.browsing.excerpt(document, end, end + reach)
        return (
            "… " + re.sub(r"^\S*\s", "", before) if start > reach else before,
            re.sub(r"\s\S*$", "", after) + " …" if len(after) == reach else after,
        )

    def wording(self, relation: str) -> str:
        known = self.schema.get(relation)
        return known.description if known else "has the profession" if relation == PROFESSION else relation

    def record(self, fact: Fact, evidence: Iterable[Evidence]) -> FactRecord:
        latest = self.store.judgements.latest_on(fact.id) if fact.judgement else None
        return FactRecord(
            id=fact.id,
            subject=ref(fact.subject),
            relation=fact.relation,
            wording=self.wording(fact.relation),
            inverse=step_from(self.schema, "", fact).relation,
            object=fact.object if isinstance(fact.object, Value) else ref(fact.object),
            confidence=fact.confidence,
            status=fact.status,
            judgement=fact.judgement,
            judgement_id=latest[0] if latest else None,
            qualifier=fact.qualifier,
            relevance=fact.relevance,
            reasons=[Reason(*reason) for reason in fact.reasons],
            documents=len({piece.document for piece in fact.evidence}),
            quotes=len(fact.evidence),
            evidence=[
                Citation(
                    *(e.document, self._title(e.document), e.date, e.page, e.start, e.end, e.quote),
                    *(e.subject, e.object, e.confidence, e.sources, e.qualifier),
                )
                for e in evidence
            ],
        )

    def _find_title(self, document: str) -> str:
        listing = self.store.browsing.listing(document)
        return title_of(document, listing.title, listing.opening) if listing else document


def ref(entity: Entity) -> Ref:
    return Ref(entity.id, entity.name, entity.type)


def title_of(document: str, title: str | None, text: str) -> str:
    """Its own, or else its headline, or else its file's name."""
    headline = _HEADLINE.match(text.lstrip())
    return (title or "").strip() or (headline and headline[1]) or re.split(r"[/\\]", document)[-1] or document
