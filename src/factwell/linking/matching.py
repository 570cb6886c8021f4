"""The two decisions that every type of entity needs: who shares a name, and whom another name stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import inf, log
from typing import NamedTuple

from factwell.linking.clusters import SOMETHING_IN_COMMON, Cluster, doubt, obstacle, support
from factwell.linking.nodes import Node, Rarity

CANDIDATES = 8
"""How many clusters one is compared with, for each reason to compare: this keeps linking linear."""
MARGIN = 1.0
"""The log odds by which a choice must beat the next."""


_FAMOUS = 4


class Offer(NamedTuple):
    """A cluster that a name may stand for."""

    cluster: Cluster
    needed: float
    """The support that this kind of match needs."""
    weight: float
    """Its prior odds against other offers."""


class Shortlist:
    """However many clusters bear a name, finds the few worth comparing: the first, and those with shared features."""

    def __init__(self, clusters: Iterable[Cluster] = ()) -> None:
        self._first: list[Cluster] = []
        self._holders: dict[str, list[Cluster]] = defaultdict(list)
        for cluster in clusters:
            self.add(cluster)

    def add(self, cluster: Cluster) -> None:
        if len(self._first) < CANDIDATES:
            self._first.append(cluster)
            return
        for feature in cluster.profile:
            if len(holders := self._holders[feature]) <= CANDIDATES:
                holders.append(cluster)

    def near(self, cluster: Cluster) -> list[Cluster]:
        hits: Counter[Cluster] = Counter()
        for feature in sorted(cluster.profile.keys() & self._holders.keys()) if self._holders else ():
            if len(holders := self._holders[feature]) <= CANDIDATES:
                hits.update(holders)
        found = (*self._first, *(holder for holder, _ in hits.most_common(CANDIDATES)))
        return list(dict.fromkeys(candidate.current for candidate in found))


class Matcher:
    def __init__(self, rarity: Rarity) -> None:
        self._rarity = rarity

    def namesakes(self, nodes: list[Node]) -> list[Cluster]:
        """Referents of one name are one entity, unless something shows that the name is shared. Largest first."""
        if len(nodes) == 1 or not any(node.statements or node.party for node in nodes):
            return [Cluster(nodes)]
        if whole := self._undivided(nodes):
            return [whole]
        singles = [Cluster([node]) for node in nodes]
        marked = [single for single in singles if single.unchanging or single.party]
        free = [single for single in singles if not (single.unchanging or single.party)]
        # Bodies avoid each other's names, and a person mostly named with no word of birth needs no introduction.
        one_bearer = nodes[0].type == "ORG" or len(free) >= _FAMOUS * max(len(marked), 2)
        if free and one_bearer and not any(single.party for single in marked):
            free = [Cluster([single.nodes[0] for single in free])]
        else:
            free = self.gather(free, SOMETHING_IN_COMMON)
        parties: dict[object, Cluster] = {}
        for single in marked:
            key = single.party.root if single.party else single
            parties[key] = parties[key].join(single) if key in parties else single
        return _absorbed(self.gather([*_absorbed(free), *parties.values()], SOMETHING_IN_COMMON))

    def gather(self, clusters: list[Cluster], needed: float) -> list[Cluster]:
        """Join those with enough support, each to its best match among the larger. Largest first."""
        while len(clusters) > 1:
            shortlist, kept = Shortlist(), []
            for cluster in sorted(clusters, key=len, reverse=True):
                offers = [Offer(candidate, needed, len(candidate)) for candidate in shortlist.near(cluster)]
                if chosen := self.choose(cluster, offers, margin=0):
                    chosen.join(cluster)
                else:
                    shortlist.add(cluster)
                    kept.append(cluster)
            settled = 2 * len(kept) > len(clusters)
            clusters = [cluster.current for cluster in kept]
            if settled:
                break
        return sorted(clusters, key=len, reverse=True)

    def choose(self, cluster: Cluster, offers: Iterable[Offer], margin: float = MARGIN) -> Cluster | None:
        """The likeliest offer, if it has the support that it needs and leads by the margin."""
        ranked = []
        for other, needed, weight in offers:
            if (against := obstacle(cluster, other)) < inf:
                spare = support(cluster, other, self._rarity) - max(needed, against or -inf) - doubt(cluster, other)
                if margin or spare >= 0:
                    ranked.append((spare + log(weight), spare, other))
        ranked.sort(key=lambda entry: -entry[0])
        if not ranked or ranked[0][1] < 0 or (len(ranked) > 1 and ranked[0][0] - ranked[1][0] < margin):
            return None
        return ranked[0][2]

    def distribute(self, cluster: Cluster, offers: list[Offer]) -> Cluster | None:
        """Let each referent choose among rival meanings of its name. Returns those that can't tell, as one cluster."""
        if cluster.party:
            # Those whom a person has judged stay together.
            if chosen := self.choose(cluster, offers):
                chosen.join(cluster)
            return None if chosen else cluster
        singles = [Cluster([node]) for node in cluster.nodes]
        # All choose before any joins, so that no weak match rests on another.
        choices = [self.choose(single, offers) for single in singles]
        for single, chosen in zip(singles, choices, strict=True):
            if chosen:
                chosen.current.join(single)
        left = [single.nodes[0] for single, chosen in zip(singles, choices, strict=True) if not chosen]
        return Cluster(left) if left else None

    @staticmethod
    def _undivided(nodes: list[Node]) -> Cluster | None:
        singles = [Cluster([node]) for node in nodes]
        if len({single.party.root for single in singles if single.party}) > 1:
            return None
        whole = singles[0]
        for single in singles[1:]:
            if (single.unchanging or single.kin) and obstacle(single, whole):
                return None
            whole = whole.join(single)
        return whole


def distinct(offers: Iterable[Offer], cluster: Cluster) -> list[Offer]:
    """One offer for each cluster as it now stands, on its best terms. The weightiest first, and only a few."""
    best: dict[Cluster, Offer] = {}
    for offered, needed, weight in offers:
        if (other := offered.current) is not cluster:
            known = best.get(other, Offer(other, inf, 0))
            best[other] = Offer(other, min(needed, known.needed), max(weight, known.weight))
    return sorted(best.values(), key=lambda offer: -offer.weight)[:CANDIDATES]


def _absorbed(clusters: list[Cluster]) -> list[Cluster]:
    """Where one bearer of a name has most of its uses, those with nothing against it are that one too."""
    if len(clusters) < 2 or len(clusters[0]) < max(3, 2 * len(clusters[1]), sum(map(len, clusters)) / 2):
        return clusters
    main, *others = clusters
    apart = []
    for other in others:
        if obstacle(main, other):
            apart.append(other)
        else:
            main.join(other)
    return [main, *apart]
