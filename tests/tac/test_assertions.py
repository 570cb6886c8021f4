"""Slots from a real store, whose readings are written by hand so that every relation occurs."""

from dataclasses import replace

import pytest
from tac_samples import entry_point, query, write_queries

from factwell import Document, KnowledgeBase, Schema, StoreError, tac
from factwell.facts import Entity, Evidence, Fact, Mention, Value
from factwell.records import Reading, Referent, Span
from factwell.store.derived import Derivation, write_derived
from factwell.tac.slots import SLOTS

NAMES = {"PER": ("Ada Vole", 'Tom "T" Reed'), "ORG": ("Brightwater", "Norvik"), "CITY": ("Lyon", "Dayton")}
NAMES |= {"STATE": ("Ohio", "Utah"), "COUNTRY": ("France", "Denmark"), "LOC": ("Alps", "Andes")}
TYPES = {name: kind for kind, names in NAMES.items() for name in names}
TEXT = ", ".join(TYPES) + ". She wrote BWS."
ENTITIES = {name: Entity(name.lower(), name, kind) for name, kind in TYPES.items()}
ADA, TOM = NAMES["PER"]


def mention(name):
    return Mention(TEXT.index(name), TEXT.index(name) + len(name), name, name if name in TYPES else None)


def fact(subject, relation, filler, confidence=0.9, date=None, said=None):
    end = ENTITIES.get(filler) or Value(filler)
    ends = mention(said or subject), mention(filler if filler in TYPES else "BWS")
    evidence = Evidence(Document("D", TEXT).fingerprint, 0, len(TEXT), TEXT, *ends, confidence, date=date)
    return Fact(f"{subject} {relation} {filler}", ENTITIES[subject], relation, end, confidence, (evidence,))


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db") as base:
        base.store.create()
        yield base


def store(kb, facts, document_id="D"):
    document = Document(document_id, TEXT)
    referents = tuple(Referent(TYPES[n], (n,), (Span(mention(n).start, mention(n).end),)) for n in TYPES)
    reading = Reading(document.fingerprint, document.fingerprint, None, (Span(0, len(TEXT)),), referents, ())
    kb.store.documents.put([document])
    kb.store.readings.put([reading], "by hand")
    entities = {entity.id: entity for entity in ENTITIES.values()}
    key, (basis, _) = reading.fingerprint, kb.store.stamps()
    new = Derivation(
        kb.store.revision(), basis, entities, {key: [*entities]}, {key: reading}, {key: b""}, entities, facts
    )
    write_derived(kb.store.database, new)


def every_fact():
    for relation in Schema.builtin():
        for subject in relation.subject:
            for filler in [NAMES[kind][1] for kind in relation.object] or ["1968-03"]:
                yield fact(NAMES[subject][0], relation.name, filler)


def fill(kb, name, kind, *slots, query_id="CS16_1", entry=None):
    element = query(query_id, entry or entry_point(name, "D", TEXT), kind, *slots)
    return tac.fill(kb, tac.read_queries(write_queries(kb.path.with_name("queries.xml"), element)))


def test_the_kb_file_has_all_65_slots_and_keeps_the_validators_rules(kb):
    store(kb, [*every_fact(), fact(ADA, "place_of_birth", "Lyon", 0.6)], "a b#1,2:3")
    run_id, *rows = (line.rstrip("\n").split("\t") for line in tac.kb_lines(kb, "demo1"))
    types = {row[0]: row[2] for row in rows if row[1] == "type"}
    mentions = {(row[0], *row[2:4]) for row in rows if row[1] == "mention"}
    canonical = [(row[0], *row[2:4]) for row in rows if row[1] == "canonical_mention"]
    assert (run_id, len(types), len(canonical), set(canonical)) == (["demo1"], len(TYPES), len(TYPES), mentions)
    assert r'"Tom \"T\" Reed"' in {row[1] for row in mentions}

    slots = [row for row in rows if ":" in row[1]]
    triples = {tuple(row[:3]) for row in slots}
    assert ({row[1] for row in slots}, len(triples)) == (SLOTS.keys(), len(slots))
    for subject, name, filler, provenance, confidence in slots:
        slot, kind = SLOTS[name], types.get(filler, "STRING")
        assert (types[subject], kind in slot.fillers, confidence) == (slot.subject, True, "0.9000")
        assert provenance.startswith("a%20b%231%2C2%3A3:")
        assert kind == "STRING" or (filler, slot.inverse_for(kind), subject) in triples
        assert not slot.single or sum(row[:2] == [subject, name] for row in slots) == 1


def test_a_regular_query_gets_each_place_in_its_own_slot_and_nil_for_the_rest(kb):
    places = [fact(ADA, "place_of_birth", place) for place in ("Dayton", "Ohio", "Alps")]
    store(kb, [*places, fact("Norvik", "leader", ADA), fact(TOM, "parent", ADA), fact(ADA, "date_of_birth", "1968-03")])
    run = list(fill(kb, ADA, "PER", query_id="SF13_ENG_001"))
    assert {line.slot: line.filler for line in run if not line.nil} == {
        "per:city_of_birth": "Dayton",
        "per:stateorprovince_of_birth": "Ohio",
        "per:employee_or_member_of": "Norvik",
        "per:children": TOM,
        "per:date_of_birth": "1968-03-XX",
    }
    assert (len(run), {str(line).count("\t") + 1 for line in run}) == (25, {4, 9})


def test_a_value_that_changes_is_given_as_it_last_was(kb):
    store(
        kb, [fact("Norvik", "headquarters", "Lyon", 0.9, "2001"), fact("Norvik", "headquarters", "Dayton", 0.7, "2009")]
    )
    assert [line.filler for line in fill(kb, "Norvik", "ORG", "org:city_of_headquarters")] == ["Dayton"]


def test_hop_1_follows_only_fillers_of_its_type(kb):
    store(
        kb,
        [fact("Norvik", "founder", ADA), fact("Norvik", "founder", "Ohio", 0.8), fact(ADA, "title", "x", said="She")],
    )
    ada, title, ohio = fill(kb, "Norvik", "ORG", "org:founded_by", "per:title")
    assert (ada.filler_type, ohio.filler_type, title.query, title.filler_type) == ("PER", "GPE", ada.child, "STRING")
    cited = [TEXT[passage.begin : passage.end + 1] for passage in title.provenance]
    assert cited == ["BWS", TEXT, ADA]  # The string itself, the sentence, and whom "She" means.


def test_a_sentence_that_names_the_subject_is_cited_before_one_that_leaves_it_to_an_earlier_one(kb):
    title = fact(ADA, "title", "x")
    named, start = replace(title.evidence[0], confidence=0.85), TEXT.index("She")
    distant = replace(title.evidence[0], start=start, quote=TEXT[start:])
    for evidence, expected in (((distant,), ["BWS", "She wrote BWS.", ADA]), ((distant, named), ["BWS", TEXT])):
        store(kb, [replace(title, evidence=evidence)])
        (line,) = fill(kb, ADA, "PER", "per:title")
        assert [TEXT[passage.begin : passage.end + 1] for passage in line.provenance] == expected


def test_asked_by_its_alias_an_entity_answers_with_its_name(kb):
    store(kb, [fact("Brightwater", "alias", "BWS")])
    answers = [fill(kb, name, "ORG", "org:alternate_names").responses[0].filler for name in ("Brightwater", "BWS")]
    assert answers == ["BWS", "Brightwater"]


@pytest.mark.parametrize(
    ("entry", "answers", "warning"),
    [
        (entry_point(ADA, "elsewhere", TEXT), 1, "documents that the knowledge base lacks"),
        (entry_point(ADA, "D", " " * 30 + TEXT), 1, "offsets don't hold their names"),
        (entry_point("wrote", "D", TEXT), 0, "match no entity"),
    ],
)
def test_an_entry_point_that_is_no_mention_is_reported(kb, entry, answers, warning):
    store(kb, [fact(TOM, "spouse", ADA)])
    run = fill(kb, ADA, "PER", "per:spouse", entry=entry)
    assert (len(run.responses), warning in run.warnings[0]) == (answers, True)


def test_an_unfinished_build_is_refused(kb):
    kb.store.documents.put([Document("D", TEXT)])
    with pytest.raises(StoreError, match="isn't finished"):
        list(tac.kb_lines(kb))
