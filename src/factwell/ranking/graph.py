"""Several knowledge graphs as one undirected graph on disk, seen through one type-like relation."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from factwell.interchange.graphs import is_graph
from factwell.ranking.graph_files import GraphLoader, Triple
from factwell.ranking.graph_ids import add_id_graphs
from factwell.ranking.objects import concept_key

Nodes = NDArray[np.uint64]
Ints = NDArray[np.int64]

MEMORY_LIMIT = "2GB"
"""Past this, DuckDB works in the temporary folder."""
TYPE_PREDICATES = {
    "profession": ("occupation", "P106"),
    "nationality": ("country of citizenship", "citizenship", "P27"),
}
_CLASS_PREDICATES = r"(?i)(^|[/#:])(instance[ _]of|P31|type)$"
_PERSON_CLASSES = [
    "human",
    "person",
    "Q5",
    "/people/person",
    "http://dbpedia.org/ontology/Person",
    "http://xmlns.com/foaf/0.1/Person",
    "http://schema.org/Person",
]


@dataclass(frozen=True, slots=True)
class Memberships:
    """Who has which object, sorted by person."""

    person: Nodes
    object: Ints
    """An index into `Graph.objects`."""
    sources: Ints
    """How many of the graphs say so."""


@dataclass(frozen=True, slots=True)
class Links:
    """The edges of some people in either direction, but for those of the type relation."""

    person: Ints
    """An index into the people asked for."""
    predicate: Nodes
    neighbour: Nodes


class Graph:
    """Nodes with one name are one node, across all the files. Close it to delete its temporary files."""

    def __init__(
        self, relation: str, paths: Sequence[str | Path] = (), triples: Iterable[Triple] = (), also: Sequence[str] = ()
    ) -> None:
        """`also` names predicates that mean the relation, beside its own name and the usual ones."""
        self._folder = tempfile.TemporaryDirectory(prefix="factwell-graph-")
        config: dict[str, Any] = {
            "memory_limit": MEMORY_LIMIT,
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        self.db = duckdb.connect(Path(self._folder.name, "graph.duckdb"), config=config)
        try:
            self.db.execute("SET enable_progress_bar = false; PRAGMA disable_checkpoint_on_shutdown")
            self._loader = GraphLoader(self.db, [relation, *TYPE_PREDICATES.get(relation.lower(), ()), *also])
            files = sorted({Path(path).resolve(): Path(path) for path in paths}.values())
            by_id = [path for path in files if is_graph(path)]
            if by_id:
                add_id_graphs(self._loader, by_id)
            for path in files:
                if path not in by_id:
                    self._loader.add_file(path)
            self._loader.add_triples(triples)
            self.objects, self.object_names = self._index_objects()
        except BaseException:
            self.close()
            raise
        self.notes = self._loader.notes
        self._numbers = {key: number for number, key in enumerate(self.objects)}

    def close(self) -> None:
        self.db.close()
        self._folder.cleanup()

    def _index_objects(self) -> tuple[list[str], list[str]]:
        """Number the objects of the relation, joining those that are spellings of one."""
        found = self.db.execute(
            "SELECT o, min(o_name) FROM edges WHERE o_name IS NOT NULL GROUP BY o ORDER BY count(*) DESC, o"
        ).fetchall()
        keys = [concept_key(name) for _, name in found]
        names = {key: name for key, (_, name) in reversed(list(zip(keys, found, strict=True)))}
        numbers = {key: number for number, key in enumerate(sorted(names))}
        self._object_of_node = {node: numbers[key] for key, (node, _) in zip(keys, found, strict=True)}
        spellings = {
            "node": np.fromiter(self._object_of_node, dtype=np.uint64),
            "object": np.fromiter(self._object_of_node.values(), dtype=np.int64),
        }
        self.db.register("spellings", spellings)
        self.db.execute("""
            CREATE TABLE memberships AS
            SELECT s AS person, object, count(DISTINCT source) AS sources
            FROM edges JOIN spellings ON o = spellings.node WHERE o_name IS NOT NULL GROUP BY ALL""")
        self.db.execute(
            """CREATE TABLE people AS SELECT DISTINCT person FROM memberships UNION SELECT s FROM edges
               WHERE o IN (SELECT unnest($classes::UBIGINT[])) AND regexp_matches(p, $predicates)""",
            {"classes": self.nodes(_PERSON_CLASSES).tolist(), "predicates": _CLASS_PREDICATES},
        )
        return list(numbers), [names[key] for key in numbers]

    @cached_property
    def size(self) -> int:
        return self.db.execute("SELECT count(*) FROM edges").fetchall()[0][0]

    @cached_property
    def memberships(self) -> Memberships:
        found = self.db.execute("SELECT person, object, sources FROM memberships ORDER BY ALL").fetchnumpy()
        return Memberships(*(np.asarray(found[column]) for column in ("person", "object", "sources")))

    def nodes(self, names: Sequence[str]) -> Nodes:
        """The node of each name: the one so called, else the best that has it as a label, redirect or alias."""
        shared = "SELECT own FROM asked WHERE own IN (SELECT alias FROM aliases)"
        taken = f"SELECT s FROM edges WHERE s IN ({shared}) UNION SELECT o FROM edges WHERE o IN ({shared})"
        return self._resolve(names, f"alias NOT IN ({taken})")

    def object_numbers(self, names: Sequence[str]) -> Ints:
        """Each name's index in `objects`, or -1."""
        nodes = self._resolve(names, "node IN (SELECT node FROM spellings)").tolist()
        numbers = [
            self._numbers.get(concept_key(name), self._object_of_node.get(node, -1))
            for name, node in zip(names, nodes, strict=True)
        ]
        return np.array(numbers, dtype=np.int64)

    def _resolve(self, names: Sequence[str], usable: str) -> Nodes:
        self._loader.stage("texts", ("place", "name"), ((str(place), name) for place, name in enumerate(names)))
        found = self.db.execute(f"""
            WITH asked AS (SELECT place::BIGINT AS place, node(name) AS own FROM texts)
            SELECT coalesce(arg_min(node, (priority, -degree, node)), any_value(own)) AS node
            FROM asked LEFT JOIN (FROM aliases WHERE {usable}) ON own = alias
            GROUP BY place ORDER BY place""").fetchnumpy()
        return np.asarray(found["node"], dtype=np.uint64)

    def links(self, people: Nodes) -> Links:
        self._ask(people)
        found = self.db.execute("""
            SELECT place, digest(p) AS predicate, neighbour FROM (
                SELECT place, p, o AS neighbour FROM edges JOIN wanted ON s = person WHERE o_name IS NULL UNION
                SELECT place, p, s FROM edges JOIN wanted ON o = person WHERE o_name IS NULL
            ) ORDER BY ALL""").fetchnumpy()
        return Links(*(np.asarray(found[column]) for column in ("place", "predicate", "neighbour")))

    def activities(self, people: Nodes) -> list[list[str]]:
        """The predicates in which each person takes part."""
        self._ask(people)
        found = self.db.execute("""
            SELECT place, p FROM edges JOIN wanted ON s = person WHERE o_name IS NULL UNION
            SELECT place, p FROM edges JOIN wanted ON o = person WHERE o_name IS NULL ORDER BY ALL""")
        activities: list[list[str]] = [[] for _ in people]
        for place, predicate in found.fetchall():
            activities[place].append(predicate)
        return activities

    def _ask(self, people: Nodes) -> None:
        self.db.register("wanted", {"place": np.arange(len(people)), "person": np.ascontiguousarray(people)})
