import json

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell import Document, FactwellError
from factwell.connections import best_chains

NODES = st.sampled_from("abcdefg")


def ties(*pairs, confidence=0.9):
    return [(pair, *pair, confidence) for pair in pairs]


def routes(given, limit=5, steps=4):
    return [facts for _, facts in best_chains(given, ["a"], ["z"], limit, steps)]


def test_a_longer_chain_beats_one_through_a_hub():
    hub = [(f"h{n}", "h", str(n), 0.9) for n in range(500)]
    assert routes([*ties("ah", "hz", "ab", "bc", "cz"), *hub]) == [("ab", "bc", "cz"), ("ah", "hz")]


def test_the_surer_chain_comes_first_and_a_detour_of_it_is_left_out():
    assert routes([*ties("ab", "bz", confidence=0.6), *ties("ac", "cz", "ad", "dc")]) == [("ac", "cz"), ("ab", "bz")]


@given(st.lists(st.tuples(NODES, NODES, st.floats(0.5, 1)), max_size=14), st.integers(1, 5))
def test_chains_are_simple_within_bounds_and_found_whenever_one_exists(edges, steps):
    given = {str(n): (str(n), *edge) for n, edge in enumerate(edges) if edge[0] != edge[1]}
    graph = networkx.Graph([tie[1:3] for tie in given.values()])
    graph.add_node("a")
    found = [facts for _, facts in best_chains(given.values(), ["a"], ["g"], 10, steps)]
    assert bool(found) == ("g" in networkx.single_source_shortest_path_length(graph, "a", steps))
    for facts in found:
        route = ["a"]
        for fact in facts:
            (other,) = set(given[fact][1:3]) - {route[-1]}
            route.append(other)
        assert route[-1] == "g" and len(set(route)) == len(route) <= steps + 1


def test_each_step_is_cited_and_a_rejected_fact_breaks_the_chain(base, run):
    texts = ["Ada Vole was born in Aarhus.", "Ada Vole is the chief executive of Brightwater Systems."]
    base.build([Document(str(number), text) for number, text in enumerate(texts)])
    (chain,) = base.connect("Aarhus", "Brightwater Systems")
    assert [str(step.target) for step in chain.steps] == ["Ada Vole", "Brightwater Systems"]
    command = ("connect", "Aarhus", "Brightwater Systems", "--kb", base.path)
    assert all(text in run(*command)[1] for text in texts)
    assert json.loads(run(*command, "--json")[1])[0]["relations"] == [step.relation for step in chain.steps]
    assert base.connect("Aarhus", "Brightwater Systems", steps=1) == []
    for answer in base.cards("Aarhus")[0].steps:
        base.reject(answer.fact)
    assert "No chain" in run(*command)[2]
    with pytest.raises(FactwellError, match="Both names mean"):
        base.connect("Ada Vole", "ada-vole")
