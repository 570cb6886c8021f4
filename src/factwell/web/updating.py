"""Derive the facts again after a merge or a split, without holding up the pages."""

import threading
from pathlib import Path

from factwell.building.workers import Failure, Workers
from factwell.errors import FactwellError
from factwell.knowledge_base import KnowledgeBase

AT_ONCE = 150
"""Up to this many documents, deriving takes less time than starting a process for it."""


class Updater:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._wanted = False
        self.running = False
        self.failure: str | None = None

    def update(self, base: KnowledgeBase) -> None:
        """Judgements that arrive during one derivation share the next."""
        if base.store.count_documents() <= AT_ONCE:
            _derive(self._path)
            return
        with self._lock:
            self._wanted = True
            if not self.running:
                self.running = True
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        # In a thread, linking would hold the interpreter's lock against every row that a page reads.
        with Workers(1) as workers:
            while self._take():
                try:
                    ((_, result),) = workers.attempt(_derive, [self._path], lambda _: threading.TIMEOUT_MAX)
                    self.failure = "its process ended early" if isinstance(result, Failure) else None
                except Exception as error:  # the pages report it, and `running` must not stick
                    self.failure = str(error) if isinstance(error, FactwellError) else repr(error)

    def _take(self) -> bool:
        with self._lock:
            self.running, self._wanted = self._wanted, False
            return self.running


def _derive(path: Path) -> None:
    from factwell.building.derivation import derive

    with KnowledgeBase(path) as base:
        if not base.store.is_derived():
            derive(base.store)
