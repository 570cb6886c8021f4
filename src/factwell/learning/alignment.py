"""Which known facts a pair of mentions may state: through names, aliases and the document's coreference."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from factwell.interchange.known_facts import Known, KnownFact
from factwell.reading.learnt.pairs import Context, Pair, kinds_of
from factwell.records import PLACE_TYPES, Referent
from factwell.schema import Schema, places, values
from factwell.schema.names import fold

_DESIGNATORS = re.compile(r"^(?:the|fc) | (?:inc|ltd|llc|plc|corp|corporation|co|company|limited|fc|afc)$")


def name_key(name: str) -> str:
    """Equal for "Kurdistan Workers' Party" and "the Kurdistan Workers ' Party", or "Tarn" and "Tarn Inc."."""
    return _DESIGNATORS.sub("", fold(name)).replace(" ", "")


def keys_of(referent: Referent) -> set[str]:
    names = list(referent.names)
    if referent.type == "PER":
        names += [f"{words[0]} {words[-1]}" for name in referent.names if len(words := name.split()) > 2]
    elif referent.type == "COUNTRY":
        names += filter(None, map(places.country_of, referent.names))
    return set(map(name_key, names)) - {""}


def _known_keys(known: Known, may_be_place: bool) -> set[str]:
    names = list(known.names)
    if may_be_place:
        names += [places.country_of(name) or name.partition(", ")[0] for name in known.names]
    return set(map(name_key, names)) - {""}


@dataclass(frozen=True, slots=True)
class Match:
    facts: tuple[KnownFact, ...]
    """Those that join the pair."""
    subject_has: frozenset[str]
    """The relations in which any fact about the subject is known."""
    implied: bool
    """The pair is joined only by what a known fact implies, so it is no example either way."""


@dataclass(frozen=True, slots=True)
class _Target:
    fact: KnownFact
    objects: frozenset[str]
    """The keys of the object's names, or its normalised values."""
    implied: bool = False


class Aligner:
    def __init__(self, facts: Iterable[KnownFact], schema: Schema) -> None:
        self.schema = schema
        self._kinds = {relation.name: kinds_of(relation) for relation in schema}
        self._by_subject: defaultdict[str, list[_Target]] = defaultdict(list)
        self.unreadable: list[KnownFact] = []
        """Facts whose object isn't a value of their relation's type, or is an ambiguous date."""
        self.nameless: list[KnownFact] = []
        """Facts whose object is only an id: the files don't give its label."""
        for fact in facts:
            if not fact.object.names:
                self.nameless.append(fact)
            self._index(fact, implied=False)
            for name, inverted in schema[fact.relation].implies:
                subject, filler = (fact.object, fact.subject) if inverted else (fact.subject, fact.object)
                if name in schema:
                    self._index(KnownFact(subject, name, filler), implied=True)

    def _index(self, fact: KnownFact, implied: bool) -> None:
        relation = self.schema[fact.relation]
        if relation.value:
            objects = set(filter(None, (values.normalise(relation.value, name) for name in fact.object.names)))
            if relation.value == "date":
                objects = {value for value in objects if values.as_value("date", value).precision}
            if not objects and fact.object.names and not implied:
                self.unreadable.append(fact)
        else:
            objects = _known_keys(fact.object, bool(relation.object & PLACE_TYPES))
        target = _Target(fact, frozenset(objects), implied)
        for key in _known_keys(fact.subject, bool(relation.subject & PLACE_TYPES)):
            self._by_subject[key].append(target)

    def align(self, context: Context, pairs: Iterable[Pair]) -> Iterator[Match]:
        referents = context.reading.referents
        keys = [keys_of(referent) for referent in referents]
        targets = [
            [
                target
                for key in sorted(own)
                for target in self._by_subject.get(key, ())
                if target.fact.subject.may_be([referent.type])
                and referent.type in self.schema[target.fact.relation].subject
            ]
            for referent, own in zip(referents, keys, strict=True)
        ]
        has = [frozenset(target.fact.relation for target in own if not target.implied) for own in targets]
        for pair in pairs:
            subject, filler = cast(int, pair.subject.referent), pair.object.referent
            found = [
                target
                for target in targets[subject]
                if pair.kinds in self._kinds[target.fact.relation]
                and (self._same_value(target, pair, context) if filler is None else keys[filler] & target.objects)
            ]
            facts = tuple(dict.fromkeys(target.fact for target in found if not target.implied))
            yield Match(facts, has[subject], bool(found) and not facts)

    def _same_value(self, target: _Target, pair: Pair, context: Context) -> bool:
        """Either may be the vaguer: the text has the day, and the table only the year."""
        kind = cast(str, self.schema[target.fact.relation].value)
        written = values.normalise(kind, pair.object.text, context.document.date)
        return written is not None and any(
            values.subsumes(kind, written, known) or values.subsumes(kind, known, written) for known in target.objects
        )
