"""Each export is read back by a library of its own ecosystem, not by the one that wrote it."""

import csv
import io
import json
import re
import zipfile
from dataclasses import replace

import networkx
import pyarrow.parquet
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from factwell import Entity, Fact, FactwellError, Schema
from factwell.facts import Evidence, Mention, Value
from factwell.interchange.exports import FORMATS, write_facts
from factwell.interchange.exports.csv import inert
from factwell.interchange.exports.turtle import PREFIXES

ODD = 'Zoë\x00\x01\x0b\x1b\x85\u2028\ufffe "Q" <b>&amp; ]]> \\ ;,\t\r\n𝔘'
ADA, FIRM = Entity("ada-vole", "Ada Vole", "PER", ("Vole",), 2), Entity("firm", "Firm", "ORG")
DENMARK, HENRIK = Entity("denmark", "Denmark", "COUNTRY"), Entity("henrik-vole", "Henrik Vole", "PER")
WDT, ENTITY, FW, PROV = (rdflib.Namespace(PREFIXES[prefix]) for prefix in ("wdt", "entity", "fw", "prov"))


def fact(subject, relation, filler, quote="It says so.", document="/in/a b.txt", qualifier=None):
    ends = Mention(0, 2, "It", subject.name), Mention(3, 7, "says")
    evidence = Evidence(document, 0, len(quote), quote, *ends, 0.875, ("reader",), "2021-05-12", qualifier, 2)
    return Fact(f"{subject.id}-{relation}", subject, relation, filler, 0.875, (evidence,))


PLAIN = [
    fact(ADA, "date_of_birth", Value("1968-03-02", "day")),
    fact(ADA, "nationality", DENMARK),
    fact(ADA, "parent", HENRIK),
    fact(ADA, "charge", Value("fraud"), qualifier="acquitted"),
    fact(FIRM, "leader", ADA),
    fact(FIRM, "shareholder", HENRIK),
]
AWKWARD = [
    fact(Entity("odd", ODD, "PER", (ODD, "a;b")), "employer", Entity("odder", ODD, "ORG"), ODD, ODD),
    fact(ADA, "title", Value(ODD), "x" * 40_000),
]


def written(facts, format):
    stream = io.BytesIO()
    write_facts(facts, Schema.builtin(), format, stream)
    return stream.getvalue()


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


def read_jsonl(data):
    records = map(json.loads, data.decode().splitlines())
    return [(r["confidence"], r["evidence"][0]["document"], r["evidence"][0]["quote"]) for r in records]


def read_csv(data):
    return [(float(row["confidence"]), row["document"], row["quote"]) for row in table(data)]


def read_parquet(data):
    rows = pyarrow.parquet.ParquetFile(io.BytesIO(data)).read(use_threads=False).to_pylist()
    return [(row["confidence"], row["evidence"][0]["document"], row["evidence"][0]["quote"]) for row in rows]


def read_graphml(data):
    graph = networkx.read_graphml(io.BytesIO(data))
    assert all(cells["label"] for _, cells in graph.nodes(data=True))
    return [(cells["confidence"], cells["document"], cells["quote"]) for *_, cells in graph.edges(data=True)]


def read_turtle(data):
    graph = rdflib.Graph().parse(data=data, format="turtle")
    firsts = [(node, rdflib.URIRef(f"{node}:1")) for node in graph.subjects(rdflib.RDF.type, rdflib.RDF.Statement)]
    assert all((node, PROV.wasDerivedFrom, quote) in graph for node, quote in firsts)
    return [
        (
            graph.value(node, FW.confidence).value,
            str(graph.value(quote, FW.document)),
            str(graph.value(quote, PROV.value)),
        )
        for node, quote in firsts
    ]


def read_neo4j(data):
    """Neo4j's importer isn't on PyPI, so this holds the files to its documented header format."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        nodes, edges = (table(archive.read(name)) for name in ("nodes.csv", "relationships.csv"))
    ids = [node["id:ID"] for node in nodes]
    assert len(set(ids)) == len(ids) and {e[end] for e in edges for end in (":START_ID", ":END_ID")} == set(ids)
    for header, cell in (item for row in (*nodes, *edges) for item in row.items()):
        assert re.fullmatch(r":(START_ID|END_ID|TYPE|LABEL)|\w+(:(ID|int|double|string\[\]))?", header)
        {"int": int, "double": float}.get(header.partition(":")[2], str)(cell or 0)
    return [(float(edge["confidence:double"]), edge["document"], edge["quote"]) for edge in edges]


def read_ftm(data):
    records = {record["id"]: record for record in map(json.loads, data.decode().splitlines())}
    notes = [record["properties"] for record in records.values() if record["schema"] == "Note"]
    return [
        (
            float(re.search(r"\(confidence ([\d.]+)", note["summary"][0])[1]),
            records[note["proof"][0]]["properties"]["fileName"][0],
            note["description"][0],
        )
        for note in notes
    ]


def read(facts, format):
    return sorted(globals()[f"read_{format}"](written(facts, format)))


@pytest.mark.parametrize("format", FORMATS)
class TestEveryFormat:
    def test_each_fact_has_its_confidence_and_provenance(self, examples, format):
        facts = list(examples.facts(statuses=None))
        expected = sorted((f.confidence, f.evidence[0].document, f.evidence[0].quote) for f in facts)
        assert read(facts, format) == expected

    def test_control_characters_and_markup_break_nothing(self, format):
        (_, _, long), (_, document, quote) = read(AWKWARD, format)
        assert len(long) >= 32_000
        assert all(part in text for text in (document, quote) for part in ("Zoë", '"Q" <b>&amp; ]]> \\ ;,', "𝔘"))

    def test_no_facts_give_a_valid_empty_file(self, format):
        assert read([], format) == []

    def test_the_same_facts_give_the_same_bytes(self, format):
        assert written(PLAIN, format) == written(PLAIN, format)

    def test_the_command_writes_to_standard_output_or_by_a_file_name(
        self, examples, format, tmp_path, monkeypatch, run
    ):
        path = tmp_path / f"facts{FORMATS[format].suffix}"
        assert run("export", "--kb", examples.path, "-o", path)[0] == 0
        piped = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
        monkeypatch.setattr("sys.stdout", piped)
        assert run("export", "--kb", examples.path, "--format", format.upper())[0] == 0
        assert piped.buffer.getvalue() == path.read_bytes() == written(examples.facts(), format)


def test_an_unknown_format_is_refused_with_the_choices():
    with pytest.raises(FactwellError, match="csv, parquet"):
        written(PLAIN, "xls")


@given(st.text("=+-@;\t\r\n \"'a(1", max_size=12))
def test_no_cell_starts_a_formula_whichever_separator_a_spreadsheet_expects(text):
    assert not re.match(r"\s*[=+\-@]", inert(text))
    assert not any(cell.lstrip(' "').startswith("=") for cell in re.split("[;\t\r\n]", inert(text))[1:])
    assert inert(text).replace("'", "") == text.replace("'", "")


@pytest.mark.parametrize("payload", ["-2+3+cmd|' /C calc'!A0", "+1+SUM(A1)", "@ SUM(A1)", "＋SUM(A1)", "=1"])
def test_a_formula_inside_a_cell_is_guarded_and_a_bullet_is_left(payload):
    for separator in ";\t\n":
        assert inert(f"a{separator}{payload}") == f"a{separator}'{payload}"
    assert inert("Staff:\n- Ada Vole (chair); -3 degrees") == "Staff:\n- Ada Vole (chair); -3 degrees"


def test_a_file_is_not_written_under_a_name_that_misleads_or_that_the_database_needs(examples, tmp_path):
    for name in ("facts.xlsx", "facts.CSV.gz", f"{examples.path}-wal", f"{examples.path}-shm"):
        with pytest.raises(FactwellError, match=r"no export as|part of one"):
            examples.export(tmp_path / name)
    assert not list(tmp_path.glob("facts*"))


def test_csv_guards_every_column():
    hostile = fact(replace(ADA, name="=1+1"), "title", Value("@SUM(A1)"), "+1", "-1")
    (row,) = table(written([hostile], "csv"))
    assert [row[column] for column in ("subject", "object", "quote", "document")] == [
        "'=1+1",
        "'@SUM(A1)",
        "'+1",
        "'-1",
    ]


def test_turtle_states_what_stands_with_properties_that_say_no_more_than_is_known():
    rejected = replace(fact(HENRIK, "nationality", DENMARK), status="rejected")
    graph = rdflib.Graph().parse(data=written([*PLAIN, rejected], "turtle"), format="turtle")
    assert {(s, p, o) for s, p, o in graph if p in WDT and p != WDT.P31} == {
        (ENTITY["ada-vole"], WDT.P569, rdflib.Literal("1968-03-02", datatype=rdflib.XSD.date)),
        (ENTITY["ada-vole"], WDT.P27, ENTITY.denmark),
        (ENTITY["henrik-vole"], WDT.P40, ENTITY["ada-vole"]),
        (ENTITY.firm, WDT.P1037, ENTITY["ada-vole"]),
        (ENTITY.firm, WDT.P127, ENTITY["henrik-vole"]),
    }


def test_followthemoney_accepts_every_entity_value_and_reference(examples):
    model = pytest.importorskip("followthemoney").model
    data = written([*examples.facts(statuses=None), *PLAIN, *AWKWARD], "ftm")
    records = {record["id"]: record for record in map(json.loads, data.splitlines())}
    for record in records.values():
        schema = model.get(record["schema"])
        schema.validate(record)
        proxy = model.get_proxy(record, cleaned=False)
        for name, values in record["properties"].items():
            assert proxy.get(name), (record["schema"], name, values)
            if wanted := schema.get(name).range:
                assert all(model.get(records[value]["schema"]).is_a(wanted) for value in values)
    ada = model.get_proxy(records["ada-vole"])
    assert "1968-03-02" in ada.get("birthDate") and "dk" in ada.get("nationality")
    assert records["fact-firm-leader"]["properties"]["director"] == ["ada-vole"]
