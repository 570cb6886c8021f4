import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell import Document, FactwellError, KnowledgeBase, NotFoundError, StoreError
from factwell.building.derivation import derive
from factwell.records import Span

BORN = "Ada Vole was born in Aarhus."
LEADS = "Ada Vole is the chief executive of Brightwater Systems."
FILLER = "The harbour was quiet that winter, and few ships came in before the thaw."
PIANIST = "Tom Reed (born 2 June 1931) was an American pianist."
FOOTBALLER = "Tom Reed (born 14 March 1994) is an Australian footballer."


def only(base, relation, statuses=("accepted",)):
    (fact,) = base.facts(relation, statuses=statuses)
    return fact


def states(base):
    return [judgement.state for judgement in base.judgements()]


def derived_rows(base):
    with closing(sqlite3.connect(base.path)) as connection:
        tables = {name: sorted(connection.execute(f"SELECT * FROM {name}"), key=repr) for name in ("facts", "drafts")}
        tables["names"] = sorted(connection.execute("SELECT * FROM names"))
        tables["rulings"] = sorted(connection.execute("SELECT * FROM rulings"))
    return tables


def assert_as_derived_afresh(base):
    before = derived_rows(base)
    derive(base.store)
    assert derived_rows(base) == before


def read_anew(base, change):
    """Put in the place of each reading what another reader might have given."""
    base.store.readings.put([change(reading) for reading in base.store.readings], "another reader")
    derive(base.store)


def without_claims(reading):
    return replace(reading, claims=())


def with_shorter_spans(reading):
    def cut(argument):
        return replace(argument, start=argument.start + 1, text=argument.text[1:])

    referents = [replace(r, mentions=tuple(Span(s + 1, e) for s, e in r.mentions)) for r in reading.referents]
    claims = [replace(claim, subject=cut(claim.subject), object=cut(claim.object)) for claim in reading.claims]
    return replace(reading, referents=tuple(referents), claims=tuple(claims))


@pytest.fixture
def ada(base):
    base.build([Document("a", f"{FILLER} {BORN}"), Document("b", LEADS)])
    return base


def test_a_rejected_fact_leaves_answers_and_exports_until_it_is_undone(ada, tmp_path):
    before = derived_rows(ada)
    judgement = ada.reject(only(ada, "place_of_birth"))
    assert (judgement.state, judgement.about) == ("in force", "Ada Vole · place of birth · Aarhus")
    assert ada.is_complete() and ada.ask("Ada Vole", "place_of_birth") == []
    ada.export(tmp_path / "facts.csv")
    assert "place_of_birth" not in (tmp_path / "facts.csv").read_text(encoding="utf-8")
    assert only(ada, "place_of_birth", ["rejected"]).judgement == "rejected"
    ada.undo(judgement)
    assert derived_rows(ada) == before and ada.judgements() == []


def test_the_later_verdict_wins_and_undoing_it_restores_the_earlier(ada):
    fact = only(ada, "place_of_birth")
    ada.reject(fact)
    later = ada.accept(fact)
    assert ada.accept(fact) == later
    assert states(ada) == ["in force", "overruled"] and ada.fact(fact.id).confidence == 1
    ada.undo(later)
    assert ada.fact(fact.id).status == "rejected"


def test_accepting_a_rival_settles_a_conflict(base):
    base.build(Document("a", "Northmere Pumps was founded in 1950. Northmere Pumps was founded in 1951."))
    loser = only(base, "date_founded", ["conflict"])
    base.accept(loser)
    assert only(base, "date_founded").id == loser.id
    assert_as_derived_afresh(base)


def test_rejecting_a_title_takes_its_profession(base):
    base.build(Document("a", PIANIST))
    with pytest.raises(FactwellError, match="derived from titles"):
        base.reject(only(base, "profession"))
    base.reject(only(base, "title"))
    assert list(base.facts("profession")) == []


@settings(max_examples=8)
@given(
    st.lists(st.tuples(st.sampled_from(["accept", "reject", "undo"]), st.integers(0, 10_000)), min_size=8, max_size=25)
)
def test_any_verdicts_end_where_a_fresh_derivation_would(examples_path, moves):
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(shutil.copy(examples_path, Path(folder))) as base:
        for move, choice in moves:
            pool = base.judgements() if move == "undo" else list(base.facts(statuses=None))
            if pool:
                getattr(base, move)(pool[choice % len(pool)])
        assert_as_derived_afresh(base)


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_a_verdict_on_every_fact_ends_where_a_fresh_derivation_would(examples, verdict):
    for fact in list(examples.facts("leader", "employer", "title", "alias", "date_founded", "spouse", statuses=None)):
        getattr(examples, verdict)(fact)
    assert_as_derived_afresh(examples)


def test_verdicts_given_and_undone_during_a_derivation_are_in_its_result(ada):
    early = ada.reject(only(ada, "leader"))

    def click(step, done, total):
        if step == "Saving":
            with KnowledgeBase(ada.path) as other:
                other.undo(early)
                other.reject(only(other, "place_of_birth"))

    ada.build(Document("c", PIANIST), progress=click)
    assert only(ada, "leader").judgement is None
    assert only(ada, "place_of_birth", ["rejected"]) and ada.is_complete()
    assert_as_derived_afresh(ada)


def test_a_rejection_covers_later_documents_that_say_the_same(ada):
    ada.reject(only(ada, "place_of_birth"))
    ada.build(Document("c", f"{LEADS} She was born in Aarhus."))
    assert len(only(ada, "place_of_birth", ["rejected"]).evidence) == 2


def test_verdicts_outlast_a_reader_with_other_spans(ada):
    ada.reject(only(ada, "place_of_birth"))
    ada.reject(title := next(ada.facts("title")))
    read_anew(ada, with_shorter_spans)
    assert only(ada, "place_of_birth", ["rejected"]) and ada.fact(title.id).status == "rejected"


def test_an_accepted_fact_outlasts_a_reader_that_hardly_believes_it(ada):
    judgement = ada.accept(only(ada, "place_of_birth"))
    read_anew(ada, lambda reading: replace(reading, claims=tuple(replace(c, score=0.01) for c in reading.claims)))
    assert only(ada, "place_of_birth").judgement == "accepted"
    ada.undo(judgement)
    assert_as_derived_afresh(ada)


def test_an_accepted_fact_outlasts_a_reader_that_misses_it(ada):
    judgement = ada.accept(only(ada, "place_of_birth"))
    title = next(ada.facts("title"))
    ada.accept(title)
    read_anew(ada, without_claims)
    assert only(ada, "place_of_birth").evidence[0].quote == BORN
    assert only(ada, "title").object == title.object
    ada.undo(judgement)
    assert list(ada.facts("place_of_birth", statuses=None)) == []


def test_a_verdict_outlasts_a_move_and_then_edits_elsewhere(base, tmp_path):
    (tmp_path / "in").mkdir()
    path = tmp_path / "in" / "a.txt"
    path.write_text(f"{FILLER} {BORN}")
    base.build(path.parent)
    base.reject(only(base, "place_of_birth"))
    path = path.rename(path.with_name("b.txt"))
    for text in (f"{FILLER} {BORN}", f"{LEADS}\n\n{FILLER} {BORN}", f"{FILLER}\n\nAda Vole was\nborn in Aarhus."):
        path.write_text(text)
        base.build(path.parent)
        assert only(base, "place_of_birth", ["rejected"]) and states(base) == ["in force"]


def test_a_verdict_lapses_with_its_sentence_and_returns_with_it(ada):
    ada.accept(only(ada, "place_of_birth"))
    ada.build(Document("a", f"{FILLER} Ada Vole was not born in Aarhus."))
    assert states(ada) == ["lapsed"]
    assert all(fact.judgement is None for fact in ada.facts(statuses=None))
    ada.build(Document("a", f"{FILLER} {BORN}"))
    assert states(ada) == ["in force"]


def test_a_removed_document_leaves_its_judgements_listed_but_none_of_its_words(ada):
    ada.reject(only(ada, "place_of_birth"))
    ada.remove("a")
    (judgement,) = ada.judgements()
    assert (judgement.state, judgement.about) == ("lapsed", "place of birth, in words that are gone")
    ada.close()
    assert b"aarhus" not in ada.path.read_bytes().lower()


def test_a_merge_carries_verdicts_redirects_an_id_and_can_be_undone(base):
    base.build([Document("a", PIANIST), Document("b", FOOTBALLER)])
    first, second = base.find("Tom Reed")
    base.reject(next(fact for fact in base.facts("title") if str(fact.object) == "pianist"))
    judgement = base.merge(first, second)
    base.build(Document("c", BORN))
    (merged,) = base.find("Tom Reed")
    assert base.entity(first.id) == base.entity(second.id) == merged
    assert [str(fact.object) for fact in base.facts("title")] == ["footballer"]
    assert states(base) == ["in force", "in force"]
    base.undo(judgement)
    assert len(base.find("Tom Reed")) == 2


def test_a_split_outlasts_an_edit_and_a_new_reader_and_yields_to_a_later_merge(ada):
    ada.split("ada-vole", "b")
    ada.build(Document("a", f"A short note comes first. {FILLER} {BORN}"))
    read_anew(ada, with_shorter_spans)
    assert states(ada) == ["in force"]
    ada.merge(*ada.find("Ada Vole"))
    assert len(ada.find("Ada Vole")) == 1 and states(ada) == ["in force", "overruled"]


def test_entities_kept_apart_leave_the_suggestions(base):
    base.build([Document("a", PIANIST), Document("b", FOOTBALLER)])
    (pair,) = base.store.browsing.namesakes()
    assert base.keep_apart(*pair).state == "in force"
    assert base.store.browsing.namesakes() == []


def test_judgements_that_make_no_sense_are_refused_and_store_nothing(ada, tmp_path):
    for error, attempt in [
        (NotFoundError, lambda: ada.reject("nothing")),
        (NotFoundError, lambda: ada.undo(10**30)),
        (NotFoundError, lambda: ada.judgement(10**30)),
        (NotFoundError, lambda: ada.merge("ada-vole", "nobody")),
        (NotFoundError, lambda: ada.split("aarhus", "b")),
        (FactwellError, lambda: ada.split("ada-vole", "a", "b")),
        (FactwellError, lambda: ada.merge("ada-vole", "ada-vole")),
        (FactwellError, lambda: ada.merge("ada-vole", "aarhus")),
        (StoreError, lambda: KnowledgeBase(tmp_path / "none.db").accept("x")),
    ]:
        with pytest.raises(error):
            attempt()
    assert ada.judgements() == [] and ada.is_complete() and not (tmp_path / "none.db").exists()


def test_verdicts_train_the_validator(examples):
    for fact in list(examples.facts("title", "headquarters", "employer", "residence")):
        (examples.accept if fact.relation in ("title", "headquarters") else examples.reject)(fact)
    lesson = examples.teach(examples.assessments())
    assert lesson.used >= lesson.assessed / 2 and lesson.accuracy_after > lesson.accuracy_before


def test_the_commands_judge_list_and_undo(ada, run):
    kb, born, leader = ("--kb", ada.path), only(ada, "place_of_birth"), only(ada, "leader")
    assert run("reject", born.id, "mistyped", *kb)[0] == 1 and ada.judgements() == []
    assert run("reject", born.id, *kb)[0] == run("accept", leader.id, *kb)[0] == 0
    card = run("ask", "Ada Vole", *kb)[1]
    assert "accepted in review" in card and born.id not in card
    exported = [json.loads(line) for line in run("export", "--all", *kb)[1].splitlines()]
    assert {r["id"]: r["judgement"] for r in exported if "judgement" in r} == {
        born.id: "rejected",
        leader.id: "accepted",
    }
    claims = [json.loads(line) for line in run("judgements", "--claims", *kb)[1].splitlines()]
    assert [(c["object"], c["document"], c["correct"]) for c in claims] == [
        ("Aarhus", "a", False),
        ("Ada Vole", "b", True),
    ]
    assert run("split", "Ada Vole", "b", *kb)[0] == 0
    status, _, message = run("merge", "Ada Vole", "Aarhus", *kb)
    assert status == 1 and "2 entities go by" in message
    assert run("undo", 3, *kb)[0] == 0
    assert [each["kind"] for each in json.loads(run("judgements", "--json", *kb)[1])] == ["accept", "reject"]


def test_a_profession_among_the_ids_stops_the_command_before_any_verdict(examples, run):
    ids = (next(examples.facts(relation)).id for relation in ("title", "profession"))
    status, _, message = run("accept", *ids, "--kb", examples.path)
    assert status == 1 and "derived from titles" in message and examples.judgements() == []
