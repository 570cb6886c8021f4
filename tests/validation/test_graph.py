import math
import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell.validation.graph import LINKS, CommunityGraph


def entropy(subgraph):
    total = 2 * subgraph.number_of_edges()
    return -sum(degree / total * math.log2(degree / total) for _, degree in subgraph.degree if degree)


def reference(graph, query, filler):
    near = [set(nx.ego_graph(graph, end, 1)) for end in (query, filler)]
    wide = [nx.ego_graph(graph, end, 3) for end in (query, filler)]
    centrality = nx.eigenvector_centrality(wide[0], max_iter=100_000, tol=1e-12)
    return [
        nx.density(graph.subgraph(near[0] | near[1])),
        len(near[0] & near[1]) / math.sqrt(len(near[0]) * len(near[1])),
        entropy(wide[0]) + entropy(wide[1]) - entropy(graph.subgraph({*wide[0], *wide[1]})),
        abs(centrality[query] - centrality.get(filler, 0)),
    ]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.sampled_from("abcdefghijklm"), min_size=1, max_size=3), max_size=16))
def test_within_the_bounds_the_measures_are_those_of_networkx(sentences):
    entities = list("abcdefghijklm")
    graph = nx.empty_graph(entities)
    graph.add_edges_from((a, b) for sentence in sentences for a in sentence for b in sentence if a < b)
    pairs = [(query, filler) for query in "abc" for filler in "cdm" if query != filler]
    expected = np.array([reference(graph, *pair) for pair in pairs])
    assert CommunityGraph.from_sentences(entities, sentences).measures(pairs) == pytest.approx(expected, abs=1e-6)


def test_a_hub_keeps_its_strongest_links_whatever_the_order():
    entities = ["hub", *(f"e{number:03}" for number in range(300))]
    sentences = [{"hub", entity} for entity in entities[1:]] + [{"hub", "e299"}]
    graph = CommunityGraph.from_sentences(entities, sentences)
    assert [entities[node] for node in graph.links[0]] == ["e299", *entities[1:LINKS]]
    pairs = [(entity, "hub") for entity in entities[1:]]
    random.Random(0).shuffle(sentences)
    again = CommunityGraph.from_sentences(entities, sentences).measures(pairs[::-1])[::-1]
    assert (graph.measures(pairs) == again).all()


def test_a_value_has_no_measures():
    graph = CommunityGraph.from_sentences(["a", "b"], [{"a", "b"}])
    assert np.isnan(graph.measures([("a", "=1968"), ("a", "b")])).all(axis=1).tolist() == [True, False]
    assert CommunityGraph.from_sentences([], []).measures([]).shape == (0, 4)
