"""One name, spelt or transliterated in two ways."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA, Indel

_SOUNDS = str.maketrans("qgczvj", "kkkswi")
_SILENT = re.compile(r"(?<=.)[aeiouyhw]|(.)(?=\1)")


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    """A rough skeleton, equal for Qaddafi and Gadhafi. Only words with one skeleton are compared."""
    return re.sub(r"^[aeiouy]", "a", _SILENT.sub("", word.replace("ph", "f").translate(_SOUNDS)))


def alike(one: str, other: str) -> bool:
    """Whether they sound the same, or are long and one slip of the finger apart."""
    if one == other or (min(len(one), len(other)) > 6 and OSA.distance(one, other, score_cutoff=1) == 1):
        return True
    return sound(one) == sound(other) and Indel.normalized_similarity(one, other) >= 0.65
