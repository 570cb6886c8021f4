"""A set of relations, found by name or by any other wording."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from factwell.errors import SchemaError
from factwell.schema import definitions, names, resources
from factwell.schema.relation import Relation

MAX_FILE_BYTES = 1_000_000
_FILLERS = frozenset({"is", "are", "was", "were", "has", "have", "had", "been", "a", "an", "the"})
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")

Resolved = tuple[Relation, bool]
"""A relation, and whether the words run from its object to its subject."""


class Schema:
    def __init__(self, relations: Iterable[Relation]) -> None:
        self._relations = {relation.name: relation for relation in relations}

    @staticmethod
    @cache
    def builtin() -> "Schema":
        """The relations that the shipped reader finds."""
        return _checked(resources.toml("relations"), "the built-in schema", ())

    @staticmethod
    def load(path: str | Path) -> "Schema":
        """The relations of one TOML file, without the built-in ones. A SchemaError lists every fault."""
        from factwell.tables import read_text

        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise SchemaError(f"{path}: a schema file may hold at most {MAX_FILE_BYTES:,} bytes")
        try:
            data = tomllib.loads(read_text(Path(path)))
        except tomllib.TOMLDecodeError as error:
            raise SchemaError(f"{path}: not valid TOML: {error}") from None
        except (RecursionError, ValueError):
            raise SchemaError(f"{path}: not a schema: its lists are nested too deeply, or a number is huge") from None
        return Schema.from_dict(data, str(path))

    @staticmethod
    def from_dict(data: Mapping[str, Any], origin: str = "the schema") -> "Schema":
        return _checked(data, origin, Schema.builtin())

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON, in the layout of a schema file."""
        return {"relations": {relation.name: definitions.unparse(relation) for relation in self}}

    def merge(self, *others: "Schema") -> "Schema":
        """All their relations. One defined twice keeps its first definition, which must cover the second."""
        merged = dict(self._relations)
        clashes = []
        for relation in (relation for other in others for relation in other):
            first = merged.setdefault(relation.name, relation)
            if not _covers(first, relation):
                clashes.append(f"{relation.name} is already a relation from {_signature(first)}: choose another name")
        if clashes:
            raise SchemaError("\n".join(clashes))
        return Schema(merged.values())

    def resolve(self, words: str) -> Resolved | None:
        """The relation meant by a name, an inverse's name, a wording, a Wikidata property or a TAC slot."""
        return next(iter(self.resolve_all(words)), None)

    def resolve_all(self, words: str) -> list[Resolved]:
        """Every meaning of the words, the likeliest first: "born in" is a place or a date, and types must decide."""
        key = _wording_key(words)
        found = [(self._relations[words], False)] if words in self else []
        found += self._wordings.get(key, ())
        if not found and key.endswith(" of"):
            # Ada is the "founder of" Brightwater when Brightwater's "founder" is Ada.
            plain = self._wordings.get(key.removesuffix(" of"), ())
            found = [(relation, not (inverted or relation.symmetric)) for relation, inverted in plain]
        return list(dict.fromkeys(found))

    @cached_property
    def _wordings(self) -> dict[str, list[Resolved]]:
        entries = [(relation.name, relation, False) for relation in self]
        entries += [(relation.inverse, relation, True) for relation in self if relation.inverse]
        for relation in self:
            entries += [(words, relation, False) for words in (*relation.wordings, relation.description)]
            entries += [(words, relation, True) for words in relation.inverse_wordings]
            entries += [(link.name, relation, link.inverted) for link in relation.wikidata]
            entries += [(slot.name, relation, slot.inverted) for slot in relation.tac]
        index: dict[str, list[Resolved]] = {}
        for words, relation, inverted in entries:
            index.setdefault(_wording_key(words), []).append((relation, inverted and not relation.symmetric))
        index.pop("", None)
        return index

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._relations)

    def get(self, name: str) -> Relation | None:
        return self._relations.get(name)

    def __getitem__(self, name: str) -> Relation:
        if name not in self._relations:
            raise SchemaError(f"there is no relation {name!r}; {definitions.suggestion(name, self._relations)}")
        return self._relations[name]

    def __contains__(self, name: object) -> bool:
        return name in self._relations

    def __iter__(self) -> Iterator[Relation]:
        return iter(self._relations.values())

    def __len__(self) -> int:
        return len(self._relations)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Schema) and self._relations == other._relations

    def __hash__(self) -> int:
        return hash(frozenset(self._relations))

    def __repr__(self) -> str:
        return f"Schema({', '.join(self._relations)})"


def _checked(data: Mapping[str, Any], origin: str, builtin: Iterable[Relation]) -> Schema:
    known = {relation.name: relation for relation in builtin}
    relations, faults = definitions.parse(data, known.values())
    faults += [
        f"{relation.name}: a built-in relation of this name runs from {_signature(first)}; choose another name"
        for relation in relations
        if (first := known.get(relation.name)) and not _covers(first, relation)
    ]
    if faults:
        count = "a fault" if len(faults) == 1 else f"{len(faults)} faults"
        raise SchemaError("\n  ".join([f"{origin} has {count}:", *faults]))
    return Schema(relations)


def _covers(first: Relation, second: Relation) -> bool:
    return second.subject <= first.subject and second.object <= first.object and second.value == first.value


def _signature(relation: Relation) -> str:
    return f"{'/'.join(sorted(relation.subject))} to {relation.value or '/'.join(sorted(relation.object))}"


def _wording_key(words: str) -> str:
    folded = names.fold(_CAMEL_CASE.sub(" ", words)).split()
    return " ".join(names.singular(word) for word in folded if word not in _FILLERS)
