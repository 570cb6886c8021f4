"""Stored judgements as people read them, and as the validator learns from them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from factwell.errors import NotFoundError
from factwell.facts import Entity
from factwell.judgements import FACT_KINDS, Decision, Judgement, Role, State
from factwell.store import Store

if TYPE_CHECKING:
    from factwell.validation import OutsideClaim

_GONE = "a document that is gone"


def describe(store: Store, judgement: int) -> Judgement:
    with store.database.snapshot():
        if decision := store.judgements.get(judgement):
            return (_on_fact if decision.kind in FACT_KINDS else _on_entities)(store, decision)
    raise NotFoundError(f"There is no judgement {judgement}. `factwell judgements` lists them.")


def assessments(store: Store) -> Iterator["OutsideClaim"]:
    """Each judged fact as a claim about its best document."""
    from factwell.validation import OutsideClaim

    for fact_id, correct in store.judgements.verdicts().items():
        draft = store.drafts.get(fact_id)
        if draft and (copies := store.documents.copies(draft.evidence[0].document)):
            best = draft.evidence[0]
            subject, filler = best.subject.name or draft.subject.name, best.object.name or str(draft.object)
            yield OutsideClaim(subject, draft.relation, filler, "review", copies[0].id, best.quote, correct=correct)


def _on_fact(store: Store, decision: Decision) -> Judgement:
    drafts = [draft for ruling in store.judgements.rulings(decision.id) if (draft := store.drafts.get(ruling.target))]
    standing = [draft for draft in drafts if store.judgements.latest_on(draft.id) == (decision.id, decision.kind)]
    state: State = "in force" if standing else "overruled" if drafts else "lapsed"
    relation = (decision.relation or "").replace("_", " ")
    if drafts:
        about = f"{drafts[0].subject} · {relation} · {drafts[0].object}"
    elif subject := _words(store, decision, "subject_name"):
        filler = _words(store, decision, "object_name") or _words(store, decision, "object")
        about = f"{subject} · {relation} · {filler}"
    else:
        about = f"{relation}, in words that are gone"
    ends = (end.id for draft in drafts for end in (draft.subject, draft.object) if isinstance(end, Entity))
    facts = tuple(draft.id for draft in drafts)
    return Judgement(decision.id, decision.kind, decision.made, state, about, facts, tuple(dict.fromkeys(ends)))


def _on_entities(store: Store, decision: Decision) -> Judgement:
    rulings = store.judgements.rulings(decision.id)
    first, second = ({ruling.target for ruling in rulings if ruling.part == part} for part in (0, 1))
    state: State
    if not store.judgements.is_ruled(decision.id):
        state = "pending"
    elif not (first and second):
        state = "lapsed"
    else:
        holds = len(first | second) == 1 if decision.kind == "merge" else first.isdisjoint(second)
        state = "in force" if holds else "overruled"
    names = (_words(store, decision, "name", part) or f"someone in {_GONE}" for part in (0, 1))
    entities = tuple(dict.fromkeys(ruling.target for ruling in rulings))
    return Judgement(decision.id, decision.kind, decision.made, state, " and ".join(names), (), entities)


def _words(store: Store, decision: Decision, role: Role, part: int | None = None) -> str | None:
    marks = (mark for mark in decision.marks if mark.role == role and part in (None, mark.part))
    return next(filter(None, map(store.judgements.words, marks)), None)
