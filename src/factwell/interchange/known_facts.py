"""Facts that a user already has, from tables and graphs of any size.

Each file is parsed once, into temporary files. Only what concerns a corpus's names is ever held in memory.
"""

import json
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from factwell.interchange import classes, fact_tables
from factwell.interchange.graphs import Name, Triple, is_graph, local_name, read_graph
from factwell.records import PLACE_TYPES, EntityType
from factwell.schema import Relation, Schema

_MOST_PREDICATES = 100_000
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")


@dataclass(frozen=True, slots=True)
class Known:
    """An entity or a value, as the known facts have it."""

    id: str
    names: tuple[str, ...]
    types: frozenset[str] = frozenset()
    """Empty where they don't say."""

    def may_be(self, types: Iterable[EntityType]) -> bool:
        """Graphs and texts draw the lines between kinds of place differently, so any place will do for another."""
        wanted = set(types)
        return not self.types or not self.types.isdisjoint(wanted | PLACE_TYPES if wanted & PLACE_TYPES else wanted)


@dataclass(frozen=True, slots=True)
class KnownFact:
    subject: Known
    relation: str
    object: Known


class _Spool:
    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115 - KnownFacts closes it

    def add(self, *fields: str) -> None:
        self.file.write(json.dumps(fields) + "\n")

    def __iter__(self) -> Iterator[list[str]]:
        self.file.seek(0)
        return map(json.loads, self.file)


class KnownFacts:
    """The facts of some files that belong to a schema's relations. Use it in a `with` block."""

    counts: Counter[str]
    """How many statements each relation has."""
    unmapped: Counter[str]
    """How many statements have each predicate that is no relation of the schema."""

    def __init__(self, paths: Iterable[str | Path], schema: Schema) -> None:
        self.schema, self.counts, self.unmapped = schema, Counter(), Counter()
        self._facts, self._names, self._instances, self._subclasses = self._spools = [_Spool() for _ in range(4)]
        self._meanings: dict[str, list[tuple[Relation, bool]]] = {}
        try:
            for path in paths:
                table = None if is_graph(path) else fact_tables.read(path, lambda words: bool(self._meaning(words)))
                for statement in table or read_graph(path):
                    self._keep(statement)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        for spool in self._spools:
            spool.file.close()

    def about(self, is_named: Callable[[str], bool]) -> list[KnownFact]:
        """The distinct facts whose subject has a name that passes the test, and whose types fit their relation."""
        subjects = {identifier for identifier, name in self._names if any(map(is_named, _spellings(name)))}
        rows = dict.fromkeys(
            (subject, relation, filler)
            for subject, relation, filler in self._facts
            if subject in subjects or any(map(is_named, _own_names(subject)))
        )
        known = self._describe({end for subject, _, filler in rows for end in (subject, filler)})
        facts = (KnownFact(known[subject], relation, known[filler]) for subject, relation, filler in rows)
        return [fact for fact in facts if self._fits(fact)]

    def _keep(self, statement: Triple | Name) -> None:
        if isinstance(statement, Name):
            self._names.add(statement.id, statement.text)
            return
        subject, predicate, filler, is_literal = statement
        if predicate in classes.INSTANCE_OF or predicate in classes.SUBCLASS_OF:
            (self._instances if predicate in classes.INSTANCE_OF else self._subclasses).add(subject, filler)
            return
        if not (meanings := self._meaning(predicate)) and len(self.unmapped) < _MOST_PREDICATES:
            self.unmapped[predicate] += 1
        for relation, inverted in meanings:
            # A web address in RDF is a node, not a literal.
            is_text = is_literal or (relation.value == "website" and not filler.startswith(fact_tables.NAMED))
            ends = subject, fact_tables.NAMED + filler if is_text else filler
            self.counts[relation.name] += 1
            self._facts.add(ends[inverted], relation.name, ends[not inverted])
            if relation.symmetric:
                self._facts.add(ends[1], relation.name, ends[0])

    def _meaning(self, predicate: str) -> list[tuple[Relation, bool]]:
        if predicate not in self._meanings:
            if len(self._meanings) >= _MOST_PREDICATES:
                self._meanings.clear()
            words = (local_name(predicate) or predicate) if "://" in predicate or "urn:" in predicate else predicate
            meanings = self.schema.resolve_all(words)
            self._meanings[predicate] = meanings[:1] if words.lower().replace(" ", "_") in self.schema else meanings
        return self._meanings[predicate]

    def _describe(self, identifiers: set[str]) -> dict[str, Known]:
        names = {identifier: dict.fromkeys(_own_names(identifier)) for identifier in identifiers}
        for identifier, name in self._names:
            if identifier in names:
                names[identifier].update(dict.fromkeys(_spellings(name)))
        instances = defaultdict(set)
        for identifier, kind in self._instances:
            if identifier in names:
                instances[identifier].add(kind)
        types = classes.types_of(set().union(*instances.values()), self._subclasses.__iter__)
        return {
            identifier: Known(
                identifier, tuple(written), frozenset().union(*map(types.__getitem__, instances[identifier]))
            )
            for identifier, written in names.items()
        }

    def _fits(self, fact: KnownFact) -> bool:
        relation = self.schema[fact.relation]
        return fact.subject.may_be(relation.subject) and bool(relation.value or fact.object.may_be(relation.object))


def _own_names(identifier: str) -> tuple[str, ...]:
    if identifier.startswith(fact_tables.NAMED):
        return _spellings(identifier.removeprefix(fact_tables.NAMED))
    return _spellings(name) if (name := local_name(identifier)) else ()


def _spellings(name: str) -> tuple[str, ...]:
    """Text says "Democratic Party" where an encyclopedia says "Democratic Party (United States)"."""
    bare = _DISAMBIGUATION.sub("", name) if name.endswith(")") else name
    return (name,) if bare == name else (name, bare)
