"""Claims from a learnt model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from factwell.errors import ModelError
from factwell.reading.learnt.describing import Describer, Vectors, vectors_of
from factwell.reading.learnt.model import Model
from factwell.reading.learnt.pairs import Context, Pair, find_pairs, pair_of
from factwell.reading.network import network_with
from factwell.records import Claim, Document, Reading
from factwell.schema import values

if TYPE_CHECKING:
    from factwell.reading.reader import Analysis

SHIPPED = Path(__file__).parents[2] / "models" / "multir.npz"
LEAST_CLAIM_SCORE, LEAST_VOTE = 0.1, 0.2
_PAIRS_A_BATCH = 2000


class LearntSource:
    """Reads every sentence for the relations of a user's model."""

    def __init__(self, model: Model) -> None:
        self.model, self.schema, self.digest = model, model.schema, model.digest
        self._network = network_with(model.reader) if model.reader else None
        if model.method == "reader" and not self._network:
            names = ", ".join(model.schema.names)
            raise ModelError(f"the model of {names} was learnt on a reader that this version lacks; upgrade factwell")
        self.name = f"learnt:{self.digest[:12]}"

    def claims(self, analysis: "Analysis") -> list[Claim]:
        model, context = self.model, Context.of(analysis)
        pairs = find_pairs(context, model.schema, across=model.method == "reader")
        vectors = None
        if model.method == "reader" and self._network and pairs:
            vectors = vectors_of(analysis.encoding_by(self._network), analysis.reading, pairs)
        return claims_of(model, self.name, context, pairs, vectors)


class ShippedMultiR:
    """A second opinion on each of the reader's claims, from words and syntax alone.

    It proposes no pairs of its own: of those that the reader doesn't also claim, only a few in a hundred are right.
    """

    name = "multir"

    def __init__(self, model: Model) -> None:
        self.model, self.schema, self.digest = model, model.schema, model.digest

    def claims(self, analysis: "Analysis") -> list[Claim]:
        return self.vote(analysis.document, analysis.reading)

    def vote(self, document: Document, reading: Reading) -> list[Claim]:
        """`reading` holds the reader's own claims."""
        context = Context(document, reading, (), ())
        claims = [claim for claim in reading.claims if claim.relation in self.schema and not claim.is_distant]
        pairs = [pair_of(context, claim, self.schema[claim.relation]) for claim in claims]
        columns = {name: column for column, name in enumerate(self.schema.names)}
        return [
            replace(claim, source=self.name, score=round(score, 4))
            for claim, scores in zip(claims, _probabilities(self.model, context, pairs, None), strict=True)
            if (score := scores[columns[claim.relation]]) >= LEAST_VOTE
        ]


@cache
def shipped_multir() -> ShippedMultiR:
    return ShippedMultiR(Model.load(SHIPPED))


def claims_of(
    model: Model, source: str, context: Context, pairs: Sequence[Pair], vectors: Vectors | None = None
) -> list[Claim]:
    """The best claim that each sentence makes of each fact."""
    best: dict[object, Claim] = {}
    likely = (
        (pair, relation, round(score, 4))
        for pair, scores in zip(pairs, _probabilities(model, context, pairs, vectors), strict=True)
        for relation, score in zip(model.schema, scores, strict=True)
        if score >= LEAST_CLAIM_SCORE
    )
    for pair, relation, score in likely:
        subject, filler = pair.subject, pair.object
        if relation.value:
            filler = replace(filler, value=values.normalise(relation.value, filler.text, context.document.date))
            if filler.value is None:
                continue
        elif relation.symmetric and filler.start < subject.start and not pair.apart:
            subject, filler = filler, subject
        key = pair.sentence, relation.name, subject.referent, filler.referent, filler.value
        if key not in best or score > best[key].score:
            span, quote = context.reading.sentences[pair.sentence], context.quote(pair.sentence)
            best[key] = Claim(source, relation.name, subject, filler, span, quote, score)
    return list(best.values())


def _probabilities(
    model: Model, context: Context, pairs: Sequence[Pair], vectors: Vectors | None
) -> Iterator[list[float]]:
    """Of each relation, for each pair."""
    describer = Describer(context, model.method)
    for start in range(0, len(pairs), _PAIRS_A_BATCH):
        batch = pairs[part := slice(start, start + _PAIRS_A_BATCH)]
        sentences = describer.sentences(batch)
        features = (describer.features(sentences[pair.sentence], pair) for pair in batch)
        kinds = [pair.kinds for pair in batch]
        yield from model.probabilities(features, vectors.take(part) if vectors else None, kinds).tolist()
