"""The rows to learn from or to score: a subject, an object and perhaps a relevance."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from factwell.errors import InputError
from factwell.ranking.names import name_key
from factwell.tables import Row, fold_header, read_table

TOP_SCORE = 7
_HEADERS = {
    "subject": ["person", "name", "entity"],
    "object": ["profession", "occupation", "nationality", "country", "type", "value"],
    "score": ["relevance", "label"],
}


@dataclass(frozen=True, slots=True)
class Pair:
    subject: str
    object: str
    score: int | None = None


def read_pairs(path: str | Path, relation: str | None = None) -> list[Pair]:
    """Read `subject, object` rows. A header is optional, and may call the object `relation`. Scores are ignored."""
    return [_pair(path, row, None) for row in _rows(path, relation)]


def read_labels(path: str | Path, relation: str | None = None) -> list[Pair]:
    """Read `subject, object, score` rows. A header is optional, and may call the object `relation`."""
    labels = [_pair(path, row, _score(path, row)) for row in _rows(path, relation)]
    if not labels:
        raise InputError(path, "it has no rows; each should give a subject, an object and a score from 0 to 7")
    return labels


def subject_groups(pairs: Sequence[Pair]) -> NDArray[np.int64]:
    """A number for each row, equal for rows about one subject, and the same in any order of rows."""
    keys = [name_key(pair.subject) for pair in pairs]
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.array([numbers[key] for key in keys], dtype=np.int64)


def rows_by_group(groups: NDArray[np.int64]) -> list[NDArray[np.intp]]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(groups) else []


def _rows(path: str | Path, relation: str | None) -> Iterator[Row]:
    own = [relation] if relation and fold_header(relation) else []
    headers = _HEADERS | {"object": [*own, *_HEADERS["object"]]}
    for number, row in enumerate(read_table(path, ["subject", "object"], ["score"], synonyms=headers, headerless=True)):
        if fold_header(row["object"]) not in map(fold_header, own):
            yield row
        # A first row such as "band, genre" is a header whose first word is new to us.
        elif number or fold_header(row.get("score") or "score") not in ("score", *_HEADERS["score"]):
            cure = "if these are triples, add the header subject, predicate, object"
            raise InputError(path, f"the object is {row['object']!r}, the relation's name; {cure}", row.line)


def _pair(path: str | Path, row: Row, score: int | None) -> Pair:
    for column in ("subject", "object"):
        if not name_key(row[column]):
            raise InputError(path, f"the {column} is empty", row.line)
        if any(character in row[column] for character in "\t\r\n"):
            raise InputError(path, f"the {column} holds a tab or a line break", row.line)
    return Pair(row["subject"], row["object"], score)


def _score(path: str | Path, row: Row) -> int:
    cell = row.get("score") or ""
    with suppress(ValueError):
        if (score := float(cell.replace(",", "."))) in range(TOP_SCORE + 1):
            return int(score)
    raise InputError(path, f"the score must be a whole number from 0 to {TOP_SCORE}, not {cell!r}", row.line)
