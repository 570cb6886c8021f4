"""Numbers, to plain digits. A range, a bound or a number with another unit stays as written."""

import re
from decimal import Decimal

from factwell.schema.names import fold

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"bn": 10**9, "trillion": 10**12}
_SCALED = re.compile(rf"(.+?)(?: |(?<=\d))({'|'.join(_SCALES)})")
_DIGITS = re.compile(r"[-+]?(?:\d+|\d{1,3}(?:[, '’]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3})(?:\.\d+)?", re.ASCII)
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){2,}|[1-9]\d{0,2}\.\d00", re.ASCII)
_AGE = re.compile(r"^aged? |[- ]years?(?:[- ]old| of age)?$|[- ]strong$")
_VAGUE = re.compile(rf"\d|\b(?:{'|'.join(_SCALES)})s?\b")


def normalise(text: str, document_date: str | None) -> str | None:
    if (number := parse(_AGE.sub("", text.lower().rstrip(".")))) is not None:
        return f"{number.normalize():f}"
    counts = _VAGUE.search(text.lower()) or any(_spelt(word) is not None for word in fold(text).split())
    return text if counts else None


def key(value: str) -> str:
    return value.casefold().replace(" ", "")


def subsumes(fuller: str, vaguer: str) -> bool:
    return False


def parse(text: str) -> Decimal | None:
    """The one number that all of this lower-case text spells."""
    if _DOTTED_THOUSANDS.fullmatch(text):
        return Decimal(text.replace(".", ""))
    if _DIGITS.fullmatch(text):
        return Decimal(re.sub(r"[, '’]", "", text))
    if text in ("a", "half a"):
        return Decimal(1 if text == "a" else "0.5")
    if (number := _spelt(re.sub(r"^a ", "one ", text))) is not None:
        return number
    if (match := _SCALED.fullmatch(text)) and (number := parse(match[1])) is not None:
        return number * _SCALES[match[2]]
    return None


def _spelt(words: str) -> Decimal | None:
    if not re.fullmatch(r"[a-z][a-z ,-]*", words):
        return None
    from number_parser import parse_number

    number = parse_number(words, language="en")
    return None if number is None else Decimal(number)
