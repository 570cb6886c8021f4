"""Find the same words again in an edited text."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import eq

from factwell.judgements import Mark
from factwell.records import Span

_CONTEXT = 200
_LEAST_SHARED = 0.5
"""Of the shorter text's runs of three words. With less, the id may have passed to a namesake's document."""


def relocate(marks: Iterable[Mark], old: str, new: str, fingerprint: str) -> Iterator[Mark]:
    """The marks in the new text. A quote moves with all its marks or not at all, so a reworded one is judged anew."""
    is_edit = _is_edit(old, new)
    quotes: dict[int, list[Mark]] = {}
    for mark in marks:
        if mark.role != "name":
            quotes.setdefault(mark.part, []).append(mark)
        elif is_edit and (span := find_again(mark.span, old, new)):
            yield Mark(mark.part, mark.role, fingerprint, *span)
    for quote in quotes.values():
        moved = [Mark(m.part, m.role, fingerprint, *span) for m in quote if (span := find_again(m.span, old, new))]
        if len(moved) == len(quote):
            yield from moved


def find_again(span: Span, old: str, new: str) -> Span | None:
    """Of the places with these words, however they are spaced, the one whose surroundings are most alike."""
    words = old[span.start : span.end].split()
    if not words:
        return None
    opening = r"(?<!\w)" if span.start == 0 or not old[span.start - 1].isalnum() else ""
    closing = r"(?!\w)" if not old[span.end : span.end + 1].isalnum() else ""
    before, after = _surroundings(old, span)

    def likeness(found: Span) -> tuple[int, int]:
        left, right = _surroundings(new, found)
        return _shared_start(before, left) + _shared_start(after, right), -abs(found.start - span.start)

    matches = re.finditer(opening + r"\s+".join(map(re.escape, words)) + closing, new)
    return max((Span(*match.span()) for match in matches), key=likeness, default=None)


def _surroundings(text: str, span: Span) -> tuple[str, str]:
    """Both read outwards."""
    before, after = text[max(span.start - _CONTEXT, 0) : span.start], text[span.end : span.end + _CONTEXT]
    return " ".join(before.split())[::-1], " ".join(after.split())


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _is_edit(old: str, new: str) -> bool:
    def runs(text: str) -> set[tuple[str, ...]]:
        words = re.findall(r"\w+", text)
        return set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}

    first, second = runs(old), runs(new)
    return len(first & second) >= _LEAST_SHARED * min(len(first), len(second))
