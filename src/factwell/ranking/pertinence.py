"""RelSifter's measures of how well an activity (a predicate) marks the people who have an object."""

from dataclasses import dataclass

import numpy as np

from factwell.ranking.graph import Graph

_COUNTS = """
    CREATE OR REPLACE TABLE activity AS
    SELECT person, p, count(*) AS edges FROM (
        SELECT s AS person, p, o AS other FROM edges WHERE o_name IS NULL AND s IN (FROM people) UNION
        SELECT o, p, s FROM edges WHERE o_name IS NULL AND o IN (FROM people)
    ) GROUP BY ALL
"""
_BY_OBJECT = """
    SELECT object, number, count(*) AS people, sum(activity.edges)::DOUBLE AS edges
    FROM activity JOIN memberships USING (person) JOIN predicates USING (p) GROUP BY ALL ORDER BY ALL
"""


@dataclass(frozen=True, slots=True)
class Activity:
    predicate: str
    people: int
    """How many people with the object take part in it."""
    popularity: float
    focus: float
    combined: float


class Pertinence:
    """Popularity, focus and their product, for every object and each predicate that its people have.

    An edge that is stated twice, or once in each direction, counts once.
    """

    def __init__(self, graph: Graph) -> None:
        db = graph.db
        db.execute(_COUNTS)
        db.execute("""
            CREATE OR REPLACE TABLE predicates AS
            SELECT p, row_number() OVER (ORDER BY p) - 1 AS number, count(*) AS people, sum(edges)::DOUBLE AS edges
            FROM activity GROUP BY p""")
        everyone = db.execute("SELECT p, people, edges FROM predicates ORDER BY number").fetchnumpy()
        members = db.execute(_BY_OBJECT).fetchnumpy()
        population = db.execute("SELECT count(*) FROM people").fetchall()[0][0]
        db.execute("DROP TABLE activity")

        rows, columns = np.asarray(members["object"]), np.asarray(members["number"])
        self._predicates: list[str] = everyone["p"].tolist()
        self._columns, self._people = columns, np.asarray(members["people"])
        self._starts = np.searchsorted(rows, np.arange(len(graph.objects) + 1))
        self._popularity = np.log1p(self._people) * np.log(population / np.asarray(everyone["people"])[columns])
        elsewhere = 1 + np.asarray(everyone["edges"])[columns] - members["edges"]
        self._focus = np.log1p(members["edges"]) * np.log(np.bincount(rows, elsewhere)[rows] / elsewhere)

    def top(self, number: int, k: int, by: str = "combined") -> list[Activity]:
        """The `k` most pertinent activities of the object with this index in `Graph.objects`; none for -1."""
        if number < 0:
            return []
        part = slice(self._starts[number], self._starts[number + 1])
        popularity, focus = self._popularity[part], self._focus[part]
        values = {"popularity": popularity, "focus": focus, "combined": popularity * focus}
        return [
            Activity(
                self._predicates[self._columns[part][i]],
                int(self._people[part][i]),
                *(float(value[i]) for value in values.values()),
            )
            for i in np.argsort(-values[by], kind="stable")[:k]
        ]
