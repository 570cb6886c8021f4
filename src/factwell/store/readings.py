"""Stored readings, one for each distinct text. Each has its fingerprint as its document id."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from sys import intern
from typing import Any, TypeVar

import msgspec

from factwell.records import Claim, Reading, Wording
from factwell.store.database import Database, touch

Part = TypeVar("Part")

# Fields are stored by name, so a reading from before a field was added opens with that field's default.
_DECODER = msgspec.json.Decoder(Reading)


class Readings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[Reading]:
        sql = "SELECT data FROM readings WHERE fingerprint IN (SELECT fingerprint FROM documents) ORDER BY fingerprint"
        with self._database.unpacking():
            yield from (_decode(data) for (data,) in self._database.rows(sql))

    def get(self, fingerprint: str) -> Reading | None:
        row = self._database.row("SELECT data FROM readings WHERE fingerprint = ?", [fingerprint])
        with self._database.unpacking():
            return _decode(row[0]) if row else None

    def wanted(self, pipeline: str) -> dict[str, int]:
        """The fingerprint and length of each text that this pipeline hasn't read."""
        sql = """
            SELECT fingerprint, characters FROM documents
            WHERE fingerprint NOT IN (SELECT fingerprint FROM readings WHERE pipeline = ?) ORDER BY rowid
        """
        return dict(self._database.rows(sql, [pipeline]))

    def put(self, readings: Iterable[Reading], pipeline: str) -> None:
        rows = [(reading.fingerprint, pipeline, _encode(reading)) for reading in readings]
        with self._database.transaction() as connection:
            # A document may have been removed while it was being read.
            connection.executemany(
                "INSERT OR REPLACE INTO readings SELECT ?1, ?2, ?3 FROM documents WHERE fingerprint = ?1 LIMIT 1", rows
            )
            touch(connection)


def _encode(reading: Reading) -> bytes:
    return zlib.compress(msgspec.json.encode(replace(reading, document=reading.fingerprint)))


def _decode(data: bytes) -> Reading:
    """A whole corpus of these is held at once, so equal parts are made one object."""
    reading = _DECODER.decode(zlib.decompress(data))
    known: dict[Any, Any] = {}

    def shared(part: Part) -> Part:
        found: Part = known.setdefault(part, part)
        return found

    def wording(old: Wording) -> Wording:
        pattern, words = tuple(map(intern, old.pattern)), tuple(map(intern, old.words))
        return Wording(pattern, words, old.clauses, old.negated, old.hypothetical, old.qualifier)

    claims = tuple(
        Claim(
            intern(claim.source),
            intern(claim.relation),
            shared(claim.subject),
            shared(claim.object),
            shared(claim.sentence),
            shared(claim.quote),
            claim.score,
            shared(wording(claim.wording)),
        )
        for claim in reading.claims
    )
    return replace(reading, claims=claims)
