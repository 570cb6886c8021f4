"""Files that released versions wrote. They are never regenerated: each must open whole in every later version."""

import gzip
import os
from pathlib import Path

import pytest

from factwell import Document, KnowledgeBase, StoreError
from factwell.store.browsing import Filter

RELEASED = sorted((Path(__file__).parent / "released").glob("format-*.db.gz"))


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.name)
def test_a_released_knowledge_base_keeps_its_documents_judgements_claims_and_model(released, tmp_path):
    def check(base):
        assert base.document("ada").date == "2021-05-12"
        assert base.find("Edda Vole") == base.find("Ada Vole")
        assert [str(fact.object) for fact in base.facts("residence", statuses=["rejected"])] == ["Lyon"]
        (birth,) = base.facts("place_of_birth")
        assert "checked:notes" in birth.evidence[0].sources
        assert [str(answer.target) for answer in base.ask("Rita Osmond", "sponsor")] == ["Tessel Bank"]

    path = tmp_path / "released.db"
    path.write_bytes(gzip.decompress(released.read_bytes()))
    with KnowledgeBase(path) as base:
        check(base)
        base.build(Document("new", "Nina Falk is a runner. She is sponsored by Pellam Bank."))
        check(base)
        assert [str(answer.target) for answer in base.ask("Nina Falk", "sponsor")] == ["Pellam Bank"]


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.name)
def test_a_released_knowledge_base_that_is_read_only_opens_and_is_left_as_it_is(released, tmp_path, monkeypatch):
    path, content = tmp_path / "released.db", gzip.decompress(released.read_bytes())
    path.write_bytes(content)
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    with KnowledgeBase(path) as base:
        assert base.is_complete() and base.ask("Rita Osmond", "sponsor")
        assert base.cards("Lyon", most=1) and base.store.browsing.fact_ids(Filter(), "prominence")
        # The pages open it anew for each request, so it must be read in place and not through a copy.
        assert base.store.database.row("SELECT file FROM pragma_database_list") == (str(path.resolve()),)
        for change in (base.build, lambda: base.remove("ada"), lambda: base.accept(next(base.facts()))):
            with pytest.raises(StoreError, match="read-only"):
                change()
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], content)


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.name)
def test_migrations_end_at_the_layout_of_a_new_file(released, tmp_path, base):
    def layout(each):
        sql = "SELECT s.name, c.name, c.type FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c"
        return set(each.store.database.rows(sql))

    (tmp_path / "released.db").write_bytes(gzip.decompress(released.read_bytes()))
    base.store.create()
    with KnowledgeBase(tmp_path / "released.db") as migrated:
        assert layout(migrated) == layout(base)
