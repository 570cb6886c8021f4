import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tac_samples import query, write, write_queries

from factwell import FactwellError, InputError, tac
from factwell.tac.ids import child_id, parent_id
from factwell.tac.provenance import Passage, normal_form, parse_provenance
from factwell.tac.relations import routes
from factwell.tac.responses import Layout, Response, check_run_id, parse_response
from factwell.tac.rows import encode
from factwell.tac.slots import SLOTS, slot_name

LINES = {
    Layout.SF2013: "Q|per:spouse|run|D|Tom Réed|48-55|31-38,2-9||0.9000",
    Layout.SF2014: "Q|per:spouse|run|D:31-65,E:1-9|Tom Réed|D:48-55|0.9000",
    Layout.COLD_START: "Q|per:spouse|run|D:31-65|Tom Réed|PER|D:48-55|0.9000",
}
ENTRY = "<name>Ada Vole</name><docid>ENG_NW_1</docid><beg>31</beg><end>38</end>"


def test_there_are_65_slots_and_a_relation_answers_each():
    assert (len(SLOTS), sum(s.base for s in SLOTS.values()), sum(s.single for s in SLOTS.values())) == (65, 41, 18)
    assert routes().keys() == SLOTS.keys()
    for slot in SLOTS.values():
        for filler_type in slot.fillers:
            if inverse := slot.inverse_for(filler_type):
                assert SLOTS[inverse].inverse_for(slot.subject) == slot.name
    assert slot_name("ORG:Top_Members/Employees") == "org:top_members_employees"


def test_the_normal_form_cuts_and_sorts_the_end_as_a_string():
    assert normal_form(parse_provenance("B:5-900,A:10-99,A:10-100,A:9-20,C:1-2")) == "A:9-20,A:10-100,A:10-99,B:5-154"


def test_generated_ids_are_the_official_ones(tmp_path):
    mentions = f"<mentions><mention>{ENTRY}</mention><mention>{ENTRY.replace('_1', '_2')}</mention></mentions>"
    path = write_queries(tmp_path / "q.xml", query("CS16_0001", mentions, "per", "per:spouse", "per:title"))
    first, second = tac.read_queries(path)
    assert (first.id, first.group, first.next_slot) == ("CSSF16_ENG_1f60a8b3a9", "CS16_0001", "per:title")
    assert second.entry == Passage("ENG_NW_2", 31, 38)
    child = child_id(first.id, "Tom Réed", parse_provenance("ENG_NW_1:48-55"))
    assert (child, parent_id(child), parent_id(first.id)) == (f"{first.id}_44b4c6669447", first.id, None)
    assert parent_id(child_id("CS14_ENG_001", "Tom", (first.entry,))) == "CS14_ENG_001"


@pytest.mark.parametrize(
    ("query_id", "entry", "kept"),
    [
        ("CSSF15_ENG_0123456789", ENTRY, True),
        ("pilot-7", ENTRY, True),
        ("CS16_ENG_001", ENTRY + "<slot>per:spouse</slot>", True),
        ("CS15_0001", ENTRY, False),
        ("pilot-7", ENTRY * 2, False),
        ("pilot-7", f"<mentions><mention>{ENTRY}</mention></mentions>", False),
    ],
)
def test_only_an_ldc_level_query_gets_a_new_id(tmp_path, query_id, entry, kept):
    (asked,) = tac.read_queries(write_queries(tmp_path / "q.xml", query(query_id, entry, "PER", "per:spouse")))
    assert (asked.id == query_id, asked.group) == (kept, None if kept else query_id)


@pytest.mark.parametrize("run_id", ["", "my run", "run#1", ":run"])
def test_a_run_id_that_the_official_validator_would_misread_is_refused(run_id):
    with pytest.raises(FactwellError, match="can't be a run id"):
        check_run_id(run_id)


def test_a_regular_query_asks_every_base_slot_that_it_does_not_ignore(tmp_path):
    ignoring = query("SF13_ENG_001", ENTRY + "<ignore>per:age per:title</ignore>", "PER")
    person, company = tac.read_queries(write_queries(tmp_path / "q.xml", ignoring, query("SF14_ENG_001", ENTRY, "ORG")))
    assert (len(person.slots), person.layout, len(company.slots), company.layout) == (
        23,
        Layout.SF2013,
        16,
        Layout.SF2014,
    )


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        (query("Q", ENTRY, "PER", "org:parents"), "can't be asked of a PER"),
        (query("Q", ENTRY, "PER", "per:pets"), "not a TAC slot"),
        (query("Q", ENTRY.replace("31", "x"), "PER"), "offsets in order"),
        (query("Q", "<name>Ada</name>", "PER"), "each entry point needs"),
        (query("", ENTRY, "PER"), "one word"),
        (query("Q", ENTRY, "PER") + query("Q", ENTRY, "ORG"), "same id"),
        (query("Q", ENTRY.replace("Ada", "A & B"), "PER"), "not valid XML"),
    ],
)
def test_a_bad_query_is_refused_by_line(tmp_path, element, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        tac.read_queries(write_queries(tmp_path / "q.xml", element))


def test_queries_may_not_declare_entities(tmp_path):
    with pytest.raises(InputError, match="entities"):
        tac.read_queries(write(tmp_path / "q.xml", '<!DOCTYPE q [<!ENTITY a "aa">]>', "<q>&a;</q>"))


@pytest.mark.parametrize("layout", LINES)
def test_each_layout_is_written_as_it_was_read(tmp_path, layout):
    response, nil = tac.read_run(write(tmp_path / "run", "# a comment", LINES[layout], "", "Q|per:age|run|NIL|||||"))
    assert (response.layout, response.filler, response.filler_provenance) == (layout, "Tom Réed", (("D", 48, 55),))
    assert (str(response), str(nil)) == (LINES[layout].replace("|", "\t"), "Q\tper:age\trun\tNIL")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\t\t\r\n").encode("utf-8-sig"),
        lambda text: text.replace("0.9", "0,9").replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_how_a_run_was_saved_changes_nothing(tmp_path, save):
    clean = write(tmp_path / "clean", LINES[Layout.SF2014], LINES[Layout.SF2014])
    (tmp_path / "other").write_bytes(save(clean.read_text(encoding="utf-8")))
    assert tac.read_run(tmp_path / "other") == tac.read_run(clean)


def test_stray_bytes_and_quotes_survive(tmp_path):
    line = b'Q\tper:spouse\trun\tD:31-65\t"Tom R\xe9ed\xc2\x85\tD:48-55\t0.9000'
    (tmp_path / "run").write_bytes(line)
    (response,) = tac.read_run(tmp_path / "run")
    assert encode(str(response)) == line
    assert parent_id(response.child) == "Q"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Q,per:spouse,run", "this has 1"),
        (LINES[Layout.SF2013], "those above have 7"),
        (LINES[Layout.SF2014].replace("0.9000", "nan"), "not a number"),
        (LINES[Layout.SF2014].replace("D:48-55", "48"), "not provenance"),
        ("Q|per:spouse|run||Tom||0.5", "no provenance"),
        (LINES[Layout.COLD_START].replace("PER", "MAN"), "filler type"),
        pytest.param("x" * 200_000, "characters long", id="long"),
    ],
)
def test_a_bad_response_is_refused_by_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        tac.read_run(write(tmp_path / "run", LINES[Layout.SF2014], line))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1|Q:per:age|D:1-9|41|D:1-2|Y|C|1", "judgement"),
        ("1|Q:per:age|D:1-9|41|D:1-2|C|C|0", "equivalence class"),
        ("1|Q:per:age|D:1-9|41|D:1-2|C|C|0.0", "equivalence class"),
        ('"1"|"Q:per:age"|"D:1-9"|"41"|"D:1-2"|"C"|"C"|"1"', "no quoting"),
        ("1|Q|D:1-9|41|D:1-2|C|C|1", "query:slot"),
        (LINES[Layout.SF2014], "this has 7"),
        ("", "no assessments"),
    ],
)
def test_a_bad_key_is_refused(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        tac.read_key(write(tmp_path / "key", line))


passages = st.lists(st.builds(Passage, st.just("D.1"), st.integers(0, 9999), st.integers(0, 9999)), min_size=1).map(
    tuple
)
fillers = st.text(st.characters(exclude_characters="\t\r\n"), min_size=1).map(lambda text: text.strip(" "))


@given(st.sampled_from(Layout), st.sampled_from(sorted(SLOTS)), fillers, passages, passages)
def test_any_response_is_read_back(layout, slot, filler, relation, mention):
    kind = "STRING" if layout is Layout.COLD_START else ""
    response = Response("Q", slot, "run", filler, relation, mention, 0.25, layout, kind)
    assert parse_response(str(response).split("\t")) == response
