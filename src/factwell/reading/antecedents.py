"""The names that a mention might stand for, and the features by which the network chooses among them."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from factwell.reading.pieces import Floats, Ints

RECENT_NAMES, OPENING_NAMES, FOLLOWING_NAMES, SIMILAR_NAMES = 20, 3, 6, 6
_BUCKETS = (1, 2, 3, 4, 6, 10)
_SPELLING_FEATURES = 10
FEATURES = _SPELLING_FEATURES + 4 + 3 * (len(_BUCKETS) + 1)
_MINOR_WORDS = frozenset({"of", "the", "and", "for", "de", "on", "in", "s"})


@dataclass(frozen=True, slots=True)
class Anaphor:
    """A name, or a pronoun or description, as coreference sees it."""

    words: tuple[str, ...]
    sentence: int
    is_name: bool


@lru_cache(maxsize=1 << 14)
def plain_words(text: str) -> tuple[str, ...]:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text.casefold()) if unicodedata.category(c) not in ("Mn", "Cf")
    )
    return tuple(re.findall(r"\w+", re.sub(r"(?<=\b\w)\.(?=\w\b)", "", letters))) or (text,)


def antecedent_pairs(mentions: Sequence[Anaphor]) -> tuple[Ints, Floats]:
    """Give (mention, candidate name) indices and their features, for mentions in text order.

    Equal spellings are one referent by rule, so a name is asked about only where it first appears.
    The candidates of each mention are bounded, however long the document.
    """
    names = [index for index, mention in enumerate(mentions) if mention.is_name]
    counts = Counter(mentions[index].words for index in names)
    opening = list(islice(counts, OPENING_NAMES))
    latest: dict[tuple[str, ...], int] = {}
    by_key: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
    pairs, rows = [], []
    for index, mention in enumerate(mentions):
        if not (mention.is_name and mention.words in latest):
            spellings = [*islice(reversed(latest), RECENT_NAMES), *(words for words in opening if words in latest)]
            spellings += [words for key in _keys(mention.words) for words in by_key[key][-SIMILAR_NAMES:]]
            ranked = list(enumerate(latest[words] for words in dict.fromkeys(spellings)))
            if not mention.is_name:
                after = bisect_right(names, index)
                ranked += enumerate(names[after : after + FOLLOWING_NAMES])
            for rank, other in ranked:
                name = mentions[other]
                pairs.append((index, other))
                flags = (mention.is_name, other > index, name.words == opening[0], name.words in opening)
                distances = (rank, abs(mention.sentence - name.sentence), counts[name.words] - 1)
                rows.append((*_spelling(mention.words, name.words), *flags, *distances))
        if mention.is_name:
            if latest.pop(mention.words, None) is None:
                for key in _keys(mention.words):
                    by_key[key].append(mention.words)
            latest[mention.words] = index
    table = np.array(rows, dtype=np.float32).reshape(len(rows), _SPELLING_FEATURES + 7)
    buckets = np.eye(len(_BUCKETS) + 1, dtype=np.float32)[np.searchsorted(_BUCKETS, table[:, -3:], side="right")]
    features = np.concatenate([table[:, :-3], buckets.reshape(len(rows), 3 * (len(_BUCKETS) + 1))], axis=1)
    return np.array(pairs, dtype=np.int64).reshape(-1, 2), features


def _keys(words: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys([words[0], words[-1], *([_initials(words)] if len(words) > 1 else [])]))


@lru_cache(maxsize=1 << 14)
def _initials(words: tuple[str, ...]) -> str:
    return "".join(word[0] for word in words if word not in _MINOR_WORDS)


def _spelling(a: tuple[str, ...], b: tuple[str, ...]) -> tuple[float, ...]:
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    shared = len(set(short).intersection(long))
    is_acronym = len(short) == 1 < len(long) and short[0][0] == long[0][0]
    letters = iter("".join(long))
    return (
        shared == len(set(short)),
        shared / len(long),
        a[0] == b[0],
        a[-1] == b[-1],
        is_acronym and short[0] == _initials(long),
        is_acronym and len(short[0]) <= 7 and all(letter in letters for letter in short[0]),
        a[0][:4] == b[0][:4],
        a[-1][:3] == b[-1][:3],
        len(a) == 1,
        len(b) == 1,
    )
