"""Facts in the formats of other tools: one module a format, each with `write(facts, schema, stream)`."""

from collections.abc import Iterable
from importlib import import_module
from typing import BinaryIO

from factwell.errors import FactwellError
from factwell.facts import Fact
from factwell.schema import Schema

FORMATS = ("jsonl",)


def write_facts(facts: Iterable[Fact], schema: Schema, format: str, stream: BinaryIO) -> None:
    if format.lower() not in FORMATS:
        raise FactwellError(f"There is no export format {format!r}. Choose from {', '.join(FORMATS)}.")
    import_module(f"{__package__}.{format.lower()}").write(facts, schema, stream)
