"""What two spellings in one document say about being names of the same thing. Each is a tuple of plain words."""

import re

from rapidfuzz import fuzz

from factwell.schema.names import nicknamer

Words = tuple[str, ...]

_GENERATION = re.compile(r"jr|sr|x{0,2}(?:ix|iv|v?i{2,3}|vi)")


def resemble(a: Words, b: Words) -> bool:
    """Whether one could be a shortening, an acronym or a misspelling of the other."""
    short, long = sorted((a, b), key=lambda words: len("".join(words)))
    if all(any(_same_word(word, other) for other in long) for word in short):
        return True
    initials, letters = "".join(short), iter("".join(long))
    if len(initials) <= 8 and initials[0] == long[0][0] and all(letter in letters for letter in initials):
        return True
    return fuzz.ratio(" ".join(a), " ".join(b)) >= 85


def two_people(a: Words, b: Words) -> bool:
    """Whether two names are those of relatives: Ruth and David Amsel, or Sr and Jr."""
    if len(a) < 2 or len(b) < 2:
        return False
    if _GENERATION.fullmatch(a[-1]) and _GENERATION.fullmatch(b[-1]):
        return a[-1] != b[-1]
    if a[-1] != b[-1]:
        return False
    if len(a) == len(b):
        return not all(map(_same_given_name, a, b))  # John Paul and John Mark Amsel are two
    return not any(_same_given_name(x, y) for x in a[:-1] for y in b[:-1])


def _same_word(a: str, b: str) -> bool:
    return a == b or (min(len(a), len(b)) >= 3 and (a.startswith(b) or b.startswith(a) or fuzz.ratio(a, b) >= 80))


def _same_given_name(a: str, b: str) -> bool:
    if a[:3] == b[:3] or a[0] == b or a == b[0] or fuzz.ratio(a, b) >= 70:
        return True
    return a in nicknamer().nicknames_of(b) or b in nicknamer().nicknames_of(a)
