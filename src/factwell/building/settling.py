"""Bring the stored facts in line with a few new verdicts, without deriving the rest again."""

from collections.abc import Iterable, Mapping

from factwell.facts import Entity, Fact
from factwell.ranking import rank_facts
from factwell.schema import Schema
from factwell.store import Store
from factwell.store.database import Transaction
from factwell.store.derived import write_subjects
from factwell.validation.decisions import NEGLIGIBLE, settle


def settle_around(store: Store, connection: Transaction, fact_ids: Iterable[str]) -> None:
    """A verdict reaches its subject's other facts, and those of an object about which its relation implies something.

    Those subjects' facts depend only on each other and on the implying facts that point at them.
    """
    schema, drafts = store.models.schema(), store.drafts
    implying = [relation.name for relation in schema if relation.implies]
    subjects = set()
    for judged in filter(None, map(drafts.get, fact_ids)):
        subjects.add(judged.subject.id)
        if judged.relation in implying:
            # Where only one value can stand, a verdict on one changes its rivals.
            moved = drafts.of_slot(judged.subject.id, judged.relation) if schema[judged.relation].single else [judged]
            subjects.update(fact.object.id for fact in moved if isinstance(fact.object, Entity))
    if not subjects:
        return
    context = {}
    for subject in subjects:
        context.update({fact.id: fact for fact in drafts.of_subject(subject)})
        for fact in drafts.pointing_at(subject, implying):
            slot = drafts.of_slot(fact.subject.id, fact.relation) if schema[fact.relation].single else [fact]
            context.update({rival.id: rival for rival in slot})
    # A model may have been removed since the last derivation.
    known = [fact for fact in context.values() if fact.relation in schema]
    verdicts = store.judgements.verdicts()
    settled = rank_facts(settle(known, schema, lambda fact: verdicts.get(fact.id)), schema)
    write_subjects(connection, subjects, [fact for fact in known if may_show(fact, verdicts, schema)], settled)


def may_show(draft: Fact, verdicts: Mapping[str, bool], schema: Schema) -> bool:
    """False for a draft that is dropped whatever its rivals' verdicts are, and so needn't be stored."""
    return draft.confidence >= NEGLIGIBLE or draft.id in verdicts or bool(settle([draft], schema))
