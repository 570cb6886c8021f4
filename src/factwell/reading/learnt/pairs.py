"""The pairs of mentions that might state a relation. Learning and reading choose them alike."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from factwell.reading.learnt.spotting import SPOTTED, spot
from factwell.records import Argument, Claim, Document, Reading, Span
from factwell.schema import Relation, Schema

if TYPE_CHECKING:
    from factwell.reading.reader import Analysis

TEXT = "text"
"""The kind of every value that only the reader can find: a title, a phrase..."""
MOST_MENTIONS_APART = 20
MAIN_SUBJECTS, RECENT_SUBJECTS = 2, 3
_LEAST_LINK_SCORE, _LEAST_VALUE_SCORE = 0.4, 0.3
_OPENING_SENTENCES = 2


class Pair(NamedTuple):
    subject: Argument
    object: Argument
    kinds: tuple[str, str]
    """Each end's entity type, or its kind of value."""
    sentence: int
    """The object's."""
    apart: int = 0
    """How many sentences before the object the subject is; negative if after."""


class _End(NamedTuple):
    mention: Argument
    kind: str


@dataclass(frozen=True)
class Context:
    """A document with its mentions."""

    document: Document
    reading: Reading
    mentions: Sequence[Argument]
    values: Sequence[Argument]

    @classmethod
    def of(cls, analysis: "Analysis") -> Self:
        return cls(analysis.document, analysis.reading, analysis.mentions, analysis.values)

    @classmethod
    def stored(cls, document: Document, reading: Reading) -> Self:
        """Without running the reader again: the names, and whatever else ends one of its claims."""
        ends = {(end.start, end.end): end for claim in reading.claims for end in (claim.object, claim.subject)}
        mentions = {span: end for span, end in ends.items() if end.referent is not None}
        for number, referent in enumerate(reading.referents):
            mentions |= {span: Argument(*span, document.text[slice(*span)], number) for span in referent.mentions}
        values = [claim.object for claim in reading.claims if claim.object.referent is None]
        return cls(document, reading, [mentions[span] for span in sorted(mentions)], values)

    def quote(self, sentence: int) -> str:
        return self.document.text[slice(*self.reading.sentences[sentence])]

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.reading.sentences, offset, key=lambda sentence: sentence.start) - 1

    def is_name(self, mention: Argument) -> bool:
        return (mention.start, mention.end) in self._names

    @cached_property
    def _names(self) -> frozenset[Span]:
        return frozenset(span for referent in self.reading.referents for span in referent.mentions)

    @cached_property
    def in_sentence(self) -> dict[int, list[Argument]]:
        """The mentions whose referent is likely enough."""
        return self.by_sentence(m for m in self.mentions if m.link_score >= _LEAST_LINK_SCORE)

    @cached_property
    def of_referent(self) -> dict[int | None, list[Argument]]:
        found = defaultdict(list)
        for mentions in self.in_sentence.values():
            for mention in mentions:
                found[mention.referent].append(mention)
        return dict(found)

    @cached_property
    def salience(self) -> dict[int, int]:
        """Each referent's rank as what the document is about: named at its start, and often."""
        scores: Counter[int] = Counter()
        for number, mentions in self.in_sentence.items():
            for place, mention in enumerate(mentions):
                scores[cast(int, mention.referent)] += 1 + (2 + (place == 0)) * (number < _OPENING_SENTENCES)
        return {referent: rank for rank, (referent, _) in enumerate(scores.most_common())}

    def by_sentence(self, mentions: Iterable[Argument]) -> dict[int, list[Argument]]:
        found = defaultdict(list)
        for mention in mentions:
            found[self.sentence_at(mention.start)].append(mention)
        return dict(found)


def kinds_of(relation: Relation) -> frozenset[tuple[str, str]]:
    objects = relation.object or [_value_kind(relation)]
    return frozenset((subject, kind) for subject in relation.subject for kind in objects)


def _value_kind(relation: Relation) -> str:
    return relation.value if relation.value and relation.value in SPOTTED else TEXT


def pair_of(context: Context, claim: Claim, relation: Relation) -> Pair:
    """The pair of a claim within one sentence."""
    subject, filler = (
        _value_kind(relation) if end.referent is None else context.reading.referents[end.referent].type
        for end in (claim.subject, claim.object)
    )
    return Pair(claim.subject, claim.object, (subject, filler), context.sentence_at(claim.sentence.start))


def find_pairs(context: Context, schema: Schema, across: bool, sentences: Iterable[int] | None = None) -> list[Pair]:
    """The pairs whose types fit a relation, sentence by sentence. `across` adds subjects named in other sentences."""
    allowed = frozenset().union(*map(kinds_of, schema))
    subject_kinds, object_kinds = {kind for kind, _ in allowed}, {kind for _, kind in allowed}
    referents = context.reading.referents
    values = context.by_sentence(value for value in context.values if value.span_score >= _LEAST_VALUE_SCORE)
    main = [number for number in context.salience if referents[number].type in subject_kinds][:MAIN_SUBJECTS]
    recent: list[int] = []
    pairs: list[Pair] = []
    for number in range(len(context.reading.sentences)) if sentences is None else sentences:
        mentions = context.in_sentence.get(number, [])
        ends = [_End(mention, referents[cast(int, mention.referent)].type) for mention in mentions]
        here = [cast(int, end.mention.referent) for end in ends if end.kind in subject_kinds]
        elsewhere = [subject for subject in dict.fromkeys(main + recent) if across and subject not in here]
        if here or elsewhere:
            ends += _values(context, number, object_kinds, values.get(number, ()))
            ends.sort(key=lambda end: end.mention.start)
            pairs += _within(ends, allowed, number)
            pairs += _across(context, elsewhere, ends, allowed, number)
        recent = list(dict.fromkeys(here + recent))[:RECENT_SUBJECTS]
    return pairs


def _values(context: Context, number: int, kinds: set[str], marked: Iterable[Argument]) -> list[_End]:
    sentence = context.reading.sentences[number]
    ends = [_End(value, kind) for kind in SPOTTED if kind in kinds for value in spot(context.document, sentence, kind)]
    taken = {offset for end in ends for offset in range(end.mention.start, end.mention.end)}
    for value in sorted(marked, key=lambda value: -value.span_score) if TEXT in kinds else ():
        if taken.isdisjoint(range(value.start, value.end)):
            taken.update(range(value.start, value.end))
            ends.append(_End(value, TEXT))
    return ends


def _identity(end: _End) -> object:
    return (end.mention.start, end.kind) if end.mention.referent is None else end.mention.referent


def _within(ends: Sequence[_End], allowed: frozenset[tuple[str, str]], number: int) -> Iterator[Pair]:
    """For each two things, their nearest mentions. The sentence's first mention reaches to its end."""
    nearest: dict[tuple[object, object], tuple[int, Pair]] = {}
    for place, (subject, kind) in enumerate(ends):
        reach = MOST_MENTIONS_APART if place else len(ends)
        for end in ends[max(place - reach, 0) : place + reach + 1] if subject.referent is not None else ():
            gap = max(end.mention.start - subject.end, subject.start - end.mention.end)
            if (kind, end.kind) in allowed and gap >= 0 and end.mention.referent != subject.referent:
                key = subject.referent, _identity(end)
                if key not in nearest or gap < nearest[key][0]:
                    nearest[key] = gap, Pair(subject, end.mention, (kind, end.kind), number)
    return (pair for _, pair in nearest.values())


def _across(
    context: Context, subjects: Iterable[int], ends: Sequence[_End], allowed: frozenset[tuple[str, str]], number: int
) -> Iterator[Pair]:
    objects = {_identity(end): end for end in ends if end.mention.referent is None or context.is_name(end.mention)}
    for referent in subjects:
        kind, mentions = context.reading.referents[referent].type, context.of_referent[referent]
        before = bisect_right(mentions, context.reading.sentences[number].start, key=lambda mention: mention.start)
        subject = mentions[max(before - 1, 0)]
        apart = number - context.sentence_at(subject.start)
        for end in objects.values():
            if (kind, end.kind) in allowed:
                yield Pair(subject, end.mention, (kind, end.kind), number, apart)
