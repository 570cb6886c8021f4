"""The neural reader: names, coreference and the built-in relations from one pass over each window."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from factwell.reading.candidates import VALUE
from factwell.reading.coreference import resolve
from factwell.reading.decoding import LEAST_CLAIM_SCORE, Proposal, decode_claims
from factwell.reading.mentions import Found, find_mentions
from factwell.reading.network import SHIPPED, Network
from factwell.reading.pieces import Floats, split_pieces
from factwell.reading.windows import Encoded, encode_window, split_windows
from factwell.records import Argument, Document, Reading, Span
from factwell.schema import Schema

PAIR_VECTOR_SIZE, SPAN_VECTOR_SIZE = 256, 384
_WINDOWS_KEPT = 64


class Reader:
    def __init__(self, folder: Path = SHIPPED) -> None:
        self.network = Network(folder)
        schema = Schema.builtin()
        self.relations = tuple(schema[name] for name in self.network.relations)

    def read(self, document: Document) -> Reading:
        """The reader's own claims, without their wording. A build uses `Pipeline`."""
        return self.analyse(document).reading

    def analyse(self, document: Document) -> "Analysis":
        return Analysis(self, document)


class Analysis:
    """One document as the reader understands it, for other sources to build on."""

    document: Document
    reading: Reading
    mentions: tuple[Argument, ...]
    """Every name, and every pronoun or description with its likeliest referent, in text order."""
    values: tuple[Argument, ...]
    """Spans that look like values of built-in relations. They may overlap, and aren't normalised."""

    def __init__(self, reader: Reader, document: Document) -> None:
        self.document, self._reader, self._network = document, reader, reader.network
        pieces = split_pieces(document.text, self._network.tokenizer)
        self._sentences = tuple(sentence.span for sentence in pieces)
        self._windows = list(split_windows(pieces))
        self._encodings: dict[int, Encoded] = {}
        found: list[Found] = []
        vectors, proposals, values = [], [], []
        for number, window in enumerate(self._windows):
            encoded = self._encoded(number)
            mentions, spans = find_mentions(document.text, window, encoded)
            if mentions:
                found += mentions
                vectors.append(self._network.describe(encoded.states, spans))
                proposals += self._propose(number)
            for span, score in zip(window.offsets(encoded.spans), encoded.scores[:, VALUE].tolist(), strict=True):
                if score >= LEAST_CLAIM_SCORE:
                    values.append(Argument(*span, document.text[span.start : span.end], span_score=score))
        referents, choices = resolve(self._network, found, np.concatenate(vectors), proposals) if found else ([], [])
        meanings = {
            mention.span: [
                Argument(*mention.span, mention.text, referent, None, round(mention.score, 4), round(chance, 4))
                for referent, chance in options
            ]
            for mention, options in zip(found, choices, strict=True)
        }
        claims = tuple(decode_claims(document, proposals, referents, meanings))
        self.mentions = tuple(options[0] for options in meanings.values() if options)
        self.values = tuple(values)
        self.reading = Reading(
            document.id, document.fingerprint, document.date, self._sentences, tuple(referents), claims
        )

    @property
    def relations(self) -> tuple[str, ...]:
        return self._network.relations

    def relate(self, pairs: Sequence[tuple[Span, Span]]) -> tuple[Floats, Floats]:
        """For any (subject, object) spans, give the probability of each of `relations`, and the pair's vector.

        The network is trained on pairs within a sentence. Both are zero where no window holds the two.
        """
        scores = np.zeros((len(pairs), len(self.relations)), np.float32)
        vectors = np.zeros((len(pairs), PAIR_VECTOR_SIZE), np.float32)
        asked: defaultdict[int, dict[int, tuple[tuple[int, int], tuple[int, int]]]] = defaultdict(dict)
        for row, (subject, filler) in enumerate(pairs):
            number = self._window_at(max(subject.start, filler.start))
            if (
                number >= 0
                and (a := self._windows[number].locate(subject))
                and (b := self._windows[number].locate(filler))
            ):
                asked[number][row] = a, b
        for number, ends in asked.items():
            # A pair is judged beside its rivals, so the reader's own candidates go along.
            encoded = self._encoded(number)
            spans = {(first, last): index for index, (first, last) in enumerate(encoded.spans.tolist())}
            rows = {(a, b): index for index, (a, b) in enumerate(encoded.pairs.tolist())}
            wanted = [
                rows.setdefault((spans.setdefault(a, len(spans)), spans.setdefault(b, len(spans))), len(rows))
                for a, b in ends.values()
            ]
            tables = np.array(list(spans), np.int64), np.array(list(rows), np.int64)
            all_scores, all_vectors = self._network.relate(self._windows[number].pieces, encoded.states, *tables)
            scores[list(ends)], vectors[list(ends)] = all_scores[wanted], all_vectors[wanted]
        return scores, vectors

    def embed(self, spans: Sequence[Span]) -> Floats:
        """Give the mean of the encoder's states over each span; zeros for one that holds no word."""
        vectors = np.zeros((len(spans), SPAN_VECTOR_SIZE), np.float32)
        for row, span in sorted(enumerate(spans), key=lambda item: item[1]):
            number = self._window_at(span.start)
            if number >= 0 and (pieces := self._windows[number].locate(span)):
                vectors[row] = self._encoded(number).states[pieces[0] : pieces[1] + 1].mean(axis=0)
        return vectors

    def _window_at(self, offset: int) -> int:
        return bisect_right(self._windows, offset, key=lambda window: self._sentences[window.first_sentence].start) - 1

    def _encoded(self, number: int) -> Encoded:
        if number not in self._encodings:
            if len(self._encodings) == _WINDOWS_KEPT:
                del self._encodings[next(iter(self._encodings))]
            self._encodings[number] = encode_window(self._network, self._windows[number])
        return self._encodings[number]

    def _propose(self, number: int) -> list[Proposal]:
        window, encoded = self._windows[number], self._encoded(number)
        if not len(encoded.pairs):
            return []
        scores, _ = self._network.relate(window.pieces, encoded.states, encoded.spans, encoded.pairs)
        offsets = window.offsets(encoded.spans)
        proposals = []
        for row, column in np.argwhere(scores >= LEAST_CLAIM_SCORE).tolist():
            subject, filler = encoded.pairs[row]
            sentence = self._sentences[window.pieces.sentences[encoded.spans[subject, 0]]]
            chances = float(scores[row, column]), float(encoded.scores[filler, VALUE])
            proposals.append(
                Proposal(self._reader.relations[column], offsets[subject], offsets[filler], sentence, *chances)
            )
        return proposals
