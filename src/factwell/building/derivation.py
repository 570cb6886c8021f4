"""The last step of a build: entities and facts, as a function of the stored readings alone."""

from factwell.building.report import Progress, no_progress
from factwell.linking import link
from factwell.ranking import rank_facts
from factwell.store import Store
from factwell.store.derived import write_derived
from factwell.validation import validate


def derive(store: Store, progress: Progress = no_progress) -> None:
    with store.database.snapshot():
        revision, schema, readings = store.revision(), store.models.schema(), list(store.readings)
    progress("Linking names", 0, None)
    linking = link(readings, schema)
    progress("Weighing facts", 0, None)
    facts = rank_facts(validate(readings, linking, schema), schema)
    progress("Saving", 0, None)
    write_derived(store.database, revision, readings, linking.entities, linking.ids, facts)
