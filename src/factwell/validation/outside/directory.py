"""The entities that an outside claim's names may mean."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from factwell.facts import Entity, Fact, Value
from factwell.linking import Linking, organisation_names, person_names
from factwell.linking.gazetteer import place_key
from factwell.records import EntityType, Reading
from factwell.schema import Schema, places
from factwell.schema.names import fold

_SAME_PERSON = (person_names.Match.MIDDLE_NAMES, person_names.Match.SPELLING)


class Directory:
    def __init__(self, readings: Iterable[Reading], linking: Linking, schema: Schema, facts: Iterable[Fact]) -> None:
        self._entities = linking.entities
        self.documents: dict[str, set[str]] = defaultdict(set)
        """For each entity, the documents that name it."""
        names = {(entity.id, name) for entity in linking.entities.values() for name in (entity.name, *entity.aliases)}
        for reading in readings:
            for entity, referent in zip(linking.ids[reading.document], reading.referents, strict=True):
                self.documents[entity].add(reading.document)
                names.update((entity, name) for name in referent.names)
        for fact in facts:
            if fact.accepted and isinstance(fact.object, Value) and schema[fact.relation].value == "name":
                names.add((fact.subject.id, fact.object.value))
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._near: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
        for entity, name in names:
            self._exact[_plain(name)].add(entity)
            family = _family(self._entities[entity].type)
            self._near[family, _handle(name, family)].add((entity, name))

    def find(self, name: str, among: Collection[str] | None = None) -> list[Entity]:
        """Those that bear the name, or failing that a variant of it. `among` limits them to some ids."""
        found = {entity for entity in self._exact.get(_plain(name), ()) if among is None or entity in among}
        if name in self._entities and (among is None or name in among):
            found.add(name)
        for family in ("PER", "ORG", "PLACE"):
            # "Denmark" and "Danish" are always one; other variants count only where nothing is named exactly so.
            if not found or (family == "PLACE" and places.country_of(name)):
                found.update(
                    entity
                    for entity, known in self._near.get((family, _handle(name, family)), ())
                    if (among is None or entity in among) and _may_mean(name, known, family)
                )
        return sorted((self._entities[entity] for entity in found), key=lambda entity: (-entity.documents, entity.id))


def _plain(name: str) -> str:
    return fold(name).removeprefix("the ").replace(" ", "")


def _family(kind: EntityType) -> str:
    return kind if kind in ("PER", "ORG") else "PLACE"


def _handle(name: str, family: str) -> str:
    """What every variant of a name shares."""
    if family == "PER":
        return person_names.parse(name).words[-1]
    if family == "ORG":
        return organisation_names.parse(name).core
    return places.country_of(name) or place_key(name.partition(",")[0])


def _may_mean(claimed: str, known: str, family: str) -> bool:
    if family == "PER":
        ours, theirs = person_names.parse(claimed), person_names.parse(known)
        return person_names.match(ours, theirs) in _SAME_PERSON if ours.full else person_names.fits(ours, theirs)
    if family == "ORG":
        return organisation_names.parse(claimed).country in ("", organisation_names.parse(known).country)
    regions = {place_key(name.partition(",")[2]) for name in (claimed, known)}
    return len(regions - {""}) < 2
