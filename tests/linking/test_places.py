import pytest
from linking.sketches import grouping, sketch, subjects


def test_a_country_goes_by_its_common_name():
    entities = subjects(sketch("[COUNTRY Danish]"), sketch("[COUNTRY Danes]"), sketch("[LOC Kingdom of Denmark]"))
    assert {(entity.id, entity.name, entity.type) for entity in entities} == {("denmark", "Denmark", "COUNTRY")}


def test_towns_of_one_name_are_told_by_what_they_lie_in():
    readings = [
        sketch("[CITY Paris], [STATE Texas]"),
        sketch("[CITY Paris, Tex.]"),
        sketch("[CITY Paris], [COUNTRY France]"),
        sketch("[CITY Paris] in spring"),
        sketch("[CITY Paris], [COUNTRY American] officials said"),
    ]
    assert grouping(*readings) == "aabbb"


def test_unlisted_towns_too():
    ohio, iowa = sketch("[CITY Brackton], [STATE Ohio]"), sketch("[CITY Brackton], [STATE Iowa]")
    assert grouping(ohio, iowa, sketch("[CITY Brackton] is in [STATE Iowa]")) == "abb"
    assert [entity.id for entity in subjects(ohio, iowa)] == ["brackton-ohio", "brackton-iowa"]


@pytest.mark.parametrize("typed", ["COUNTRY", "STATE"])
def test_georgia_is_told_by_its_towns(typed):
    state, country = sketch(f"[{typed} Georgia] and [CITY Atlanta]"), sketch(f"[{typed} Georgia] and [CITY Tbilisi]")
    assert [entity.type for entity in subjects(state, country)] == ["STATE", "COUNTRY"]


def test_a_town_named_after_a_country_is_a_town():
    assert grouping(sketch("[CITY Lebanon], [STATE Ohio]"), sketch("[COUNTRY Lebanon]")) == "ab"


@pytest.mark.parametrize("name", ["Graz", "Brackton"])
def test_a_place_is_one_however_it_is_typed(name):
    city, other = subjects(sketch(f"[CITY {name}]"), sketch(f"[LOC {name}]"))
    assert city == other
    assert city.type == "CITY"


def test_a_regions_adjective_is_the_region():
    readings = [sketch("[LOC European]"), sketch("[LOC European] too"), sketch("[LOC Europe]")]
    assert {entity.name for entity in subjects(*readings)} == {"Europe"}


def test_a_city_is_not_its_state():
    assert grouping(sketch("[CITY New York]"), sketch("[CITY New York City]"), sketch("[STATE New York]")) == "aab"


def test_a_large_citys_other_name_is_known():
    assert grouping(sketch("[CITY Bombay]"), sketch("[CITY Mumbai]")) == "aa"
