"""Choose, among a window's overlapping spans, its names and its references to them."""

from dataclasses import dataclass

import numpy as np

from factwell.reading.candidates import LEAST_SPAN_SCORE, NAMES, REFERENCE
from factwell.reading.pieces import Case, Floats, Ints
from factwell.reading.pronouns import PRONOUNS
from factwell.reading.windows import Encoded, Window
from factwell.records import Span

LEAST_NAME_SCORE = 0.3


@dataclass(frozen=True, slots=True)
class Found:
    """A name, or a pronoun or description that may stand for one."""

    span: Span
    text: str
    sentence: int
    score: float
    types: Floats | None
    """A name's probability of each entity type; None for a reference."""


def find_mentions(text: str, window: Window, encoded: Encoded) -> tuple[list[Found], Ints]:
    """Give the mentions in text order, and their pieces."""
    pieces = window.pieces
    name_scores = encoded.scores[:, NAMES].sum(axis=1)
    in_name = np.zeros(len(pieces), bool)
    chosen: dict[tuple[int, int], tuple[float, Floats | None]] = {}
    for row in np.argsort(-name_scores, kind="stable"):
        first, last = encoded.spans[row].tolist()
        is_name = name_scores[row] >= max(LEAST_NAME_SCORE, encoded.scores[row, REFERENCE])
        if is_name and not in_name[first : last + 1].any():
            in_name[first : last + 1] = True
            chosen[first, last] = float(name_scores[row]), encoded.scores[row, NAMES]
    for (first, last), score in zip(encoded.spans.tolist(), encoded.scores[:, REFERENCE].tolist(), strict=True):
        if score > LEAST_SPAN_SCORE and not in_name[last]:
            chosen[first, last] = score, None
    # The network marks a pronoun only where it ends a built-in fact, but learnt relations need them all.
    is_short = (pieces.ends - pieces.starts <= 3) & (pieces.cases != Case.SYMBOL)
    for piece in np.flatnonzero(is_short & ~in_name & (pieces.sentences >= window.first_sentence)).tolist():
        start, end = pieces.starts[piece], pieces.ends[piece]
        if text[start:end].lower() in PRONOUNS and not (text[start - 1 : start] + text[end : end + 1]).strip(
            ' \r\n.,;"“'
        ):
            chosen.setdefault((piece, piece), (LEAST_SPAN_SCORE, None))
    spans = np.array(sorted(chosen), dtype=np.int64).reshape(-1, 2)
    mentions = [
        Found(span, text[span.start : span.end], int(pieces.sentences[first]), *chosen[first, last])
        for span, (first, last) in zip(window.offsets(spans), spans.tolist(), strict=True)
    ]
    return mentions, spans
