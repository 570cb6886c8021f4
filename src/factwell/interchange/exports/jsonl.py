"""The export record: one JSON object a fact."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from factwell.facts import Entity, Evidence, Fact, Mention, Value
from factwell.schema import Schema

Record = dict[str, Any]
# JSON allows these bare, but some readers take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def write(facts: Iterable[Fact], schema: Schema, stream: BinaryIO) -> None:
    for fact in facts:
        stream.write(f"{json_line(fact_record(fact))}\n".encode())


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return line if line.isascii() else line.translate(_LINE_BREAKS)


def fact_record(fact: Fact) -> Record:
    return _present(
        id=fact.id,
        subject=end_record(fact.subject),
        relation=fact.relation,
        object=end_record(fact.object),
        confidence=fact.confidence,
        status=fact.status,
        judgement=fact.judgement,
        qualifier=fact.qualifier,
        relevance=fact.relevance,
        evidence=[evidence_record(evidence) for evidence in fact.evidence],
    )


def end_record(end: Entity | Value) -> Record:
    if isinstance(end, Entity):
        return {"id": end.id, "name": end.name, "type": end.type}
    return _present(value=end.value, precision=end.precision)


def evidence_record(evidence: Evidence) -> Record:
    return _present(
        document=evidence.document,
        start=evidence.start,
        end=evidence.end,
        quote=evidence.quote,
        subject=_mention_record(evidence.subject),
        object=_mention_record(evidence.object),
        confidence=evidence.confidence,
        sources=list(evidence.sources),
        date=evidence.date,
        qualifier=evidence.qualifier,
        page=evidence.page,
    )


def _mention_record(mention: Mention) -> Record:
    return _present(start=mention.start, end=mention.end, text=mention.text, name=mention.name)


def _present(**fields: object) -> Record:
    return {key: value for key, value in fields.items() if value is not None}
