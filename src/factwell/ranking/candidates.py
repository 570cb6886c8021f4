"""The distinct pairs to be scored, in one fixed order, matched to the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from factwell.errors import FactwellError
from factwell.ranking.evidence import RankingEvidence
from factwell.ranking.names import name_key, split_qualifier, words_of
from factwell.ranking.objects import Terms, object_key, terms_of
from factwell.ranking.pairs import Pair, rows_by_group
from factwell.ranking.texts import MentionFinder, Window

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

MAX_CANDIDATES = 500
"""For one subject: each is compared with all the others."""


@dataclass(frozen=True, slots=True)
class Coverage:
    """How many of the names were found."""

    people: int
    in_graph: int
    with_abstract: int
    in_texts: int
    objects: int
    objects_in_graph: int

    def __str__(self) -> str:
        return (
            f"Of {self.people:,} subjects, {self.in_graph:,} are in a graph, {self.with_abstract:,} have an abstract "
            f"and {self.in_texts:,} are named in other texts. "
            f"Of {self.objects:,} objects, {self.objects_in_graph:,} are in a graph."
        )


class Candidates:
    """`subject` and `object` have an entry for each distinct pair; `rows` gives each input row's pair."""

    def __init__(self, pairs: Sequence[Pair], evidence: RankingEvidence) -> None:
        self.evidence = evidence
        self.subjects, subject = _numbered([name_key(pair.subject) for pair in pairs])
        keys = {name: object_key(name) for name in sorted({pair.object for pair in pairs}, key=name_key, reverse=True)}
        self.object_keys, objects = _numbered([keys[pair.object] for pair in pairs])
        spelling = {key: name for name, key in keys.items()}
        self.objects = [spelling[key] for key in self.object_keys]
        distinct, self.rows = np.unique(subject * len(self.objects) + objects, return_inverse=True)
        self.subject, self.object = np.divmod(distinct, max(len(self.objects), 1))
        self.groups = rows_by_group(self.subject)
        for name, rows in zip(self.subjects, self.groups, strict=True):
            if len(rows) > MAX_CANDIDATES:
                raise FactwellError(
                    f"{name!r} has {len(rows):,} objects, and the limit is {MAX_CANDIDATES}. Are the columns swapped?"
                )
        self.nodes = evidence.graph.nodes(self.subjects)
        self.graph_objects = evidence.graph.object_numbers(self.objects)

    def __len__(self) -> int:
        return len(self.subject)

    @cached_property
    def terms(self) -> list[Terms]:
        return [terms_of(name) for name in self.objects]

    @cached_property
    def abstract_of_node(self) -> dict[int, str]:
        """The key in `evidence.abstracts` for each node that has one."""
        keys = list(self.evidence.abstracts)
        return dict(zip(self.evidence.graph.nodes(keys).tolist(), keys, strict=True))

    @cached_property
    def abstract_keys(self) -> list[str | None]:
        """For each subject: by its own name, or by another name of its node."""
        return [
            name if name in self.evidence.abstracts else self.abstract_of_node.get(node)
            for name, node in zip(self.subjects, self.nodes.tolist(), strict=True)
        ]

    @cached_property
    def windows(self) -> list[list[Window]]:
        """For each subject, where texts and other people's abstracts name it."""
        finder = MentionFinder(["" if self._has_better_known_namesake(name) else name for name in self.subjects])
        about = {key: number for number, key in enumerate(self.abstract_keys)}
        for text in self.evidence.texts():
            finder.scan(words_of(text))
        for key, words in self.evidence.abstract_words.items():
            finder.scan(words, about.get(key, -1))
        return [finder.windows(number) for number in range(len(self.subjects))]

    def _has_better_known_namesake(self, name: str) -> bool:
        """Texts that say "Michael Jackson" are seldom about "Michael Jackson (anthropologist)"."""
        bare, qualifier = split_qualifier(name)
        return bool(qualifier) and bare in self.evidence.abstracts

    @cached_property
    def activities(self) -> list[list[str]]:
        return self.evidence.graph.activities(self.nodes)

    @cached_property
    def found(self) -> dict[str, NDArray[np.bool_]]:
        """For each kind of evidence, the subjects that it knows."""
        typed = np.isin(self.nodes, self.evidence.graph.memberships.person)
        return {
            "graph": typed | np.array([bool(found) for found in self.activities], dtype=bool),
            "abstracts": np.array([key is not None for key in self.abstract_keys], dtype=bool),
            "texts": np.array([bool(windows) for windows in self.windows], dtype=bool),
        }

    @property
    def coverage(self) -> Coverage:
        counts = [int(self.found[kind].sum()) for kind in ("graph", "abstracts", "texts")]
        known = int((self.graph_objects >= 0).sum())
        return Coverage(len(self.subjects), counts[0], counts[1], counts[2], len(self.objects), known)

    @cached_property
    def rivals(self) -> tuple[Ints, Ints]:
        """Every pair beside each other pair of its subject."""
        first = np.concatenate([np.repeat(rows, len(rows)) for rows in self.groups])
        second = np.concatenate([np.tile(rows, len(rows)) for rows in self.groups])
        return first[first != second], second[first != second]

    def mean_over_rivals(self, values: Floats) -> Floats:
        """For each pair, the mean of the values that line up with `rivals`, leaving out NaN."""
        known = ~np.isnan(values)
        pairs = self.rivals[0][known]
        return ratio(np.bincount(pairs, values[known], len(self)), np.bincount(pairs, minlength=len(self)))


def ratio(top: NDArray[np.number], bottom: NDArray[np.number]) -> Floats:
    """NaN where the divisor is 0."""
    return top / np.where(bottom > 0, bottom, np.nan)


def _numbered(keys: list[str]) -> tuple[list[str], Ints]:
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return list(numbers), np.array([numbers[key] for key in keys], dtype=np.int64)
