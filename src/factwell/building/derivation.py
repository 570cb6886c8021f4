"""The last step of a build: entities and facts, as a function of the stored readings alone."""

from factwell.building.report import Progress, no_progress
from factwell.linking import link
from factwell.ranking import rank_facts
from factwell.records import Reading
from factwell.store import Store
from factwell.store.derived import write_derived
from factwell.validation import validate
from factwell.validation.outside.adoption import adopt


def derive(store: Store, progress: Progress = no_progress) -> None:
    with store.database.snapshot():
        revision, schema, readings = store.revision(), store.models.schema(), stored_readings(store)
    progress("Linking names", 0, None)
    linking = link(readings, schema)
    progress("Weighing facts", 0, None)
    facts = rank_facts(validate(readings, linking, schema), schema)
    progress("Saving", 0, None)
    write_derived(store.database, revision, readings, linking.entities, linking.ids, facts)


def stored_readings(store: Store) -> list[Reading]:
    """Each with the outside claims that were added to it."""
    adopted, schema = store.adopted.by_fingerprint(), store.models.schema()
    return [
        adopt(reading, (each for each in claims if each.claim.relation in schema))
        if (claims := adopted.get(reading.fingerprint))
        else reading
        for reading in store.readings
    ]
