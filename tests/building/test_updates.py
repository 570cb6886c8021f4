import datetime
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell import Document, FactwellError, InputError, KnowledgeBase, NotFoundError
from factwell.building import intake

BORN = "Ada Vole was born in Aarhus."
LEADS = "Ada Vole is the chief executive of Brightwater Systems."
TEXTS = [
    BORN,
    LEADS,
    "Dr. Ada M. Vole, who leads Brightwater Systems Inc., lives in Lyon.",
    "Tom Reed (born 2 June 1931) was an American pianist.",
    "Tom Reed (born 14 March 1994) is an Australian footballer.",
]


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "a.txt").write_text(BORN)
    (folder / "b.txt").write_text(LEADS)
    return folder


def write_lines(path, **texts):
    path.write_text("".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in texts.items()))
    return path


def birthplaces(base):
    return [str(fact.object) for fact in base.facts("place_of_birth")]


def test_only_changed_documents_are_read_again(base, folder):
    assert base.build(folder).read == 2
    assert base.build(folder).read == 0
    (folder / "a.txt").write_text("Ada Vole was born in Odense.")
    report = base.build(folder)
    assert (report.changed, report.unchanged, report.read) == (1, 1, 1)
    assert birthplaces(base) == ["Odense"]


def test_files_of_one_name_in_two_folders_are_two_documents(base, folder):
    (folder / "sub").mkdir()
    (folder / "sub" / "a.txt").write_text("Tom Reed was born in Dayton.")
    assert base.build(folder).added == 3


def test_a_copy_is_cited_but_is_no_second_witness(base, folder):
    base.build(folder)
    (before,) = base.facts("place_of_birth")
    shutil.copy(folder / "a.txt", folder / "copy.txt")
    assert base.build(folder).read == 0
    (after,) = base.facts("place_of_birth")
    assert (after.confidence, after.subject) == (before.confidence, before.subject)
    assert [Path(evidence.document).name for evidence in after.evidence] == ["a.txt", "copy.txt"]


def test_a_moved_folder_keeps_its_documents(base, folder, tmp_path):
    write_lines(folder / "c.jsonl", c="Tom Reed lives in Lyon.")
    base.build(folder)
    report = base.build(folder.rename(tmp_path / "moved"))
    assert (report.moved, report.added, report.read, report.problems) == (3, 0, 0, [])
    assert {Path(heading.origin).parent.name for heading in base.documents()} == {"moved"}


def test_copies_move_together(base, folder, tmp_path):
    shutil.copy(folder / "a.txt", folder / "copy.txt")
    base.build(folder)
    assert base.build(folder.rename(tmp_path / "moved")).moved == base.status().documents == 3


def test_a_renamed_and_edited_file_takes_over_its_ids_when_pruned(base, folder):
    base.build(write_lines(folder / "old.jsonl", x="Tom Reed was born in Dayton."))
    (folder / "old.jsonl").unlink()
    write_lines(folder / "new.jsonl", x="Tom Reed was born in Leeds.")
    assert len(base.build(folder).problems) == 1
    report = base.build(folder, prune=True)
    assert (report.problems, report.dropped, report.missing) == ([], [], [])
    assert birthplaces(base) == ["Aarhus", "Leeds"]


def test_a_knowledge_base_in_its_input_folder_is_no_document_and_no_sign_of_a_mounted_drive(folder):
    with KnowledgeBase(folder / "facts.kb") as base:
        assert base.build(folder).problems == []
        for name in ("a.txt", "b.txt"):
            (folder / name).rename(folder / f".{name}")
        assert len(base.build(folder, prune=True).missing) == base.status().documents == 2


def test_documents_from_python_are_checked_like_files(base):
    report = base.build(
        [
            Document(7, BORN, date=datetime.date(2021, 5, 12)),
            Document("odd\udc80", "Tom Reed\ud800 is here.", title="\udc80", date="12 May 2021"),
            Document("undated", LEADS, date="2021-13-45"),
            *(Document("empty", " "), Document("gap", float("nan")), Document("huge", "a " * 5_000_001)),
            Document("", BORN),
        ]
    )
    assert [problem.origin for problem in report.problems] == ["undated", "empty", "gap", "huge", "''"]
    dates = {heading.id: heading.date for heading in base.documents()}
    assert dates == {"7": "2021-05-12", "odd\ufffd": "2021-05-12", "undated": None}


def test_an_id_given_twice_is_refused_however_far_apart(base, monkeypatch):
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 1)
    (problem,) = base.build([Document("x", BORN), Document("x", BORN), Document("x", LEADS)]).problems
    assert "this id" in problem.cause and base.document("x").text == BORN


def test_a_file_that_is_gone_is_reported_and_dropped_only_on_request(base, folder):
    base.build(folder)
    (folder / "a.txt").unlink()
    assert [Path(name).name for name in base.build(folder).missing] == ["a.txt"]
    assert birthplaces(base) == ["Aarhus"]
    assert len(base.build(folder, prune=True).dropped) == 1
    assert birthplaces(base) == []


def test_a_missing_or_empty_folder_empties_nothing(base, folder):
    base.build(folder)
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="no such file or folder"):
        base.build(folder, prune=True)
    folder.mkdir()
    assert len(base.build(folder, prune=True).missing) == 2
    assert base.status().documents == 2


def test_one_id_from_two_files_is_refused(base, tmp_path):
    base.build(write_lines(tmp_path / "one.jsonl", x=BORN))
    (problem,) = base.build(write_lines(tmp_path / "two.jsonl", x=LEADS, y=LEADS)).problems
    assert "'x'" in problem.cause and "one.jsonl" in problem.cause
    assert (base.document("x").text, base.document("y").text) == (BORN, LEADS)


def test_an_id_may_pass_from_one_file_to_another(base, tmp_path):
    files = [write_lines(tmp_path / "one.jsonl", y=LEADS), write_lines(tmp_path / "two.jsonl", x=BORN, z=LEADS)]
    base.build(files)
    write_lines(files[0], y=LEADS, x="Ada Vole was born in Odense.")
    write_lines(files[1], z=LEADS)
    assert base.build(files).problems == []
    assert birthplaces(base) == ["Odense"]


def test_a_line_taken_out_is_dropped_but_a_damaged_one_is_kept(base, tmp_path):
    path = write_lines(tmp_path / "lines.jsonl", x=BORN, y=LEADS, z=TEXTS[3])
    base.build(path)
    assert base.build(write_lines(path, x=BORN, y=LEADS)).dropped == ["z"]
    path.write_text(path.read_text()[:-9])
    report = base.build(path)
    assert (report.missing, report.problems[0].line) == (["y"], 2)
    assert base.document("y").text == LEADS


def test_a_bad_file_costs_only_itself_and_is_named_each_time(base, folder):
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    for _ in range(2):
        report = base.build(folder)
        assert (report.documents, [Path(problem.origin).name for problem in report.problems]) == (2, ["broken.pdf"])


def test_a_removed_document_comes_back_with_its_file(base, folder):
    base.build(folder)
    base.remove(folder / "a.txt")
    assert birthplaces(base) == []
    assert base.build(folder).added == 1
    assert birthplaces(base) == ["Aarhus"]


def test_an_unknown_id_stops_the_whole_removal(base, folder):
    base.build(folder)
    with pytest.raises(NotFoundError, match="nothing was removed"):
        base.remove(folder / "a.txt", "nope")
    assert base.status().documents == 2


def test_removal_leaves_no_trace_in_the_file(base, tmp_path):
    base.build([Document("secret", "Quorra Xanthippe was born in Zwolle."), Document("other", LEADS)])
    base.remove("secret")
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("test.db*")).lower()
    assert b"brightwater" in stored
    assert not any(word in stored for word in (b"quorra", b"xanthippe", b"zwolle"))


def test_the_next_build_finishes_a_removal_that_was_stopped(base):
    base.build([Document("secret", "Quorra Xanthippe was born in Zwolle."), Document("other", LEADS)])
    base.store.documents.delete(["secret"])
    base.build()
    base.close()
    assert not any(word in base.path.read_bytes().lower() for word in (b"uorra", b"anthippe", b"wolle"))


def test_removal_leaves_no_name_behind_in_a_redirect(base, tmp_path):
    secret = "Quorra Vole is the chief executive of Brightwater Systems."
    base.build([Document("secret", secret), Document("other", secret.replace("Quorra", "Q."))])
    assert base.entity("quorra-vole").documents == 2
    base.remove("secret")
    assert not any(b"quorra" in path.read_bytes().lower() for path in tmp_path.glob("test.db*"))


def test_a_build_that_stops_before_storing_anything_is_incomplete_until_it_is_run_again(base, folder):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        base.build(folder, progress=stop)
    assert not base.is_complete()
    base.build(folder)
    assert base.is_complete()


def test_the_chosen_features_are_remembered(base):
    def groups():
        return {name for fact in base.facts() for name, _ in fact.reasons}

    base.build(Document("1", BORN))
    assert "graph" not in groups()
    base.build(features="all")
    base.build(Document("2", TEXTS[3]))
    assert all("graph" in dict(fact.reasons) for fact in base.facts())
    with pytest.raises(FactwellError, match="no feature set"):
        base.build(features="none")


def test_a_retired_id_redirects(base):
    base.build(Document("1", "Brightwater Systems Inc. is based in Lyon."))
    (before,) = base.facts("headquarters")
    base.build([Document(str(n), f"{LEADS} She has led it for {n} years.") for n in (2, 3)])
    assert base.entity(before.subject.id) == base.find("Brightwater Systems")[0]


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.none() | st.sampled_from(TEXTS)), min_size=1, max_size=6))
def test_any_order_of_changes_ends_where_a_fresh_build_would(changes):
    held = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        KnowledgeBase(Path(folder) / "updated.db") as updated,
        KnowledgeBase(Path(folder) / "fresh.db") as fresh,
    ):
        updated.build()
        for name, text in changes:
            if text:
                held[name] = Document(name, text)
                updated.build(held[name])
            elif held.pop(name, None):
                updated.remove(name)
        fresh.build(reversed(held.values()))
        assert list(updated.facts(statuses=None, derived=True)) == list(fresh.facts(statuses=None, derived=True))
        assert list(updated.entities()) == list(fresh.entities())
        assert updated.suggest("Ad") == fresh.suggest("Ad")
