"""All that a model is told about a document's pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, cast, get_args

import numpy as np

from factwell.reading import syntax
from factwell.reading.learnt import features
from factwell.reading.learnt.pairs import Context, Pair
from factwell.reading.pieces import Floats, Ints
from factwell.records import Argument, Reading, Span
from factwell.schema.names import fold

if TYPE_CHECKING:
    from factwell.reading.encoding import Encoding

Method = Literal["reader", "multir", "paper"]
METHODS: tuple[Method, ...] = get_args(Method)

VECTOR_SIZE = 256 + 29 + 2 * 384
"""A pair's vector, its built-in scores, and the state of each end."""
_LIKELY = 0.4
_MOST_CLAIMS = 8
_MOST_MENTIONS = 8


@dataclass(frozen=True, slots=True)
class Vectors:
    """The reader's view of some pairs. An end is in many pairs, so its vector is kept once."""

    pairs: Floats
    ends: Floats
    rows: Ints
    """Each pair's subject and object in `ends`."""

    def take(self, pairs: Sequence[int] | slice) -> Floats:
        subjects, objects = self.rows[pairs].T
        return np.hstack([self.pairs[pairs], self.ends[subjects], self.ends[objects]])


def vectors_of(encoding: "Encoding", reading: Reading, pairs: Sequence[Pair]) -> Vectors:
    """Each pair's vector and built-in scores, and for each end the mean state of its first few names."""
    scores, vectors = encoding.relate([(_span(pair.subject), _span(pair.object)) for pair in pairs])
    numbers: dict[tuple[Span, ...], int] = {}

    def number(end: Argument) -> int:
        spans = (_span(end),) if end.referent is None else reading.referents[end.referent].mentions
        return numbers.setdefault(spans[:_MOST_MENTIONS], len(numbers))

    rows = np.array([(number(pair.subject), number(pair.object)) for pair in pairs])
    states = encoding.embed([span for spans in numbers for span in spans])
    counts = np.array([len(spans) for spans in numbers])
    ends = np.add.reduceat(states, counts.cumsum() - counts) / counts[:, None]
    return Vectors(np.hstack([vectors, np.sqrt(scores)]).astype(np.float16), ends.astype(np.float16), rows)


def _span(end: Argument) -> Span:
    return Span(end.start, end.end)


class Describer:
    """Gives the binary features of one document's pairs, by one method."""

    def __init__(self, context: Context, method: Method) -> None:
        self.context, self.method = context, method
        self._said: defaultdict[tuple[int | None, int | None], dict[str, None]] = defaultdict(dict)
        self._about: defaultdict[int | None, dict[str, None]] = defaultdict(dict)
        self._bodies: defaultdict[int | None, dict[int | None, None]] = defaultdict(dict)
        for claim in context.reading.claims if method == "reader" else ():
            subject, filler = claim.subject.referent, claim.object.referent
            if claim.score < _LIKELY:
                continue
            self._about[subject][claim.relation] = None
            if claim.relation == "title":
                self._about[subject].update(dict.fromkeys(fold(claim.object.value or "").split()[-2:]))
            elif filler is not None:
                self._said[subject, filler][claim.relation] = self._said[filler, subject][f"^{claim.relation}"] = None
                self._about[filler][f"^{claim.relation}"] = self._bodies[subject][filler] = None

    def sentences(self, pairs: Sequence[Pair]) -> dict[int, features.Sentence]:
        numbers = list(dict.fromkeys(pair.sentence for pair in pairs))
        parses = syntax.parse([self.context.quote(number) for number in numbers])
        spans = self.context.reading.sentences
        return {n: features.Sentence(parse, spans[n].start) for n, parse in zip(numbers, parses, strict=True)}

    def features(self, sentence: features.Sentence, pair: Pair) -> list[str]:
        if self.method == "paper":
            return list(dict.fromkeys(features.paper_features(sentence, pair)))
        found = list((features.object_features if pair.apart else features.full_features)(sentence, pair))
        if self.method == "reader":
            found += self._in_document(pair)
        return list(dict.fromkeys(found))

    def _in_document(self, pair: Pair) -> Iterator[str]:
        """What the rest of the document says of the two."""
        context, subject, filler = self.context, cast(int, pair.subject.referent), pair.object.referent
        where = "across" if pair.apart else "within"
        rank = min(context.salience[subject], 3)
        yield from (f"{where} {'-'.join(pair.kinds)}", f"{where} {pair.kinds[0]} rank {rank}")
        yield f"apart {max(-1, min(pair.apart, 4))}"
        yield f"{where} mentions {len(context.of_referent[subject]).bit_length()}"
        yield from (f"subject is: {word}" for word in list(self._about[subject])[: 2 * _MOST_CLAIMS])
        if pair.apart:
            others = {mention.referent for mention in context.in_sentence.get(pair.sentence, ())} - {filler}
            types = {context.reading.referents[cast(int, other)].type for other in others}
            yield f"across rank {rank} rival {pair.kinds[0] in types} person {'PER' in types}"
            yield from (
                f"across, beside its {said}" for other in others for said in self._said.get((subject, other), ())
            )
        if filler is not None:
            yield f"object rank {min(context.salience[filler], 3)}"
            yield from (f"object is: {word}" for word in list(self._about[filler])[:_MOST_CLAIMS])
            yield from (f"{where} reader says: {said}" for said in self._said.get((subject, filler), ("nothing",)))
