"""Asking the reader about one claim in one document, whether or not it proposed anything there."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from factwell.linking.gazetteer import place_key, sites
from factwell.reading.reader import Analysis
from factwell.reading.wording import describe
from factwell.records import ENTITY_TYPES, PLACE_TYPES, Argument, Claim, EntityType, Reading, Referent, Span
from factwell.schema import Schema, places, values
from factwell.schema.names import fold
from factwell.validation.outside.directory import Directory
from factwell.validation.outside.mapping import Sense
from factwell.validation.witnesses import CHECKED, READER, Statement, Witness, strength, testify

_MOST_PAIRS = 200
_MOST_SENTENCES = 5


@dataclass(frozen=True, slots=True)
class Probe:
    witness: Witness
    """Its reading has a further referent for each end that the reader hadn't found."""
    rival: float
    """The reader's best score for another relation between the same words."""
    unrecognised: bool
    """Whether an end is merely a match of the claim's words."""
    backwards: bool
    """Whether the reader prefers the same relation the other way round."""


def occurrences(words: str, text: str) -> list[Span]:
    """Where the text has these words, whatever their case, spacing and punctuation."""
    parts = re.findall(r"[^\W_]+", words)
    pattern = r"(?<!\w)" + r"[\W_]{1,4}".join(map(re.escape, parts)) + r"(?!\w)"
    matches = re.finditer(pattern, text, re.IGNORECASE) if parts else ()
    return [Span(*match.span()) for match in islice(matches, _MOST_PAIRS)]


class Prober:
    """One stored reading, and the reader's fresh analysis of its document."""

    def __init__(self, reading: Reading, ids: Sequence[str], analysis: Analysis, directory: Directory, schema: Schema):
        self._reading, self._ids, self._analysis = reading, ids, analysis
        self._directory, self._schema = directory, schema
        self._text = analysis.document.text
        self._starts = [sentence[0] for sentence in reading.sentences]
        # The stored reading may be an older reader's, so referents are matched by where they are named.
        stored = {span[0]: index for index, referent in enumerate(reading.referents) for span in referent.mentions}
        numbers = [next((stored[s[0]] for s in r.mentions if s[0] in stored), None) for r in analysis.reading.referents]
        self._mentions: dict[int | None, dict[Span, Argument]] = defaultdict(dict)
        for index, referent in enumerate(reading.referents):
            self._mentions[index] = {span: self._argument(span, referent=index) for span in referent.mentions}
        for mention in analysis.mentions:
            if mention.referent is not None:
                number = numbers[mention.referent]
                self._mentions[number][Span(mention.start, mention.end)] = replace(mention, referent=number)

    def probe(self, sense: Sense) -> Probe | None:
        """None where no sentence holds both ends, and no source joined them across sentences."""
        relation, referents = sense.relation, list(self._reading.referents)
        subjects = self._named(sense.subject, relation.subject, referents)
        fillers = self._valued(sense) if relation.value else self._named(sense.object, relation.object, referents)
        stored = list(self._stored(sense, subjects, fillers))
        distant = [(c.sentence, c.subject, c.object) for c in stored if c.source == READER and c.is_distant]
        rivals = dict(self._score(sense, [*self._pairs(subjects, fillers), *distant[:_MOST_PAIRS]]))
        best: dict[tuple[Span, str], Claim] = {}
        # Across sentences the stored score stands: the network's own is far too sure.
        near = [claim for claim in rivals if not claim.is_distant]
        for claim in sorted([*stored, *near], key=lambda claim: -strength(claim)):
            if len(best) < _MOST_SENTENCES:
                best.setdefault((claim.sentence, claim.source), claim)
        if not best:
            return None
        claims = describe(best.values())
        first = claims[0]
        ids = [*self._ids, *(f"?{referent.name}" for referent in referents[len(self._ids) :])]
        filler = first.object.value if first.object.referent is None else ids[first.object.referent]
        statement = Statement.of(ids[first.subject.referent or 0], relation, filler or "")
        witness = testify(statement, replace(self._reading, referents=tuple(referents)), claims)
        chosen = witness.best
        rival, backwards = next((r for claim, r in rivals.items() if _spans(claim) == _spans(chosen)), (0.0, False))
        ends = [referents[end.referent].type for end in (chosen.object, chosen.subject) if end.referent is not None]
        backwards = backwards and len(ends) == 2 and relation.allows(ends[0], ends[1])
        return Probe(witness, rival, not (chosen.subject.span_score and chosen.object.span_score), backwards)

    def _named(self, name: str, types: frozenset[EntityType], referents: list[Referent]) -> list[Argument]:
        """The mentions of a name and its bare occurrences. If the reader found none, it joins `referents`."""
        meant = {entity.id for entity in self._directory.find(name, among=set(self._ids))}
        fitting = [index for index in range(len(self._ids)) if referents[index].type in types]
        spans = occurrences(name, self._text)
        indices = [index for index in fitting if self._ids[index] in meant]
        # Where the reader took only part of the name, its pronouns are still this one's.
        indices = indices or [index for index in fitting if _is_named_within(referents[index], spans)]
        indices = indices or [index for index in fitting if not meant and _shortens(name, referents[index])]
        mentions = {span: mention for index in indices for span, mention in self._mentions[index].items()}
        kind: EntityType = (
            "COUNTRY" if "COUNTRY" in types and places.country_of(name) else min(types, key=ENTITY_TYPES.index)
        )
        # Part of another's name is no mention ("York" in "New York"), except a place's in a body's ("Ohio Senate").
        others = [
            span
            for index, other in enumerate(referents)
            if index not in indices and (other.type != "ORG" or types.isdisjoint(PLACE_TYPES))
            for span in other.mentions
        ]
        bare = [span for span in spans if span not in mentions and not _is_part_of(span, others)]
        if bare and not indices:
            indices = [len(referents)]
            referents.append(Referent(kind, (" ".join(self._text[slice(*bare[0])].split()),), tuple(bare)))
        return [*mentions.values(), *(self._argument(span, referent=indices[0], score=0.0) for span in bare)]

    def _valued(self, sense: Sense) -> list[Argument]:
        """The spans whose value says all that the claim's does."""
        kind, date = sense.relation.value or "", self._reading.date
        claimed = sense.value(date)
        scores = dict.fromkeys(occurrences(sense.object, self._text), 0.0)
        stored = (claim.object for claim in self._reading.claims if claim.relation == sense.relation.name)
        scores |= {Span(found.start, found.end): found.span_score for found in (*stored, *self._analysis.values)}
        return [
            self._argument(span, value=value, score=score)
            for span, score in scores.items()
            if claimed and (value := values.normalise(kind, self._text[slice(*span)], date))
            if values.subsumes(kind, value, claimed)
        ]

    def _argument(
        self, span: Span, referent: int | None = None, value: str | None = None, score: float = 1
    ) -> Argument:
        return Argument(span[0], span[1], self._text[span[0] : span[1]], referent, value, score)

    def _stored(self, sense: Sense, subjects: list[Argument], fillers: list[Argument]) -> Iterator[Claim]:
        ours, theirs = {end.referent for end in subjects}, {(end.referent, end.value) for end in fillers}
        for claim in self._reading.claims:
            if claim.relation != sense.relation.name or claim.source.startswith(CHECKED):
                continue
            if claim.subject.referent in ours and (claim.object.referent, claim.object.value) in theirs:
                yield claim
            elif (
                sense.relation.symmetric and claim.object.referent in ours and (claim.subject.referent, None) in theirs
            ):
                yield replace(claim, subject=claim.object, object=claim.subject)

    def _score(
        self, sense: Sense, pairs: list[tuple[Span, Argument, Argument]]
    ) -> Iterator[tuple[Claim, tuple[float, bool]]]:
        """A claim for each sentence and pair of mentions, with the `rival` and `backwards` of a `Probe`."""
        name, known = sense.relation.name, self._analysis.encoding.network.relations
        if name not in known or not pairs:
            return
        spans = [(Span(a.start, a.end), Span(b.start, b.end)) for _, a, b in pairs]
        scores, _ = self._analysis.encoding.relate([*spans, *((b, a) for a, b in spans)])
        stating = {(name, False), (name, sense.relation.symmetric)}
        stating |= {(r.name, link.inverted) for r in self._schema for link in r.implies if link.name == name}
        for row, (sentence, subject, filler) in enumerate(pairs):
            chances = {
                (relation, inverted): score
                for inverted in (False, True)
                for relation, score in zip(known, scores[row + inverted * len(pairs)].tolist(), strict=True)
            }
            chance = max(chances.pop(reading, 0.0) for reading in stating)
            score = chance * subject.link_score * filler.link_score
            quote = self._text[sentence[0] : sentence[1]]
            yield (
                Claim(READER, name, subject, filler, sentence, quote, score),
                (max(chances.values()), chances.get((name, True), 0) > chance),
            )

    def _pairs(self, subjects: list[Argument], fillers: list[Argument]) -> list[tuple[Span, Argument, Argument]]:
        by_sentence: dict[int, list[Argument]] = defaultdict(list)
        for filler in fillers:
            by_sentence[bisect_right(self._starts, filler.start) - 1].append(filler)
        numbers = (bisect_right(self._starts, subject.start) - 1 for subject in subjects)
        pairs = [
            (self._reading.sentences[number], subject, filler)
            for subject, number in zip(subjects, numbers, strict=True)
            for filler in by_sentence.get(number, ())
            if subject.referent != filler.referent and (subject.end <= filler.start or filler.end <= subject.start)
        ]
        return sorted(pairs, key=lambda pair: abs(pair[1].start - pair[2].start))[:_MOST_PAIRS]


def _is_named_within(referent: Referent, spans: Sequence[Span]) -> bool:
    return referent.type in ("PER", "ORG") and any(_is_part_of(mention, spans) for mention in referent.mentions)


def _shortens(name: str, referent: Referent) -> bool:
    """ "Brightwater" for Brightwater Systems and "New York" for New York City, but not "Ohio" for the Ohio Senate."""
    short, full = fold(name), fold(referent.name)
    if referent.type != "ORG":
        return full == f"{short} city"
    return full.startswith(f"{short} ") and not (places.country_of(name) or sites(place_key(name)))


def _is_part_of(span: Span, others: Sequence[Span]) -> bool:
    return any(other != span and other.start <= span.start and span.end <= other.end for other in others)


def _spans(claim: Claim) -> tuple[int, ...]:
    return claim.subject.start, claim.subject.end, claim.object.start, claim.object.end
