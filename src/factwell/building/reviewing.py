"""Make and undo judgements. A verdict on a fact takes effect here; one on entities awaits the next derivation."""

from collections.abc import Collection, Iterator

from factwell.errors import FactwellError, NotFoundError
from factwell.facts import PROFESSION, Entity, Fact
from factwell.judgements import FACT_KINDS, Kind, Mark, Role, Ruling
from factwell.records import Span
from factwell.store import Selection, Store
from factwell.store.database import touch

MOST_QUOTES = 50
"""A verdict is tied to this many of a fact's quotes, and holds while any one of them is left."""


def judge_fact(store: Store, fact_id: str, kind: Kind) -> int:
    from factwell.building.settling import settle_around

    store.revision()  # fails where there is no knowledge base, which a transaction would create
    with store.database.transaction() as connection:
        draft, marks = judgeable(store, fact_id)
        latest = store.judgements.latest_on(fact_id)
        if latest and latest[1] == kind:
            return latest[0]
        judgement = store.judgements.add(connection, kind, draft.relation, marks)
        store.judgements.rule(connection, [judgement], [Ruling(judgement, 0, fact_id)])
        settle_around(store, connection, [fact_id])
    return judgement


def judgeable(store: Store, fact_id: str) -> tuple[Fact, list[Mark]]:
    """The fact, and the places to which a verdict on it is tied."""
    draft = store.drafts.get(fact_id)
    if draft is None and store.facts.count(Selection(id=fact_id, relations=[PROFESSION])):
        raise FactwellError("A profession is derived from titles, so accept or reject those.")
    if draft and (marks := list(_quote_marks(store, draft))):
        return draft, marks
    raise NotFoundError(f"There is no fact {fact_id!r}.")


def judge_pair(store: Store, first: str, second: str, kind: Kind) -> int:
    store.revision()
    with store.database.transaction() as connection:
        one, other = _entity(store, first), _entity(store, second)
        if one.id == other.id:
            advice = "" if kind == "merge" else " To part it, split off some of its documents."
            raise FactwellError(f"{first!r} and {second!r} are the same entity.{advice}")
        if kind == "merge" and (one.type == "PER") != (other.type == "PER"):
            raise FactwellError(f"Only one of {one.name} and {other.name} is a person, so they can't be merged.")
        marks = [
            Mark(part, "name", fingerprint, *span)
            for part, entity in enumerate((one, other))
            for fingerprint, span in store.judgements.names_of(entity.id)
        ]
        touch(connection)
        return store.judgements.add(connection, kind, None, marks)


def split(store: Store, entity_id: str, documents: Collection[str]) -> int:
    store.revision()
    with store.database.transaction() as connection:
        entity = _entity(store, entity_id)
        names = store.judgements.names_of(entity.id)
        naming, leaving = {fingerprint for fingerprint, _ in names}, set()
        for document in documents:
            heading = store.documents.heading(document)
            if not heading or heading.fingerprint not in naming:
                raise NotFoundError(f"There is no document {document!r} that names {entity.name}.")
            leaving.add(heading.fingerprint)
        if not leaving or leaving == naming:
            raise FactwellError(f"To split {entity.name}, choose some of the documents that name it, but not all.")
        touch(connection)
        marks = [Mark(int(fingerprint in leaving), "name", fingerprint, *span) for fingerprint, span in names]
        return store.judgements.add(connection, "separate", None, marks)


def undo(store: Store, judgement: int) -> bool:
    """Say whether the facts must now be derived again."""
    from factwell.building.settling import settle_around

    store.revision()
    with store.database.transaction() as connection:
        if not (decision := store.judgements.get(judgement)):
            raise NotFoundError(f"There is no judgement {judgement}. `factwell judgements` lists them.")
        rulings = store.judgements.rulings(judgement)
        store.judgements.delete(connection, judgement)
        if decision.kind in FACT_KINDS:
            settle_around(store, connection, [ruling.target for ruling in rulings])
        stale = decision.kind not in FACT_KINDS or any(ruling.revived for ruling in rulings)
        if stale:
            touch(connection)
    return stale


def _entity(store: Store, entity_id: str) -> Entity:
    if entity := store.entities.get(entity_id):
        return entity
    raise NotFoundError(f"There is no entity {entity_id!r}. `factwell ask NAME` shows ids.")


def _quote_marks(store: Store, fact: Fact) -> Iterator[Mark]:
    # Each document's best quote comes before any second one, so that the verdict rests on many documents.
    best = list({piece.document: piece for piece in reversed(fact.evidence)}.values())[::-1]
    for part, piece in enumerate(list(dict.fromkeys([*best, *fact.evidence]))[:MOST_QUOTES]):
        spans: dict[Role, Span | None] = {
            "sentence": Span(piece.start, piece.end),
            "subject": Span(piece.subject.start, piece.subject.end),
            "object": Span(piece.object.start, piece.object.end),
            "subject_name": _name(store, fact.subject, piece.document),
        }
        if isinstance(fact.object, Entity):
            spans["object_name"] = _name(store, fact.object, piece.document)
        if all(spans.values()):
            yield from (Mark(part, role, piece.document, *span) for role, span in spans.items() if span)


def _name(store: Store, entity: Entity, fingerprint: str) -> Span | None:
    spans = (span for _, span in store.judgements.names_of(entity.id, fingerprint))
    return max(spans, key=lambda span: span.end - span.start, default=None)
