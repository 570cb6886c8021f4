"""The validator's learnt parts, and the file that holds them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from factwell.errors import FactwellError, ModelError
from factwell.model_files import loading_model, save_model
from factwell.validation.classifier import Classifier
from factwell.validation.ensemble import Ensemble
from factwell.validation.features import COLUMNS, FEATURE_SETS
from factwell.validation.language import Lexicon

SHIPPED = Path(__file__).parent.parent / "models" / "validator.npz"
KIND = "factwell validator"
VERSION = 1


@dataclass(frozen=True, slots=True, eq=False)
class Validator:
    lexicon: Lexicon
    trust: dict[str, float]
    """The precision of each source that it was trained on."""
    classifiers: dict[str, Classifier]
    """One for each of `FEATURE_SETS`."""
    ensemble: Ensemble
    features: str = "voting+linguistic"

    @property
    def classifier(self) -> Classifier:
        return self.classifiers[self.features]

    def using(self, features: str) -> "Validator":
        """The same validator, judging by another of the paper's four models."""
        if features not in self.classifiers:
            raise FactwellError(f"there is no feature set {features!r}; choose from {', '.join(self.classifiers)}")
        return replace(self, features=features)

    @staticmethod
    @cache
    def shipped() -> "Validator":
        return Validator.load(SHIPPED)

    @classmethod
    def load(cls, path: str | Path) -> "Validator":
        with loading_model(path, KIND, VERSION) as (header, arrays):
            if header["columns"] != list(COLUMNS):
                raise ModelError(f"{path} is from another version of factwell: train it again.")
            return cls(
                lexicon=Lexicon.from_json(header["lexicon"]),
                trust={source: float(trust) for source, trust in header["trust"].items()},
                classifiers={n: Classifier.from_arrays(groups, arrays, f"{n}.") for n, groups in FEATURE_SETS.items()},
                ensemble=Ensemble.from_json(header["ensemble"]),
            ).using(header["features"])

    def save(self, path: str | Path) -> None:
        header = {
            "columns": COLUMNS,
            "features": self.features,
            "lexicon": self.lexicon.to_json(),
            "trust": self.trust,
            "ensemble": self.ensemble.to_json(),
        }
        arrays = {key: a for name, each in self.classifiers.items() for key, a in each.to_arrays(f"{name}.").items()}
        save_model(path, KIND, VERSION, header, arrays)
