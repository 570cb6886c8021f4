"""A piece of evidence as provenance within TAC's limits, and a date in TAC's form."""

import re
from collections.abc import Iterator

from factwell.facts import Evidence, Value
from factwell.records import Span
from factwell.schema import values
from factwell.schema.values import periods
from factwell.tac.provenance import MAX_CHARACTERS

_SPACE = re.compile(r"\s+")
_UNLIKE_DAYS = ("2004-12-30", "2016-07-11")


def justification(text: str, evidence: Evidence) -> list[Span]:
    """The sentence if it fits one passage; else as much of it as does, around both mentions or around each."""
    sentence = Span(evidence.start, evidence.end)
    ends = sorted(Span(end.start, end.end) for end in (evidence.subject, evidence.object))
    ends = [end for end in ends if sentence.start <= end.start < sentence.end] or [sentence]
    both = Span(ends[0].start, max(end.end for end in ends))
    if both.end - both.start <= MAX_CHARACTERS or len(ends) == 1:
        return [_window(text, both, sentence)]
    # The words that state the relation mostly lie between the two, so each passage reaches towards the other.
    first = _window(text, ends[0], Span(both.start, max(ends[0].end, ends[1].start)))
    return [first, _window(text, ends[1], Span(min(first.end, ends[1].start), sentence.end), leftwards=True)]


def _window(text: str, core: Span, bounds: Span, leftwards: bool = False) -> Span:
    """`core`, grown by whole words within `bounds` up to the limit."""
    core = Span(core.start, min(core.end, core.start + MAX_CHARACTERS))
    room = MAX_CHARACTERS - (core.end - core.start)
    left = min(core.start - bounds.start, room if leftwards else max(room // 2, room - max(bounds.end - core.end, 0)))
    start, end = core.start - left, max(min(core.end + room - left, bounds.end), core.end)
    if start > bounds.start or text[start].isspace():
        start = next((gap.end() for gap in _SPACE.finditer(text, start, core.start)), core.start)
    if end < bounds.end or text[end - 1].isspace():
        end = max((gap.start() for gap in _SPACE.finditer(text, core.end, end + 1)), default=core.end)
    return Span(start, end)


def tac_date(value: Value) -> str | None:
    """`YYYY-MM-DD`, with X for what isn't known; None if nothing is."""
    if period := periods.period(value.value):
        if value.precision in ("decade", "century"):
            return f"{value.value}-XX-XX"
        parts = list(_shared(period.first.isoformat(), period.last.isoformat()))
    else:
        # Kept as written, for want of a document date. What it means on any day, such as the month, still holds.
        first, second = (values.normalise("date", value.value, day) or "" for day in _UNLIKE_DAYS)
        if not (periods.period(first) and periods.period(second)) or "W" in first + second:
            return None
        parts = list(_shared(first, second))
    date = "-".join([*parts, "XX", "XX"][:3])
    return date if date.strip("X-") else None


def _shared(first: str, second: str) -> Iterator[str]:
    for ours, theirs in zip(first.split("-"), second.split("-"), strict=False):
        yield ours if ours == theirs else "X" * len(ours)
