from dataclasses import replace

import pytest
from linking.sketches import grouping, linked, repeated, sketch, subjects


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Miriam Voss", "Dr. Miriam K. Voss"),
        ("Miriam Voss", "MIRIAM VOSS"),
        ("José Muñoz-Peña", "Jose Munoz Pena"),
        ("Nadir al-Hamawi", "Nadir Hamawi"),
        ("Lee Min-ho", "Lee Minho"),
        ('Edda "Eddie" Quill', "Edda Quill"),
    ],
)
def test_forms_of_one_name_join_with_no_other_evidence(one, other):
    assert grouping(sketch(f"[PER {one}]"), sketch(f"[PER {other}]")) == "aa"


@pytest.mark.parametrize(
    ("one", "other"),
    [("Robert Quill", "Bob Quill"), ("Mahmoud Qaderi", "Mahmud Kaderi"), ("Ana Ruiz Soler", "Ana Ruiz")],
)
def test_looser_variants_need_a_shared_community(one, other):
    assert grouping(sketch(f"[PER {one}]"), sketch(f"[PER {other}]")) == "ab"
    company = " of [ORG Norvik] with [PER Ines Tarn] in [LOC Brack Moor]"
    assert grouping(sketch(f"[PER {one}]{company}"), sketch(f"[PER {other}]{company}")) == "aa"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ruth Amsel", "David Amsel"),
        ("Hal Amsel Jr.", "Hal Amsel Sr."),
        ("Hal W. Amsel", "Hal H. W. Amsel"),
        ("Olaf II", "Olaf III"),
    ],
)
def test_relatives_stay_apart_whatever_they_share(one, other):
    company = " of [ORG Norvik] with [PER Ines Tarn] in [LOC Brack Moor]"
    assert grouping(sketch(f"[PER {one}]{company}"), sketch(f"[PER {other}]{company}")) == "ab"


def keller(born, *ties, score=0.95):
    marked = "[PER John Keller]" + (" [PER Ines Tarn] [ORG Norvik]" if ties else "")
    return sketch(marked, f"John Keller > date_of_birth > {born}", *ties, score=score)


def test_other_birth_dates_and_nothing_in_common_make_namesakes():
    assert grouping(keller("1931-06-02"), keller("1994-03-14"), keller("1931")) == "aba"


def test_the_same_wife_and_employer_make_a_conflict_not_a_namesake():
    ties = "John Keller > spouse > Ines Tarn", "John Keller > employer > Norvik"
    assert grouping(keller("1931", *ties), keller("1932", *ties)) == "aa"


def test_a_shared_employer_does_not_join_generations():
    tie = "John Keller > employer > Norvik"
    assert grouping(keller("1931", tie), keller("1994", tie)) == "ab"


def test_a_doubtful_date_parts_nobody():
    assert grouping(keller("1931"), keller("1994", score=0.3)) == "aa"


def test_only_the_readers_claims_part_anyone():
    other = keller("1994")
    guessed = replace(other, claims=tuple(replace(claim, source="multir") for claim in other.claims))
    assert grouping(keller("1931"), guessed) == "aa"


def test_a_shared_name_goes_by_community_or_stays_apart():
    pianist = sketch("[PER John Keller] [ORG Blue Five] [CITY Detroit]", "John Keller > date_of_birth > 1931")
    player = sketch("[PER John Keller] [ORG Perth Rovers] [CITY Perth]", "John Keller > date_of_birth > 1994")
    match = sketch("[PER John Keller] scored for [ORG Perth Rovers] in [CITY Perth]")
    assert grouping(pianist, player, match, sketch("[PER John Keller] spoke")) == "abbc"


def test_one_misread_date_does_not_split_a_well_known_person():
    news = repeated(12, "[PER John Keller] of [ORG Norvik]") + repeated(3, "[PER John Keller]")
    assert grouping(*news, keller("1931"), keller("1994")).count("a") >= 16


def test_a_father_and_son_of_one_name_stay_two():
    both = sketch("[PER Hal Amsel] son of [PER HAL AMSEL]", "Hal Amsel > parent > HAL AMSEL")
    assert subjects(both)[0].aliases == ()


def two_presidents():
    son = repeated(4, "[PER Hal W. Brandt] [PER Ines Tarn] [ORG Norvik]", "Hal W. Brandt > title > president")
    father = repeated(3, "[PER Hal H. W. Brandt] [PER Otto Reed] [ORG Vela]", "Hal H. W. Brandt > title > president")
    return son + father


@pytest.mark.parametrize("name", ["Brandt", "President Brandt", "Hal Brandt"])
def test_a_short_name_goes_to_the_right_person_or_stays_apart(name):
    with_father = sketch(f"[PER {name}] met [PER Otto Reed] at [ORG Vela]")
    with_son = sketch(f"[PER {name}] met [PER Ines Tarn] at [ORG Norvik]")
    assert grouping(*two_presidents(), with_father, with_son, sketch(f"[PER {name}]")) == "aaaabbbbac"


@pytest.mark.parametrize("name", ["Brandt", "Hal Brandt"])
def test_a_short_name_is_no_bridge(name):
    bridge = sketch(f"[PER {name}] [PER Otto Reed] [ORG Vela] [PER Ines Tarn] [ORG Norvik]")
    assert grouping(*two_presidents(), bridge).startswith("aaaabbb")


def test_a_wife_is_not_her_husband():
    assert grouping(*two_presidents(), sketch("[PER Mrs Brandt] [PER Ines Tarn] [ORG Norvik]")) == "aaaabbbc"


@pytest.mark.parametrize("name", ["John", "Keller"])
def test_a_single_name_alone_joins_nobody(name):
    assert grouping(sketch(f"[PER {name}] came"), sketch(f"[PER {name}] left"), sketch("[PER John Keller]")) == "abc"


@pytest.mark.parametrize(("score", "expected"), [(0.95, "aa"), (0.3, "ab")])
def test_only_a_good_claim_gives_an_alias(score, expected):
    claimed = sketch("[PER Edda Quill]", "Edda Quill > alias > Nora Vane", score=score)
    assert grouping(claimed, sketch("[PER Nora Vane]")) == expected


def test_one_slip_of_the_reader_does_not_join_two_people():
    readings = repeated(3, "[PER Edda Quill] [ORG Norvik]") + repeated(3, "[PER Nora Vane] [ORG Norvik]")
    slip = sketch("[PER Edda Quill|Nora Vane] [ORG Norvik]")
    assert grouping(*readings, slip) == "aaabbba"
    assert subjects(*readings, slip)[0].aliases == ()


def test_relatives_whom_one_document_names_in_full_are_not_variants_of_one_name():
    family = sketch(
        "[PER Edda Amsel] [PER Hal Amsel] [PER Hal Bruno Amsel]",
        "Edda Amsel > parent > Hal Amsel",
        "Edda Amsel > relative > Hal Bruno Amsel",
    )
    assert len(linked(family).entities) == 3


def test_a_name_given_to_two_people_does_not_join_them():
    gang = sketch(
        "[PER Edda Quill] [PER Tom Reed] [PER Harbour Foxes]",
        "Edda Quill > alias > Harbour Foxes",
        "Tom Reed > alias > Harbour Foxes",
    )
    assert len(set(linked(gang).ids[gang.document][:2])) == 2
