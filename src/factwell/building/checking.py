"""Outside claims against a store: what validation needs is loaded here, and its evidence is given real documents."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace

from factwell.building.derivation import stored_readings
from factwell.documents import document_id
from factwell.errors import StoreError
from factwell.facts import Evidence
from factwell.linking import Linking
from factwell.reading.reader import Reader
from factwell.records import Document
from factwell.store import Selection, Store
from factwell.store.documents import Heading
from factwell.validation import Validator
from factwell.validation.features import Corpus
from factwell.validation.outside.claims import Claims, collect
from factwell.validation.outside.inquiry import Inquiry
from factwell.validation.outside.teaching import Lesson, teach
from factwell.validation.outside.verdicts import Bench, Verdict
from factwell.validation.witnesses import CHECKED


def check(store: Store, claims: Claims, validator: Validator | None) -> list[Verdict]:
    given, validator = collect(claims), validator or Validator.shipped()
    with store.database.snapshot():
        library = _Library(store)
        inquiry = _inquiry(store, library, validator)
        bench = Bench(inquiry.corpus.linking.entities, inquiry.facts, inquiry.corpus.schema, validator)
        return [
            replace(
                verdict, evidence=tuple(library.placed(piece, verdict.claim.document) for piece in verdict.evidence)
            )
            for verdict in bench.verdicts(inquiry.run(given, Reader()))
        ]


def learn_from(store: Store, assessed: Claims, validator: Validator | None) -> Lesson:
    given, validator = collect(assessed, assessed=True), validator or Validator.shipped()
    with store.database.snapshot():
        return teach(_inquiry(store, _Library(store), validator).run(given, Reader()), validator)


def _inquiry(store: Store, library: "_Library", validator: Validator) -> Inquiry:
    if not store.is_derived():
        raise StoreError("A build is changing this knowledge base. Try again when it has finished.")
    # Claims that were added before mustn't vouch for themselves.
    readings = [
        replace(reading, claims=tuple(claim for claim in reading.claims if not claim.source.startswith(CHECKED)))
        for reading in stored_readings(store)
    ]
    schema = store.models.schema()
    ids = {reading.document: store.entities.of_reading(reading.fingerprint) for reading in readings}
    linking = Linking({entity.id: entity for entity in store.entities}, ids)
    facts = store.facts.select(Selection(relations=schema.names, statuses=["accepted", "conflict", "rejected"]))
    return Inquiry(Corpus(readings, linking, schema, validator.trust), list(facts), library, validator)


class _Library:
    def __init__(self, store: Store) -> None:
        self._documents = store.documents
        self._by_id = {heading.id: heading for heading in store.documents.headings()}
        self._by_other_name: dict[str, list[Heading]] = defaultdict(list)
        for heading in self._by_id.values():
            file_name = re.split(r"[/\\]", heading.id)[-1]
            for name in {file_name, file_name.rpartition(".")[0], heading.origin, heading.title or ""} - {""}:
                self._by_other_name[name.casefold()].append(heading)

    def document(self, reading: str) -> Document:
        document = self._documents.with_fingerprint(reading)
        assert document, "a stored reading has a document"
        return document

    def locate(self, name: str) -> list[str]:
        return sorted({heading.fingerprint for heading in self._meant(name)})

    def placed(self, evidence: Evidence, wanted: str | None) -> Evidence:
        """Readings know a document by its fingerprint. Of several copies, the one that the claim names is cited."""
        named = [h for h in self._meant(wanted) if h.fingerprint == evidence.document] if wanted else []
        copies = named or self._documents.copies(evidence.document)
        document = self._documents.get(copies[0].id) if copies else None
        if document is None:
            return evidence
        return replace(evidence, document=document.id, page=bisect_right(document.pages, evidence.start) or None)

    def _meant(self, name: str) -> list[Heading]:
        """By id, by path, or else by file name or title."""
        path = document_id(name) if "\0" not in name else ""
        if heading := self._by_id.get(name) or self._by_id.get(path):
            return [heading]
        others = (path, name, re.split(r"[/\\]", name)[-1])
        return next((self._by_other_name[n.casefold()] for n in others if n.casefold() in self._by_other_name), [])
