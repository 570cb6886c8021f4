"""Stored judgements, and the rulings that derivation makes of them. Methods that take a connection write."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from factwell.judgements import Decision, Kind, Mark, Ruling
from factwell.judging.relocation import relocate
from factwell.records import Document, Span
from factwell.store.database import Database

_MARK = "part, role, fingerprint, start, end"
_LARGEST = (1 << 63) - 1


class Judgements:
    def __init__(self, database: Database) -> None:
        self._database = database

    def decisions(self, least: int = 0, most: int = _LARGEST) -> list[Decision]:
        """The oldest first."""
        marks = defaultdict(list)
        sql = f"SELECT judgement, {_MARK} FROM marks WHERE judgement BETWEEN ? AND ? ORDER BY judgement, {_MARK}"
        for judgement, *mark in self._database.rows(sql, [least, most]):
            marks[judgement].append(Mark(*mark))
        sql = "SELECT id, kind, relation, made FROM judgements WHERE id BETWEEN ? AND ? ORDER BY id"
        rows = self._database.rows(sql, [least, most])
        return [Decision(number, kind, relation, made, tuple(marks[number])) for number, kind, relation, made in rows]

    def get(self, judgement: int) -> Decision | None:
        return next(iter(self.decisions(judgement, judgement)), None) if 0 < judgement < _LARGEST else None

    def ids(self) -> list[int]:
        """The newest first."""
        return self._database.column("SELECT id FROM judgements ORDER BY id DESC")

    def is_ruled(self, judgement: int) -> bool:
        return self._database.row("SELECT 1 FROM judgements WHERE id = ? AND ruled", [judgement]) is not None

    def rulings(self, judgement: int) -> list[Ruling]:
        sql = "SELECT judgement, part, target, revived FROM rulings WHERE judgement = ? ORDER BY part, target"
        return [Ruling(*row) for row in self._database.rows(sql, [judgement])]

    def latest_on(self, fact_id: str) -> tuple[int, Kind] | None:
        sql = """SELECT id, kind FROM rulings JOIN judgements ON id = judgement
                 WHERE target = ? AND relation IS NOT NULL ORDER BY id DESC"""
        found: tuple[int, Kind] | None = self._database.row(sql, [fact_id])
        return found

    def verdicts(self) -> dict[str, bool]:
        """The latest on each judged fact, by its id."""
        sql = """SELECT target, kind FROM rulings JOIN judgements ON id = judgement
                 WHERE relation IS NOT NULL ORDER BY id"""
        return {target: kind == "accept" for target, kind in self._database.rows(sql)}

    def names_of(self, entity_id: str, fingerprint: str | None = None) -> list[tuple[str, Span]]:
        """Where each of an entity's referents is first named, in texts that are still stored."""
        sql = f"""SELECT fingerprint, start, end FROM referents
                  WHERE {"+entity = ?1 AND fingerprint = ?2" if fingerprint else "entity = ?1 AND ?2 IS NULL"}
                  AND fingerprint IN (SELECT fingerprint FROM documents) ORDER BY fingerprint, start"""
        return [(key, Span(start, end)) for key, start, end in self._database.rows(sql, [entity_id, fingerprint])]

    def words(self, mark: Mark) -> str | None:
        """None once its text is gone."""
        sql = "SELECT substr(text, ?, ?) FROM documents WHERE fingerprint = ?"
        row = self._database.row(sql, [mark.start + 1, mark.end - mark.start, mark.fingerprint])
        return " ".join(row[0].split()) if row else None

    def add(self, connection: sqlite3.Connection, kind: Kind, relation: str | None, marks: Iterable[Mark]) -> int:
        made = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        sql = "INSERT INTO judgements (kind, relation, made) VALUES (?, ?, ?)"
        judgement = connection.execute(sql, [kind, relation, made]).lastrowid
        assert judgement
        _add_marks(connection, judgement, marks)
        return judgement

    def delete(self, connection: sqlite3.Connection, judgement: int) -> None:
        for table, column in (("judgements", "id"), ("marks", "judgement"), ("rulings", "judgement")):
            connection.execute(f"DELETE FROM {table} WHERE {column} = ?", [judgement])

    def rule(self, connection: sqlite3.Connection, judgements: Iterable[int], rulings: Iterable[Ruling]) -> None:
        """Replace the rulings of these judgements."""
        ids = [(judgement,) for judgement in judgements]
        connection.executemany("DELETE FROM rulings WHERE judgement = ?", ids)
        connection.executemany("UPDATE judgements SET ruled = true WHERE id = ?", ids)
        connection.executemany("INSERT INTO rulings SELECT ?1, ?2, ?3, ?4 FROM judgements WHERE id = ?1", rulings)


def follow_edit(connection: sqlite3.Connection, old: Document, new: Document) -> None:
    """Mark the judged words in a document's new text. The old marks stay, for its copies and in case it returns."""
    marks = defaultdict(list)
    sql = f"SELECT judgement, {_MARK} FROM marks WHERE fingerprint = ?"
    for judgement, *mark in connection.execute(sql, [old.fingerprint]):
        marks[judgement].append(Mark(*mark))
    if not marks:
        return
    fingerprint = new.fingerprint
    sql = "SELECT DISTINCT judgement FROM marks WHERE fingerprint = ?"
    marked = {judgement for (judgement,) in connection.execute(sql, [fingerprint])}
    for judgement in marks.keys() - marked:
        _add_marks(connection, judgement, relocate(marks[judgement], old.text, new.text, fingerprint))


def _add_marks(connection: sqlite3.Connection, judgement: int, marks: Iterable[Mark]) -> None:
    sql = f"INSERT OR IGNORE INTO marks (judgement, {_MARK}) VALUES (?, ?, ?, ?, ?, ?)"
    connection.executemany(sql, [(judgement, *mark) for mark in marks])
