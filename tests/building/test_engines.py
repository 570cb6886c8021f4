"""The same facts come from one worker, several or a cluster, and from a build that was stopped."""

import json
import os
import signal
import subprocess
import sys
from itertools import islice

import pytest

from factwell import FactwellError, KnowledgeBase, StoreError
from factwell.building import reading
from factwell.training.inline_labels import read_written

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these tests send POSIX signals")

# Builds in small batches, and sends its process group a signal at the given step.
STOPPED_BUILD = """
import os, sys
from factwell import KnowledgeBase
from factwell.building import reading
from factwell.store import derived

source, path, step, number = sys.argv[1:]
reading._TASK_CHARACTERS = 1000
def stop_at(now):
    if now == step:
        os.killpg(0, int(number))
sync = derived._sync
derived._sync = lambda connection, table, *rest: (sync(connection, table, *rest), stop_at(table))[0]
KnowledgeBase(path).build(source, progress=lambda name, done, total: stop_at(name + (" midway" if done else "")))
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    documents = islice((d for d in read_written() if d.id.startswith("firms")), 40)
    path.write_text("".join(json.dumps({"id": d.id, "text": d.text}) + "\n" for d in documents))
    return path


@pytest.fixture(scope="module")
def expected(corpus):
    with KnowledgeBase(corpus.with_name("expected.db")) as base:
        base.build(corpus, workers=1)
        assert sum(base.status().facts.values()) > 40
        return all_facts(base)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(reading, "_TASK_CHARACTERS", 500)
    monkeypatch.setattr(reading, "_SMALL_JOB_CHARACTERS", 0)


def all_facts(base):
    return list(base.facts(statuses=None, derived=True))


def test_several_workers(base, corpus, expected, small_batches):
    base.build(corpus, workers=2)
    assert all_facts(base) == expected


def test_a_cluster_that_loses_a_worker_and_has_no_parser(base, corpus, expected, small_batches, tmp_path):
    from distributed import LocalCluster

    cache = tmp_path / "workers-cache"
    settings = {"host": "127.0.0.1", "dashboard_address": None, "env": {"FACTWELL_CACHE": str(cache)}}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **settings) as cluster:
        doomed = [cluster.workers[0].pid]

        def kill_midway(step, done, total):
            if step == "Reading" and done and doomed:
                os.kill(doomed.pop(), signal.SIGKILL)

        report = base.build(corpus, cluster=cluster.scheduler_address, progress=kill_midway)
    assert (doomed, report.problems) == ([], [])
    assert all_facts(base) == expected


def test_an_address_that_is_no_address_is_refused(base, corpus):
    with pytest.raises(FactwellError, match="No Dask scheduler"):
        base.build(corpus, cluster="nonsense://")
    assert not base.path.exists()


def test_a_build_that_is_stopped_three_times_is_finished_by_the_next(base, corpus, expected):
    for step, number in [
        ("Reading midway", signal.SIGKILL),
        ("Reading midway", signal.SIGINT),
        ("facts", signal.SIGKILL),
    ]:
        command = [sys.executable, "-c", STOPPED_BUILD, corpus, base.path, step, str(number.value)]
        assert subprocess.run(command, start_new_session=True, capture_output=True).returncode == -number
        assert (base.status().documents, base.is_complete(), all_facts(base)) == (40, False, [])
    assert base.build().read == 0
    assert all_facts(base) == expected


def test_a_full_disk_leaves_a_file_that_the_next_build_finishes(base, corpus, expected):
    base.build()
    (pages,) = base.store.database.row("PRAGMA page_count")
    base.store.database.row(f"PRAGMA max_page_count = {pages + 12}")
    with pytest.raises(StoreError, match="disk is full"):
        base.build(corpus)
    base.close()
    assert not base.is_complete()
    base.build(corpus)
    assert all_facts(base) == expected
