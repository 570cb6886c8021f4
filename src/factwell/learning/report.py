"""What `learn` found, and how far its model can be trusted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from factwell.reading.pieces import Floats

FEWEST_FACTS = 5
"""A relation with fewer facts in the documents is left out of the model."""
ENOUGH_FACTS = 30
PATTERNS = 5


@dataclass(frozen=True, slots=True)
class RelationReport:
    relation: str
    facts: int
    """Known facts given."""
    aligned: int
    """Those that found a sentence."""
    sentences: int = 0
    precision: float | None = None
    """Estimated on held-out bags, allowing for true facts that aren't known. None if it wasn't learnt."""
    known_precision: float | None = None
    """The same, counting every fact that isn't known as wrong."""
    recall: float | None = None
    patterns: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    method: str
    documents: int
    negative_bags: int
    relations: tuple[RelationReport, ...]
    warnings: tuple[str, ...] = ()


def strongest_patterns(wordings: Sequence[str], chances: Floats) -> tuple[str, ...]:
    """Of the wordings in a relation's own bags, those that the model believes most often and most surely."""
    found = defaultdict(list)
    for words, chance in zip(wordings, chances.tolist(), strict=True):
        if words:
            found[words].append(chance)
    strengths = {words: sum(own) ** 2 / len(own) for words, own in found.items() if max(own) >= 0.5}
    return tuple(sorted(strengths, key=lambda words: (-strengths[words], words))[:PATTERNS])


def warning(report: RelationReport) -> str | None:
    found = f"{report.relation}: {report.aligned} of its {report.facts} known facts found a sentence"
    if not report.facts:
        return f"{report.relation} is left out: there are no known facts of it"
    if report.aligned < FEWEST_FACTS:
        return f"{found}, too few to learn from, so it is left out"
    if report.aligned < ENOUGH_FACTS:
        return f"{found}, too few to learn it well; {ENOUGH_FACTS} or more are needed, and hundreds are better"
    if not report.recall:
        return f"{report.relation}: no held-out fact was found, so the documents may not state it"
    return None
