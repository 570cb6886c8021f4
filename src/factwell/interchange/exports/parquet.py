"""Parquet: the columns of the CSV, with all the evidence nested in a list."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import duckdb

from factwell.facts import Fact
from factwell.interchange.exports.flat import EDGE_FIELDS, Row, row_of
from factwell.interchange.exports.jsonl import evidence_record, json_line
from factwell.schema import Schema

_TYPES = {str: "VARCHAR", int: "BIGINT", float: "DOUBLE"}
_MENTION = 'STRUCT(start BIGINT, "end" BIGINT, text VARCHAR, name VARCHAR)'
_COLUMNS = {name: _TYPES[EDGE_FIELDS.get(name, str)] for name in Row._fields if name != "other_documents"} | {
    "evidence": f"""STRUCT(document VARCHAR, start BIGINT, "end" BIGINT, quote VARCHAR, subject {_MENTION},
        object {_MENTION}, confidence DOUBLE, sources VARCHAR[], date VARCHAR, qualifier VARCHAR, page BIGINT)[]"""
}
_OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}
_LEAST_BUFFER = 1 << 24


def write(facts: Iterable[Fact], schema: Schema, stream: BinaryIO) -> None:
    with tempfile.TemporaryDirectory() as folder:
        lines, table = Path(folder, "facts.jsonl"), Path(folder, "facts.parquet")
        longest = _LEAST_BUFFER
        with lines.open("wb") as file:
            for fact in facts:
                record = row_of(fact)._asdict() | {"evidence": list(map(evidence_record, fact.evidence))}
                longest = max(longest, file.write(f"{json_line(record)}\n".encode(errors="replace")))
        with duckdb.connect(config=_OFFLINE | {"temp_directory": folder}) as engine:
            rows = engine.read_json(
                str(lines), columns=_COLUMNS, format="newline_delimited", maximum_object_size=longest
            )
            rows.write_parquet(str(table), compression="zstd")
        with table.open("rb") as written:
            shutil.copyfileobj(written, stream)
