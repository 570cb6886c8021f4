"""One relation: what it joins, how many values it takes, and what others call it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from factwell.records import EntityType, Qualifier

Cardinality = Literal["one", "one_per_level", "many"]
"""`one_per_level`: one city, one state and one country."""


class Link(NamedTuple):
    """Another relation or property, which may run from our object to our subject."""

    name: str
    inverted: bool = False


class Slot(NamedTuple):
    """A base slot of TAC KBP that a relation fills."""

    name: str
    inverted: bool = False
    object: EntityType | None = None
    """The one type of object that belongs in it, where TAC has a slot for each level of place."""


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    description: str
    subject: frozenset[EntityType]
    object: frozenset[EntityType] = frozenset()
    """Empty where the object is a value."""
    value: str | None = None
    """The object's value type, a key of `values.TYPES`."""
    cardinality: Cardinality = "many"
    changes: bool = False
    """There is one value at a time, so every dated value is kept and none contradicts another."""
    inverse: str | None = None
    """Its name as seen from the object. None for a symmetric relation or a value."""
    symmetric: bool = False
    implies: tuple[Link, ...] = ()
    wikidata: tuple[Link, ...] = ()
    tac: tuple[Slot, ...] = ()
    qualifiers: tuple[Qualifier, ...] = ("alleged",)
    """What its evidence may be marked as. A former president of France is still French."""
    wordings: tuple[str, ...] = ()
    inverse_wordings: tuple[str, ...] = ()

    @property
    def single(self) -> bool:
        """Whether a second value (at one level of place) is a conflict."""
        return self.cardinality != "many"

    def allows(self, subject: EntityType, object: EntityType | None) -> bool:
        """Whether it can join these types. `object` is None for a value."""
        return subject in self.subject and (self.value is not None if object is None else object in self.object)
