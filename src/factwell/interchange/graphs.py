"""Stream a reference graph from N-Triples, Turtle or Wikidata JSON, compressed or not."""

from collections.abc import Iterator
from pathlib import Path

from factwell.errors import InputError
from factwell.interchange import rdf, wikidata
from factwell.interchange.statements import Name, Triple, local_name
from factwell.tables import plain_suffix

__all__ = ["Name", "Triple", "is_graph", "local_name", "read_graph"]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def is_graph(path: str | Path) -> bool:
    """Whether `read_graph` reads it, rather than its being a table or another kind of JSON."""
    suffix = plain_suffix(path)
    return suffix in rdf.SUFFIXES or (suffix in JSON_SUFFIXES and wikidata.is_dump(path))


def read_graph(path: str | Path) -> Iterator[Triple | Name]:
    """Statements in the file's order. Text in other languages than English is left out."""
    suffix = plain_suffix(path)
    if suffix in rdf.SUFFIXES:
        return rdf.read(path)
    if suffix in JSON_SUFFIXES:
        return wikidata.read(path)
    raise InputError(path, f"a graph's name must end in one of {', '.join((*rdf.SUFFIXES, *JSON_SUFFIXES))}")
