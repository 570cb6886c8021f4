"""A learnt model: one file of arrays and JSON that holds its own schema."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from factwell.errors import SchemaError
from factwell.model_files import loading_model, pack_model, save_model
from factwell.reading.learnt.describing import METHODS, VECTOR_SIZE, Method
from factwell.reading.learnt.pairs import kinds_of
from factwell.reading.pieces import Floats
from factwell.schema import Schema

__all__ = ["METHODS", "Method", "Model", "Weights", "allowed_relations", "feature_matrix"]

KIND, FORMAT = "model of learnt relations", 1
_NO_MARGIN = -1e4


@dataclass(frozen=True, slots=True)
class Weights:
    """A linear scorer with a column for each relation."""

    features: sparse.csr_array
    vectors: Floats
    """No rows, for a method that doesn't use the reader's vectors."""
    bias: Floats
    exclusive: bool
    """MultiR gives a sentence one label, so a relation's margin is over its best rival as well as over "none"."""

    def margins(self, features: sparse.csr_array, vectors: Floats | None, allowed: np.ndarray) -> Floats:
        scores = (features @ self.features).toarray() + self.bias
        if vectors is not None:
            scores += vectors @ self.vectors
        scores = np.where(allowed, scores, _NO_MARGIN)
        if not self.exclusive:
            return scores
        second, best = np.sort(np.hstack([scores, np.zeros_like(scores[:, :1])]), axis=1)[:, -2:].T[:, :, None]
        return (scores - np.where(scores == best, second, best)).astype(scores.dtype)


@dataclass(frozen=True, eq=False)
class Model:
    schema: Schema
    method: Method
    features: Sequence[str]
    weights: Weights
    calibration: Floats
    """Two rows: the slope and the intercept that turn each relation's margin into log-odds."""
    reader: str | None = None
    """The digest of the reader whose vectors it was learnt on."""
    report: Mapping[str, Any] = field(default_factory=dict)
    """What `learn` found and estimated."""

    def probabilities(
        self, features: Iterable[Iterable[str]], vectors: Floats | None, kinds: Sequence[tuple[str, str]]
    ) -> Floats:
        """For each pair, the probability of each relation in the schema's order."""
        allowed = np.array([self._allowed[pair] for pair in kinds])
        margins = self.weights.margins(feature_matrix(features, self._columns), vectors, allowed)
        return expit(margins * self.calibration[0] + self.calibration[1]) * allowed

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features)}

    @cached_property
    def _allowed(self) -> dict[tuple[str, str], np.ndarray]:
        return allowed_relations(self.schema)

    @cached_property
    def digest(self) -> str:
        """The same for the same schema and weights, however they were compressed."""
        parts = [json.dumps(self._header()).encode(), *(array.tobytes() for array in self._arrays().values())]
        return hashlib.sha256(b"".join(parts)).hexdigest()

    def _header(self) -> dict[str, Any]:
        return {
            "schema": self.schema.to_dict(),
            "method": self.method,
            "reader": self.reader,
            "report": self.report,
            "exclusive": self.weights.exclusive,
        }

    def _arrays(self) -> dict[str, np.ndarray]:
        matrix = self.weights.features
        return {
            "features": np.frombuffer(json.dumps(list(self.features)).encode(), np.uint8),
            "data": matrix.data.astype("<f2"),
            "indices": matrix.indices.astype("<i4"),
            "lengths": np.diff(matrix.indptr).astype("<i4"),
            "vectors": self.weights.vectors.astype("<f4"),
            "bias": self.weights.bias.astype("<f4"),
            "calibration": self.calibration.astype("<f4"),
        }

    def to_bytes(self) -> bytes:
        return pack_model(KIND, FORMAT, self._header(), self._arrays())

    def save(self, path: str | Path) -> None:
        save_model(path, KIND, FORMAT, self._header(), self._arrays())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with loading_model(path, KIND, FORMAT) as (header, arrays):
            return cls._assemble(header, arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with loading_model("the file", KIND, FORMAT, data=data) as (header, arrays):
            return cls._assemble(header, arrays)

    @classmethod
    def _assemble(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        try:
            schema = Schema.from_dict(header["schema"])
        except SchemaError as error:
            raise ValueError("its schema is faulty") from error
        features = json.loads(arrays["features"].tobytes())
        data, vectors, bias, calibration = numbers = [
            arrays[name].astype(np.float32) for name in ("data", "vectors", "bias", "calibration")
        ]
        starts = np.concatenate([[0], arrays["lengths"].cumsum()])
        matrix = sparse.csr_array((data, arrays["indices"], starts), shape=(len(features), len(schema)))
        matrix.check_format()  # SciPy's products trust the indices
        shapes = vectors.shape[1:], bias.shape, calibration.shape
        if shapes != ((len(schema),), (len(schema),), (2, len(schema))) or header["method"] not in METHODS:
            raise ValueError("its parts don't fit")
        if len(vectors) != (VECTOR_SIZE if header["method"] == "reader" else 0):
            raise ValueError("its vectors aren't this reader's")
        if len(set(features)) != len(features) or not all(np.isfinite(array).all() for array in numbers):
            raise ValueError("its weights are unusable")
        weights = Weights(matrix, vectors, bias, bool(header["exclusive"]))
        return cls(schema, header["method"], features, weights, calibration, header["reader"], header["report"])


def allowed_relations(schema: Schema) -> dict[tuple[str, str], np.ndarray]:
    """For each two kinds of end, which of the schema's relations may join them."""
    kinds = [kinds_of(relation) for relation in schema]
    return {pair: np.array([pair in own for own in kinds]) for pair in frozenset().union(*kinds)}


def feature_matrix(features: Iterable[Iterable[str]], columns: Mapping[str, int]) -> sparse.csr_array:
    indices: list[int] = []
    starts = [0]
    for row in features:
        indices += [column for column in map(columns.get, row) if column is not None]
        starts.append(len(indices))
    parts = np.ones(len(indices), np.float32), np.array(indices, np.int32), np.array(starts, np.int32)
    return sparse.csr_array(parts, shape=(len(starts) - 1, len(columns)))
