"""Dates, numbers and web addresses in a sentence. The reader marks only the values of built-in relations."""

import re
from collections.abc import Iterator

from factwell.records import Argument, Document, Span
from factwell.schema import values

SPOTTED = ("date", "number", "website")

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?\b", r"\.?,?\s+(?:of\s+)?\d{4}"
_DATE = re.compile(
    rf"(?<![\w$£€.,])(?:{_DAY}\s+(?:of\s+)?{_MONTH}(?:{_YEAR})?|{_MONTH}(?:\.?\s+{_DAY}(?:{_YEAR})?|{_YEAR})?"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:1\d|20)\d\ds?|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    r"|(?i:today|yesterday|(?:last|this)\s+(?:week|month|year)))(?!\w|[.,]\d)"
)
_SMALL = "one|two|three|four|five|six|seven|eight|nine"
_SPELT = rf"(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-(?:{_SMALL}))?|ten|eleven|twelve|[a-z]{{3,5}}teen|{_SMALL}"
_SCALE = r"\s+(?:dozen|hundred|thousand|million|billion|trillion)"
_NUMBER = re.compile(
    rf"(?<![\w.,])(?:(?:\d+(?:[,.]\d+){{0,5}}|{_SPELT})(?:{_SCALE}){{0,2}}|a{_SCALE})(?!\w)", re.IGNORECASE
)
_WEBSITE = re.compile(r"(?<![\w@./-])(?:https?://)?(?:[\w-]{1,63}\.){1,5}[a-z]{2,10}\b(?:/[\w/.~%-]*[\w/])?")


def spot(document: Document, sentence: Span, kind: str) -> Iterator[Argument]:
    """The values of one of the `SPOTTED` types, normalised."""
    pattern = {"date": _DATE, "number": _NUMBER, "website": _WEBSITE}[kind]
    # The 3 and 2009 of "3 May 2009" count nothing, but 2009 alone may.
    dates = _DATE.finditer(document.text, *sentence) if kind == "number" else ()
    in_dates = {offset for date in dates if not date[0].isdigit() for offset in range(*date.span())}
    for match in pattern.finditer(document.text, *sentence):
        if match.start() not in in_dates and (value := values.normalise(kind, match[0], document.date)):
            yield Argument(*match.span(), match[0], value=value)
