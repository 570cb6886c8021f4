"""Each referent, with what its document says of it and who it is named with."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

from factwell.records import PLACE_TYPES, Argument, Claim, EntityType, Reading, Referent
from factwell.schema import Relation, Schema, values

if TYPE_CHECKING:
    from factwell.linking.clusters import Cluster
    from factwell.linking.judgements import Party

READER = "reader"
"""The one source whose scores are near to probabilities before validation."""
TRUSTED = 0.5
"""Weaker claims are no evidence for joining."""
SURE = 0.8
"""Weaker claims neither part two referents nor give an alias."""
NEIGHBOURS = 30
"""How many of a document's referents make one's community: a long list is no larger a one than an article."""
_NEGLIGIBLE = 0.2
_MAIN_SUBJECTS = 4
_PRONOUNS = dict.fromkeys(("he", "him", "his", "himself"), 1) | dict.fromkeys(("she", "her", "hers", "herself"), -1)


@dataclass(slots=True, eq=False)
class Statement:
    """A trusted claim, as seen from one of its ends."""

    relation: Relation
    other: Node | str
    """A referent, or a normalised value."""
    outgoing: bool
    sure: bool


@dataclass(slots=True, eq=False)
class Node:
    page: Page
    referent: Referent
    type: EntityType
    start: int
    """The offset of its first mention."""
    key: str = ""
    """What it goes by in the communities of others."""
    country: str = ""
    """The country that it lies in or belongs to, where known."""
    qualifier: str = ""
    """What tells its entity from namesakes, such as a town's state."""
    common_name: str = ""
    """The entity's name, where that doesn't come from the documents."""
    sex: int = 0
    """Masculine pronouns and titles, less feminine ones."""
    statements: list[Statement] = field(default_factory=list)
    claimed: bool = False
    """Whether it ends any claim, so that its type is relied on."""
    party: Party | None = None
    cluster: Cluster = cast("Cluster", None)  # noqa: RUF009
    """Set when its type's turn comes."""

    def aliases(self) -> list[str]:
        """The other names that claims give it."""
        return [s.other for s in self.statements if s.sure and s.relation.value == "name" and isinstance(s.other, str)]

    def facts(self) -> list[str]:
        """Its statements as features. `leader` and `employer` agree, so the relation to an entity is left out."""
        features = []
        for statement in self.statements:
            relation, other = statement.relation, statement.other
            if isinstance(other, str):
                features.append(f"value {relation.name} {values.key(relation.value or 'phrase', other)}")
                if relation.value == "date":
                    features.append(f"value {relation.name} {other[:4]}")
            else:
                features.append(f"tie {other.key}")
                if not statement.outgoing:
                    features.append(f"role {relation.name}")
        return features

    def features(self) -> set[str]:
        features = {*self.page.around(self), *self.facts()}
        features.discard(self.key)
        return features


class Page:
    """One reading's referents. `number` is its place in the order of fingerprints."""

    __slots__ = ("_keys", "_main", "_starts", "countries", "nodes", "number", "reading")

    def __init__(self, number: int, reading: Reading, schema: Schema) -> None:
        self.number, self.reading = number, reading
        self.nodes = [Node(self, r, r.type, r.mentions[0].start if r.mentions else 0) for r in reading.referents]
        self.countries: dict[str, float] = {}
        """The share of each country among the places that it names."""
        self._keys: list[str] = []
        self._main: list[str] = []
        self._starts: list[int] = []
        for claim in reading.claims:
            if claim.score >= _NEGLIGIBLE:
                for end in (claim.subject.referent, claim.object.referent):
                    if end is not None:
                        self.nodes[end].claimed = True
                if claim.source == READER and claim.score >= TRUSTED and (relation := schema.get(claim.relation)):
                    self._note(claim, relation)

    def index(self) -> None:
        """Call once every node has its key."""
        nodes = sorted(self.nodes, key=lambda node: node.start)
        self._keys = [node.key for node in nodes]
        if len(nodes) > NEIGHBOURS:
            self._starts = [node.start for node in nodes]
            nodes.sort(key=lambda node: -len(node.referent.mentions))
            self._main = [node.key for node in nodes[:_MAIN_SUBJECTS]]
        if self.reading.date:
            self._main.append(f"year {self.reading.date[:4]}")

    def around(self, node: Node) -> list[str]:
        first = max(min(bisect_left(self._starts, node.start) - NEIGHBOURS // 2, len(self._keys) - NEIGHBOURS), 0)
        return self._keys[first : first + NEIGHBOURS] + self._main

    def features(self) -> set[str]:
        return {*self._keys, *self._main, *(fact for node in self.nodes if node.statements for fact in node.facts())}

    def _note(self, claim: Claim, relation: Relation) -> None:
        if claim.wording.negated or claim.wording.hypothetical or claim.subject.referent is None:
            return
        subject, sure = self._node(claim.subject, claim.subject.referent), claim.score >= SURE
        if claim.object.referent is not None:
            other = self._node(claim.object, claim.object.referent)
            if other is not subject:
                subject.statements.append(Statement(relation, other, True, sure))
                other.statements.append(Statement(relation, subject, relation.symmetric, sure))
        elif claim.object.value:
            subject.statements.append(Statement(relation, claim.object.value, True, sure))

    def _node(self, argument: Argument, referent: int) -> Node:
        node = self.nodes[referent]
        if node.type not in PLACE_TYPES:
            node.sex += _PRONOUNS.get(argument.text.lower(), 0)
        return node


def correct_types(nodes: Sequence[Node]) -> None:
    """Give the usual type to a name that the reader mistyped where nothing is claimed of it."""
    uses = Counter([(node.referent.name, node.type) for node in nodes])
    usual = {name: kind for (name, kind), count in sorted(uses.items(), key=lambda use: use[1]) if count >= 4}
    for node in nodes:
        name = node.referent.name
        if not node.claimed and (kind := usual.get(name)) and uses[name, kind] >= 4 * uses[name, node.type]:
            node.type = node.type if {kind, node.type} <= PLACE_TYPES else kind


class Rarity(dict[str, float]):
    """For each feature, one over the share of documents that have it."""

    _UNSEEN_DOCUMENTS = 200
    """Added to a corpus, so that what the only two documents share still counts."""
    _AT_MOST = (("country ", 12.0), ("year ", 6.0), ("role ", 20.0), ("tie country ", 12.0), ("value title ", 40.0))
    """These kinds of feature are common in the world, however rare in a small corpus."""
    _TIE_TO_A_PERSON = 200.0
    """Few in the world are one person's kin or chief, however many documents are about that person."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._documents = len(pages) + self._UNSEEN_DOCUMENTS
        self._counts: Counter[str] = Counter()
        for page in pages:
            self._counts.update(page.features())

    def __missing__(self, feature: str) -> float:
        rarity = self._documents / max(self._counts[feature], 1)
        if feature.startswith("tie person "):
            rarity = max(rarity, self._TIE_TO_A_PERSON)
        self[feature] = min([rarity, *(most for kind, most in self._AT_MOST if feature.startswith(kind))])
        return self[feature]
