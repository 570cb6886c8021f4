"""The sources' votes on outside claims, joined to what the documents say."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence

from factwell.schema.names import fold
from factwell.validation.ensemble import STATED, Ensemble, Signals
from factwell.validation.language import Lexicon
from factwell.validation.odds import log_odds
from factwell.validation.outside.inquiry import Case, Lead
from factwell.validation.voting import credibility

_DOCUMENTS = ""
"""Our own reading votes too, under a name that no source can have."""
_BACKWARDS = 0.3
_UNHINTED = 0.45
"""Just short of acceptance: two names in one sentence are no relation."""
_MOST_BACKING = 3.0
_WARINESS = 0.12
"""Credibility stays this far from 0 and 1, so that votes can tip a doubtful sentence and no more."""


class Votes:
    """Who makes each claim, how credible they are, and how sure they say they are."""

    def __init__(self, cases: Sequence[Case], ensemble: Ensemble) -> None:
        self._ensemble = ensemble
        self._sources: dict[Hashable, set[str]] = defaultdict(set)
        self._confidences: dict[str, list[float]] = defaultdict(list)
        votes = []
        for case in cases:
            claim = case.claim
            if claim.confidence is not None:
                self._confidences[claim.source].append(claim.confidence)
            if case.leads:  # of other claims the documents know nothing, which is no fault of their source
                self._sources[_meaning(case)].add(claim.source)
                votes.append((claim.source, _meaning(case)))
                if any(confidence(lead, lead.signals, ensemble) >= STATED for lead in case.leads):
                    votes.append((_DOCUMENTS, _meaning(case)))
        for confidences in self._confidences.values():
            confidences.sort()
        self.credibility = credibility([*votes, (_DOCUMENTS, None)])
        del self.credibility[_DOCUMENTS]

    def signals(self, case: Case, lead: Lead, taught: Lexicon | None = None) -> Signals:
        source, best = case.claim.source, lead.assessment.witness.best
        backers = self._sources[_meaning(case)] - {source}
        signals = {
            **lead.signals,
            "source credibility": float(log_odds(self.credibility[source], _WARINESS)),
            "other sources": min(math.fsum(self.credibility[other] for other in backers), _MOST_BACKING),
            f"source {source}": 1.0,
            f"relation {best.relation}": 1.0,
        }
        if (own := case.claim.confidence) is not None:
            all_given = self._confidences[source]
            rank = (bisect_left(all_given, own) + bisect_right(all_given, own)) / 2
            signals["source's confidence"] = (rank - len(all_given) / 2) / (len(all_given) + 4)
        taught = taught or self._ensemble.taught
        if usage := taught.usages.get(best.relation):
            trigger, _, pattern, *_ = taught.features(best.relation, best.wording)
            usual = log_odds(usage.precision((0, 0)))
            signals["taught trigger"] = float(log_odds(trigger) - usual)
            signals["taught pattern"] = 0.0 if math.isnan(pattern) else float(log_odds(pattern) - usual)
        return signals


def confidence(lead: Lead, signals: Signals, ensemble: Ensemble) -> float:
    if is_weighable(lead):
        return min(ensemble.confidence(signals), 1.0 if lead.hinted else _UNHINTED)
    return min(lead.assessment.confidence, _BACKWARDS) if lead.backwards else lead.assessment.confidence


def is_weighable(lead: Lead) -> bool:
    """No number of votes makes a denial true, or a parent its child's child."""
    return bool(lead.signals) and lead.assessment.witness.asserted and not lead.backwards


def _meaning(case: Case) -> Hashable:
    """Equal for claims that say one thing in different words."""
    assert case.sense
    sense = case.sense
    subject = sense.subjects[0].id if sense.subjects else fold(sense.subject)
    filler = sense.objects[0].id if sense.objects else fold(sense.value() or sense.object)
    return sense.relation.name, frozenset((subject, filler)) if sense.relation.symmetric else (subject, filler)
