"""What a person has decided. A judgement holds places in documents: never their text, and never an id."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from factwell.records import Span

Kind = Literal["accept", "reject", "merge", "separate"]
FACT_KINDS: tuple[Kind, ...] = ("accept", "reject")

Role = Literal["sentence", "subject", "object", "subject_name", "object_name", "name"]
"""`subject` and `object` are a fact's own words, which may be a pronoun. The names say whom those words meant."""

State = Literal["in force", "pending", "overruled", "lapsed"]
"""`overruled`: by a later judgement. `lapsed`: the words that it was tied to are gone; it applies if they return."""


class Mark(NamedTuple):
    """One place in one text."""

    part: int
    """Which quote of a fact, or which of two entities."""
    role: Role
    fingerprint: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True, slots=True)
class Decision:
    """A judgement as it is stored."""

    id: int
    kind: Kind
    relation: str | None
    made: str
    marks: tuple[Mark, ...]


class Ruling(NamedTuple):
    """What a judgement comes to in the present derivation."""

    judgement: int
    part: int
    target: str
    """The id of a fact, or of an entity that holds this part's mentions."""
    revived: bool = False
    """No source claims the accepted fact any more, so the judgement itself does."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """A judgement as it is shown."""

    id: int
    kind: Kind
    made: str
    """In UTC, as ISO 8601."""
    state: State
    about: str
    """In the documents' own words, while they are there."""
    facts: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    """The ids that it now bears on."""
