"""Cold Start's generated query ids."""

import hashlib
import json
import re
import uuid

from factwell.tac.provenance import Passage, Provenance, format_provenance, normal_form
from factwell.tac.rows import encode

_HOP_1 = re.compile(r"(.+)_(?:[0-9a-f]{12}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_YEAR = re.compile(r"CS(?:SF)?(\d\d)_")


def _uuid(text: str) -> uuid.UUID:
    """`uuid.uuid3` in the nil namespace, which itself refuses stray bytes."""
    return uuid.UUID(bytes=hashlib.md5(bytes(16) + encode(text), usedforsecurity=False).digest(), version=3)


def entry_point_id(group: str, entry: Passage, slots: tuple[str, ...]) -> str:
    """The id of one entry point of the LDC-level query `group`."""
    year = match[1] if (match := _YEAR.match(group)) else "16"
    return f"CSSF{year}_ENG_" + _uuid(":".join(map(str, (*entry, *slots)))).hex[-10:]


def child_id(parent: str, filler: str, filler_provenance: Provenance) -> str:
    """The id of the hop-1 query that an answer to `parent` gives rise to."""
    if parent.startswith("CS14_"):
        return f"{parent}_{_uuid(f'{parent}:{filler}:{format_provenance(filler_provenance)}')}"
    escaped = json.dumps(f"{parent}:{filler}:{normal_form(filler_provenance)}", ensure_ascii=False)[1:-1]
    return f"{parent}_{_uuid(escaped).hex[-12:]}"


def parent_id(query: str) -> str | None:
    """The hop-0 query of a hop-1 id; None for any other id."""
    match = _HOP_1.fullmatch(query)
    return match[1] if match else None
