"""Votes: how sure the sources are, how credible, what else they propose, and how many documents agree."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby

from factwell.linking import Linking
from factwell.records import Reading
from factwell.schema import Schema
from factwell.validation.witnesses import READER, Statement, Witness, strength

FEATURES = (
    "reader_score",
    "reader_second_sentence",
    "other_source_score",
    "source_credibility",
    "sentences",
    "subject_span",
    "object_span",
    "link",
    "rival_relation",
    "rival_subject",
    "rival_object",
    "rival_span",
    "implied",
    "filler_credibility",
    "document_credibility",
    "other_documents",
    "best_elsewhere",
    "doubts_elsewhere",
    "type_agreement",
)
FIRM = 0.5
"""A claim this strong is a vote."""
_ROUNDS = 10
_PRIOR_VOTES = 4
_NOT_LETTERS = re.compile(r"\W+")


def credibility(votes: Iterable[tuple[str, Hashable]]) -> dict[str, float]:
    """For each source, the share of its votes that credible others also cast. A source alone gets one half."""
    voters: dict[Hashable, set[str]] = defaultdict(set)
    for source, item in votes:
        voters[item].add(source)
    coalitions = sorted(Counter(tuple(sorted(group)) for group in voters.values()).items())
    trust = dict.fromkeys(sorted({source for group, _ in coalitions for source in group}), 0.5)
    if len(trust) < 2:
        return trust
    for _ in range(_ROUNDS):
        agreed, cast = dict.fromkeys(trust, _PRIOR_VOTES / 2), dict.fromkeys(trust, _PRIOR_VOTES)
        best, second = sorted(trust.values(), reverse=True)[:2]
        for group, count in coalitions:
            leader, *others = sorted(group, key=trust.__getitem__, reverse=True)
            for source in group:
                cast[source] += count
                if others:
                    backer = others[0] if source == leader else leader
                    agreed[source] += count * trust[backer] / (second if trust[source] == best else best)
        trust = {source: agreed[source] / cast[source] for source in trust}
    return trust


def stories(readings: Iterable[Reading]) -> dict[str, str]:
    """For each reading's fingerprint, that of the first reading with most of the same claim-bearing sentences."""
    first_seen: dict[bytes, str] = {}
    story: dict[str, str] = {}
    for reading in sorted(readings, key=lambda reading: reading.fingerprint):
        sentences = sorted({_digest(quote) for quote in {claim.quote for claim in reading.claims}})
        earlier = Counter(story[first_seen[sentence]] for sentence in sentences if sentence in first_seen)
        original, shared = earlier.most_common(1)[0] if earlier else ("", 0)
        story[reading.fingerprint] = original if 2 * shared > len(sentences) else reading.fingerprint
        for sentence in sentences:
            first_seen.setdefault(sentence, reading.fingerprint)
    return story


class Ballot:
    """The votes of a whole corpus. It also gives features to a witness that isn't one of the corpus's own."""

    def __init__(
        self,
        witnesses: Sequence[Witness],
        story: Mapping[str, str],
        linking: Linking,
        schema: Schema,
        trust: Mapping[str, float],
    ) -> None:
        self._linking, self._schema, self._trust = linking, schema, trust
        self._story = story
        self._documents = {
            fingerprint: list(group)
            for fingerprint, group in groupby(witnesses, key=lambda witness: witness.reading.fingerprint)
        }
        self._votes: dict[Statement, dict[str, float]] = defaultdict(dict)
        """For each statement, the strength of each independent story."""
        voices: dict[tuple[Statement, bytes], str] = {}
        for witness in witnesses:
            voice = voices.setdefault(
                (witness.statement, _digest(witness.best.quote)), story[witness.reading.fingerprint]
            )
            votes = self._votes[witness.statement]
            votes[voice] = max(votes.get(voice, 0), _strength(witness))
        self._voices = voices
        self._slots: dict[tuple[str, str], float] = defaultdict(float)
        self._tallies: dict[Statement, tuple[float, int, list[float]]] = {}
        for statement, votes in self._votes.items():
            ranked = sorted(votes.values(), reverse=True)
            self._tallies[statement] = sum(ranked), sum(vote >= FIRM for vote in ranked), ranked[:2]
            self._slots[statement.subject, statement.relation] += sum(ranked)

    def features(self, witnesses: Iterable[Witness]) -> Iterator[tuple[float, ...]]:
        """The values of `FEATURES` for each witness."""
        for fingerprint, group in groupby(witnesses, key=lambda witness: witness.reading.fingerprint):
            rivals = _Rivals(self._documents.get(fingerprint, ()), self._schema)
            for witness in group:
                yield (*self._sources(witness), *rivals.of(witness), *self._corpus(witness, rivals.credibility))

    def others(self, witness: Witness) -> int:
        """How many independent stories besides its own firmly state what this witness does."""
        _, firm, _ = self._tallies.get(witness.statement, (0, 0, []))
        return firm - ((self._own_vote(witness) or 0) >= FIRM)

    def _own_vote(self, witness: Witness) -> float | None:
        votes = self._votes.get(witness.statement)
        if not votes:
            return None
        story = self._story.get(witness.reading.fingerprint, "")
        return votes.get(self._voices.get((witness.statement, _digest(witness.best.quote)), story))

    def _sources(self, witness: Witness) -> tuple[float, ...]:
        best, by_sentence, other, trust = witness.best, {}, 0.0, 0.0
        for claim in reversed(witness.claims):
            if claim.source == READER:
                by_sentence[claim.sentence] = claim.score
            elif claim.source in self._trust:
                other = max(other, claim.score)
        for source in {claim.source for claim in witness.claims if claim.score >= FIRM}:
            trust += self._trust.get(source, 0)
        first, second, *_ = *sorted(by_sentence.values(), reverse=True), 0.0, 0.0
        sentences = len({claim.sentence for claim in witness.claims})
        link = best.subject.link_score * best.object.link_score
        return first, second, other, trust, sentences, best.subject.span_score, best.object.span_score, link

    def _corpus(self, witness: Witness, document: float) -> tuple[float, ...]:
        statement, own = witness.statement, self._own_vote(witness)
        total, _, leading = self._tallies.get(statement, (0.0, 0, []))
        others = self.others(witness)
        doubts = len(self._votes.get(statement, ())) - (own is not None) - others
        elsewhere = [*leading, 0.0, 0.0][1 if leading and own == leading[0] else 0]
        share = total / (self._slots.get((statement.subject, statement.relation), 0) + FIRM)
        referents, ids = witness.reading.referents, self._linking.ids[witness.reading.document]
        ends = (end.referent for end in (witness.best.subject, witness.best.object) if end.referent is not None)
        agree = all(referents[end].type == self._linking.entities[ids[end]].type for end in ends if end < len(ids))
        return share, document, min(others, 10), elsewhere, min(doubts, 10), agree


class _Rivals:
    """What else one document's claims make of the same entities and the same words."""

    def __init__(self, witnesses: Sequence[Witness], schema: Schema) -> None:
        self._schema = schema
        self._leaders: dict[Hashable, list[tuple[float, Statement]]] = defaultdict(list)
        self._implied: dict[Statement, float] = {}
        strengths = [_strength(witness) for witness in witnesses]
        self.credibility = (math.fsum(s * s for s in strengths) + 1) / (math.fsum(strengths) + 1.5)
        """The precision that the sources expect of themselves here."""
        for witness, vote in zip(witnesses, strengths, strict=True):
            statement = witness.statement
            for contest in {contest for contests in _contests(witness) for contest in contests}:
                self._leaders[contest].append((vote, statement))
            for implied in self._implications(statement):
                self._implied[implied] = max(self._implied.get(implied, 0), vote)
        for entries in self._leaders.values():
            entries.sort(reverse=True)

    def of(self, witness: Witness) -> tuple[float, ...]:
        statement = witness.statement
        rivals = [max(self._best_other(contest, statement) for contest in contests) for contests in _contests(witness)]
        return *rivals, self._implied.get(statement, 0.0)

    def _best_other(self, contest: Hashable, statement: Statement) -> float:
        for vote, other in self._leaders.get(contest, ()):
            if other != statement:
                return vote
        return 0.0

    def _implications(self, statement: Statement) -> Iterator[Statement]:
        for name, inverted in self._schema[statement.relation].implies:
            if (relation := self._schema.get(name)) and not statement.has_value:
                ends = (statement.object, statement.subject) if inverted else (statement.subject, statement.object)
                yield Statement.of(ends[0], relation, ends[1])


def _contests(witness: Witness) -> tuple[tuple[Hashable, ...], ...]:
    """The keys under which a witness meets rivals for its relation, its subject, its object and its object's words."""
    (subject, relation, filler), best = witness.statement, witness.best
    pair = (subject, best.object.start) if witness.statement.has_value else frozenset((subject, filler))
    return (
        (pair,),
        (("subject", relation, best.sentence, best.object.start),),
        (("object", relation, best.sentence, best.subject.start),),
        (("start", relation, subject, best.object.start), ("end", relation, subject, best.object.end)),
    )


def _strength(witness: Witness) -> float:
    return strength(witness.best) if witness.asserted else 0.0


@lru_cache(maxsize=1024)
def _digest(sentence: str) -> bytes:
    """Equal for sentences that differ only in case, spacing and punctuation."""
    return blake2b(_NOT_LETTERS.sub("", sentence.casefold()).encode(), digest_size=8).digest()
