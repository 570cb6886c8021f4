"""The SQLite file: its identity and format version, connections, and the lock by which writers take turns."""

import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from factwell.errors import StoreError

APPLICATION_ID = int.from_bytes(b"FWKB")
FORMAT = 2
MIGRATIONS: Mapping[int, str] = {
    1: """ALTER TABLE state ADD COLUMN features TEXT;
          ALTER TABLE state ADD COLUMN taking INTEGER NOT NULL DEFAULT false;
          CREATE INDEX entities_with_fame ON entities (id, documents);
          CREATE TABLE stamps (fingerprint TEXT PRIMARY KEY, stamp BLOB NOT NULL) WITHOUT ROWID;
          INSERT INTO stamps SELECT DISTINCT fingerprint, x'' FROM referents""",
}
"""The SQL that takes each older format to the next."""
STAND_INS: Mapping[int, str] = {
    1: """CREATE TEMP VIEW state AS SELECT *, NULL AS features, false AS taking FROM main.state;
          CREATE TEMP VIEW stamps AS SELECT DISTINCT fingerprint, x'' AS stamp FROM referents""",
}
"""Views through which each older format reads as the present one, where its file can't be written."""

WAIT_SECONDS = 120
_CAUSES = {
    sqlite3.SQLITE_CORRUPT: "it is damaged. Restore a copy, or build a new one with another --kb.",
    sqlite3.SQLITE_FULL: "the disk is full. Free some space, and run `factwell build` as before to finish.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. See to that, and run `factwell build` as before to finish.",
    sqlite3.SQLITE_READONLY: "it is read-only. Copy it to where you may write.",
    sqlite3.SQLITE_LOCKED: "a loop is still reading it. Loop over a list instead, as in `list(kb.facts())`.",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened. Check its permissions and those of its folder.",
}

Parameters = Sequence[Any] | Mapping[str, Any]
Transaction = sqlite3.Connection
"""What code outside the store passes from one of its functions to another."""


class Database:
    """Opens on first use, with a connection for each thread. Only a write creates the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._resolved = path.resolve()
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []

    def exists(self) -> bool:
        return self._resolved.exists() and self._resolved.stat().st_size > 0

    def rows(self, sql: str, parameters: Parameters = ()) -> Iterator[Any]:
        with self._explained():
            # Not `yield from`: if the reader stops early, that closes the cursor, perhaps after its connection.
            for row in self._connection().execute(sql, _bindable(parameters)):  # noqa: UP028
                yield row

    def row(self, sql: str, parameters: Parameters = ()) -> Any:
        with self._explained():
            return self._connection().execute(sql, _bindable(parameters)).fetchone()

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Let several reads see one state, whatever is written meanwhile."""
        with self._explained():
            connection = self._connection()
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN")
            try:
                yield
            finally:
                connection.rollback()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            connection = self._connection(create=True)
            with self._turn(), connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection

    @contextmanager
    def unpacking(self) -> Iterator[None]:
        """SQLite doesn't notice damage inside a value."""
        try:
            yield
        except (ValueError, zlib.error) as error:
            raise StoreError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}") from error

    def check_scrubbable(self) -> None:
        """Fail now, before anything is deleted, if this thread has a query open."""
        with self._explained():
            connection = self._connection()
            with self._turn():
                connection.execute("PRAGMA wal_checkpoint").fetchall()

    def scrub(self) -> None:
        """Leave nothing that was deleted in the search index, the log or the slack of the file's pages."""
        with self._explained(), self._turn():
            connection = self._connection()
            connection.execute("INSERT INTO name_search (name_search) VALUES ('rebuild')")
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StoreError(
                    f"The documents are removed, but their text stays in {self.path} until the program that is "
                    "reading it ends. Run `factwell status` after that, before you share the file."
                )

    def close(self) -> None:
        self._local = threading.local()
        while self._connections:
            self._connections.pop().close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # SQLite has its own lock, but before 3.51.3 one writer's checkpoint can race with another's commit.
        from filelock import FileLock, Timeout

        if not _is_writable(self._resolved):
            raise StoreError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_READONLY]}")
        try:
            lock = FileLock(f"{self._resolved}.lock").acquire(WAIT_SECONDS, poll_interval=0.01)
        except Timeout:
            raise StoreError(
                f"{self.path} is being written by another process. Try again when it has finished."
            ) from None
        with lock:
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, error)
            raise StoreError(f"{self.path}: {cause}") from error

    def _connection(self, create: bool = False) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = self._open(create)
            self._connections.append(self._local.connection)
        connection: sqlite3.Connection = self._local.connection
        return connection

    def _open(self, create: bool) -> sqlite3.Connection:
        if self._resolved.is_dir():
            raise StoreError(f"{self.path} is a folder. A knowledge base is one file, such as factwell.db.")
        if not self.exists():
            if not create:
                raise StoreError(f"There is no knowledge base at {self.path}. Make one with `factwell build FOLDER`.")
            self._resolved.parent.mkdir(parents=True, exist_ok=True)
        # A reader too makes side files, unless told that nothing will change.
        frozen = not (os.access(self._resolved.parent, os.W_OK) or Path(f"{self._resolved}-wal").exists())
        target = f"{self._resolved.as_uri()}?immutable=1" if frozen else self._resolved
        connection = sqlite3.connect(target, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=frozen)
        try:
            connection.execute("PRAGMA trusted_schema = OFF")
            if not _is_writable(self._resolved) and (views := STAND_INS.get(self._format(connection))):
                connection.executescript(views)
            else:
                self._prepare(connection, frozen)
        except BaseException:
            connection.close()
            raise
        return connection

    def _prepare(self, connection: sqlite3.Connection, frozen: bool) -> None:
        if self._format(connection) < FORMAT:
            with self._turn():
                # Another process may have got here first.
                if self._format(connection) == 0:
                    layout = files(__package__).joinpath("layout.sql").read_text(encoding="utf-8")
                    _run_whole(connection, f"{layout}; PRAGMA application_id = {APPLICATION_ID}", FORMAT)
                for version in range(self._format(connection), FORMAT):
                    _run_whole(connection, MIGRATIONS[version], version + 1)
        if not frozen and connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            with self._turn():
                connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA cache_size = -65536")  # KiB; saving facts touches indexes all over

    def _format(self, connection: sqlite3.Connection) -> int:
        """The file's format version; 0 for a file with nothing in it."""
        foreign = StoreError(f"{self.path} isn't a factwell knowledge base. Choose another file with --kb.")
        was_empty = not self.exists()  # Another process may be making it just now.
        try:
            application, version, tables = connection.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                raise foreign from None
            raise
        if (application, version, tables) == (0, 0, 0) and (was_empty or not self.exists()):
            return 0
        if application != APPLICATION_ID:
            raise foreign
        if version > FORMAT:
            raise StoreError(f"{self.path} was written by a newer factwell (format {version}). Upgrade to open it.")
        return int(version)


def _is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


def _bindable(parameters: Parameters) -> Parameters:
    """A name from the command line may hold bytes that aren't text. It should match nothing, rather than fail."""
    if isinstance(parameters, Mapping):
        return parameters
    return [p.encode(errors="backslashreplace").decode() if isinstance(p, str) else p for p in parameters]


def _run_whole(connection: sqlite3.Connection, script: str, version: int) -> None:
    connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {version}; COMMIT;")


def touch(connection: sqlite3.Connection) -> None:
    """Record that the facts must be derived again."""
    connection.execute("UPDATE state SET revision = revision + 1")
