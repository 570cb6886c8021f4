"""The last step for an outside claim: a logistic regression over our reading of the text and the sources' votes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from factwell.validation.language import Lexicon
from factwell.validation.odds import probability

Signals = dict[str, float]
"""By name. One that is absent is zero, so each source and each relation can have its own."""

STATED = 0.5
"""The confidence from which an outside claim is accepted."""
VOTE_WEIGHTS = {"source credibility": 0.5, "other sources": 0.5, "source's confidence": 1.0}
"""Set by judgement, since our training claims have one source. A user's assessments refit them."""


@dataclass(frozen=True, slots=True)
class Ensemble:
    weights: dict[str, float] = field(default_factory=lambda: dict(VOTE_WEIGHTS))
    taught: Lexicon = field(default_factory=lambda: Lexicon({}))
    """The triggers and patterns of a user's assessments."""

    def confidence(self, signals: Signals) -> float:
        return float(probability(math.fsum(self.weights.get(name, 0) * value for name, value in signals.items())))

    def refit(self, examples: Sequence[Signals], correct: Sequence[bool], firmness: float) -> "Ensemble":
        """Move the weights towards the examples. `firmness` holds them to their present values, so few will do."""
        from scipy import optimize, sparse

        names = {name: column for column, name in enumerate(sorted({name for row in examples for name in row}))}
        cells = [(value, row, names[name]) for row, signals in enumerate(examples) for name, value in signals.items()]
        entries, rows, columns = zip(*cells, strict=True)
        table = sparse.csr_array((entries, (rows, columns)), (len(examples), len(names)))
        start, target = np.array([self.weights.get(name, 0.0) for name in names]), np.array(correct, float)

        def loss(weights: Any) -> tuple[float, Any]:
            odds, moved = table @ weights, weights - start
            value = (np.logaddexp(0, odds) - target * odds).sum() + firmness / 2 * moved @ moved
            return value, table.T @ (probability(odds) - target) + firmness * moved

        fitted = optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x.round(4).tolist()
        return Ensemble({**self.weights, **dict(zip(names, fitted, strict=True))}, self.taught)

    def to_json(self) -> dict[str, Any]:
        return {"weights": self.weights, "taught": self.taught.to_json()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Ensemble":
        weights = {name: float(weight) for name, weight in data["weights"].items()}
        if not all(map(math.isfinite, weights.values())):
            raise ValueError("its weights aren't numbers")
        return cls(weights, Lexicon.from_json(data["taught"]))
