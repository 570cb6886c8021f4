from claim_samples import linked, reading

from factwell.schema import Schema
from factwell.validation.decisions import Assessment, decide
from factwell.validation.witnesses import gather


def facts_of(*readings, judge=None):
    """The facts when each claim's score is taken as its confidence."""
    linking, schema = linked(readings), Schema.builtin()
    assessments = [Assessment(witness, witness.best.score) for witness in gather(readings, linking, schema)]
    return decide(assessments, linking, schema, judge)


def statuses(facts):
    return {getattr(fact.object, "name", None) or fact.object.value: fact.status for fact in facts}


def born(where, score=0.9, relation="place_of_birth", opening="Ada Vole was born in"):
    return reading((f"{opening} {where}.", ("Ada Vole", relation, where, score)))


def test_a_symmetric_fact_is_one_fact_whose_mentions_follow_its_ends():
    (fact,) = facts_of(
        reading(("Tom Reed married Ada Vole.", ("Tom Reed", "spouse", "Ada Vole", 0.9))),
        reading(("Ada Vole wed Tom Reed.", ("Ada Vole", "spouse", "Tom Reed", 0.8))),
    )
    assert [evidence.subject.text for evidence in fact.evidence] == [fact.subject.name] * 2


def test_a_year_is_merged_into_the_full_date_without_lending_it_confidence():
    (fact,) = facts_of(born("1968", 0.99, "date_of_birth"), born("2 March 1968", 0.7, "date_of_birth"))
    assert (fact.object.value, fact.confidence) == ("1968-03-02", 0.7)
    assert [evidence.object.text for evidence in fact.evidence] == ["2 March 1968", "1968"]


def test_a_doubtful_full_date_swallows_nothing():
    facts = facts_of(born("1968", 0.9, "date_of_birth"), born("2 March 1968", 0.2, "date_of_birth"))
    assert statuses(facts) == {"1968": "accepted", "1968-03-02": "doubtful"}


def test_one_place_of_birth_at_each_level_and_the_loser_stays_visible():
    facts = facts_of(born("Dayton"), born("Ohio"), born("Toledo", 0.8))
    assert statuses(facts) == {"Dayton": "accepted", "Ohio": "accepted", "Toledo": "conflict"}


def test_a_county_in_its_state_is_no_conflict():
    claims = [("Ada Vole", "place_of_birth", place, 0.9) for place in ("Greene County", "Ohio")]
    facts = facts_of(reading(("Ada Vole was born in Greene County, Ohio.", *claims)))
    assert [fact.status for fact in facts] == ["accepted"] * 2


def test_two_documents_outweigh_one_but_a_copied_sentence_does_not():
    other = born("Toledo", 0.9, opening="Ada Vole is a native of")
    assert statuses(facts_of(born("Dayton", 0.95), born("Toledo"), other))["Toledo"] == "accepted"
    copy = reading(
        ("From the wires.",), ("Ada Vole was born in Toledo.", ("Ada Vole", "place_of_birth", "Toledo", 0.9))
    )
    assert statuses(facts_of(born("Dayton", 0.95), born("Toledo"), copy))["Toledo"] == "conflict"


def test_values_that_change_are_all_kept():
    ages = [reading((f"Ada Vole, {age}, spoke.", ("Ada Vole", "age", age, 0.9))) for age in ("41", "43")]
    assert [fact.status for fact in facts_of(*ages)] == ["accepted"] * 2


def test_a_person_settles_a_conflict_either_way():
    readings = born("Dayton"), born("Toledo", 0.3)
    confirmed = facts_of(*readings, judge=lambda fact: fact.object.name == "Toledo" or None)
    assert statuses(confirmed) == {"Dayton": "conflict", "Toledo": "accepted"}
    rejected = facts_of(born("Dayton"), born("Toledo", 0.6), judge=lambda fact: fact.object.name != "Dayton" and None)
    assert statuses(rejected) == {"Dayton": "rejected", "Toledo": "accepted"}


def test_a_leaders_employer_is_a_fact_only_where_a_document_says_no_more():
    leads = reading(
        ("Ada Vole leads Norvik.", ("Norvik", "leader", "Ada Vole", 0.9), ("Ada Vole", "employer", "Norvik", 0.95))
    )
    assert [fact.relation for fact in facts_of(leads)] == ["leader"]
    works = reading(("Ada Vole works for Norvik.", ("Ada Vole", "employer", "Norvik", 0.8)))
    (employer,) = (fact for fact in facts_of(leads, works) if fact.relation == "employer")
    assert ([evidence.document for evidence in employer.evidence], employer.confidence) == ([works.document], 0.8)


def test_an_accepted_fact_cites_only_believable_evidence():
    (fact,) = facts_of(born("Lyon"), born("Lyon", 0.1, opening="Ada Vole flew to"))
    assert [evidence.quote for evidence in fact.evidence] == ["Ada Vole was born in Lyon."]


def test_evidence_has_its_date_and_only_a_standing_that_suits_the_relation():
    claims = ("Ada Vole", "title", "mayor", 0.9), ("Ada Vole", "place_of_birth", "Lyon", 0.9)
    facts = facts_of(reading(("Ada Vole, a former mayor from Lyon, spoke.", *claims), date="2009-05-04"))
    assert {fact.relation: fact.evidence[0].qualifier for fact in facts} == {"title": "former", "place_of_birth": None}
    assert facts[0].evidence[0].date == "2009-05-04"


def test_an_id_depends_on_what_the_fact_says_and_on_nothing_else():
    first, second, other = (
        facts_of(born(date, 0.9, "date_of_birth"))[0] for date in ("2 March 1968", "March 2, 1968", "1969")
    )
    assert first.id == second.id != other.id


def test_a_country_that_one_document_in_many_gives_is_doubted_unless_confirmed():
    usual = [born("France", 0.95, "nationality", f"In note {number}, Ada Vole is of") for number in range(8)]
    stray = born("Denmark", 0.8, "nationality")
    assert statuses(facts_of(*usual, stray)) == {"France": "accepted", "Denmark": "doubtful"}
    assert statuses(facts_of(*usual[:3], stray)) == {"France": "accepted", "Denmark": "accepted"}
    assert statuses(facts_of(*usual, stray, judge=lambda fact: True)) == {"France": "accepted", "Denmark": "accepted"}
