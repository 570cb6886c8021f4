"""Dates, to ISO 8601 at the precision written. What is ambiguous or has no anchor stays as written.

General date parsers fill in what is missing and pick one reading of 03/04/2009, so they are not used.
"""

import re
from datetime import date, timedelta

from factwell.schema.names import fold
from factwell.schema.values import numbers, periods

_MONTH_NAMES = "january february march april may june july august september october november december"
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = {name[:end]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 4, None)}
_WEEKDAYS = {name[:end]: n for n, name in enumerate(_WEEKDAY_NAMES.split()) for end in (3, 4, 5, None)}

_TIMESTAMP = re.compile(r"\+?(\d{4}-\d\d-\d\d)[T ]\d\d?:\d\d[\d:.]* ?(?:Z|[+-][\d:]+|[A-Z]{2,3})?")
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d{1,2}) ?\2 ?(\d{1,4})")
_MONTH_AND_YEAR = re.compile(r"(\d{1,2})[-/.](\d{4})")
_FOOTNOTE = re.compile(r"\[\w{1,2}\]")
_DOUBT = re.compile(r"[?~<>]|^[-−]\d|\d ?[-–—/] ?\d")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
# Words that narrow a period, or only introduce it, leave it true at the precision that remains.
_FILLER = re.compile(
    r"\b(?:in the year|on|in|of|the|since|during|early|earlier|mid|middle|late|start|beginning|end|ad|ce"
    r"|(?:spring|summer|autumn|fall)(?= (?:of )?\d{4}))\b"
)
_TIME_OF_DAY = re.compile(r" (?:morning|afternoon|evening|night)$")
_DAYS_BACK = {"today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0}
_DAYS_BACK |= {"yesterday": 1, "last night": 1, "last evening": 1, "day before yesterday": 2}
_UNITS_BACK = re.compile(r"(?:(this|last) (week|month|year)|(.+) (day|week|month|year)s? ago)")
_NAMED_YEAR = re.compile(r"\b(this|last) year\b")
# A yearless date this soon after the document's may be an announcement rather than last year's.
_ANNOUNCED = timedelta(days=31)


def normalise(text: str, document_date: str | None) -> str:
    anchor = periods.period((document_date or "")[:10])
    try:
        found = _iso(_FOOTNOTE.sub(" ", text).strip(" .()"), anchor)
    except (ValueError, OverflowError):  # no such day
        return text
    return found if found and periods.period(found) else text


def key(value: str) -> str:
    return value if periods.period(value) else f"~{fold(value)}"


def subsumes(fuller: str, vaguer: str) -> bool:
    return periods.within(fuller, vaguer)


def _iso(text: str, anchor: periods.Period | None) -> str | None:
    if periods.period(text):
        return text
    if match := _TIMESTAMP.fullmatch(text):
        return match[1]
    if match := _NUMERIC.fullmatch(text):
        return _numeric(match[1], match[3], match[4])
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return f"{match[2]}-{match[1]:0>2}"
    if _DOUBT.search(text):
        return None
    words = " ".join(_FILLER.sub(" ", _ORDINAL.sub("", fold(text))).split())
    if words not in _DAYS_BACK:
        words = _TIME_OF_DAY.sub("", words)
    if re.fullmatch(r"\d{3}0s", words):
        return None if words.endswith("00s") else words[:3] + "X"  # the 1900s are a decade or a century
    if match := re.fullmatch(r"(\d\d) century", words):
        return f"{int(match[1]) - 1:02}XX"
    return (anchor and _relative(words, anchor)) or _calendar(words, anchor)


def _numeric(first: str, second: str, third: str) -> str | None:
    if len(first) == 4:
        return date(int(first), int(second), int(third)).isoformat()
    low, high = sorted((int(first), int(second)))
    if len(third) == 4 and (high > 12 or low == high):
        return date(int(third), low, high).isoformat()
    return None


def _relative(words: str, anchor: periods.Period) -> str | None:
    if words in _DAYS_BACK:
        return _back(anchor, _DAYS_BACK[words], "day")
    if match := _UNITS_BACK.fullmatch(words):
        count = int(match[1] == "last") if match[1] else numbers.parse(match[3])
        return None if count is None or count % 1 else _back(anchor, int(count), match[2] or match[4])
    which, _, name = words.rpartition(" ")
    if name in _WEEKDAYS and which in ("", "this", "last", "this past"):
        days = (anchor.first.weekday() - _WEEKDAYS[name]) % 7
        return _back(anchor, days or (7 if which in ("last", "this past") else 0), "day")
    return None


def _back(anchor: periods.Period, count: int, unit: str) -> str | None:
    """The period so many units before the anchor, if the anchor is precise enough to tell."""

    def before(day: date) -> str:
        if unit == "year":
            return f"{day.year - count:04}"
        if unit == "month":
            year, month = divmod(day.year * 12 + day.month - 1 - count, 12)
            return f"{year:04}-{month + 1:02}"
        if unit == "week":
            year, week, _ = (day - timedelta(weeks=count)).isocalendar()
            return f"{year:04}-W{week:02}"
        return (day - timedelta(count)).isoformat()

    return found if (found := before(anchor.first)) == before(anchor.last) else None


def _calendar(words: str, anchor: periods.Period | None) -> str | None:
    """A year, a month and a day in any order, some of which may be missing."""
    if match := _NAMED_YEAR.search(words):
        if not (named := anchor and _back(anchor, int(match[1] == "last"), "year")):
            return None
        words = words.replace(match[0], named)
    parts: dict[str, int] = {}
    for word in words.split():
        if not (part := _part(word)) or part[0] in parts:
            return None
        parts[part[0]] = part[1]
    if "month" not in parts:
        return f"{parts['year']:04}" if parts.keys() == {"year"} else None
    if "year" in parts:
        return _format(parts["year"], parts)
    return _latest(parts, anchor) if anchor else None


def _part(word: str) -> tuple[str, int] | None:
    if word in _MONTHS:
        return "month", _MONTHS[word]
    if word in _WEEKDAYS:
        return "weekday", _WEEKDAYS[word]
    if word in ("this", "last"):
        return "last", word == "last"
    if word.isdecimal() and len(word) <= 4:
        return "year" if len(word) > 2 else "day", int(word)
    return None


def _format(year: int, parts: dict[str, int]) -> str:
    return f"{year:04}-{parts['month']:02}" + (f"-{parts['day']:02}" if "day" in parts else "")


def _latest(parts: dict[str, int], anchor: periods.Period) -> str | None:
    """Facts lie in the past, so a date without a year is the last such one up to the document's."""
    if anchor.precision not in ("day", "month"):
        return None
    for year in range(anchor.last.year + 1, anchor.last.year - 2, -1):
        if not (found := periods.period(written := _format(year, parts))):
            continue
        if parts.get("last") and found.last >= anchor.first:
            continue
        if found.first <= anchor.last:
            return written if parts.get("weekday") in (None, found.first.weekday()) else None
        if found.first <= anchor.last + _ANNOUNCED:
            return None
    return None
