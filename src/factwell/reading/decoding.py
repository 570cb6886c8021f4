"""Turn the network's scores for pairs of spans into claims: types enforced, values normalised, overlaps dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from factwell.records import Argument, Claim, Document, EntityType, Referent, Span
from factwell.schema import Relation, values

SOURCE = "reader"
LEAST_CLAIM_SCORE = 0.05
# In a jumble of names every pair gets some score. No prose states more facts than this.
_CLAIMS_A_SENTENCE, _CHARACTERS_A_CLAIM = 20, 12
_DISTANT_POWER = 3
"""The network is far too sure of pairs across sentences."""


@dataclass(frozen=True, slots=True)
class Proposal:
    relation: Relation
    subject: Span
    object: Span
    sentence: Span
    score: float
    value_score: float
    """The probability that the object is a value."""

    @property
    def is_distant(self) -> bool:
        return min(self.subject.start, self.object.start) < self.sentence.start


def doubt_distant(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Words that a sentence gives to someone whom it mentions aren't also about someone whom it doesn't."""
    taken: defaultdict[tuple[str, int], float] = defaultdict(float)
    for near in (each for each in proposals if not each.is_distant):
        for key in ((near.relation.name, near.subject.end), (near.relation.name, near.object.end)):
            taken[key] = max(taken[key], near.score)

    def doubted(distant: Proposal) -> Proposal:
        rival = taken[distant.relation.name, max(distant.subject, distant.object).end]
        return replace(distant, score=distant.score**_DISTANT_POWER * (1 - rival))

    return [doubted(each) if each.is_distant else each for each in proposals]


def decode_claims(
    document: Document,
    proposals: Iterable[Proposal],
    referents: Sequence[Referent],
    meanings: Mapping[Span, Sequence[Argument]],
) -> list[Claim]:
    """`meanings` gives, for the span of each name or reference, what it may stand for, the likeliest first."""

    def fitting(span: Span, types: frozenset[EntityType], other: Argument | None = None) -> Argument | None:
        taken = other.referent if other else None
        free = (end for end in meanings.get(span, ()) if end.referent != taken)
        return next((end for end in free if end.referent is not None and referents[end.referent].type in types), None)

    claims = []
    for proposal in proposals:
        relation = proposal.relation
        if relation.value:
            subject, filler = fitting(proposal.subject, relation.subject), _value(document, proposal, relation.value)
        else:
            # Whichever end is a name goes first, so that a pronoun isn't taken for it.
            filler = fitting(proposal.object, relation.object)
            named = filler if filler and filler.link_score == 1 else None
            subject = fitting(proposal.subject, relation.subject, named)
            filler = fitting(proposal.object, relation.object, subject)
        if subject is None or filler is None:
            continue
        if relation.symmetric and filler.start < subject.start:
            subject, filler = filler, subject
        score = round(proposal.score * subject.link_score * filler.link_score, 4)
        if score >= LEAST_CLAIM_SCORE:
            quote = document.text[proposal.sentence.start : proposal.sentence.end]
            claims.append(Claim(SOURCE, relation.name, subject, filler, proposal.sentence, quote, score))
    return sorted(_distinct(claims), key=lambda claim: (claim.subject.start, claim.object.start, claim.relation))


def _value(document: Document, proposal: Proposal, value_type: str) -> Argument | None:
    text = document.text[proposal.object.start : proposal.object.end]
    value = values.normalise(value_type, text, document.date)
    if value is None:
        return None
    return Argument(*proposal.object, text, value=value, span_score=round(proposal.value_score, 4))


def _distinct(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Keep the best of the claims that one sentence makes about the same two things."""
    kept: defaultdict[tuple[Span, str, int | None], list[Argument]] = defaultdict(list)
    counts: Counter[Span] = Counter()
    for claim in sorted(claims, key=lambda claim: -claim.score):
        rivals = kept[claim.sentence, claim.relation, claim.subject.referent]
        has_room = counts[claim.sentence] < _CLAIMS_A_SENTENCE + len(claim.quote) // _CHARACTERS_A_CLAIM
        if has_room and not any(_same(claim.object, rival) for rival in rivals):
            rivals.append(claim.object)
            counts[claim.sentence] += 1
            yield claim


def _same(a: Argument, b: Argument) -> bool:
    return (a.referent, a.value) == (b.referent, b.value) or (a.start < b.end and b.start < a.end)
