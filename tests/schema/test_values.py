from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell.facts import Value
from factwell.schema import values

WEDNESDAY = "2009-05-06"
quick = settings(max_examples=100, derandomize=True, deadline=None)


def dated(text, document_date=WEDNESDAY):
    return values.as_value("date", values.normalise("date", text, document_date))


@pytest.mark.parametrize(
    ("text", "iso", "precision"),
    [
        ("2 March\r\n1968", "1968-03-02", "day"),
        ("Sunday, Sept. 14th, 2008", "2008-09-14", "day"),
        ("11th of October in the year 1988", "1988-10-11", "day"),
        ("19.12.1908", "1908-12-19", "day"),
        ("12/19/1908", "1908-12-19", "day"),
        ("2-Mar-1968", "1968-03-02", "day"),
        ("1968-03-02T00:00:00Z", "1968-03-02", "day"),
        ("October of 2007", "2007-10", "month"),
        ("927", "0927", "year"),
        ("mid-1968", "1968", "year"),
        ("the late 1980s", "198X", "decade"),
        ("19th century", "18XX", "century"),
        ("Monday", "2009-05-04", "day"),
        ("Wednesday evening", "2009-05-06", "day"),
        ("last Wednesday", "2009-04-29", "day"),
        ("yesterday", "2009-05-05", "day"),
        ("last night", "2009-05-05", "day"),
        ("last week", "2009-W18", "week"),
        ("six months ago", "2008-11", "month"),
        ("last year", "2008", "year"),
        ("January 25 of last year", "2008-01-25", "day"),
        ("March 3", "2009-03-03", "day"),
        ("December 31", "2008-12-31", "day"),
        ("May", "2009-05", "month"),
        ("last May", "2008-05", "month"),
    ],
)
def test_dates(text, iso, precision):
    assert dated(text) == Value(iso, precision)


@pytest.mark.parametrize(
    "text",
    [
        *("03/04/2009", "3/14/09", "30 February 2001", "c. 1500", "1782/3", "5 or 16 August 1799", "1900s", "1931?"),
        *("44 BC", "two years later", "27th", "May 20", "Monday, March 3", "before 1990", "last winter", "1990-1995"),
    ],
)
def test_a_doubtful_date_is_kept_as_written(text):
    assert dated(text) == Value(text, None)


def test_a_relative_date_needs_an_anchor_as_precise_as_itself():
    assert dated("Monday", None) == Value("Monday", None)
    assert dated("March 3", None) == Value("March 3", None)
    assert dated("yesterday", "2009-05") == Value("yesterday", None)
    assert dated("last month", "2009-01") == Value("2008-12", "month")
    assert dated("last year", "2009") == Value("2008", "year")


@quick
@given(st.dates(date(1000, 1, 1)), st.sampled_from(["%d %B %Y", "%B %d, %Y", "%a, %d %b %Y", "%Y/%m/%d"]))
def test_any_spelling_of_a_day_is_that_day_and_lies_within_its_month(day, layout):
    iso = values.normalise("date", day.strftime(layout), None)
    assert iso == day.isoformat()
    assert values.subsumes("date", iso, iso[:7]) and not values.subsumes("date", iso[:7], iso)


@quick
@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.sampled_from(["Friday", "29 February", "last June", "July 4"]))
def test_a_relative_date_is_never_after_the_document(day, text):
    value = dated(text, day.isoformat())
    assert value.value == text or value.value <= day.isoformat()


@pytest.mark.parametrize(
    ("kind", "text", "normalised"),
    [
        ("number", "Twenty-two", "22"),
        ("number", "a million", "1000000"),
        ("number", "12,000", "12000"),
        ("number", "15’835", "15835"),
        ("number", "1.5 million", "1500000"),
        ("number", "two dozen", "24"),
        ("number", "41-year-old", "41"),
        ("number", "501-1000", "501-1000"),
        ("number", "4-month", "4-month"),
        ("number", "1.234", "1.234"),
        ("number", "engineer", None),
        ("title", "CEOs", "chief executive officer"),
        ("title", "CHIEF EXECUTIVE", "chief executive officer"),
        ("title", "Lt. Col.", "lieutenant colonel"),
        ("title", "former Vice-President", "vice president"),
        ("title", "Secretaries of State", "Secretary of State"),
        ("title", "attorneys general", "attorney general"),
        ("title", "film critics", "film critic"),
        ("title", "Australian rules footballer", "Australian rules footballer"),
        ("title", "TV Presenter", "TV presenter"),
        ("religion", "Shi'ite Muslims", "Shia Islam"),
        ("religion", "Mandaean", "Mandaean"),
        ("website", "https: //WWW.Example.org/About/", "www.example.org/About"),
        ("website", "javascript:alert(1)", None),
        ("phrase", "a heart\nattack", "heart attack"),
        ("name", "“Red”", "Red"),
        ("name", " - ", None),
        ("name", "x" * 301, None),
    ],
)
def test_normalising(kind, text, normalised):
    assert values.normalise(kind, text, None) == normalised


def key(kind, text):
    return values.key(kind, values.normalise(kind, text, None))


@pytest.mark.parametrize(
    ("kind", "same", "other"),
    [
        ("title", ["CEO", "C.E.O.", "chief executive", "Chief Executive Officer"], "executive"),
        ("title", ["Minister of Defence", "defense minister"], "minister"),
        ("title", ["chairmen", "Chairwoman", "chairman of the board"], "vice chairman"),
        ("religion", ["Muslim", "Islam", "Islamic"], "Sunni"),
        ("website", ["http://www.example.org/index.html", "example.org"], "example.com"),
        ("phrase", ["assassinated", "Assassination"], "assault"),
        ("phrase", ["kidnapping", "kidnapped"], "killing"),
        ("name", ["B.W.S.", "BWS"], "BMS"),
    ],
)
def test_spellings_of_one_value_share_a_key(kind, same, other):
    assert {key(kind, text) for text in same} == {key(kind, same[0])} != {key(kind, other)}


def test_a_vaguer_value_is_no_conflict():
    assert not values.conflict("phrase", "lung cancer", "cancer")
    assert values.conflict("phrase", "lung cancer", "thyroid cancer")
    assert not values.subsumes("phrase", "attempted murder", "murder")
    assert values.subsumes("religion", "Anglicanism", "Christianity")
    assert not values.subsumes("title", "vice president", "president")
    assert values.conflict("date", "1931", "1932-01-01")
    assert not values.conflict("date", "1931", "Monday")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(sorted(values.TYPES)),
    st.text(max_size=12)
    | st.lists(
        st.sampled_from(["the", "of", "9999", "0", "May", "-", ".", "ex", "ago", "years", "a", "²", "Vice-", "'"])
    ).map(" ".join),
    st.sampled_from([None, WEDNESDAY, "0001", "nonsense"]),
)
def test_no_text_breaks_a_value_type(kind, text, document_date):
    if (value := values.normalise(kind, text, document_date)) is not None:
        assert value and "\n" not in value
        assert not values.conflict(kind, value, value)
