"""A knowledge base seen as TAC sees it: entities that are known by their mentions in documents."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from factwell.errors import StoreError
from factwell.facts import Entity
from factwell.knowledge_base import KnowledgeBase
from factwell.records import Reading, Span
from factwell.schema.names import fold
from factwell.tac.provenance import MAX_CHARACTERS, Passage
from factwell.tac.relations import TAC_TYPES

_INVISIBLE = dict.fromkeys(map(ord, "\u2060\u00ad\u200b\ufeff"))


def one_line(text: str) -> str:
    """A mention as a filler: without the padding that stands for markup, or line ends."""
    return " ".join(text.translate(_INVISIBLE).split())


class Named(NamedTuple):
    text: str
    passage: Passage


@dataclass(frozen=True, slots=True)
class Source:
    """One document, and who is mentioned where."""

    id: str
    """As provenance writes it. Ids that aren't TAC's own may need escaping."""
    text: str
    reading: Reading
    entities: tuple[str, ...]
    """The entity id of each of the reading's referents."""
    mentions: dict[str, list[Span]]
    """By entity id, in order; only those short enough to cite."""
    canonical: dict[str, Named]
    """By entity id, the first mention that gives its fullest name here."""

    def passage(self, span: Span) -> Passage:
        return Passage(self.id, span.start, span.end - 1)

    def named(self, span: Span) -> Named:
        return Named(one_line(self.text[span.start : span.end]), self.passage(span))


class Corpus:
    def __init__(self, kb: KnowledgeBase) -> None:
        if not kb.is_complete():
            raise StoreError(f"The build of {kb.path} isn't finished. Run the same build again to finish it.")
        self.kb = kb
        self.source = lru_cache(1024)(self._source)
        self.entity = lru_cache(1 << 16)(kb.entity)

    def _source(self, document_id: str) -> Source | None:
        store = self.kb.store
        heading = store.documents.heading(document_id) or store.documents.heading(unquote(document_id))
        if heading is None or (reading := store.readings.get(heading.fingerprint)) is None:
            return None
        entities = store.entities.of_reading(heading.fingerprint)
        mentions: dict[str, list[Span]] = {}
        for referent, entity in zip(reading.referents, entities, strict=True):
            short = (span for span in referent.mentions if span.end - span.start <= MAX_CHARACTERS)
            mentions[entity] = sorted({*mentions.get(entity, ()), *short})
        source = Source(quote(heading.id), self.kb.document(heading.id).text, reading, entities, mentions, {})
        fullest = {(entity, referent.name) for referent, entity in zip(reading.referents, entities, strict=True)}
        for entity, spans in mentions.items():
            if names := [name for name in map(source.named, spans) if name.text]:
                source.canonical[entity] = max(names, key=lambda name: ((entity, name.text) in fullest, len(name.text)))
        return source

    def entity_at(self, passage: Passage, kind: str | None = None) -> Entity | None:
        """By the official rule: the greatest overlap, then the fewest characters outside, then the earliest."""
        if (source := self.holder(passage)) is None:
            return None
        passage = passage._replace(document=source.id)
        found = [
            (-overlap, span.end - span.start - overlap, span, entity)
            for entity, spans in source.mentions.items()
            for span in spans
            if (overlap := source.passage(span).overlap(passage))
        ]
        entities = (self.entity(entity) for *_, entity in sorted(found))
        return next((entity for entity in entities if kind in (None, TAC_TYPES[entity.type])), None)

    def entity_named(self, name: str, kind: str, near: Passage) -> Entity | None:
        """For an entry point with no mention: the bearer of the name in that document, else the best known."""
        source, key = self.holder(near), fold(name)
        bearers = [self.entity(entity) for entity in source.mentions] if source else []
        bearers = [entity for entity in bearers if key in map(fold, (entity.name, *entity.aliases))]
        bearers += self.kb.store.entities.named(key)
        return next((entity for entity in bearers if TAC_TYPES[entity.type] == kind), None)

    def holder(self, passage: Passage) -> Source | None:
        return self.source(passage.document) if passage.document.isprintable() else None
