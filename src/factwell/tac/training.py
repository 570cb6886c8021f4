"""Train the slot-filler validator on assessed runs, and choose its thresholds on held-out queries."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factwell.errors import FactwellError
from factwell.forest import Floats, Forest
from factwell.tac.candidates import Candidate, group
from factwell.tac.cold_start_score import ColdStartScorer
from factwell.tac.ids import parent_id
from factwell.tac.keys import Key
from factwell.tac.model import COLUMNS, Classifier, Model, SlotRates, with_slot_rates
from factwell.tac.responses import Response
from factwell.tac.selection import select
from factwell.tac.slot_filling_score import SlotFillingScorer
from factwell.tac.texts import Sources, Texts
from factwell.tac.votes import DIRECTIONS, VOTING_FEATURES, Ballot, backing
from factwell.validation.features import FEATURE_SETS
from factwell.validation.language import Lexicon

FOLDS = 4
FEWEST_OF_EACH = 10
"""Correct responses, and wrong ones, outside any one fold."""

_POOL_SHARES = (0.4, 0.5, 0.6, 0.7)
_THRESHOLDS = np.arange(0.05, 0.71, 0.025)
_PRIOR_WEIGHT = 20
_DIRECTIONS = DIRECTIONS | {"well_formed": 1, "slot_rate_agreed": 1, "slot_rate_alone": 1, "our_confidence": 1}

Positions = NDArray[np.intp]


class _Pool(NamedTuple):
    """Some of the teams, voting as if the others didn't exist."""

    rows: Positions
    votes: Floats


def train(
    candidates: Sequence[Candidate], key: Key, sources: Sources | None = None, features: str | None = None
) -> Model:
    """Learn from the candidates that the key assesses; the others still vote.

    `features` names one of the validator's FEATURE_SETS: by default `all` with sources, and `voting` without.
    """
    features = features or ("all" if sources else "voting")
    if features not in FEATURE_SETS:
        raise FactwellError(f"there is no feature set {features!r}; choose from {', '.join(FEATURE_SETS)}")
    if features != "voting" and sources is None:
        raise FactwellError(f"the feature set {features!r} needs the source documents and the queries")
    key.check_covers([candidate.response for candidate in candidates])
    trainer = _Trainer(candidates, key, Texts(sources, candidates) if sources and features != "voting" else None)
    classifiers = {name: trainer.classifier(FEATURE_SETS[name]) for name in dict.fromkeys(["voting", features])}
    return Model(features, classifiers, trainer.slot_rates(trainer.assessed), trainer.lexicon(trainer.assessed))


class _Trainer:
    def __init__(self, candidates: Sequence[Candidate], key: Key, texts: Texts | None) -> None:
        self._candidates, self._texts = candidates, texts
        index = key.index()
        rows = [index.get(key.signature(candidate.response)) for candidate in candidates]
        self.assessed = np.array([row is not None for row in rows])
        self._correct = np.array([row is not None and row.correct for row in rows])

        roots = [parent_id(c.response.query) or c.response.query for c in candidates]
        queries = sorted({root for root, assessed in zip(roots, self.assessed, strict=True) if assessed})
        folds = {query: number % FOLDS for number, query in enumerate(queries)}
        self._fold = np.array([folds.get(root, -1) for root in roots])
        self._check_enough(len(queries))
        self._f1 = _scorer(key, set(queries))
        self._pools = self._make_pools()

    def _check_enough(self, queries: int) -> None:
        right, wrong = self._correct, self.assessed & ~self._correct
        if (
            min((kind & (self._fold != fold)).sum() for kind in (right, wrong) for fold in range(FOLDS))
            < FEWEST_OF_EACH
        ):
            raise FactwellError(
                f"there is too little to learn from: the key finds {right.sum():,} of the {len(right):,} responses "
                f"correct and {wrong.sum():,} wrong, in {queries:,} queries. At least {FEWEST_OF_EACH} of each must "
                "remain when a quarter of the queries is held out."
            )

    def _make_pools(self) -> list[_Pool]:
        """All the teams, then random subsets: another year's systems are fewer, or weaker, or agree less."""
        teams = sorted({candidate.team for candidate in self._candidates})
        chance = random.Random(0)
        sizes = [size for share in _POOL_SHARES if 3 <= (size := round(share * len(teams))) < len(teams)]
        pools = []
        for chosen in [teams, *(chance.sample(teams, size) for size in sizes)]:
            rows = np.flatnonzero([candidate.team in chosen for candidate in self._candidates])
            votes = Ballot([self._candidates[i] for i in rows.tolist()]).features()
            if self.assessed[rows].any():
                pools.append(_Pool(rows[self.assessed[rows]], votes[self.assessed[rows]]))
        return pools

    def slot_rates(self, known: NDArray[np.bool_]) -> SlotRates:
        rows, votes = self._pools[0]
        outcomes: dict[tuple[str, bool], list[bool]] = defaultdict(list)
        for i, count in zip(rows[known[rows]], votes[known[rows], VOTING_FEATURES.index("votes")], strict=True):
            for slot in ("", self._candidates[i].response.slot):
                outcomes[slot, bool(count > 1)].append(bool(self._correct[i]))

        def rate(slot: str, agreed: bool) -> float:
            usual, own = fmean(outcomes["", agreed] or [0.5]), outcomes[slot, agreed]
            return (sum(own) + _PRIOR_WEIGHT * usual) / (len(own) + _PRIOR_WEIGHT)

        return {slot: (rate(slot, True), rate(slot, False)) for slot in sorted({slot for slot, _ in outcomes})}

    def lexicon(self, known: NDArray[np.bool_]) -> Lexicon:
        outcomes = ((i, bool(self._correct[i])) for i in np.flatnonzero(known).tolist())
        return self._texts.learn(outcomes) if self._texts else Lexicon({})

    def _text_columns(self, groups: Sequence[str], known: NDArray[np.bool_]) -> Floats:
        """No row is described by a lexicon that learnt from its own query, or the forests would overtrust it."""
        blocks = [np.empty((len(known), 0))]
        if self._texts and "linguistic" in groups:
            tables = [self._texts.linguistic(self.lexicon(known & (self._fold != fold))) for fold in range(FOLDS)]
            blocks.append(np.stack(tables)[self._fold, np.arange(len(known))])
        if self._texts and "graph" in groups:
            blocks.append(self._texts.graph)
        return np.hstack(blocks)

    def _fit(self, groups: Sequence[str], known: NDArray[np.bool_]) -> tuple[Classifier, list[Floats]]:
        """A classifier learnt from the known candidates, and each pool's table as it reads it."""
        rates, text = self.slot_rates(known), self._text_columns(groups, known)
        tables = [text[rows] for rows, _ in self._pools]
        if "voting" in groups:
            voting = (with_slot_rates(votes, [self._candidates[i] for i in rows], rates) for rows, votes in self._pools)
            tables = [np.hstack(pair) for pair in zip(voting, tables, strict=True)]
        parts = [
            np.c_[table, self._correct[rows]][known[rows]] for (rows, _), table in zip(self._pools, tables, strict=True)
        ]
        directions = [_DIRECTIONS.get(name, 0) for group in groups for name in COLUMNS[group]]
        return Classifier(_forests(np.vstack(parts), directions)), tables

    def classifier(self, groups: Sequence[str]) -> Classifier:
        chances = np.zeros((len(self._pools), len(self._candidates)))
        for fold in np.unique(self._fold[self.assessed]):
            classifier, tables = self._fit(groups, self.assessed & (self._fold != fold))
            for (rows, _), table, predicted in zip(self._pools, tables, chances, strict=True):
                held = self._fold[rows] == fold
                predicted[rows[held]] = classifier.predict(table[held])

        merged = []
        for (rows, votes), predicted in zip(self._pools, chances, strict=True):
            kept = select([self._candidates[i] for i in rows], predicted[rows], backing(votes), _THRESHOLDS[0])
            merged.append(self._curve(rows[list(kept)], np.array(list(kept.values()))))
        rows = self._pools[0].rows
        runs = group([self._candidates[i] for i in rows], lambda candidate: candidate.run).values()
        # The whole pool counts as much as its subsets together.
        ensemble = _peak(merged[0] + np.mean(merged[1:] or merged, axis=0))
        single = _peak(np.mean([self._curve(rows[run], chances[0, rows[run]]) for run in runs], axis=0))
        forests = self._fit(groups, self.assessed)[0].forests
        to_merge, to_filter = _THRESHOLDS[[ensemble, single]].round(3).tolist()
        return Classifier(forests, to_merge, to_filter, float(merged[0][ensemble]))

    def _curve(self, rows: Positions, chances: Floats) -> Floats:
        """The official F1 of these candidates at each threshold."""
        return np.array([self._f1(self._candidates[i].response for i in rows[chances >= t]) for t in _THRESHOLDS])


def _peak(curve: Floats) -> int:
    """The top of the smoothed curve, or the middle of a flat top: a lone spike is luck."""
    smooth = np.convolve(np.pad(curve, 2, "edge"), [1, 2, 3, 2, 1], "valid")
    tops = np.flatnonzero(smooth >= smooth.max() - 1e-9)
    return int(tops[len(tops) // 2])


def _scorer(key: Key, queries: set[str]) -> Callable[[Iterable[Response]], float]:
    """The official F1 over these queries alone."""
    rows = tuple(row for row in key.assessments if (parent_id(row.response.query) or row.response.query) in queries)
    if key.cold_start:
        cold_start = ColdStartScorer(Key(rows, True))
        return lambda run: cold_start.score(run).official.f1
    regular, slots = SlotFillingScorer(Key(rows, False)), {(row.response.query, row.response.slot) for row in rows}
    return lambda run: regular.score(run, slots).official.f1


def _forests(examples: Floats, directions: list[int]) -> tuple[Forest, ...]:
    """Bagged and boosted trees, from rows that end in their label. They err differently, and do better together."""
    from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier

    examples = examples.astype(np.float32)
    examples = examples[list({row.tobytes(): i for i, row in enumerate(examples)}.values())]
    table, labels = examples[:, :-1], examples[:, -1].astype(int)
    table[:, np.isnan(table).all(axis=0)] = 0
    leaf = min(max(len(table) // 100, 1), 10)
    bagged = ExtraTreesClassifier(60, min_samples_leaf=leaf, max_features=0.3, random_state=0)
    boosted = HistGradientBoostingClassifier(
        learning_rate=0.06,
        max_iter=150,
        max_depth=4,
        min_samples_leaf=4 * leaf,
        max_features=0.3,
        max_bins=32,
        monotonic_cst=directions,
        early_stopping=False,
        random_state=0,
    )
    return tuple(Forest.from_sklearn(model.fit(table, labels)) for model in (bagged, boosted))
