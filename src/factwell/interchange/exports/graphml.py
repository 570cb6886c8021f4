"""GraphML, for Gephi, yEd, Cytoscape and NetworkX: a node for each end and an edge for each fact."""

from collections.abc import Iterable, Mapping
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from factwell.facts import Fact
from factwell.interchange.exports.flat import EDGE_FIELDS, ends_of, row_of
from factwell.schema import Schema

_TYPES = {str: "string", int: "int", float: "double"}
_KEYS = {
    "node": {"label": str, "name": str, "type": str, "aliases": str, "documents": int},
    "edge": {"label": str, **EDGE_FIELDS},
}


def write(facts: Iterable[Fact], schema: Schema, stream: BinaryIO) -> None:
    def put(line: str) -> None:
        stream.write(f"{line}\n".encode())

    put('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    for kind, keys in _KEYS.items():
        for name, cell in keys.items():
            put(f'<key id="{kind}_{name}" for="{kind}" attr.name="{name}" attr.type="{_TYPES[cell]}"/>')
    put('<graph id="factwell" edgedefault="directed">')
    seen, edges = set(), []
    for fact in facts:
        subject, filler = ends_of(fact)
        for node in (subject, filler):
            if node.id not in seen:
                seen.add(node.id)
                cells = node._asdict() | {"label": node.name, "aliases": "\n".join(node.aliases) or None}
                put(f"<node id={quoteattr(node.id)}>{_data('node', cells)}</node>")
        ends = f"source={quoteattr(subject.id)} target={quoteattr(filler.id)}"
        cells = row_of(fact)._asdict() | {"label": fact.relation}
        edges.append(f"<edge id={quoteattr(fact.id)} {ends}>{_data('edge', cells)}</edge>")
    # Some importers want every node before the first edge.
    for edge in edges:
        put(edge)
    put("</graph>\n</graphml>")


def _data(kind: str, cells: Mapping[str, object]) -> str:
    given = ((name, escape(str(cells[name]), {"\r": "&#13;"})) for name in _KEYS[kind] if cells[name] is not None)
    return "".join(f'<data key="{kind}_{name}">{text}</data>' for name, text in given)
