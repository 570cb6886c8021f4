import json

import pytest
from typer.testing import CliRunner

from factwell.cli import app
from factwell.errors import FactwellError
from factwell.knowledge_base import KnowledgeBase
from factwell.records import Document


def rank(*arguments):
    result = CliRunner().invoke(app, ["rank", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(scope="module")
def model(world, tmp_path_factory):
    path = tmp_path_factory.mktemp("rank") / "profession.model"
    result = rank("train", world.labels_file, "--relation", "profession", *world.options, "-o", path)
    assert (result.stdout, "30 are in a graph" in result.stderr) == ("", True)
    return path


def test_score_prints_three_columns_in_order_and_names_strangers(world, model, tmp_path):
    rows = [f"{pair.subject}\t{pair.object}" for pair in world.unseen]
    (pairs := tmp_path / "profession.kb").write_text("\n".join([*rows, "Nobody Known\tActor"]))
    result = rank("score", pairs, "--model", model, *world.options)
    assert result.stdout.splitlines()[:-1] == [f"{r}\t{pair.score}" for r, pair in zip(rows, world.unseen, strict=True)]
    assert "No evidence about 1 subject (Nobody Known)" in result.stderr
    assert "\tno evidence" in rank("score", pairs, "--model", model, *world.options, "--why").stdout.splitlines()[-1]
    last = json.loads(rank("score", pairs, "--model", model, *world.options, "--json").stdout.splitlines()[-1])
    assert (last["subject"], last["evidence"], "usual score" in last["reasons"]) == ("Nobody Known", [], True)


def test_evaluate_shows_the_baseline_and_draws_the_search(world, model, tmp_path):
    assert "always 5" in rank("evaluate", world.labels_file, "--model", model, *world.options).stdout
    search = ["--method", "relsifter", "--learner", "ordinal", "-k", 1, "-k", 2, "--plot", tmp_path / "k.svg"]
    result = rank("evaluate", world.labels_file, "--relation", "profession", *world.options, *search, "--json")
    measures = json.loads(result.stdout)
    assert measures["accuracy"] > measures["always_5"]["accuracy"] == 0.5
    assert "ordinal (graph)" in (tmp_path / "k.svg").read_text()


def test_activities(world):
    lines = rank("activities", "Actor", "composer", "--graph", world.graph, "-k", 1).stdout.splitlines()
    assert [line.split("\t")[:2] for line in lines[1:]] == [["Actor", "starring"], ["composer", "music by"]]


def test_the_model_never_overwrites_an_input(world):
    with pytest.raises(FactwellError, match="one of the inputs"):
        rank("train", world.labels_file, "--relation", "profession", "-o", world.labels_file)


def test_a_knowledge_base_is_evidence(model, tmp_path):
    with KnowledgeBase(tmp_path / "kb.db") as base:
        base.build(Document("profile", "Ada Vole is a Danish architect. She was born in Aarhus."), workers=1)
        (profession,) = base.facts("profession", derived=True)
    assert (str(profession.object), profession.relevance > 5) == ("architect", True)
    (pairs := tmp_path / "pairs.tsv").write_text("Ada Vole\tArchitect\nAda Vole\tActor\n")
    result = rank("score", pairs, "--model", model, "--kb", tmp_path / "kb.db", "--json")
    architect, actor = map(json.loads, result.stdout.splitlines())
    assert architect["evidence"] == ["graph", "abstracts", "texts"]
    assert architect["score"] > actor["score"]
