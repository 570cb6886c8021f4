"""People: equal full names first, then variants of them, and last bare names, which never join two people."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log

from factwell.linking.clusters import Cluster
from factwell.linking.matching import CANDIDATES, Matcher, Offer, Shortlist, distinct
from factwell.linking.nodes import Node
from factwell.linking.person_names import (
    Match,
    PersonName,
    contradict,
    fits,
    formal_names,
    is_first_name,
    match,
    parse,
    sex,
)
from factwell.linking.spelling import sound

# The support that each kind of match needs.
_VARIANT = {
    Match.MIDDLE_NAMES: 2.0,
    Match.SPELLING: 4.5,
    Match.BOTH_SPELLINGS: 9.0,
    Match.GENERATION: 4.0,
    Match.PART: 5.0,
}
_RARE_SURNAME = 2.0
"""Taken off where the corpus has few people of that surname."""
_FIRST_OF_A_LINE = 2.0
_ALIAS = 2.0
_SURNAME = 4.0
_FIRST_NAME = 8.0
_SINGLE_NAME = 6.0
_OTHER_TITLE = 2.0

Names = dict[PersonName, list[Node]]


def name_people(nodes: list[Node]) -> Names:
    """Give each its key, and group them by the name that each is best known by."""
    uses = Counter(parse(node.referent.name) for node in nodes)
    groups: Names = defaultdict(list)
    for node in nodes:
        names = [parse(name) for name in node.referent.names]
        name = next((name for name in names if name.full), names[0])
        # The longest span isn't always the name, and a birth name isn't the one in use.
        for other in names[1:]:
            usual = other.full and uses[other] > uses[name] and not _shortens(other, name)
            if usual and (match(other, name) or other in map(parse, node.aliases())):
                name = other
        node.sex += sum(map(sex, node.referent.names))
        node.key = f"person {name.words[0]} {name.words[-1]}"
        groups[name].append(node)
    return groups


def link_people(groups: Names, matcher: Matcher) -> None:
    full = {name: nodes for name, nodes in groups.items() if name.full}
    clusters = {name: _namesakes(name, nodes, matcher) for name, nodes in full.items()}
    _join_variants(clusters, matcher)
    _join_aliases(full, matcher)
    _attach_bare_names({name: nodes for name, nodes in groups.items() if not name.full}, full, matcher)


def _namesakes(name: PersonName, nodes: list[Node], matcher: Matcher) -> list[Cluster]:
    if name.first_of_a_line:
        return matcher.gather([Cluster([node]) for node in nodes], _FIRST_OF_A_LINE)
    return matcher.namesakes(nodes)


def _shortens(short: PersonName, name: PersonName) -> bool:
    return match(short, name) in (Match.MIDDLE_NAMES, Match.GENERATION) or contradict(short, name)


def _handles(name: PersonName) -> list[str]:
    """Names that share none of these are never compared."""
    first, *_, last = (name.words[0], *name.words)
    handles = [f"{sound(given)} {sound(last)}" for given in formal_names(first)]
    if len(name.words) > 2:
        handles += (f"{sound(first)} {sound(name.words[1])}", f"{sound(name.words[-2])} {sound(last)}")
    if len(last) > 6:
        handles.append(f"{first} {last[:3]}")
    return list(dict.fromkeys([*handles, "".join(name.words)]))


def _join_variants(clusters: dict[PersonName, list[Cluster]], matcher: Matcher) -> None:
    """Fuller names go first, so that a shorter one sees every rival that it may stand for."""
    families = Counter(last for _, last in {(name.words[0], name.words[-1]) for name in clusters})
    seen: dict[str, list[tuple[PersonName, Cluster]]] = defaultdict(list)
    borne: dict[Cluster, list[PersonName]] = {}
    order = sorted(clusters, key=lambda n: (-len(n.words), not n.generation, -len(clusters[n][0]), n))
    for name in order:
        handles = _handles(name)
        ease = _RARE_SURNAME * (families[name.words[-1]] <= 3 and len(clusters[name]) == 1)
        variants = [
            (other, _VARIANT[kind] - ease)
            for handle in handles
            for variant, other in seen[handle]
            if variant != name and (kind := match(name, variant)) and not _of_one_family(clusters[name][0], other)
        ]
        for cluster in clusters[name]:
            borne[cluster] = [name]
            offers = distinct((Offer(other, needed, len(other.current)) for other, needed in variants), cluster)
            left = _settle(cluster, [o for o in offers if _agree([name], borne[o.cluster])], borne, matcher)
            for handle in handles if left else ():
                if left and len(seen[handle]) < 4 * CANDIDATES:
                    seen[handle].append((name, left))


def _of_one_family(one: Cluster, other: Cluster) -> bool:
    """A document that tells of relatives and names both in full means two people: sons take their fathers' names."""
    other = other.current
    return bool(one.kin and other.kin and {node.page for node in one.kin} & {node.page for node in other.kin})


def _settle(
    cluster: Cluster, offers: list[Offer], borne: dict[Cluster, list[PersonName]], matcher: Matcher
) -> Cluster | None:
    """Join a cluster to what it stands for. Returns what still bears its name."""
    names = borne[cluster]
    if len(offers) > 1 and 10 * offers[1].weight > len(cluster) and len(cluster) < 2 * offers[0].weight + 2:
        if left := matcher.distribute(cluster, offers):
            borne[left] = names
        return left
    while chosen := matcher.choose(cluster, offers, margin=0):
        names = (names + borne[chosen])[: 4 * CANDIDATES]
        cluster = cluster.join(chosen)
        borne[cluster] = names
        offers = [o for o in offers if o.cluster is not chosen and o.needed > 0 and _agree(names, borne[o.cluster])]
    return cluster


def _agree(ours: list[PersonName], theirs: list[PersonName]) -> bool:
    return not any(contradict(one, other) for one in ours for other in theirs)


def _other_names(groups: Names) -> Iterator[tuple[Node, PersonName, PersonName, bool]]:
    """Each node with its name, another that its document gives it, and whether a claim says so."""
    for name, nodes in groups.items():
        for node in nodes:
            if len(node.referent.names) == 1 and not node.statements:
                continue
            claimed = [parse(alias) for alias in node.aliases()]
            for other in dict.fromkeys([*claimed, *map(parse, node.referent.names)]):
                if other != name:
                    yield node, name, other, other in claimed


def _join_aliases(full: Names, matcher: Matcher) -> None:
    """Names with nothing in common, which documents give to one person."""
    # A name that a document gives to two people, as to a gang, is neither's.
    given = Counter((node.page, other) for node, _, other, claimed in _other_names(full) if claimed)
    taken = {key for key, count in given.items() if count > 1}
    votes: dict[tuple[Cluster, PersonName], list[bool]] = defaultdict(list)
    for node, name, other, claimed in _other_names(full):
        if other in full and not _shortens(other, name) and (node.page, other) not in taken:
            votes[node.cluster, other].append(claimed)
    for (cluster, alias), claims in votes.items():
        cluster = cluster.current
        bearers = distinct((Offer(node.cluster, 0, len(node.cluster)) for node in full[alias][:CANDIDATES]), cluster)
        # A reader's slip in one document must not join two people whom many name.
        enough = [
            bearer
            for bearer in bearers
            if (10 * len(claims) if any(claims) else 4 * (len(claims) - 1)) >= bearer.weight
        ]
        needed = 0.0 if any(claims) and len(bearers) == 1 else _ALIAS if any(claims) else 2 * _ALIAS
        if chosen := matcher.choose(cluster, [offer._replace(needed=needed) for offer in enough]):
            chosen.join(cluster)


def _bearers(words: set[str], full: Names) -> dict[str, dict[Cluster, tuple[PersonName, float]]]:
    """For each of these words, the people whom it may stand for: their name, and the support that it takes."""
    bearers: dict[str, dict[Cluster, tuple[PersonName, float]]] = defaultdict(dict)
    for node, name, other, claimed in _other_names(full):
        if not other.full and (word := other.words[-1]) in words and word != name.words[0]:
            bearers[word][node.cluster] = name, _ALIAS if claimed else _SURNAME
    for name, nodes in full.items():
        for word, needed in ((name.words[0], _FIRST_NAME), (name.words[-1], _SURNAME)):
            for node in nodes if word in words else ():
                bearers[word].setdefault(node.cluster, (name, needed))
    return bearers


def _attach_bare_names(bare: Names, full: Names, matcher: Matcher) -> None:
    bearers = _bearers({name.words[-1] for name in bare}, full)
    shortlists = {word: Shortlist(sorted(found, key=len, reverse=True)) for word, found in bearers.items()}
    singles = {name: [Cluster([node]) for node in nodes] for name, nodes in bare.items()}
    choices: dict[Cluster, Cluster] = {}
    for name, clusters in singles.items():
        word = name.words[-1]
        for single in clusters if word in shortlists else ():
            offers = [
                _bare_offer(single, word, other, bearers[word][other][1])
                for other in shortlists[word].near(single)
                if fits(name, bearers[word][other][0])
            ]
            if chosen := matcher.choose(single, offers):
                choices[single] = chosen
    # All choose before any joins, so that no weak match rests on another.
    for single, chosen in choices.items():
        if not chosen.current.forbids(single):
            chosen.current.join(single)
    for clusters in singles.values():
        matcher.gather([single for single in clusters if single not in choices], _SINGLE_NAME)


def _bare_offer(single: Cluster, word: str, other: Cluster, needed: float) -> Offer:
    """A surname alone is used of the well known, and of someone whom the same document names in full."""
    node = single.nodes[0]
    ours, theirs = single.titles(), other.titles()
    if needed == _FIRST_NAME:
        return Offer(other, needed - 2 * bool(ours & theirs), 1)
    # Relatives go by their first names, and a wife by "Mrs".
    if (single.kin and is_first_name(word)) or (single.sex < 0 <= other.sex):
        return Offer(other, _FIRST_NAME, 1)
    if node.page.number in other.documents and not single.kin:
        return Offer(other, 0, 20 * len(other))
    if ours and not ours & theirs:
        needed += _OTHER_TITLE
    return Offer(other, needed - min(log(len(other)), 3), len(other))
