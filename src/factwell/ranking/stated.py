"""Relevance inside a knowledge base, from how early and how often its documents state each fact."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from factwell.errors import ModelError
from factwell.facts import Fact
from factwell.ranking.derivation import PROFESSION, derive_professions
from factwell.schema import Schema

FORMAT = "factwell-relevance/1"
RANKED_RELATIONS = ("title", "nationality")
_OPENING_CHARACTERS = 200

Reasons = tuple[tuple[str, float], ...]


class Prominence(NamedTuple):
    """How a fact stands among its subject's others of one relation. Each runs from 0 to 1, and more is better."""

    order: float
    opening: float
    share: float
    documents: float
    alone: float
    current: float


_LABELS = (
    "stated before the person's others",
    "stated early in a document",
    "stated more often than the person's others",
    "stated in many documents",
    "one of few",
    "not called former",
)


@dataclass(frozen=True, slots=True)
class ProminenceModel:
    usual: float
    """The relevance of a fact whose signals are all at `means`."""
    means: Sequence[float]
    weights: Sequence[float]

    def effects(self, signals: Prominence) -> list[float]:
        return [weight * (x - mean) for x, mean, weight in zip(signals, self.means, self.weights, strict=True)]

    def relevance(self, signals: Prominence) -> float:
        return round(min(max(self.usual + sum(self.effects(signals)), 0.0), 7.0), 2)


@cache
def shipped_model() -> ProminenceModel:
    try:
        data = json.loads(files("factwell").joinpath("models", "relevance.json").read_bytes())
        if data["format"] != FORMAT or data["signals"] != list(Prominence._fields):
            raise ValueError(data["format"])
        return ProminenceModel(data["usual"], data["means"], data["weights"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            "The relevance model is missing, damaged or of another version: reinstall factwell."
        ) from error


def rank_facts(facts: Iterable[Fact], schema: Schema) -> list[Fact]:
    """The facts in their order, then the professions that their titles imply.

    Accepted titles, professions and nationalities get a relevance from 0 to 7. It depends only on facts that involve
    the same person, in whatever order they come.
    """
    ranked = list(facts)
    ranked += derive_professions(ranked)
    model = shipped_model()
    for place, signals in prominences(ranked, schema):
        ranked[place] = replace(ranked[place], relevance=model.relevance(signals))
    return ranked


def explain_relevance(facts: Iterable[Fact], schema: Schema) -> dict[str, Reasons]:
    """By fact id: the usual relevance, then what each signal adds or takes, largest first.

    Give it all the ranked facts of a person, or of many. The parts sum to the relevance before it is cut to 0–7.
    """
    listed, model = list(facts), shipped_model()
    reasons = {}
    for place, signals in prominences(listed, schema):
        effects = sorted(zip(_LABELS, model.effects(signals), strict=True), key=lambda pair: -abs(pair[1]))
        parts = (("usual relevance", model.usual), *effects)
        reasons[listed[place].id] = tuple((label, round(effect, 2)) for label, effect in parts if abs(effect) >= 0.005)
    return reasons


def prominences(facts: Sequence[Fact], schema: Schema) -> Iterator[tuple[int, Prominence]]:
    """The place and signals of each fact that takes a relevance."""
    relations = {PROFESSION, *(name for name in RANKED_RELATIONS if name in schema)}
    rivals: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, fact in enumerate(facts):
        if fact.relation in relations and fact.accepted and fact.evidence:
            rivals[fact.subject.id, fact.relation].append(place)
    for places in rivals.values():
        yield from zip(places, _compare([facts[place] for place in places]), strict=True)


def _compare(rivals: Sequence[Fact]) -> Iterator[Prominence]:
    firsts = [_first_statements(fact) for fact in rivals]
    ranks: dict[str, dict[int, int]] = defaultdict(dict)
    for document, start in sorted({item for first in firsts for item in first.items()}):
        ranks[document][start] = len(ranks[document])
    votes = [math.fsum((1 + ranks[document][start]) ** -0.5 for document, start in first.items()) for first in firsts]
    total = math.fsum(votes)
    for fact, first, vote in zip(rivals, firsts, votes, strict=True):
        yield Prominence(
            order=vote / len(first),
            opening=1 / (1 + min(first.values()) / _OPENING_CHARACTERS),
            share=math.sqrt(vote / total),
            documents=1 - len(first) ** -0.5,
            alone=len(rivals) ** -0.5,
            current=sum(evidence.qualifier != "former" for evidence in fact.evidence) / len(fact.evidence),
        )


def _first_statements(fact: Fact) -> dict[str, int]:
    """Where each document first states it."""
    first: dict[str, int] = {}
    for evidence in fact.evidence:
        first[evidence.document] = min(evidence.object.start, first.get(evidence.document, evidence.object.start))
    return first
