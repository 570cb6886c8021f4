"""The knowledge base's file. This package holds the only SQL."""

from pathlib import Path

from factwell.store.adopted import Adopted
from factwell.store.browsing import Browsing
from factwell.store.database import FORMAT, Database
from factwell.store.documents import Documents
from factwell.store.drafts import Drafts
from factwell.store.entities import Entities
from factwell.store.facts import Facts, Selection
from factwell.store.judgements import Judgements
from factwell.store.models import Models
from factwell.store.readings import Readings
from factwell.store.settings import Settings

__all__ = ["FORMAT", "Selection", "Store"]


class Store:
    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self.documents = Documents(self.database)
        self.models = Models(self.database)
        self.readings = Readings(self.database)
        self.adopted = Adopted(self.database)
        self.entities = Entities(self.database)
        self.facts = Facts(self.database, self.entities)
        self.drafts = Drafts(self.database, self.entities)
        self.browsing = Browsing(self.database)
        self.judgements = Judgements(self.database)
        self.settings = Settings(self.database)

    def create(self) -> None:
        with self.database.transaction():
            pass

    def revision(self) -> int:
        return int(self.database.row("SELECT revision FROM state")[0])

    def stamps(self) -> tuple[int, dict[str, bytes]]:
        """The revision that the facts reflect, and the stamp that each reading had then."""
        stamps = dict(self.database.rows("SELECT fingerprint, stamp FROM stamps"))
        return int(self.database.row("SELECT derived FROM state")[0]), stamps

    def is_derived(self) -> bool:
        """Whether the facts reflect all that is stored."""
        return bool(self.database.row("SELECT revision = derived FROM state")[0])

    def has_unread(self) -> bool:
        sql = "SELECT 1 FROM documents WHERE fingerprint NOT IN (SELECT fingerprint FROM readings)"
        return self.database.row(sql) is not None

    def count_documents(self) -> int:
        return int(self.database.row("SELECT count(*) FROM documents")[0])

    def count_entities(self) -> dict[str, int]:
        return dict(self.database.rows("SELECT type, count(*) FROM entities GROUP BY type ORDER BY 2 DESC, 1"))
