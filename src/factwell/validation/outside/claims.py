"""Outside claims, and the JSON Lines or CSV files that hold them."""

import json
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from factwell.errors import InputError
from factwell.tables import HEADER_LINES, fold_header, plain_suffix, read_json_lines, read_lines, read_table

MAX_CHARACTERS = 1000
"""Of a subject, a relation or an object."""
_REQUIRED = ("subject", "relation", "object")
_SYNONYMS = {
    "subject": ("head", "subj", "s", "entity"),
    "relation": ("predicate", "property", "rel", "p", "slot"),
    "object": ("tail", "obj", "o", "value", "filler"),
    "source": ("system", "extractor", "model"),
    "document": ("document id", "doc id", "doc"),
    "quote": ("sentence",),
    "confidence": ("score", "probability"),
    "correct": ("assessment", "label"),
}
_FENCE = "```"
_WRAPPERS = ("triples", "claims", "facts", "relations", "relationships", "edges")
_NO_NUMBER = ("", "nan", "na", "n/a", "none", "null", "-")
_Record = tuple[int, Mapping[str, Any], Mapping[str, Any]]
"""A claim's line, the fields that we know, and the others."""
_TRUTH = dict.fromkeys(("true", "yes", "y", "1", "correct", "right"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "0", "wrong", "incorrect"), False)


@dataclass(frozen=True, slots=True)
class OutsideClaim:
    """A triple in its source's own words."""

    subject: str
    relation: str
    object: str
    source: str = "outside"
    document: str | None = None
    quote: str | None = None
    confidence: float | None = None
    """On any scale: only its rank among its source's claims counts."""
    correct: bool | None = None
    """A person's assessment. Training reads it, and checking never does."""
    others: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """Any other fields, which are printed back."""


Claims = str | PathLike[str] | OutsideClaim | Iterable[str | PathLike[str] | OutsideClaim]


def collect(claims: Claims, assessed: bool = False) -> list[OutsideClaim]:
    """Claims and the contents of files, in order."""
    given = [claims] if isinstance(claims, str | PathLike | OutsideClaim) else claims
    return [
        c for each in given for c in ([each] if isinstance(each, OutsideClaim) else read_claims(Path(each), assessed))
    ]


def read_claims(path: str | Path, assessed: bool = False) -> Iterator[OutsideClaim]:
    """A claim without a source is credited to the file's name. With `assessed`, each must say if it is `correct`."""
    source = Path(path).name.partition(".")[0] or "outside"
    for line, fields, others in _records(path):
        try:
            yield _claim(fields, others, source, assessed)
        except ValueError as error:
            raise InputError(path, str(error), line) from None


def _records(path: str | Path) -> Iterator[_Record]:
    opening = next((line.strip() for _, line in read_lines(path) if line.strip()), "")
    if any(line.strip().startswith(_FENCE) for _, line in islice(read_lines(path), HEADER_LINES)):
        yield from _unfenced(path)
        return
    if not opening.startswith(("{", "[")) and plain_suffix(Path(path)) not in (".json", ".jsonl", ".ndjson"):
        optional = [name for name in _SYNONYMS if name not in _REQUIRED]
        for row in read_table(path, _REQUIRED, optional, synonyms=_SYNONYMS):
            if not all(re.fullmatch(r":?-+:?", row[name]) for name in _REQUIRED):  # a Markdown table's rule
                yield row.line, row.cells, row.others
        return
    for line, record in ((line, each) for line, whole in read_json_lines(path) for each in _unwrapped(whole)):
        written = {fold_header(key): key for key in record}
        if {"source", "target"} <= written.keys() and written.keys().isdisjoint(_SYNONYMS["subject"] + ("subject",)):
            written["subject"], written["object"] = written.pop("source"), written.pop("target")  # a graph's edge
        keys = {
            name: written[fold_header(spelling)]
            for name, synonyms in _SYNONYMS.items()
            for spelling in reversed((name, *synonyms))
            if fold_header(spelling) in written
        }
        others = {key: value for key, value in record.items() if key not in keys.values()}
        yield line, {name: record[key] for name, key in keys.items()}, others


def _unfenced(path: str | Path) -> Iterator[_Record]:
    """A language model's answer. All but what its Markdown fences hold is blanked, so lines keep their numbers."""
    lines, inside = [], False
    for _, line in read_lines(path):
        inside ^= (is_fence := line.strip().startswith(_FENCE))
        lines.append(line.rstrip("\r\n") if inside and not is_fence else "")
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder, "claims")
        bare.write_text("\n".join(lines), encoding="utf-8")
        try:
            yield from _records(bare)
        except InputError as error:
            raise InputError(path, error.cause, error.line) from None


def _unwrapped(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Language models like to answer `{"triples": [...]}`."""
    keys = [key for key in record if len(record) == 1 or fold_header(key) in _WRAPPERS]
    inner = record[keys[0]] if len(keys) == 1 and "subject" not in map(fold_header, record) else None
    return inner if isinstance(inner, list) and all(isinstance(each, dict) for each in inner) else [record]


def _claim(fields: Mapping[str, Any], others: Mapping[str, Any], source: str, assessed: bool) -> OutsideClaim:
    text = {name: _text(name, fields.get(name)) for name in _SYNONYMS}
    for name in _REQUIRED:
        if not text[name]:
            raise ValueError(f"the claim has no {name}")
        if len(text[name]) > MAX_CHARACTERS:
            raise ValueError(f"the {name} is longer than {MAX_CHARACTERS:,} characters")
    correct = _TRUTH.get(text["correct"].casefold())
    if assessed and correct is None:
        raise ValueError("`correct` must say whether the claim is right: true or false, yes or no, 1 or 0")
    if correct is None and text["correct"]:
        others = {**others, "correct": fields["correct"]}
    return OutsideClaim(
        subject=text["subject"],
        relation=text["relation"],
        object=text["object"],
        source=text["source"] or source,
        document=text["document"] or None,
        quote=text["quote"] or None,
        confidence=None if text["confidence"].casefold() in _NO_NUMBER else _number(text["confidence"]),
        correct=correct,
        others=others,
    )


def _text(name: str, value: Any) -> str:
    if isinstance(value, dict):  # an entity or a value, as our own export writes it
        value = value.get("name", value.get("value", value))
    if isinstance(value, dict | list):
        raise ValueError(f"the {name} must be one piece of text: write a claim for each")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    text = text.encode(errors="replace").decode().strip()
    return text.removesuffix(".0") if re.fullmatch(r"\d+\.0", text) else text  # as pandas writes a year


def _number(text: str) -> float:
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"the confidence {text[:40]!r} isn't a number")
    return number
