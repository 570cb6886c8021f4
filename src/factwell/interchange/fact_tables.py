"""Known facts from CSV, TSV and JSON Lines, as the statements of a graph whose ids are names."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from factwell.errors import InputError
from factwell.interchange.graphs import JSON_SUFFIXES
from factwell.interchange.statements import Name, Triple
from factwell.tables import Row, fold_header, plain_suffix, read_json_lines, read_table, scan_table

NAMED = "name:"
"""What starts the id of something known only by its name."""
_REQUIRED = ("subject", "relation", "object")
_ALIASES = ("subject_aliases", "object_aliases")
_SYNONYMS = {"subject": ["head", "entity"], "relation": ["predicate", "property"], "object": ["tail", "value"]}
_WIDE_SYNONYMS = {
    "subject": ["name", "entity", "person", "organisation", "organization", "company"],
    "subject_aliases": ["aliases"],
}


def read(path: str | Path, is_relation: Callable[[str], bool]) -> Iterator[Triple | Name]:
    """A table has a row for each fact, or else a row for each subject and a column for each relation."""
    if plain_suffix(path) in JSON_SUFFIXES:
        rows = _json_rows(path)
    else:
        rows = _wide_rows(path) if _is_wide(path, is_relation) else _table_rows(path)
    for line, row in rows:
        if not isinstance(relation := row.get("relation"), str) or not relation.strip():
            raise InputError(path, "the fact has no relation", line)
        ends = []
        for side in ("subject", "object"):
            name, *aliases = _names(row.get(side), row.get(f"{side}_aliases")) or [""]
            if not name:
                raise InputError(path, f"the fact has no {side}; fill it in or remove the row", line)
            ends.append(NAMED + name)
            yield from (Name(NAMED + name, alias, "alias") for alias in aliases if alias)
        yield Triple(ends[0], relation.strip(), ends[1])


def _table_rows(path: str | Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for row in read_table(path, _REQUIRED, _ALIASES, synonyms=_SYNONYMS, headerless=True):
        yield row.line, row.cells


def _is_wide(path: str | Path, is_relation: Callable[[str], bool]) -> bool:
    synonyms = {**_SYNONYMS, "subject": [*_SYNONYMS["subject"], *_WIDE_SYNONYMS["subject"]]}
    try:
        first = next(scan_table(path, ["subject"], ["relation"], synonyms=synonyms), None)
    except InputError:  # It has no header, or a fault that reading it will report.
        return False
    return isinstance(first, Row) and "relation" not in first.cells and any(map(is_relation, first.others))


def _wide_rows(path: str | Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for row in read_table(path, ["subject"], ["subject_aliases"], synonyms=_WIDE_SYNONYMS):
        for relation, cell in row.others.items():
            for filler in filter(str.strip, cell.split("|")):
                yield row.line, {**row.cells, "relation": relation, "object": filler}


def _json_rows(path: str | Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    columns = {fold_header(word): name for name in (*_REQUIRED, *_ALIASES) for word in (*_SYNONYMS.get(name, ()), name)}
    for line, record in read_json_lines(path):
        # A key's own name wins over a synonym.
        keys = sorted(record, key=lambda key: fold_header(key) in _REQUIRED)
        yield line, {columns.get(fold_header(key), ""): record[key] for key in keys}


def _names(end: Any, aliases: Any) -> list[str]:
    """An end is a name, a number, or an object as in our own export."""
    if isinstance(end, dict):
        end, aliases = end.get("name", end.get("value")), end.get("aliases", aliases)
    if isinstance(end, bool) or not isinstance(end, str | int | float):
        return []
    others = aliases.split("|") if isinstance(aliases, str) else aliases if isinstance(aliases, list) else []
    return [" ".join(str(name).split()) for name in (end, *others)]
