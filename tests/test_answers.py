import pytest

from factwell import NotFoundError, SchemaError


def targets(base, *question):
    return [str(answer.target) for answer in base.ask(*question)]


@pytest.mark.parametrize("name", ["Ada Vole", "ADA VOLE", " adá  volé", "Vole, Ada", "ada-vole"])
def test_names_are_forgiving(examples, name):
    assert examples.find(name)[0].name == "Ada Vole"


def test_namesakes_are_told_apart(examples):
    summaries = sorted(card.summary for card in examples.cards("Tom Reed") if card.steps)
    assert len(summaries) == len(set(summaries)) == 2


def test_a_near_name_is_suggested(examples):
    with pytest.raises(NotFoundError, match="Did you mean Ada Vole"):
        examples.cards("Adda Voll")


@pytest.mark.parametrize("name", ['"', "", "*", "a OR b NEAR(", "'; DROP TABLE facts; --"])
def test_a_name_is_never_a_query(examples, name):
    assert examples.find(name) == []


def test_one_hop_and_two(examples):
    assert targets(examples, "Ada Vole", "date of birth") == ["1968-03-02"]
    assert "cartographer" in targets(examples, "Ada Vole", "spouse", "titles")


@pytest.mark.parametrize("words", ["births", "born in", "place_of_birth"])
def test_inverses(examples, words):
    assert "Ada Vole" in targets(examples, "Aarhus", words)


def test_symmetric_and_implied_relations(examples):
    assert targets(examples, "Tom Reed", "spouse") == ["Ada Vole"]
    assert targets(examples, "Ada Vole", "employer").count("Brightwater Systems") == 1
    assert "Ada Vole" in targets(examples, "Brightwater Systems", "staff")


def test_an_unknown_relation_suggests_one(examples):
    with pytest.raises(SchemaError, match="Did you mean spouse"):
        examples.ask("Ada Vole", "spuose")


def test_every_quote_is_in_its_stored_document(examples):
    evidence = [each for fact in examples.facts() for each in fact.evidence]
    for each in evidence:
        text = examples.document(each.document).text
        assert text[each.start : each.end] == each.quote
        assert all(text[mention.start : mention.end] == mention.text for mention in (each.subject, each.object))
    assert {each.page for each in evidence if each.document.endswith(".pdf")} == {1, 2}


def test_a_title_may_come_before_the_name(examples):
    assert examples.find("Dr Ada Vole") == examples.find("Engineer Ada Vole") == examples.find("ada-vole")
    assert examples.find("Admiral Vole") == []


def test_a_card_can_leave_most_of_a_hubs_facts_unread(examples):
    (whole,), (short,) = examples.cards("Lyon"), examples.cards("Lyon", most=1)
    assert short.unlisted["residents"] >= 1
    assert len(short.steps) + sum(short.unlisted.values()) == len(whole.steps)
