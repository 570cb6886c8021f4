"""Organisations: equal names first, within a country where many have that name; then short names and acronyms."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from factwell.linking.clusters import Cluster
from factwell.linking.gazetteer import UNITED_STATES, sites
from factwell.linking.homes import Homes
from factwell.linking.matching import CANDIDATES, Matcher, Offer, Shortlist, distinct
from factwell.linking.nodes import Node
from factwell.linking.organisation_names import TRADES, OrganisationName, parse
from factwell.linking.spelling import sound

# The support that each kind of match needs.
_GIVEN = 0.0
_LIKELY = 1.5
_POSSIBLE = 3.0
_DOUBTFUL = 5.0

_OUTPOSTS = ("embassy", "court", "senate")
"""Naming the country of one of these local bodies, as "US District Court" does, still doesn't say which."""

Names = dict[str, list[Node]]


@dataclass(slots=True)
class _Group:
    """The referents that have one name."""

    name: OrganisationName
    clusters: list[Cluster]
    size: int
    other_names: Counter[OrganisationName] = field(default_factory=Counter)


def name_organisations(nodes: list[Node]) -> dict[Node, OrganisationName]:
    """Give each its key, and return the name that it is linked by."""
    expansions = _expansions(nodes)
    names = {}
    for node in nodes:
        name, *others = map(parse, node.referent.names)
        for other in others:
            if (name.acronym and name.core in other.initials) or (other.country and other.core == name.core):
                name = other
        if len(name.words) > 1 and name.words[0] in expansions:
            name = name._replace(words=expansions[name.words[0]] + name.words[1:])
        names[node] = name
        node.country = name.country
        node.key = f"organisation {''.join(expansions.get(name.core, name.words))}"
    return names


def link_organisations(names: dict[Node, OrganisationName], homes: Homes, matcher: Matcher) -> None:
    by_core: Names = defaultdict(list)
    for node, name in names.items():
        by_core[name.core].append(node)
    groups = [group for nodes in by_core.values() for group in _groups(nodes, names, homes, matcher)]
    _join_short_names(groups, matcher)


def _expansions(nodes: list[Node]) -> dict[str, tuple[str, ...]]:
    """The acronyms to which several documents give one meaning, so that "UN Security Council" can be spelt out."""
    meanings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for node in nodes:
        name, *others = map(parse, node.referent.names)
        for other in others:
            if other.acronym and other.core in name.initials and not name.country:
                meanings[other.core][name.words] += 1
    usual = ((acronym, *counts.most_common(1)[0], counts.total()) for acronym, counts in meanings.items())
    return {acronym: words for acronym, words, count, total in usual if count >= max(2, 0.8 * total)}


def _groups(nodes: list[Node], names: dict[Node, OrganisationName], homes: Homes, matcher: Matcher) -> Iterator[_Group]:
    """Part the bearers of one name by country, if it is a name that countries share."""
    name = names[nodes[0]]._replace(country="")
    countries = {node.country for node in nodes} - {""}
    if name.reach == "local":
        for country, found in _by_country(nodes).items():
            if country and name.words[-1] not in _OUTPOSTS:
                yield _group(name._replace(country=country), found, matcher.namesakes(found))
            else:
                matcher.gather([Cluster([node]) for node in found], _DOUBTFUL)
        return
    if name.reach == "world" and len(countries) < 2:
        yield _group(name, nodes, matcher.namesakes(nodes))
        return
    homes.assign(nodes)
    for node in nodes:
        node.qualifier = node.country
    by_country = _by_country(nodes)
    homeless = [Cluster([node]) for node in by_country.pop("", ())]
    groups = [_group(name._replace(country=c), found, matcher.namesakes(found)) for c, found in by_country.items()]
    shortlist = Shortlist(sorted((group.clusters[0] for group in groups), key=len, reverse=True))
    choices = [matcher.choose(c, [Offer(o, _LIKELY, len(o)) for o in shortlist.near(c)]) for c in homeless]
    left = []
    for single, chosen in zip(homeless, choices, strict=True):
        if chosen and not chosen.current.forbids(single):
            chosen.current.join(single)
        else:
            left.append(single)
    matcher.gather(left, _POSSIBLE)
    yield from groups


def _by_country(nodes: list[Node]) -> Names:
    by_country: Names = defaultdict(list)
    for node in nodes:
        by_country[node.country].append(node)
    return by_country


def _group(name: OrganisationName, nodes: list[Node], clusters: list[Cluster]) -> _Group:
    group = _Group(name, clusters, len(nodes))
    for node in nodes:
        if len(node.referent.names) > 1 or node.statements:
            others = dict.fromkeys(map(parse, (*node.referent.names, *node.aliases())))
            group.other_names.update(other for other in others if other.core != name.core)
    return group


def _join_short_names(groups: list[_Group], matcher: Matcher) -> None:
    meanings: dict[str, list[tuple[_Group, float, float]]] = defaultdict(list)
    by_key = {group.name.key: group for group in groups if group.name.reach == "world" or group.name.country}
    groups = sorted(by_key.values(), key=lambda group: (-group.size, group.name.key))
    for group in groups:
        for key, needed, weight in _short_names(group, by_key):
            if len(meanings[key]) < 4 * CANDIDATES:
                meanings[key].append((group, needed, weight))
    spellings: dict[tuple[str, ...], list[_Group]] = defaultdict(list)
    for group in groups:
        if len(group.name.core) > 6 and group.name.reach == "world" and not group.name.acronym:
            alike = spellings[tuple(sorted(sound(w) if len(w) > 4 else w for w in group.name.words))]
            meanings[group.name.key] += [(other, _DOUBTFUL, other.size) for other in alike[:CANDIDATES]]
            alike.append(group)
    # Longer names first, so that a short one sees its meanings already joined. Acronyms go last.
    for group in sorted(groups, key=lambda group: (group.name.acronym, -len(group.name.words))):
        found = meanings.get(group.name.key, ())
        for cluster in dict.fromkeys(c.current for c in group.clusters) if found else ():
            offers = [Offer(c, needed, weight) for g, needed, weight in found for c in g.clusters[:2]]
            _settle(cluster.current, group, offers, matcher)


def _settle(cluster: Cluster, group: _Group, offers: list[Offer], matcher: Matcher) -> None:
    joined = len(cluster) > group.size
    offers = distinct(offers, cluster)
    rivals = len(offers) > 1 and offers[1].weight >= 0.15 * offers[0].weight
    if rivals and not joined and (group.name.acronym or len(cluster) <= offers[0].weight):
        matcher.distribute(cluster, offers)
    elif chosen := matcher.choose(cluster, offers, margin=0):
        chosen.join(cluster)


def _short_names(group: _Group, by_key: dict[str, _Group]) -> Iterator[tuple[str, float, float]]:
    """The keys of other names that may stand for this one, each with the support that it needs and its weight."""
    name = group.name
    for other, votes in group.other_names.items():
        if (short := by_key.get(other.key)) and (needed := _given_name(group, short, votes)) is not None:
            yield other.key, needed, (group.size + 4 * votes) * (3 if other.core in name.initials else 1)
    for initials in name.initials:
        if (short := by_key.get(initials)) and short.name.acronym:
            yield initials, (_DOUBTFUL, _POSSIBLE, _LIKELY)[min(len(initials), 4) - 2], group.size / 2
    words = name.words
    if name.reach != "world":
        if len(words) > 1 and words[-1] in ("corp", "department"):
            yield name._replace(words=words[:-1]).key, _GIVEN, group.size
        if len(words) > 1 and words[0] == "house":
            yield name._replace(words=words[1:]).key, _LIKELY, group.size
        return
    if len(words) > 1 and words[-1] in TRADES:
        yield "".join(words[:-1]), _LIKELY if words[-1] == "university" else _POSSIBLE, group.size
    if len(words) > 1 and words[0] == "university":
        yield "".join(words[1:]), _LIKELY, group.size
        # Oxford University is the University of Oxford, but America has both a Miami University and the other.
        town = sites(" ".join(words[1:]))
        needed = _DOUBTFUL if town and town[0].country == UNITED_STATES else _GIVEN
        yield "".join((*words[1:], words[0])), needed, group.size
    if len(words) > 2:
        for part in (words[1:], words[:-1]):
            if (short := by_key.get("".join(part))) and short.size <= 2 * group.size:
                yield short.name.key, _DOUBTFUL + 1, group.size / 2


def _given_name(group: _Group, short: _Group, votes: int) -> float | None:
    """What it takes to join two names that `votes` documents give to one body. None where it is likelier a slip."""
    name, other = group.name, short.name
    if other.acronym and other.core in name.initials:
        return _GIVEN if len(other.core) > 2 or votes > 1 else _LIKELY
    if 8 * votes < min(group.size, short.size):
        return None
    extra = set(name.words).difference(other.words)
    if len(extra) == len(set(name.words)) - len(set(other.words)) and not TRADES.issuperset(extra):
        # "BBC News" is called "BBC" once it has been named, but the name is its parent's.
        return None if short.size > 2 * group.size and name.words[0] == other.words[0] else _LIKELY
    return _GIVEN if votes > 1 or other.acronym or len(name.words) > len(other.words) else _LIKELY
