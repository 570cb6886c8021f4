"""N-Triples, N-Quads and Turtle, with the vocabularies in which DBpedia and Wikidata give names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factwell.errors import InputError
from factwell.interchange.statements import Name, NameKind, Triple, local_name
from factwell.tables import plain_suffix, read_lines

SUFFIXES = (".nt", ".ttl", ".nq", ".tql", ".trig")
_QUADS = (".nq", ".tql")

_NAMES: dict[str, NameKind] = {
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    "http://www.w3.org/2004/02/skos/core#prefLabel": "label",
    "http://schema.org/name": "label",
    "https://schema.org/name": "label",
    "http://www.w3.org/2004/02/skos/core#altLabel": "alias",
    "http://xmlns.com/foaf/0.1/name": "alias",
    "http://schema.org/alternateName": "alias",
    "https://schema.org/alternateName": "alias",
}
_REDIRECTS = ("http://dbpedia.org/ontology/wikiPageRedirects", "http://dbpedia.org/property/redirect")
_ABOUT = "http://schema.org/about"
_WIKIPEDIA = "https://en.wikipedia.org/wiki/"
_WIKIDATA = re.compile(r"https?://www\.wikidata\.org/(?:entity|prop/direct)/([QPL]\d+)")
_ENGLISH = ("", "en", "mul")
# DBpedia writes a year as a whole timestamp and leaves the precision to the datatype.
_DATE_LENGTHS = {"gYear": 4, "gYearMonth": 7, "date": 10, "dateTime": 10}


class _Utf8:
    """The file as the parser wants it, whatever its encoding and line ends."""

    def __init__(self, path: str | Path) -> None:
        self._lines, self._buffer = read_lines(path), bytearray()

    def read(self, size: int) -> bytes:
        while len(self._buffer) < size and (line := next(self._lines, None)):
            self._buffer += line[1].encode() + b"\n"
        chunk = bytes(self._buffer[:size])
        del self._buffer[:size]
        return chunk


def read(path: str | Path) -> Iterator[Triple | Name]:
    from pyoxigraph import RdfFormat, parse

    # TriG covers Turtle and N-Triples, which are often saved under each other's suffix.
    syntax = RdfFormat.N_QUADS if plain_suffix(path) in _QUADS else RdfFormat.TRIG
    source: Any = _Utf8(path)
    try:
        # Lenient, because DBpedia's IRIs hold characters that the standard forbids.
        for quad in parse(source, syntax, base_iri="urn:graph:", lenient=True):
            if statement := _statement(quad):
                yield statement
    except SyntaxError as error:
        cause = re.sub(r"^Parser error .*?: ", "", error.msg)
        raise InputError(path, f"not valid RDF: {cause[:200]}", error.lineno) from None
    except MemoryError:  # the parser's own limit on one term
        raise InputError(path, "not valid RDF: a string or IRI is unclosed, or over 16 MB long") from None


def _statement(quad: Any) -> Triple | Name | None:
    term, predicate = quad.object, quad.predicate.value
    kind = type(term).__name__
    if kind == "Triple":  # a statement about a statement
        return None
    subject = _identifier(quad.subject)
    if kind == "Literal":
        if (term.language or "").partition("-")[0].lower() not in _ENGLISH:
            return None
        if predicate in _NAMES:
            return Name(subject, term.value, _NAMES[predicate])
        return Triple(subject, _identifier(quad.predicate), _text(term), True)
    if predicate in _REDIRECTS:
        return Name(_identifier(term), local_name(subject) or subject, "redirect")
    if predicate == _ABOUT and subject.startswith(_WIKIPEDIA):
        return Name(_identifier(term), local_name(subject) or subject, "sitelink")
    return Triple(subject, _identifier(quad.predicate), _identifier(term))


def _identifier(node: Any) -> str:
    value: str = node.value
    if ":" not in value:
        return f"_:{value}"
    return match[1] if (match := _WIKIDATA.fullmatch(value)) else value


def _text(literal: Any) -> str:
    text: str = literal.value
    length = _DATE_LENGTHS.get(literal.datatype.value.rpartition("#")[2])
    return text[:length] if length and text[:4].isdigit() else text
