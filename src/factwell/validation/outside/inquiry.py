"""Finding what the documents say about each outside claim."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Protocol

from factwell.facts import Fact
from factwell.reading.reader import Reader
from factwell.records import Document
from factwell.schema import places
from factwell.validation.assessing import assess
from factwell.validation.decisions import Assessment
from factwell.validation.ensemble import Signals
from factwell.validation.features import Corpus
from factwell.validation.model import Validator
from factwell.validation.odds import log_odds
from factwell.validation.outside.claims import OutsideClaim
from factwell.validation.outside.directory import Directory
from factwell.validation.outside.mapping import Sense, interpret
from factwell.validation.outside.probing import Probe, Prober, occurrences
from factwell.validation.witnesses import Statement, strength

MOST_DOCUMENTS = 5
"""Read again for a claim that names no document."""
MOST_SEARCHED = 500
"""Searched for the words of an end that is no known entity."""
_LEAST_HINT = 0.2


class Library(Protocol):
    """The texts behind a corpus's readings."""

    def document(self, reading: str) -> Document:
        """By `Reading.document`."""

    def locate(self, name: str) -> list[str]:
        """The readings of the documents that a claim may mean by this name."""


@dataclass(frozen=True, slots=True)
class Lead:
    """One document's bearing on a claim."""

    assessment: Assessment
    signals: Signals
    """Empty for a relation that the reader doesn't know: then the assessment stands as it is."""
    backwards: bool = False
    hinted: bool = True
    """False where neither the reader nor the wording gives a sign of the relation."""


@dataclass(slots=True)
class Case:
    claim: OutsideClaim
    sense: Sense | None
    documents: list[str] = field(default_factory=list)
    """The readings that were searched."""
    leads: list[Lead] = field(default_factory=list)
    quote_found: bool | None = None


class Inquiry:
    def __init__(self, corpus: Corpus, facts: Sequence[Fact], library: Library, validator: Validator) -> None:
        self.corpus, self.facts = corpus, facts
        self._library, self._validator = library, validator
        self._directory = Directory(corpus.readings, corpus.linking, corpus.schema, facts)
        self._readings = {reading.document: reading for reading in corpus.readings}
        self._document: Callable[[str], Document] = lru_cache(maxsize=MOST_SEARCHED)(library.document)
        self._proposed: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        """For a subject and an object, each document's strongest claim."""
        for witness in corpus.witnesses:
            found = self._proposed[_ends(witness.statement)]
            found[witness.reading.document] = max(found.get(witness.reading.document, 0), strength(witness.best))

    def run(self, claims: Sequence[OutsideClaim], reader: Reader) -> list[Case]:
        """Each document is read once, however many claims concern it."""
        corpus = self.corpus
        cases = [Case(claim, interpret(claim, corpus.schema, self._directory)) for claim in claims]
        questions: dict[str, list[tuple[Case, Sense]]] = defaultdict(list)
        for case in cases:
            if case.sense:
                self._choose_documents(case, case.sense)
                for name in case.documents:
                    questions[name].append((case, case.sense))
        probes: list[tuple[Case, Probe]] = []
        for name, asked in sorted(questions.items(), key=lambda item: self._readings[item[0]].fingerprint):
            analysis = reader.analyse(self._document(name))
            prober = Prober(self._readings[name], corpus.linking.ids[name], analysis, self._directory, corpus.schema)
            answers = {sense: prober.probe(sense) for sense in {sense for _, sense in asked}}
            probes += [(case, probe) for case, sense in asked if (probe := answers[sense])]
        assessments = assess(corpus, [probe.witness for _, probe in probes], self._validator)
        for (case, probe), assessment in zip(probes, assessments, strict=True):
            best = probe.witness.best
            hinted = strength(best) >= _LEAST_HINT or self._validator.lexicon.suggests(best.relation, best.wording)
            case.leads.append(Lead(assessment, self._signals(probe, assessment), probe.backwards, hinted))
        return cases

    def _choose_documents(self, case: Case, sense: Sense) -> None:
        claim = case.claim
        names = self._library.locate(claim.document) if claim.document else self._likely_documents(sense)
        names = [name for name in names if name in self._readings]
        if claim.quote and names:
            quoting = (
                name for name in names[:MOST_SEARCHED] if occurrences(claim.quote[:500], self._document(name).text)
            )
            first = list(islice(quoting, 1))
            case.quote_found, names = bool(first), list(dict.fromkeys(first + names))
        case.documents = names[:MOST_DOCUMENTS]

    def _likely_documents(self, sense: Sense) -> list[str]:
        """Those that name both ends. First come those where a source proposed something between them."""
        naming = self._directory.documents
        subjects, objects = (
            {d for entity in end for d in naming[entity.id]} for end in (sense.subjects, sense.objects)
        )
        relation, value = sense.relation, sense.value()
        keys = [(subject.id, filler.id) for subject in sense.subjects for filler in sense.objects]
        keys += [(second, first) for first, second in keys]
        if relation.value:
            keys = [_ends(Statement.of(subject.id, relation, value or "")) for subject in sense.subjects]
        proposed: dict[str, float] = defaultdict(float)
        for key in keys:
            for name, vote in self._proposed.get(key, {}).items():
                proposed[name] = max(proposed[name], vote)

        def ranked(names: set[str]) -> list[str]:
            return sorted(names, key=lambda name: (-proposed.get(name, 0), self._readings[name].fingerprint))

        found = ranked({*proposed, *(subjects & objects)})
        # The reader may have missed a name, and values have no index.
        for names, words in ((subjects - objects, sense.object), (objects - subjects, sense.subject)):
            if len(found) < MOST_DOCUMENTS:
                searched = ranked(names - {*found})[:MOST_SEARCHED]
                holding = (name for name in searched if self._holds(name, words, sense))
                found += islice(holding, MOST_DOCUMENTS - len(found))
        if relation.value and len(found) < MOST_DOCUMENTS:  # a value may be written in another way
            found += ranked(subjects - {*found})
        return found

    def _holds(self, name: str, words: str, sense: Sense) -> bool:
        is_date = sense.relation.value == "date" and words == sense.object
        sought = [(sense.value() or words)[:4]] if is_date else [words, *places.demonyms(words)]
        return any(occurrences(each, self._document(name).text) for each in sought)

    def _signals(self, probe: Probe, assessment: Assessment) -> Signals:
        best, lexicon = probe.witness.best, self._validator.lexicon
        if best.relation not in lexicon.usages:
            return {}
        trigger, *_ = lexicon.features(best.relation, best.wording)
        return {
            "constant": 1.0,
            "forest": float(log_odds(assessment.confidence)),
            "reader": float(log_odds(strength(best), 1e-4)),
            "rival relation": probe.rival,
            "unrecognised name": float(probe.unrecognised),
            "trigger": float(log_odds(trigger, 0.01)),
        }


def _ends(statement: Statement) -> tuple[str, str]:
    """Dates are indexed by their year, so that 1968 finds 1968-03-02."""
    filler = statement.object
    return statement.subject, filler[:5] if statement.has_value and filler[1:5].isdecimal() else filler
