"""FollowTheMoney entities, one a line, for Aleph and its kin.

That model has no confidence, and no source for a single property. So each fact is also a Note on its subject.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

from factwell.facts import Entity, Fact
from factwell.interchange.exports.flat import is_standing, plain
from factwell.interchange.exports.jsonl import json_line
from factwell.schema import Schema, places

Properties = dict[str, list[str]]


class Tie(NamedTuple):
    """A relation that the model makes an entity of its own."""

    schema: str
    subject: str
    object: str
    label: str = "role"
    """The property that takes `words`."""
    words: str | None = None


_TIES = {
    "employer": Tie("Employment", "employee", "employer"),
    "leader": Tie("Directorship", "organization", "director"),
    "shareholder": Tie("Ownership", "asset", "owner", words="shareholder"),
    "parent_organization": Tie("Ownership", "asset", "owner", words="parent organization"),
    "member_of": Tie("Membership", "member", "organization"),
    **{kin: Tie("Family", "person", "relative", "relationship", kin) for kin in ("spouse", "sibling", "parent")},
    "relative": Tie("Family", "person", "relative"),
}
_PROPERTIES = {
    "PER": {
        **{"title": "position", "date_of_birth": "birthDate", "date_of_death": "deathDate", "alias": "alias"},
        **{"place_of_birth": "birthPlace", "nationality": "nationality", "residence": "address"},
        **{"school": "education", "religion": "religion"},
    },
    "ORG": {
        **{"date_founded": "incorporationDate", "date_dissolved": "dissolutionDate", "alias": "alias"},
        **{"headquarters": "address", "website": "website"},
    },
}
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")


class _Stream:
    """Writes ties and notes at once. The entities that they name gather properties, and come last."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._schemata: dict[str, str] = {}
        self._properties: dict[str, Properties] = defaultdict(lambda: defaultdict(list))

    def put(self, key: str, schema: str, properties: Properties) -> None:
        filled = {name: list(dict.fromkeys(map(plain, given))) for name, given in properties.items() if given}
        self._stream.write(f"{json_line({'id': key, 'schema': schema, 'properties': filled})}\n".encode())

    def entity(self, entity: Entity, owned: bool = False) -> Properties:
        """A place is a public body, since it is here as an employer, owner or member. Only a company can be owned."""
        if entity.id not in self._schemata:
            self._schemata[entity.id] = {"PER": "Person", "ORG": "Organization"}.get(entity.type, "PublicBody")
            self._properties[entity.id].update(name=[entity.name], alias=list(entity.aliases))
        if owned:
            self._schemata[entity.id] = "Company"
        return self._properties[entity.id]

    def document(self, document: str, date: str | None) -> str:
        key = "document-" + hashlib.sha256(document.encode(errors="replace")).hexdigest()[:20]
        self._schemata[key] = "Document"
        self._properties[key].update(fileName=[document], date=[date] if date else [])
        return key

    def finish(self) -> None:
        for key, schema in self._schemata.items():
            self.put(key, schema, self._properties[key])


def write(facts: Iterable[Fact], schema: Schema, stream: BinaryIO) -> None:
    out = _Stream(stream)
    for fact in facts:
        properties = out.entity(fact.subject)
        cited: Properties = {
            "summary": [_summary(fact)],
            "description": [piece.quote for piece in fact.evidence],
            "proof": [out.document(piece.document, piece.date) for piece in fact.evidence],
        }
        out.put(f"note-{fact.id}", "Note", {"name": cited["summary"], "entity": [fact.subject.id], **cited})
        if is_standing(fact):
            if name := _PROPERTIES.get(fact.subject.type, {}).get(fact.relation):
                _set_property(properties, name, fact)
            if isinstance(fact.object, Entity) and (tie := _tie(fact)):
                out.entity(fact.subject, owned=tie.schema == "Ownership")
                out.entity(fact.object)
                ends = {tie.subject: [fact.subject.id], tie.object: [fact.object.id], "recordId": [fact.id]}
                out.put(f"fact-{fact.id}", tie.schema, {**ends, tie.label: [tie.words] if tie.words else [], **cited})
    out.finish()


def _tie(fact: Fact) -> Tie | None:
    assert isinstance(fact.object, Entity)
    # A place owns an agency in no sense that Ownership has.
    is_agency = fact.relation == "parent_organization" and fact.object.type != "ORG"
    if fact.relation in _TIES and not is_agency:
        return _TIES[fact.relation]
    if fact.object.type in _PROPERTIES or is_agency or fact.relation == "founder":
        return Tie("UnknownLink", "subject", "object", words=fact.relation.replace("_", " "))
    return None


def _set_property(properties: Properties, name: str, fact: Fact) -> None:
    text = str(fact.object)
    if isinstance(fact.object, Entity) and fact.object.type == "COUNTRY" and name != "birthPlace":
        if (country := places.country(text)) and country.code:
            properties[name if name == "nationality" else "country"].append(country.code.lower())
    elif not name.endswith("Date") or _DATE.fullmatch(text):
        properties[name].append(f"former {text}" if (name, fact.qualifier) == ("position", "former") else text)


def _summary(fact: Fact) -> str:
    standing = [f"confidence {fact.confidence}", fact.qualifier]
    standing.append(f"{fact.judgement} in review" if fact.judgement else None if fact.accepted else fact.status)
    return f"{fact.subject}, {fact.relation.replace('_', ' ')}: {fact.object} ({', '.join(filter(None, standing))})"
