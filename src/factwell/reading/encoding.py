"""A text as one network sees it: the states of its windows, from which any span or pair can be judged."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from factwell.reading.network import Network
from factwell.reading.pieces import Floats, split_pieces
from factwell.reading.windows import Encoded, encode_window, split_windows
from factwell.records import Span

PAIR_VECTOR_SIZE, SPAN_VECTOR_SIZE = 256, 384
_WINDOWS_KEPT = 64


class Encoding:
    """A window is encoded when it is first needed."""

    def __init__(self, network: Network, text: str) -> None:
        self.network = network
        pieces = split_pieces(text, network.tokenizer)
        self.sentences = tuple(sentence.span for sentence in pieces)
        self.windows = list(split_windows(pieces))
        self._encodings: dict[int, Encoded] = {}

    def relate(self, pairs: Sequence[tuple[Span, Span]]) -> tuple[Floats, Floats]:
        """For any (subject, object) spans, give the probability of each relation, and the pair's vector.

        Both are zero where no window holds the two.
        """
        scores = np.zeros((len(pairs), len(self.network.relations)), np.float32)
        vectors = np.zeros((len(pairs), PAIR_VECTOR_SIZE), np.float32)
        asked: defaultdict[int, dict[int, tuple[tuple[int, int], tuple[int, int]]]] = defaultdict(dict)
        for row, (subject, filler) in enumerate(pairs):
            number = self._window_at(max(subject.start, filler.start))
            if (
                number >= 0
                and (a := self.windows[number].locate(subject))
                and (b := self.windows[number].locate(filler))
            ):
                asked[number][row] = a, b
        for number, ends in asked.items():
            # A pair is judged beside its rivals, so the reader's own candidates go along.
            encoded = self.encoded(number)
            spans = {(first, last): index for index, (first, last) in enumerate(encoded.spans.tolist())}
            rows = {(a, b): index for index, (a, b) in enumerate(encoded.pairs.tolist())}
            wanted = [
                rows.setdefault((spans.setdefault(a, len(spans)), spans.setdefault(b, len(spans))), len(rows))
                for a, b in ends.values()
            ]
            tables = np.array(list(spans), np.int64), np.array(list(rows), np.int64)
            all_scores, all_vectors = self.network.relate(self.windows[number].pieces, encoded.states, *tables)
            scores[list(ends)], vectors[list(ends)] = all_scores[wanted], all_vectors[wanted]
        return scores, vectors

    def embed(self, spans: Sequence[Span]) -> Floats:
        """Give the mean of the encoder's states over each span; zeros for one that holds no word."""
        vectors = np.zeros((len(spans), SPAN_VECTOR_SIZE), np.float32)
        for row, span in sorted(enumerate(spans), key=lambda item: item[1]):
            number = self._window_at(span.start)
            if number >= 0 and (pieces := self.windows[number].locate(span)):
                vectors[row] = self.encoded(number).states[pieces[0] : pieces[1] + 1].mean(axis=0)
        return vectors

    def _window_at(self, offset: int) -> int:
        return bisect_right(self.windows, offset, key=lambda window: self.sentences[window.first_sentence].start) - 1

    def encoded(self, number: int) -> Encoded:
        if number not in self._encodings:
            if len(self._encodings) == _WINDOWS_KEPT:
                del self._encodings[next(iter(self._encodings))]
            self._encodings[number] = encode_window(self.network, self.windows[number])
        return self._encodings[number]
