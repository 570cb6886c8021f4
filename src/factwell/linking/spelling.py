"""One name, spelt or transliterated in two ways."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

_SOUNDS = str.maketrans("qgczvj", "kkkswi")
_SILENT = re.compile(r"(?<=.)[aeiouyhw]|(.)(?=\1)")


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    """A rough skeleton, equal for Qaddafi and Gadhafi. Only words with one skeleton are compared."""
    return re.sub(r"^[aeiouy]", "a", _SILENT.sub("", word.replace("ph", "f").translate(_SOUNDS)))


def alike(one: str, other: str) -> bool:
    return one == other or (sound(one) == sound(other) and Indel.normalized_similarity(one, other) >= 0.65)
