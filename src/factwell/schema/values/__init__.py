"""Value types. Each is a module with `normalise`, `key` and `subsumes`; these functions pick it by name."""

from functools import lru_cache
from typing import Protocol

from factwell.errors import SchemaError
from factwell.facts import Value
from factwell.schema.names import tidy
from factwell.schema.values import aliases, dates, numbers, periods, phrases, religions, titles, websites

MAX_LENGTH = 300
"""Longer text is no value."""


class ValueType(Protocol):
    def normalise(self, text: str, document_date: str | None) -> str | None: ...
    def key(self, value: str) -> str: ...
    def subsumes(self, fuller: str, vaguer: str) -> bool: ...


TYPES: dict[str, ValueType] = {
    "date": dates,
    "number": numbers,
    "title": titles,
    "religion": religions,
    "website": websites,
    "phrase": phrases,
    "name": aliases,
}


def normalise(value_type: str, text: str, document_date: str | None = None) -> str | None:
    """The form in which a value is stored and shown, or None where the text can't be such a value."""
    return _normalise(value_type, text, document_date) if len(text) <= MAX_LENGTH else None


@lru_cache(maxsize=1 << 14)
def _normalise(value_type: str, text: str, document_date: str | None) -> str | None:
    kind = _type(value_type)
    return kind.normalise(tidy(text), document_date) if any(map(str.isalnum, text)) else None


def as_value(value_type: str, normalised: str) -> Value:
    """A date has a precision, unless it was kept as written."""
    return Value(normalised, periods.precision(normalised) if value_type == "date" else None)


@lru_cache(maxsize=1 << 14)
def key(value_type: str, normalised: str) -> str:
    """Equal for two spellings of one value. Not for display."""
    return _type(value_type).key(normalised)


def subsumes(value_type: str, fuller: str, vaguer: str) -> bool:
    """Whether `fuller` says all that `vaguer` does, as 1968-03-02 does 1968. A value subsumes itself."""
    return key(value_type, fuller) == key(value_type, vaguer) or _type(value_type).subsumes(fuller, vaguer)


def conflict(value_type: str, first: str, second: str) -> bool:
    """Whether both can't be the one true value. A date kept as written contradicts nothing."""
    if value_type == "date":
        return periods.disjoint(first, second)
    return not (subsumes(value_type, first, second) or subsumes(value_type, second, first))


def _type(name: str) -> ValueType:
    if name not in TYPES:
        raise SchemaError(f"there is no value type {name!r}; choose from {', '.join(TYPES)}")
    return TYPES[name]
