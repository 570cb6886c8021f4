"""A stamp for each reading, which changes whenever its part in the facts might."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from importlib.resources import files

import msgspec

from factwell.judgements import Decision
from factwell.linking import Linking
from factwell.records import Reading
from factwell.schema import Schema
from factwell.validation import Validator
from factwell.validation.assessing import is_local

RULES_VERSION = 1
"""Raise this with any change to the code of validation or ranking, so that the next change redoes every fact."""
_MODELS = ("models/validator.npz", "models/relevance.json", "ranking/professions.toml")


def stamp_readings(
    readings: Sequence[Reading],
    linking: Linking,
    stories: Mapping[str, str],
    decisions: Iterable[Decision],
    schema: Schema,
    validator: Validator,
    revision: int,
) -> dict[str, bytes]:
    """By fingerprint. Where facts depend on the whole corpus, every revision changes every stamp."""
    rules = [RULES_VERSION, schema.to_dict(), validator.features, None if is_local(readings, validator) else revision]
    models = (files("factwell").joinpath(name).read_bytes() for name in _MODELS)
    salt = blake2b(b"".join([json.dumps(rules).encode(), *models])).digest()
    judged = defaultdict(set)
    for decision in decisions:
        for mark in decision.marks:
            judged[mark.fingerprint].add(decision.id)

    def stamp(reading: Reading) -> bytes:
        entities = [(entity, linking.entities[entity].type) for entity in linking.ids[reading.document]]
        parts = reading, entities, stories.get(reading.fingerprint), sorted(judged.get(reading.fingerprint, ()))
        return blake2b(salt + msgspec.msgpack.encode(parts), digest_size=16).digest()

    return {reading.fingerprint: stamp(reading) for reading in readings}
