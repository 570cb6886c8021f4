import gzip
import json
import math
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell.errors import InputError, NotFoundError
from factwell.ranking.evidence import RankingEvidence
from factwell.ranking.names import name_key

TRIPLES = """Ada\tprofession\tActor
Bo\tprofession\tActor-GB
Cy\tprofession\tPoet
Di\tinstance of\thuman
Film 1\tstarring\tAda
Film 2\tstarring\tAda
Film 2\tstarring\tAda
Film 2\tstarring\tBo
Ada\tborn in\tLyon
Cy\tborn in\tLyon
Di\tborn in\tOslo
Cy\twrote\tOde
"""
DBPEDIA = """@prefix r: <http://dbpedia.org/resource/> . @prefix o: <http://dbpedia.org/ontology/> .
r:Zoë_Vole o:occupation r:Actor ; o:birthDate "1968-03-02" ; a o:Person .
r:Film o:starring r:Z._Vole .
r:Z._Vole o:wikiPageRedirects r:Zoë_Vole .
"""


def write(folder: Path, name: str, text: str) -> Path:
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def activities(paths, *names, **options):
    with RankingEvidence("profession", paths, **options) as evidence:
        return evidence.graph.activities(evidence.graph.nodes(names))


def item(identifier, label, claims=(), aliases=(), sitelink=None):
    def statement(predicate, target):
        value = {"type": "wikibase-entityid", "value": {"entity-type": "item", "id": target}}
        return {"rank": "normal", "mainsnak": {"snaktype": "value", "property": predicate, "datavalue": value}}

    return {
        "type": "item" if identifier[0] == "Q" else "property",
        "id": identifier,
        "labels": {"en": {"language": "en", "value": label}},
        "aliases": {"en": [{"language": "en", "value": alias} for alias in aliases]},
        "sitelinks": {"enwiki": {"site": "enwiki", "title": sitelink}} if sitelink else {},
        "claims": {predicate: [statement(predicate, target)] for predicate, target in claims},
    }


def test_pertinence_follows_the_papers_formulas(tmp_path):
    with RankingEvidence("profession", [write(tmp_path, "graph.tsv", TRIPLES)]) as evidence:
        starring, born = evidence.activities("actress")
        with pytest.raises(NotFoundError, match="Did you mean 'Poet'"):
            evidence.activities("Poett")
    # Four people. Two star, in three distinct edges, and no one else does; two of three births are not actors'.
    assert (starring.predicate, starring.people, born.predicate) == ("starring", 2, "born in")
    assert starring.popularity == pytest.approx(math.log(3) * math.log(4 / 2))
    assert starring.focus == pytest.approx(math.log(4) * math.log((1 + 3) / 1))
    assert born.combined == pytest.approx(math.log(2) * math.log(4 / 3) * math.log(2) * math.log(4 / 3))


def test_names_meet_across_redirects_case_underscores_and_unicode_forms(tmp_path):
    paths = [
        write(tmp_path, "a.ttl", DBPEDIA),
        write(tmp_path, "b.csv", "subject,predicate,object\nzoë vole,sang,Air\n"),
    ]
    names = ["Zoë Vole", "ZOË_VOLE", unicodedata.normalize("NFD", "Zoë  Vole"), "Z. Vole"]
    assert activities(paths, *names, "Nobody") == [["birthDate", "sang", "starring", "type"]] * 4 + [[]]


def test_wikidata_is_resolved_by_sitelink_label_and_alias_and_namesakes_stay_apart(tmp_path):
    items = [
        item("Q1", "Tom Reed", [("P106", "Q7"), ("P54", "Q9")], ["Tommy Reed"], "Tom Reed (goalkeeper)"),
        item("Q2", "Tom Reed", [("P106", "Q8"), ("P800", "Q9")], sitelink="Tom Reed"),
        item("Q3", "Tom Reed", [("P19", "Q9")]),
        item("Q7", "goalkeeper", sitelink="Goalkeeper (association football)"),
        item("Q8", "cartographer", aliases=["mapmaker"]),
        item("P54", "member of sports team"),
        item("P106", "occupation"),
    ]
    path = write(tmp_path, "dump.json", "[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")
    team = ["member of sports team"]
    assert activities([path], "Tom_Reed_(goalkeeper)", "Tommy Reed", "Tom Reed", "Q3") == [
        team,
        team,
        ["P800"],
        ["P19"],
    ]
    with RankingEvidence("profession", [path]) as evidence:
        assert [activity.predicate for activity in evidence.activities("Goalkeeper")] == team
        assert [activity.predicate for activity in evidence.activities("mapmaker")] == ["P800"]


def test_a_graphs_own_name_for_the_relation(tmp_path):
    path = write(tmp_path, "graph.tsv", TRIPLES.replace("profession", "works_as"))
    with RankingEvidence("profession", [path]) as evidence:
        assert "--predicate" in evidence.notes[0]
    assert activities([path], "Ada", predicates=["works as"]) == [["born in", "starring"]]


LARGE = "".join(f'"Zoë" {n}\tprofession\tTrade {n % 5}\nWork {n}\tmade {n % 9}\t"Zoë" {n}\n' for n in range(1500))


@pytest.mark.parametrize(
    "content",
    [
        LARGE.encode("utf-16"),
        LARGE.encode("cp1252"),
        LARGE.replace("\n", " \r\n").encode("utf-8-sig"),
        f"My graph\n\nsubject\tpredicate\tobject\n{LARGE}\t\t\n".encode(),
        gzip.compress(LARGE.encode(), 0),
    ],
    ids=["utf-16", "cp1252", "windows", "title", "gzip"],
)
def test_a_large_table_reads_the_same_however_it_is_saved(tmp_path, content):
    (other := tmp_path / "other.tsv").write_bytes(content)
    found = []
    for path in (write(tmp_path, "clean.tsv", LARGE), other):
        with RankingEvidence("profession", [path]) as evidence:
            graph = evidence.graph
            found.append(
                (graph.size, evidence.notes, graph.memberships.person.tolist(), evidence.activities("Trade 1"))
            )
    assert found[0] == found[1]


@pytest.mark.parametrize("body", [TRIPLES, LARGE], ids=["small", "large"])
def test_faults_in_a_table_are_reported(tmp_path, body):
    with RankingEvidence("profession", [write(tmp_path, "gap.tsv", f"{body}Ada\tborn in\t\n")]) as evidence:
        assert "with an empty" in evidence.notes[0]
    with pytest.raises(InputError, match=f"line {len(body.splitlines()) + 1}: expected 3 cells"):
        RankingEvidence("profession", [write(tmp_path, "short.tsv", f"{body}Ada\tborn in\n")])


def test_similar_names_are_distinct_nodes():
    names = [f"Person {first} of {second} x" for first in range(10) for second in range(2000)]
    with RankingEvidence("profession") as evidence:
        assert len(set(evidence.graph.nodes(names).tolist())) == len(names)


@given(name=st.text('aZİıΣςßË\u0308 _"\u00a0', max_size=8))
def test_the_graph_and_the_texts_fold_a_name_alike(evidence, name):
    assert evidence.graph.db.execute("SELECT name_key(?)", [name]).fetchall() == [(name_key(name),)]
