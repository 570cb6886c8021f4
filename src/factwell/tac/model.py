"""A trained slot-filler validator, and its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from factwell.errors import ModelError
from factwell.forest import Floats, Forest
from factwell.model_files import loading_model, save_model
from factwell.tac.candidates import Candidate
from factwell.tac.texts import LINGUISTIC_FEATURES
from factwell.tac.votes import VOTING_FEATURES
from factwell.validation.features import FEATURE_SETS
from factwell.validation.graph import MEASURES
from factwell.validation.language import Lexicon

KIND = "slot-filler validator"
FORMAT = 1

COLUMNS = {
    "voting": (*VOTING_FEATURES, "slot_rate_agreed", "slot_rate_alone"),
    "linguistic": LINGUISTIC_FEATURES,
    "graph": MEASURES,
}

SlotRates = Mapping[str, tuple[float, float]]
"""How often a slot's answers are right when teams agree, and when one is alone. "" stands for any other slot."""


def with_slot_rates(votes: Floats, candidates: Sequence[Candidate], rates: SlotRates) -> Floats:
    return np.hstack([votes, [rates.get(candidate.response.slot, rates[""]) for candidate in candidates]])


def columns(features: str) -> list[str]:
    return [name for group in FEATURE_SETS[features] for name in COLUMNS[group]]


@dataclass(frozen=True, slots=True)
class Classifier:
    forests: tuple[Forest, ...]
    """Their probabilities are averaged."""
    ensemble_threshold: float = 0.5
    filter_threshold: float = 0.5
    """Lower, as a rule: a single run has less precision to lose."""
    held_out_f1: float = 0.0
    """The official F1 of the training runs' ensemble, each query predicted by forests that never saw it."""

    def predict(self, table: Floats) -> Floats:
        return np.mean([forest.predict(table) for forest in self.forests], axis=0)


@dataclass(frozen=True, slots=True)
class Model:
    features: str
    """One of the validator's FEATURE_SETS."""
    classifiers: Mapping[str, Classifier]
    """For that set, and for `voting`, which serves when there are no documents."""
    slot_rates: SlotRates
    lexicon: Lexicon

    def save(self, path: str | Path) -> None:
        arrays: dict[str, Any] = {}
        settings = {}
        for name, c in self.classifiers.items():
            settings[name] = [len(c.forests), c.ensemble_threshold, c.filter_threshold, c.held_out_f1]
            for number, forest in enumerate(c.forests):
                arrays |= forest.to_arrays(f"{name}.{number}.")
        header = {
            "features": self.features,
            "columns": {name: columns(name) for name in self.classifiers},
            "classifiers": settings,
            "slot_rates": dict(self.slot_rates),
            "lexicon": self.lexicon.to_json(),
        }
        save_model(path, KIND, FORMAT, header, arrays)

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        with loading_model(path, KIND, FORMAT) as (header, arrays):
            if any(names != columns(name) for name, names in header["columns"].items()):
                raise ModelError(f"{path} reads other features than this version of factwell: train it again.")
            classifiers = {}
            for name in {header["features"], "voting"}:
                count, *figures = header["classifiers"][name]
                forests = tuple(Forest.from_arrays(arrays, f"{name}.{number}.") for number in range(count))
                if {forest.width for forest in forests} != {len(columns(name))}:
                    raise ValueError("the forests don't fit the features")
                classifiers[name] = Classifier(forests, *map(float, figures))
            saved = header["slot_rates"]
            rates = {slot: (float(saved[slot][0]), float(saved[slot][1])) for slot in {"", *saved}}
            return cls(header["features"], classifiers, rates, Lexicon.from_json(header["lexicon"]))
