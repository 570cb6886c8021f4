"""What stored judgements mean for the present readings: constraints for linking, and verdicts on facts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from factwell.judgements import FACT_KINDS, Decision, Mark, Role, Ruling
from factwell.linking import Constraint, Linking, merge, separate
from factwell.records import Argument, Claim, Reading, Span
from factwell.schema import Relation, Schema, values
from factwell.validation.witnesses import CHECKED, Statement

SOURCE = f"{CHECKED}judgement"
"""Claims an accepted fact that the present reader misses."""

Quote = Mapping[Role, Span]


class Resolver:
    def __init__(self, readings: Iterable[Reading], schema: Schema, text_of: Callable[[str], str]) -> None:
        self._readings = {reading.fingerprint: reading for reading in readings}
        self._schema, self._text_of = schema, lru_cache(64)(text_of)

    def constraints(self, decisions: Iterable[Decision]) -> list[Constraint]:
        constraints = []
        for decision in decisions:
            if decision.kind in FACT_KINDS:
                continue
            sides: dict[str, list[str]] = {}
            for mark, index in self._names(decision):
                blank = [""] * len(self._readings[mark.fingerprint].referents)
                sides.setdefault(mark.fingerprint, blank)[index] = str(mark.part)
            # With one side gone there is nothing to join or to part.
            if {"0", "1"} <= {side for each in sides.values() for side in each}:
                readings = [self._readings[fingerprint] for fingerprint in sides]
                parts = Linking({}, {reading.document: tuple(sides[reading.fingerprint]) for reading in readings})
                constraints += (merge if decision.kind == "merge" else separate)(readings, parts, "0", "1")
        return constraints

    def rulings(self, decisions: Iterable[Decision], linking: Linking) -> tuple[list[Ruling], list[Reading]]:
        """What each judgement bears on, and the readings with a claim for each accepted fact that they lack."""
        rulings: list[Ruling] = []
        revived: dict[str, list[Claim]] = defaultdict(list)
        for decision in decisions:
            if decision.kind not in FACT_KINDS:
                found = ((m.part, linking.ids[m.fingerprint][index]) for m, index in self._names(decision))
                rulings += (Ruling(decision.id, part, entity) for part, entity in sorted(set(found)))
                continue
            claimed: dict[str, bool] = {}
            missed: dict[str, tuple[str, Claim]] = {}
            for reading, claim in self._claims(decision):
                if fact := self._statement(claim, linking.ids[reading.document]):
                    claimed[fact] = claimed.get(fact, False) or claim.source != SOURCE
                    missed.setdefault(fact, (reading.fingerprint, claim))
            for fact, is_claimed in claimed.items():
                revives = decision.kind == "accept" and not is_claimed
                rulings.append(Ruling(decision.id, 0, fact, revives))
                if revives:
                    revived[missed[fact][0]].append(missed[fact][1])
        return rulings, [
            replace(reading, claims=(*reading.claims, *revived[key])) if key in revived else reading
            for key, reading in self._readings.items()
        ]

    def _names(self, decision: Decision) -> Iterator[tuple[Mark, int]]:
        for mark in decision.marks:
            reading = self._readings.get(mark.fingerprint)
            if reading and (index := self._referent(reading, mark.span)) is not None:
                yield mark, index

    def _referent(self, reading: Reading, span: Span) -> int | None:
        """The one with the mention that fits best, or else the one that goes by the words there."""
        fits = (
            (_overlap(span, mention), -index)
            for index, referent in enumerate(reading.referents)
            for mention in referent.mentions
        )
        overlap, index = max(fits, default=(0.0, 0))
        if overlap == 1:
            return -index
        words = self._text_of(reading.fingerprint)[span.start : span.end].split()
        named = (n for n, referent in enumerate(reading.referents) if words in map(str.split, referent.names))
        return next(named, -index if overlap else None)

    def _claims(self, decision: Decision) -> Iterator[tuple[Reading, Claim]]:
        relation = self._schema.get(decision.relation or "")
        for (fingerprint, _), quote in quotes_of(decision.marks).items():
            reading = self._readings.get(fingerprint)
            if relation and reading and (claim := self._claim(reading, relation, quote)):
                yield reading, claim

    def _claim(self, reading: Reading, relation: Relation, quote: Quote) -> Claim | None:
        """The reading's claim that a quote stands for, or else one made from the quote."""
        subject = self._referent(reading, quote["subject_name"])
        filler = self._referent(reading, quote["object_name"]) if "object_name" in quote else None
        if subject is None or (filler is None) != bool(relation.value):
            return None
        ends = {(subject, filler), (filler, subject)} if relation.symmetric else {(subject, filler)}
        rivals = [
            claim
            for claim in reading.claims
            if claim.relation == relation.name and (claim.subject.referent, claim.object.referent) in ends
        ]

        def fit(claim: Claim) -> float:
            return _overlap(quote["object"], Span(claim.object.start, claim.object.end)) if relation.value else 1

        if rivals and fit(best := max(rivals, key=fit)):
            return best
        text = self._text_of(reading.fingerprint)
        words = {role: text[start:end] for role, (start, end) in quote.items()}
        value = values.normalise(relation.value, words["object"], reading.date) if relation.value else None
        if not text or (relation.value and value is None):
            return None
        first = Argument(*quote["subject"], words["subject"], subject)
        second = Argument(*quote["object"], words["object"], filler, value)
        return Claim(SOURCE, relation.name, first, second, quote["sentence"], words["sentence"], 1.0)

    def _statement(self, claim: Claim, ids: Sequence[str]) -> str | None:
        assert claim.subject.referent is not None
        subject, end = ids[claim.subject.referent], claim.object
        filler = end.value if end.referent is None else ids[end.referent]
        if filler is None or (end.referent is not None and filler == subject):
            return None
        return Statement.of(subject, self._schema[claim.relation], filler).id


def quotes_of(marks: Iterable[Mark]) -> dict[tuple[str, int], Quote]:
    """By fingerprint and part."""
    quotes: dict[tuple[str, int], dict[Role, Span]] = defaultdict(dict)
    for mark in marks:
        quotes[mark.fingerprint, mark.part][mark.role] = mark.span
    return dict(quotes)


def _overlap(first: Span, second: Span) -> float:
    shared = min(first.end, second.end) - max(first.start, second.start)
    return shared / (max(first.end, second.end) - min(first.start, second.start)) if shared > 0 else 0.0
