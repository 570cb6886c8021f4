"""Queries: Cold Start's, with their entry points and hops, and those of regular slot filling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from factwell.decoding import read_text
from factwell.errors import InputError
from factwell.tac.ids import entry_point_id
from factwell.tac.keys import Question
from factwell.tac.provenance import Passage
from factwell.tac.responses import Layout
from factwell.tac.slots import SLOTS, slot_name

MAX_QUERY_BYTES = 64 * 2**20

_LDC_ID = re.compile(r"CS(?!14_)\d\d_")


@dataclass(frozen=True, slots=True)
class Query:
    """One entry point, and what is asked about the entity mentioned there."""

    id: str
    name: str
    entry: Passage
    type: str
    slots: tuple[str, ...]
    """Cold Start asks one; regular slot filling, all that fit the type."""
    next_slot: str | None = None
    """Asked of each answer: hop 1."""
    layout: Layout = Layout.COLD_START
    """That in which its year expects answers."""
    cold_start: bool = True
    group: str | None = None
    """The LDC-level query, of which this is one entry point."""

    @property
    def questions(self) -> list[Question]:
        return [(self.id, slot) for slot in self.slots]


@dataclass(slots=True)
class _Element:
    """A query's text by tag. Nesting is dropped, because 2015 merely repeats the tags that 2016 wraps."""

    id: str
    line: int
    texts: dict[str, list[str]] = field(default_factory=dict)
    wrapped: bool = False
    """It has a <mentions> element."""

    def first(self, tag: str) -> str:
        return self.texts.get(tag, [""])[0]


def read_queries(path: str | Path) -> list[Query]:
    """One Query for each entry point. Those of an LDC-level query get their generated ids."""
    queries: dict[str, Query] = {}
    for element in _elements(path):
        try:
            for query in _expand(element):
                known = queries.setdefault(query.id, query)
                if (known.entry, known.slots, known.next_slot) != (query.entry, query.slots, query.next_slot):
                    raise ValueError("an earlier query has the same id")
        except ValueError as error:
            raise InputError(path, f"query {element.id!r}: {error}", element.line) from None
    if not queries:
        raise InputError(path, 'it holds no <query id="…"> element')
    return list(queries.values())


def _elements(path: str | Path) -> list[_Element]:
    parser = expat.ParserCreate()
    elements: list[_Element] = []
    pieces: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        pieces.clear()
        if tag.lower() == "query":
            elements.append(_Element(attributes.get("id", "").strip(), parser.CurrentLineNumber))
        elif elements and tag.lower() == "mentions":
            elements[-1].wrapped = True

    def end(tag: str) -> None:
        if elements and (text := "".join(pieces).strip()):
            elements[-1].texts.setdefault(tag.lower(), []).append(text)
        pieces.clear()

    def refuse_entity(*_: object) -> None:
        raise InputError(path, "queries may not declare XML entities", parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = pieces.append, refuse_entity
    text = read_text(path, MAX_QUERY_BYTES)
    body = text.lstrip()
    try:
        parser.Parse(body if body.startswith("<?xml") else text, True)
    except expat.ExpatError as error:
        raise InputError(path, f"not valid XML: {expat.ErrorString(error.code)}", error.lineno) from None
    return elements


def _entry_points(element: _Element) -> list[tuple[str, Passage]]:
    columns = [element.texts.get(tag, []) for tag in ("name", "docid", "beg", "end")]
    if not columns[0] or len({len(column) for column in columns}) > 1:
        raise ValueError("each entry point needs a <name>, <docid>, <beg> and <end>")
    points = []
    for name, document, begin, end in zip(*columns, strict=True):
        if not (begin.isdecimal() and end.isdecimal() and len(begin + end) < 25 and int(begin) <= int(end)):
            raise ValueError(f"<beg> and <end> must be offsets in order, not {begin[:20]!r} and {end[:20]!r}")
        points.append((name, Passage(document, int(begin), int(end))))
    return points


def _expand(element: _Element) -> Iterator[Query]:
    if len(element.id.split()) != 1 or ":" in element.id or element.id.startswith("#"):
        raise ValueError("its id must be one word, without ':' or a leading '#'")
    points, kind = _entry_points(element), element.first("enttype").upper()
    if kind not in ("PER", "ORG", "GPE"):
        raise ValueError(f"<enttype> must be PER, ORG or GPE, not {kind[:20]!r}")

    asked = element.first("slot0") or element.first("slot")
    if not asked:
        if kind == "GPE" or len(points) > 1:
            raise ValueError("it needs a <slot0>")
        ignored = {slot_name(name) for name in element.first("ignore").split()}
        slots = sorted(s.name for s in SLOTS.values() if s.base and s.subject == kind and s.name not in ignored)
        layout = Layout.SF2013 if element.id.startswith("SF13") or "nodeid" in element.texts else Layout.SF2014
        yield Query(element.id, *points[0], kind, tuple(slots), layout=layout, cold_start=False)
        return

    hops = tuple(slot_name(name) for name in (asked, element.first("slot1")) if name)
    if SLOTS[hops[0]].subject != kind:
        raise ValueError(f"{hops[0]} can't be asked of a {kind}")
    next_slot = hops[1] if len(hops) > 1 else None
    # In 2015 an LDC-level query with one entry point is flat too; only its id and the want of a <slot> betray it.
    ldc_level = element.wrapped or len(points) > 1 or (_LDC_ID.match(element.id) and not element.first("slot"))
    if not ldc_level:
        layout = Layout.SF2014 if element.id.startswith("CS14_") else Layout.COLD_START
        yield Query(element.id, *points[0], kind, hops[:1], next_slot, layout)
        return
    for name, entry in points:
        yield Query(entry_point_id(element.id, entry, hops), name, entry, kind, hops[:1], next_slot, group=element.id)
