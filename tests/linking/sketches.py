"""Readings sketched in a line, with no model."""

import re
from hashlib import sha256

from factwell.facts import Entity
from factwell.linking import Constraint, Linking, link
from factwell.records import Argument, Claim, Reading, Referent, Span
from factwell.schema import Schema

_NAME = re.compile(r"\[(PER|ORG|CITY|STATE|COUNTRY|LOC) ([^\]]+)\]")


def sketch(marked: str, *facts: str, score: float = 0.95, date: str | None = None) -> Reading:
    """`marked` reads "[PER Ada Vole|Vole] of [CITY Dayton], [STATE Ohio]"; a fact, "Ada Vole > title > engineer"."""
    referents, text, done = [], "", 0
    for found in _NAME.finditer(marked):
        text += marked[done : found.start()]
        names = tuple(found[2].split("|"))
        referents.append(Referent(found[1], names, (Span(len(text), len(text) + len(names[0])),)))
        text, done = text + names[0], found.end()
    sentence = Span(0, len(text))
    indices = {referent.name: index for index, referent in enumerate(referents)}

    def argument(name: str, value: bool = False) -> Argument:
        if value:
            return Argument(0, 1, name, value=name)
        return Argument(*referents[indices[name]].mentions[0], name, referent=indices[name])

    claims = tuple(
        Claim(
            "reader", relation, argument(a), argument(b, bool(Schema.builtin()[relation].value)), sentence, text, score
        )
        for a, relation, b in (fact.split(" > ") for fact in facts)
    )
    fingerprint = sha256(repr((marked, facts, date)).encode()).hexdigest()
    return Reading(f"doc-{fingerprint[:8]}", fingerprint, date, (sentence,), tuple(referents), claims)


def linked(*readings: Reading, constraints: list[Constraint] | None = None) -> Linking:
    return link(readings, Schema.builtin(), constraints or ())


def subjects(*readings: Reading, constraints: list[Constraint] | None = None) -> list[Entity]:
    """The entity of each reading's first referent."""
    linking = linked(*readings, constraints=constraints)
    return [linking.entities[linking.ids[reading.document][0]] for reading in readings]


def grouping(*readings: Reading, constraints: list[Constraint] | None = None) -> str:
    """A letter for each reading's first referent, equal for one entity: "aab"."""
    ids = [entity.id for entity in subjects(*readings, constraints=constraints)]
    return "".join(chr(ord("a") + list(dict.fromkeys(ids)).index(own)) for own in ids)


def repeated(count: int, marked: str, *facts: str) -> list[Reading]:
    return [sketch(f"{marked} ({number})", *facts) for number in range(count)]
