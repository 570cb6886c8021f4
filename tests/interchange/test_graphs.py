import bz2
import gzip
import json

import pytest

from factwell.errors import InputError
from factwell.interchange.graphs import Name, Triple, is_graph, local_name, read_graph

TURTLE = """\
@prefix r: <http://dbpedia.org/resource/> .
@prefix o: <http://dbpedia.org/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
r:Ada_Vole rdfs:label "Ada Volé"@en, "Ада"@ru ;
    o:birthYear "1968-01-01T00:00:00+02:00"^^<http://www.w3.org/2001/XMLSchema#gYear> .
r:A._Vole o:wikiPageRedirects r:Ada_Vole .
<http://www.wikidata.org/entity/Q1> <http://www.wikidata.org/prop/direct/P26> <http://www.wikidata.org/entity/Q2> .
<https://en.wikipedia.org/wiki/Tom_R%C3%A9ed> <http://schema.org/about> <http://www.wikidata.org/entity/Q2> .
"""
ADA = "http://dbpedia.org/resource/Ada_Vole"


def claim(kind, value, rank="normal"):
    return {"rank": rank, "mainsnak": {"datavalue": {"type": kind, "value": value}}}


ENTITY = {
    "id": "Q1",
    "labels": {"en": {"value": "Ada Vole"}, "fr": {"value": "Adèle"}},
    "aliases": {"en": [{"value": "A. Vole"}]},
    "sitelinks": {"enwiki": {"title": "Ada Vole (engineer)"}},
    "claims": {
        "P26": [
            claim("wikibase-entityid", {"entity-type": "item", "numeric-id": 2}),
            claim("wikibase-entityid", {"id": "Q3"}, "deprecated"),
            {"mainsnak": {"snaktype": "somevalue"}},
        ],
        "P569": [claim("time", {"time": "+00000001968-03-01T00:00:00Z", "precision": 10})],
        "P1971": [claim("quantity", {"amount": "+2"})],
    },
}
EMPTY = {"id": "Q2", "labels": [], "claims": []}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ttl", TURTLE.encode()),
        ("a.TTL.bz2", bz2.compress(TURTLE.encode())),
        ("a.nt", TURTLE.replace("\n", "\r\n").encode("utf-16")),
    ],
    ids=["plain", "bzip2", "utf-16"],
)
def test_rdf(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert list(read_graph(tmp_path / name)) == [
        Name(ADA, "Ada Volé", "label"),
        Triple(ADA, "http://dbpedia.org/ontology/birthYear", "1968", True),
        Name(ADA, "A. Vole", "redirect"),
        Triple("Q1", "P26", "Q2"),
        Name("Q2", "Tom Réed", "sitelink"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"[\n{json.dumps(ENTITY)},\n{json.dumps(EMPTY)}\n]\n",
        f"{json.dumps(ENTITY)}\n{json.dumps(EMPTY)}\n",
        json.dumps([ENTITY, EMPTY]),
        json.dumps(ENTITY, indent=2),
        json.dumps({"entities": {"Q1": ENTITY, "Q2": EMPTY}}),
    ],
    ids=["dump", "lines", "array", "indented", "api"],
)
def test_wikidata(tmp_path, text):
    (path := tmp_path / "dump.json.gz").write_bytes(gzip.compress(text.encode()))
    assert is_graph(path)
    assert list(read_graph(path)) == [
        Name("Q1", "Ada Vole", "label"),
        Name("Q1", "A. Vole", "alias"),
        Name("Q1", "Ada Vole (engineer)", "sitelink"),
        Triple("Q1", "P26", "Q2"),
        Triple("Q1", "P569", "1968-03", True),
        Triple("Q1", "P1971", "2", True),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.nt", "<a:a> <a:b> <a:c> .\n<a:a> oops .\n", "line 2: not valid RDF"),
        ("a.json", f'[\n{json.dumps(EMPTY)},\n{{"id": "Q', "line 3: .*cut short"),
        ("a.json", '{"id": "Q1", "claims": {"P1": [3]}}', "line 1: .*layout"),
        ("a.jsonl", '{"subject": "Ada"}', "line 1: expected a Wikidata entity"),
        ("a.xls", "", "must end in"),
    ],
)
def test_faults_name_the_line(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        list(read_graph(tmp_path / name))


def test_local_name():
    assert local_name("http://dbpedia.org/resource/AC/DC_%28band%29") == "AC/DC (band)"
    assert local_name("http://example.org/terms#recordLabel") == "recordLabel"
    assert local_name("Q42") is None
