"""Our entity types for a reference graph's classes, through their superclasses."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

from factwell.interchange.statements import local_name

INSTANCE_OF = frozenset({"P31", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"})
SUBCLASS_OF = frozenset({"P279", "http://www.w3.org/2000/01/rdf-schema#subClassOf"})
MAX_DEPTH = 20


def types_of(classes: Collection[str], edges: Callable[[], Iterable[Sequence[str]]]) -> dict[str, frozenset[str]]:
    """The types nearest above each class: entity types, `OTHER`, or none where the graph doesn't say.

    `edges` streams (subclass, superclass) afresh for each level, so that only the classes needed are held.
    """
    above: defaultdict[str, set[str]] = defaultdict(set)
    seen, level = set(classes), set(classes)
    for _ in range(MAX_DEPTH):
        if not (level := {name for name in level if not _top_type(name)}):
            break
        for subclass, superclass in edges():
            if subclass in level:
                above[subclass].add(superclass)
        level = {superclass for name in level for superclass in above[name]} - seen
        seen |= level
    return {name: _nearest(name, above) for name in classes}


def _nearest(name: str, above: defaultdict[str, set[str]]) -> frozenset[str]:
    seen, level = {name}, {name}
    while level:
        if found := frozenset(filter(None, map(_top_type, level))):
            return found
        level = {superclass for member in level for superclass in above[member]} - seen
        seen |= level
    return frozenset()


def _top_type(name: str) -> str | None:
    return _tops().get(local_name(name) or name)


@cache
def _tops() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: kind for kind, names in table.items() for name in names}
