import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell.documents.dates import AmbiguousDateError, DateError, column_order, dateline, parse_date

SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A, %d %B %Y at 10:30"]


@given(st.dates(datetime.date(1970, 1, 1), datetime.date(2060, 1, 1)), st.sampled_from(SPELLINGS))
def test_any_clear_spelling_gives_the_day(day, spelling):
    assert parse_date(day.strftime(spelling)) == day.isoformat()
    assert parse_date(day.strftime("%d/%m/%Y"), day_first=True) == day.isoformat()
    assert parse_date(day.strftime("%m/%d/%y 10:30"), day_first=False) == day.isoformat()


@pytest.mark.parametrize(
    ("stated", "iso"),
    [
        ("2021", "2021"),
        ("March 2021", "2021-03"),
        ("2021-03", "2021-03"),
        ("2021-03-04T23:30:00-07:00", "2021-03-04"),
        ("25.03.2021", "2021-03-25"),
        ("03/03/2021", "2021-03-03"),
        ("44259", "2021-03-04"),
        ("1614816000000", "2021-03-04"),
        ("N/A", None),
    ],
)
def test_a_date_keeps_its_precision(stated, iso):
    assert parse_date(stated) == iso


@pytest.mark.parametrize("stated", ["Monday", "4 March", "2021-02-30", "13/13/2021", "soon", "0000-00-00", "7"])
def test_what_is_not_a_date_is_not_guessed(stated):
    with pytest.raises(DateError, match="not a date"):
        parse_date(stated)


def test_day_and_month_are_not_guessed():
    with pytest.raises(AmbiguousDateError):
        parse_date("01/02/2024")
    assert column_order(["01/02/2024", "25/02/2024"]) is True
    assert column_order(["01/02/2024", "02/25/2024"]) is False
    assert column_order(["25/02/2024", "02/25/2024"]) is None


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("Minutes\n\n9 March 2020\n\nWe met.", "2020-03-09"),
        ("Minutes\n\nDate: March 2020\n\n2 May 1999", "2020-03"),
        ("Ada Vole was born on\n2 March 1968\nin Aarhus.", None),
        ("Ada Vole was born on 2 March 1968.", None),
        ("Timeline\n\n2 March 1968\n\nBorn.\n\n1 May 2004\n\nFounded.", None),
        ("Invoice\n\n44259\n\nPaid.", None),
    ],
)
def test_only_a_dateline_dates_a_text(text, iso):
    assert dateline(text) == iso
