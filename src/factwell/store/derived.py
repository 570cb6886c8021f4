"""Bring the derived tables in line with a new derivation, writing only the rows that differ."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import msgspec

from factwell.facts import Entity, Fact, Value
from factwell.records import Reading
from factwell.schema.names import fold
from factwell.store.database import Database

Row = tuple[Any, ...]
_SUBJECTS_A_PART = 2_000
_ENTITY_COLUMNS = "id name type aliases documents"
_FACT_COLUMNS = "id subject relation object value precision confidence status relevance reasons evidence"


@dataclass(frozen=True, slots=True)
class Derivation:
    """All the entities, and as much of the rest as may differ from what is stored."""

    revision: int
    basis: int
    """The revision of the stored facts with which it was compared."""
    entities: Mapping[str, Entity]
    entity_ids: Mapping[str, Sequence[str]]
    """For each reading, those of its referents."""
    readings: Mapping[str, Reading]
    stamps: Mapping[str, bytes | None]
    """Those that changed; None where the reading is gone."""
    subjects: Collection[str]
    facts: Sequence[Fact]
    """All of those subjects'."""
    drafts: Sequence[Fact] = ()


def write_derived(
    database: Database, new: Derivation, finish: Callable[[sqlite3.Connection], object] = lambda connection: None
) -> int:
    """Store a derivation, unless another has been stored since its basis. Give the revision that is stored now.

    `finish` runs last, in the same transaction.
    """
    stamps = [(fingerprint, stamp) for fingerprint, stamp in new.stamps.items() if stamp is not None]
    referents = [
        (key, number, referent.mentions[0].start, entity, referent.mentions[0].end)
        for key, _ in stamps
        for number, (referent, entity) in enumerate(zip(new.readings[key].referents, new.entity_ids[key], strict=True))
    ]
    entity_rows = {e.id: (e.id, e.name, e.type, _json(e.aliases), e.documents) for e in new.entities.values()}
    stored = database.rows(f"SELECT {', '.join(_ENTITY_COLUMNS.split())} FROM entities")
    changed = {row[0] for row in set(entity_rows.values()).symmetric_difference(stored)}.union(new.subjects)
    entities = [new.entities[entity] for entity in sorted(changed) if entity in new.entities]
    draft_rows = _draft_rows(new.drafts, new.facts)
    with database.transaction() as connection:
        if (derived := connection.execute("SELECT derived FROM state").fetchone()[0]) != new.basis:
            return int(derived)
        connection.execute("UPDATE state SET derived = ?", [new.revision])
        gone = connection.execute("DELETE FROM readings WHERE fingerprint NOT IN (SELECT fingerprint FROM documents)")
        connection.execute("DELETE FROM adopted WHERE fingerprint NOT IN (SELECT fingerprint FROM documents)")
        restamped = "fingerprint", new.stamps
        _sync(connection, "stamps", "fingerprint stamp", 1, stamps, restamped)
        former, _ = _sync(connection, "referents", "fingerprint number start entity end", 2, referents, restamped)
        _redirect(connection, [row for row in former if row[3] not in new.entities], referents, new.readings)
        _sync_facts(connection, new.subjects, new.facts)
        _sync(connection, "drafts", _FACT_COLUMNS, 1, draft_rows, ("subject", new.subjects))
        with _renaming(connection, entities, changed):
            _sync(connection, "entities", _ENTITY_COLUMNS, 1, (entity_rows[e.id] for e in entities), ("id", changed))
        if gone.rowcount:  # The index keeps deleted names until it is merged, and a removal may have been stopped.
            connection.execute("INSERT INTO name_search (name_search) VALUES ('optimize')")
        finish(connection)
    return new.revision


def write_subjects(
    connection: sqlite3.Connection, subjects: Collection[str], drafts: Sequence[Fact], facts: Sequence[Fact]
) -> None:
    """Replace the facts of a few subjects. Those of any other subject that are given are left out."""
    drafts, facts = ([fact for fact in given if fact.subject.id in subjects] for given in (drafts, facts))
    _sync(connection, "facts", _FACT_COLUMNS, 1, map(_fact_row, facts), ("subject", subjects))
    _sync(connection, "drafts", _FACT_COLUMNS, 1, _draft_rows(drafts, facts), ("subject", subjects))
    entities = {fact.subject.id: fact.subject for fact in drafts}
    with _renaming(connection, entities.values(), entities):
        pass


def _sync_facts(connection: sqlite3.Connection, subjects: Collection[str], facts: Iterable[Fact]) -> None:
    """A part at a time, because their rows take more memory than all else."""
    by_subject, ordered = defaultdict(list), sorted(subjects)
    for fact in facts:
        by_subject[fact.subject.id].append(fact)
    for start in range(0, len(ordered), _SUBJECTS_A_PART):
        part = ordered[start : start + _SUBJECTS_A_PART]
        rows = (_fact_row(fact) for subject in part for fact in by_subject.pop(subject, ()))
        _sync(connection, "facts", _FACT_COLUMNS, 1, rows, ("subject", part))


@contextmanager
def _renaming(connection: sqlite3.Connection, entities: Iterable[Entity], ids: Collection[str]) -> Iterator[None]:
    """Store the names under these ids: the entities' own, and the aliases among their stored facts.

    The search index goes by entities' numbers, so change entities inside the block.
    """
    aliases = connection.execute(
        """SELECT value, subject FROM facts
           WHERE subject IN (SELECT value FROM json_each(?)) AND relation = 'alias' AND +status = 'accepted'""",
        [json.dumps(list(ids))],
    )
    own = ((name, entity.id) for entity in entities for name in (entity.name, *entity.aliases))
    names = sorted({(fold(name), entity) for name, entity in chain(own, aliases)})
    renamed = {row[1] for rows in _sync(connection, "names", "key entity", 2, names, ("entity", ids)) for row in rows}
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
    within: tuple[str, Collection[str]],
) -> tuple[list[Row], list[Row]]:
    """Make these the rows in which a column has one of some values.

    Give those that were changed or deleted as they were, and those written.
    """
    columns = column_names.split()
    wanted = {row[:key_size]: row for row in rows}
    former, gone = [], []
    sql = f"SELECT {', '.join(columns)} FROM {table} WHERE {within[0]} IN (SELECT value FROM json_each(?))"
    for row in connection.execute(sql, [json.dumps(list(within[1]))]):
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
    connection: sqlite3.Connection, orphans: Sequence[Row], referents: Sequence[Row], readings: Mapping[str, Reading]
) -> None:
    """Point each retired id at the entity that took most of its mentions."""
    for retired, heir, fingerprints in _heirs(orphans, referents):
        connection.execute("UPDATE redirects SET entity = ? WHERE entity = ?", [heir, retired])
        # The id spells a name, which must not outlast the documents that give it.
        name, kind = connection.execute("SELECT name, type FROM entities WHERE id = ?", [retired]).fetchone()
        for fingerprint in fingerprints:
            written = (fold(each) for referent in readings[fingerprint].referents for each in referent.names)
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
