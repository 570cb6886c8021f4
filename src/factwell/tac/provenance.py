"""Provenance: passages of the raw source documents, written `docid:begin-end`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

MAX_CHARACTERS = 150
MAX_PASSAGES = 4

_OFFSETS = re.compile(r"\s*(\d{1,12})\s*-\s*(\d{1,12})\s*", re.ASCII)


class Passage(NamedTuple):
    """Unlike factwell's own spans, it includes its end."""

    document: str
    begin: int
    end: int

    def __str__(self) -> str:
        return f"{self.document}:{self.begin}-{self.end}"

    @property
    def length(self) -> int:
        return max(self.end - self.begin + 1, 0)

    def overlap(self, other: "Passage") -> int:
        if self.document != other.document:
            return 0
        return max(min(self.end, other.end) - max(self.begin, other.begin) + 1, 0)


Provenance = tuple[Passage, ...]


def parse_provenance(text: str, document: str | None = None) -> Provenance:
    """Read a comma-separated list. In 2013 the document has its own column, and the list holds offsets alone."""
    passages = []
    for part in filter(str.strip, text.split(",")):
        name, _, offsets = part.rpartition(":") if document is None else (document, "", part)
        match = _OFFSETS.fullmatch(offsets)
        if not match or not name.strip():
            form = "docid:begin-end" if document is None else "begin-end"
            raise ValueError(f"{part[:60]!r} is not provenance of the form {form}")
        passages.append(Passage(name.strip(), int(match[1]), int(match[2])))
    return tuple(passages)


def format_provenance(passages: Iterable[Passage]) -> str:
    return ",".join(map(str, passages))


def normal_form(passages: Provenance) -> str:
    """What the Cold Start tools match and hash. They sort the end as a string."""
    cut = [p._replace(end=min(p.end, p.begin + MAX_CHARACTERS - 1)) for p in passages[:MAX_PASSAGES]]
    return format_provenance(sorted(cut, key=lambda p: (p.document, p.begin, str(p.end))))
