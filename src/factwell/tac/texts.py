"""What the source documents say of each candidate: the validator's linguistic and graph features."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from factwell.errors import FactwellError
from factwell.facts import Entity
from factwell.forest import Floats
from factwell.knowledge_base import KnowledgeBase
from factwell.linking import Linking
from factwell.reading.syntax import parse
from factwell.reading.wording import wording
from factwell.records import Span, Wording
from factwell.schema.names import fold
from factwell.tac.assertions import slot_assertions
from factwell.tac.candidates import Candidate
from factwell.tac.corpus import Corpus, Source
from factwell.tac.fillers import answer_key
from factwell.tac.filling import enter
from factwell.tac.provenance import Passage
from factwell.tac.queries import Query
from factwell.tac.relations import TAC_TYPES, routes
from factwell.tac.responses import Response
from factwell.tac.slots import SLOTS, STRING
from factwell.validation import language
from factwell.validation.graph import CommunityGraph

_CHECKS = ("subject_in_document", "subject_in_sentence", "filler_in_text", "filler_type_fits", "our_confidence")
LINGUISTIC_FEATURES = (*language.FEATURES, *_CHECKS)
_LONGEST_SENTENCE = 2000
_PARSED_AT_ONCE = 256


@dataclass(frozen=True, slots=True)
class Sources:
    """A knowledge base built from the source documents, and the queries, which say whom each response is about."""

    kb: KnowledgeBase
    queries: Sequence[Query]


@dataclass(frozen=True, slots=True)
class _Located:
    sentence: str
    subject: Span
    """Counted from the sentence's start. It may lie outside."""
    filler: Span


class Texts:
    def __init__(self, sources: Sources, candidates: Sequence[Candidate]) -> None:
        self._corpus = corpus = Corpus(sources.kb)
        self._responses = [candidate.response for candidate in candidates]
        self._assertions = lru_cache(1024)(lambda entity, slot: slot_assertions(corpus, entity, slot))
        subjects = {query.id: enter(corpus, query).entity for query in sources.queries}
        if not any(response.query in subjects for response in self._responses):
            raise FactwellError(
                f"the runs answer none of the queries given: they have ids such as {self._responses[0].query!r}"
            )

        self._fillers: list[Entity | None] = [None] * len(candidates)
        self._checks = np.full((len(candidates), len(_CHECKS)), np.nan)
        located: dict[int, _Located] = {}
        by_document = sorted(range(len(candidates)), key=lambda i: self._responses[i].passages[0])
        for i in by_document:
            response = self._responses[i]
            if SLOTS[response.slot].fillers != (STRING,):
                self._fillers[i] = corpus.entity_at(response.passages[0])
                subjects[response.child] = self._fillers[i]
        self._subjects = [subjects.get(response.query) for response in self._responses]
        for i in by_document:
            if place := self._inspect(i):
                located[i] = place
        self.found = ~np.isnan(self._checks[:, 0])
        """Whether the knowledge base has the document that each candidate cites."""
        if not self.found.any():
            cited = self._responses[0].passages[0].document
            raise FactwellError(f"{sources.kb.path} has none of the documents that the runs cite, such as {cited!r}")
        self._wordings = self._describe(located)

    def _inspect(self, i: int) -> _Located | None:
        response, subject, filler = self._responses[i], self._subjects[i], self._fillers[i]
        source = self._corpus.holder((response.provenance or response.passages)[0])
        if source is None:
            return None
        cited = [p for p in response.provenance or response.passages if self._corpus.holder(p) is source]
        place = _locate(source, response, cited, subject, filler)
        holder, mention = self._corpus.holder(response.passages[0]) or source, response.passages[0]
        answer = answer_key(response.slot, response.filler)
        agreeing = [
            ours.confidence
            for ours in (self._assertions(subject, response.slot) if subject else ())
            if (filler and ours.object == filler) or answer_key(response.slot, ours.filler.text) == answer
        ]
        level = routes()[response.slot].level if SLOTS[response.slot].base else None
        self._checks[i] = (
            subject is not None and subject.id in source.mentions,
            place is not None and 0 <= place.subject.start < len(place.sentence),
            fold(response.filler) in fold(holder.text[mention.begin : mention.end + 1][:_LONGEST_SENTENCE]),
            TAC_TYPES[filler.type] in SLOTS[response.slot].fillers and level in (None, filler.type)
            if filler
            else math.nan,
            max(agreeing, default=0),
        )
        return place

    def _describe(self, located: dict[int, _Located]) -> dict[int, Wording]:
        wordings, rows = {}, list(located)
        for start in range(0, len(rows), _PARSED_AT_ONCE):
            part = rows[start : start + _PARSED_AT_ONCE]
            for i, parsed in zip(part, parse([located[i].sentence for i in part]), strict=True):
                route, ends = routes()[self._responses[i].slot], (located[i].subject, located[i].filler)
                subject, filler = reversed(ends) if route.inverted else ends
                wordings[i] = wording(parsed, subject, filler, route.relation.value is not None)
        return wordings

    def _relation(self, i: int) -> str:
        return routes()[self._responses[i].slot].relation.name

    def learn(self, outcomes: Iterable[tuple[int, bool]]) -> language.Lexicon:
        """Triggers and patterns, from candidates' positions and whether each is correct."""
        return language.Lexicon.learn(
            (self._relation(i), self._wordings[i], correct) for i, correct in outcomes if i in self._wordings
        )

    def linguistic(self, lexicon: language.Lexicon) -> Floats:
        """A row of LINGUISTIC_FEATURES for each candidate; NaN where its text is missing."""
        table = np.full((len(self._responses), len(language.FEATURES)), np.nan)
        for i, words in self._wordings.items():
            table[i] = lexicon.features(self._relation(i), words)
        return np.hstack([table, self._checks])

    @cached_property
    def graph(self) -> Floats:
        """A row of the community measures for each candidate; NaN where either end is no entity."""
        store = self._corpus.kb.store
        readings = list(store.readings)
        ids = {reading.document: store.entities.of_reading(reading.fingerprint) for reading in readings}
        communities = CommunityGraph.build(readings, Linking({e.id: e for e in store.entities}, ids))
        ends = zip(self._subjects, self._fillers, strict=True)
        return communities.measures([(ours.id if ours else "", theirs.id if theirs else "") for ours, theirs in ends])


def _references(source: Source, entity: Entity | None) -> list[Span]:
    """An entity's names in a document, and the pronouns and descriptions that the reader tied to it."""
    if entity is None:
        return []
    ends = (end for claim in source.reading.claims for end in (claim.subject, claim.object))
    tied = {Span(e.start, e.end) for e in ends if e.referent is not None and source.entities[e.referent] == entity.id}
    return sorted({*source.mentions.get(entity.id, ()), *tied})


def _locate(
    source: Source, response: Response, cited: list[Passage], subject: Entity | None, filler: Entity | None
) -> _Located | None:
    """The filler within the cited text (its own provenance may be a fuller name elsewhere), and the nearest subject."""
    own = [Span(p.begin, p.end + 1) for p in response.filler_provenance if p.document == cited[0].document]
    words = re.compile(r"\s+".join(map(re.escape, response.filler[:200].split())) or "(?!)")
    spelled = [Span(*found.span()) for p in cited if (found := words.search(source.text, p.begin, p.end + 1))]
    # Some systems give the whole sentence as the filler's provenance.
    exact = [span for span in own if span.end - span.start <= len(response.filler) + 20]
    inside = (
        span
        for span in (*exact, *_references(source, filler), *spelled, *own)
        if any(span.start <= p.end and p.begin < span.end for p in cited)
    )
    if (mention := next(inside, own[0] if own else None)) is None:
        return None
    sentence = next((span for span in source.reading.sentences if span.start <= mention.start < span.end), None)
    if sentence is None or sentence.end - sentence.start > _LONGEST_SENTENCE:
        return None
    stated = [Span(p.begin, p.end + 1) for p in response.subject_provenance]
    nearest = min(
        (span for span in (*_references(source, subject), *stated) if span != mention),
        key=lambda span: (not sentence.start <= span.start < sentence.end, abs(span.start - mention.start)),
        default=Span(sentence.start - 2, sentence.start - 1),
    )
    ends = (Span(span.start - sentence.start, span.end - sentence.start) for span in (nearest, mention))
    return _Located(source.text[sentence.start : sentence.end], *ends)
