"""Referents joined so far, what speaks for joining two such groups, and what against."""

from __future__ import annotations

from collections import Counter
from math import inf, log1p

from factwell.linking.judgements import Party
from factwell.linking.nodes import Node, Rarity
from factwell.schema.values import periods

_TYPICAL = 0.3
"""The share of an entity's neighbours that are its own community rather than chance company."""
_MOST_TELLING = 300.0
_WEIGHTS = (1.0, 0.7, 0.5, 0.35, 0.25)
"""Shared features are correlated, so each counts for less than the one before."""
_ABROAD = 4.0
_SLIP_DAYS = 2 * 366
_VALUES_KEPT = 8
SOMETHING_IN_COMMON = 3.3
"""The support that one rare shared neighbour or several common facts give."""


class Cluster:
    __slots__ = ("_countries", "_documents", "_profile", "_titles", "kin", "nodes", "party", "sex", "unchanging")

    def __init__(self, nodes: list[Node]) -> None:
        """No two of the nodes may be of parties that oppose each other."""
        self.nodes = nodes
        self.party: Party | None = None
        self.sex = 0
        self.kin: list[Node] = []
        """Referents that a claim relates to one of ours, and so tells from it."""
        self.unchanging: dict[str, set[str]] = {}
        self._profile: Counter[str] | None = None
        self._documents: set[int] | None = None
        self._countries: set[str] | None = None
        self._titles: set[str] | None = None
        for node in nodes:
            node.cluster = self
            self.party = self.party or node.party
            if node.sex:
                self.sex += 1 if node.sex > 0 else -1
            if node.statements:
                self._note(node)

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def current(self) -> Cluster:
        """The cluster that holds these nodes now."""
        return self.nodes[0].cluster

    @property
    def profile(self) -> Counter[str]:
        """How many of its nodes have each feature. Most clusters are never compared, so it is made on demand."""
        if self._profile is None:
            self._profile = Counter()
            for node in self.nodes:
                self._profile.update(node.features())
        return self._profile

    @property
    def documents(self) -> set[int]:
        if self._documents is None:
            self._documents = {node.page.number for node in self.nodes}
        return self._documents

    @property
    def countries(self) -> set[str]:
        """Those that its documents name or imply."""
        if self._countries is None:
            self._countries = {country for node in self.nodes for country in node.page.countries}
        return self._countries

    def titles(self) -> set[str]:
        if self._titles is None:
            self._titles = {feature for feature in self.profile if feature.startswith("value title ")}
        return self._titles

    def forbids(self, other: Cluster) -> bool:
        return self.party is not None and other.party is not None and self.party.opposes(other.party)

    def join(self, other: Cluster) -> Cluster:
        """The larger takes in the smaller, and is returned."""
        large, small = (self, other) if len(self) >= len(other) else (other, self)
        if large is small:
            return large
        if large._profile is not None:
            large._profile.update(small.profile)
        if large._documents is not None:
            large._documents |= small.documents
        if large._countries is not None:
            large._countries |= small.countries
        if large._titles is not None:
            large._titles |= small.titles()
        if large.party and small.party:
            large.party.unite(small.party)
        large.party = large.party or small.party
        large.sex += small.sex
        large.kin += small.kin
        for name, held in small.unchanging.items():
            if len(kept := large.unchanging.setdefault(name, set())) < _VALUES_KEPT:
                kept |= held
        for node in small.nodes:
            node.cluster = large
        large.nodes += small.nodes
        small._profile = small._documents = None
        return large

    def _note(self, node: Node) -> None:
        for statement in node.statements:
            relation, other = statement.relation, statement.other
            if not statement.sure:
                continue
            if isinstance(other, str):
                if relation.single and relation.value == "date" and periods.period(other):
                    self.unchanging.setdefault(relation.name, set()).add(other)
            elif other.type == node.type and node.type in ("PER", "ORG"):
                self.kin.append(other)
            elif relation.single and statement.outgoing and other.type != "LOC":
                self.unchanging.setdefault(f"{relation.name} {other.type}", set()).add(other.key)


def support(one: Cluster, other: Cluster, rarity: Rarity) -> float:
    """Roughly the log odds by which shared neighbours and facts favour one entity over two. Zero is nothing shared."""
    first, second = one.profile, other.profile
    # A document that names both gives them the same neighbours, whoever they are.
    both = len(one.documents & other.documents)
    sizes = len(one), len(other)
    ratios = [
        min((first[feature] - both) / sizes[0], (second[feature] - both) / sizes[1]) * rarity[feature]
        for feature in first.keys() & second.keys()
    ]
    ratios.sort(reverse=True)
    return sum(
        weight * log1p(_TYPICAL * (min(ratio, _MOST_TELLING) - 1))
        for weight, ratio in zip(_WEIGHTS, ratios, strict=False)
        if ratio > 1
    )


def doubt(one: Cluster, other: Cluster) -> float:
    """The further support that an uncertain match of names needs: for he and she, or for other parts of the world."""
    abroad = one.countries and other.countries and one.countries.isdisjoint(other.countries)
    return 2 * SOMETHING_IN_COMMON * (one.sex * other.sex < 0) + _ABROAD * bool(abroad)


def obstacle(one: Cluster, other: Cluster) -> float:
    """The support that it takes to overcome what speaks against joining: zero if nothing does."""
    if one.forbids(other):
        return inf
    small, large = (one, other) if len(one) <= len(other) else (other, one)
    # One misread claim must not part two names that many documents use.
    if small.kin and 10 * len({id(node) for node in small.kin if node.cluster is large}) >= len(small):
        return inf
    needed = 0.0
    for name, ours in small.unchanging.items():
        if (theirs := large.unchanging.get(name)) and ours.isdisjoint(theirs):
            needed = max(needed, _conflict(small, large, ours, theirs))
    return needed


def _conflict(one: Cluster, other: Cluster, ours: set[str], theirs: set[str]) -> float:
    """A slip in a date or another birthplace needs something in common; a generation's gap, the same close ties."""
    first, second = ([period for value in held if (period := periods.period(value))] for held in (ours, theirs))
    if not first or not second:
        return SOMETHING_IN_COMMON
    gap = min(max((a.first - b.last).days, (b.first - a.last).days) for a in first for b in second)
    if gap <= 0:
        return 0.0
    if one.nodes[0].type != "PER":
        # Bodies are founded, renamed and founded again.
        return SOMETHING_IN_COMMON / 2
    if gap <= _SLIP_DAYS:
        return SOMETHING_IN_COMMON
    ties = [f for f in one.profile.keys() & other.profile.keys() if f.startswith(("tie person ", "tie organisation "))]
    return SOMETHING_IN_COMMON if len(ties) >= 2 else inf
