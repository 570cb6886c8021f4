"""A fact as one row of plain cells, for the formats that can't nest."""

import re
from typing import NamedTuple

from factwell.facts import Entity, Fact

# XML 1.0 can't hold these at all, and they trip readers of CSV.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Row(NamedTuple):
    id: str
    subject: str
    relation: str
    object: str
    confidence: float
    quote: str
    """This and the next five describe the strongest evidence."""
    document: str
    page: int | None
    date: str | None
    start: int
    end: int
    documents: int
    other_documents: str | None
    """One a line."""
    status: str
    judgement: str | None
    qualifier: str | None
    relevance: float | None
    subject_id: str
    subject_type: str
    object_id: str | None
    object_type: str | None


def row_of(fact: Fact) -> Row:
    best, filler = fact.evidence[0], fact.object
    documents = list(dict.fromkeys(piece.document for piece in fact.evidence))
    return Row(
        id=fact.id,
        subject=plain(fact.subject.name),
        relation=fact.relation,
        object=plain(str(filler)),
        confidence=fact.confidence,
        quote=plain(best.quote),
        document=plain(best.document),
        page=best.page,
        date=best.date,
        start=best.start,
        end=best.end,
        documents=len(documents),
        other_documents=plain("\n".join(documents[1:])) or None,
        status=fact.status,
        judgement=fact.judgement,
        qualifier=fact.qualifier,
        relevance=fact.relevance,
        subject_id=fact.subject.id,
        subject_type=fact.subject.type,
        object_id=filler.id if isinstance(filler, Entity) else None,
        object_type=filler.type if isinstance(filler, Entity) else None,
    )


EDGE_FIELDS = {
    **{"relation": str, "confidence": float, "quote": str, "document": str, "page": int, "date": str},
    **{"start": int, "end": int, "documents": int, "other_documents": str},
    **{"status": str, "judgement": str, "qualifier": str, "relevance": float},
}
"""The cells that a graph puts on an edge, and their types."""


class Node(NamedTuple):
    id: str
    name: str
    type: str
    """An entity type, or VALUE."""
    aliases: tuple[str, ...] = ()
    documents: int | None = None


def ends_of(fact: Fact) -> tuple[Node, Node]:
    """A value is a leaf of its own fact: were all who are aged 40 joined, paths and centrality would mislead."""
    subject, filler = (
        Node(end.id, plain(end.name), end.type, tuple(map(plain, end.aliases)), end.documents)
        if isinstance(end, Entity)
        else Node(f"value:{fact.id}", plain(end.value), "VALUE")
        for end in (fact.subject, fact.object)
    )
    return subject, filler


def is_standing(fact: Fact) -> bool:
    """Whether it may be stated flatly, in a format that has no room for a doubt beside it."""
    return fact.accepted and fact.qualifier not in ("alleged", "acquitted")


def plain(text: str) -> str:
    """With a space for each control character but tabs and line breaks, so that offsets still hold."""
    return _CONTROLS.sub(" ", text)
