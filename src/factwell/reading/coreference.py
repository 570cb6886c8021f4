"""Gather a document's names into referents, and say which of them each pronoun or description means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from factwell.reading.antecedents import Anaphor, antecedent_pairs, plain_words
from factwell.reading.decoding import Proposal
from factwell.reading.mentions import Found
from factwell.reading.network import Network
from factwell.reading.pieces import Floats
from factwell.reading.pronouns import Choices, agree
from factwell.reading.spellings import Words, resemble, two_people
from factwell.records import ENTITY_TYPES, PLACE_TYPES, EntityType, Referent
from factwell.schema import places

LEAST_LINK_SCORE = 0.8

Stated = dict[frozenset[Words], bool]

_COUNTRY = ENTITY_TYPES.index("COUNTRY")
_LEAST_STATED_SCORE = 0.4
_MOST_SPELLINGS = 24
_LIKELY_NAME_SCORE, _SURE_NAME_SCORE = 0.6, 0.8


@dataclass(slots=True, eq=False)
class _Group:
    types: Floats
    members: list[int] = field(default_factory=list)
    spellings: list[tuple[str, ...]] = field(default_factory=list)
    country: str | None = None

    @property
    def type(self) -> EntityType:
        return "COUNTRY" if self.country else ENTITY_TYPES[int(self.types.argmax())]


def resolve(
    network: Network, mentions: Sequence[Found], vectors: Floats, proposals: Sequence[Proposal]
) -> tuple[list[Referent], list[Choices]]:
    """Give the referents, and for each mention those that it may mean.

    Names that a fact relates are two things, however alike: Tarn Canada is a subsidiary of Tarn.
    """
    anaphors = [Anaphor(plain_words(m.text), m.sentence, m.types is not None) for m in mentions]
    pairs, features = antecedent_pairs(anaphors)
    weights = np.exp(np.minimum(network.corefer(vectors, pairs, features), 60).astype(np.float64))
    chances = weights / (1 + np.bincount(pairs[:, 0], weights)[pairs[:, 0]])
    antecedents: defaultdict[int, Choices] = defaultdict(list)
    likely = chances > 1e-4
    for (mention, name), chance in zip(pairs[likely].tolist(), chances[likely].tolist(), strict=True):
        antecedents[mention].append((name, chance))

    words = {m.span: anaphor.words for m, anaphor in zip(mentions, anaphors, strict=True) if anaphor.is_name}
    # For two spellings, whether the text gives one as an alias of the other, or else relates them.
    stated = {
        frozenset((words[each.subject], words[each.object])): each.relation.value == "name"
        for each in sorted(proposals, key=lambda each: each.score)
        if each.score >= _LEAST_STATED_SCORE and each.subject in words and each.object in words
    }
    groups = _group_names(mentions, anaphors, antecedents, stated)
    owners = {member: number for number, group in enumerate(groups) for member in group.members}
    meanings = [
        [(owners[index], 1.0)] if index in owners else _pool([(owners[name], p) for name, p in antecedents[index]])
        for index in range(len(mentions))
    ]
    referents = [_referent(group, mentions) for group in groups]
    return referents, agree([mention.text for mention in mentions], meanings, referents)


def _pool(choices: Choices) -> Choices:
    totals: defaultdict[int, float] = defaultdict(float)
    for index, chance in choices:
        totals[index] += chance
    return sorted(totals.items(), key=lambda choice: -choice[1])


def _group_names(
    mentions: Sequence[Found],
    anaphors: Sequence[Anaphor],
    antecedents: dict[int, Choices],
    stated: Stated,
) -> list[_Group]:
    spelled_alike: dict[tuple[str, ...], _Group] = {}
    for index, (mention, anaphor) in enumerate(zip(mentions, anaphors, strict=True)):
        if mention.types is not None:
            group = spelled_alike.setdefault(anaphor.words, _Group(np.zeros_like(mention.types), [], [anaphor.words]))
            group.members.append(index)
            group.types += mention.types
    groups: list[_Group] = []
    owners: dict[int, int] = {}
    countries: dict[str, int] = {}
    for group in spelled_alike.values():
        first = group.members[0]
        if group.types[_COUNTRY] > 0.15 * group.types.sum():
            group.country = places.country_of(mentions[first].text)
        choices = _pool([(owners[name], chance) for name, chance in antecedents[first]])
        fitting = (n for n, chance in choices if chance >= LEAST_LINK_SCORE and _may_join(group, groups[n], stated))
        number = countries[group.country] if group.country in countries else next(fitting, len(groups))
        owners.update(dict.fromkeys(group.members, number))
        if group.country:
            countries[group.country] = number
        if number == len(groups):
            groups.append(group)
        else:
            owner = groups[number]
            owner.types += group.types
            owner.members += group.members
            owner.spellings += group.spellings
            owner.country = owner.country or group.country
    return groups


def _may_join(new: _Group, old: _Group, stated: Stated) -> bool:
    """The network's choice stands only where the types, and the spellings or the wording, allow it."""
    if len(old.spellings) >= _MOST_SPELLINGS or (new.country and old.country) or not _types_agree(new, old):
        return False
    words = new.spellings[0]
    if said := [stated[pair] for other in old.spellings if (pair := frozenset((words, other))) in stated]:
        return all(said)
    if old.type == "PER" and any(two_people(words, other) for other in old.spellings):
        return False
    # "Maverick" resembles both Maverick Films and Maverick Records, and mustn't join them.
    fuller = [other for other in old.spellings if len(other) > 1] if len(words) > 1 else []
    shares_surname = old.type == "PER" and any(words[-1] == other[-1] for other in old.spellings)
    return shares_surname or any(resemble(words, other) for other in fuller or old.spellings)


def _types_agree(new: _Group, old: _Group) -> bool:
    if new.country or old.country:
        return new.type == old.type
    if new.type in PLACE_TYPES and old.type in PLACE_TYPES:
        return {new.type, old.type} != {"CITY", "STATE"}
    # A lone word is often mistyped where it first appears, in a headline.
    short, long = sorted((new, old), key=lambda group: max(map(len, group.spellings)))
    return bool(short.types[ENTITY_TYPES.index(long.type)] > 0.15 * short.types.sum())


def _referent(group: _Group, mentions: Sequence[Found]) -> Referent:
    members = [mentions[index] for index in sorted(group.members)]
    certainty: dict[str, float] = {}
    for mention in members:
        name = " ".join(re.sub(r"-[\r\n]+\s*", "-", mention.text).split())
        certainty[name] = max(certainty.get(name, 0.0), mention.score)
    likely = min(_LIKELY_NAME_SCORE, max(certainty.values()))
    first = plain_words(next((name for name in certainty if not name.isupper()), members[0].text))

    def fullness(name: str) -> tuple[int, ...]:
        words = name.split()
        return (
            not (group.country and places.is_demonym(name)),
            certainty[name] >= likely,
            # A nickname or a former name is no fuller than the name that the text starts with.
            group.type in PLACE_TYPES or resemble(plain_words(name), first),
            not words[-1].islower(),
            # A doubtful span may have swallowed the words beside a name.
            len(words) > 1 and certainty[name] >= _SURE_NAME_SCORE,
            len(words),
            not name.isupper(),
            len(name),
        )

    names = tuple(sorted(certainty, key=fullness, reverse=True))
    return Referent(group.type, names, tuple(mention.span for mention in members))
