"""Wikidata's JSON: a dump with one entity a line, a single entity, or an answer of its API."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from factwell.errors import InputError
from factwell.interchange.statements import Name, Triple
from factwell.tables import read_json_lines, read_lines

_LANGUAGES = ("en", "mul", "en-gb", "en-us", "en-ca")
_PREFIXES = {"item": "Q", "property": "P", "lexeme": "L"}
_YEAR, _MONTH, _DECADE = 9, 10, 8


def is_dump(path: str | Path) -> bool:
    first = next(_records(path), None)
    return first is not None and _is_entity(first[1])


def read(path: str | Path) -> Iterator[Triple | Name]:
    """Each entity's English names and its statements, less the deprecated ones and their qualifiers."""
    for line, record in _records(path):
        if not _is_entity(record):
            raise InputError(path, "expected a Wikidata entity, with an id and labels or claims", line)
        try:
            for entity in record["entities"].values() if "entities" in record else (record,):
                yield from _names(entity)
                yield from _triples(entity)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise InputError(path, f"the entity isn't in Wikidata's layout ({error!r})", line) from None


def _is_entity(record: Any) -> bool:
    if not isinstance(record, dict):
        return False
    return isinstance(record.get("entities"), dict) or ("id" in record and ("claims" in record or "labels" in record))


def _lines(path: str | Path) -> Iterator[tuple[int, str]]:
    for number, line in read_lines(path):
        if line := line.strip().removeprefix("[").removesuffix("]").removesuffix(","):
            yield number, line


def _records(path: str | Path) -> Iterator[tuple[int, Any]]:
    """A dump is one JSON array of many gigabytes, so it is read a line at a time wherever its layout allows."""
    try:
        for _, line in islice(_lines(path), 1):
            json.loads(line)
    except (ValueError, RecursionError):
        yield from read_json_lines(path)
        return
    for number, line in _lines(path):
        try:
            yield number, json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(path, "not valid JSON: the dump is damaged or cut short", number) from None


def _part(entity: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return entity.get(key) or {}  # an empty map is written as []


def _names(entity: Mapping[str, Any]) -> Iterator[Name]:
    labels, aliases = _part(entity, "labels"), _part(entity, "aliases")
    written = [labels[language]["value"] for language in _LANGUAGES if language in labels]
    others = [alias["value"] for language in _LANGUAGES for alias in aliases.get(language, ())]
    for index, text in enumerate(dict.fromkeys(written + others)):
        yield Name(entity["id"], str(text), "label" if written and index == 0 else "alias")
    if page := _part(entity, "sitelinks").get("enwiki"):
        yield Name(entity["id"], str(page["title"]), "sitelink")


def _triples(entity: Mapping[str, Any]) -> Iterator[Triple]:
    for predicate, claims in _part(entity, "claims").items():
        for claim in claims:
            data = claim["mainsnak"].get("datavalue")
            if not data or claim.get("rank") == "deprecated":
                continue
            value = data["value"]
            if data["type"] == "wikibase-entityid":
                target = value.get("id") or f"{_PREFIXES[value['entity-type']]}{value['numeric-id']}"
                yield Triple(entity["id"], predicate, target)
            elif text := _literal(data["type"], value):
                yield Triple(entity["id"], predicate, text, True)


def _literal(kind: str, value: Any) -> str | None:
    if kind == "string":
        return str(value)
    if kind == "quantity":
        return str(value["amount"]).removeprefix("+")
    if kind == "monolingualtext":
        return value["text"] if value["language"] in _LANGUAGES else None
    return _date(value["time"], value["precision"]) if kind == "time" else None


def _date(time: str, precision: int) -> str | None:
    """None before the common era, and for anything vaguer than a decade."""
    if time.startswith("-") or precision < _DECADE:
        return None
    digits, month, day = time.partition("T")[0].split("-")
    year = f"{int(digits):04}"
    if precision == _DECADE:
        return year[:-1] + "X"
    return "-".join([year, month, day][: {_YEAR: 1, _MONTH: 2}.get(precision, 3)])
