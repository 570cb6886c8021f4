"""Replace the derived tables with a new derivation, writing only the rows that differ."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import msgspec

from factwell.facts import Entity, Fact, Value
from factwell.records import Reading
from factwell.schema.names import fold
from factwell.store.database import Database

Row = tuple[Any, ...]
Scope = tuple[str, Collection[str]] | None
"""The rows in which a column has one of these values, or all rows."""
_FACTS_A_PART = 5_000
_FACT_COLUMNS = "id subject relation object value precision confidence status relevance reasons evidence"


def write_derived(
    database: Database,
    revision: int,
    readings: Sequence[Reading],
    entities: Mapping[str, Entity],
    entity_ids: Mapping[str, Sequence[str]],
    facts: Sequence[Fact],
    drafts: Sequence[Fact] = (),
    finish: Callable[[sqlite3.Connection], object] = lambda connection: None,
) -> None:
    """Store what was derived from the given revision, unless a later one has been stored meanwhile.

    `finish` runs last, in the same transaction.
    """
    referents = [
        (reading.fingerprint, number, referent.mentions[0].start, entity, referent.mentions[0].end)
        for reading in readings
        for number, (referent, entity) in enumerate(zip(reading.referents, entity_ids[reading.document], strict=True))
    ]
    entity_rows = [(e.id, e.name, e.type, _json(e.aliases), e.documents) for e in entities.values()]
    names = _names(entities.values(), facts)
    draft_rows = _draft_rows(drafts, facts)
    with database.transaction() as connection:
        if not connection.execute("UPDATE state SET derived = ?1 WHERE derived <= ?1", [revision]).rowcount:
            return
        gone = connection.execute("DELETE FROM readings WHERE fingerprint NOT IN (SELECT fingerprint FROM documents)")
        connection.execute("DELETE FROM adopted WHERE fingerprint NOT IN (SELECT fingerprint FROM documents)")
        former, _ = _sync(connection, "referents", "fingerprint number start entity end", 2, referents)
        _redirect(connection, [row for row in former if row[3] not in entities], referents, readings)
        with _renaming(connection, names):
            _sync(connection, "entities", "id name type aliases documents", 1, entity_rows)
        if gone.rowcount:  # The index keeps deleted names until it is merged, and a removal may have been stopped.
            connection.execute("INSERT INTO name_search (name_search) VALUES ('optimize')")
        _sync_facts(connection, facts)
        _sync(connection, "drafts", _FACT_COLUMNS, 1, draft_rows)
        finish(connection)


def write_subjects(
    connection: sqlite3.Connection, subjects: Collection[str], drafts: Sequence[Fact], facts: Sequence[Fact]
) -> None:
    """Replace the facts of a few subjects. Those of any other subject that are given are left out."""
    drafts, facts = ([fact for fact in given if fact.subject.id in subjects] for given in (drafts, facts))
    _sync(connection, "facts", _FACT_COLUMNS, 1, map(_fact_row, facts), ("subject", subjects))
    _sync(connection, "drafts", _FACT_COLUMNS, 1, _draft_rows(drafts, facts), ("subject", subjects))
    entities = {fact.subject.id: fact.subject for fact in drafts}
    with _renaming(connection, _names(entities.values(), facts), ("entity", entities)):
        pass


def _sync_facts(connection: sqlite3.Connection, facts: Sequence[Fact]) -> None:
    """A part at a time, because their rows take more memory than all else."""
    gone = {fact_id for (fact_id,) in connection.execute("SELECT id FROM facts")}.difference(fact.id for fact in facts)
    connection.executemany("DELETE FROM facts WHERE id = ?", zip(sorted(gone)))
    for start in range(0, len(facts), _FACTS_A_PART):
        part = facts[start : start + _FACTS_A_PART]
        _sync(connection, "facts", _FACT_COLUMNS, 1, map(_fact_row, part), ("id", [fact.id for fact in part]))


def _names(entities: Iterable[Entity], facts: Iterable[Fact]) -> list[Row]:
    names = {(fold(name), entity.id) for entity in entities for name in (entity.name, *entity.aliases)}
    names |= {(fold(str(fact.object)), fact.subject.id) for fact in facts if fact.relation == "alias" and fact.accepted}
    return sorted(names)


@contextmanager
def _renaming(connection: sqlite3.Connection, names: Iterable[Row], within: Scope = None) -> Iterator[None]:
    """Store names and their search index. The index goes by entities' numbers, so change entities inside the block."""
    renamed = {row[1] for rows in _sync(connection, "names", "key entity", 2, names, within) for row in rows}
    stale = [(entity,) for entity in sorted(renamed)]
    connection.executemany("DELETE FROM name_search WHERE rowid = (SELECT number FROM entities WHERE id = ?)", stale)
    yield
    connection.executemany(
        """INSERT INTO name_search (rowid, keys)
           SELECT number, (SELECT group_concat(key, ' ') FROM names WHERE entity = id) FROM entities WHERE id = ?""",
        stale,
    )


def _draft_rows(drafts: Iterable[Fact], facts: Iterable[Fact]) -> list[Row]:
    """Those that can't be had back from their fact."""
    final = {fact.id: fact if fact.relevance is None else replace(fact, relevance=None) for fact in facts}
    return [_fact_row(draft) for draft in drafts if (fact := final.get(draft.id)) is not draft and fact != draft]


def _json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=float).decode()


def _fact_row(fact: Fact) -> Row:
    end = fact.object
    filler = (None, end.value, end.precision) if isinstance(end, Value) else (end.id, None, None)
    scores = (fact.confidence, fact.status, fact.relevance, _json(fact.reasons))
    return fact.id, fact.subject.id, fact.relation, *filler, *scores, _json(fact.evidence)


def _sync(
    connection: sqlite3.Connection,
    table: str,
    column_names: str,
    key_size: int,
    rows: Iterable[Row],
    within: Scope = None,
) -> tuple[list[Row], list[Row]]:
    """Make a table hold these rows. Give those that were changed or deleted as they were, and those written."""
    columns = column_names.split()
    wanted = {row[:key_size]: row for row in rows}
    former, gone = [], []
    condition = f"WHERE {within[0]} IN (SELECT value FROM json_each(?))" if within else ""
    sql = f"SELECT {', '.join(columns)} FROM {table} {condition}"
    for row in connection.execute(sql, [json.dumps(list(within[1]))] if within else []):
        key = row[:key_size]
        if wanted.get(key) == row:
            del wanted[key]
            continue
        former.append(row)
        if key not in wanted:
            gone.append(key)
    keys, others = columns[:key_size], columns[key_size:]
    connection.executemany(f"DELETE FROM {table} WHERE {' AND '.join(f'{key} = ?' for key in keys)}", gone)
    update = "UPDATE SET " + ", ".join(f"{column} = excluded.{column}" for column in others) if others else "NOTHING"
    connection.executemany(
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
        f"ON CONFLICT ({', '.join(keys)}) DO {update}",
        wanted.values(),
    )
    return former, list(wanted.values())


def _redirect(
    connection: sqlite3.Connection, orphans: Sequence[Row], referents: Sequence[Row], readings: Sequence[Reading]
) -> None:
    """Point each retired id at the entity that took most of its mentions."""
    by_fingerprint = {reading.fingerprint: reading for reading in readings}
    for retired, heir, fingerprints in _heirs(orphans, referents):
        connection.execute("UPDATE redirects SET entity = ? WHERE entity = ?", [heir, retired])
        # The id spells a name, which must not outlast the documents that give it.
        name, kind = connection.execute("SELECT name, type FROM entities WHERE id = ?", [retired]).fetchone()
        for fingerprint in fingerprints:
            written = (fold(each) for referent in by_fingerprint[fingerprint].referents for each in referent.names)
            if kind == "COUNTRY" or fold(name) in written:
                connection.execute("INSERT OR REPLACE INTO redirects VALUES (?, ?, ?)", [retired, heir, fingerprint])
                break
    connection.execute(
        """DELETE FROM redirects WHERE id IN (SELECT entity FROM referents)
           OR entity NOT IN (SELECT entity FROM referents) OR fingerprint NOT IN (SELECT fingerprint FROM readings)"""
    )


def _heirs(orphans: Sequence[Row], referents: Sequence[Row]) -> Iterator[tuple[str, str, list[str]]]:
    affected = {row[0] for row in orphans}
    owners = {(fingerprint, start): entity for fingerprint, _, start, entity, _ in referents if fingerprint in affected}
    taken: defaultdict[str, Counter[str]] = defaultdict(Counter)
    witnesses = defaultdict(list)
    for fingerprint, _, start, retired, _ in orphans:
        if heir := owners.get((fingerprint, start)):
            taken[retired][heir] += 1
            witnesses[retired].append(fingerprint)
    return ((retired, heirs.most_common(1)[0][0], witnesses[retired]) for retired, heirs in taken.items())
