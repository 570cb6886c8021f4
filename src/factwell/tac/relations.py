"""Which of the schema's relations answers each TAC slot."""

from functools import cache
from typing import NamedTuple

from factwell.records import EntityType
from factwell.schema import Relation, Schema
from factwell.tac.slots import SLOTS, STRING

TAC_TYPES: dict[EntityType, str] = {
    "PER": "PER",
    "ORG": "ORG",
    "CITY": "GPE",
    "STATE": "GPE",
    "COUNTRY": "GPE",
    "LOC": "LOC",
}


class Route(NamedTuple):
    relation: Relation
    inverted: bool
    """The slot's subject is the relation's object."""
    level: EntityType | None
    """The type of the relation's object, where each level of place has its own slot."""


@cache
def routes() -> dict[str, Route]:
    """A route for each of the 65 slots."""
    found: dict[str, Route] = {}
    for relation in Schema.builtin():
        for slot in relation.tac:
            found[slot.name] = Route(relation, slot.inverted, slot.object)
    for name, route in list(found.items()):
        for filler_type in SLOTS[name].fillers:
            if inverse := SLOTS[name].inverse_for(filler_type):
                found.setdefault(inverse, route._replace(inverted=not route.inverted))
    return found


@cache
def filler_kind(slot: str) -> str:
    """What fills a slot: a value type of the schema, or person, organisation, city, state or country."""
    route, fillers = routes()[slot], SLOTS[slot].fillers
    if fillers == (STRING,):
        return route.relation.value or "country"
    if fillers == ("GPE",) and route.level:
        return route.level.lower()
    return "person" if fillers[0] == "PER" else "organisation"
