"""Graphs whose nodes are ids (RDF, Wikidata JSON): staged together, since one file may name another's nodes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from factwell.interchange.graphs import Name, local_name, read_graph
from factwell.ranking.graph_files import GraphLoader

_LITERAL_CHARACTERS = 200
_PRIORITY = "list_position(['sitelink', 'label', 'local', 'redirect', 'alias'], kind)"

# A name goes to the node with the best claim to it, then the best connected. Its namesakes are "Name (id)".
_TITLES = f"""
    CREATE TABLE names AS
        SELECT s AS id, o AS name, {_PRIORITY} AS priority FROM statements WHERE {_PRIORITY} IS NOT NULL UNION ALL
        SELECT id, name, {_PRIORITY} FROM local_names;
    CREATE TABLE best AS
        SELECT id, degree, coalesce(arg_min(name, (priority, name)), id) AS name, min(priority) AS priority
        FROM ids LEFT JOIN (FROM names WHERE priority <= 3) USING (id) GROUP BY id, degree;
    CREATE TABLE titles AS
        SELECT id, degree, if(
            row_number() OVER (PARTITION BY name_key(name) ORDER BY priority, degree DESC, id) = 1,
            name, concat(name, ' (', id, ')')
        ) AS title FROM best;
    CREATE TABLE redirects AS
        SELECT name, min(title) AS target FROM names JOIN titles USING (id) WHERE priority = 4 GROUP BY name;
    UPDATE titles SET title = target FROM redirects WHERE title = name;
    INSERT INTO aliases
        SELECT node(name), node(title), priority, degree FROM names JOIN titles USING (id) UNION ALL
        SELECT node(id), node(title), 0, degree FROM titles;
"""
_EDGES = """
    SELECT subjects.title AS s,
        if(regexp_matches(p, $types) AND NOT regexp_matches(coalesce(label, p), $types), p, coalesce(label, p)) AS p,
        coalesce(objects.title, if(regexp_matches(p, $types) OR regexp_matches(label, $types), o, '=' || o)) AS o
    FROM statements
    JOIN titles subjects ON s = subjects.id
    LEFT JOIN (SELECT id AS p, name AS label FROM best) USING (p)
    LEFT JOIN titles objects ON objects.id = if(kind = 'link', o, NULL)
    WHERE file = $file AND kind IN ('link', 'literal')
"""


def add_id_graphs(loader: GraphLoader, paths: Sequence[Path]) -> None:
    """Name each node by its sitelink, else its label, else the end of its IRI, so that graphs meet by name."""
    db = loader.db
    loader.stage("statements", ("file", "kind", "s", "p", "o"), _statements(paths))
    db.execute("""
        CREATE TABLE ids AS SELECT id, sum(edge)::BIGINT AS degree FROM (
            SELECT s AS id, (p <> '')::INT AS edge FROM statements UNION ALL
            SELECT o, 1 FROM statements WHERE kind = 'link' UNION ALL
            SELECT DISTINCT p, 0 FROM statements WHERE p <> ''
        ) GROUP BY id""")
    loader.stage("local_names", ("id", "name", "kind"), _local_names(loader))
    db.execute(_TITLES)
    for number in range(len(paths)):
        loader.insert(_EDGES, file=str(number))
        loader.drop_incomplete(str(paths[number]))
    for table in ("statements", "ids", "local_names", "names", "best", "titles", "redirects"):
        db.execute(f"DROP TABLE {table}")


def _statements(paths: Sequence[Path]) -> Iterator[tuple[str, ...]]:
    for number, path in enumerate(paths):
        for item in read_graph(path):
            if isinstance(item, Name):
                yield str(number), item.kind, item.id, "", item.text
            elif item.is_literal:
                yield str(number), "literal", item.subject, item.predicate, item.object[:_LITERAL_CHARACTERS]
            else:
                yield str(number), "link", item.subject, item.predicate, item.object


def _local_names(loader: GraphLoader) -> Iterator[tuple[str, str, str]]:
    with loader.db.cursor() as cursor:
        cursor.execute("SELECT id FROM ids")
        while rows := cursor.fetchmany(100_000):
            for (identifier,) in rows:
                if name := local_name(identifier):
                    is_page_title = "dbpedia.org/resource/" in identifier or "wikipedia.org/wiki/" in identifier
                    yield identifier, name, "sitelink" if is_page_title else "local"
