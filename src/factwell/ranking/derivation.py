"""`profession` facts, derived from accepted titles."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from factwell.facts import Entity, Evidence, Fact, Value
from factwell.ranking.professions import profession_of

PROFESSION = "profession"

_Sentence = tuple[str, str, int]


def derive_professions(facts: Sequence[Fact]) -> list[Fact]:
    """One fact for each person and profession that isn't there already, with its titles' evidence."""
    officials, in_organisation = _service(facts)
    stated = {(fact.subject.id, str(fact.object)) for fact in facts if fact.relation == PROFESSION}
    support: dict[tuple[str, str], list[tuple[Fact, Evidence]]] = defaultdict(list)
    for fact in facts:
        if fact.relation == "title" and fact.accepted and isinstance(fact.object, Value):
            person = fact.subject.id
            for evidence in fact.evidence:
                public = person in officials and (person, evidence.document, evidence.start) not in in_organisation
                if (profession := profession_of(fact.object.value, public)) and (person, profession) not in stated:
                    support[person, profession].append((fact, evidence))
    return [_profession_fact(profession, support[person, profession]) for person, profession in sorted(support)]


def _service(facts: Sequence[Fact]) -> tuple[set[str], set[_Sentence]]:
    """Who serves a place, and the sentences that tie a person to an organisation."""
    officials: set[str] = set()
    in_organisation: set[_Sentence] = set()
    for fact in facts:
        if fact.relation in ("employer", "leader") and fact.accepted and isinstance(fact.object, Entity):
            person, body = (fact.subject, fact.object) if fact.relation == "employer" else (fact.object, fact.subject)
            if body.type == "ORG":
                in_organisation.update((person.id, evidence.document, evidence.start) for evidence in fact.evidence)
            else:
                officials.add(person.id)
    return officials, in_organisation


def _profession_fact(profession: str, support: list[tuple[Fact, Evidence]]) -> Fact:
    support.sort(key=lambda pair: (-pair[1].confidence, pair[1].document, pair[1].object.start, pair[0].id))
    surest = max((title for title, _ in support), key=lambda title: (title.confidence, title.id))
    digest = hashlib.blake2b(f"{surest.subject.id}\0{PROFESSION}\0{profession}".encode(), digest_size=8)
    evidence = tuple(evidence for _, evidence in support)
    return Fact(
        digest.hexdigest(),
        surest.subject,
        PROFESSION,
        Value(profession),
        surest.confidence,
        evidence,
        reasons=surest.reasons,
    )
