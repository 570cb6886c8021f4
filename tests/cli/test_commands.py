import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from factwell import Document
from factwell.cli import app

ROOT = Path(__file__).parent.parent.parent


def test_build_ask_export_remove(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "Ada Vole is an engineer. She was born on 2 March 1968."
    Path("in.jsonl").write_text(json.dumps({"id": "demo-1", "text": text}))
    Path("empty.txt").write_text(" ")
    status, output, messages = run("build", ".")
    assert (status, output) == (0, "")
    assert "empty.txt: it has no text" in messages and "1 added" in messages
    assert "“She was born on 2 March 1968.” demo-1" in run("ask", "ada vole")[1]
    (answer,) = json.loads(run("ask", "Vole", "date_of_birth", "--json")[1])
    assert answer["answer"] == {"value": "1968-03-02", "precision": "day"}
    (record,) = map(json.loads, run("export", "--format", "jsonl", "--relation", "date_of_birth")[1].splitlines())
    assert record["subject"] == {"id": "ada-vole", "name": "Ada Vole", "type": "PER"}
    assert record["evidence"][0]["subject"] == {"start": 25, "end": 28, "text": "She", "name": "Ada Vole"}
    assert run("remove", "demo-1")[0] == 0
    assert json.loads(run("status", "--json")[1])["documents"] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "nowhere"], "nowhere: there is no such file or folder"),
        (["ask", "Ada Volle"], "Did you mean Ada Vole"),
        (["export", "--format", "doc"], "no export format"),
        (["export", "--relation", "hobby"], "no relation 'hobby'"),
        (["remove", "nothing"], "no document 'nothing'"),
    ],
)
def test_errors_are_one_line(run, examples, arguments, message):
    status, output, messages = run(*arguments, "--kb", examples.path)
    assert (status, output, messages.count("\n")) == (1, "", 1)
    assert message in messages


def test_an_export_never_overwrites_the_knowledge_base(run, examples):
    assert run("export", "--kb", examples.path, "-o", examples.path)[0] == 1
    assert examples.status().documents


def test_removal_points_out_a_copy_that_stays(run, base):
    base.build([Document(name, "Ada Vole was born in Aarhus.") for name in ("first", "second")])
    assert "same text:\n  second\n" in run("remove", "first", "--kb", base.path)[2]


def test_namesakes_are_listed(run, examples):
    assert "2 entities go by “Tom Reed”" in run("ask", "Tom Reed", "--kb", examples.path)[1]


@pytest.mark.parametrize("relations", [[], ["spouse"], ["spouse", "title"]])
def test_a_name_needs_no_quotes(run, examples, relations):
    rest = [*relations, "--kb", examples.path]
    assert run("ask", "Ada", "Vole", *rest) == run("ask", "Ada Vole", *rest)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_gives_no_traceback(examples):
    def messages(output):
        command = [sys.executable, "-m", "factwell", "status", "--kb", examples.path]
        buffered = os.environ | {"PYTHONUNBUFFERED": ""}
        result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=buffered)
        assert result.returncode == 1
        return result.stderr

    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed, Path("/dev/full").open("wb") as full:
        assert messages(closed) == ""
        assert messages(full) == "factwell: [Errno 28] No space left on device\n"


def test_text_reaches_the_terminal_as_text(run, base):
    base.build(Document("[red]\x1b]0;x\x07", "Ada Vole was born in Aarhus [/bold] \x1b[2J in 1968."))
    output = run("ask", "Ada Vole", "--kb", base.path)[1]
    assert "[/bold]" in output and "[red]" in output and "\x1b" not in output


def test_a_card_quotes_the_sentence_that_gives_the_standing(run, base):
    charged = Document("a", "Karl Dietz was charged with bribery on Monday.", date="2010-01-04")
    base.build([charged, Document("b", "Karl Dietz was acquitted of bribery on Monday.", date="2012-01-02")], workers=1)
    assert "was acquitted of" in run("ask", "Karl Dietz", "--kb", base.path)[1]


def test_asking_loads_no_model(examples):
    script = "import sys, factwell.cli; factwell.KnowledgeBase(sys.argv[1]).cards('Ada Vole'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, examples.path], capture_output=True, text=True, check=True)
    assert not {"onnxruntime", "spacy", "sklearn", "scipy", "numpy", "torch"} & set(loaded.stdout.split())


def test_every_command_is_documented():
    def names(command, prefix):
        children = getattr(command, "commands", {})
        return [name for key, child in children.items() for name in names(child, f"{prefix} {key}")] or [prefix]

    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in names(typer.main.get_command(app), "factwell") if name not in manual] == []
