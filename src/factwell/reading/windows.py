"""A document of any length as windows that the encoder can take, and what the network finds in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from factwell.reading.candidates import candidate_pairs, distant_pairs, likely_spans
from factwell.reading.network import Network
from factwell.reading.pieces import Floats, Ints, Pieces, candidate_spans, join_window
from factwell.records import Span

WINDOW_PIECES = 320
OPENING_PIECES, PRECEDING_PIECES = 32, 64


@dataclass(frozen=True, slots=True)
class Window:
    pieces: Pieces
    first_sentence: int
    """Earlier sentences in it are only context."""

    def offsets(self, spans: Ints) -> list[Span]:
        return list(map(Span, self.pieces.starts[spans[:, 0]].tolist(), self.pieces.ends[spans[:, 1]].tolist()))

    def locate(self, span: Span) -> tuple[int, int] | None:
        """The first and last of its pieces that a span of the text touches."""
        touched = np.flatnonzero((self.pieces.starts < span.end) & (self.pieces.ends > span.start))
        return (int(touched[0]), int(touched[-1])) if len(touched) else None


@dataclass(frozen=True, slots=True)
class Encoded:
    states: Floats
    spans: Ints
    """The likely mentions, in text order."""
    scores: Floats
    pairs: Ints


def split_windows(sentences: Sequence[Pieces]) -> Iterator[Window]:
    """Each window opens with the document's title and the sentence before its own, which say who "she" is."""
    first = 0
    while first < len(sentences):
        context = [sentences[0]] if first > 1 and len(sentences[0]) <= OPENING_PIECES else []
        context += [sentence for sentence in sentences[max(first - 1, 0) : first] if len(sentence) <= PRECEDING_PIECES]
        end, size = first + 1, len(sentences[first])
        while end < len(sentences) and size + len(sentences[end]) <= WINDOW_PIECES:
            end, size = end + 1, size + len(sentences[end])
        yield Window(join_window([*context, *sentences[first:end]]), first)
        first = end


def encode_window(network: Network, window: Window) -> Encoded:
    spans = candidate_spans(window.pieces, window.first_sentence)
    # The graph needs at least one span, so the opening marker always goes along.
    states, scores = network.encode(window.pieces, np.vstack([spans, [[0, 0]]]))
    kept = likely_spans(scores[:-1], len(window.pieces))
    spans, scores = spans[kept], scores[kept]
    pairs = candidate_pairs(spans, window.pieces.sentences[spans[:, 0]], scores)
    if network.reads_across:
        pairs = np.vstack([pairs, distant_pairs(window.pieces, spans, scores)])
    return Encoded(states, spans, scores, pairs)
