"""Reading as a build does it: the neural reader, the other sources, then the wording of every claim."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from factwell.reading.reader import Reader
from factwell.reading.sources import load_source, shipped_sources
from factwell.reading.wording import describe
from factwell.records import Document, Reading

RULES_VERSION = 2
"""Raise this with any change of code that changes readings, so that builds redo the stored ones."""


class Pipeline:
    def __init__(self, models: Sequence[bytes] = (), reader: Reader | None = None) -> None:
        self.reader = reader or Reader()
        self.sources = sorted([*shipped_sources(), *map(load_source, models)], key=lambda source: source.digest)

    @property
    def digest(self) -> str:
        parts = [str(RULES_VERSION), self.reader.network.digest, *(source.digest for source in self.sources)]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]

    def read(self, document: Document) -> Reading:
        analysis = self.reader.analyse(document)
        others = (claim for source in self.sources for claim in source.claims(analysis))
        return replace(analysis.reading, claims=tuple(describe([*analysis.reading.claims, *others])))
