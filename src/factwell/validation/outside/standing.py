"""Predicates that say more than a relation does: a charge is no `convicted_of`, nor a wife an `ex-wife`."""

import re

from factwell.records import Qualifier

_OPENING = r"(?:(?:is|was|has|had|been|an?|the) )*"
_PREDICATES: list[tuple[str, Qualifier, str]] = [
    (r"(?:convicted|(?:found |pleaded )?guilty|sentenced|convictions?)(?: of| for| to)?", "convicted", "charge"),
    (r"(?:acquitted|cleared|found not guilty)(?: of)?", "acquitted", "charge"),
    (r"(?:accused|suspected)(?: of)?", "alleged", "charge"),
    (r"divorced(?: from)?", "former", "spouse"),
    (r"(?:former|formerly|ex|previous|previously|past) (.+)", "former", r"\1"),
]


def split_standing(predicate: str) -> tuple[Qualifier, str] | None:
    """The standing that a predicate asserts, and the words for its relation."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", predicate))).lower()
    for pattern, standing, relation in _PREDICATES:
        if found := re.fullmatch(_OPENING + pattern, words):
            return standing, found.expand(relation)
    return None
