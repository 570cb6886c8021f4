"""Each entity's name, aliases and id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b

from factwell.facts import Entity
from factwell.linking import organisation_names, person_names
from factwell.linking.gazetteer import nouns_for
from factwell.linking.nodes import Node
from factwell.records import PLACE_TYPES, EntityType
from factwell.schema.names import fold, tidy
from factwell.schema.places import country_of

_SLUG_LENGTH = 48
_UNSAFE = re.compile(r"[^a-z0-9]+")
_SELDOM, _OFTEN = 0.1, 0.5
_DOMINANT = 3
"""An entity keeps the plain id while it has this many times the documents of any namesake."""
_KINDS: dict[EntityType, str] = {
    "PER": "",
    "ORG": "org",
    "CITY": "city",
    "STATE": "state",
    "COUNTRY": "",
    "LOC": "place",
}
_tidy = lru_cache(maxsize=1 << 16)(tidy)


def describe(groups: list[list[Node]]) -> list[Entity]:
    """One entity for each group of referents, with ids that are all different."""
    uses = [_uses(nodes) for nodes in groups]
    entities = list(map(_entity, groups, uses))
    namesakes: dict[str, list[int]] = defaultdict(list)
    for index, entity in enumerate(entities):
        namesakes[entity.id].append(index)
    taken = set(namesakes)
    for slug, indices in namesakes.items():
        if len(indices) == 1:
            continue
        indices.sort(key=lambda index: (not groups[index][0].common_name, -entities[index].documents))
        first, second = (entities[index] for index in indices[:2])
        dominant = first.documents >= _DOMINANT * second.documents or first.type == "COUNTRY" != second.type
        hints = {index: _hint(groups[index], entities[index]) for index in indices[dominant:]}
        repeats = Counter(hints.values())
        for index, hint in hints.items():
            own = f"{slug}-{hint}"
            if not hint or repeats[hint] > 1 or own in taken:
                own = _with_digest(slug, groups[index], taken)
            taken.add(own)
            entities[index] = replace(entities[index], id=own)
    return _without_stray_aliases(entities, uses)


def _entity(nodes: list[Node], uses: dict[str, int]) -> Entity:
    kind = _type(nodes)
    name = next((node.common_name for node in nodes if node.common_name and kind == "COUNTRY"), "")
    name = name or (next(iter(uses)) if len(uses) == 1 else _best_name(nodes, uses, kind))
    aliases = [other for other in uses if other != name]
    aliases.sort(key=lambda other: (-uses[other], other))
    slug = _slug(name)
    if kind == "ORG" and (country := _usual(n.qualifier for n in nodes)) and _needs_country(name):
        slug = f"{slug}-{_slug(country)}"
    if not slug or (kind == "PER" and "-" not in slug):
        slug = _with_digest(slug or kind.lower(), nodes, set()) if not slug or len(nodes) < _DOMINANT else slug
    return Entity(slug, name, kind, tuple(aliases), len({node.page.reading.fingerprint for node in nodes}))


def _needs_country(name: str) -> bool:
    parsed = organisation_names.parse(name)
    return not (parsed.country or parsed.acronym)


def _uses(nodes: list[Node]) -> dict[str, int]:
    uses: dict[str, int] = {}
    for node in nodes:
        for name in node.referent.names:
            name = _tidy(name) or name
            uses[name] = uses.get(name, 0) + 1
    return uses


def _type(nodes: list[Node]) -> EntityType:
    if len(nodes) == 1:
        return nodes[0].type
    votes = Counter(node.type for node in nodes)
    # LOC is the reader's word for a place of no known level.
    return max(sorted(votes), key=lambda kind: votes[kind] / (3 if kind == "LOC" else 1))


def _best_name(nodes: list[Node], uses: dict[str, int], kind: EntityType) -> str:
    """The most used of the names that are full, in the spelling most used."""
    if kind in PLACE_TYPES:
        uses = {name: count for name, count in uses.items() if uses.keys().isdisjoint(nouns_for(name))}
    if kind == "ORG":  # "Un" and "Nasa" are acronyms too, in another letter case
        acronyms = {name for name in uses if name.isupper() and organisation_names.parse(name).acronym}
        uses = {
            name: count for name, count in uses.items() if name.upper() not in acronyms or count >= uses[name.upper()]
        }
    forms: Counter[str] = Counter()
    for name, count in uses.items():
        forms[fold(name)] += count
    usual = max(sorted(uses), key=lambda name: forms[fold(name)])
    fullest = {node.referent.name for node in nodes}

    def merit(name: str) -> tuple[object, ...]:
        common = forms[fold(name)]
        fullness = _fullness(name, kind, usual, common / forms[fold(usual)], common > 1)
        return fullness, not _shouts(name, kind), common, not name.isupper(), uses[name], name in fullest, -len(name)

    return max(sorted(uses), key=merit)


def _shouts(name: str, kind: EntityType) -> bool:
    return name.isupper() and not (kind == "ORG" and organisation_names.parse(name).acronym)


def _fullness(name: str, kind: EntityType, usual: str, share: float, repeated: bool) -> int:
    """`share` is how often it is used beside the usual name: a long name that few use may be the reader's slip."""
    if kind == "PER":
        return person_names.parse(name).full
    if kind in PLACE_TYPES:
        return len(fold(name)) > 3
    parsed, common = organisation_names.parse(name), organisation_names.parse(usual)
    if parsed.acronym:
        return 1
    if parsed.core == common.core and parsed.reach != "world":
        spelt_out = parsed.words[-1] != "party" or "party" in fold(name)
        return 2 + 2 * spelt_out + bool(parsed.country and (repeated or share >= _SELDOM))
    if share >= (_SELDOM if common.core in parsed.initials or parsed.core == common.core else _OFTEN):
        return 5 if parsed.reach == "world" or parsed.country else 2
    return 0


def _without_stray_aliases(entities: list[Entity], uses: list[dict[str, int]]) -> list[Entity]:
    """Drop another entity's name where a reader's slip gave it to this one, so that looking it up finds one."""
    most: dict[str, int] = {}
    for counts in uses:
        for name, count in counts.items():
            most[name] = max(most.get(name, 0), count)

    def belongs(alias: str, entity: Entity, count: int) -> bool:
        if entity.type == "COUNTRY" and (country := country_of(alias)):
            return country == entity.name
        return most[alias] < 2 * count or _shortens(alias, entity)

    return [
        replace(entity, aliases=tuple(alias for alias in entity.aliases if belongs(alias, entity, counts[alias])))
        if entity.aliases
        else entity
        for entity, counts in zip(entities, uses, strict=True)
    ]


def _shortens(alias: str, entity: Entity) -> bool:
    """Such an alias, as Clinton or Senate, is rightly shared with others."""
    if entity.type == "ORG":
        short, name = organisation_names.parse(alias), organisation_names.parse(entity.name)
        if short.core == name.core or short.core in name.initials:
            return True
    return entity.type != "COUNTRY" and set(fold(alias).split()) <= set(fold(entity.name).split())


def _hint(nodes: list[Node], entity: Entity) -> str:
    """A word that tells it from a namesake, as Texas does Paris."""
    if entity.type in ("CITY", "LOC") and (region := _usual(node.qualifier for node in nodes)):
        return _slug(region)
    return _KINDS[entity.type]


def _usual(words: Iterable[str]) -> str:
    given = [word for word in words if word]
    return Counter(given).most_common(1)[0][0] if given else ""


def _slug(name: str) -> str:
    slug = _UNSAFE.sub("-", fold(name)).strip("-")
    return slug if len(slug) <= _SLUG_LENGTH else slug[: _SLUG_LENGTH + 1].rpartition("-")[0] or slug[:_SLUG_LENGTH]


def _with_digest(slug: str, nodes: list[Node], taken: set[str]) -> str:
    """The digest is that of its earliest mention, which later documents leave as it is."""
    earliest = min((n.page.reading.date or "9", n.page.reading.fingerprint, n.start, n.referent.name) for n in nodes)
    digest = blake2b(repr(earliest).encode(), digest_size=8).hexdigest()
    own = f"{slug}-{digest[:4]}"
    while own in taken:
        digest = blake2b(digest.encode(), digest_size=8).hexdigest()
        own = f"{slug}-{digest[:6]}"
    return own
