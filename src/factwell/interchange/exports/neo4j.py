"""A zip of the two files that `neo4j-admin database import` takes, with the command that loads them."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from factwell.facts import Fact
from factwell.interchange.exports.flat import EDGE_FIELDS, Node, ends_of, row_of
from factwell.schema import Schema

COMMAND = (
    "neo4j-admin database import full --nodes=nodes.csv --relationships=relationships.csv --multiline-fields=true neo4j"
)
_TYPES = {str: "", int: ":int", float: ":double"}
_LABELS = {
    "PER": "Entity;Person",
    "ORG": "Entity;Organization",
    "CITY": "Entity;Place;City",
    "STATE": "Entity;Place;State",
    "COUNTRY": "Entity;Place;Country",
    "LOC": "Entity;Place",
    "VALUE": "Value",
}


def write(facts: Iterable[Fact], schema: Schema, stream: BinaryIO) -> None:
    nodes: dict[str, Node] = {}

    def relationships() -> Iterator[Sequence[object]]:
        yield ":START_ID", ":END_ID", ":TYPE", "id", *(name + _TYPES[cell] for name, cell in EDGE_FIELDS.items())
        for fact in facts:
            ends, row = ends_of(fact), row_of(fact)
            nodes.update((end.id, end) for end in ends)
            yield *(end.id for end in ends), fact.relation.upper(), fact.id, *(getattr(row, f) for f in EDGE_FIELDS)

    def node_rows() -> Iterator[Sequence[object]]:
        yield "id:ID", ":LABEL", "name", "aliases:string[]", "documents:int"
        for node in nodes.values():
            # A semicolon parts the items of an array, and can't be escaped.
            aliases = ";".join(alias.replace(";", ",") for alias in node.aliases)
            yield node.id, _LABELS[node.type], node.name, aliases, node.documents

    with zipfile.ZipFile(stream, "w") as archive:
        for name, rows in (("relationships.csv", relationships()), ("nodes.csv", node_rows())):
            with io.TextIOWrapper(archive.open(_member(name), "w", force_zip64=True), "utf-8", newline="") as text:
                csv.writer(text).writerows(rows)
        archive.writestr(_member("README.txt"), f"Stop Neo4j, then load these into an empty database:\n\n{COMMAND}\n")


def _member(name: str) -> zipfile.ZipInfo:
    """With no time of writing, so that the same facts give the same bytes."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member
