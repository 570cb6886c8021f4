"""Train a ranker for one relation, keep it in a file, and score pairs with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from factwell.errors import FactwellError
from factwell.model_files import loading_model, save_model
from factwell.ranking.blend import Blend, whole_scores
from factwell.ranking.candidates import Candidates, Coverage, Ints
from factwell.ranking.evidence import RankingEvidence
from factwell.ranking.pairs import TOP_SCORE, Pair, read_labels, read_pairs
from factwell.ranking.relsifter import GridSearch, RelSifter, Search
from factwell.ranking.signals import signal_table
from factwell.ranking.stated import Reasons

__all__ = ["Pair", "Ranker", "RankingEvidence", "Score", "Scoring", "Search", "read_labels", "read_pairs", "train"]

KIND = "ranking model"
VERSION = 1
CLAMP = (2, 5)
"""Scores cut to this range are never less accurate by the contest's measure, and say less."""


@dataclass(frozen=True, slots=True)
class Score:
    subject: str
    object: str
    score: int
    evidence: tuple[str, ...]
    """The kinds of evidence that know the subject. With none, the score rests on the objects alone."""
    reasons: Reasons = ()
    """By default the usual score and what moved it; for RelSifter, the activities and words that the two ends share."""


@dataclass(frozen=True, slots=True)
class Scoring:
    scores: tuple[Score, ...]
    coverage: Coverage
    notes: tuple[str, ...] = ()

    @property
    def unknown(self) -> list[str]:
        """The subjects about whom there was no evidence."""
        return list(dict.fromkeys(score.subject for score in self.scores if not score.evidence))


@dataclass(frozen=True, slots=True)
class Ranker:
    relation: str
    predicates: tuple[str, ...]
    kinds: tuple[str, ...]
    """The kinds of evidence from which it learnt."""
    model: Blend | RelSifter
    summary: str

    def score(
        self, pairs: Sequence[Pair], evidence: RankingEvidence, *, clamp: bool = False, why: bool = False
    ) -> Scoring:
        """Score pairs, in their order. Give all of a subject's objects together: each is weighed against the others."""
        if not pairs:
            return Scoring((), Coverage(0, 0, 0, 0, 0, 0))
        candidates = Candidates(pairs, evidence)
        if isinstance(self.model, RelSifter):
            values, shared = self.model.score(candidates, why)
            reasons = [tuple((token, round(value, 2)) for token, value in found) for found in shared]
        else:
            values, reasons = _score_blend(self.model, candidates, why)
        values = values.clip(*CLAMP) if clamp else values
        known = known_kinds(candidates, self.model.kinds if isinstance(self.model, RelSifter) else None)
        scores = tuple(
            Score(pair.subject, pair.object, int(values[i]), known[candidates.subject[i]], reasons[i] if why else ())
            for pair, i in zip(pairs, candidates.rows, strict=True)
        )
        notes = [
            f"The model learnt from --{kind}, and none is given: its scores will be worse."
            for kind in self.kinds
            if kind not in evidence.kinds
        ]
        notes += [
            f"The model learnt without --{kind}, and makes little or no use of it: train it again with that."
            for kind in evidence.kinds
            if kind not in self.kinds and isinstance(self.model, Blend)
        ]
        return Scoring(scores, candidates.coverage, tuple(notes))

    def save(self, path: str | Path) -> None:
        header = {name: getattr(self, name) for name in ("relation", "predicates", "kinds", "summary")}
        header["method"] = "relsifter" if isinstance(self.model, RelSifter) else "blend"
        save_model(path, KIND, VERSION, header, self.model.to_arrays())

    @classmethod
    def load(cls, path: str | Path) -> "Ranker":
        with loading_model(path, KIND, VERSION) as (header, arrays):
            model = RelSifter.from_arrays(arrays) if header["method"] == "relsifter" else Blend.from_arrays(arrays)
            return cls(
                str(header["relation"]), tuple(header["predicates"]), tuple(header["kinds"]), model, header["summary"]
            )


def train(labels: Sequence[Pair], evidence: RankingEvidence, relsifter: Search | None = None) -> Ranker:
    """Learn from scored pairs: by the default method, or by RelSifter's search if one is given."""
    truth = scores_of(labels)
    candidates = Candidates(labels, evidence)
    summary = f"Learnt {evidence.relation} from {len(labels):,} labels. {candidates.coverage}"
    if relsifter is None:
        blend = Blend.fit(signal_table(candidates).take(candidates.rows), truth)
        return Ranker(evidence.relation, evidence.predicates, tuple(evidence.kinds), blend, summary)
    search = GridSearch(candidates, truth, relsifter)
    model = search.fit()
    summary += f" Chosen: {search.best}, with cross-validated accuracy {search.best.measures.accuracy:.3f}."
    return Ranker(evidence.relation, evidence.predicates, tuple(model.kinds), model, summary)


def scores_of(labels: Sequence[Pair]) -> Ints:
    if not labels or any(label.score not in range(TOP_SCORE + 1) for label in labels):
        raise FactwellError(f"Labels are needed, each with a whole score from 0 to {TOP_SCORE}.")
    return np.array([label.score for label in labels], dtype=np.int64)


def known_kinds(candidates: Candidates, among: Sequence[str] | None = None) -> list[tuple[str, ...]]:
    """For each subject, the kinds of evidence that know it."""
    found = {kind: known for kind, known in candidates.found.items() if among is None or kind in among}
    return [tuple(kind for kind in found if found[kind][number]) for number in range(len(candidates.subjects))]


def _score_blend(model: Blend, candidates: Candidates, why: bool) -> tuple[Ints, list[Reasons]]:
    table = signal_table(candidates)
    reasons: list[Reasons] = []
    if why:
        usual, families = model.explain(table)
        for effects in np.column_stack(list(families.values())).round(2).tolist():
            parts = sorted(zip(families, effects, strict=True), key=lambda part: -abs(part[1]))
            reasons.append((("usual score", round(usual, 2)), *(part for part in parts if part[1])))
    return whole_scores(model.relevance(table)), reasons
