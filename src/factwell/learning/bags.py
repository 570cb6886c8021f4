"""Bags: all the sentences for one ordered pair of things, with the relations known to join them."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from factwell.interchange.known_facts import KnownFact
from factwell.learning.alignment import Aligner, Match, name_key
from factwell.learning.corpus import Sketch
from factwell.reading.learnt.describing import Describer, Method
from factwell.reading.learnt.features import wording
from factwell.reading.learnt.model import allowed_relations
from factwell.reading.learnt.pairs import Pair
from factwell.reading.pieces import Floats, Ints

Flags = NDArray[np.bool_]

NEGATIVES_A_POSITIVE = 30
FEWEST_NEGATIVES, MOST_NEGATIVES = 5_000, 100_000
"""The range of the limit on negative bags; beyond it they are sampled."""
LARGEST_BAG = 40
"""A larger bag is sampled down to about this many sentences."""


@dataclass(frozen=True, slots=True)
class Bags:
    """Rows are pairs in sentences, bag after bag. Columns of relations follow the schema."""

    features: sparse.csr_array
    vectors: Floats | None
    allowed: Flags
    """For each row, the relations that its types allow."""
    sizes: Ints
    labels: Flags
    """For each bag, its known relations."""
    weights: Floats
    """How many bags of the corpus each stands for."""
    groups: Ints
    """Equal for bags with one subject, which are held out together."""

    @property
    def starts(self) -> Ints:
        return self.sizes.cumsum() - self.sizes

    def best(self, scores: Floats) -> Floats:
        """Each bag's highest score."""
        return np.maximum.reduceat(scores, self.starts)

    @property
    def possible(self) -> Flags:
        """For each bag, the relations that any of its rows allows."""
        return np.logical_or.reduceat(self.allowed, self.starts)

    @property
    def positive(self) -> Flags:
        return np.asarray(self.labels.any(axis=1))

    def subset(self, chosen: Flags) -> Self:
        rows = np.repeat(chosen, self.sizes)
        vectors = None if self.vectors is None else self.vectors[rows]
        of_bags = {name: getattr(self, name)[chosen] for name in ("sizes", "labels", "weights", "groups")}
        return replace(self, features=self.features[rows], vectors=vectors, allowed=self.allowed[rows], **of_bags)


@dataclass(frozen=True, slots=True)
class Examples:
    bags: Bags
    vocabulary: list[str]
    """The name of each column of features."""
    wordings: list[str]
    """For each row, the words that join its pair."""
    aligned: frozenset[KnownFact]


class _Candidate(NamedTuple):
    row: int
    pair: Pair
    match: Match
    bag: int
    group: int


def collect(
    corpus: Iterable[Sketch], aligner: Aligner, method: Method, known_subjects: bool = False
) -> Examples | None:
    """Go through the corpus twice: to choose the bags, then to describe them. None if no fact is in it.

    With `known_subjects`, a pair is an example of a relation, for or against, only if its subject has such a fact.
    """
    chances, weight = _choose(c for sketch in corpus for c in _candidates(sketch, aligner, method, known_subjects))
    if not chances:
        return None
    table = _Table(aligner, known_subjects)
    for sketch in corpus:
        fingerprint = sketch.context.reading.fingerprint
        chosen = [
            candidate
            for candidate in _candidates(sketch, aligner, method, known_subjects)
            if (chance := chances.get(candidate.bag))
            and _hash(fingerprint, str(candidate.pair.object.start)) < chance * 2**63
        ]
        if chosen:
            table.add(sketch, chosen, method)
    return table.finish(weight)


def _hash(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).digest()) >> 1


def _candidates(sketch: Sketch, aligner: Aligner, method: Method, known_subjects: bool) -> Iterator[_Candidate]:
    names = [name_key(referent.name) for referent in sketch.context.reading.referents]
    for row, (pair, match) in enumerate(zip(sketch.pairs, aligner.align(sketch.context, sketch.pairs), strict=True)):
        if match.implied or (pair.apart and method != "reader") or (known_subjects and not match.subject_has):
            continue
        subject = names[cast(int, pair.subject.referent)]
        if match.facts:
            ends = min((fact.subject.id, fact.object.id) for fact in match.facts)
        else:
            ends = subject, pair.object.text if pair.object.referent is None else names[pair.object.referent]
        yield _Candidate(row, pair, match, _hash(*ends, str(bool(match.facts))), _hash(subject))


def _choose(candidates: Iterable[_Candidate]) -> tuple[dict[int, float], float]:
    """The share of each chosen bag's sentences to keep, and how many negative bags each chosen one stands for."""
    negative, positive = array("q"), array("q")
    for candidate in candidates:
        (positive if candidate.match.facts else negative).append(candidate.bag)
    if not positive:
        return {}, 1.0
    positives, negatives = (
        np.array(np.unique(hashes, return_counts=True), np.int64) for hashes in (positive, negative)
    )
    limit = min(max(NEGATIVES_A_POSITIVE * positives.shape[1], FEWEST_NEGATIVES), MOST_NEGATIVES)
    # Sorted hashes are in random order.
    bags, sizes = np.hstack([positives, negatives[:, :limit]])
    return dict(zip(bags.tolist(), (LARGEST_BAG / sizes).tolist(), strict=True)), max(negatives.shape[1] / limit, 1.0)


class _Table:
    """Rows as they are found, to be sorted into bags at the end."""

    def __init__(self, aligner: Aligner, known_subjects: bool) -> None:
        self.names, self.by_kinds = aligner.schema.names, allowed_relations(aligner.schema)
        self.known_subjects = known_subjects
        self.columns: defaultdict[str, int] = defaultdict(lambda: len(self.columns))
        self.indices, self.starts, self.bags, self.groups = array("i"), array("i", [0]), array("q"), array("q")
        self.allowed: list[Flags] = []
        self.vectors: list[Floats] = []
        self.wordings: list[str] = []
        self.facts: defaultdict[int, set[KnownFact]] = defaultdict(set)

    def add(self, sketch: Sketch, chosen: list[_Candidate], method: Method) -> None:
        describer = Describer(sketch.context, method)
        sentences = describer.sentences([candidate.pair for candidate in chosen])
        for _, pair, match, bag, group in chosen:
            allowed = self.by_kinds[pair.kinds]
            if self.known_subjects:
                allowed = allowed & [name in match.subject_has for name in self.names]
            self.indices.extend(map(self.columns.__getitem__, describer.features(sentences[pair.sentence], pair)))
            self.starts.append(len(self.indices))
            self.bags.append(bag)
            self.groups.append(group)
            self.allowed.append(allowed)
            self.wordings.append(wording(sentences[pair.sentence], pair) if match.facts else "")
            if match.facts:
                self.facts[bag].update(match.facts)
        if sketch.vectors and method == "reader":
            self.vectors.append(sketch.vectors.take([candidate.row for candidate in chosen]))

    def finish(self, negative_weight: float) -> Examples:
        order = np.argsort(self.bags, kind="stable")
        bags, firsts, sizes = np.unique(self.bags, return_index=True, return_counts=True)
        labels = np.zeros((len(bags), len(self.names)), bool)
        for bag, facts in self.facts.items():
            labels[np.searchsorted(bags, bag), [self.names.index(fact.relation) for fact in facts]] = True
        parts = np.ones(len(self.indices), np.float32), np.array(self.indices), np.array(self.starts)
        features = sparse.csr_array(parts, shape=(len(order), len(self.columns)))[order]
        # A feature of one row says nothing about any other.
        common = np.flatnonzero(np.bincount(features.indices, minlength=len(self.columns)) > 1)
        vocabulary = list(self.columns)
        return Examples(
            Bags(
                features[:, common],
                np.concatenate(self.vectors)[order] if self.vectors else None,
                np.array(self.allowed)[order],
                sizes,
                labels,
                np.where(labels.any(axis=1), 1.0, negative_weight),
                np.array(self.groups)[firsts],
            ),
            [vocabulary[column] for column in common],
            [self.wordings[row] for row in order],
            frozenset().union(*self.facts.values()),
        )
