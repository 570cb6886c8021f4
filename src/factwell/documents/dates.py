"""The date that a document states, in ISO 8601 and to the precision with which it is stated."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

_CLOCK = r"(?:(?:[T\s]|,\s|\sat\s)\s*\d{1,2}[:.]\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:Z|[+-]\d\d:\d\d)?{_CLOCK})?)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?\d{6}(?:Z|[+-]\d{4})?)?")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}|\d\d){_CLOCK}")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/](\d{4})")
_DAY_NAME_YEAR = re.compile(r"(\d\d?[- ][A-Za-z]{3,9}[- ])(\d\d)")
_SPREADSHEET_DAYS = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_NO_DATE = {"", "-", "n/a", "na", "#n/a", "nan", "nat", "none", "null", "unknown", "undated", "n.d."}
_LABEL = re.compile(r"(?i)(?:dated?|published|posted|issued|sent)(?: on)?(?: ?[:,] *| +)")
_DATELINE_LINES = 8


class DateError(ValueError):
    """Something in a date's place is not one date."""


class AmbiguousDateError(DateError):
    """Day and month could be either way round."""


def parse_date(stated: str, day_first: bool | None = None) -> str | None:
    """The ISO form, or None where the text says that there is no date."""
    stated = " ".join(stated.split()).removeprefix("'")
    if stated.lower() in _NO_DATE:
        return None
    try:
        return _parse(stated, day_first)
    except DateError:
        raise
    except (ValueError, OverflowError):
        raise DateError(f"{stated[:40]!r} is not a date; write it as YYYY-MM-DD") from None


def _parse(stated: str, day_first: bool | None) -> str:
    if len(stated) > 80:
        raise ValueError(stated)
    if match := _YEAR_FIRST.fullmatch(stated) or _COMPACT.fullmatch(stated):
        return _iso(*(int(part) for part in match.groups() if part))
    if match := _MONTH_YEAR.fullmatch(stated):
        return _iso(int(match[2]), int(match[1]))
    if match := _YEAR_LAST.fullmatch(stated):
        first, second = int(match[1]), int(match[2])
        if max(first, second) > 12 or first == second:
            day_first = first > 12
        elif day_first is None:
            raise AmbiguousDateError(f"{stated!r} may have the day or the month first; say which, or write YYYY-MM-DD")
        return _iso(_year(match[3]), *((second, first) if day_first else (first, second)))
    if _SPREADSHEET_DAYS.fullmatch(stated):
        return (date(1899, 12, 30) + timedelta(days=int(stated[:5]))).isoformat()
    if match := _UNIX_TIME.fullmatch(stated):
        return datetime.fromtimestamp(int(match[1]), UTC).date().isoformat()
    if match := _DAY_NAME_YEAR.fullmatch(stated):
        stated = f"{match[1]}{_year(match[2])}"
    return _parse_words(stated)


def _parse_words(stated: str) -> str:
    from dateutil import parser

    if not (
        re.search(r"\b\d{4}\b", stated) and re.search(r"(?i)jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec", stated)
    ):
        raise ValueError(stated)
    # What differs between two defaults is what the text doesn't state.
    one, other = (parser.parse(stated, default=datetime(2000 + n, n, 9 * n), ignoretz=True) for n in (1, 2))
    if (one.year, one.month) != (other.year, other.month):
        raise ValueError(stated)
    return _iso(one.year, one.month, one.day) if one.day == other.day else _iso(one.year, one.month)


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _iso(*parts: int) -> str:
    year, month, day = (*parts, 1, 1)[:3]
    if year < 1000:
        raise ValueError(year)
    return date(year, month, day).isoformat()[: 1 + 3 * len(parts)]


def column_order(column: Iterable[str]) -> bool | None:
    """Whether a column has the day first, or None if no date in it tells or they disagree."""
    matches = filter(None, (_YEAR_LAST.fullmatch(stated.strip()) for stated in column))
    orders = {int(match[1]) > 12 for match in matches if (int(match[1]) > 12) != (int(match[2]) > 12)}
    return orders.pop() if len(orders) == 1 else None


def dateline(text: str, day_first: bool | None = None) -> str | None:
    """The date on a line of its own near the top, as letters, minutes and press releases have it."""
    lines = text[:1500].split("\n")
    found: dict[bool, set[str | None]] = {True: set(), False: set()}
    for number in [number for number, line in enumerate(lines) if line.strip()][:_DATELINE_LINES]:
        line, above = lines[number].strip(), lines[number - 1].strip() if number else ""
        label = _LABEL.match(line)
        stated = line[label.end() :] if label else line
        # The end of a wrapped sentence, a year or a reference number may also have a line to itself.
        wrapped = stated.endswith(".") or re.search(r"(?:\b[a-z]+|,)$", above[-40:])
        if not label and (wrapped or stated.isdigit() or not re.search(r"\d{4}", stated)):
            continue
        try:
            if (iso := parse_date(stated, day_first)) and (label or len(iso) == 10):
                found[bool(label)].add(iso)
        except AmbiguousDateError:
            raise
        except DateError:
            continue
    dates = found[True] or found[False]
    return dates.pop() if len(dates) == 1 else None
