"""Fitting the validator to a user's own assessments of claims."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from factwell.errors import FactwellError
from factwell.validation.ensemble import STATED, Ensemble, Signals
from factwell.validation.language import Lexicon
from factwell.validation.model import Validator
from factwell.validation.outside.inquiry import Case, Lead
from factwell.validation.outside.weighing import Votes, is_weighable

FEWEST_OF_EACH = 5
_FOLDS = 5
_FIRMNESS = 3.0


@dataclass(frozen=True, slots=True)
class Lesson:
    validator: Validator
    assessed: int
    used: int
    """Those for which a sentence names both ends and doesn't deny the claim. No training changes the others."""
    accuracy_before: float
    accuracy_after: float
    """On the claims used, each judged by a fit that left it out."""


def teach(cases: Sequence[Case], validator: Validator) -> Lesson:
    """Learn the user's triggers and patterns, how far to trust each source, and how to weigh them with the forest."""
    start = validator.ensemble
    votes = Votes(cases, start)
    examples = [(case, lead) for case in cases if case.claim.correct is not None and (lead := best_lead(case, start))]
    correct = [bool(case.claim.correct) for case, _ in examples]
    if min(sum(correct), len(correct) - sum(correct)) < FEWEST_OF_EACH:
        raise FactwellError(
            f"Training needs at least {FEWEST_OF_EACH} right and {FEWEST_OF_EACH} wrong claims whose two ends share a "
            f"sentence in the knowledge base; there are {sum(correct)} and {len(correct) - sum(correct)}."
        )

    def fit(chosen: Sequence[tuple[Case, Lead]]) -> Ensemble:
        if not chosen:
            return start
        # A claim's own words would vouch for it, so its signals come from the other folds' lexicon.
        lexicons = [_lexicon([e for e in chosen if _fold(e[1]) != fold], start) for fold in range(_FOLDS)]
        rows: list[Signals] = [votes.signals(case, lead, lexicons[_fold(lead)]) for case, lead in chosen]
        fitted = start.refit(rows, [bool(case.claim.correct) for case, _ in chosen], _FIRMNESS)
        return replace(fitted, taught=_lexicon(chosen, start))

    def accuracy(by_fold: Sequence[Ensemble]) -> float:
        judges = ((case, lead, by_fold[_fold(lead)]) for case, lead in examples)
        verdicts = (e.confidence(votes.signals(case, lead, e.taught)) >= STATED for case, lead, e in judges)
        return sum(verdict == truth for verdict, truth in zip(verdicts, correct, strict=True)) / len(correct)

    after = accuracy([fit([e for e in examples if _fold(e[1]) != fold]) for fold in range(_FOLDS)])
    return Lesson(
        replace(validator, ensemble=fit(examples)), len(cases), len(examples), accuracy([start] * _FOLDS), after
    )


def best_lead(case: Case, ensemble: Ensemble) -> Lead | None:
    weighable = filter(is_weighable, case.leads)
    return max(weighable, key=lambda lead: ensemble.confidence(lead.signals), default=None)


def _fold(lead: Lead) -> int:
    return zlib.crc32(lead.assessment.witness.best.quote.encode(errors="replace")) % _FOLDS


def _lexicon(examples: Sequence[tuple[Case, Lead]], start: Ensemble) -> Lexicon:
    claims = ((lead.assessment.witness.best, bool(case.claim.correct)) for case, lead in examples)
    return start.taught.extend(Lexicon.learn((claim.relation, claim.wording, correct) for claim, correct in claims))
