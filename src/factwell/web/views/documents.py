"""Documents: lists of them, and one with its mentions and evidence."""

from factwell.facts import Entity, Fact, Status, Value
from factwell.records import Document
from factwell.web.records import DocumentRecord, DocumentRef, Named, Naming, Page
from factwell.web.views.facts import FactViews, ref, title_of

PART = 40_000
"""Characters of a long document that are shown at a time."""
_LONGEST_QUOTE = 5_000
_CONTEXT = 130
_SHOWN: tuple[Status, ...] = ("accepted", "conflict", "rejected")


def listing(views: FactViews, entity: str | None, words: str, limit: int, offset: int) -> Page[DocumentRef]:
    rows, total = views.store.browsing.documents(entity, words, limit, offset)
    items = []
    for row in rows:
        title = title_of(row.id, row.title, row.opening)
        first, _, rest = row.opening.lstrip().partition("\n")
        opening = rest if first.strip() == title else row.opening
        items.append(DocumentRef(row.id, title, row.date, " ".join(opening.split())))
    return Page(items, total, offset, limit)


def namings(views: FactViews, entity: Entity, limit: int, offset: int) -> Page[Naming]:
    page, items = listing(views, entity.id, "", limit, offset), []
    for document in page.items:
        heading = views.store.documents.heading(document.id)
        for _, (start, end) in views.store.judgements.names_of(entity.id, heading.fingerprint)[:1] if heading else ():
            before, after = views.surroundings(document.id, start, end, _CONTEXT)
            items.append(Naming(document, start, before, views.store.browsing.excerpt(document.id, start, end), after))
    return Page(items, page.total, offset, limit)


def part(views: FactViews, document_id: str, at: int, fact_id: str | None = None) -> DocumentRecord:
    """The part that holds offset `at`. A doubtful fact is shown only if it is the one that was followed here."""
    document = views.base.document(document_id)
    at = min(at, max(len(document.text) - 1, 0))
    number = at // PART if at >= _boundary(document.text, at // PART) else at // PART - 1
    start, end = _boundary(document.text, number), _boundary(document.text, number + 1)
    facts = []
    mentions = {(m.start, m.end): m for m in _names(views, document) if start <= m.start < end}
    for fact in views.load(views.store.browsing.stated_in(document.fingerprint)):
        here = [e for e in fact.evidence if e.document == document.id and start <= e.start < end]
        if here and (fact.id == fact_id or (fact.status in _SHOWN and fact.relation in views.schema)):
            facts.append(views.record(fact, sorted(here, key=lambda piece: piece.start)))
            for piece in here if fact.accepted or fact.id == fact_id else ():
                for mention, entity in zip((piece.subject, piece.object), _ends(fact), strict=True):
                    if mention.start >= start:  # One end may be named in an earlier part.
                        mentions.setdefault((mention.start, mention.end), Named(mention.start, mention.end, entity))
    facts.sort(key=lambda fact: (fact.evidence[0].start, fact.evidence[0].object.start))
    ordered = sorted(mentions.values(), key=lambda mention: (mention.start, -mention.end))
    named = filter(None, map(views.store.entities.get, dict.fromkeys(m.entity for m in ordered if m.entity)))
    return DocumentRecord(
        id=document.id,
        title=title_of(document.id, document.title, document.text[:360]),
        date=document.date,
        characters=len(document.text),
        start=start,
        text=document.text[start:end],
        pages=document.pages,
        entities=list(map(ref, named)),
        mentions=ordered,
        cited=sorted({(e.start, e.end) for fact in facts if fact.status != "rejected" for e in fact.evidence}),
        facts=facts,
    )


def _boundary(text: str, number: int) -> int:
    """Where a part starts: after a paragraph or a sentence if one ends soon, so that no quote is cut."""
    nominal = number * PART
    if not 0 < nominal < len(text):
        return min(nominal, len(text))
    ends = (
        found + len(mark)
        for mark in ("\n\n", ". ")
        if (found := text.find(mark, nominal, nominal + _LONGEST_QUOTE)) > 0
    )
    return next(ends, nominal)


def _ends(fact: Fact) -> tuple[str, str | None]:
    return fact.subject.id, None if isinstance(fact.object, Value) else fact.object.id


def _names(views: FactViews, document: Document) -> list[Named]:
    reading = views.store.readings.get(document.fingerprint)
    # By place, not by number: during a build the reading may be newer than the entities.
    entities = views.store.browsing.first_mentions(document.fingerprint)
    return [
        Named(*mention, entity)
        for referent in (reading.referents if reading else ())
        if (entity := entities.get(referent.mentions[0]))
        for mention in referent.mentions
    ]
