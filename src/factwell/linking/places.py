"""Places: countries by any name or demonym, and towns and states by their name and what they lie in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from factwell.linking.gazetteer import UNITED_STATES, Site, nouns_for, place_key, shortened_state, sites
from factwell.linking.homes import country_shares, sovereign
from factwell.linking.nodes import Node, Page
from factwell.records import PLACE_TYPES
from factwell.schema.names import fold
from factwell.schema.places import country_of, is_demonym

_IN_NAMED_COUNTRY = 8
_IN_NAMED_STATE = 8
"""How many times its population a place counts for, in a document that names what it lies in."""
_OF_THAT_LEVEL = 100
_UNLISTED_TOWN = 5_000
_LEAD = 2


class _Region(NamedTuple):
    country: str
    state: str = ""


def name_places(pages: Sequence[Page]) -> list[list[Node]]:
    """Give each place its key, and return those of each key."""
    names: dict[str, list[tuple[Node, _Region | None]]] = defaultdict(list)
    regions: dict[Page, Counter[str]] = {}
    groups: dict[str, list[Node]] = defaultdict(list)
    for page in pages:
        places = [node for node in page.nodes if node.type in PLACE_TYPES]
        containers = _containers(page, places)
        regions[page] = _regions(places)
        for node in places:
            key, region = _written(node, containers.get(node))
            if country := _country(node, region, places):
                node.type, node.country, node.common_name, node.key = "COUNTRY", country, country, f"country {country}"
                groups[node.key].append(node)
            else:
                names[key].append((node, region))
    for key in [key for key in names if not sites(key)]:
        if noun := next((noun for noun in nouns_for(key) if noun in names), None):
            names[noun] += names.pop(key)
    for key, bearers in names.items():
        _locate(key, bearers, regions)
        for node, _ in bearers:
            groups[node.key].append(node)
    for page in pages:
        page.countries = country_shares(node for node in page.nodes if node.type in PLACE_TYPES)
    return list(groups.values())


def _containers(page: Page, places: list[Node]) -> dict[Node, str]:
    """For the Dayton of "Dayton, Ohio", Ohio. Later stages never see the text, so the comma is a gap of two."""
    wider = {m.start: (node, m) for node in places if node.type in ("STATE", "COUNTRY") for m in node.referent.mentions}
    for sentence in page.reading.sentences if wider else ():
        wider.pop(sentence.start, None)
    containers = {}
    for node in places if wider else ():
        for _, end in node.referent.mentions:
            if (found := wider.get(end + 2)) and found[0].type != node.type:
                names, (start, stop) = found[0].referent.names, found[1]
                containers[node] = next((name for name in names if len(name) == stop - start), names[0])
                break
    return containers


def _regions(places: list[Node]) -> Counter[str]:
    """The countries and states that a document names, itself or by a large city."""
    return Counter([region for node in places for region in _suggested(node.referent.name, node.type == "CITY")])


@lru_cache(maxsize=1 << 16)
def _suggested(name: str, city: bool) -> tuple[str, ...]:
    if country := _country_of(name):
        return (sovereign(country),)
    known = sites(place_key(name))
    if not known or any(s.country != known[0].country and 4 * s.population > known[0].population for s in known):
        return ()
    return (known[0].country,) if city else (known[0].country, *(s.key for s in known if s.level == "STATE"))


_country_of = lru_cache(maxsize=1 << 16)(country_of)


def _written(node: Node, container: str | None) -> tuple[str, _Region | None]:
    """Its name's key, and the region that the text puts after it."""
    name, _, after = node.referent.name.partition(",")
    key = place_key(name) or node.referent.name
    if not sites(key):
        # "Californian" is longer than "California", but the gazetteer knows the second.
        others = (place_key(other) for other in node.referent.names[1:])
        key = next((other for other in others if len(other) > 3 and other[:4] == key[:4] and sites(other)), key)
    if after and (region := _region(after.partition(",")[0].strip(), key)):
        return key, region
    if after and not sites(key):
        return place_key(node.referent.name), None
    return key, _region(container, key) if container else None


@lru_cache(maxsize=1 << 14)
def _region(name: str, town: str) -> _Region | None:
    """None where it more likely starts a new phrase, as in "In Baghdad, US forces"."""
    known = sites(town)
    states = [site for site in sites(place_key(name)) if site.level == "STATE"]
    country = _country_of(name)
    if country and (not states or any(site.country == country for site in known)):
        country = sovereign(country)
        if is_demonym(name) or name.isupper():
            return _Region(country) if known and known[0].country == country else None
        return _Region(country) if not known or any(site.country == country for site in known) else None
    if states:
        state = next((s for s in states if any(site.country == s.country for site in known)), states[0])
        american = next((s for s in states if s.country == UNITED_STATES), None)
        return _Region(UNITED_STATES, american.key) if american else _Region(state.country)
    return _Region(UNITED_STATES, short) if (short := shortened_state(name)) else None


def _country(node: Node, region: _Region | None, places: list[Node]) -> str | None:
    names = node.referent.names if node.type == "COUNTRY" else node.referent.names[:1]
    country = next(filter(None, map(_country_of, names)), None)
    if (
        not country
        or (region and region.state)
        or (node.type != "COUNTRY" and is_demonym(names[0]) and sites(fold(names[0])))
    ):
        return None
    state = place_key(names[0])
    if len(state) == 2 or not any(site.level == "STATE" and site.country == UNITED_STATES for site in sites(state)):
        return country
    # Georgia: the towns named with it decide, and failing those the reader.
    towns = [known[0] for other in places[:200] if (known := sites(place_key(other.referent.name)))]
    lead = sum(town.country == country for town in towns) - sum(town.state == state for town in towns)
    return country if lead > 0 or (lead == 0 and node.type == "COUNTRY") else None


def _locate(key: str, bearers: list[tuple[Node, _Region | None]], regions: dict[Page, Counter[str]]) -> None:
    """Decide which place of this name each referent is."""
    as_state = sum(node.type == "STATE" for node, _ in bearers) / len(bearers)
    as_town = any(node.type == "CITY" for node, _ in bearers)
    # Other names count only at their own level: Casablanca is a "White House", and Louisiana "LA".
    known = [site for site in sites(key) if site.key == key or (as_town if site.level == "CITY" else as_state > 0.5)]
    stated = Counter(region for _, region in bearers if region)
    if known or 4 * stated.total() >= len(bearers):
        for wider, count in stated.items():
            if not any(_lies_in(site, wider) for site in known):
                known.append(Site(key, "CITY", *wider, _UNLISTED_TOWN * count))
    chosen = [_site(node, region, known, regions[node.page], as_state) for node, region in bearers]
    usual = _usual(chosen) if None in chosen else None
    for (node, _), own in zip(bearers, chosen, strict=True):
        if site := own or usual:
            node.key = f"place {site.key}/{site.level}/{site.state}/{site.country}"
            node.country, node.qualifier = site.country, site.state or site.country
            node.type = site.level if node.type == "COUNTRY" else node.type
        else:
            node.key = f"place {key}"


def _usual(chosen: list[Site | None]) -> Site | None:
    """For those that can't be told: the place that the corpus mostly means by the name."""
    counts = Counter(filter(None, chosen))
    return next((site for site, count in counts.most_common(1) if count >= 0.7 * counts.total()), None)


def _lies_in(site: Site, region: _Region) -> bool:
    return site.country == region.country and region.state in ("", site.state)


def _site(node: Node, region: _Region | None, known: list[Site], named: Counter[str], as_state: float) -> Site | None:
    if region and (inside := [site for site in known if _lies_in(site, region)]):
        known = inside
    if len(known) < 2:
        return known[0] if known else None
    # A capital shares its name with its province, and one STATE among many CITY is the reader's slip.
    level = "STATE" if as_state > 0.85 or (node.type != "CITY" and as_state >= 0.15) else "CITY"
    own = _suggested(node.referent.name, node.type == "CITY")
    odds = []
    for site in known:
        in_country, in_state = (named[region] > (region in own) for region in (site.country, site.state))
        weight = _IN_NAMED_COUNTRY**in_country * _IN_NAMED_STATE**in_state * _OF_THAT_LEVEL ** (site.level == level)
        odds.append((weight * site.population, site))
    odds.sort(reverse=True)
    return odds[0][1] if odds[0][0] >= _LEAD * odds[1][0] else None
