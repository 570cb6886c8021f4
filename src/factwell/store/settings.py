"""What a knowledge base remembers about how it is built."""

from collections.abc import Iterator
from contextlib import contextmanager

from factwell.store.database import Database, touch


class Settings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def features(self) -> str | None:
        """The validator's feature set, where the user chose one."""
        chosen: str | None = self._database.row("SELECT features FROM state")[0]
        return chosen

    def choose_features(self, features: str) -> None:
        with self._database.transaction() as connection:
            if connection.execute("UPDATE state SET features = ?1 WHERE features IS NOT ?1", [features]).rowcount:
                touch(connection)

    def is_taking(self) -> bool:
        """Whether a build began to take in files, and hasn't finished doing so."""
        return bool(self._database.row("SELECT taking FROM state")[0])

    @contextmanager
    def taking(self) -> Iterator[None]:
        """The mark stays if the block is left by an error, or never."""
        self._mark_taking(True)
        yield
        self._mark_taking(False)

    def _mark_taking(self, taking: bool) -> None:
        with self._database.transaction() as connection:
            connection.execute("UPDATE state SET taking = ?", [taking])
