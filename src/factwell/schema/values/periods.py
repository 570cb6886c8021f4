"""Normalised dates as spans of days: 1968-03-02, 1968-W09, 1968-03, 1968, 196X or 19XX."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

_ISO = re.compile(r"(\d\d[\dX]X|\d{4})(?:(?<!X)-(?:W(\d\d)|(\d\d)(?:-(\d\d))?))?", re.ASCII)


class Period(NamedTuple):
    first: date
    last: date
    precision: str


@lru_cache(maxsize=1 << 14)
def period(value: str) -> Period | None:
    """None for anything but a real date in one of these forms."""
    if not (match := _ISO.fullmatch(value)):
        return None
    year, week, month, day = match.groups()
    try:
        if day:
            return Period(one := date(int(year), int(month), int(day)), one, "day")
        if week:
            return Period(monday := date.fromisocalendar(int(year), int(week), 1), monday + timedelta(6), "week")
        if month:
            first = date(int(year), int(month), 1)
            return Period(first, (first + timedelta(31)).replace(day=1) - timedelta(1), "month")
        first, last = date(int(year.replace("X", "0")), 1, 1), date(int(year.replace("X", "9")), 12, 31)
        return Period(first, last, ("year", "decade", "century")[year.count("X")])
    except (ValueError, OverflowError):
        return None


def precision(value: str) -> str | None:
    return found.precision if (found := period(value)) else None


def within(inner: str, outer: str) -> bool:
    a, b = period(inner), period(outer)
    return a is not None and b is not None and b.first <= a.first and a.last <= b.last


def disjoint(one: str, other: str) -> bool:
    a, b = period(one), period(other)
    return a is not None and b is not None and (a.last < b.first or b.last < a.first)
