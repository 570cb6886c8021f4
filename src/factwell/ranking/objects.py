"""The spellings of an object, and the ways in which a text can name it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from factwell.ranking import professions
from factwell.ranking.names import name_key, split_qualifier, words_of
from factwell.ranking.professions import Phrase
from factwell.schema import places

_REGION_TAG = re.compile(r"(?<=[a-z])-[A-Z]{2}$")
"""Freebase has `Actor-GB` for `Actor`."""
_AGENT_ENDING = re.compile(r"(?<=\w{4})(ician|ist|ian|er|or|ant)$")
_ENDINGS = ("s", "ed", "ing", "ion", "ions", "y", "e", "es", "ics", "ical", "al", "ism")


@dataclass(frozen=True, slots=True)
class Terms:
    exact: frozenset[Phrase]
    """Its names: `actress` for an actor, `Danish` for Denmark."""
    loose: frozenset[Phrase]
    """Those, with its head noun, words of the same stem, and titles that imply it."""


def object_key(name: str) -> str:
    """Equal for the spellings of one object: `Actor` and `Actor-GB`; `USA` and `United States`."""
    plain = _plain(name)
    return name_key(places.country_of(plain.removesuffix(" people").removesuffix(" (country)")) or plain)


def concept_key(name: str) -> str:
    """Equal for synonyms too: `Actor` and `actress`, `Pilot` and `aviator`."""
    key = object_key(name)
    others = professions.synonyms(words := tuple(words_of(key)))
    return " ".join(min(others)) if others != {words} else key


def terms_of(name: str) -> Terms:
    plain = split_qualifier(_plain(name))[0]
    if country := places.country(plain):
        spellings = (country.name, *country.other_names, *country.demonyms)
        # In lower case, "US" can't be told from the pronoun.
        exact = frozenset(tuple(words_of(spelling)) for spelling in spellings if len(spelling) > 2)
        return Terms(exact, exact)
    words = tuple(words_of(plain))
    if not words:
        return Terms(frozenset(), frozenset())
    exact = professions.synonyms(words)
    stem = _AGENT_ENDING.sub("", words[-1])
    related = {(stem + ending,) for ending in _ENDINGS} | {(words[-1] + "s",)} | professions.synonyms(words[-1:])
    return Terms(exact, exact | related | professions.narrower(words))


def _plain(name: str) -> str:
    return _REGION_TAG.sub("", name.replace("_", " ").strip())


class PhraseFinder:
    """Finds several sets of phrases in one pass over a text."""

    def __init__(self, phrases: Sequence[frozenset[Phrase]]) -> None:
        self._starting: dict[str, list[tuple[Phrase, int]]] = defaultdict(list)
        for number, members in enumerate(phrases):
            for phrase in sorted(filter(None, members)):
                self._starting[phrase[0]].append((phrase, number))

    def find(self, words: Sequence[str]) -> dict[int, list[int]]:
        """For each set that occurs, the places at which it starts."""
        found: dict[int, list[int]] = {}
        for place, word in enumerate(words):
            for phrase, number in self._starting.get(word, ()):
                if tuple(words[place : place + len(phrase)]) == phrase and place not in found.get(number, ())[-1:]:
                    found.setdefault(number, []).append(place)
        return found
