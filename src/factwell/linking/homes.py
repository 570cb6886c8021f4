"""Which country's "Senate" or "Labour Party" a document means."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from factwell.linking.nodes import Node, Page

_WITHIN = dict.fromkeys(("England", "Scotland", "Wales", "Northern Ireland"), "United Kingdom")
_JUST_BEFORE = 4
"""Characters between a country and the body that it owns: "Iran's foreign ministry"."""
_CLEAR = 0.75
_LEAD = 1.25
_UNNAMED = 0.1


def sovereign(country: str) -> str:
    return _WITHIN.get(country, country)


def settle_people(nodes: Iterable[Node]) -> None:
    """Give each person the country that most documents tie them to, so that naming them suggests it."""
    for cluster in dict.fromkeys(node.cluster for node in nodes):
        tied = Counter(
            sovereign(s.other.country)
            for node in cluster.nodes
            for s in node.statements
            if isinstance(s.other, Node) and s.other.type != "PER" and s.other.country
        )
        for country, _ in tied.most_common(1):
            for node in cluster.nodes:
                node.country = country


class Homes:
    """Weighs the countries that a document is about by how often the corpus gives each a body of that name."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self._shares: dict[Page, dict[str, float]] = {}
        self._ends: dict[Page, dict[int, str]] = {}
        self._documents: dict[str, float] = defaultdict(float)
        for page in pages:
            self._shares[page] = country_shares(node for node in page.nodes if node.type != "ORG")
            for country, share in self._shares[page].items():
                self._documents[country] += share

    def assign(self, nodes: list[Node]) -> None:
        """Set `country` where it is missing and can be told. The nodes all have one name, but for its country."""
        for node in nodes:
            node.country = node.country or self._stated(node)
        known: Counter[str] = Counter()
        for node in nodes:
            shares = self._shares[node.page]
            if country := node.country or next((c for c, share in shares.items() if share >= _CLEAR), ""):
                known[country] += 1
        for node in nodes:
            node.country = node.country or self._likeliest(node, known)

    def _likeliest(self, node: Node, known: Counter[str]) -> str:
        shares = dict(self._shares[node.page])
        for statement in node.statements:
            if isinstance(member := statement.other, Node) and member.type == "PER" and member.country:
                shares[member.country] = shares.get(member.country, 0) + 1
        # A report from abroad may not name the one country that has such a body.
        usual, count = next(iter(known.most_common(1)), ("", 0))
        if count >= max(_CLEAR * known.total(), 5):
            shares.setdefault(usual, _UNNAMED)
        odds = sorted(
            (share * (known[country] + 0.2) / (self._documents[country] + 20) ** 0.5, country)
            for country, share in shares.items()
        )
        return odds[-1][1] if odds and (len(odds) == 1 or odds[-1][0] >= _LEAD * odds[-2][0]) else ""

    def _stated(self, node: Node) -> str:
        for statement in node.statements:
            place = statement.other
            if statement.outgoing and isinstance(place, Node) and place.type not in ("PER", "ORG") and place.country:
                return sovereign(place.country)
        if node.page not in self._ends:
            countries = (other for other in node.page.nodes if other.type == "COUNTRY" and other.country)
            self._ends[node.page] = {end: c.country for c in countries for _, end in c.referent.mentions}
        ends = self._ends[node.page]
        before = (start - gap for start, _ in node.referent.mentions for gap in range(1, _JUST_BEFORE) if gap != 2)
        return sovereign(next((ends[offset] for offset in before if offset in ends), ""))


def country_shares(nodes: Iterable[Node]) -> dict[str, float]:
    votes: dict[str, float] = {}
    for node in nodes:
        if node.country:
            country = sovereign(node.country)
            votes[country] = votes.get(country, 0) + max(len(node.referent.mentions), 1) ** 0.5
    total = sum(votes.values())
    return {country: vote / total for country, vote in votes.items()}
