"""From a claim's own words to our relations and entities."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from factwell.facts import Entity
from factwell.linking.gazetteer import place_key, sites
from factwell.records import EntityType, Qualifier
from factwell.schema import Relation, Schema, places, values
from factwell.validation.outside.claims import OutsideClaim
from factwell.validation.outside.directory import Directory
from factwell.validation.outside.standing import split_standing

_ADDRESS = re.compile(r"<?https?://\S+[/#]([^/#>\s]+)>?")
_PREFIX = re.compile(r"^\w+:(?=\w)")
_MISFIT, _UNKNOWN, _FIT = range(3)


@dataclass(frozen=True, slots=True)
class Sense:
    """A claim as we read it, its ends in the order of our relation."""

    subject: str
    relation: Relation
    object: str
    inverted: bool
    """Whether the claim's ends were swapped."""
    subjects: tuple[Entity, ...]
    objects: tuple[Entity, ...]
    """The entities of a fitting type that each name may mean, the best known first."""
    standing: Qualifier | None = None
    """What the predicate asserts beyond the relation."""

    @property
    def level(self) -> EntityType | None:
        """The kind of place that the object is, by the gazetteer, for one that the documents never name."""
        if places.country_of(self.object):
            return "COUNTRY"
        return next((site.level for site in sites(place_key(self.object.partition(",")[0]))), None)

    def value(self, document_date: str | None = None) -> str | None:
        return values.normalise(self.relation.value, self.object, document_date) if self.relation.value else None


def interpret(claim: OutsideClaim, schema: Schema, directory: Directory) -> Sense | None:
    """None for a relation that we don't know. The ends are swapped where only that suits their types."""
    words = _local_name(claim.relation)
    meanings = schema.resolve_all(words) or schema.resolve_all(_PREFIX.sub("", words))
    standing, rest = split_standing(_PREFIX.sub("", words)) or (None, "")
    if standing and not meanings:
        meanings = [meaning for meaning in schema.resolve_all(rest) if standing in meaning[0].qualifiers]
    ends = claim.subject, claim.object
    names = [_in_order(_local_name(end).replace("_", " "), directory) for end in ends]
    bearers = [directory.find(name) for name in names]

    def read(relation: Relation, inverted: bool) -> tuple[tuple[int, int], Sense]:
        first, second = (1, 0) if inverted else (0, 1)
        subject_fit, subjects = _fitting(bearers[first], relation.subject)
        object_fit, objects = _fitting(bearers[second], relation.object)
        if relation.value:
            object_fit = _fits_value(ends[second], relation.value)
        filler = ends[second] if relation.value == "website" else names[second]
        asserted = standing if standing in relation.qualifiers else None
        return (subject_fit, object_fit), Sense(names[first], relation, filler, inverted, subjects, objects, asserted)

    options = [read(relation, inverted) for relation, inverted in meanings]
    swapped = [read(relation, not inverted) for relation, inverted in meanings]
    options += [(fits, sense) for fits, sense in swapped if _MISFIT not in fits]
    return max(options, key=lambda option: sum(option[0]))[1] if options else None


def _local_name(text: str) -> str:
    address = _ADDRESS.fullmatch(text)
    return unquote(address[1]) if address else text


def _in_order(name: str, directory: Directory) -> str:
    """A spreadsheet's "Vole, Ada" is Ada Vole, if there is such a person."""
    family, comma, given = name.partition(",")
    turned = f"{given.strip()} {family}"
    if comma and not directory.find(name) and any(entity.type == "PER" for entity in directory.find(turned)):
        return turned
    return name


def _fitting(bearers: list[Entity], types: frozenset[EntityType]) -> tuple[int, tuple[Entity, ...]]:
    fitting = tuple(entity for entity in bearers if entity.type in types)
    return _FIT if fitting else _MISFIT if bearers else _UNKNOWN, fitting


def _fits_value(text: str, value_type: str) -> int:
    value = values.normalise(value_type, text)
    if value is None:
        return _MISFIT
    if value_type == "date":  # "Monday" needs a document's date
        return _FIT if values.periods.period(values.normalise(value_type, text, "2000-01-01") or "") else _MISFIT
    return _UNKNOWN
