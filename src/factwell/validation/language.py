"""Trigger words and dependency patterns, learnt from assessed examples, and the features that they give."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from factwell.records import Wording
from factwell.schema.names import fold

FEATURES = (
    "best_trigger",
    "all_triggers",
    "pattern_precision",
    "pattern_count",
    "pattern_distance",
    "pattern_length",
    "clauses",
    "negated",
    "hypothetical",
)
_PRIOR_WEIGHT = 3
"""A word or pattern starts as if seen this often at the relation's own rate."""
_FEWEST_FOR_A_WORD = 3
_MOST_PATTERNS = 200
"""For each relation, the commonest right patterns to which an edit distance is taken."""

Tally = tuple[int, int]
"""How often right, and how often seen."""


@dataclass(frozen=True, slots=True)
class Usage:
    """How one relation is worded."""

    total: Tally
    words: dict[str, Tally]
    patterns: dict[str, Tally]
    """By their steps, joined with spaces."""
    fillers: dict[str, int] = field(default_factory=dict)
    """How often each value was right, by its folded words."""

    def precision(self, tally: Tally) -> float:
        rate = (self.total[0] + 1) / (self.total[1] + 2)
        return (tally[0] + _PRIOR_WEIGHT * rate) / (tally[1] + _PRIOR_WEIGHT)


@dataclass(frozen=True, slots=True)
class Lexicon:
    usages: dict[str, Usage]
    _steps: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    _models: dict[str, list[str]] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        # One character a step, so that the edit distance of two patterns is that of two strings.
        for relation, usage in self.usages.items():
            good = [pattern for pattern, (right, seen) in usage.patterns.items() if 2 * right >= seen]
            good.sort(key=lambda pattern: (-usage.patterns[pattern][0], len(pattern), pattern))
            self._models[relation] = [
                "".join(self._steps.setdefault(step, chr(len(self._steps) + 1)) for step in pattern.split(" "))
                for pattern in good[:_MOST_PATTERNS]
            ]

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, Wording, bool]]) -> "Lexicon":
        """Learn from a relation, its wording in a sentence, and whether the sentence does state it."""
        outcomes: dict[str, list[tuple[Wording, bool]]] = defaultdict(list)
        for relation, wording, correct in examples:
            outcomes[relation].append((wording, correct))
        return cls({relation: _usage(seen) for relation, seen in sorted(outcomes.items())})

    def extend(self, other: "Lexicon") -> "Lexicon":
        """What both have learnt."""
        usages = {**self.usages, **other.usages}
        for relation in self.usages.keys() & other.usages.keys():
            ours, theirs = self.usages[relation], other.usages[relation]
            total = ours.total[0] + theirs.total[0], ours.total[1] + theirs.total[1]
            words, patterns = _add(ours.words, theirs.words), _add(ours.patterns, theirs.patterns)
            usages[relation] = Usage(total, words, patterns, {**ours.fillers, **theirs.fillers})
        return Lexicon(usages)

    def with_fillers(self, examples: Iterable[tuple[str, str]]) -> "Lexicon":
        """Also know the right values of each relation, as written."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for relation, text in examples:
            counts[relation][fold(text)] += 1
        return Lexicon(
            {name: replace(u, fillers=dict(sorted(counts[name].items()))) for name, u in self.usages.items()}
        )

    def filler_count(self, relation: str, text: str) -> float:
        """NaN for a relation whose values aren't learnt."""
        usage = self.usages.get(relation)
        return usage.fillers.get(fold(text), 0) if usage and usage.fillers else math.nan

    def features(self, relation: str, wording: Wording) -> tuple[float, ...]:
        """The values of `FEATURES`. Those that need a learnt relation or a path are NaN without one."""
        triggers, patterns = (math.nan,) * 2, (math.nan,) * 3
        if usage := self.usages.get(relation):
            rate = usage.precision((0, 0))
            precisions = [usage.precision(usage.words[word]) for word in wording.words if word in usage.words]
            triggers = max(precisions, default=rate), sum(_log_odds(p) - _log_odds(rate) for p in precisions)
            if wording.pattern:
                tally = usage.patterns.get(" ".join(wording.pattern), (0, 0))
                patterns = usage.precision(tally), tally[0], self._distance(relation, wording.pattern)
        length = (len(wording.pattern) + 1) // 2 or math.nan
        return (*triggers, *patterns, length, wording.clauses, wording.negated, wording.hypothetical)

    def triggers(self, relation: str, wording: Wording) -> list[str]:
        """The words here that speak for the relation, the surest first."""
        if not (usage := self.usages.get(relation)):
            return []
        precisions = {word: usage.precision(usage.words[word]) for word in wording.words if word in usage.words}
        least = max(2 * usage.precision((0, 0)), 0.3)
        return sorted((w for w, p in precisions.items() if p >= least and w.isalpha()), key=lambda w: -precisions[w])

    def suggests(self, relation: str, wording: Wording) -> bool:
        """Whether a word here, or the path between the ends, is a usual way to state the relation."""
        usage = self.usages.get(relation)
        right, seen = usage.patterns.get(" ".join(wording.pattern), (0, 0)) if usage else (0, 0)
        return 2 * right >= seen > 1 or bool(self.triggers(relation, wording))

    def _distance(self, relation: str, pattern: tuple[str, ...]) -> float:
        steps = "".join(self._steps.get(step, "\0") for step in pattern)
        nearest = extractOne(steps, self._models[relation], scorer=Levenshtein.distance)
        return nearest[1] if nearest else math.nan

    def to_json(self) -> dict[str, Any]:
        return {relation: asdict(usage) for relation, usage in self.usages.items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Lexicon":
        def tallies(saved: Mapping[str, Any]) -> dict[str, Tally]:
            return {key: (int(right), int(seen)) for key, (right, seen) in saved.items()}

        def usage(saved: Mapping[str, Any]) -> Usage:
            right, seen = map(int, saved["total"])
            fillers = {text: int(count) for text, count in saved.get("fillers", {}).items()}
            return Usage((right, seen), tallies(saved["words"]), tallies(saved["patterns"]), fillers)

        return cls({relation: usage(saved) for relation, saved in data.items()})


def _usage(examples: list[tuple[Wording, bool]]) -> Usage:
    # A word must recur in different wordings, or one long list would make triggers of its names.
    distinct = {(wording.words, correct) for wording, correct in examples}
    words = _tally((word, correct) for wording, correct in distinct for word in wording)
    patterns = _tally((" ".join(wording.pattern), correct) for wording, correct in examples if wording.pattern)
    return Usage(
        total=(sum(correct for _, correct in examples), len(examples)),
        words={w: (right, seen) for w, (right, seen) in words.items() if seen >= (_FEWEST_FOR_A_WORD if right else 20)},
        patterns={p: (right, seen) for p, (right, seen) in patterns.items() if right or seen >= 10},
    )


def _tally(outcomes: Iterable[tuple[str, bool]]) -> dict[str, Tally]:
    counts = Counter(outcomes)
    return {key: (counts[key, True], counts[key, True] + counts[key, False]) for key in sorted({k for k, _ in counts})}


def _add(first: Mapping[str, Tally], second: Mapping[str, Tally]) -> dict[str, Tally]:
    pairs = {key: (first.get(key, (0, 0)), second.get(key, (0, 0))) for key in sorted({*first, *second})}
    return {key: (a[0] + b[0], a[1] + b[1]) for key, (a, b) in pairs.items()}


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))
