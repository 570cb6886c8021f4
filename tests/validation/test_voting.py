import pytest
from claim_samples import linked, reading
from hypothesis import given
from hypothesis import strategies as st

from factwell.schema import Schema
from factwell.validation.voting import FEATURES, Ballot, credibility, stories
from factwell.validation.witnesses import gather

WORKS = ("Ada Vole", "employer", "Norvik", 0.9)
LIVES = ("Tom Reed lives in Lyon.", ("Tom Reed", "residence", "Lyon", 0.9))
STUDIED = ("Ben Sato is from Dayton.", ("Ben Sato", "residence", "Dayton", 0.9))


def features(first, *others, relation="employer"):
    readings, schema = [first, *others], Schema.builtin()
    witnesses = gather(readings, linked(readings), schema)
    ours = [w for w in witnesses if w.reading is first and w.statement.relation == relation]
    return dict(
        zip(
            FEATURES,
            next(Ballot(witnesses, stories(readings), linked(readings), schema, {}).features(ours)),
            strict=True,
        )
    )


def test_independent_documents_are_votes():
    found = features(reading(("Ada Vole works for Norvik.", WORKS)), reading(("Ada Vole joined Norvik.", WORKS)))
    assert (found["other_documents"], found["best_elsewhere"]) == (1, 0.9)


def test_a_copied_sentence_is_no_second_vote():
    copy = reading(("Ada Vole works  for Norvik!", WORKS), LIVES, STUDIED)
    found = features(reading(("Ada Vole works for Norvik.", WORKS)), copy)
    assert (found["other_documents"], found["best_elsewhere"]) == (0, 0)


def test_an_edited_copy_of_a_story_is_no_second_vote():
    original = reading(("Ada Vole works for Norvik.", WORKS), LIVES, STUDIED)
    assert features(original, reading(("Ada Vole is with Norvik.", WORKS), LIVES, STUDIED))["other_documents"] == 0


def test_a_denial_is_no_vote():
    denial = reading(("Ada Vole never worked for Norvik.", WORKS))
    assert features(reading(("Ada Vole works for Norvik.", WORKS)), denial)["other_documents"] == 0


def test_rivals_for_the_same_words():
    rivals = ("Tom Reed", "employer", "Norvik", 0.4), ("Norvik", "leader", "Ada Vole", 0.7)
    found = features(reading(("Tom Reed met Ada Vole of Norvik.", WORKS, *rivals)))
    assert [found[name] for name in ("rival_subject", "rival_relation", "implied", "rival_object")] == [
        0.4,
        0.7,
        0.7,
        0,
    ]


def test_a_source_that_others_bear_out_is_the_more_credible():
    votes = [(source, item) for source in "ab" for item in range(20)] + [("wild", item) for item in range(18, 40)]
    trust = credibility(votes)
    assert trust["a"] == pytest.approx(trust["b"])
    assert trust["a"] > 0.8 > 0.25 > trust["wild"]
    assert credibility([("alone", 1)]) == {"alone": 0.5}


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.integers(0, 6))))
def test_credibility_is_a_share_that_order_and_repeats_leave_alone(votes):
    trust = credibility(votes)
    assert trust == credibility(votes[::-1] * 2)
    assert all(0 < value < 1 for value in trust.values())
