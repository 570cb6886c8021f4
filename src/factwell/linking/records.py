"""What linking takes from a person, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from factwell.facts import Entity


class Anchor(NamedTuple):
    """A referent, by something that outlasts entity ids and document ids."""

    fingerprint: str
    """That of the reading."""
    offset: int
    """Any character of one of its mentions."""


@dataclass(frozen=True, slots=True)
class Constraint:
    """A person's judgement that two referents are one entity, or are two."""

    same: bool
    first: Anchor
    second: Anchor


@dataclass(frozen=True, slots=True)
class Linking:
    entities: dict[str, Entity]
    """By id, in order of id."""
    ids: dict[str, tuple[str, ...]]
    """For each document, the entity id of each of its referents."""
