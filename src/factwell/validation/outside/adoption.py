"""Accepted outside claims, kept as one more source's claims about a document."""

from collections.abc import Iterable
from dataclasses import replace

from factwell.records import AdoptedClaim, Argument, Reading, Referent
from factwell.validation.decisions import ACCEPTANCE
from factwell.validation.odds import log_odds, probability
from factwell.validation.witnesses import CHECKED, Witness

_HEAD_START = 2.5
"""About the log-odds that a claim gains in training by coming from a source that is right half the time. We can't
know that of a user's source, so a fact is stored without them."""


def adopted_from(witness: Witness, source: str, confidence: float) -> AdoptedClaim:
    best, referents = witness.best, witness.reading.referents
    subject, filler = (None if end.referent is None else referents[end.referent] for end in (best.subject, best.object))
    assert subject
    score = max(round(float(probability(log_odds(confidence) - _HEAD_START)), 4), ACCEPTANCE)
    claim = replace(best, source=CHECKED + source, score=score)
    return AdoptedClaim(witness.reading.fingerprint, claim, subject, filler)


def adopt(reading: Reading, adopted: Iterable[AdoptedClaim]) -> Reading:
    """Add the claims to a reading of their document, which may be a later reader's, with other referents."""
    referents = list(reading.referents)

    def anchored(end: Argument, wanted: Referent | None) -> Argument:
        if wanted is None:
            return end
        for index, referent in enumerate(referents):
            if referent.type == wanted.type and not set(referent.mentions).isdisjoint(wanted.mentions):
                return replace(end, referent=index)
        referents.append(wanted)
        return replace(end, referent=len(referents) - 1)

    claims = [
        replace(
            each.claim,
            subject=anchored(each.claim.subject, each.subject),
            object=anchored(each.claim.object, each.object),
        )
        for each in adopted
    ]
    return replace(reading, referents=tuple(referents), claims=(*reading.claims, *claims))
