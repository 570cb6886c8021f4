from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell.facts import Entity, Evidence, Fact, Mention, Value
from factwell.ranking import explain_relevance, rank_facts
from factwell.ranking.evidence import RankingEvidence
from factwell.ranking.professions import profession_of
from factwell.schema import Schema

SCHEMA = Schema.builtin()
ADA = Entity("ada", "Ada Vole", "PER")
FRANCE, DENMARK = Entity("fr", "France", "COUNTRY"), Entity("dk", "Denmark", "COUNTRY")


def fact(relation, target, *places, status="accepted"):
    """Each place is a document and an offset."""
    name = target if isinstance(target, str) else target.name
    evidence = tuple(
        Evidence(
            document, start, start + 9, f"Ada: {name}.", Mention(0, 3, "Ada"), Mention(start, start + 9, name), 0.9
        )
        for document, start in places
    )
    end = Value(target) if isinstance(target, str) else target
    return Fact(f"{relation} {name}", ADA, relation, end, 0.9, evidence, status)


FACTS = [
    fact("title", "senator", ("a", 10), ("b", 5), ("c", 30)),
    fact("title", "foreign minister", ("d", 40)),
    fact("title", "attorney", ("a", 600)),
    fact("title", "poet", ("a", 0), status="doubtful"),
    fact("nationality", DENMARK, ("a", 2), ("b", 0)),
    fact("nationality", FRANCE, ("a", 900)),
    fact("age", "41", ("a", 20)),
]


def professions(facts):
    return {str(f.object): f for f in rank_facts(facts, SCHEMA) if f.relation == "profession"}


@pytest.mark.parametrize(
    ("title", "profession"),
    [
        ("Senator", "politician"),
        ("deputy foreign ministers", "politician"),
        ("Secretary of State for Wales", "politician"),
        ("Baptist minister", "cleric"),
        ("attorney general", "lawyer"),
        ("major general", "military officer"),
        ("make-up artist", None),
        ("secretary general", None),
        ("general manager", None),
        ("sales representative", None),
        ("senator-elect", None),
        ("adviser to the governor", None),
        ("", None),
    ],
)
def test_titles_imply_professions(title, profession):
    assert profession_of(title) == profession


def test_a_profession_keeps_its_accepted_titles_evidence():
    found = professions(FACTS)
    assert set(found) == {"politician", "lawyer"}
    assert set(found["politician"].evidence) == {*FACTS[0].evidence, *FACTS[1].evidence}


def test_only_a_president_of_a_place_is_a_politician():
    president = fact("title", "president", ("a", 10))
    firm = fact("employer", Entity("bw", "Brightwater", "ORG"), ("a", 10))
    assert list(professions([president, fact("employer", FRANCE, ("b", 0))])) == ["politician"]
    assert not professions([president, firm, fact("employer", FRANCE, ("b", 0))])
    assert not professions([president])


def test_what_is_said_early_and_often_comes_first_and_says_why():
    ranked = rank_facts(FACTS, SCHEMA)
    relevance = {getattr(f.object, "name", str(f.object)): f.relevance for f in ranked}
    assert 7 >= relevance["politician"] > relevance["lawyer"] + 2 >= 2
    assert relevance["Denmark"] > relevance["France"]
    assert relevance["senator"] > relevance["attorney"]
    assert relevance["41"] is relevance["poet"] is None
    reasons = explain_relevance(ranked, SCHEMA)
    assert sum(effect for _, effect in reasons["title attorney"]) == pytest.approx(relevance["attorney"], abs=0.05)


@given(st.permutations(FACTS))
def test_order_does_not_matter_and_ranking_twice_changes_nothing(facts):
    ranked = rank_facts(facts, SCHEMA)
    assert set(ranked) == set(rank_facts(FACTS, SCHEMA))
    assert [replace(f, relevance=None) for f in ranked[: len(facts)]] == facts
    assert rank_facts(ranked, SCHEMA) == ranked


def test_facts_serve_as_graph_abstract_and_texts():
    with RankingEvidence("profession", facts=rank_facts(FACTS, SCHEMA)) as evidence:
        assert evidence.kinds == ["graph", "abstracts", "texts"]
        assert (evidence.graph.object_numbers(["Politician", "Senator", "Poet"]) >= 0).tolist() == [True, True, False]
        assert evidence.abstracts["ada vole"].index("senator") < evidence.abstracts["ada vole"].index("attorney")
