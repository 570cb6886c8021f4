"""Signals from where texts name an object: in the subject's abstract, beside their name, and in others' abstracts."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

import numpy as np

from factwell.ranking.candidates import Floats
from factwell.ranking.graph_signals import Population, Signals
from factwell.ranking.names import split_qualifier, words_of
from factwell.ranking.objects import PhraseFinder, terms_of

OPENING_WORDS = 50
_BESIDE_WORDS = 5
_LANDMARK_PEOPLE = 20
"""A rarer object of the graph is too often a stray word to count as named before another."""


class Naming:
    def __init__(self, people: Population) -> None:
        self._people, self._candidates = people, people.candidates
        self._exact = PhraseFinder([terms.exact for terms in self._candidates.terms])
        self._loose = PhraseFinder([terms.loose for terms in self._candidates.terms])
        names = self._candidates.evidence.graph.object_names
        common = [name for name, size in zip(names, people.sizes, strict=False) if size >= _LANDMARK_PEOPLE]
        self._landmarks = PhraseFinder([terms_of(name).exact for name in common])

    def signals(self) -> Signals:
        yield from self._in_abstract()
        yield from self._beside_name()
        yield from self._in_others_abstracts()

    def _in_abstract(self) -> Signals:
        candidates = self._candidates
        values = np.full((2, 3, len(candidates)), np.nan)
        for key, rows in zip(candidates.abstract_keys, candidates.groups, strict=True):
            if key is None:
                continue
            words, own = candidates.evidence.abstract_words[key], candidates.object[rows].tolist()
            exact, loose = self._exact.find(words), self._loose.find(words)
            named = [*self._landmarks.find(words).values(), *(exact[number] for number in own if number in exact)]
            starts = sorted({places[0] for places in named})
            for table, found in zip(values, (exact, loose), strict=True):
                table[:, rows] = np.transpose([_prominence(found.get(number, []), starts) for number in own])
        for kind, table in zip(("exact", "loose"), values, strict=True):
            yield from zip((f"abstract.{kind}_{name}" for name in ("place", "order", "count")), table, strict=True)
        yield "context.abstract", 1.0 - np.isnan(values[0, 0])

    def _beside_name(self) -> Signals:
        candidates = self._candidates
        values = np.full((4, len(candidates)), np.nan)
        for name, windows, rows in zip(candidates.subjects, candidates.windows, candidates.groups, strict=True):
            own = candidates.object[rows].tolist()
            if windows:
                near = [(*w.before[-_BESIDE_WORDS:], "", *w.after[:_BESIDE_WORDS]) for w in windows]
                wide = [(*w.before, "", *w.after) for w in windows]
                values[0, rows] = _relative_counts(self._exact, near, own)
                values[1, rows] = _relative_counts(self._loose, near, own)
                values[2, rows] = _relative_counts(self._loose, wide, own)
            qualified = self._loose.find(words_of(split_qualifier(name)[1]))
            if qualified.keys() & own:
                values[3, rows] = [number in qualified for number in own]
        yield from zip(("texts.exact", "texts.loose", "texts.wide", "qualifier.names"), values, strict=True)
        yield "context.mentions", np.log1p([len(windows) for windows in candidates.windows])[candidates.subject]

    def _in_others_abstracts(self) -> Signals:
        """Whether abstracts tend to name the object at all, and before the subject's other candidates."""
        candidates, people = self._candidates, self._people
        words = candidates.evidence.abstract_words
        before: Counter[tuple[int, int]] = Counter()
        for text in words.values():
            found = self._exact.find(text[:OPENING_WORDS])
            before.update((a, b) for a, b in permutations(found, 2) if found[a][0] < found[b][0])
        yield "habit.named_before", self._precedence(before)

        asked: dict[int, list[int]] = {}
        for number, in_graph in enumerate(candidates.graph_objects.tolist()):
            asked.setdefault(in_graph, []).append(number)
        held, named, hinted, first = np.zeros((4, len(candidates.objects)))
        before.clear()
        for row in np.flatnonzero(np.diff(people.has.indptr) > 1):
            key = candidates.abstract_of_node.get(int(people.nodes[row]))
            if key is None:
                continue
            columns = people.has.indices[people.has.indptr[row] : people.has.indptr[row + 1]].tolist()
            opening = words[key][:OPENING_WORDS]
            exact, loose = self._exact.find(opening), self._loose.find(opening)
            earliest = min((places[0] for places in self._landmarks.find(opening).values()), default=OPENING_WORDS)
            place = {n: loose.get(n, [2 * OPENING_WORDS])[0] for column in columns for n in asked.get(column, ())}
            for number in place:
                held[number] += 1
                named[number] += number in exact
                hinted[number] += number in loose
                first[number] += place[number] <= earliest + 1
            before.update((a, b) for a, b in permutations(place, 2) if place[a] < place[b])
        yield "habit.held_before", self._precedence(before)
        yield "habit.named", ((named + 1) / (held + 3))[candidates.object]
        yield "habit.hinted", ((hinted + 1) / (held + 2))[candidates.object]
        yield "habit.first", ((first + 1) / (held + 4))[candidates.object]

    def _precedence(self, before: Counter[tuple[int, int]]) -> Floats:
        own, other = (self._candidates.object[rows].tolist() for rows in self._candidates.rivals)
        shares = [(before[a, b] + 2) / (before[a, b] + before[b, a] + 4) for a, b in zip(own, other, strict=True)]
        return self._candidates.mean_over_rivals(np.array(shares))


def _prominence(places: list[int], starts: list[int]) -> tuple[float, float, float]:
    """How early, after how few other objects, and how often. The word just before may be part of the same phrase."""
    if not places:
        return 0.0, 0.0, 0.0
    return 1 / (1 + places[0] / 30), (1 + bisect_left(starts, places[0] - 1)) ** -0.5, float(np.log1p(len(places)))


def _relative_counts(finder: PhraseFinder, texts: Iterable[Sequence[str]], own: list[int]) -> Floats:
    found = Counter(number for words in texts for number in finder.find(words))
    counts = np.array([found[number] for number in own])
    relative = np.sqrt(counts / (counts.max() + 1))
    return relative - relative.mean()
