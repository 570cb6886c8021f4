"""The last step of a build: entities and facts, as a function of the stored readings and judgements alone.

All names are linked afresh. Facts are weighed, ranked and written only for the subjects that a change reaches.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from factwell.building.report import Progress, no_progress
from factwell.building.settling import may_show, settle_around
from factwell.building.stamping import stamp_readings
from factwell.facts import Fact
from factwell.judgements import FACT_KINDS, Ruling
from factwell.judging.resolution import Resolver
from factwell.linking import link
from factwell.ranking import rank_facts
from factwell.records import Reading
from factwell.store import Store
from factwell.store.database import Transaction, touch
from factwell.store.derived import Derivation, write_derived
from factwell.validation import Validator, validate_part
from factwell.validation.outside.adoption import adopt
from factwell.validation.reach import reach
from factwell.validation.voting import stories


@contextmanager
def _without_collection() -> Iterator[None]:
    """Millions of lasting records and no cycles: looking for garbage among them only takes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def derive(store: Store, progress: Progress = no_progress) -> None:
    while not _derive_once(store, progress):
        pass


@_without_collection()
def _derive_once(store: Store, progress: Progress) -> bool:
    """Say whether the stored facts now reflect all that was stored when this began."""

    def text_of(fingerprint: str) -> str:
        document = store.documents.with_fingerprint(fingerprint)
        return document.text if document else ""

    progress("Loading readings", 0, None)
    with store.database.snapshot():
        if store.is_derived():  # Another process got here first. Stamps are compared only across revisions.
            return True
        revision, schema, readings = store.revision(), store.models.schema(), stored_readings(store)
        decisions, features = store.judgements.decisions(), store.settings.features()
        basis, old_stamps = store.stamps()
    validator = Validator.shipped().using(features) if features else Validator.shipped()
    resolver = Resolver(readings, schema, text_of)
    progress("Linking names", 0, None)
    linking = link(readings, schema, resolver.constraints(decisions))
    progress("Weighing facts", 0, None)
    rulings, readings = resolver.rulings(decisions, linking)
    kinds = {decision.id: decision.kind for decision in decisions if decision.kind in FACT_KINDS}
    verdicts = {each.target: kinds[each.judgement] == "accept" for each in rulings if each.judgement in kinds}
    story = stories(readings)
    stamps = stamp_readings(readings, linking, story, decisions, schema, validator, revision)
    changed = {key: stamps.get(key) for key in stamps | old_stamps if stamps.get(key) != old_stamps.get(key)}
    touched = {entity for key in changed for entity in (*store.entities.of_reading(key), *linking.ids.get(key, ()))}
    part = reach(touched, readings, linking, schema)
    drafts: list[Fact] = []

    def judge(draft: Fact) -> bool | None:
        if draft.subject.id in part.subjects and may_show(draft, verdicts, schema):
            drafts.append(draft)
        return verdicts.get(draft.id)

    facts = rank_facts(validate_part(part, story, linking, schema, validator, judge), schema)
    facts = [fact for fact in facts if fact.subject.id in part.subjects]
    progress("Saving", 0, None)
    revivals: list[Ruling] = []

    def catch_up(connection: Transaction) -> None:
        """Store the rulings, and apply the verdicts that were given or undone while this ran."""
        newer = store.judgements.decisions(least=decisions[-1].id + 1 if decisions else 0)
        later = [decision for decision in newer if decision.kind in FACT_KINDS]
        undone = kinds.keys() - store.judgements.ids()
        added, _ = resolver.rulings(later, linking)
        store.judgements.rule(connection, [decision.id for decision in (*decisions, *later)], [*rulings, *added])
        changed = [*added, *(ruling for ruling in rulings if ruling.judgement in undone)]
        settle_around(store, connection, {ruling.target for ruling in changed})
        revivals.extend(ruling for ruling in changed if ruling.revived)
        revivals.extend(ruling for ruling in added if not store.drafts.get(ruling.target))
        if revivals:
            touch(connection)

    by_key = {reading.fingerprint: reading for reading in readings}
    new = Derivation(revision, basis, linking.entities, linking.ids, by_key, changed, part.subjects, facts, drafts)
    # Revivals are verdicts on facts that this derivation lacks, or has only because of them.
    return write_derived(store.database, new, catch_up) >= revision and not revivals


def stored_readings(store: Store) -> list[Reading]:
    """Each with the outside claims that were added to it, and without those of a model that has been removed."""
    adopted, known = store.adopted.by_fingerprint(), frozenset(store.models.schema().names)

    def current(reading: Reading) -> Reading:
        if any(claim.relation not in known for claim in reading.claims):
            reading = replace(reading, claims=tuple(claim for claim in reading.claims if claim.relation in known))
        added = [each for each in adopted.get(reading.fingerprint, ()) if each.claim.relation in known]
        return adopt(reading, added) if added else reading

    return list(map(current, store.readings))
