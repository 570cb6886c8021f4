"""The reader's three losses on one window."""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from factwell.reading.antecedents import Anaphor, antecedent_pairs, plain_words
from factwell.reading.candidates import REFERENCE, VALUE, candidate_pairs, distant_pairs, likely_spans
from factwell.reading.pieces import Floats, Ints, Pieces, candidate_spans
from factwell.records import Span
from factwell.training.examples import Example
from factwell.training.heads import Network, span_scores, span_states

LOSS_WEIGHTS = (0.7, 1.0, 0.5)
NO_MENTION = REFERENCE + 1
# Labels never show a pronoun whose owner is unnamed, so some passes hide the owner.
HIDE_ANTECEDENTS = 0.06


def window_losses(network: Network, example: Example, window: Pieces, random: np.random.Generator) -> Tensor:
    """Give the summed losses of mentions, relations and coreference."""
    spans = candidate_spans(window)
    if not len(spans):
        return torch.zeros(3, requires_grad=True)
    offsets = list(map(Span, window.starts[spans[:, 0]].tolist(), window.ends[spans[:, 1]].tolist()))
    kinds = np.array([example.kinds.get(span, NO_MENTION) for span in offsets])
    values = np.array([span in example.values for span in offsets], dtype=np.float32)
    states = network.encoder(torch.from_numpy(window.ids), torch.from_numpy(window.shapes))
    logits = network.mentions(states, torch.from_numpy(spans))
    mention_loss = F.cross_entropy(logits[:, :-1], torch.from_numpy(kinds), reduction="sum")
    mention_loss += F.binary_cross_entropy_with_logits(logits[:, -1], torch.from_numpy(values), reduction="sum")

    truth = np.eye(NO_MENTION + 1, dtype=np.float32)[kinds]
    truth[:, VALUE] = values
    scores = np.maximum(span_scores(logits.detach()).numpy(), truth)
    kept = likely_spans(scores, len(window))
    relation_loss = _relation_loss(
        network, example, window, states, spans[kept], [offsets[i] for i in kept], scores[kept]
    )
    labelled = np.flatnonzero(kinds != NO_MENTION)
    mentions = [offsets[i] for i in labelled]
    coreference_loss = _coreference_loss(network, example, window, states, spans[labelled], mentions, random)
    return torch.stack([mention_loss, relation_loss, coreference_loss])


def _relation_loss(
    network: Network, example: Example, window: Pieces, states: Tensor, spans: Ints, offsets: list[Span], scores: Floats
) -> Tensor:
    near = candidate_pairs(spans, window.sentences[spans[:, 0]], scores)
    distant = distant_pairs(window, spans, scores)
    pairs = np.vstack([near, distant])
    if not len(pairs):
        return torch.zeros(())
    logits, _ = network.relations(states, *map(torch.from_numpy, (window.sentences, spans, pairs)))
    targets, weights = np.zeros(logits.shape, np.float32), np.ones(logits.shape, np.float32)
    rows = {(offsets[subject], offsets[filler]): row for row, (subject, filler) in enumerate(near.tolist())}
    meaning: dict[str | Span, list[Span]] = {span: [span] for span in offsets}
    for span in offsets:
        if span in example.entities:
            meaning.setdefault(example.entities[span], []).append(span)
    for subject, filler, relation in example.stated:
        others = (rows.get((a, b)) for a in meaning.get(subject, ()) for b in meaning.get(filler, ()))
        weights[[row for row in others if row is not None], relation] = 0
    # The earlier end of a distant pair stands for its entity, however the fact's own sentence refers to that.
    distant_rows: defaultdict[tuple[str | Span | None, str | Span | None], list[int]] = defaultdict(list)
    entity = example.entities.get
    for row, (a, b) in enumerate(distant.tolist(), len(near)):
        ends = (entity(offsets[a], ""), offsets[b]) if a < b else (offsets[a], entity(offsets[b], ""))
        distant_rows[ends].append(row)
    for subject, filler, relation in example.facts:
        if (own := rows.get((subject, filler))) is not None:
            targets[own, relation] = weights[own, relation] = 1
        targets[distant_rows[entity(subject), filler] + distant_rows[subject, entity(filler)], relation] = 1
    return F.binary_cross_entropy_with_logits(
        logits, torch.from_numpy(targets), torch.from_numpy(weights), reduction="sum"
    )


def _coreference_loss(
    network: Network,
    example: Example,
    window: Pieces,
    states: Tensor,
    spans: Ints,
    offsets: list[Span],
    random: np.random.Generator,
) -> Tensor:
    mentions = [
        Anaphor(plain_words(example.text[span.start : span.end]), sentence, example.kinds[span] != REFERENCE)
        for span, sentence in zip(offsets, window.sentences[spans[:, 0]].tolist(), strict=True)
    ]
    pairs, features = antecedent_pairs(mentions)
    if not len(pairs):
        return torch.zeros(())
    entities = np.array([example.entities[span] for span in offsets])
    same = entities[:, None] == entities[None, :]
    hidden = np.array([not mention.is_name and random.random() < HIDE_ANTECEDENTS for mention in mentions])
    scores = network.coreference(
        span_states(states, torch.from_numpy(spans)), *map(torch.from_numpy, (pairs, features))
    )
    offered = np.zeros_like(same)
    offered[pairs[:, 0], pairs[:, 1]] = True
    offered &= ~(same & hidden[:, None])
    right = offered & same
    table = torch.zeros(len(spans), len(spans) + 1).index_put(tuple(torch.from_numpy(pairs.T)), scores)

    def total(allowed: np.ndarray, none_allowed: np.ndarray) -> Tensor:
        return table.masked_fill(~torch.from_numpy(np.column_stack([allowed, none_allowed])), -1e4).logsumexp(dim=1)

    return (total(offered, np.ones(len(spans), bool)) - total(right, ~right.any(axis=1))).sum()
