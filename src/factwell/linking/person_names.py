"""The parts of a person's name, and whether two names can be one person's."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from factwell.linking.spelling import alike
from factwell.linking.words import listed
from factwell.schema.names import fold, nicknamer

_SEXES = dict.fromkeys(listed("people", "male"), 1) | dict.fromkeys(listed("people", "female"), -1)
_TITLES = listed("people", "titles") | _SEXES.keys()
_ABBREVIATED = frozenset({"mr", "mrs", "ms", "dr", "prof", "rev", "sen", "rep", "gov", "gen", "president", "senator"})
_LETTERS_AFTER = listed("people", "letters_after")
_ARTICLES = listed("people", "articles")
_PARTICLES = listed("people", "particles")
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_NUMERAL = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})")
_ASIDE = re.compile(r"""\s(?:["“‘'(][^"”)]{1,30}["”’')])(?=\s|$)|['’]s$""")
_INITIALS = re.compile(r"\b([A-Z])\.(?=[A-Z])")


class PersonName(NamedTuple):
    words: tuple[str, ...]
    """Given names, then the surname."""
    generation: str = ""
    """`jr`, `sr` or a numeral."""

    full: bool = False
    """Whether it says more than a surname and initials, or a first name."""

    @property
    def first_of_a_line(self) -> bool:
        """Many lands have had a William I."""
        return self.generation == "i" and len(self.words) == 1


class Match(Enum):
    """How two names differ, where they can still be one person's."""

    MIDDLE_NAMES = auto()
    SPELLING = auto()
    """Of the first name, or of the surname."""
    BOTH_SPELLINGS = auto()
    GENERATION = auto()
    PART = auto()


@lru_cache(maxsize=1 << 16)
def parse(name: str) -> PersonName:
    words = fold(_INITIALS.sub(r"\1 ", _ASIDE.sub("", name))).split()
    while len(words) > 2 and words[-1] in _LETTERS_AFTER:
        words.pop()
    generation = ""
    if len(words) > 1 and (words[-1] in _GENERATIONS or _NUMERAL.fullmatch(words[-1])):
        last = words.pop()
        generation = _GENERATIONS.get(last, last)
    # "Duke Ellington" and "Prince Charles" keep what may be a name or all that tells them apart.
    while len(words) > 1 and words[0] in _TITLES and (len(words) > 2 or generation or words[0] in _ABBREVIATED):
        del words[0]
    kept = [w for i, w in enumerate(words) if w not in _ARTICLES or i == len(words) - 1 or (i == 0 and len(words) > 1)]
    if len(kept) == 2 and kept[0] in _PARTICLES | _ARTICLES and not name[:1].isupper():
        del kept[0]
    full = sum(len(word) > 1 for word in kept) > 1 or generation not in ("", "jr", "sr")
    return PersonName(tuple(kept) or (name,), generation, full)


def sex(name: str) -> int:
    """1 after "Mr", -1 after "Mrs", else 0."""
    title, space, _ = fold(name).partition(" ")
    return _SEXES.get(title, 0) if space else 0


def match(one: PersonName, other: PersonName) -> Match | None:
    if contradict(one, other):
        return None
    if one.generation != other.generation:
        same = one.words[0] == other.words[0] and one.words[-1] == other.words[-1]
        return Match.GENERATION if same and min(len(one.words), len(other.words)) > 1 else None
    if _same_ends(one, other):
        differences = (one.words[0] != other.words[0]) + (one.words[-1] != other.words[-1])
        return (Match.MIDDLE_NAMES, Match.SPELLING, Match.BOTH_SPELLINGS)[differences]
    shorter, longer = sorted((one.words, other.words), key=len)
    if "".join(shorter) == "".join(longer):
        return Match.MIDDLE_NAMES
    return Match.PART if len(shorter) < len(longer) and _within(shorter, longer) else None


def contradict(one: PersonName, other: PersonName) -> bool:
    """Whether the names differ just where a family's do: George W. and George H. W., Jr. and Sr."""
    if one.generation and other.generation and one.generation != other.generation:
        return True
    if not _same_ends(one, other):
        return False
    fewer, more = sorted(([w for w in name.words[1:-1] if w not in _PARTICLES] for name in (one, other)), key=len)
    return not all(map(_abbreviates, fewer, more))


def fits(short: PersonName, full: PersonName) -> bool:
    """Whether a surname, with any initials, can stand for a full name."""
    initials = [word for word in short.words[:-1] if len(word) == 1]
    return all(map(_abbreviates, initials, full.words[:-1])) and short.generation in ("", full.generation)


@lru_cache(maxsize=1 << 14)
def formal_names(given: str) -> tuple[str, ...]:
    """Itself, and each name that it may be short for."""
    return (given, *sorted(nicknamer().canonicals_of(given)))


def is_first_name(word: str) -> bool:
    return bool(nicknamer().nicknames_of(word) or nicknamer().canonicals_of(word))


def _same_ends(one: PersonName, other: PersonName) -> bool:
    first, second = one.words[0], other.words[0]
    return alike(one.words[-1], other.words[-1]) and (
        _abbreviates(first, second) or first in formal_names(second) or second in formal_names(first)
    )


def _abbreviates(one: str, other: str) -> bool:
    return one == other[0] or other == one[0] or alike(one, other)


def _within(shorter: tuple[str, ...], longer: tuple[str, ...]) -> bool:
    remaining = iter(longer)
    return all(word in remaining for word in shorter)
