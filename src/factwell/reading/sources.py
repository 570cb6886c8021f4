"""Sources of claims besides the neural reader."""

from typing import Protocol

from factwell.reading.learnt import LearntSource, Model, shipped_multir
from factwell.reading.reader import Analysis
from factwell.records import Claim
from factwell.schema import Schema


class Source(Protocol):
    """A pure function of one document."""

    @property
    def digest(self) -> str:
        """Changes whenever its claims might."""

    @property
    def schema(self) -> Schema: ...

    def claims(self, analysis: Analysis) -> list[Claim]: ...


def shipped_sources() -> list[Source]:
    return [shipped_multir()]


def load_source(model: bytes) -> Source:
    """The source in a file that `factwell learn` wrote."""
    return LearntSource(Model.from_bytes(model))
