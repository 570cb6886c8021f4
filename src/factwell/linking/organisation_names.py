"""The parts of an organisation's name: what tells it from others, and the country that it names."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from factwell.linking.words import SPELLINGS, listed
from factwell.schema.names import fold, singular
from factwell.schema.places import country_of

TRADES = listed("organisations", "trades")
_LEGAL_FORMS = listed("organisations", "legal_forms")
_NATIONAL = listed("organisations", "national_bodies")
_LOCAL = listed("organisations", "local_bodies")
_POLITICS = listed("organisations", "politics")
_OFFICES = listed("organisations", "offices")
_COMMON = listed("organisations", "common") | _NATIONAL | _LOCAL | _POLITICS
_JOINING = frozenset({"the", "of", "for", "and", "on", "in", "at", "de"})
_OF_A_COUNTRY = (
    _NATIONAL | _POLITICS | {"administration", "agency", "service", "bureau", "academy", "reserve", "survey"}
)
_ONE_OF_MANY = listed("organisations", "one_of_many")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_POSSESSIVE = re.compile(r"['’]s\b")
_LONGEST_COUNTRY = 4

Reach = Literal["world", "country", "local"]


class OrganisationName(NamedTuple):
    words: tuple[str, ...]
    """Without its country, its legal form and joining words; each in the singular."""
    country: str = ""
    reach: Reach = "world"
    """Within how much of the world one body has this name."""
    acronym: bool = False
    initials: tuple[str, ...] = ()
    """The acronyms that it may have."""

    @property
    def core(self) -> str:
        return "".join(self.words)

    @property
    def key(self) -> str:
        return f"{self.core}/{self.country}" if self.country else self.core


@lru_cache(maxsize=1 << 16)
def parse(name: str) -> OrganisationName:
    written = fold(_POSSESSIVE.sub("s", name)).removeprefix("the ").split() or [name]
    words = list(written)
    while len(words) > 1 and words[-1] in _LEGAL_FORMS and not _needs_its_form(words):
        words.pop()
    if len(words) == 1 and _is_acronym(name, words[0]):
        return OrganisationName((words[0],), acronym=True)
    country, words = _without_country(words)
    if len(words) > 2 and words[0] in _OFFICES and words[1] in ("of", "for"):
        words = [*words[2:], words[0]]
    stems = [_stem(word) for word in words if word not in _JOINING] or words
    if stems[-1] in _POLITICS and _COMMON.issuperset(stems):
        stems.append("party")
    return OrganisationName(tuple(stems), country, _reach(stems), initials=_initials(written))


def _needs_its_form(words: list[str]) -> bool:
    """Whether too little is left without the last word, as of "News Corporation"."""
    return len(words) == 2 and (_stem(words[0]) in _COMMON or words[0] == "news")


def _is_acronym(name: str, word: str) -> bool:
    written = name.removeprefix("the ").removeprefix("The ").replace(".", "").split()[:1]
    capitals = sum(map(str.isupper, "".join(written)))
    return len(word) <= 7 and 2 * capitals > len(word) and _stem(word) not in _COMMON


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    word = "corporation" if word == "corp" else "corp" if word == "corps" else singular(word)
    return SPELLINGS.get(word, word)


def _without_country(words: list[str]) -> tuple[str, list[str]]:
    """Parts "Senate of Spain" and "US Army", but not "Bank of America", where the country is the name."""
    if len(words) == 1 or _OF_A_COUNTRY.isdisjoint(map(_stem, words)):
        return "", words
    for size in range(min(_LONGEST_COUNTRY, len(words) - 1), 0, -1):
        if country := _country(words[:size]):
            return country, words[size:]
        rest = words[: -size - 1]
        if rest and words[-size - 1] == "of" and (country := _country(words[-size:])):
            return country, rest
    return "", words


def _country(words: list[str]) -> str | None:
    text = " ".join(words).upper()
    return country_of(text) or (country_of(text[:-1]) if text.endswith("S") and len(text) > 4 else None)


def _reach(stems: list[str]) -> Reach:
    if len(stems) > 1 and stems[0] == "state" and stems[1] in _NATIONAL and stems[1] not in _OFFICES:
        return "local"
    if not all(stem in _COMMON or _ORDINAL.fullmatch(stem) for stem in stems):
        return "country" if stems[-1] == "ministry" else "world"
    if _ONE_OF_MANY.intersection(stems):
        return "local"
    if stems[-1] in _NATIONAL or stems[0] in ("national", "federal", "royal", "central", "court"):
        return "country"
    return "local" if _LOCAL.intersection(stems) else "world" if len(stems) > 1 else "local"


def _initials(words: list[str]) -> tuple[str, ...]:
    if len(words) == 1:
        return ()
    main = [word for word in words if word not in _JOINING]
    plain = [word for word in main if word not in _LEGAL_FORMS]
    forms = ["".join([word[0] for word in form]) for form in (words, main, plain)]
    return tuple(dict.fromkeys([form for form in forms if len(form) > 1]))
