"""An update redoes only what it reaches, and leaves the file as a whole derivation would."""

import gzip
import tempfile
from pathlib import Path

from claim_samples import reading
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell import Document, KnowledgeBase
from factwell.building import derivation, stamping
from factwell.store import Selection
from factwell.store.database import touch

PEOPLE, BODIES = ("Ada Vole", "Tom Reed", "Ben Sato"), ("Norvik", "Brightwater")
FORMS = [
    ("{1} leads {0}.", "leader", BODIES, PEOPLE),
    ("{0} works for {1}.", "employer", PEOPLE, (*BODIES, "France")),
    ("{0} married {1}.", "spouse", PEOPLE[:2], PEOPLE[2:]),
    ("{0} was born in {1}.", "place_of_birth", PEOPLE, ("Lyon", "Dayton")),
    ("{0} is a {1}.", "title", PEOPLE, ("president", "pianist")),
    ("{0} is known as {1}.", "alias", BODIES, ("NVK",)),
]
SENTENCES = [
    (form.format(subject, filler), (subject, relation, filler, score))
    for form, relation, subjects, fillers in FORMS
    for subject in subjects
    for filler in fillers
    for score in ((0.5, 0.9) if relation == "leader" else (0.8,))
]
TABLES = {"facts": "*", "drafts": "*", "names": "*", "referents": "*", "entities": "id, name, type, aliases, documents"}


def put(base, name, sentences):
    base.store.documents.put([Document(name, " ".join(sentence[0] for sentence in sentences))])
    base.store.readings.put([reading(*sentences)], "by hand")
    derivation.derive(base.store)


def rows(base):
    return {table: set(base.store.database.rows(f"SELECT {columns} FROM {table}")) for table, columns in TABLES.items()}


def derive_whole(base):
    with base.store.database.transaction() as connection:
        connection.execute("UPDATE stamps SET stamp = x''")
        touch(connection)
    derivation.derive(base.store)


texts = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=2, unique_by=lambda sentence: sentence[0])


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.sampled_from("abcdefg"), texts | texts | st.none() | st.integers(0, 9)), min_size=8, max_size=14
    )
)
def test_after_any_changes_and_verdicts_a_whole_derivation_finds_nothing_to_alter(changes):
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "test.db")) as base:
        base.store.create()
        for name, change in changes:
            if isinstance(change, list):
                put(base, name, change)
            elif change is None:
                base.store.documents.delete([name])
                derivation.derive(base.store)
            elif facts := list(base.facts(statuses=None)):
                (base.accept if change % 2 else base.reject)(facts[change % len(facts)])
            updated = rows(base)
            derive_whole(base)
            assert updated == rows(base)


def test_a_new_document_weighs_only_the_subjects_that_it_reaches(base, monkeypatch):
    put(base, "a", [("Tom Reed was born in Dayton.", ("Tom Reed", "place_of_birth", "Dayton", 0.9))])
    put(base, "b", [("Ada Vole leads Norvik.", ("Norvik", "leader", "Ada Vole", 0.9))])
    weighed, validate_part = [], derivation.validate_part
    monkeypatch.setattr(derivation, "validate_part", lambda *given: weighed.extend(validate_part(*given)) or weighed)
    put(base, "c", [("Ada Vole was born in Dayton.", ("Ada Vole", "place_of_birth", "Dayton", 0.9))])
    assert {fact.subject.name for fact in weighed} == {"Ada Vole", "Norvik"}
    assert len(list(base.facts())) == 3


def test_a_derivation_that_another_overtakes_stores_nothing(base):
    born = [(f"{name} was born in Lyon.", (name, "place_of_birth", "Lyon", 0.9)) for name in PEOPLE]
    put(base, "a", born[:1])
    pending = [born[1:2]]

    def overtake(step, *_):
        if step == "Saving" and pending:
            put(base, "b", pending.pop())

    base.store.documents.delete(["a"])
    derivation.derive(base.store, overtake)
    assert [fact.subject.name for fact in base.facts()] == ["Tom Reed"] and base.is_complete()


def test_a_derivation_that_finds_the_work_done_weighs_nothing(base, monkeypatch):
    """With graph features, a verdict's stamp alone would have it weigh a few facts on a part of the graph."""
    base.store.settings.choose_features("all")
    put(base, "a", [("Tom Reed was born in Dayton.", ("Tom Reed", "place_of_birth", "Dayton", 0.9))])
    put(base, "b", [("Ada Vole was born in Dayton.", ("Ada Vole", "place_of_birth", "Dayton", 0.9))])
    base.accept(next(base.facts(statuses=None)))
    monkeypatch.delattr(derivation, "validate_part")
    derivation.derive(base.store)


def test_other_shipped_models_change_every_stamp(base, monkeypatch):
    put(base, "a", [("Tom Reed was born in Dayton.", ("Tom Reed", "place_of_birth", "Dayton", 0.9))])
    before = set(base.store.stamps()[1].values())
    monkeypatch.setattr(stamping, "_MODELS", stamping._MODELS[1:])
    put(base, "b", [("Ada Vole was born in Lyon.", ("Ada Vole", "place_of_birth", "Lyon", 0.9))])
    assert before.isdisjoint(base.store.stamps()[1].values())


def test_facts_can_be_derived_after_the_removal_of_a_model_was_stopped(base):
    base.path.write_bytes(gzip.decompress((Path(__file__).parents[1] / "store/released/format-1.db.gz").read_bytes()))
    (name,) = base.status().models
    base.store.models.delete(name)
    base.remove("ada")
    assert base.find("Rita Osmond") and "sponsor" not in base.store.facts.count(Selection())
