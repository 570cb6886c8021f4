import zipfile

import pytest
from claim_samples import linked, reading
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell.errors import FactwellError, ModelError
from factwell.schema import Schema
from factwell.validation import Validator, validate
from factwell.validation.features import FEATURE_SETS
from factwell.validation.model import SHIPPED

MENTORS = Schema.builtin().merge(Schema.from_dict({"relations": {"mentor": {"subject": ["PER"], "object": ["PER"]}}}))


def works(sentence="Ada Vole works for Norvik.", score=0.98, **options):
    return reading((sentence, ("Ada Vole", "employer", "Norvik", score)), **options)


def facts_of(*readings, schema=None, validator=None):
    return validate(readings, linked(readings), schema or Schema.builtin(), validator)


def test_a_sure_claim_is_accepted_and_a_weak_one_is_kept_as_doubtful():
    assert facts_of(works())[0].confidence > 0.8
    assert facts_of(works("Ada Vole read about Norvik.", 0.25))[0].status == "doubtful"
    assert facts_of() == []


@pytest.mark.parametrize("source", ["reader", "learnt:1", "checked:llm"])
@pytest.mark.parametrize(
    ("sentence", "cause"),
    [("Ada Vole never worked for Norvik.", "denied"), ("Ada Vole may join Norvik.", "hypothetical")],
)
def test_no_source_can_make_a_denial_or_a_supposition_a_fact(source, sentence, cause):
    (fact,) = facts_of(works(sentence, 1.0, source=source))
    assert fact.status == "doubtful"
    assert dict(fact.reasons)[cause] < 0


def test_a_denial_elsewhere_is_not_cited_for_the_fact():
    (fact,) = facts_of(works(), works("Ada Vole never worked for Norvik."))
    assert [evidence.quote for evidence in fact.evidence] == ["Ada Vole works for Norvik."]


@pytest.mark.parametrize("features", FEATURE_SETS)
def test_the_reasons_name_the_chosen_groups_and_add_up_to_the_confidence(features):
    (fact,) = facts_of(works(), validator=Validator.shipped().using(features))
    assert [name for name, _ in fact.reasons] == ["base rate", *FEATURE_SETS[features]]
    assert sum(effect for _, effect in fact.reasons) == pytest.approx(fact.confidence, abs=3e-3)


def test_a_learnt_relation_keeps_its_models_score_and_gains_from_other_documents():
    first, second = (
        reading(
            (f"Tom Reed {verb} Ada Vole.", ("Ada Vole", "mentor", "Tom Reed", 0.7)), source="learnt:1", schema=MENTORS
        )
        for verb in ("taught", "coached")
    )
    assert facts_of(first, schema=MENTORS)[0].confidence == pytest.approx(0.7)
    assert 0.7 < facts_of(first, second, schema=MENTORS)[0].confidence < 0.85


@settings(max_examples=10)
@given(st.permutations(range(4)))
def test_the_order_of_readings_changes_nothing(order):
    readings = [
        works(),
        works("Ada Vole joined Norvik in Lyon.", 0.6),
        reading(("Tom Reed married Ada Vole in Lyon.", ("Tom Reed", "spouse", "Ada Vole", 0.9))),
        reading(("Tom Reed of Norvik lives in Lyon.", ("Tom Reed", "residence", "Lyon", 0.5))),
    ]
    assert facts_of(*(readings[index] for index in order)) == facts_of(*readings)


def test_an_unknown_feature_set_is_refused_with_the_choices():
    with pytest.raises(FactwellError, match="voting"):
        Validator.shipped().using("astrology")


def test_a_missing_foreign_or_damaged_validator_is_refused(tmp_path):
    (tmp_path / "text").write_text("not a model")
    with zipfile.ZipFile(SHIPPED) as whole, zipfile.ZipFile(tmp_path / "partial", "w") as partial:
        partial.writestr("header.npy", whole.read("header.npy"))
    for name in ("missing", "text", "partial"):
        with pytest.raises(ModelError):
            Validator.load(tmp_path / name)
