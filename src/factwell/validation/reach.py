"""How far a change reaches: whose facts must be weighed again, and from which readings.

Without graph features, a subject's facts depend only on the readings that claim something of it, and on the facts
that imply one of its own.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from factwell.linking import Linking
from factwell.records import Reading
from factwell.schema import Relation, Schema


@dataclass(frozen=True, slots=True)
class Reach:
    subjects: Set[str]
    """Those whose facts may have changed."""
    weighed: Set[str]
    """Those, and the subjects of facts that imply theirs."""
    readings: Sequence[Reading]
    """At least all that claim something of a weighed subject."""


def reach(touched: Set[str], readings: Sequence[Reading], linking: Linking, schema: Schema) -> Reach:
    """`touched` holds the entities that changed readings name, and those that they named before."""
    if touched >= linking.entities.keys():
        return Reach(touched, touched, readings)
    relations = {relation.name: relation for relation in schema}

    def claimed(reading: Reading) -> Iterator[tuple[str, Relation, str | None]]:
        ids = linking.ids[reading.document]
        for claim in reading.claims:
            if claim.subject.referent is not None:
                subject, relation = ids[claim.subject.referent], relations[claim.relation]
                filler = None if claim.object.referent is None else ids[claim.object.referent]
                yield subject, relation, filler
                if filler and relation.symmetric:
                    yield filler, relation, subject

    implications = {(s, o) for reading in readings for s, relation, o in claimed(reading) if o and relation.implies}
    # A profession rests on facts that imply others, and in a user's schema those may be implied in turn.
    steps = 1 + any(relations[name].implies for each in schema for name, _ in each.implies if name in relations)
    subjects = set(touched)
    for _ in range(steps):
        subjects |= {filler for subject, filler in implications if subject in subjects}
    weighed = set(subjects)
    for _ in range(steps):
        weighed |= {subject for subject, filler in implications if filler in weighed}
    named = (reading for reading in readings if not weighed.isdisjoint(linking.ids[reading.document]))
    return Reach(subjects, weighed, [r for r in named if any(subject in weighed for subject, _, _ in claimed(r))])
