"""The confidence of each witness: the forest's, except where a source or a relation is new to it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from factwell.records import Reading
from factwell.validation.decisions import ACCEPTANCE, DENIED, SUPPOSED, Assessment
from factwell.validation.features import Corpus
from factwell.validation.model import Validator
from factwell.validation.odds import log_odds, probability
from factwell.validation.voting import FIRM, credibility
from factwell.validation.witnesses import CHECKED, Witness

UNASSERTED = 0.02
"""The most that is given to what a document only denies or supposes."""
_WITNESSES_AT_ONCE = 25_000
_CORROBORATION = 0.5
"""Log-odds for each doubling of the independent documents, where no forest weighs them."""


def assess(corpus: Corpus, witnesses: Sequence[Witness], validator: Validator) -> list[Assessment]:
    trust, assessments = _trust_in_new_sources(corpus, validator), []
    for start in range(0, len(witnesses), _WITNESSES_AT_ONCE):
        part = witnesses[start : start + _WITNESSES_AT_ONCE]
        judged = _by_forest(corpus, [witness for witness in part if _is_familiar(witness, validator)], validator)
        assessments += [_adjusted(judged.get(w) or Assessment(w, 0.0), corpus, validator, trust) for w in part]
    return assessments


def is_local(readings: Iterable[Reading], validator: Validator) -> bool:
    """Whether a witness's confidence depends only on the readings that claim something of its subject."""
    voters = {c.source for reading in readings for c in reading.claims if c.relation in validator.lexicon.usages}
    has_new_source = any(source not in validator.trust and not source.startswith(CHECKED) for source in voters)
    return "graph" not in validator.classifier.groups and not has_new_source


def _by_forest(corpus: Corpus, witnesses: Sequence[Witness], validator: Validator) -> dict[Witness, Assessment]:
    table = corpus.table(witnesses, validator.lexicon, validator.classifier.groups)
    confidences, parts = validator.classifier.explain(table)
    # Equal reasons are one object, which saves most of their memory.
    reason = cache(lambda name, effect: (name, effect))
    rows = zip(
        witnesses, confidences.tolist(), *((part.round(3) + 0.0).tolist() for part in parts.values()), strict=True
    )
    return {w: Assessment(w, confidence, tuple(map(reason, parts, effects))) for w, confidence, *effects in rows}


def _is_familiar(witness: Witness, validator: Validator) -> bool:
    known = witness.statement.relation in validator.lexicon.usages
    return known and any(claim.source in validator.trust for claim in witness.claims)


def _trust_in_new_sources(corpus: Corpus, validator: Validator) -> dict[str, float]:
    """By agreement, on the relations that the shipped sources also find: elsewhere they are silent, not against."""
    votes = [
        (claim.source, witness)
        for witness in corpus.witnesses
        if witness.statement.relation in validator.lexicon.usages
        for claim in witness.claims
        if claim.score >= FIRM and not claim.source.startswith(CHECKED)
    ]
    return credibility(votes) if any(source not in validator.trust for source, _ in votes) else {}


def _adjusted(assessment: Assessment, corpus: Corpus, validator: Validator, trust: Mapping[str, float]) -> Assessment:
    witness = assessment.witness
    known = witness.statement.relation in validator.lexicon.usages
    checked = 0.0
    for claim in witness.claims:
        if claim.source.startswith(CHECKED):
            checked = max(checked, claim.score)
        elif not known or claim.source not in validator.trust:
            odds = log_odds(claim.score, 0.02) + (log_odds(trust.get(claim.source, 0.5)) / 2 if known else 0)
            assessment = _at_least(assessment, float(probability(odds)), "source's own score")
            support = _CORROBORATION * math.log2(1 + min(corpus.ballot.others(witness), 7))
            assessment = _at_least(assessment, float(probability(odds + support)), "other documents")
    if assessment.confidence < ACCEPTANCE:
        assessment = _at_least(assessment, checked, "outside claim")
    if not witness.asserted:
        cause = DENIED if witness.best.wording.negated else SUPPOSED
        assessment = _moved(assessment, min(assessment.confidence, UNASSERTED), cause)
    return assessment


def _at_least(assessment: Assessment, confidence: float, cause: str) -> Assessment:
    return _moved(assessment, confidence, cause) if confidence > assessment.confidence else assessment


def _moved(assessment: Assessment, confidence: float, cause: str) -> Assessment:
    reasons = dict(assessment.reasons)
    reasons[cause] = round(reasons.get(cause, 0) + confidence - assessment.confidence, 4)
    return Assessment(assessment.witness, confidence, tuple(reasons.items()))
