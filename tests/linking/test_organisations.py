import pytest
from linking.sketches import grouping, repeated, sketch, subjects


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tarn Software Inc.", "Tarn Software"),
        ("The Norvik Group", "NORVIK"),
        ("Reed & Vole, Ltd", "Reed and Vole"),
        ("U.S. Department of Justice", "United States Justice Department"),
        ("Norwegian Parliament", "Parliament of Norway"),
        ("University of Graz", "Graz University"),
        ("Brightwater Systems|BWS", "BWS"),
        ("Northern Glass Works|NGW", "N.G.W."),
    ],
)
def test_forms_of_one_name_join(one, other):
    assert grouping(sketch(f"[ORG {one}]"), sketch(f"[ORG {other}]")) == "aa"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bank of America", "Bank of England"),
        ("Miami University", "University of Miami"),
        ("Norvik Research", "Norvik"),
        ("Northern Glass Works", "NGW"),
        ("Spanish Senate", "French Senate"),
    ],
)
def test_a_likeness_of_names_is_not_enough(one, other):
    assert grouping(sketch(f"[ORG {one}]"), sketch(f"[ORG {other}]")) == "ab"


def test_each_country_has_its_own_party():
    readings = [
        sketch("[ORG Labour Party] won in [COUNTRY Norway]"),
        sketch("[ORG Labour] lost in [CITY Oslo]"),
        sketch("[ORG Norwegian Labour Party]"),
        sketch("[ORG Labour Party] won in [COUNTRY England]"),
        sketch("[ORG Labour Party] and the [COUNTRY British]"),
    ]
    assert grouping(*readings) == "aaabb"
    assert subjects(*readings)[-1].id == "labour-party-united-kingdom"


def test_a_stated_country_outweighs_the_rest_of_the_document():
    marked = "[ORG Senate] [COUNTRY France] [CITY Paris] [CITY Lyon] [COUNTRY Spain]"
    assert grouping(sketch(marked, "Senate > parent_organization > Spain"), sketch("[ORG Spanish Senate]")) == "aa"


def test_a_local_body_is_known_by_its_community():
    town = "[ORG City Council] of [LOC Brack Moor] under [PER Ines Tarn] and [PER Otto Reed]"
    assert grouping(*repeated(2, town), sketch("[ORG City Council] [PER Ada Vole]")) == "aab"


def test_an_acronym_of_two_meanings_goes_by_community():
    glass = repeated(2, "[ORG Northern Glass Works|NGW] [PER Ines Tarn]")
    golf = repeated(2, "[ORG National Golf Week|NGW] [PER Otto Reed]")
    short = [sketch(f"[ORG NGW] said {who}") for who in ("[PER Otto Reed]", "[PER Ines Tarn]", "nobody")]
    assert grouping(*glass, *golf, *short) == "aabbbac"


def test_an_acronym_is_spelt_out_within_a_longer_name():
    known = repeated(2, "[ORG Glass Union|GU]")
    assert grouping(sketch("[ORG GU Pension Fund]"), sketch("[ORG Glass Union Pension Fund]"), *known) == "aabb"


def test_one_misread_date_does_not_scatter_a_name():
    dated = [sketch("[ORG Norvik]", f"Norvik > date_founded > {year}") for year in (1950, 2006)]
    assert grouping(*repeated(3, "[ORG Norvik]"), *dated).count("a") == 4


def test_a_division_does_not_take_its_parents_name():
    assert grouping(*repeated(4, "[ORG Norvik]"), sketch("[ORG Norvik Research|Norvik]")) == "aaaab"


def test_one_misread_claim_does_not_part_a_name_from_its_acronym():
    slip = sketch("[ORG Glass Union] [ORG GU]", "Glass Union > parent_organization > GU")
    readings = repeated(12, "[ORG Glass Union|GU]") + repeated(12, "[ORG GU]")
    assert set(grouping(*readings, slip)) == {"a"}
