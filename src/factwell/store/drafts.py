"""Facts as they were before judgements, conflicts and ranking, from which a few can be settled again at once.

Most facts come through those steps unchanged, so `drafts` holds only the others. Evidence names fingerprints here.
"""

import json
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import msgspec

from factwell.facts import PROFESSION, Evidence, Fact, Value
from factwell.store.database import Database
from factwell.store.entities import Entities

_EVIDENCE = msgspec.json.Decoder(tuple[Evidence, ...])
_COLUMNS = "id, subject, relation, object, value, precision, confidence, status, reasons, evidence"


class Drafts:
    def __init__(self, database: Database, entities: Entities) -> None:
        self._database, self._entities = database, entities

    def get(self, fact_id: str) -> Fact | None:
        return next(iter(self._select("id = ?1", [fact_id])), None)

    def of_subject(self, subject: str) -> list[Fact]:
        return self._select("subject = ?1", [subject])

    def of_slot(self, subject: str, relation: str) -> list[Fact]:
        return self._select("subject = ?1 AND relation = ?2", [subject, relation])

    def pointing_at(self, entity: str, relations: Collection[str]) -> list[Fact]:
        condition = "object = ?1 AND +relation IN (SELECT value FROM json_each(?2))"
        return self._select(condition, [entity, json.dumps(list(relations))])

    def _select(self, condition: str, parameters: Sequence[Any]) -> list[Fact]:
        sql = f"""SELECT {_COLUMNS} FROM drafts WHERE {condition} UNION ALL
                  SELECT {_COLUMNS} FROM facts WHERE {condition} AND id NOT IN (SELECT id FROM drafts)"""
        entity, drafts = cache(self._entities.get), []
        for row in self._database.rows(sql, parameters):
            fact_id, subject_id, relation, object_id, value, precision, confidence, status, reasons, evidence = row
            subject, filler = entity(subject_id), Value(value, precision) if object_id is None else entity(object_id)
            if subject and filler and relation != PROFESSION:
                cited, why = _EVIDENCE.decode(evidence), tuple(map(tuple, json.loads(reasons)))
                drafts.append(Fact(fact_id, subject, relation, filler, confidence, cited, status, None, why))
        return drafts
