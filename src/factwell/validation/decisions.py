"""From the confidence of each witness to facts: what is cited, merged, in conflict, or implied by another fact."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from factwell.facts import JUDGED, Entity, Evidence, Fact, Mention, Status, Value
from factwell.linking import Linking
from factwell.records import Argument, Claim, Reading, Span
from factwell.schema import Relation, Schema, values
from factwell.validation.witnesses import Statement, Witness, strength

ACCEPTANCE = 0.45
"""The confidence from which a fact is accepted and a sentence is cited for it."""
NEGLIGIBLE = 0.05
"""Below this a claim is no fact at all, unless a person judged it or it sank by being denied or supposed."""

Judge = Callable[[Fact], bool | None]
"""A person's verdict on a fact, or None where there is none."""

_MOST_RIVALS = 50
"""A value is compared with this many of its slot's best, so that a huge slot costs linear time."""
_OUTNUMBERED, _STRAY_ODDS = 8, 0.06
_WITHIN = re.compile(r"\s*(?:,|\(|,?\s*in(?: the)?)\s*", re.IGNORECASE)
DENIED, SUPPOSED = "denied", "hypothetical"


@dataclass(frozen=True, slots=True)
class Assessment:
    """How likely it is that a witness's document states the fact."""

    witness: Witness
    confidence: float
    reasons: tuple[tuple[str, float], ...] = ()


def decide(
    assessments: Iterable[Assessment], linking: Linking, schema: Schema, judge: Judge | None = None
) -> list[Fact]:
    """Every fact, by subject and relation, and within those the likeliest first."""
    by_statement: dict[Statement, list[Assessment]] = defaultdict(list)
    for assessment in assessments:
        by_statement[assessment.witness.statement].append(assessment)
    facts = (_fact(statement, group, linking, schema[statement.relation]) for statement, group in by_statement.items())
    return settle(facts, schema, judge)


def settle(weighed: Iterable[Fact], schema: Schema, judge: Judge | None = None) -> list[Fact]:
    """Apply judgements, then merge, mark conflicts and drop what is implied. `judge` sees each fact as it came."""
    slots: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in weighed:
        fact = _judged(fact, judge(fact)) if judge else fact
        if fact.confidence >= NEGLIGIBLE or fact.status == "rejected" or _sank(fact):
            slots[fact.subject.id, fact.relation].append(fact)
    facts = []
    for (_, name), rivals in sorted(slots.items()):
        if len(rivals) > 1:
            relation, rivals = schema[name], _doubt_stray_countries(rivals)
            rivals = _merge_redundant(rivals, relation.value) if relation.value else rivals
            rivals = _mark_conflicts(rivals, relation) if relation.single else rivals
        facts += sorted(rivals, key=lambda fact: (not fact.accepted, -fact.confidence, fact.id))
    return _without_implied(facts, schema)


def cite(assessment: Assessment, relation: Relation) -> list[Evidence]:
    """One piece of evidence for each sentence. The best has the witness's confidence, and the rest their share."""
    witness = assessment.witness
    sentences: dict[Span, list[Claim]] = defaultdict(list)
    for claim in witness.claims:
        sentences[claim.sentence].append(claim)
    best = strength(witness.best)
    return [
        Evidence(
            document=witness.reading.document,
            start=claim.sentence[0],
            end=claim.sentence[1],
            quote=claim.quote,
            subject=_mention(claim.subject, witness.reading),
            object=_mention(claim.object, witness.reading),
            confidence=round(assessment.confidence * (min(strength(claim) / best, 1) if best else 1), 4),
            sources=tuple(sorted({claim.source, *(other.source for other in others)})),
            date=witness.reading.date,
            qualifier=claim.wording.qualifier if claim.wording.qualifier in relation.qualifiers else None,
        )
        for claim, *others in sentences.values()
    ]


def _mention(argument: Argument, reading: Reading) -> Mention:
    name = None if argument.referent is None else reading.referents[argument.referent].name
    return Mention(argument.start, argument.end, argument.text, name)


def _fact(statement: Statement, group: list[Assessment], linking: Linking, relation: Relation) -> Fact:
    best = max(group, key=lambda assessment: assessment.confidence)
    confidence = round(best.confidence, 4)
    accepted = confidence >= ACCEPTANCE
    evidence = [piece for assessment in group for piece in cite(assessment, relation)]
    believable = [piece for piece in evidence if piece.confidence >= ACCEPTANCE or not accepted]
    filler: Entity | Value
    if relation.value:
        filler = values.as_value(relation.value, best.witness.best.object.value or "")
    else:
        filler = linking.entities[statement.object]
    return Fact(
        id=statement.id,
        subject=linking.entities[statement.subject],
        relation=statement.relation,
        object=filler,
        confidence=confidence,
        evidence=tuple(sorted(believable, key=lambda piece: -piece.confidence)),
        status="accepted" if accepted else "doubtful",
        reasons=best.reasons,
    )


def _sank(fact: Fact) -> bool:
    return any(reason in (DENIED, SUPPOSED) for reason, _ in fact.reasons)


def _judged(fact: Fact, verdict: bool | None) -> Fact:
    if verdict is None:
        return fact
    reasons = (*fact.reasons, (JUDGED, round(verdict - fact.confidence, 4)))
    return replace(fact, status="accepted" if verdict else "rejected", confidence=float(verdict), reasons=reasons)


def is_confirmed(fact: Fact) -> bool:
    return fact.accepted and fact.judgement == "accepted"


def _best_first(facts: Iterable[Fact]) -> list[Fact]:
    """The accepted facts. Several documents outweigh one slightly surer, and a copied sentence counts once."""

    def support(fact: Fact) -> float:
        by_document = {piece.document: piece for piece in reversed(fact.evidence)}
        by_wording = {tuple(piece.quote.casefold().split()): piece.confidence for piece in by_document.values()}
        return math.fsum(-math.log(1 - min(confidence, 0.99)) for confidence in by_wording.values())

    accepted = (fact for fact in facts if fact.accepted)
    return sorted(accepted, key=lambda fact: (not is_confirmed(fact), -support(fact), -fact.confidence, fact.id))


def _doubt_stray_countries(rivals: list[Fact]) -> list[Fact]:
    """A head of state is named beside every country that she meets, and now and then one is misread as hers."""
    documents = {
        fact.id: len({piece.document for piece in fact.evidence})
        for fact in rivals
        if fact.accepted and isinstance(fact.object, Entity) and fact.object.type == "COUNTRY"
    }
    most = max(documents.values(), default=0)

    def doubted(fact: Fact) -> Fact:
        if fact.id not in documents or documents[fact.id] * _OUTNUMBERED > most or is_confirmed(fact):
            return fact
        odds = fact.confidence * _STRAY_ODDS
        confidence = round(max(odds / (odds + 1 - fact.confidence), NEGLIGIBLE), 4)
        reasons = (*fact.reasons, ("far more documents give another country", round(confidence - fact.confidence, 4)))
        status: Status = "accepted" if confidence >= ACCEPTANCE else "doubtful"
        return replace(fact, confidence=confidence, status=status, reasons=reasons)

    return list(map(doubted, rivals))


def _merge_redundant(rivals: Sequence[Fact], value_type: str) -> list[Fact]:
    """Give the evidence for "1968" to "2 March 1968", after its own. The fuller value keeps its confidence."""

    def says_more(fuller: Fact, vaguer: Fact) -> bool:
        first, second = str(fuller.object), str(vaguer.object)
        return values.subsumes(value_type, first, second) and not values.subsumes(value_type, second, first)

    ranked = _best_first(rivals)
    leading = ranked[:_MOST_RIVALS]
    fullest = [fact for fact in leading if not any(says_more(other, fact) for other in leading)]
    kept = {fact.id: fact for fact in rivals}
    for fact in ranked:
        target = next((other for other in fullest if says_more(other, fact)), None)
        if target and not is_confirmed(fact):
            kept[target.id] = replace(kept[target.id], evidence=kept[target.id].evidence + kept.pop(fact.id).evidence)
    return list(kept.values())


def _mark_conflicts(rivals: Sequence[Fact], relation: Relation) -> list[Fact]:
    winners: list[Fact] = []
    losers = set()
    for fact in _best_first(rivals):
        if any(_conflict(winner, fact, relation) for winner in winners[:_MOST_RIVALS]):
            losers.add(fact.id)
        else:
            winners.append(fact)
    return [replace(fact, status="conflict") if fact.id in losers else fact for fact in rivals]


def _conflict(first: Fact, second: Fact, relation: Relation) -> bool:
    if isinstance(first.object, Value) or isinstance(second.object, Value):
        return values.conflict(relation.value or "", str(first.object), str(second.object))
    if relation.cardinality == "one":
        return True
    return first.object.type == second.object.type != "LOC" and not _nested(first, second)


def _nested(first: Fact, second: Fact) -> bool:
    """ "Cook County, Illinois" names two places of one level, and both are right."""
    sentences = {(piece.document, piece.start): piece for piece in first.evidence}
    for piece in second.evidence:
        if other := sentences.get((piece.document, piece.start)):
            before, after = sorted((piece.object, other.object), key=lambda mention: mention.start)
            if _WITHIN.fullmatch(piece.quote[before.end - piece.start : after.start - piece.start]):
                return True
    return False


def _without_implied(facts: Sequence[Fact], schema: Schema) -> list[Fact]:
    """A leader's employer is derived by queries. It stays a fact only for the documents that say no more than that."""
    implied: dict[str, set[str]] = defaultdict(set)
    for fact in facts:
        if fact.accepted and isinstance(fact.object, Entity):
            for name, inverted in schema[fact.relation].implies:
                subject, filler = (fact.object, fact.subject) if inverted else (fact.subject, fact.object)
                if relation := schema.get(name):
                    documents = (piece.document for piece in fact.evidence)
                    implied[Statement.of(subject.id, relation, filler.id).id].update(documents)
    kept = []
    for fact in facts:
        if fact.id not in implied or fact.status == "rejected":
            kept.append(fact)
        elif evidence := tuple(piece for piece in fact.evidence if piece.document not in implied[fact.id]):
            kept.append(_citing(fact, evidence))
    return kept


def _citing(fact: Fact, evidence: tuple[Evidence, ...]) -> Fact:
    change = round(evidence[0].confidence - fact.confidence, 4)
    if not change or is_confirmed(fact):
        return replace(fact, evidence=evidence)
    reasons = (*fact.reasons, ("evidence counted for a fuller fact", change))
    return replace(fact, evidence=evidence, confidence=evidence[0].confidence, reasons=reasons)
