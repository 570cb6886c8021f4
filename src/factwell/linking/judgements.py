"""A person's judgements: making them from a merge or a split, and holding linking to them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import cycle

from factwell.errors import NotFoundError
from factwell.linking.nodes import Node, Page
from factwell.linking.records import Anchor, Constraint, Linking
from factwell.records import Reading


def merge(readings: Iterable[Reading], linking: Linking, first: str, second: str) -> list[Constraint]:
    """The constraints that make two entities one. `readings` must include those that name either."""
    readings = list(readings)
    return _together([anchor for entity in (first, second) for anchor in _anchors(readings, linking, entity)])


def separate(readings: Iterable[Reading], linking: Linking, first: str, second: str) -> list[Constraint]:
    """The constraints that keep two entities as they are, and apart."""
    readings = list(readings)
    one, other = (_anchors(readings, linking, entity) for entity in (first, second))
    return _apart(one, other)


def _apart(first: list[Anchor], second: list[Anchor]) -> list[Constraint]:
    fewer, more = sorted((first, second), key=len)
    apart = [Constraint(False, one, other) for one, other in zip(more, cycle(fewer))]
    return _together(first) + _together(second) + apart


def _anchors(readings: Iterable[Reading], linking: Linking, entity: str) -> list[Anchor]:
    anchors = sorted(
        _anchor(reading, index)
        for reading in readings
        for index, own in enumerate(linking.ids.get(reading.document, ()))
        if own == entity and reading.referents[index].mentions
    )
    if not anchors:
        raise NotFoundError(f"no document names an entity with the id {entity!r}")
    return anchors


def _anchor(reading: Reading, index: int) -> Anchor:
    """Mentions may nest ("Bank of England"), and an offset means the shortest: find one that means this referent."""
    mentions = reading.referents[index].mentions
    offsets = (offset for mention in mentions for offset in range(*mention))
    return Anchor(reading.fingerprint, next((o for o in offsets if _referent(reading, o) == index), mentions[0].start))


def _referent(reading: Reading, offset: int) -> int | None:
    covering = (
        (end - start, index)
        for index, referent in enumerate(reading.referents)
        for start, end in referent.mentions
        if start <= offset < end
    )
    return min(covering, default=(0, None))[1]


def _together(anchors: list[Anchor]) -> list[Constraint]:
    """Each is tied to the next two, so that the judgement outlasts the removal of any one document."""
    return [
        Constraint(True, one, other) for step in (1, 2) for one, other in zip(anchors, anchors[step:], strict=False)
    ]


class Party:
    """Referents that must end in one entity, and the parties that must not."""

    def __init__(self) -> None:
        self._parent = self
        self._opponents: list[Party] = []

    @property
    def root(self) -> Party:
        party = self
        while party._parent is not party:
            party._parent = party._parent._parent
            party = party._parent
        return party

    def opposes(self, other: Party) -> bool:
        fewer, more = sorted((self.root, other.root), key=lambda party: len(party._opponents))
        return any(opponent.root is more for opponent in fewer._opponents)

    def oppose(self, other: Party) -> None:
        self.root._opponents.append(other)
        other.root._opponents.append(self)

    def unite(self, other: Party) -> None:
        fewer, more = sorted((self.root, other.root), key=lambda party: len(party._opponents))
        if fewer is not more:
            fewer._parent = more
            more._opponents += fewer._opponents
            fewer._opponents = []


def impose(constraints: Sequence[Constraint], pages: Sequence[Page]) -> None:
    """Give each judged node its party. The latest judgement goes first, so an older one that contradicts it is void."""
    by_fingerprint = {page.reading.fingerprint: page for page in pages}
    nodes: dict[Anchor, Node | None] = {}
    for anchor in {anchor for constraint in constraints for anchor in (constraint.first, constraint.second)}:
        page = by_fingerprint.get(anchor.fingerprint)
        index = _referent(page.reading, anchor.offset) if page else None
        nodes[anchor] = page.nodes[index] if page and index is not None else None
    for constraint in reversed(constraints):
        first, second = nodes[constraint.first], nodes[constraint.second]
        if first is None or second is None:
            continue
        one = first.party = first.party or Party()
        other = second.party = second.party or Party()
        if one.root is other.root:
            continue
        if not constraint.same:
            one.oppose(other)
        elif not one.opposes(other):
            one.unite(other)
