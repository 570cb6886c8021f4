"""The neural reader: names, coreference and the built-in relations from one pass over each window."""

from pathlib import Path

import numpy as np

from factwell.reading.candidates import VALUE
from factwell.reading.coreference import resolve
from factwell.reading.decoding import LEAST_CLAIM_SCORE, Proposal, decode_claims, doubt_distant
from factwell.reading.encoding import Encoding
from factwell.reading.mentions import Found, find_mentions
from factwell.reading.network import SHIPPED, Network
from factwell.records import Argument, Document, Reading
from factwell.schema import Schema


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
    encoding: Encoding
    reading: Reading
    mentions: tuple[Argument, ...]
    """Every name, and every pronoun or description with its likeliest referent, in text order."""
    values: tuple[Argument, ...]
    """Spans that look like values of built-in relations. They may overlap, and aren't normalised."""

    def __init__(self, reader: Reader, document: Document) -> None:
        self.document, self._reader, self._network = document, reader, reader.network
        self.encoding = Encoding(reader.network, document.text)
        self._encodings = {reader.network.digest: self.encoding}
        found: list[Found] = []
        vectors, proposals, values = [], [], []
        for number, window in enumerate(self.encoding.windows):
            encoded = self.encoding.encoded(number)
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
            document.id, document.fingerprint, document.date, self.encoding.sentences, tuple(referents), claims
        )

    def encoding_by(self, network: Network) -> Encoding:
        """The text as this reader sees it, or an earlier one."""
        if network.digest not in self._encodings:
            self._encodings[network.digest] = Encoding(network, self.document.text)
        return self._encodings[network.digest]

    def _propose(self, number: int) -> list[Proposal]:
        window, encoded = self.encoding.windows[number], self.encoding.encoded(number)
        if not len(encoded.pairs):
            return []
        scores, _ = self._network.relate(window.pieces, encoded.states, encoded.spans, encoded.pairs)
        offsets = window.offsets(encoded.spans)
        proposals = []
        for row, column in np.argwhere(scores >= LEAST_CLAIM_SCORE).tolist():
            subject, filler = encoded.pairs[row]
            sentence = self.encoding.sentences[window.pieces.sentences[encoded.spans[max(subject, filler), 0]]]
            chances = float(scores[row, column]), float(encoded.scores[filler, VALUE])
            proposals.append(
                Proposal(self._reader.relations[column], offsets[subject], offsets[filler], sentence, *chances)
            )
        return doubt_distant(proposals)
