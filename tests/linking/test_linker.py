import os
import re
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from linking.sketches import linked, sketch

from factwell.linking import Anchor, Constraint, matching
from factwell.records import ENTITY_TYPES, Referent

PEOPLE = ["Hal Brandt", "Hal W. Brandt", "Hal H. Brandt", "Brandt", "Hal", "Ines Tarn|Tarn", "Inez Tarn"]
OTHERS = ["ORG Glass Union|GU", "ORG GU", "ORG Golf Union|GU", "ORG Senate", "ORG Spanish Senate", "ORG Tarn"]
OTHERS += ["CITY Paris", "STATE Texas", "COUNTRY France", "COUNTRY Spain", "STATE Georgia", "LOC Paris"]
NAMES = [f"PER {name}" for name in PEOPLE] + OTHERS


def document(names, born):
    facts = [f"{name[4:].split('|')[0]} > date_of_birth > {born}" for name in names[:1] if born and name[:3] == "PER"]
    return sketch(", ".join(f"[{name}]" for name in names), *facts)


documents = st.builds(
    document, st.lists(st.sampled_from(NAMES), min_size=1, max_size=5, unique=True), st.sampled_from([0, 1931, 1994])
)
corpora = st.lists(documents, min_size=2, max_size=14, unique_by=lambda reading: reading.fingerprint)


@given(corpora, st.data())
def test_neither_order_nor_document_ids_matter(readings, data):
    shuffled = data.draw(st.permutations(readings))
    renamed = [replace(reading, document=str(number)) for number, reading in enumerate(shuffled)]
    first, second = linked(*readings), linked(*renamed)
    assert list(first.entities.items()) == list(second.entities.items())
    assert [first.ids[reading.document] for reading in shuffled] == [second.ids[r.document] for r in renamed]


@given(corpora, st.data())
def test_judgements_that_agree_with_each_other_all_hold(readings, data):
    referents = [(reading, index) for reading in readings for index in range(len(reading.referents))]
    truth = data.draw(st.lists(st.integers(0, 2), min_size=len(referents), max_size=len(referents)))
    number = st.integers(0, len(referents) - 1)
    pairs = data.draw(st.lists(st.tuples(number, number), max_size=12))
    anchors = [Anchor(reading.fingerprint, reading.referents[index].mentions[0].start) for reading, index in referents]
    linking = linked(
        *readings, constraints=[Constraint(truth[a] == truth[b], anchors[a], anchors[b]) for a, b in pairs]
    )
    ids = [linking.ids[reading.document][index] for reading, index in referents]
    assert [ids[a] == ids[b] for a, b in pairs] == [truth[a] == truth[b] for a, b in pairs]


odd_names = st.text(min_size=1, max_size=70) | st.text("aU. ,'-()", min_size=1, max_size=8)
odd_names |= st.lists(st.sampled_from(["Mr", "al", "Jr", "the", "of", "Inc", "II", "US"]), min_size=1).map(" ".join)


@given(st.lists(st.tuples(st.sampled_from(ENTITY_TYPES), odd_names), max_size=20))
def test_any_name_gets_a_short_safe_id(names):
    reading = replace(sketch(""), referents=tuple(Referent(kind, (name,), ()) for kind, name in names))
    linking = linked(reading)
    assert set(linking.ids[reading.document]) == set(linking.entities)
    assert all(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", own) and len(own) <= 100 for own in linking.entities)


def mixed_linking():
    triples = list(product(NAMES, repeat=3))[::23]
    return linked(*(document(list(dict.fromkeys(t)), (0, 0, 1931, 0, 1994)[i % 5]) for i, t in enumerate(triples)))


def test_the_hash_seed_does_not_matter():
    script = "from linking.test_linker import mixed_linking; print(mixed_linking())"
    path = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": path}
        run = subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
        )
        assert run.stdout.strip() == str(mixed_linking())


def test_comparisons_grow_in_step_with_namesakes(monkeypatch):
    comparisons = []
    obstacle = matching.obstacle
    monkeypatch.setattr(matching, "obstacle", lambda *pair: comparisons.append(1) or obstacle(*pair))

    def compared(count):
        comparisons.clear()
        born = (f"John Smith > date_of_birth > {1000 + 3 * n}" for n in range(count))
        namesakes = [sketch(f"[PER John Smith] [PER Smith] [ORG Board] {n}", fact) for n, fact in enumerate(born)]
        linked(*namesakes, sketch(", ".join(f"[PER John M{n} Smith]" for n in range(count))))
        return len(comparisons)

    assert compared(300) < 4 * compared(100)
