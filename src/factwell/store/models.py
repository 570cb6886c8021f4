"""The learnt models that a knowledge base remembers."""

import hashlib
import json

from factwell.schema import Schema
from factwell.store.database import Database, touch


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database

    def data(self) -> list[bytes]:
        return self._database.column("SELECT data FROM models ORDER BY digest")

    def schemas(self) -> list[tuple[str, Schema]]:
        """Each model's name and relations."""
        return [(name, schema) for _, name, schema in self._listed()]

    def schema(self) -> Schema:
        """The built-in relations and those of every model."""
        return Schema.builtin().merge(*(schema for _, schema in self.schemas()))

    def put(self, name: str, schema: Schema, data: bytes) -> None:
        """Add a model. It replaces one of the same name that has no other relations: that one, learnt again."""
        digest = hashlib.sha256(data).hexdigest()
        with self._database.transaction() as connection:
            listed = self._listed()
            if any(digest == stored for stored, _, _ in listed):
                return
            outdated = {d for d, known, old in listed if known == name and set(old.names) <= set(schema.names)}
            Schema.builtin().merge(*(old for d, _, old in listed if d not in outdated), schema)
            connection.executemany("DELETE FROM models WHERE digest = ?", [(d,) for d in outdated])
            connection.execute(
                "INSERT INTO models VALUES (?, ?, ?, ?)", [digest, name, json.dumps(schema.to_dict()), data]
            )
            touch(connection)

    def delete(self, name: str) -> bool:
        with self._database.transaction() as connection:
            touch(connection)
            return connection.execute("DELETE FROM models WHERE name = ?", [name]).rowcount > 0

    def _listed(self) -> list[tuple[str, str, Schema]]:
        rows = self._database.rows("SELECT digest, name, schema FROM models ORDER BY digest")
        return [
            (digest, name, Schema.from_dict(json.loads(schema), f"the model {name}")) for digest, name, schema in rows
        ]
