"""The community graph: entities joined by the sentences that they share.

A hub such as "United States" would make every community of level 3 the whole graph, so the work is bounded. Each
entity keeps its `LINKS` strongest links (most shared sentences, then the rarer neighbour, then by name), and an edge
exists where either end keeps it. A community grows breadth first along the links that its members keep, strongest
first, and stops at `MEMBERS`. A pair therefore costs the same in a corpus of any size.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from factwell.linking import Linking
from factwell.records import Reading

LINKS = 12
MEMBERS = 24
LEVELS = 3
CROWD = 30
"""A sentence that names more entities than this is a list, and joins none."""
MEASURES = ("density", "cosine", "mutual_information", "centrality_difference")

_PAIRS_AT_ONCE = 128
_SQUARINGS = 10
"""Power iteration by repeated squaring: 1,024 steps."""

Indices = NDArray[np.intp]


@dataclass(frozen=True, slots=True, eq=False)
class CommunityGraph:
    nodes: dict[str, int]
    links: Indices
    """Each node's strongest neighbours. Rows are padded with a last node, which stands for nobody."""

    @classmethod
    def build(cls, readings: Iterable[Reading], linking: Linking) -> "CommunityGraph":
        groups: list[set[str]] = []
        for reading in readings:
            starts = [start for start, _ in reading.sentences]
            named: dict[int, set[str]] = {}
            ids = linking.ids[reading.document]
            mentions = [
                (span[0], index) for index, referent in enumerate(reading.referents) for span in referent.mentions
            ]
            for start, referent in mentions:
                named.setdefault(bisect_right(starts, start), set()).add(ids[referent])
            groups += named.values()
        entities = sorted(linking.entities.values(), key=lambda entity: (entity.name, entity.type, entity.id))
        return cls.from_sentences([entity.id for entity in entities], groups)

    @classmethod
    def from_sentences(cls, entities: Sequence[str], sentences: Iterable[set[str]]) -> "CommunityGraph":
        """`entities` are in the order that breaks ties."""
        nodes = {entity: index for index, entity in enumerate(entities)}
        groups = [group for group in sentences if 1 < len(group) <= CROWD]
        members = np.array([nodes[entity] for group in groups for entity in group], dtype=np.intp)
        bounds = np.cumsum([0, *map(len, groups)])
        incidence = sparse.csr_array((np.ones(len(members), np.int32), members, bounds), (len(groups), len(nodes)))
        shared = (incidence.T @ incidence).tocoo()
        apart = shared.row != shared.col
        row, column, count = shared.row[apart], shared.col[apart], shared.data[apart]
        order = np.lexsort((column, np.bincount(row, minlength=len(nodes))[column], -count, row))
        row, column = row[order], column[order]
        rank = np.arange(len(row)) - np.searchsorted(row, row)
        links = np.full((len(nodes) + 1, LINKS), len(nodes), dtype=np.intp)
        links[row[rank < LINKS], rank[rank < LINKS]] = column[rank < LINKS]
        return cls(nodes, links)

    def measures(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """A row of `MEASURES` for each query entity and filler; NaN where either isn't an entity of the graph."""
        nobody = len(self.nodes)
        ends = np.array([[self.nodes.get(end, nobody) for end in pair] for pair in pairs], np.intp).reshape(-1, 2)
        known = (ends < nobody).all(axis=1)
        result = np.full((len(pairs), len(MEASURES)), np.nan)
        if known.any():
            distinct, back = np.unique(ends[known], axis=0, return_inverse=True)
            result[known] = self._measure(distinct)[back.reshape(-1)]
        return result

    def _measure(self, pairs: Indices) -> NDArray[np.float64]:
        centres, places = np.unique(pairs, return_inverse=True)
        query, filler = places.reshape(-1, 2).T
        links = self.links.tolist()
        wide = np.array([self._community(centre, links) for centre in centres.tolist()], dtype=np.intp)
        near = np.column_stack([centres, self.links[centres]])
        nobody, scratch = len(self.nodes), np.zeros(len(self.links), dtype=np.intp)

        entropy, centrality = np.empty(len(centres)), np.zeros(wide.shape)
        is_query = np.isin(np.arange(len(centres)), query)
        for part in _parts(len(centres)):
            adjacency = self._adjacency(wide[part], scratch)
            entropy[part] = _entropy(adjacency)
            centrality[part][is_query[part]] = _centrality(adjacency[is_query[part]])

        result = np.empty((len(pairs), len(MEASURES)))
        for part in _parts(len(pairs)):
            first, second = query[part], filler[part]
            union = self._union(near[first], near[second])
            sizes = [(members != nobody).sum(axis=1) for members in (near[first], near[second], union)]
            edges = self._adjacency(union, scratch).sum(axis=(1, 2))
            result[part, 0] = edges / np.maximum(sizes[2] * (sizes[2] - 1), 1)
            result[part, 1] = (sizes[0] + sizes[1] - sizes[2]) / np.sqrt(sizes[0] * sizes[1])
            joint = _entropy(self._adjacency(self._union(wide[first], wide[second]), scratch))
            result[part, 2] = entropy[first] + entropy[second] - joint
            of_filler = (centrality[first] * (wide[first] == centres[second, None])).sum(axis=1)
            result[part, 3] = np.abs(centrality[first, 0] - of_filler)
        return result.round(9)

    def _community(self, centre: int, links: list[list[int]]) -> list[int]:
        nobody = len(self.nodes)
        members, level = {nobody: None, centre: None}, [centre]
        for _ in range(LEVELS):
            known = len(members)
            for member in level:
                members.update(dict.fromkeys(links[member]))
                if len(members) > MEMBERS:
                    return list(members)[1 : MEMBERS + 1]
            level = list(members)[known:]
        return list(members)[1:] + [nobody] * (MEMBERS + 1 - len(members))

    def _union(self, first: Indices, second: Indices) -> Indices:
        members = np.sort(np.hstack([first, second]), axis=1)
        members[:, 1:][members[:, 1:] == members[:, :-1]] = len(self.nodes)
        return members

    def _adjacency(self, members: Indices, scratch: Indices) -> NDArray[np.bool_]:
        """The subgraph on each row of nodes. `scratch` holds a zero for each node, and is left so."""
        count, size = members.shape
        rows = np.arange(count)[:, None]
        # Number just these nodes, so that the table of their places doesn't grow with the graph.
        scratch[members] = np.arange(1, members.size + 1).reshape(members.shape)
        scratch[-1] = 0
        place = np.full((count, members.size + 1), size, dtype=np.int8)
        place[rows, scratch[members]] = np.arange(size)
        place[:, 0] = size
        neighbours = place.take(scratch.take(self.links[members]) + (rows * place.shape[1])[:, :, None])
        scratch[members] = 0
        adjacency = np.zeros((count * size, size + 1), dtype=np.bool_)
        np.put_along_axis(adjacency, neighbours.reshape(count * size, LINKS).astype(np.intp), True, axis=1)
        kept = adjacency.reshape(count, size, size + 1)[:, :, :size]
        return kept | kept.transpose(0, 2, 1)


def _parts(count: int) -> list[slice]:
    return [slice(start, start + _PAIRS_AT_ONCE) for start in range(0, count, _PAIRS_AT_ONCE)]


def _entropy(adjacency: NDArray[np.bool_]) -> NDArray[np.float64]:
    degrees = adjacency.sum(axis=2)
    shares = degrees / np.maximum(degrees.sum(axis=1, keepdims=True), 1)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)


def _centrality(adjacency: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Each subgraph's leading eigenvector, of unit length. Adding the identity makes a bipartite one converge."""
    power = adjacency + np.eye(MEMBERS)
    for _ in range(_SQUARINGS):
        power = power @ power
        power /= power.max(axis=(1, 2), keepdims=True)
    vector = power[:, 0]
    return vector / np.linalg.norm(vector, axis=1, keepdims=True)
