"""The reader's training documents, and those kept from it."""

import hashlib
from collections.abc import Iterable

from factwell.labelled import LabelledDocument

HELD_OUT = 300


def split(documents: Iterable[LabelledDocument]) -> tuple[list[LabelledDocument], list[LabelledDocument]]:
    """Give the reader's documents and the validator's, which must be text that the reader never saw."""
    shuffled = sorted(documents, key=lambda document: hashlib.sha256(document.id.encode()).digest())
    return shuffled[HELD_OUT:], shuffled[:HELD_OUT]
