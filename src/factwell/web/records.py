"""What the API answers and the templates show."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from factwell.facts import Entity, Mention, Status, Value
from factwell.records import EntityType, Qualifier

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    total: int
    offset: int
    limit: int


@dataclass(frozen=True, slots=True)
class Refusal:
    error: str


@dataclass(frozen=True, slots=True)
class Ref:
    id: str
    name: str
    type: EntityType


@dataclass(frozen=True, slots=True)
class Hit:
    """An entity in a list."""

    id: str
    name: str
    type: EntityType
    documents: int
    summary: str
    """A few words that tell it from its namesakes."""


@dataclass(frozen=True, slots=True)
class Citation:
    document: str
    title: str
    date: str | None
    page: int | None
    start: int
    end: int
    quote: str
    subject: Mention
    object: Mention
    confidence: float
    sources: tuple[str, ...]
    qualifier: Qualifier | None


@dataclass(frozen=True, slots=True)
class Reason:
    name: str
    effect: float


@dataclass(frozen=True, slots=True)
class FactRecord:
    id: str
    subject: Ref
    relation: str
    wording: str
    """The relation as it reads between subject and object."""
    inverse: str
    """Its name as seen from the object."""
    object: Ref | Value
    confidence: float
    status: Status
    judgement: Literal["accepted", "rejected"] | None
    judgement_id: int | None
    qualifier: Qualifier | None
    relevance: float | None
    reasons: list[Reason]
    documents: int
    quotes: int
    evidence: list[Citation]
    """The strongest few, except where one fact is asked for."""


@dataclass(frozen=True, slots=True)
class Group:
    """An entity's facts of one relation, in one direction."""

    label: str
    relation: str
    side: Literal["subject", "object"] | None
    """Where the entity stands; None for a symmetric relation."""
    total: int
    facts: list[FactRecord]


@dataclass(frozen=True, slots=True)
class Ranked:
    name: str
    entity: str | None
    fact: str
    relevance: float
    reasons: list[Reason]


@dataclass(frozen=True, slots=True)
class DocumentRef:
    id: str
    title: str
    date: str | None
    opening: str


@dataclass(frozen=True, slots=True)
class Profile:
    entity: Entity
    summary: str
    facts: int
    professions: list[Ranked]
    nationalities: list[Ranked]
    groups: list[Group]
    doubtful: int
    rejected: list[FactRecord]
    namesakes: list[Hit]
    documents: list[DocumentRef]


@dataclass(frozen=True, slots=True)
class Edge:
    fact: str
    subject: str
    relation: str
    wording: str
    object: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    nodes: list[Ref]
    edges: list[Edge]
    neighbours: int
    """How many there are in all."""


@dataclass(frozen=True, slots=True)
class Named:
    """A mention in a document."""

    start: int
    end: int
    entity: str | None
    """None for a value."""


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    id: str
    title: str
    date: str | None
    characters: int
    start: int
    text: str
    """From `start`: a long document comes in parts."""
    pages: tuple[int, ...]
    entities: list[Ref]
    mentions: list[Named]
    cited: list[tuple[int, int]]
    facts: list[FactRecord]
    """In reading order, each with its evidence in this part."""


@dataclass(frozen=True, slots=True)
class Naming:
    """A document that names an entity, and the words around the name."""

    document: DocumentRef
    start: int
    before: str
    name: str
    after: str


@dataclass(frozen=True, slots=True)
class ChainRecord:
    entities: list[Ref]
    confidence: float
    facts: list[FactRecord]


@dataclass(frozen=True, slots=True)
class Doubt:
    fact: FactRecord
    before: str
    after: str
    """The text around its best quote."""
    rivals: list[FactRecord]


@dataclass(frozen=True, slots=True)
class Candidate:
    entity: Hit
    facts: list[FactRecord]
    namings: list[Naming]


@dataclass(frozen=True, slots=True)
class Pair:
    first: Candidate
    second: Candidate


@dataclass(frozen=True, slots=True)
class Progress:
    complete: bool
    """False while a build runs, after one was stopped, and until a merge or split is applied."""
    updating: bool
    failure: str | None
