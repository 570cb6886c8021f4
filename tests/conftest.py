import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from factwell import KnowledgeBase
from factwell.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def examples_path(tmp_path_factory):
    """The knowledge base of examples/. Copy it before changing it."""
    path = tmp_path_factory.mktemp("examples") / "examples.db"
    with KnowledgeBase(path) as base:
        base.build(EXAMPLES)
    return path


@pytest.fixture
def examples(examples_path, tmp_path):
    with KnowledgeBase(shutil.copy(examples_path, tmp_path / "examples.db")) as base:
        yield base


@pytest.fixture
def base(tmp_path):
    with KnowledgeBase(tmp_path / "test.db") as base:
        yield base


@pytest.fixture
def run(monkeypatch, capfd):
    """Run a command in this process, and give its exit status, output and messages."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["factwell", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capfd.readouterr()

    return run
