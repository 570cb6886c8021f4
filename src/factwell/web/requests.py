"""What the pages and the API both take from a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from fastapi import Query, Request

from factwell.facts import PROFESSION, Status
from factwell.knowledge_base import KnowledgeBase
from factwell.records import PLACE_TYPES
from factwell.schema.names import fold
from factwell.store.browsing import Filter, Order
from factwell.web.records import Progress
from factwell.web.views.facts import FactViews

Words = Annotated[str, Query(max_length=300)]
Offset = Annotated[int, Query(ge=0, le=1 << 40)]
Limit = Annotated[int, Query(ge=1, le=500)]
Kind = Literal["people", "organisations", "places"]
KINDS: dict[Kind, frozenset[str]] = {
    "people": frozenset({"PER"}),
    "organisations": frozenset({"ORG"}),
    "places": PLACE_TYPES,
}


@contextmanager
def reading(request: Request) -> Iterator[FactViews]:
    """One state of the knowledge base, whatever a build writes meanwhile."""
    with KnowledgeBase(request.app.state.path) as base, base.store.database.snapshot():
        yield FactViews(base)


def progress(request: Request, base: KnowledgeBase) -> Progress:
    updater, complete = request.app.state.updater, base.is_complete()
    return Progress(complete, updater.running and not complete, None if complete else updater.failure)


@dataclass
class FactQuery:
    name: Annotated[str, Query(max_length=300, description="Words in the name of either end.")] = ""
    relation: Words = ""
    status: Status | Literal["believable", "all"] = "accepted"
    min_confidence: Annotated[float, Query(ge=0, le=1)] = 0
    entity: Annotated[str, Query(max_length=300, description="An entity's id.")] = ""
    side: Annotated[Literal["subject", "object", ""], Query(description="Where that entity stands.")] = ""
    order: Order = "confidence"

    def filter(self, views: FactViews) -> Filter:
        schema = views.schema
        statuses: dict[str, tuple[Status, ...]] = {"all": get_args(Status), "believable": ("accepted", "conflict")}
        relation = self.relation if self.relation in ("", PROFESSION) else schema[self.relation].name
        return Filter(
            entity=views.base.entity(self.entity).id if self.entity else None,
            side=self.side or None,
            relations=[relation] if relation else schema.names,
            statuses=statuses.get(self.status) or [status for status in get_args(Status) if status == self.status],
            least_confidence=self.min_confidence,
            name=fold(self.name) or None,
        )
