"""Precision, recall and F1, and the report that both scorers give."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any


@dataclass(frozen=True, slots=True)
class Measures:
    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0

    @classmethod
    def of(cls, right: float, answered: float, expected: float) -> "Measures":
        precision, recall = right / answered if answered else 0.0, right / expected if expected else 0.0
        return cls(precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0)

    @classmethod
    def mean(cls, parts: Sequence["Measures"]) -> "Measures":
        if not parts:
            return cls()
        return cls(fmean(p.precision for p in parts), fmean(p.recall for p in parts), fmean(p.f1 for p in parts))


@dataclass(frozen=True, slots=True)
class Score:
    scorer: str
    official: Measures
    counts: Mapping[str, int]
    tables: Mapping[str, Mapping[str, Measures]] = field(default_factory=dict)
    """Other views, such as `tables["macro"]["hop 1"]`."""
    warnings: tuple[str, ...] = ()
    """Among them, each way in which the official figure flatters this run."""

    def as_json(self) -> dict[str, Any]:
        tables = {name: {row: asdict(m) for row, m in rows.items()} for name, rows in self.tables.items()}
        return asdict(self.official) | {
            "scorer": self.scorer,
            "counts": dict(self.counts),
            **tables,
            "warnings": list(self.warnings),
        }

    def __str__(self) -> str:
        rows = {"official": self.official}
        rows |= {f"{name}, {row}": m for name, table in self.tables.items() for row, m in table.items()}
        width = max(map(len, [*rows, self.scorer]))
        lines = [f"{self.scorer:{width}}  precision  recall      F1"]
        lines += [f"{name:{width}}  {m.precision:9.4f}  {m.recall:6.4f}  {m.f1:6.4f}" for name, m in rows.items()]
        lines += ["", ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in self.counts.items())]
        return "\n".join(lines + [f"Note: {warning}" for warning in self.warnings])
