"""Graph files into one DuckDB table, `edges`, whose nodes are 64-bit hashes of their names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import duckdb
import numpy as np

from factwell.tables import Row, plain_suffix, read_table

Triple = tuple[str, str, str]

_COLUMNS = ("subject", "predicate", "object")
_HEADERS = {
    "subject": ["head", "source", "s"],
    "predicate": ["relation", "property", "p"],
    "object": ["tail", "target", "value", "o"],
}
_BATCH_ROWS = 100_000
_QUICK_READ_BYTES = 50_000
"""Smaller files gain nothing from DuckDB's reader."""

SETUP = r"""
    CREATE MACRO tidy(name) AS
        CASE WHEN regexp_matches(name, '^ | $|  |[^ -~]')
        THEN trim(regexp_replace(
            nfc_normalize(replace(replace(name, 'ς', 'σ'), 'i' || chr(775), 'i')), '[\s\pZ]+', ' ', 'g'
        )) ELSE name END;
    CREATE MACRO name_key(name) AS tidy(replace(replace(lower(name), '_', ' '), '"', ''));
    -- One pass of this quick hash may mix similar names too little, so there is a second, out of step with it.
    CREATE MACRO digest(text) AS hash(text, '###' || text);
    CREATE MACRO node(name) AS digest(name_key(name));
    CREATE TABLE edges (source USMALLINT, s UBIGINT, p VARCHAR, o UBIGINT, o_name VARCHAR);
    CREATE TABLE aliases (alias UBIGINT, node UBIGINT, priority UTINYINT, degree BIGINT);
"""


class GraphLoader:
    """An object's name is kept only on edges of the type relation, which `type_predicates` name."""

    def __init__(self, db: duckdb.DuckDBPyConnection, type_predicates: Sequence[str]) -> None:
        self.db = db
        self.sources = 0
        self.notes: list[str] = []
        words = "|".join("[ _]?".join(map(re.escape, name.replace("_", " ").split())) for name in type_predicates)
        self.type_pattern = f"(?i)(^|[/#:])({words})$"
        db.execute(SETUP)

    def add_file(self, path: str | Path) -> None:
        if not self._add_regular_table(path):
            self.add_triples((row["subject"], row["predicate"], row["object"]) for row in _rows(path))
        self.drop_incomplete(str(path))

    def drop_incomplete(self, origin: str) -> None:
        if dropped := self.db.execute("DELETE FROM edges WHERE p IS NULL").fetchall()[0][0]:
            self.notes.append(f"{origin}: left out {dropped:,} triples with an empty subject, predicate or object.")

    def add_triples(self, triples: Iterable[Triple]) -> None:
        self.stage("staged", ("s", "p", "o"), triples)
        self.insert("SELECT * FROM staged")
        self.db.execute("DROP TABLE staged")

    def stage(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Copy rows of text into a new table, a batch at a time."""
        self.db.execute(f"CREATE OR REPLACE TABLE {table} ({', '.join(f'{name} VARCHAR' for name in columns)})")
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH_ROWS)):
            try:
                self._append(table, columns, batch)
            except duckdb.InvalidInputException:  # JSON and command lines can hold half of a surrogate pair.
                self._append(table, columns, [[c.encode(errors="replace").decode() for c in row] for row in batch])

    def _append(self, table: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        cells = np.array(rows, dtype=object)
        self.db.register("batch", {name: cells[:, i].copy() for i, name in enumerate(columns)})
        self.db.execute(f"INSERT INTO {table} SELECT * FROM batch")
        self.db.unregister("batch")

    def insert(self, query: str, **parameters: object) -> None:
        """Add the rows `s, p, o` of a query, as one more source."""
        self.db.execute(
            f"""INSERT INTO edges
                SELECT $source, node(s), if(s <> '' AND p <> '' AND o <> '', nfc_normalize(p), NULL), node(o),
                    if(typing, o, NULL)
                FROM (SELECT s, p, o, regexp_matches(p, $types) AS typing FROM ({query}))
                WHERE concat(s, p, o) <> ''""",
            {"source": self.sources, "types": self.type_pattern, **parameters},
        )
        self.sources += 1

    def _add_regular_table(self, path: str | Path) -> bool:
        """Let DuckDB read a large UTF-8 file of exactly three columns. Any other is left to `read_table`."""
        file = Path(path)
        if not file.is_file() or file.stat().st_size < _QUICK_READ_BYTES or set("*?[") & set(str(file.resolve())):
            return False
        first = next(_rows(path), None)
        if first is None:
            return False
        separator, quote = (",", '"') if plain_suffix(path) == ".csv" else ("\t", "")
        cells = ", ".join(f"coalesce(trim({name}), '') AS {name}" for name in "spo")
        query = f"""SELECT {cells} FROM read_csv($path, delim = $separator, quote = $quote, escape = $quote,
            skip = $skip, header = false, auto_detect = false, hive_partitioning = false,
            columns = {{s: 'VARCHAR', p: 'VARCHAR', o: 'VARCHAR'}})"""
        parameters = {"path": str(file.resolve()), "separator": separator, "quote": quote, "skip": first.line - 1}
        try:
            if self.db.execute(f"{query} LIMIT 1", parameters).fetchone() != tuple(first[name] for name in _COLUMNS):
                return False
            self.insert(query, **parameters)
        except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException):
            return False
        return True


def _rows(path: str | Path) -> Iterator[Row]:
    return read_table(path, _COLUMNS, synonyms=_HEADERS, headerless=True)
