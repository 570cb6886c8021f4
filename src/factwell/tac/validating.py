"""Slot-filler validation: a trained model's verdicts on other systems' runs, one by one or merged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from factwell.forest import Floats
from factwell.tac.candidates import Candidate
from factwell.tac.ids import parent_id
from factwell.tac.model import Model, with_slot_rates
from factwell.tac.responses import Run, check_run_id
from factwell.tac.selection import select
from factwell.tac.texts import Sources, Texts
from factwell.tac.votes import Ballot, backing
from factwell.validation.features import FEATURE_SETS


@dataclass(frozen=True, slots=True)
class Verdicts:
    """Whether to keep each candidate, by its id. Its string is the file of 1 and -1."""

    keep: dict[str, bool]
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "".join(f"{candidate}\t{1 if keep else -1}\n" for candidate, keep in self.keep.items())


def ensemble(
    candidates: Sequence[Candidate],
    model: Model,
    sources: Sources | None = None,
    *,
    run_id: str = "factwell",
    threshold: float | None = None,
) -> Run:
    """One run: each believable answer once, on the line likeliest to be judged correct."""
    check_run_id(run_id)
    votes = Ballot(candidates).features()
    chances, features, warnings = _chances(candidates, votes, model, sources)
    threshold = model.classifiers[features].ensemble_threshold if threshold is None else threshold
    kept = select(candidates, chances, backing(votes), threshold)
    return Run(tuple(replace(candidates[i].response, run=run_id, confidence=p) for i, p in kept.items()), warnings)


def filter_runs(
    candidates: Sequence[Candidate], model: Model, sources: Sources | None = None, *, threshold: float | None = None
) -> Verdicts:
    """A verdict on each candidate. A hop-1 line falls with its parent, so that each filtered run stays valid."""
    chances, features, warnings = _chances(candidates, Ballot(candidates).features(), model, sources)
    threshold = model.classifiers[features].filter_threshold if threshold is None else threshold
    believed = [c for c, chance in zip(candidates, chances, strict=True) if chance >= threshold]
    parents = {(c.run, c.response.child) for c in believed if not parent_id(c.response.query)}
    kept = {c.id for c in believed if not parent_id(c.response.query) or (c.run, c.response.query) in parents}
    return Verdicts({candidate.id: candidate.id in kept for candidate in candidates}, warnings)


def _chances(
    candidates: Sequence[Candidate], votes: Floats, model: Model, sources: Sources | None
) -> tuple[Floats, str, tuple[str, ...]]:
    """Each candidate's probability, the feature set that gave it, and what the user should know."""
    warnings = []
    if len({candidate.team for candidate in candidates}) == 1:
        warnings.append("all the responses are one team's, so no vote backs any; runs are told apart by column 3.")
    blocks = {"voting": with_slot_rates(votes, candidates, model.slot_rates)}
    chances = model.classifiers["voting"].predict(blocks["voting"])
    if sources is None or model.features == "voting":
        if sources is not None:
            warnings.append("the model was trained on votes alone, so the documents weren't used.")
        elif model.features != "voting":
            warnings.append("the model can also read the source documents; without them it used votes alone.")
        return chances, "voting", tuple(warnings)

    texts, groups = Texts(sources, candidates), FEATURE_SETS[model.features]
    blocks["linguistic"] = texts.linguistic(model.lexicon)
    if "graph" in groups:
        blocks["graph"] = texts.graph
    table = np.hstack([blocks[group] for group in groups])
    chances[texts.found] = model.classifiers[model.features].predict(table[texts.found])
    if missing := int((~texts.found).sum()):
        warnings.append(f"{missing:,} responses cite documents that weren't given, and were judged on votes alone.")
    return chances, model.features, tuple(warnings)
