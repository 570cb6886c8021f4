"""The steps of linking, in order."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from factwell.linking.homes import Homes, settle_people
from factwell.linking.judgements import impose
from factwell.linking.matching import Matcher
from factwell.linking.naming import describe
from factwell.linking.nodes import Node, Page, Rarity, correct_types
from factwell.linking.organisations import link_organisations, name_organisations
from factwell.linking.people import link_people, name_people
from factwell.linking.places import name_places
from factwell.linking.records import Constraint, Linking
from factwell.records import Reading
from factwell.schema import Schema


def link(readings: Iterable[Reading], schema: Schema, constraints: Sequence[Constraint] = ()) -> Linking:
    """Join the referents of all readings into entities.

    The result depends on neither the order of the readings nor their documents' ids. Constraints come oldest first,
    and outrank all other evidence.
    """
    with _collector_paused():
        return _link(readings, schema, constraints)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Linking makes a million objects and frees none, so the collector's passes would take a third of its time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def _link(readings: Iterable[Reading], schema: Schema, constraints: Sequence[Constraint]) -> Linking:
    pages, page_of = _pages(readings, schema)
    nodes = [node for page in pages for node in page.nodes]
    impose(constraints, pages)
    correct_types(nodes)

    persons = [node for node in nodes if node.type == "PER"]
    people = name_people(persons)
    organisations = name_organisations([node for node in nodes if node.type == "ORG"])
    places = name_places(pages)
    for page in pages:
        page.index()

    matcher = Matcher(Rarity(pages))
    for place in places:
        matcher.namesakes(place)
    link_people(people, matcher)
    settle_people(persons)
    link_organisations(organisations, Homes(pages), matcher)

    groups: dict[object, list[Node]] = defaultdict(list)
    for node in nodes:
        groups[node.cluster.party.root if node.cluster.party else node.cluster].append(node)
    entities = describe(list(groups.values()))
    own = {node: entity.id for entity, group in zip(entities, groups.values(), strict=True) for node in group}
    ids = {document: tuple(own[node] for node in page.nodes) for document, page in page_of.items()}
    return Linking({entity.id: entity for entity in sorted(entities, key=lambda entity: entity.id)}, ids)


def _pages(readings: Iterable[Reading], schema: Schema) -> tuple[list[Page], dict[str, Page]]:
    """One page for each distinct reading, in an order that content decides; and each document's page."""
    pages: list[Page] = []
    page_of = {}
    for reading in sorted(readings, key=lambda reading: reading.fingerprint):
        last = pages[-1].reading if pages else None
        if not last or (last.fingerprint, last.referents) != (reading.fingerprint, reading.referents):
            pages.append(Page(len(pages), reading, schema))
        page_of[reading.document] = pages[-1]
    return pages, page_of
