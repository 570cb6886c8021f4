"""Stored documents, and the files that they came from."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from factwell.records import Document
from factwell.store.database import Database, touch
from factwell.store.judgements import follow_edit

Outcome = Literal["added", "changed", "unchanged"]
_COLUMNS = "id, text, title, date, origin, pages"


class Heading(NamedTuple):
    """A stored document without its text."""

    id: str
    origin: str
    fingerprint: str
    title: str | None
    date: str | None


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, document_id: str) -> Document | None:
        return _document(self._database.row(f"SELECT {_COLUMNS} FROM documents WHERE id = ?", [document_id]))

    def with_fingerprint(self, fingerprint: str) -> Document | None:
        sql = f"SELECT {_COLUMNS} FROM documents WHERE fingerprint = ? ORDER BY id"
        return _document(self._database.row(sql, [fingerprint]))

    def heading(self, document_id: str) -> Heading | None:
        return next(iter(self._headings("WHERE id = ?", [document_id])), None)

    def headings(self) -> list[Heading]:
        return self._headings("", [])

    def copies(self, fingerprint: str) -> list[Heading]:
        return self._headings("WHERE fingerprint = ?", [fingerprint])

    def ids_from(self, origin: str) -> list[str]:
        return self._database.column("SELECT id FROM documents WHERE origin = ? ORDER BY id", [origin])

    def origins(self) -> list[str]:
        return self._database.column("SELECT DISTINCT origin FROM documents WHERE origin != ''")

    def file_digest(self, origin: str) -> str | None:
        return next(iter(self._database.column("SELECT digest FROM files WHERE origin = ?", [origin])), None)

    def put(self, documents: Sequence[Document], whole_files: Iterable[tuple[str, str]] = ()) -> list[Outcome]:
        """Store documents, and the (origin, digest) of each file of which nothing more is to come."""
        with self._database.transaction() as connection:
            outcomes = [self._put(connection, document) for document in documents]
            connection.executemany("INSERT OR REPLACE INTO files VALUES (?, ?)", whole_files)
        return outcomes

    def delete(self, document_ids: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            for document_id in document_ids:
                _forget_file(connection, document_id)
                connection.execute("DELETE FROM documents WHERE id = ?", [document_id])
                touch(connection)

    def _put(self, connection: sqlite3.Connection, document: Document) -> Outcome:
        stored = self.get(document.id)
        if stored == document:
            return "unchanged"
        _forget_file(connection, document.id)
        connection.execute(
            f"INSERT OR REPLACE INTO documents ({_COLUMNS}, fingerprint, characters) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                *(document.id, document.text, document.title, document.date, document.origin),
                *(json.dumps(document.pages), document.fingerprint, len(document.text)),
            ],
        )
        if stored and stored.fingerprint == document.fingerprint:
            return "unchanged"
        if stored:
            follow_edit(connection, stored, document)
        touch(connection)
        return "changed" if stored else "added"

    def _headings(self, condition: str, parameters: Sequence[str]) -> list[Heading]:
        sql = f"SELECT id, origin, fingerprint, title, date FROM documents {condition} ORDER BY id"
        return [Heading(*row) for row in self._database.rows(sql, parameters)]


def _forget_file(connection: sqlite3.Connection, document_id: str) -> None:
    """What is stored no longer matches the file, so the next build must parse it."""
    connection.execute("DELETE FROM files WHERE origin = (SELECT origin FROM documents WHERE id = ?)", [document_id])


def _document(row: Any) -> Document | None:
    if row is None:
        return None
    document_id, text, title, date, origin, pages = row
    return Document(document_id, text, title, date, origin, tuple(json.loads(pages)))
