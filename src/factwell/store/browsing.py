"""The queries behind the pages: ordered slices of facts, entities and documents, which stay quick on large files."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from factwell.facts import Status
from factwell.store.database import Database

Order = Literal["prominence", "confidence", "doubt", "subject"]
_CERTAINTY = "confidence * confidence * confidence * confidence"
_OTHER = "iif(subject = :entity, object, subject)"
# Given a range, SQLite takes the index that also holds `documents`. It can't be named, since older files lack it.
_FAME = f"coalesce((SELECT documents FROM entities WHERE entities.id BETWEEN {_OTHER} AND {_OTHER}), 1)"
_ORDERS: dict[Order, str] = {
    "prominence": f"status != 'accepted', {_FAME} * {_CERTAINTY} DESC",
    "confidence": "confidence DESC",
    "doubt": f"iif(status = 'conflict', -{_FAME}, abs(confidence - 0.5))",
    "subject": "subject, relation, confidence DESC",
}
# Among one subject's facts. The evidence's length stands in for its amount, which would take parsing.
_OWN_PROMINENCE = f"status != 'accepted', relevance DESC, length(evidence) * {_CERTAINTY} DESC"
_SURE_ENOUGH = 0.75
"""For a fact that is shown without its confidence."""
_MOST_BEARERS = 12
"""A name that more entities bear is too common to suggest that two of them are one."""


@dataclass(frozen=True, slots=True)
class Filter:
    """Which facts. None allows anything."""

    entity: str | None = None
    side: Literal["subject", "object"] | None = None
    """Where the entity stands."""
    relations: Collection[str] | None = None
    statuses: Sequence[Status] = ("accepted",)
    least_confidence: float = 0.0
    name: str | None = None
    """Folded words, all in the name of one end. The last may be unfinished."""
    unjudged: bool = False

    def where(self) -> tuple[str, dict[str, Any]]:
        # An entity's facts are far fewer than a relation's, and the + keeps SQLite off the relation's index.
        narrow = "+" if self.entity or self.name else ""
        unindexed = "" if self.entity and self.side else narrow
        named = "IN (SELECT id FROM entities WHERE number IN (SELECT rowid FROM name_search(:name)))"
        tests = [
            f"{narrow}status IN (SELECT value FROM json_each(:statuses)) AND {narrow}confidence >= :least",
            self.relations is not None and f"{unindexed}relation IN (SELECT value FROM json_each(:relations))",
            self.entity and (f"{self.side} = :entity" if self.side else "(subject = :entity OR object = :entity)"),
            self.name and f"(subject {named} OR object {named})",
            self.unjudged and "facts.rowid NOT IN (SELECT facts.rowid FROM rulings JOIN facts ON id = target)",
        ]
        return " AND ".join(test for test in tests if test), {
            "entity": self.entity,
            "relations": json.dumps(list(self.relations or ())),
            "statuses": json.dumps(list(self.statuses)),
            "least": self.least_confidence,
            "name": " ".join(f'"{word}"' for word in (self.name or "").split()) + "*",
        }


class Listing(NamedTuple):
    """A document in a list."""

    id: str
    title: str | None
    date: str | None
    opening: str


class Browsing:
    def __init__(self, database: Database) -> None:
        self._database = database

    def fact_ids(self, chosen: Filter, order: Order, limit: int = -1, offset: int = 0) -> list[str]:
        where, parameters = chosen.where()
        is_own = order == "prominence" and chosen.entity and chosen.side == "subject"
        # Only the chosen rows are read: the others are sorted from an index.
        sql = f"""SELECT (SELECT id FROM facts WHERE rowid = number) FROM (
                    SELECT rowid AS number FROM facts WHERE {where}
                    ORDER BY {_OWN_PROMINENCE if is_own else _ORDERS[order]}, rowid LIMIT :limit OFFSET :offset)"""
        return self._database.column(sql, parameters | {"limit": limit, "offset": offset})

    def count(self, chosen: Filter) -> dict[str, int]:
        """By relation, the commonest first."""
        where, parameters = chosen.where()
        sql = f"SELECT relation, count(*) FROM facts WHERE {where} GROUP BY relation ORDER BY 2 DESC, 1"
        return dict(self._database.rows(sql, parameters))

    def ties(self) -> list[tuple[str, str, str, float]]:
        """The id, ends and confidence of every accepted fact that joins two entities."""
        sql = "SELECT id, subject, object, confidence FROM facts WHERE object IS NOT NULL AND status = 'accepted'"
        return list(self._database.rows(sql))

    def neighbours(self, entity: str) -> list[tuple[str, str]]:
        """The relation and the other end of each of its accepted facts, the best known end first."""
        sql = f"""SELECT relation, other FROM (
                    SELECT relation, object AS other, confidence FROM facts WHERE subject = ?1 AND status = 'accepted'
                    UNION ALL SELECT relation, subject, confidence FROM facts WHERE object = ?1 AND status = 'accepted'
                  ) JOIN entities ON id = other ORDER BY documents * {_CERTAINTY} DESC, other, relation"""
        return list(self._database.rows(sql, [entity]))

    def ties_among(self, entities: Collection[str]) -> list[tuple[str, str, str, str, float]]:
        """The id, subject, relation, object and confidence of each accepted fact that joins two of them."""
        sql = """SELECT id, subject, relation, object, confidence FROM facts
                 WHERE subject IN (SELECT value FROM json_each(?1)) AND +object IN (SELECT value FROM json_each(?1))
                 AND status = 'accepted' ORDER BY confidence DESC, id"""
        return list(self._database.rows(sql, [json.dumps(list(entities))]))

    def stated_in(self, fingerprint: str) -> list[str]:
        """The ids of the facts that cite a text."""
        sql = """SELECT id FROM facts WHERE subject IN (SELECT entity FROM referents WHERE fingerprint = ?1)
                 AND instr(evidence, ?1)"""
        return self._database.column(sql, [fingerprint])

    def first_mentions(self, fingerprint: str) -> dict[tuple[int, int], str]:
        """The entity that each of a text's referents is, by where it is first named."""
        rows = self._database.rows("SELECT start, end, entity FROM referents WHERE fingerprint = ?", [fingerprint])
        return {(start, end): entity for start, end, entity in rows}

    def excerpt(self, document: str, start: int, end: int) -> str:
        row = self._database.row(
            "SELECT substr(text, ?, ?) FROM documents WHERE id = ?", [start + 1, end - start, document]
        )
        return row[0] if row else ""

    def best_values(self, entity: str, relations: Collection[str]) -> dict[str, str]:
        """The name or value of its most prominent accepted fact of each relation. What one leads is an employer."""
        sql = """SELECT relation, coalesce(value, (SELECT name FROM entities WHERE entities.id = other)) FROM (
                    SELECT relation, value, object AS other, relevance, evidence, confidence FROM facts
                    WHERE subject = ?1 AND +relation IN (SELECT value FROM json_each(?2)) AND status = 'accepted'
                    UNION ALL SELECT 'employer', NULL, subject, NULL, evidence, confidence FROM facts
                    WHERE object = ?1 AND +relation = 'leader' AND status = 'accepted'
                 ) WHERE confidence >= ?3 ORDER BY relevance, length(evidence), confidence"""
        return dict(self._database.rows(sql, [entity, json.dumps(list(relations)), _SURE_ENOUGH]))

    def best_known(self, types: Collection[str], limit: int, offset: int = 0) -> list[str]:
        sql = """SELECT id FROM entities WHERE type IN (SELECT value FROM json_each(?))
                 ORDER BY documents DESC, id LIMIT ? OFFSET ?"""
        return self._database.column(sql, [json.dumps(list(types)), limit, offset])

    def documents(self, entity: str | None, words: str, limit: int, offset: int) -> tuple[list[Listing], int]:
        """A slice, the newest first, and the number in all. The words may be in the title, the id or the opening."""
        tests = [
            entity and "fingerprint IN (SELECT fingerprint FROM referents WHERE entity = :entity)",
            words and "coalesce(title, substr(text, 1, 150)) || ' ' || id GLOB :words",
        ]
        sql = f"""SELECT id FROM documents WHERE {" AND ".join(filter(None, tests)) or "true"} ORDER BY date DESC, id"""
        ids = self._database.column(sql, {"entity": entity, "words": f"*{_in_either_case(words)}*"})
        return [listing for each in ids[offset : offset + limit] if (listing := self.listing(each))], len(ids)

    def listing(self, document: str) -> Listing | None:
        row = self._database.row("SELECT id, title, date, substr(text, 1, 360) FROM documents WHERE id = ?", [document])
        return Listing(*row) if row else None

    def namesakes(self) -> list[tuple[str, str]]:
        """Pairs of one type that share a name and aren't kept apart: first those for whom it is the full name."""
        sql = f"""
            WITH shared AS (SELECT key FROM names GROUP BY key HAVING count(*) BETWEEN 2 AND {_MOST_BEARERS}),
            bearers AS MATERIALIZED (
                SELECT key, id, name, type, documents FROM shared JOIN names USING (key) JOIN entities ON id = entity
                WHERE (type != 'PER' OR instr(key, ' ')) AND (
                    EXISTS (SELECT 1 FROM facts WHERE subject = entity) OR
                    EXISTS (SELECT 1 FROM facts WHERE object = entity))
            )
            SELECT one.id, other.id FROM bearers AS one JOIN bearers AS other USING (key, type)
            WHERE (one.documents, other.id) > (other.documents, one.id) AND NOT EXISTS (
                SELECT 1 FROM rulings AS a JOIN rulings AS b USING (judgement)
                WHERE a.target = one.id AND b.target = other.id AND a.part != b.part)
            GROUP BY 1, 2
            ORDER BY one.name != other.name, one.type != 'PER', other.documents DESC, one.documents DESC, 1, 2"""
        return list(self._database.rows(sql))


def _in_either_case(words: str) -> str:
    """A GLOB pattern for them. SQLite's own `lower` and `LIKE` know the case of ASCII letters only."""
    cases = (sorted({c, *(other for other in (c.lower(), c.upper()) if len(other) == 1)}) for c in words)
    return "".join(f"[{''.join(each)}]" if each[1:] or each[0] in "*?[" else each[0] for each in cases)
