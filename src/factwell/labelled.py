"""Labelled documents, as `evaluate` and training read them. docs/evaluating.md has the layout."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factwell.errors import InputError
from factwell.records import ENTITY_TYPES, EntityType, Span
from factwell.tables import read_json_lines


@dataclass(frozen=True, slots=True)
class LabelledEntity:
    id: str
    type: EntityType
    names: tuple[str, ...]
    mentions: tuple[Span, ...] = ()
    identity: str | None = None
    """Equal across documents for one real entity."""


@dataclass(frozen=True, slots=True)
class LabelledEnd:
    entity: str | None
    """None for a value."""
    text: str
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class LabelledFact:
    relation: str
    subject: LabelledEnd
    object: LabelledEnd


@dataclass(frozen=True, slots=True)
class LabelledDocument:
    id: str
    text: str
    entities: tuple[LabelledEntity, ...]
    facts: tuple[LabelledFact, ...]
    date: str | None = None
    genre: str | None = None
    judged: frozenset[str] | None = None
    """The relations for which its labels are complete; None for all."""


def read_labelled(path: Path) -> Iterator[LabelledDocument]:
    ids = set()
    for line, record in read_json_lines(path):
        try:
            document = parse_labelled(record if record.get("id") is not None else record | {"id": f"line-{line}"})
        except KeyError as error:
            raise InputError(path, f"the key {error} is missing", line) from error
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(path, f"not a labelled document: {error}", line) from error
        if document.id in ids:
            raise InputError(path, f"the id {document.id!r} is used twice", line)
        ids.add(document.id)
        yield document


def parse_labelled(record: dict[str, Any]) -> LabelledDocument:
    entities = tuple(_entity(entity) for entity in record["entities"])
    facts = tuple(LabelledFact(_text(f, "relation"), _end(f["subject"]), _end(f["object"])) for f in record["facts"])
    known = {None, *(entity.id for entity in entities)}
    if len(known) <= len(entities):
        raise ValueError("two entities have the same id")
    if any(fact.subject.entity is None for fact in facts):
        raise ValueError("a fact's subject must name an `entity`")
    for end in (end for fact in facts for end in (fact.subject, fact.object)):
        if end.entity not in known:
            raise ValueError(f"a fact names the entity {end.entity!r}, which isn't in `entities`")
    judged = frozenset(_texts(record, "judged")) if record.get("judged") is not None else None
    date, genre = (_text(record, key) if record.get(key) else None for key in ("date", "genre"))
    return LabelledDocument(_text(record, "id"), _text(record, "text"), entities, facts, date, genre, judged)


def _text(record: dict[str, Any], key: str) -> str:
    if not isinstance(record[key], str | int):
        raise ValueError(f"`{key}` must be text")
    return str(record[key])


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...]:
    if not isinstance(record[key], list) or not all(isinstance(item, str) for item in record[key]):
        raise ValueError(f"`{key}` must be a list of texts")
    return tuple(record[key])


def _entity(record: dict[str, Any]) -> LabelledEntity:
    kind = next((each for each in ENTITY_TYPES if each == _text(record, "type").strip().upper()), None)
    if kind is None:
        raise ValueError(f"the entity type {record['type']!r} isn't one of {', '.join(ENTITY_TYPES)}")
    if not (names := _texts(record, "names")):
        raise ValueError("an entity has no `names`")
    mentions = tuple(map(_span, record.get("mentions") or ()))
    identity = _text(record, "identity") if record.get("identity") else None
    return LabelledEntity(_text(record, "id"), kind, names, mentions, identity)


def _span(offsets: Any) -> Span:
    written = [str(offset).removesuffix(".0") for offset in offsets] if isinstance(offsets, list) else []
    if len(written) != 2 or not all(map(str.isdecimal, written)):
        raise ValueError(f"{str(offsets)[:40]} isn't a start and an end, in whole numbers")
    return Span(*map(int, written))


def _end(record: dict[str, Any]) -> LabelledEnd:
    span = _span([record["start"], record["end"]]) if record.get("start") is not None else None
    entity = _text(record, "entity") if record.get("entity") is not None else None
    return LabelledEnd(entity, _text(record, "text") if entity is None else record.get("text", ""), span)
