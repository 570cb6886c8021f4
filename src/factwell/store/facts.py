"""Look up stored facts, with their evidence given back to the documents that hold it."""

import json
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import msgspec

from factwell.facts import ACCEPTED, Evidence, Fact, Status, Value
from factwell.store.database import Database
from factwell.store.entities import Entities

_EVIDENCE = msgspec.json.Decoder(list[Evidence])


@dataclass(frozen=True, slots=True)
class Selection:
    """Which facts. None allows anything."""

    id: str | None = None
    subject: str | None = None
    object: str | None = None
    relations: Collection[str] | None = None
    statuses: Collection[Status] | None = ACCEPTED
    least_confidence: float | None = None

    def where(self) -> tuple[str, list[Any]]:
        tests = {"id = ?": self.id, "subject = ?": self.subject, "object = ?": self.object}
        # An entity's facts are far fewer than a relation's, and the + keeps SQLite off the relation's index.
        unindexed = "+" if any(tests.values()) else ""
        conditions: list[tuple[str, list[Any]]] = [(test, [v]) for test, v in tests.items() if v is not None]
        if self.least_confidence is not None:
            conditions.append(("confidence >= ?", [self.least_confidence]))
        for column, allowed in (("relation", self.relations), ("status", self.statuses)):
            if allowed is not None:
                conditions.append((f"{unindexed}{column} IN ({', '.join('?' * len(allowed))})", list(allowed)))
        sql = " AND ".join(test for test, _ in conditions) or "true"
        return sql, [value for _, values in conditions for value in values]


class Facts:
    def __init__(self, database: Database, entities: Entities) -> None:
        self._database, self._entities = database, entities

    def select(self, selection: Selection) -> Iterator[Fact]:
        """By subject and relation, then the most relevant and most certain first."""
        where, parameters = selection.where()
        sql = f"SELECT * FROM facts WHERE {where} ORDER BY subject, relation, relevance DESC, confidence DESC, id"
        entity, holders = lru_cache(1 << 14)(self._entities.get), lru_cache(1 << 14)(self._holders)
        for row in self._database.rows(sql, parameters):
            fact_id, subject_id, relation, object_id, value, precision, confidence, status, relevance, *packed = row
            with self._database.unpacking():
                reasons, quotes = tuple(map(tuple, json.loads(packed[0]))), _EVIDENCE.decode(packed[1])
            evidence = tuple(
                replace(cited, document=document, page=bisect_right(pages, cited.start) or None)
                for cited in quotes
                for document, pages in holders(cited.document)
            )
            subject, filler = entity(subject_id), Value(value, precision) if object_id is None else entity(object_id)
            # Between a document's change and the next derivation, a fact may have lost its evidence.
            if evidence and subject and filler:
                yield Fact(fact_id, subject, relation, filler, confidence, evidence, status, relevance, reasons)

    def count(self, selection: Selection) -> dict[str, int]:
        """By relation, the commonest first."""
        where, parameters = selection.where()
        sql = f"SELECT relation, count(*) FROM facts WHERE {where} GROUP BY relation ORDER BY 2 DESC, 1"
        return dict(self._database.rows(sql, parameters))

    def _holders(self, fingerprint: str) -> list[tuple[str, list[int]]]:
        rows = self._database.rows("SELECT id, pages FROM documents WHERE fingerprint = ? ORDER BY id", [fingerprint])
        return [(document, json.loads(pages)) for document, pages in rows]
