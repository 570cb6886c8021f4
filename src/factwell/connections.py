"""How two entities are connected: the best chains of accepted facts between them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import prod

from factwell.answers import Step, step_from
from factwell.errors import FactwellError
from factwell.facts import Entity
from factwell.store import Selection, Store

MOST_STEPS = 6
MOST_CHAINS = 50
_STEP_COST = 0.5
_HUB_COST = 0.5
"""For each e-fold of an entity's links. That two people are both American says little of how they are connected."""
_MOST_TRIED = 50_000

Tie = tuple[str, str, str, float]
"""A fact's id, the ids of its two ends, and its confidence."""
_Links = dict[str, dict[str, tuple[float, str]]]


@dataclass(frozen=True, slots=True)
class Chain:
    start: Entity
    steps: tuple[Step, ...]

    @property
    def confidence(self) -> float:
        return prod(step.fact.confidence for step in self.steps)


def connect(store: Store, starts: Sequence[Entity], ends: Sequence[Entity], limit: int, steps: int) -> list[Chain]:
    if not (1 <= steps <= MOST_STEPS and 1 <= limit <= MOST_CHAINS):
        raise FactwellError(f"Ask for 1 to {MOST_CHAINS} chains of 1 to {MOST_STEPS} steps.")
    by_id, targets = {entity.id: entity for entity in starts}, {entity.id for entity in ends}
    if len(by_id.keys() | targets) == 1:
        raise FactwellError(f"Both names mean {starts[0].name}.")
    schema, chains = store.models.schema(), []
    for start, fact_ids in best_chains(store.browsing.ties(), by_id, targets, limit, steps):
        here, followed = start, []
        for fact in (fact for each in fact_ids for fact in store.facts.select(Selection(id=each))):
            followed.append(step_from(schema, here, fact))
            here = getattr(followed[-1].target, "id", "")
        # A fact has no evidence between its document's removal and the next derivation.
        if len(followed) == len(fact_ids):
            chains.append(Chain(by_id[start], tuple(followed)))
    return chains


def best_chains(
    ties: Iterable[Tie], starts: Collection[str], ends: Collection[str], limit: int, steps: int
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each chain's start and facts, the cheapest first. This is A* on exact distances.

    None visits an entity twice, or passes all that a cheaper one passes: that would be the same story with a detour.
    """
    links = _links(ties)
    tolls = {entity: _HUB_COST * math.log(len(others)) for entity, others in links.items() if entity not in ends}
    remaining = _distances(links, tolls, ends, steps - 1)
    order, passed = count(), list[set[str]]()
    queue: list[tuple[float, int, float, tuple[str, ...], tuple[str, ...]]]
    queue = [(0.0, next(order), 0.0, (start,), ()) for start in sorted(starts)]
    for _ in range(_MOST_TRIED):
        if not queue or not limit:
            return
        *_, spent, route, facts = heapq.heappop(queue)
        if any(between.issubset(route) for between in passed):
            continue
        if facts and route[-1] in ends:
            passed += [set(route[1:-1])] if len(route) > 2 else []
            limit -= 1
            yield route[0], facts
            continue
        reach = remaining[steps - len(route)]
        for other, (cost, fact) in links.get(route[-1], {}).items():
            if other in reach and other not in route:
                total = spent + cost + tolls.get(other, 0.0)
                heapq.heappush(queue, (total + reach[other], next(order), total, (*route, other), (*facts, fact)))


def _links(ties: Iterable[Tie]) -> _Links:
    """The cheapest fact between each pair, both ways."""
    links: _Links = defaultdict(dict)
    for fact, first, second, confidence in sorted(ties):
        link = (_STEP_COST - math.log(max(confidence, 1e-6)), fact)
        if link < links[first].get(second, (math.inf, "")):
            links[first][second] = links[second][first] = link
    return links


def _distances(links: _Links, tolls: dict[str, float], ends: Collection[str], steps: int) -> list[dict[str, float]]:
    """For each number of steps, the least cost from each entity to an end within so many."""
    levels = [dict.fromkeys(ends, 0.0)]
    improved = set(ends)
    for _ in range(steps):
        last, level, frontier, improved = levels[-1], dict(levels[-1]), improved, set()
        for entity in frontier:
            onward = last[entity] + tolls.get(entity, 0.0)
            for other, (cost, _) in links.get(entity, {}).items():
                if onward + cost < level.get(other, math.inf):
                    level[other] = onward + cost
                    improved.add(other)
        levels.append(level)
    return levels
