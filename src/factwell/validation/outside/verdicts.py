"""What we answer to each outside claim, and why."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from factwell.facts import Entity, Evidence, Fact, Value, standing_of
from factwell.records import AdoptedClaim
from factwell.schema import Schema, values
from factwell.schema.definitions import suggestion
from factwell.validation.assessing import UNASSERTED
from factwell.validation.decisions import Assessment, cite, is_confirmed
from factwell.validation.ensemble import STATED
from factwell.validation.model import Validator
from factwell.validation.outside.adoption import adopted_from
from factwell.validation.outside.claims import OutsideClaim
from factwell.validation.outside.inquiry import Case
from factwell.validation.outside.mapping import Sense
from factwell.validation.outside.weighing import Votes, confidence
from factwell.validation.witnesses import Witness, strength

Reason = Literal["stated", "contradicted", "not found", "unknown relation"]

_MOST_EVIDENCE = 5
_ON_TOPIC = 0.02
"""A denial counts as this claim's where the reader gives the relation this much, or the wording suggests it."""


@dataclass(frozen=True, slots=True)
class Verdict:
    claim: OutsideClaim
    reason: Reason
    explanation: str
    confidence: float = 0.0
    evidence: tuple[Evidence, ...] = ()
    """What states the claim, or contradicts it; for one not found, the sentence that comes nearest."""
    relation: str | None = None
    inverted: bool = False
    """Whether our relation runs from the claim's object to its subject."""
    subject: Entity | None = None
    object: Entity | Value | None = None
    """The ends of our relation. None for a name that is no entity here."""
    source_credibility: float | None = None
    quote_found: bool | None = None
    """Whether the claim's own quote is in a document that was searched."""
    adoptable: tuple[AdoptedClaim, ...] = ()

    @property
    def accepted(self) -> bool:
        return self.reason == "stated"


class Bench:
    """Gives verdicts on cases, knowing the facts that the knowledge base already holds."""

    def __init__(self, entities: dict[str, Entity], facts: Iterable[Fact], schema: Schema, validator: Validator):
        self._entities, self._schema, self._validator = entities, schema, validator
        self._slots: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        for fact in facts:
            self._slots[fact.subject.id, fact.relation].append(fact)
            if schema[fact.relation].symmetric and isinstance(fact.object, Entity):
                self._slots[fact.object.id, fact.relation].append(
                    replace(fact, subject=fact.object, object=fact.subject)
                )

    def verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        votes = Votes(cases, self._validator.ensemble)
        return [self._verdict(case, votes) for case in cases]

    def _verdict(self, case: Case, votes: Votes) -> Verdict:
        claim, sense = case.claim, case.sense
        if sense is None:
            hint = suggestion(claim.relation, self._schema.names)
            return Verdict(claim, "unknown relation", f"No relation here means {claim.relation!r}; {hint}")
        weighed = [
            Assessment(lead.assessment.witness, confidence(lead, votes.signals(case, lead), self._validator.ensemble))
            for lead in case.leads
        ]
        weighed.sort(key=lambda assessment: -assessment.confidence)
        best = weighed[0] if weighed else None
        subject, filler = self._ends(sense, best.witness if best else None)
        trust = votes.credibility.get(claim.source)
        verdict = Verdict(
            claim=claim,
            reason="not found",
            explanation=_why_not(case, sense),
            confidence=round(best.confidence, 4) if best else 0.0,
            evidence=tuple(cite(best, sense.relation)[:1]) if best else (),
            relation=sense.relation.name,
            inverted=sense.inverted,
            subject=subject,
            object=filler,
            source_credibility=None if trust is None else round(trust, 3),
            quote_found=case.quote_found,
        )
        stating = [assessment for assessment in weighed if round(assessment.confidence, 4) >= STATED]
        verdict = self._unstated(verdict, weighed, sense)
        if stating:
            denial = verdict.evidence[0] if verdict.reason == "contradicted" else None
            verdict = _stated(verdict, stating, denial, sense)
        verdict = self._against_facts(verdict, sense)
        return self._with_standing(verdict, sense) if verdict.accepted else verdict

    def _ends(self, sense: Sense, witness: Witness | None) -> tuple[Entity | None, Entity | Value | None]:
        found = [self._entities.get(end) for end in witness.statement[::2]] if witness else []
        subject, filler = (
            next((entity for entity in found if entity in meant), meant[0] if meant else None)
            for meant in (sense.subjects, sense.objects)
        )
        if sense.relation.value and (value := sense.value(witness.reading.date if witness else None)):
            return subject, values.as_value(sense.relation.value, value)
        return subject, filler

    def _unstated(self, verdict: Verdict, weighed: Sequence[Assessment], sense: Sense) -> Verdict:
        for assessment in weighed:
            best = assessment.witness.best
            on_topic = strength(best) >= _ON_TOPIC or self._validator.lexicon.suggests(best.relation, best.wording)
            if not assessment.witness.asserted and on_topic:
                evidence = tuple(cite(assessment, sense.relation)[:1])
                if best.wording.negated:
                    return _contradicted(verdict, "A document denies it.", evidence)
                verdict = replace(verdict, explanation="It is only supposed, planned or asked.", evidence=evidence)
        return verdict

    def _against_facts(self, verdict: Verdict, sense: Sense) -> Verdict:
        """A person's judgement outranks the text, and a single-valued relation's best value outranks others."""
        if verdict.subject is None:
            return verdict
        slot = self._slots.get((verdict.subject.id, sense.relation.name), [])
        same = [fact for fact in slot if _says(fact, verdict.object, sense)]
        if confirmed := next(filter(is_confirmed, same), None):
            explanation = "A person confirmed it."
            return replace(
                verdict, reason="stated", explanation=explanation, confidence=1.0, evidence=confirmed.evidence
            )
        statuses = {fact.status for fact in same}
        if statuses == {"rejected"}:
            return _contradicted(verdict, "A person rejected it.", same[0].evidence)
        if verdict.reason == "contradicted" or "accepted" in statuses:
            return verdict
        if verdict.accepted:
            if verdict.claim.document or "conflict" not in statuses:
                return verdict
        elif len(sense.subjects) > 1 and not verdict.claim.document and not self._all_differ(verdict, sense):
            return verdict  # it may be about a namesake
        for fact in slot:
            if _excludes(fact, verdict.object, sense):
                name = fact.object.name if isinstance(fact.object, Entity) else fact.object.value
                return _contradicted(verdict, f"The documents give {name}, and there can be only one.", fact.evidence)
        return verdict

    def _with_standing(self, verdict: Verdict, sense: Sense) -> Verdict:
        """Unless the claim names its document, how the matter ended may be in one that wasn't read again."""
        evidence = list(verdict.evidence)
        if verdict.subject and not verdict.claim.document:
            slot = self._slots.get((verdict.subject.id, sense.relation.name), [])
            evidence += [e for f in slot if f.accepted and _says(f, verdict.object, sense) for e in f.evidence]
        found = standing_of(evidence)
        deciding = [piece for piece in evidence if piece.qualifier == found][:1] if found else []
        if deciding and all(piece.qualifier != found for piece in verdict.evidence):
            verdict = replace(verdict, evidence=(*verdict.evidence[: _MOST_EVIDENCE - 1], *deciding))
        if sense.standing in (None, "alleged", found):
            remark = f" Its standing is {found!r}." if found else ""
            return replace(verdict, explanation=verdict.explanation + remark)
        if {found, sense.standing} == {"acquitted", "convicted"}:
            return _contradicted(verdict, f"The documents say {found}, not {sense.standing}.", deciding)
        explanation = f"A document states the relation, but not with the standing {sense.standing!r}."
        return replace(_contradicted(verdict, explanation, verdict.evidence[:1]), reason="not found")

    def _all_differ(self, verdict: Verdict, sense: Sense) -> bool:
        slots = (self._slots.get((subject.id, sense.relation.name), []) for subject in sense.subjects)
        return all(any(_excludes(fact, verdict.object, sense) for fact in slot) for slot in slots)


def _stated(verdict: Verdict, stating: Sequence[Assessment], denial: Evidence | None, sense: Sense) -> Verdict:
    pieces = [piece for assessment in stating for piece in cite(assessment, sense.relation)]
    evidence = sorted((piece for piece in pieces if piece.confidence >= STATED), key=lambda p: -p.confidence)
    return replace(
        verdict,
        reason="stated",
        confidence=round(stating[0].confidence, 4),
        explanation=f"A document states it, but another denies it: “{denial.quote}”"
        if denial
        else "A document states it.",
        evidence=tuple(evidence[:_MOST_EVIDENCE]),
        adoptable=tuple(
            adopted_from(each.witness, verdict.claim.source, round(each.confidence, 4)) for each in stating
        ),
    )


def _contradicted(verdict: Verdict, explanation: str, evidence: Sequence[Evidence]) -> Verdict:
    return replace(
        verdict,
        reason="contradicted",
        explanation=explanation,
        confidence=min(verdict.confidence, UNASSERTED),
        evidence=tuple(evidence[:_MOST_EVIDENCE]),
        adoptable=(),
    )


def _why_not(case: Case, sense: Sense) -> str:
    if case.leads:
        return "A sentence names both, but doesn't seem to say this."
    if case.claim.document and not case.documents:
        return f"There is no document {case.claim.document!r} here."
    if sense.relation.value == "date" and not values.periods.period(
        values.normalise("date", sense.object, "2000-01-01") or ""
    ):
        return f"{sense.object!r} is no date, or has two readings; write it as 1968-03-02."
    if not sense.subjects and not case.documents:
        return f"No document names {sense.subject!r} as something that can have this relation."
    return f"No sentence joins {sense.subject!r} to {sense.object!r}."


def _says(fact: Fact, claimed: Entity | Value | None, sense: Sense) -> bool:
    if isinstance(fact.object, Value):
        return claimed is not None and values.subsumes(sense.relation.value or "", fact.object.value, str(claimed))
    return fact.object in sense.objects


def _excludes(fact: Fact, claimed: Entity | Value | None, sense: Sense) -> bool:
    if not (fact.accepted and sense.relation.single) or _says(fact, claimed, sense):
        return False
    if isinstance(fact.object, Value):
        return claimed is not None and values.conflict(sense.relation.value or "", fact.object.value, str(claimed))
    if sense.relation.cardinality == "one":
        return True
    return fact.object.type == (claimed.type if isinstance(claimed, Entity) else sense.level) != "LOC"
