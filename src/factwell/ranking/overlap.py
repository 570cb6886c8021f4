"""RelSifter's features: the overlap of a person's activities, or words, with an object's most pertinent ones."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from factwell.ranking.candidates import Candidates, Floats
from factwell.ranking.names import name_key

_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Overlap:
    """One kind of token, graph or text, for some candidates."""

    candidates: Candidates
    weights: Sequence[Sequence[tuple[str, float]]]
    """For each object, its tokens from the most pertinent down, divided by the largest."""
    tokens: Sequence[Collection[str]]
    """For each subject."""

    def shared(self, pair: int, k: int) -> list[tuple[str, float]]:
        """The top `k` tokens of a pair's object that its subject has."""
        own = self.tokens[self.candidates.subject[pair]]
        return [(token, value) for token, value in self.weights[self.candidates.object[pair]][:k] if token in own]

    def rows(self, k: int, columns: Sequence[str], pairs: Sequence[int]) -> Floats:
        places = {token: place for place, token in enumerate(columns)}
        table = np.zeros((len(pairs), len(columns)))
        for row, pair in enumerate(pairs):
            for token, value in self.shared(pair, k):
                if token in places:
                    table[row, places[token]] = value
        return table


def activity_overlap(candidates: Candidates, most: int) -> Overlap:
    tops = [candidates.evidence.pertinence.top(number, most) for number in candidates.graph_objects]
    weights = [_normalised([(activity.predicate, activity.combined) for activity in top]) for top in tops]
    return Overlap(candidates, weights, [set(activities) for activities in candidates.activities])


def word_rarity(candidates: Candidates) -> dict[str, float]:
    """Inverse document frequency over the objects' own abstracts. The empty word stands for any other."""
    abstracts = [words for words in _object_lemmas(candidates) if words]
    counts = Counter(word for words in abstracts for word in set(words))
    return {word: 1 + math.log((1 + len(abstracts)) / (1 + counts[word])) for word in ["", *sorted(counts)]}


def word_overlap(candidates: Candidates, rarity: Mapping[str, float]) -> Overlap:
    weights = []
    for words in _object_lemmas(candidates):
        values = [(word, count * rarity.get(word, rarity[""])) for word, count in Counter(words).items()]
        weights.append(_normalised(sorted(values, key=lambda item: (-item[1], item[0]))))
    abstracts = candidates.evidence.abstracts
    return Overlap(
        candidates, weights, [set(_lemmas(abstracts.get(key or "", ""))) for key in candidates.abstract_keys]
    )


def _object_lemmas(candidates: Candidates) -> list[tuple[str, ...]]:
    abstracts = candidates.evidence.abstracts
    return [
        _lemmas(abstracts.get(name_key(name)) or abstracts.get(key, ""))
        for name, key in zip(candidates.objects, candidates.object_keys, strict=True)
    ]


@lru_cache(maxsize=4096)
def _lemmas(text: str) -> tuple[str, ...]:
    if not text:
        return ()
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    from factwell.reading.syntax import parse

    lemmas = (token.lemma for sentence in parse(_SENTENCE_END.split(text)) for token in sentence.tokens)
    return tuple(lemma for lemma in lemmas if lemma.isalpha() and len(lemma) > 1 and lemma not in ENGLISH_STOP_WORDS)


def _normalised(ranked: list[tuple[str, float]]) -> list[tuple[str, float]]:
    return [(token, value / ranked[0][1]) for token, value in ranked if value > 0]
