"""Facts in the formats of other tools: one module a format, each with `write(facts, schema, stream)`."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from factwell.errors import FactwellError
from factwell.facts import Fact
from factwell.schema import Schema


class Format(NamedTuple):
    title: str
    suffix: str
    media_type: str
    binary: bool = False


FORMATS = {
    "jsonl": Format("JSON Lines", ".jsonl", "application/x-ndjson"),
    "csv": Format("CSV", ".csv", "text/csv; charset=utf-8"),
    "parquet": Format("Parquet", ".parquet", "application/vnd.apache.parquet", binary=True),
    "graphml": Format("GraphML", ".graphml", "application/graphml+xml"),
    "turtle": Format("Turtle", ".ttl", "text/turtle; charset=utf-8"),
    "neo4j": Format("Neo4j import files", ".zip", "application/zip", binary=True),
    "ftm": Format("FollowTheMoney", ".ftm.json", "application/x-ndjson"),
}
_OTHER_NAMES = {"ttl": "turtle", "rdf": "turtle", "followthemoney": "ftm", "ndjson": "jsonl"}
_MISLEADING = ".xlsx .xls .ods .tsv .gz .bz2 .xz .zst .xml .rdf .nt .gexf .gml .html .pdf .docx"
"""Endings by which JSON Lines would be opened as something else."""


def format_named(name: str) -> str:
    """A key of `FORMATS`."""
    key = _OTHER_NAMES.get(name.lower(), name.lower())
    if key not in FORMATS:
        raise FactwellError(f"There is no export format {name!r}. Choose from {', '.join(FORMATS)}.")
    return key


def format_of(path: str | Path) -> str:
    """The one that a file's name suggests, or else JSON Lines."""
    name = Path(path).name.lower()
    if (suffix := Path(name).suffix) in _MISLEADING.split():
        endings = ", ".join(each.suffix for each in FORMATS.values())
        raise FactwellError(f"There is no export as {suffix}. Use a name that ends in one of {endings}.")
    return next((key for key, each in FORMATS.items() if name.endswith(each.suffix)), "jsonl")


def write_facts(facts: Iterable[Fact], schema: Schema, format: str, stream: BinaryIO) -> None:
    import_module(f"{__package__}.{format_named(format)}").write(facts, schema, stream)
