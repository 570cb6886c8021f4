"""Claims gathered by what they say and where: one witness for each fact in each document."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from factwell.linking import Linking
from factwell.records import Claim, Reading, Span
from factwell.schema import Relation, Schema, values

READER = "reader"
MULTIR = "multir"
CHECKED = "checked:"
"""Starts the source name of an outside claim that validation accepted. Its score is the least confidence due."""


class Statement(NamedTuple):
    """What a fact says, by entity id. The two ends of a symmetric relation are in order."""

    subject: str
    relation: str
    object: str
    """An entity id, or `=` and the key of a value."""

    @classmethod
    def of(cls, subject: str, relation: Relation, filler: str) -> "Statement":
        """`filler` is an entity id, or a normalised value where the relation takes one."""
        if relation.value:
            return cls(subject, relation.name, "=" + values.key(relation.value, filler))
        if relation.symmetric and filler < subject:
            subject, filler = filler, subject
        return cls(subject, relation.name, filler)

    @property
    def id(self) -> str:
        return hashlib.sha256("\0".join(self).encode(errors="replace")).hexdigest()[:12]

    @property
    def has_value(self) -> bool:
        return self.object.startswith("=")


@dataclass(frozen=True, slots=True, eq=False)
class Witness:
    """All that one document says for one statement."""

    statement: Statement
    reading: Reading
    claims: tuple[Claim, ...]
    """The strongest first, leaving out those in sentences that deny or suppose it, unless there are no others."""
    asserted: bool

    @property
    def best(self) -> Claim:
        return self.claims[0]


def strength(claim: Claim) -> float:
    """A rough common scale for sources. MultiR knows only words and syntax, and yields to the reader."""
    return claim.score / 2 if claim.source == MULTIR else claim.score


def gather(readings: Iterable[Reading], linking: Linking, schema: Schema) -> list[Witness]:
    """Every witness, in an order that depends on content alone. Those of one document are together."""
    return [
        witness
        for reading in sorted(readings, key=lambda reading: reading.fingerprint)
        for witness in witnesses_in(reading, linking.ids[reading.document], schema)
    ]


def witnesses_in(reading: Reading, ids: tuple[str, ...], schema: Schema) -> list[Witness]:
    groups: dict[Statement, list[Claim]] = defaultdict(list)
    for claim in reading.claims:
        relation = schema[claim.relation]
        filler = claim.object.value if claim.object.referent is None else ids[claim.object.referent]
        if claim.subject.referent is None or filler is None:
            continue
        subject = ids[claim.subject.referent]
        if subject == filler and not relation.value:
            continue
        statement = Statement.of(subject, relation, filler)
        if statement.subject != subject:
            claim = replace(claim, subject=claim.object, object=claim.subject)
        groups[statement].append(claim)
    return [testify(statement, reading, claims) for statement, claims in sorted(groups.items())]


def testify(statement: Statement, reading: Reading, claims: Iterable[Claim]) -> Witness:
    ranked = sorted(claims, key=lambda c: (-strength(c), c.sentence, c.subject.start, c.object.start, c.source))
    # Of a sentence's claims, the one that joins the nearest mentions shows best what the sentence means.
    nearest: dict[Span, Claim] = {}
    for claim in ranked:
        first = nearest.setdefault(claim.sentence, claim)
        if 0 < len(claim.wording.pattern) < len(first.wording.pattern) and strength(claim) >= strength(first) / 2:
            nearest[claim.sentence] = claim
    asserting = [claim for claim in ranked if _asserts(claim) and _asserts(nearest[claim.sentence])]
    if asserting:
        return Witness(statement, reading, tuple(asserting), True)
    return Witness(statement, reading, tuple(sorted(ranked, key=_asserts)), False)


def _asserts(claim: Claim) -> bool:
    return not (claim.wording.negated or claim.wording.hypothetical)
