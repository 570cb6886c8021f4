import sqlite3
from contextlib import closing

import pytest

from factwell import KnowledgeBase, StoreError
from factwell.store import FORMAT, database


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def test_questions_create_no_file(base):
    with pytest.raises(StoreError, match="factwell build"):
        base.find("Ada")
    assert not list(base.path.parent.iterdir())


@pytest.mark.parametrize("kind", ["text", "database", "newer"])
def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "other.db"
    if kind == "text":
        path.write_text("My notes, which took a year to write.")
    elif kind == "database":
        execute(path, "CREATE TABLE accounts (name)")
    else:
        with KnowledgeBase(path) as base:
            base.build()
        execute(path, f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with (
        KnowledgeBase(path) as base,
        pytest.raises(StoreError, match="newer" if kind == "newer" else "isn't a factwell"),
    ):
        base.build()
    assert path.read_bytes() == before


def test_an_older_format_is_migrated_whole(examples, monkeypatch):
    facts = list(examples.facts())
    examples.close()
    monkeypatch.setattr(database, "FORMAT", FORMAT + 1)
    monkeypatch.setattr(database, "MIGRATIONS", {FORMAT: "CREATE TABLE later (x)"})
    assert list(examples.facts()) == facts
    assert execute(examples.path, "PRAGMA user_version") == [(FORMAT + 1,)]


def test_readers_go_on_while_a_second_writer_is_told_to_wait(examples, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    with examples.store.database.transaction(), KnowledgeBase(examples.path) as other:
        assert other.find("Ada Vole")
        with pytest.raises(StoreError, match="another process"):
            other.build()
