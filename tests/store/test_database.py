import os
import sqlite3
from contextlib import closing

import pytest

from factwell import Document, KnowledgeBase, NotFoundError, StoreError
from factwell.store import FORMAT, database


def execute(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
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


def test_a_read_only_folder_can_be_asked_and_is_left_as_it_is(examples, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    assert examples.find("Ada Vole")
    with pytest.raises(StoreError, match="read-only"):
        examples.remove(examples.documents()[0].id)
    assert list(examples.path.parent.iterdir()) == [examples.path]


@pytest.mark.parametrize("damage", ["cut", "UPDATE facts SET evidence = '[{'", "UPDATE readings SET data = x'00'"])
def test_damage_is_named(examples, damage):
    if damage == "cut":
        os.truncate(examples.path, examples.path.stat().st_size // 2)
    else:
        execute(examples.path, damage)
    with pytest.raises(StoreError, match="is damaged"):
        list(examples.facts()), list(examples.store.readings)


def test_a_full_disk_is_named_and_the_next_build_finishes(base):
    base.build()
    pages = base.store.database.row("PRAGMA page_count")[0]
    base.store.database.row(f"PRAGMA max_page_count = {pages}")
    document = Document("long", "Ada Vole was born in Aarhus." + " " * 50_000)
    with pytest.raises(StoreError, match="disk is full"):
        base.build(document)
    base.close()
    assert base.build(document).added == 1 and base.is_complete()


def test_removal_says_so_if_a_reader_keeps_the_text_in_the_file(examples, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    with KnowledgeBase(examples.path) as other, other.store.database.snapshot():
        first = other.documents()[0].id
        with pytest.raises(StoreError, match="their text stays"):
            examples.remove(first)


def test_bytes_that_are_not_text_match_nothing(examples):
    assert examples.find("\udce9") == []
    with pytest.raises(NotFoundError):
        examples.remove("caf\udce9.txt")


def test_a_removal_inside_a_loop_over_facts_is_refused_before_it_begins(examples):
    facts, documents = examples.facts(), examples.documents()
    with pytest.raises(StoreError, match="Loop over a list"):
        examples.remove(next(facts).evidence[0].document)
    assert examples.documents() == documents


def test_facts_that_were_left_half_read_can_be_dropped_after_closing(examples):
    rows = examples.store.database.rows("SELECT id FROM facts")
    next(rows)
    examples.close()
    rows.close()
    assert next(rows, None) is None
