"""Referents of many documents become entities."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from factwell.facts import Entity
from factwell.linking.records import Anchor, Constraint, Linking
from factwell.records import Reading, Referent

__all__ = ["Anchor", "Constraint", "Linking", "link"]


def link(readings: Iterable[Reading], schema: Any, constraints: Sequence[Constraint] = ()) -> Linking:
    """Join referents of equal type and name."""
    members: dict[str, list[Referent]] = defaultdict(list)
    ids = {}
    for reading in sorted(readings, key=lambda reading: reading.fingerprint):
        keys = tuple(re.sub(r"\W+", "-", f"{r.name} {r.type}".casefold()) for r in reading.referents)
        ids[reading.document] = keys
        for key, referent in zip(keys, reading.referents, strict=True):
            members[key].append(referent)
    entities = {}
    for key, (first, *others) in sorted(members.items()):
        aliases = {name for referent in (first, *others) for name in referent.names} - {first.name}
        entities[key] = Entity(key, first.name, first.type, tuple(sorted(aliases)), 1 + len(others))
    return Linking(entities, ids)
