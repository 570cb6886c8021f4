"""From marked-up documents and two-hop queries to a scored run, through the commands and the shipped reader."""

import json

import pytest
from tac_samples import NEWSWIRE, NEWSWIRE_ID, RAW, entry_point, query, write, write_evaluation, write_queries
from typer.testing import CliRunner

from factwell import tac
from factwell.cli import app
from factwell.tac.ids import child_id
from factwell.tac.provenance import Passage


def factwell(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for document, raw in RAW.items():
        (folder / f"{document}.xml").write_bytes(raw.encode())
    factwell("build", folder, "--kb", folder / "kb.db", "--workers", 1)
    return folder / "kb.db"


def raw_text(passage):
    return RAW[passage.document][passage.begin : passage.end + 1]


def test_two_hop_queries_are_answered_and_scored(kb, tmp_path):
    questions = {
        ("Ada Vole", "PER", "per:spouse", "per:city_of_birth"): ("Tom Reed", "Dayton"),
        ("Brightwater Systems", "ORG", "org:top_members_employees", "per:date_of_birth"): ("Ada Vole", "1968-03-02"),
        ("Lyon", "GPE", "gpe:headquarters_in_city", "org:country_of_headquarters"): ("Brightwater Systems", "France"),
    }
    elements = [
        query(f"CS16_{n}", entry_point(name, NEWSWIRE_ID, NEWSWIRE), *rest) for n, (name, *rest) in enumerate(questions)
    ]
    queries = write_queries(tmp_path / "queries.xml", *elements)
    # The assessors found each answer elsewhere, as they will have for any new system.
    key, elsewhere = [], (Passage("other", 0, 9),)
    for asked, (first, second) in zip(tac.read_queries(queries), questions.values(), strict=True):
        row = "1|{}:{}|other:0-99|{}|other:0-9|C|NAM|C|{}|NAM"
        key.append(row.format(asked.id, asked.slots[0], first, f"{asked.id}:1"))
        key.append(row.format(child_id(asked.id, first, elsewhere), asked.next_slot, second, f"{asked.id}:1:1"))

    factwell("tac", "fill", queries, "--kb", kb, "-o", tmp_path / "run.tsv")
    run = tac.read_run(tmp_path / "run.tsv")
    assert [line.filler for line in run] == [filler for answers in questions.values() for filler in answers]
    for line in run:
        assert raw_text(line.filler_provenance[0]) == line.filler.replace("1968-03-02", "2 March 1968")
        assert all(passage.length <= 150 and "<" not in raw_text(passage) for passage in line.provenance)

    options = ["--key", write(tmp_path / "key.tsv", *key), "--queries", queries, "--anydoc", "--charge-unassessed"]
    result = json.loads(factwell("tac", "score", tmp_path / "run.tsv", *options, "--json"))
    assert (result["precision"], result["recall"], result["f1"], result["macro"]["hop 1"]["f1"]) == (1, 1, 1, 1)


def test_the_kb_file_cites_the_raw_documents(kb):
    run_id, *rows = (line.split("\t") for line in factwell("tac", "kb", "--kb", kb, "--run-id", "demo1").splitlines())
    mentions = [row for row in rows if row[1].endswith("mention")]
    for _, _, text, provenance, _ in mentions:
        document, offsets = provenance.split(":")
        assert text == f'"{raw_text(Passage(document, *map(int, offsets.split("-"))))}"'
    assert run_id == ["demo1"]
    assert {"per:spouse", "gpe:births_in_city", "per:top_member_employee_of"} <= {row[1] for row in rows}
    assert '"Paris"' not in {row[2] for row in mentions}  # It is only in a quoted post.


def test_runs_are_trained_on_filtered_merged_and_scored(tmp_path):
    runs, key = write_evaluation(tmp_path, 2013, (0.7, 0.6, 0.3), queries=40)
    model = tmp_path / "model.npz"
    factwell("tac", "train", *runs, "--key", key, "-o", model)
    assert {line[-2:] for line in factwell("tac", "filter", *runs, "--model", model).splitlines()} == {"\t1", "-1"}
    merged = write(tmp_path / "merged.tsv", factwell("tac", "ensemble", *runs, "--model", model))
    report = factwell("tac", "score", merged, "--key", key)
    assert float(report.splitlines()[1].split()[-1]) > 0.8
