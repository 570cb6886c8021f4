"""What goes into reading and what comes out of it: everything here concerns one document.

Offsets count Unicode characters of `Document.text`, and the end is exclusive.
"""

import hashlib
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

EntityType = Literal["PER", "ORG", "CITY", "STATE", "COUNTRY", "LOC"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
PLACE_TYPES: frozenset[EntityType] = frozenset({"CITY", "STATE", "COUNTRY", "LOC"})

Qualifier = Literal["former", "alleged", "acquitted", "convicted"]


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    title: str | None = None
    date: str | None = None
    """ISO 8601, to the day, month or year, as the document states it."""
    origin: str = ""
    """The absolute path of the file that holds it; empty for a document made in Python."""
    pages: tuple[int, ...] = ()
    """The offset at which each page starts, where the format has pages."""

    @property
    def fingerprint(self) -> str:
        """A digest of all that reading depends on, equal for copies."""
        return hashlib.sha256(f"{self.date}\n{self.text}".encode(errors="replace")).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a file, or one line of it, gave no document."""

    origin: str
    cause: str
    line: int | None = None

    def __str__(self) -> str:
        where = self.origin if self.line is None else f"{self.origin}, line {self.line}"
        return f"{where}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Referent:
    """A person, organisation or place as one document knows it."""

    type: EntityType
    names: tuple[str, ...]
    """Every way in which the document writes its name, the fullest first."""
    mentions: tuple[Span, ...]
    """Where it is named, in order. Pronouns and descriptions appear only in claims."""

    @property
    def name(self) -> str:
        return self.names[0]


@dataclass(frozen=True, slots=True)
class Argument:
    """One end of a claim: a mention of a referent, or a value."""

    start: int
    end: int
    text: str
    referent: int | None = None
    """An index into `Reading.referents`; None for a value."""
    value: str | None = None
    """The normalised value; None for a referent."""
    span_score: float = 1.0
    """How sure the reader is that this span is a mention at all."""
    link_score: float = 1.0
    """How sure it is that a pronoun or description means this referent."""


@dataclass(frozen=True, slots=True)
class Wording:
    """How a sentence joins the two ends of a claim."""

    pattern: tuple[str, ...] = ()
    """The dependency path from subject to object."""
    words: tuple[str, ...] = ()
    """Lemmas on and beside that path, among which triggers are learnt."""
    clauses: int = 0
    """Clause boundaries that the path crosses."""
    negated: bool = False
    hypothetical: bool = False
    qualifier: Qualifier | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    """One source's statement that this document says so, here."""

    source: str
    relation: str
    subject: Argument
    object: Argument
    sentence: Span
    quote: str
    score: float
    """The source's own probability. Sources also report what they doubt, for the validator to weigh."""
    wording: Wording = Wording()

    @property
    def is_distant(self) -> bool:
        """Whether one end is named only in another sentence."""
        return not all(self.sentence.start <= end.start < self.sentence.end for end in (self.subject, self.object))


@dataclass(frozen=True, slots=True)
class Reading:
    """All that later stages know of a document: they never see its text."""

    document: str
    fingerprint: str
    """A digest of text and date, equal for copies of a document."""
    date: str | None
    sentences: tuple[Span, ...]
    referents: tuple[Referent, ...]
    claims: tuple[Claim, ...]


@dataclass(frozen=True, slots=True)
class AdoptedClaim:
    """An outside claim that validation accepted. It carries its referents, so that it outlasts a new reading."""

    fingerprint: str
    claim: Claim
    subject: Referent
    object: Referent | None
