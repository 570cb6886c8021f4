import os
import signal
import time

import pytest

from factwell import Document, FactwellError
from factwell.building import parsing
from factwell.building.workers import TASKS_A_WORKER, Workers
from factwell.reading.pipeline import Pipeline


def test_a_task_that_crashes_or_hangs_costs_only_itself():
    def work(task):
        if task == "crash":
            os._exit(1)
        time.sleep(600 if task == "hang" else 0)
        return task.upper()

    tasks = ["a", "crash", "b", "hang", "c"]
    with Workers(2) as workers:
        results = dict(workers.attempt(work, tasks, lambda task: 0.5 if task == "hang" else 120))
    assert list(results) == tasks
    assert [results[task] for task in "abc"] == ["A", "B", "C"]
    assert "crashed" in results["crash"].cause and "given up" in results["hang"].cause


def test_work_in_flight_is_bounded():
    tasks = iter(range(1000))
    with Workers(2) as workers:
        assert next(workers.map(abs, tasks)) == 0
    assert next(tasks) <= 2 * TASKS_A_WORKER


def test_map_reports_a_crash_as_an_error():
    with Workers(2) as workers, pytest.raises(FactwellError, match="crashed"):
        list(workers.map(os._exit, [1]))


def test_a_file_that_kills_its_parser_is_named_and_the_rest_is_built(base, tmp_path, monkeypatch):
    def load_or_die(path, options):
        from factwell.documents import load

        return os._exit(1) if path.stem == "bomb" else list(load(path, options))

    monkeypatch.setattr(parsing, "_load_whole", load_or_die)
    for name in ("bomb.md", "fine.md"):
        (tmp_path / name).write_text("Ada Vole was born in Aarhus.")
    report = base.build(tmp_path)
    assert report.added == 1
    assert [(problem.origin[-7:], "crashed" in problem.cause) for problem in report.problems] == [("bomb.md", True)]


def test_a_message_that_kills_its_parser_is_named_and_the_rest_of_its_mailbox_is_built(base, tmp_path, monkeypatch):
    def load_or_die(message, path, options):
        from factwell.documents.mail import read_one

        return os._exit(1) if b"bomb" in message[1] else list(read_one(path, *message, options))

    monkeypatch.setattr(parsing, "_load_message", load_or_die)
    message = "From ada@example.org Mon May  4 10:00:00 2009\nSubject: {}\n\nAda Vole was born in Aarhus.\n\n"
    (tmp_path / "inbox.mbox").write_text("".join(map(message.format, ("first", "bomb", "last"))))
    (problem,) = base.build(tmp_path / "inbox.mbox").problems
    assert (problem.line, "crashed" in problem.cause) == (6, True)
    assert sorted(heading.title for heading in base.documents()) == ["first", "last"]


def test_a_document_that_the_reader_fails_on_is_named_and_tried_again(base, monkeypatch):
    read = Pipeline.read
    documents = [Document("bad", "Tom Reed was born in Dayton."), Document("good", "Ada Vole was born in Aarhus.")]
    with monkeypatch.context() as broken:
        broken.setattr(Pipeline, "read", lambda self, document: 1 / 0 if document.id == "bad" else read(self, document))
        broken.setattr(Workers, "attempt", lambda self, function, tasks, seconds: ((t, function(t)) for t in tasks))
        (problem,) = base.build(documents).problems
    assert (problem.origin, "ZeroDivisionError" in problem.cause) == ("bad", True)
    assert [fact.subject.name for fact in base.facts("place_of_birth")] == ["Ada Vole"]
    assert base.build().read == 1
    assert len(list(base.facts("place_of_birth"))) == 2


@pytest.mark.skipif(os.name != "posix", reason="signals")
def test_a_worker_that_is_still_starting_ignores_an_interrupt(capfd):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with Workers(1) as workers:
            future = workers._submit(abs, -1)
            for process in workers._pool._processes:
                os.kill(process, signal.SIGINT)
            assert future.result(60) == 1
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert "KeyboardInterrupt" not in capfd.readouterr().err


def test_a_reader_that_fails_on_everything_stops_the_build(base, monkeypatch):
    monkeypatch.setattr(Pipeline, "read", lambda self, document: 1 / 0)
    with pytest.raises(FactwellError, match="Install factwell again"):
        base.build(Document("good", "Ada Vole was born in Aarhus."))
