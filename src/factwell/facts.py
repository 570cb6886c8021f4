"""What a knowledge base holds: entities, and facts about them with their evidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from factwell.records import EntityType, Qualifier

Status = Literal["accepted", "doubtful", "conflict", "rejected"]
"""`conflict`: believable, but a single-valued relation has a better value. `rejected`: by a person."""

ACCEPTED: tuple[Status, ...] = ("accepted",)

TYPE_NAMES: dict[EntityType, str] = {
    "PER": "person",
    "ORG": "organisation",
    "CITY": "city",
    "STATE": "state or region",
    "COUNTRY": "country",
    "LOC": "place",
}

PROFESSION = "profession"
"""The relation that ranking derives from titles. No source claims it."""

JUDGED = "judgement"
"""Among a fact's reasons, a person's verdict."""


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    name: str
    type: EntityType
    aliases: tuple[str, ...] = ()
    documents: int = 0
    """How many distinct documents name it."""

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Value:
    """A normalised date, number, title or phrase."""

    value: str
    precision: str | None = None
    """For a date: `day`, `month`, `year` and so on."""

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    text: str
    name: str | None = None
    """The fullest name that this document gives the entity; None for a value."""


@dataclass(frozen=True, slots=True)
class Evidence:
    document: str
    start: int
    end: int
    quote: str
    subject: Mention
    object: Mention
    confidence: float
    sources: tuple[str, ...] = ()
    date: str | None = None
    """The document's date."""
    qualifier: Qualifier | None = None
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    subject: Entity
    relation: str
    object: Entity | Value
    confidence: float
    evidence: tuple[Evidence, ...]
    """The strongest first."""
    status: Status = "accepted"
    relevance: float | None = None
    """From 0 to 7, for type-like relations."""
    reasons: tuple[tuple[str, float], ...] = ()
    """What each group of features added to the confidence, or took from it."""

    @property
    def accepted(self) -> bool:
        return self.status == "accepted"

    @property
    def judgement(self) -> Literal["accepted", "rejected"] | None:
        """A person's verdict on it, where there is one."""
        if self.relation == PROFESSION or all(name != JUDGED for name, _ in self.reasons):
            return None
        return "rejected" if self.status == "rejected" else "accepted"

    @property
    def qualifier(self) -> Qualifier | None:
        return standing_of(self.evidence)


def standing_of(evidence: Iterable[Evidence]) -> Qualifier | None:
    """The latest verdict if there is one, else what the latest documents say."""
    by_date = sorted(evidence, key=lambda piece: piece.date or "")
    verdicts = [e.qualifier for e in by_date if e.qualifier in ("acquitted", "convicted")]
    if verdicts:
        return verdicts[-1]
    if any(e.qualifier == "former" and e.date in (None, by_date[-1].date) for e in by_date):
        return "former"
    return "alleged" if all(e.qualifier == "alleged" for e in by_date) else None
