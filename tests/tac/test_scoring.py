import pytest
from tac_samples import query, write, write_queries

from factwell import FactwellError, tac
from factwell.tac.ids import child_id
from factwell.tac.measures import Measures
from factwell.tac.provenance import parse_provenance

KEY = [
    "1|Q:per:title|A:0-50,B:0-9|pilot|A:0-4|C|C|1",
    "2|Q:per:title|B:0-50|aviator|B:0-6|C|C|1",
    "3|Q:per:title|A:0-50|mayor|A:9-13|R|C|2",
    "4|Q:per:title|C:0-50|Pilot|C:0-4|C|C|3",
    "5|Q:per:title|A:0-50|the mayor|A:5-13|X|C|0",
    "6|Q:per:age|A:0-50|41|A:20-21|C|C|1",
    "7|Q:per:age|B:0-50|42|B:20-21|R|C|2",
    "8|Q:per:spouse|A:0-50|Tom|A:30-32|C|C|1",
]
SLOTS = {("Q", "per:title"), ("Q", "per:age"), ("Q", "per:spouse")}


def answer(row):
    _, question, *cited = row.split("|")[:5]
    return "|".join([question.replace(":", "|", 1), "run", *cited, "0.5"])


@pytest.fixture
def scored(tmp_path):
    def score(run, key=KEY, **options):
        return tac.score(
            tac.read_run(write(tmp_path / "run", *run)), tac.read_key(write(tmp_path / "key", *key)), **options
        )

    return score


def test_each_class_is_right_once_and_all_else_is_wrong(scored):
    reordered = answer(KEY[0]).replace("A:0-50,B:0-9", "B:0-9,A:0-50")
    run = [reordered, *(answer(KEY[i]) for i in (1, 2, 4, 5, 6)), "Q|per:spouse|run|Z:0-9|Tom|Z:0-2|0.5"]
    result = scored(run, slots=SLOTS)
    assert result.official == Measures.of(3, 7, 5)
    assert [result.counts[name] for name in ("repeated", "inexact", "second_values", "unassessed")] == [1, 1, 1, 1]
    assert result.tables["diagnostic"]["new answers only"] == Measures.of(2, 6, 4)
    assert len(result.warnings) == 2


def test_the_score_without_a_slot_list_says_what_it_leaves_out(scored):
    result = scored([answer(KEY[5]), "Q|per:spouse|run|NIL"])
    assert result.official.recall == 0.5
    assert "leaves out 3 of the key's answers; with them F1 is 0.3333" in result.warnings[0]
    assert not scored([answer(KEY[5])], slots=SLOTS).warnings


@pytest.mark.parametrize(
    ("cited", "leniency", "right", "expected"),
    [
        ("A:1-40|Tom|A:3-5", tac.Leniency(), 0, 5),
        ("A:1-40|Tom|A:3-5", tac.Leniency(ignore_offsets=True), 1, 5),
        ("Z:1-40|Tom|Z:3-5", tac.Leniency(ignore_offsets=True), 0, 5),
        ("Z:1-40|Tom|Z:3-5", tac.Leniency(any_document=True), 1, 5),
        ("Z:1-40|TOM|Z:3-5", tac.Leniency(any_document=True), 0, 5),
        ("Z:1-40|TOM|Z:3-5", tac.Leniency(any_document=True, ignore_case=True), 1, 4),  # pilot and Pilot merge
    ],
)
def test_lenient_modes(scored, cited, leniency, right, expected):
    counts = scored([f"Q|per:spouse|run|{cited}|0.5"], slots=SLOTS, leniency=leniency).counts
    assert (counts["right"], counts["expected"]) == (right, expected)


def test_another_evaluations_key_is_refused(scored):
    with pytest.raises(FactwellError, match="none of the run's queries"):
        scored(["P|per:age|run|NIL"])


Q = "CSSF16_ENG_1f60a8b3a9"
TOM, REED, BOB = (
    child_id(Q, name, parse_provenance(f"A:{at}-{at + 2}")) for name, at in (("Tom", 0), ("Reed", 4), ("Bob", 8))
)
COLD_KEY = [
    f"1|{Q}:per:spouse|A:0-50|Tom|A:0-2|C|NAM|C|{Q}:1|NAM",
    f"2|{Q}:per:spouse|A:0-50|Reed|A:4-6|X|NAM|C|{Q}:1|NAM",
    f"3|{Q}:per:spouse|A:0-50|Bob|A:8-10|W|0|W|0|0",
    f"4|{Q}:per:spouse|A:0-50|her ex|A:12-17|C|NOM|C|{Q}:2|NAM",
    f"5|{TOM}:per:title|A:0-149|pilot|A:20-24|C|NAM|C|{Q}:1:1|NAM",
    f"6|{REED}:per:title|A:0-50|mayor|A:30-34|C|NAM|C|{Q}:1:2|NAM",
    f"7|{BOB}:per:title|A:0-50|cook|A:40-43|W|0|W|0|0",
]


def test_cold_start_by_hop(scored):
    run = [answer(row).replace("0-149", "0-400") for row in COLD_KEY] + [f"{TOM}|per:title|run|B:0-9|poet|B:0-3|0.5"]
    result = scored(run, COLD_KEY)
    assert result.tables["micro"] == {
        "hop 0": Measures.of(1, 3, 2),
        "hop 1": Measures.of(1, 3, 2),
        "all": Measures.of(2, 6, 4),
    }
    assert result.tables["macro"]["hop 1"] == Measures.of(1, 2, 2)  # Bob's cell has no answer, so it isn't averaged.
    assert [result.counts[name] for name in ("nominal", "wrong_parent", "unassessed")] == [1, 2, 1]
    assert result.warnings[0].startswith("1 responses match no assessment")
    assert scored(run, COLD_KEY, charge_unassessed=True).official == Measures.of(2, 7, 4)


def test_a_child_without_its_parent_is_wrong_and_reported(scored):
    result = scored([answer(COLD_KEY[4])], COLD_KEY)
    assert (result.counts["right"], "no parent line" in result.warnings[0]) == (0, True)


def test_a_single_valued_cell_has_one_right_answer(scored):
    key = [f"{n}|{Q}:per:age|A:0-50|4{n}|A:0-1|C|NAM|C|{Q}:{n}|NAM" for n in (1, 2)]
    assert scored(map(answer, key), key).official == Measures.of(1, 2, 1)


def test_anydoc_follows_a_parent_cited_elsewhere(scored):
    child = child_id(Q, "Tom", parse_provenance("Z:0-2"))
    run = [f"{Q}|per:spouse|run|Z:0-9|Tom|Z:0-2|0.5", f"{child}|per:title|run|Z:0-9|pilot|Z:5-9|0.5"]
    assert scored(run, COLD_KEY).counts["right"] == 0
    assert scored(run, COLD_KEY, leniency=tac.Leniency(any_document=True)).counts["right"] == 2


def test_entry_points_are_combined_by_their_best_and_their_mean(scored, tmp_path):
    points = "".join(f"<name>Ada</name><docid>A</docid><beg>{at}</beg><end>{at + 2}</end>" for at in (0, 9))
    queries = tac.read_queries(write_queries(tmp_path / "q.xml", query("CS16_1", points, "PER", "per:age")))
    key = [f"1|{q.id}:per:age|A:0-50|41|A:0-1|C|NAM|C|{q.id}:1|NAM" for q in queries]
    tables = scored([answer(key[1])], key, queries=queries).tables
    assert [tables[name]["all"].recall for name in ("micro", "ldc_max_micro", "ldc_mean_macro")] == [0.5, 1, 0.5]
