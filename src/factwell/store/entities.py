"""Look up stored entities."""

import json
from collections.abc import Iterator
from typing import Any

from factwell.facts import Entity
from factwell.store.database import Database

_SELECT = "SELECT id, name, type, aliases, documents FROM entities"
_BEST_KNOWN_FIRST = "ORDER BY documents DESC, id"


class Entities:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[Entity]:
        return map(_entity, self._database.rows(f"{_SELECT} ORDER BY id"))

    def get(self, entity_id: str) -> Entity | None:
        """The entity with this id, or the one that took it over."""
        sql = f"{_SELECT} WHERE id = coalesce((SELECT entity FROM redirects WHERE id = ?1), ?1)"
        row = self._database.row(sql, [entity_id])
        return _entity(row) if row else None

    def named(self, key: str) -> list[Entity]:
        """Those with a name or alias that folds to `key`."""
        sql = f"{_SELECT} WHERE id IN (SELECT entity FROM names WHERE key = ?) {_BEST_KNOWN_FIRST}"
        return list(map(_entity, self._database.rows(sql, [key])))

    def search(self, key: str, limit: int, prefix: bool = False) -> list[Entity]:
        """Those whose names hold every word of a folded key. With `prefix`, its last word may be unfinished."""
        if not key:
            return []
        query = " ".join(f'"{word}"' for word in key.split()) + ("*" if prefix else "")
        sql = f"{_SELECT} WHERE number IN (SELECT rowid FROM name_search(?)) {_BEST_KNOWN_FIRST} LIMIT ?"
        return list(map(_entity, self._database.rows(sql, [query, limit])))

    def keys(self, shortest: int, longest: int) -> list[str]:
        return self._database.column(
            "SELECT DISTINCT key FROM names WHERE length(key) BETWEEN ? AND ?", [shortest, longest]
        )

    def of_reading(self, fingerprint: str) -> tuple[str, ...]:
        """The entity id of each of a reading's referents."""
        return tuple(
            self._database.column("SELECT entity FROM referents WHERE fingerprint = ? ORDER BY number", [fingerprint])
        )

    def fingerprints(self, entity_id: str) -> list[str]:
        """Those of the readings that name an entity."""
        return self._database.column(
            "SELECT DISTINCT fingerprint FROM referents WHERE entity = ? ORDER BY 1", [entity_id]
        )


def _entity(row: Any) -> Entity:
    entity_id, name, kind, aliases, documents = row
    return Entity(entity_id, name, kind, tuple(json.loads(aliases)), documents)
