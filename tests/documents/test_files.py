import os

from document_samples import only_document

from factwell.documents import document_id, find_files, load


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Ada Vole lives in Lyon.")


def test_a_walk_is_sorted_and_passes_over_what_is_not_the_user_s(tmp_path):
    touch(tmp_path, "b.txt", "a/z.txt", "c.xyz", ".hidden.txt", ".git/x.txt", "~$open.docx")
    touch(tmp_path, "factwell.db", "factwell.db-wal", "factwell.db-shm", "factwell.db.lock")
    assert list(find_files([tmp_path])) == [tmp_path / name for name in ("a/z.txt", "b.txt", "c.xyz")]


def test_a_hidden_file_that_is_named_is_found(tmp_path):
    touch(tmp_path, ".notes.txt")
    assert list(find_files(tmp_path / ".notes.txt")) == [tmp_path / ".notes.txt"]


def test_links_and_overlapping_inputs_give_each_file_once(tmp_path):
    touch(tmp_path, "a/one.txt")
    (tmp_path / "a/up").symlink_to(tmp_path)
    (tmp_path / "same.txt").symlink_to(tmp_path / "a/one.txt")
    assert list(find_files([tmp_path, tmp_path / "a"])) == [tmp_path / "a/one.txt"]


def test_what_cannot_be_opened_is_a_problem_and_the_walk_goes_on(tmp_path):
    touch(tmp_path, "z.txt")
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    os.mkfifo(tmp_path / "pipe.txt")
    missing, loop, pipe, found = find_files([tmp_path / "gone", tmp_path])
    assert "No such file" in missing.cause
    assert "symbolic links" in loop.cause
    assert "not a regular file" in pipe.cause
    assert found == tmp_path / "z.txt"
    assert next(load(tmp_path / "pipe.txt")).cause == "not a regular file"


def test_an_id_is_the_same_from_anywhere_and_differs_between_folders(tmp_path, monkeypatch):
    touch(tmp_path, "a/report.txt", "b/report.txt")
    monkeypatch.chdir(tmp_path / "a")
    assert next(load("report.txt")).id == document_id("../b/../a/report.txt") == document_id(tmp_path / "a/report.txt")
    assert document_id("../b/report.txt") != document_id("report.txt")


def test_a_name_that_is_not_utf8_gives_an_id_that_can_be_stored(tmp_path):
    document = only_document(tmp_path / os.fsdecode(b"caf\xe9.txt"), "Ada Vole lives in Lyon.")
    assert document.id.encode().endswith(rb"caf\xe9.txt")
