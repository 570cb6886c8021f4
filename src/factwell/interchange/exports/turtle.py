"""RDF Turtle: a plain triple with Wikidata's property for each fact, and a statement that says how it is known."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from factwell.facts import PROFESSION, Entity, Evidence, Fact, Value
from factwell.interchange.exports.flat import is_standing, plain
from factwell.schema import Schema
from factwell.schema.relation import Link

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "prov": "http://www.w3.org/ns/prov#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "fw": "urn:factwell:term:",
    "relation": "urn:factwell:relation:",
    "entity": "urn:factwell:entity:",
    "fact": "urn:factwell:fact:",
    "document": "urn:factwell:document:",
}
_CLASSES = {"PER": "Q5", "ORG": "Q43229", "CITY": "Q486972", "STATE": "Q56061", "COUNTRY": "Q6256", "LOC": "Q2221906"}
_BROAD_ENOUGH = {
    PROFESSION: Link("P106"),
    "leader": Link("P1037"),
    "parent": Link("P40", inverted=True),
    "alias": Link("P4970"),
    "charge": Link("P1595"),
}
"""Where the schema's first property says more than we know: that a parent is a father, or a charge a conviction."""
_CONVICTED_OF = Link("P1399")
_DATATYPES = {
    "date": ((r"\d{4}-\d\d-\d\d", "date"), (r"\d{4}-\d\d", "gYearMonth"), (r"\d{4}", "gYear")),
    "number": ((r"\d+", "integer"), (r"\d+\.\d+", "decimal")),
}


def write(facts: Iterable[Fact], schema: Schema, stream: BinaryIO) -> None:
    serialize(_triples(facts, schema), stream, RdfFormat.TURTLE, prefixes=PREFIXES)


def _triples(facts: Iterable[Fact], schema: Schema) -> Iterator[Triple]:
    described: set[str] = set()
    for fact in facts:
        for end in (fact.subject, fact.object):
            if isinstance(end, Entity) and end.id not in described:
                described.add(end.id)
                yield from _entity(end)
        yield from _fact(fact, schema)


def _entity(entity: Entity) -> Iterator[Triple]:
    node = _iri("entity", entity.id)
    yield Triple(node, _iri("wdt", "P31"), _iri("wd", _CLASSES[entity.type]))
    yield Triple(node, _iri("rdfs", "label"), Literal(plain(entity.name)))
    yield from (Triple(node, _iri("skos", "altLabel"), Literal(plain(alias))) for alias in entity.aliases)


def _fact(fact: Fact, schema: Schema) -> Iterator[Triple]:
    relation, subject = schema.get(fact.relation), _iri("entity", fact.subject.id)
    filler = (
        _literal(fact.object, relation.value if relation else None)
        if isinstance(fact.object, Value)
        else _iri("entity", fact.object.id)
    )
    own = _iri("relation", fact.relation)
    link = _CONVICTED_OF if (fact.relation, fact.qualifier) == ("charge", "convicted") else None
    link = link or _BROAD_ENOUGH.get(fact.relation) or next(iter(relation.wikidata if relation else ()), None)
    if link and link.inverted and isinstance(filler, NamedNode):
        stated = Triple(filler, _iri("wdt", link.name), subject)
    else:
        stated = Triple(subject, _iri("wdt", link.name) if link and not link.inverted else own, filler)
    if is_standing(fact):
        yield stated
    node = _iri("fact", fact.id)
    yield Triple(node, _iri("rdf", "type"), _iri("rdf", "Statement"))
    for place in ("subject", "predicate", "object"):
        yield Triple(node, _iri("rdf", place), getattr(stated, place))
    yield Triple(node, _iri("fw", "relation"), own)
    names = ("confidence", "status", "judgement", "qualifier", "relevance")
    yield from _details(node, fact, names)
    cited = [(NamedNode(f"{node.value}:{number}"), piece) for number, piece in enumerate(fact.evidence, 1)]
    yield from (Triple(node, _iri("prov", "wasDerivedFrom"), citation) for citation, _ in cited)
    for citation, piece in cited:
        yield Triple(citation, _iri("prov", "value"), Literal(plain(piece.quote)))
        yield Triple(citation, _iri("prov", "wasQuotedFrom"), _iri("document", piece.document))
        yield from _details(citation, piece, ("document", "start", "end", "page", "date", "confidence"))


def _details(node: NamedNode, source: Fact | Evidence, names: Iterable[str]) -> Iterator[Triple]:
    for name in names:
        if (value := getattr(source, name)) is not None:
            yield Triple(node, _iri("fw", name), Literal(plain(value) if isinstance(value, str) else value))


def _literal(value: Value, value_type: str | None) -> Literal:
    for pattern, datatype in _DATATYPES.get(value_type or "", ()):
        if re.fullmatch(pattern, value.value, re.ASCII) and (value_type != "date" or value.precision):
            return Literal(value.value, datatype=_iri("xsd", datatype))
    return Literal(plain(value.value))


def _iri(prefix: str, name: str) -> NamedNode:
    return NamedNode(PREFIXES[prefix] + quote(name, safe="", errors="replace"))
