"""Signals from the graph's people: who else has an object, and how alike the subject and those people are."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from factwell.ranking.candidates import Candidates, Floats, Ints, ratio
from factwell.ranking.profiles import Profiles, cells, code_matrix, token_matrix

Signals = Iterator[tuple[str, Floats]]

MAX_REFERENCE_PEOPLE = 500_000
"""Of more, a fixed sample stands for all."""


class Population:
    """A row for each person who has the relation, and for each subject; a column for each object in the graph."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        graph = candidates.evidence.graph
        typed = graph.memberships
        sample = np.unique(typed.person)[:MAX_REFERENCE_PEOPLE]  # Nodes are hashes, so the first are a fair sample.
        self.nodes = np.union1d(sample, candidates.nodes)
        rows = self.rows_of(typed.person)
        kept = rows >= 0
        shape = (len(self.nodes), max(len(graph.objects), 1))
        self.sources = sparse.csr_array((typed.sources[kept] * 1.0, (rows[kept], typed.object[kept])), shape=shape)
        self.has = self._scaled(self.sources.sign(), np.isin(self.nodes, sample).astype(np.float64))
        self.has.eliminate_zeros()
        self.sizes = self.has.sum(axis=0)
        self.subject_rows = self.rows_of(candidates.nodes)
        self.person = self.subject_rows[candidates.subject]
        self.object = candidates.graph_objects[candidates.object]

    def rows_of(self, nodes: np.ndarray) -> Ints:
        rows = np.searchsorted(self.nodes, nodes).clip(max=len(self.nodes) - 1)
        return np.where(self.nodes[rows] == nodes, rows, -1)

    def shares(self, power: int) -> sparse.csr_array:
        """Each person's objects, weighted down by how many they have: those with only one say the most about it."""
        return self._scaled(self.has, 1 / np.maximum(self.has.sum(axis=1), 1) ** power)

    @cached_property
    def together(self) -> sparse.csr_array:
        """How many people have both of two objects."""
        return sparse.csr_array(self.has.T @ self.has)

    @staticmethod
    def _scaled(matrix: sparse.csr_array, weights: Floats) -> sparse.csr_array:
        return sparse.csr_array(sparse.diags_array(weights) @ matrix)


def object_signals(people: Population) -> Signals:
    """How common the object is, and how it goes with the subject's other candidates."""
    candidates, sizes = people.candidates, np.append(people.sizes, np.nan)
    yield "object.people", np.log1p(np.nan_to_num(sizes[people.object]))
    yield (
        "object.alone",
        (np.append(people.shares(1).sum(axis=0), np.nan)[people.object] + 1) / (sizes[people.object] + 3),
    )
    own, other = (people.object[rows] for rows in candidates.rivals)
    both = cells(people.together, own, other)
    by_chance = sizes[own] * sizes[other] / max(np.count_nonzero(people.has.sum(axis=1)), 1)
    yield "rivals.cosine", candidates.mean_over_rivals(ratio(both, np.sqrt(sizes[own] * sizes[other])))
    yield "rivals.implied", candidates.mean_over_rivals(both / (sizes[other] + 5))
    yield "rivals.implies", candidates.mean_over_rivals(both / (sizes[own] + 5))
    yield "rivals.affinity", candidates.mean_over_rivals(np.log((both + 0.5) / (by_chance + 0.5)))


def stated_signals(people: Population) -> Signals:
    """Whether the graphs give the subject this object, or ones like it."""
    stated = people.sources[people.person]
    own, most = cells(people.sources, people.person, people.object), stated.max(axis=1).toarray().ravel()
    yield "stated.at_all", ratio(np.sign(own), np.sign(most))
    yield "stated.by_graphs", ratio(own, most)
    found, sizes = stated.tocoo(), np.append(people.sizes, np.nan)
    asked = people.object[found.row]
    weight = found.data * (found.col != asked)
    similarity = ratio(cells(people.together, asked, found.col), np.sqrt(sizes[asked] * sizes[found.col]))
    yield "stated.similar", ratio(*(np.bincount(found.row, x, len(own)) for x in (weight * similarity, weight)))


def likeness_signals(people: Population) -> Signals:
    """How much the subject's edges, neighbours and words are those of the object's people."""
    candidates, height = people.candidates, len(people.nodes)
    evidence, shares = candidates.evidence, people.shares(2)

    def compared(name: str, profiles: Profiles, tokens: sparse.csr_array) -> Signals:
        names = (f"{name}.share", f"{name}.lift", f"{name}.cosine")
        return zip(names, profiles.compare(tokens, people.person, people.object), strict=True)

    links = evidence.graph.links(people.nodes)
    predicates = code_matrix(links.person, links.predicate, height)
    neighbours = code_matrix(links.person, links.neighbour, height).sign()
    yield from compared("activities", Profiles(predicates, shares), predicates)
    yield from compared("neighbours", Profiles(neighbours, shares), neighbours)
    yield "neighbours.peers", _peers(people, links.person, people.rows_of(links.neighbour))
    yield "context.edges", np.log1p(predicates.sum(axis=1)[people.person])

    subjects = {row: number for number, row in enumerate(people.subject_rows.tolist())}
    words = evidence.abstract_words
    abstracts = [words.get(candidates.abstract_of_node.get(node, ""), []) for node in people.nodes.tolist()]
    around = (
        [word for window in candidates.windows[subjects[row]] for word in window.before + window.after]
        if row in subjects
        else []
        for row in range(height)
    )
    both = token_matrix([*abstracts, *around])
    profiles = Profiles(both[:height], shares)
    yield from compared("abstract_words", profiles, both[:height])
    yield from compared("text_words", profiles, both[height:])


def _peers(people: Population, person: Ints, neighbour: Ints) -> Floats:
    """The share of the subject's human neighbours who have the object."""
    known, height = neighbour >= 0, len(people.nodes)
    adjacent = sparse.csr_array((np.ones(known.sum()), (person[known], neighbour[known])), shape=(height, height))
    votes = sparse.csr_array(adjacent[people.subject_rows].sign() @ people.shares(1))
    subject = people.candidates.subject
    total = votes.sum(axis=1)[subject]
    return ratio(cells(votes, subject, people.object), (total + 1) * (total > 0) * (people.object >= 0))
