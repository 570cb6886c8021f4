"""Relations to and from the tables of a schema file."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, cast, get_args

from factwell.records import ENTITY_TYPES, PLACE_TYPES, EntityType, Qualifier
from factwell.schema import values
from factwell.schema.relation import Cardinality, Link, Relation, Slot

_KEYS = tuple(name for name in Relation.__slots__ if name != "name")
_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_NAME_RULE = "must be up to 64 lower-case letters, digits and underscores, starting with a letter"
_INVERTED = "^"
_TYPE_NAMES: dict[str, Collection[EntityType]] = {name: (name,) for name in ENTITY_TYPES} | {"PLACE": PLACE_TYPES}


def parse(data: Mapping[str, Any], others: Iterable[Relation] = ()) -> tuple[list[Relation], list[str]]:
    """Return the relations of a schema file, and all its faults. They may imply any of `others`."""
    faults = [f"unknown section {key!r}: a relation is headed [relations.NAME]" for key in data if key != "relations"]
    tables = data.get("relations")
    if not isinstance(tables, dict) or not tables:
        return [], [*faults, "it defines no relation: add a table headed [relations.NAME]"]
    relations = []
    for name, table in tables.items():
        if not isinstance(table, dict):
            faults.append(f"{name}: must be a table headed [relations.{name}]")
            continue
        definition = _Definition(name, table)
        relations.append(definition.relation())
        faults += [f"{name}: {fault}" for fault in definition.faults]
    return relations, faults + _faults_between(relations, others)


def unparse(relation: Relation) -> dict[str, Any]:
    """The table from which `parse` gives this relation back."""
    table = {
        "description": relation.description,
        "subject": sorted(relation.subject),
        "object": sorted(relation.object),
        "value": relation.value,
        "cardinality": relation.cardinality,
        "changes": relation.changes,
        "inverse": relation.inverse,
        "symmetric": relation.symmetric,
        "implies": [_written(link) for link in relation.implies],
        "wikidata": [_written(link) for link in relation.wikidata],
        "tac": [f"{_written(slot)} {slot.object or ''}".strip() for slot in relation.tac],
        "wordings": list(relation.wordings),
        "inverse_wordings": list(relation.inverse_wordings),
    }
    return {key: value for key, value in table.items() if value} | {"qualifiers": list(relation.qualifiers)}


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or else all of them."""
    choices = list(choices)
    near = get_close_matches(word[:100], choices, n=1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(choices)}"


def _written(link: Link | Slot) -> str:
    return _INVERTED * link.inverted + link.name


def _link(written: str) -> Link:
    return Link(written.removeprefix(_INVERTED), written.startswith(_INVERTED))


class _Definition:
    """Reads one table, noting each fault and carrying on."""

    def __init__(self, name: str, table: Mapping[str, Any]) -> None:
        self.name, self.table = name, table
        self.faults = [f"unknown key {key!r}; {suggestion(key, _KEYS)}" for key in table if key not in _KEYS]

    def relation(self) -> Relation:
        self._require(_NAME.fullmatch(self.name), f"a relation's name {_NAME_RULE}")
        self._require(self.table.get("subject"), 'subject is missing: list its types, such as ["PER"]')
        subject = self._types("subject", self._strings("subject"))
        objects, value = self._object()
        symmetric, inverse = self._flag("symmetric"), self._string("inverse")
        self._require(not symmetric or subject == objects, "a symmetric relation needs the same types at both ends")
        if inverse:
            self._require(_NAME.fullmatch(inverse), f"inverse {_NAME_RULE}")
            self._require(not (symmetric or value), "a symmetric relation, or one with a value, has no inverse")
        elif not (symmetric or value):
            inverse = f"{self.name[:56]}_inverse"
        return Relation(
            name=self.name,
            description=self._string("description") or self.name.replace("_", " "),
            subject=subject,
            object=objects,
            value=value,
            cardinality=self._cardinality(objects),
            changes=self._flag("changes"),
            inverse=inverse,
            symmetric=symmetric,
            implies=tuple(map(_link, self._strings("implies"))),
            wikidata=self._properties(),
            tac=self._slots(),
            qualifiers=self._qualifiers(),
            wordings=self._strings("wordings"),
            inverse_wordings=self._strings("inverse_wordings"),
        )

    def _require(self, condition: object, fault: str) -> None:
        if not condition:
            self.faults.append(fault)

    def _string(self, key: str) -> str | None:
        given = self.table.get(key)
        self._require(given is None or isinstance(given, str), f"{key} must be a string in quotes")
        return given if isinstance(given, str) else None

    def _strings(self, key: str) -> tuple[str, ...]:
        given = self.table.get(key, [])
        items = given if isinstance(given, list) else [given]
        self._require(all(isinstance(item, str) for item in items), f"{key} must be a list of strings in quotes")
        return tuple(item.strip() for item in items if isinstance(item, str))

    def _flag(self, key: str) -> bool:
        given = self.table.get(key, False)
        self._require(isinstance(given, bool), f"{key} must be true or false, without quotes")
        return given is True

    def _types(self, key: str, written: Iterable[str]) -> frozenset[EntityType]:
        choices = [*_TYPE_NAMES, *values.TYPES] if key == "object" else _TYPE_NAMES
        types: set[EntityType] = set()
        for name in written:
            if name.upper() not in _TYPE_NAMES:
                self.faults.append(f"unknown {key} type {name!r}; {suggestion(name.upper(), choices)}")
            types.update(_TYPE_NAMES.get(name.upper(), ()))
        return frozenset(types)

    def _object(self) -> tuple[frozenset[EntityType], str | None]:
        written = self._strings("object")
        kinds = {name.lower() for name in written if name.lower() in values.TYPES}
        types = self._types("object", (name for name in written if name.lower() not in kinds))
        if value := (self._string("value") or "").lower():
            self._require(value in values.TYPES, f"unknown value type {value!r}; {suggestion(value, values.TYPES)}")
            kinds.add(value)
        given = self.table.get("object") or self.table.get("value")
        self._require(given, 'object is missing: list its types, such as ["ORG"] or ["date"]')
        self._require(len(kinds) + bool(types) <= 1, "an object is either entities or one type of value")
        return types, min(kinds, default=None)

    def _cardinality(self, objects: frozenset[EntityType]) -> Cardinality:
        given, choices = self._string("cardinality") or "many", get_args(Cardinality)
        self._require(given in choices, f"unknown cardinality {given!r}; {suggestion(given, choices)}")
        self._require(given != "one_per_level" or PLACE_TYPES >= objects > set(), "one_per_level is for places")
        return cast(Cardinality, given)

    def _qualifiers(self) -> tuple[Qualifier, ...]:
        given, choices = (
            self._strings("qualifiers") if "qualifiers" in self.table else ("alleged",),
            get_args(Qualifier),
        )
        for word in given:
            self._require(word in choices, f"unknown qualifier {word!r}; {suggestion(word, choices)}")
        return cast(tuple[Qualifier, ...], given)

    def _properties(self) -> tuple[Link, ...]:
        links = tuple(_link(written.upper()) for written in self._strings("wikidata"))
        for link in links:
            self._require(re.fullmatch(r"P\d+", link.name), f"{link.name!r} isn't a Wikidata property, such as P264")
        return links

    def _slots(self) -> tuple[Slot, ...]:
        slots = []
        for written in self._strings("tac"):
            name, _, level = written.partition(" ")
            self._require(re.fullmatch(r"\^?(per|org|gpe):\w+", name), f"{name!r} isn't a TAC slot, such as per:title")
            slots.append(Slot(*_link(name), min(self._types("tac", level.split()), default=None)))
        return tuple(slots)


def _faults_between(relations: list[Relation], others: Iterable[Relation]) -> list[str]:
    known = {relation.name: relation for relation in (*others, *relations)}
    taken = {relation.name for relation in relations}
    faults = []
    for relation in relations:
        if relation.inverse in taken:
            faults.append(f"{relation.name}: its inverse's name, {relation.inverse}, is already in use")
        elif relation.inverse:
            taken.add(relation.inverse)
        for name, inverted in relation.implies:
            if name not in known:
                faults.append(f"{relation.name}: it implies the unknown relation {name!r}; {suggestion(name, known)}")
                continue
            implied = known[name]
            subject, objects = (relation.object, relation.subject) if inverted else (relation.subject, relation.object)
            if not (subject <= implied.subject and objects <= implied.object and relation.value == implied.value):
                faults.append(f"{relation.name}: it can't imply {name}, which joins other types")
    return faults
