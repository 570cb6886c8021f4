from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tac_samples import write_evaluation

from factwell import FactwellError, InputError, ModelError, tac
from factwell.tac.candidates import pool
from factwell.tac.consensus import log_odds
from factwell.tac.fillers import alike, answer_key
from factwell.tac.ids import parent_id
from factwell.tac.provenance import Passage
from factwell.tac.responses import Layout, Response
from factwell.tac.selection import select
from factwell.tac.votes import VOTING_FEATURES, Ballot


def response(filler, run="a", slot="per:children", query="CSSF16_ENG_0", at=0, length=50):
    cited = (Passage("D", at, at + length),), (Passage("D", at, at + 5),)
    return Response(query, slot, run, filler, *cited, 0.5, Layout.COLD_START, "PER")


def chosen(chances):
    responses = list(chances)
    kept = select(pool(responses), np.array(list(chances.values())), np.ones(len(responses)), 0.3)
    return [responses[i] for i in kept]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("evaluations")


@pytest.fixture(scope="module")
def model(folder):
    runs, key = write_evaluation(folder, 2013, (0.7, 0.6, 0.2, 0.7, 0.6, 0.5))
    tac.train(tac.read_candidates(runs), tac.read_key(key)).save(folder / "model")
    return tac.Model.load(folder / "model")


@pytest.fixture(scope="module")
def later(folder):
    return write_evaluation(folder, 2014, (0.1, 0.6, 0.5, 0.6, 0.6))


def test_a_model_of_one_year_beats_every_system_of_the_next(model, later):
    runs, key = later[0], tac.read_key(later[1])
    merged = tac.ensemble(tac.read_candidates(runs), model)
    result = tac.score(merged, key)
    assert result.official.f1 > max(tac.score(tac.read_run(run), key).official.f1 for run in runs) + 0.1
    assert [result.counts[name] for name in ("unassessed", "repeated", "second_values")] == [0, 0, 0]
    assert {(line.run, line.layout) for line in merged} == {("factwell", Layout.SF2014)}
    assert str(tac.ensemble(tac.read_candidates(runs[::-1] + runs), model)) == str(merged)


def test_the_filter_judges_every_candidate_once(model, later):
    candidates, key = tac.read_candidates(later[0]), tac.read_key(later[1])
    verdicts = dict(line.split("\t") for line in str(tac.filter_runs(candidates, model)).splitlines())
    assert list(verdicts) == [candidate.response.run for candidate in candidates]
    index = key.index()
    right = [verdicts[c.id] == ("1" if index[key.signature(c.response)].correct else "-1") for c in candidates]
    assert np.mean(right) > 0.75


def test_the_filter_drops_a_child_with_its_parent(model):
    parent = response("Tom Reed")
    child = response("pilot", slot="per:title", query=parent.child)
    verdicts = tac.filter_runs(pool([parent, child, replace(child, run="b")]), model, threshold=0)
    assert verdicts.keep == {"a_1": True, "a_2": True, "b_1": False}


def test_what_cannot_be_learnt_from_is_refused(folder, model, later):
    candidates, key = tac.read_candidates(later[0]), tac.read_key(later[1])
    with pytest.raises(FactwellError, match="too little"):
        tac.train(candidates[:12], key)
    with pytest.raises(FactwellError, match="needs the source documents"):
        tac.train(candidates, key, features="linguistic")
    with pytest.raises(InputError, match="layout differs"):
        tac.read_candidates([later[0][0], folder / "2013-0.tsv"])


def test_a_damaged_model_is_refused(folder, model):
    (folder / "cut").write_bytes((folder / "model").read_bytes()[:-200])
    with pytest.raises(ModelError, match="damaged"):
        tac.Model.load(folder / "cut")


def test_a_teams_runs_are_one_vote_and_hop_1_votes_meet_across_parents():
    parents = [response("Tom Reed", f"{run}_1", at=at) for at, run in enumerate(["A_SF_1", "A_SF_2", "B_SF_1"])]
    children = [response("pilot", p.run[:-1] + "2", "per:title", p.child) for p in parents]
    votes = Ballot(pool(parents + children)).features()[:, VOTING_FEATURES.index("votes")]
    assert votes.tolist() == [2] * 6


def test_a_teams_silence_counts_only_in_the_slots_that_it_fills():
    titles = [{"a", "b", "c"}] * 30 + [{"a", "b"}] + [{"a"}, {"b"}, {"d"}] * 20
    ages = [{"a", "b"}] * 31 + [{"a"}, {"b"}, {"d"}] * 20
    odds = log_odds(["per:title"] * len(titles) + ["per:age"] * len(ages), titles + ages)
    unanimous, without_c, alone, age_without_c = odds[[0, 30, 31, len(titles)]]
    assert min(unanimous, age_without_c) > without_c > alone


@given(st.lists(st.tuples(st.sampled_from("xy"), st.sets(st.sampled_from("abcd"), min_size=1)), min_size=1))
def test_consensus_is_finite_and_ignores_order(answers):
    odds = log_odds(*zip(*answers, strict=True))
    assert np.isfinite(odds).all()
    assert log_odds(*zip(*answers[::-1], strict=True))[::-1] == pytest.approx(odds, abs=1e-6)


@pytest.mark.parametrize(
    ("slot", "first", "second"),
    [
        ("per:origin", "the U.S.", "American"),
        ("per:title", "CEO", "chief executive"),
        ("per:age", "41-year-old", "41"),
        ("per:date_of_birth", "1968-03-XX", "March 1968"),
        ("per:stateorprovince_of_birth", "Calif.", "California"),
        ("org:parents", "Vole &amp; Reed Inc.", "the Vole & Reed"),
    ],
)
def test_spellings_of_one_answer_are_equal(slot, first, second):
    assert answer_key(slot, first) == answer_key(slot, second)


@pytest.mark.parametrize(
    ("slot", "first", "second", "expected"),
    [
        ("per:children", "Tom Reed", "Thomas", False),
        ("per:children", "Tom Reed", "Ann Reed", False),
        ("per:children", "Tom Reed", "Tom J. Reed", True),
        ("org:parents", "Bank of Brightwater Valley", "BBV", True),
        ("per:title", "vice president", "president", False),
        ("per:date_of_birth", "1968-03-02", "1968-03-03", False),
    ],
)
def test_which_answers_are_alike(slot, first, second, expected):
    assert alike(slot, answer_key(slot, first), answer_key(slot, second)) is expected


def test_redundant_and_second_values_are_dropped():
    chances = {response("Tom"): 0.6, response("Tom Reed"): 0.9, response("Ann Reed"): 0.4, response("Bo"): 0.1}
    chances |= {response("41", slot="per:age"): 0.5, response("42", slot="per:age"): 0.7}
    chances |= {response(name, slot="per:alternate_names"): 0.5 for name in ("Ada B. Vole", "Ada Vole")}
    assert [line.filler for line in chosen(chances)] == ["42", "Ada B. Vole", "Ada Vole", "Tom Reed", "Ann Reed"]


def test_an_answer_is_cited_within_the_limit_and_by_the_line_that_has_children():
    long, short, fertile = response("Tom", length=900), response("Tom", "b", at=1), response("Tom", "c", at=2)
    child = response("pilot", "c", "per:title", fertile.child)
    assert chosen({long: 0.8, short: 0.7}) == [short]
    assert chosen({child: 0.8, short: 0.8, fertile: 0.7}) == [fertile, child]


@given(
    st.lists(
        st.tuples(st.sampled_from(["Tom", "Tom Reed", "Ann"]), st.integers(0, 2), st.floats(0, 1), st.floats(0, 1))
    )
)
def test_every_child_follows_its_parent(families):
    chances = {}
    for name, at, first, second in families:
        parent = response(name, at=at)
        chances |= {parent: first, response(f"4{at}", slot="per:age", query=parent.child): second}
    open_queries = set()
    for line in chosen(chances):
        if parent_id(line.query):
            open_queries.remove(line.query)  # One age for each parent.
        else:
            open_queries.add(line.child)
    assert len(open_queries) <= 2
