"""Countries, by any of their names or demonyms. England, Scotland, Wales and some former states count."""

from functools import cache
from typing import NamedTuple

from factwell.schema.names import fold, singular
from factwell.schema.resources import DATA


class Country(NamedTuple):
    name: str
    """The common English name."""
    code: str | None
    """ISO 3166-1 alpha-2, as GeoNames uses it."""
    other_names: tuple[str, ...]
    demonyms: tuple[str, ...]
    """Adjectives, and nouns for its people."""


def country_of(text: str) -> str | None:
    """The common English name for "Danish", "Danes" or "the U.S."; None for other words and shared ones."""
    return found.name if (found := country(text)) else None


def country(text: str) -> Country | None:
    if text == "us":
        return None
    key, people = _key(text.removesuffix("'s").removesuffix("’s")), _by_demonym()
    return _by_name().get(key) or people.get(key) or people.get(singular(key)) or people.get(key.removesuffix("s"))


def demonyms(name: str) -> tuple[str, ...]:
    """The adjectives and nouns for a country's people; empty for anything but a country."""
    return found.demonyms if (found := country(name)) else ()


def is_demonym(text: str) -> bool:
    return _key(text) in _by_demonym()


@cache
def countries() -> tuple[Country, ...]:
    lines = (DATA / "countries.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return tuple(Country(name, code or None, _listed(names), _listed(people)) for name, code, names, people in rows)


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()


def _key(text: str) -> str:
    return fold(text).removeprefix("the ").replace(" ", "")


@cache
def _by_name() -> dict[str, Country]:
    return {_key(name): c for c in countries() for name in (c.name, *c.other_names)}


@cache
def _by_demonym() -> dict[str, Country]:
    return {_key(word): country for country in countries() for word in country.demonyms}
