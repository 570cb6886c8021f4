"""Which spans and pairs are worth the network's attention. Training and reading choose them alike."""

import numpy as np

from factwell.reading.pieces import Floats, Ints
from factwell.records import ENTITY_TYPES

# The columns of a span's probabilities. A name may also be a value (an alias), so VALUE is scored apart.
NAMES = slice(0, len(ENTITY_TYPES))
PER, ORG = ENTITY_TYPES.index("PER"), ENTITY_TYPES.index("ORG")
REFERENCE = len(ENTITY_TYPES)
VALUE = REFERENCE + 1

LEAST_SPAN_SCORE = 0.08
MOST_SPANS_APART = 24


def likely_spans(scores: Floats, pieces: int) -> Ints:
    """Give the rows that are likely enough to be a mention of some kind, in order."""
    best = np.maximum(scores[:, NAMES].sum(axis=1), scores[:, REFERENCE:].max(axis=1))
    likeliest = np.argsort(-best, kind="stable")[: pieces // 2 + 4]
    return np.sort(likeliest[best[likeliest] > LEAST_SPAN_SCORE])


def candidate_pairs(spans: Ints, sentences: Ints, scores: Floats) -> Ints:
    """Give (subject, object) indices into `spans`, which are in text order, for each pair that might be a fact."""
    agent = scores[:, PER] + scores[:, ORG] + scores[:, REFERENCE] > LEAST_SPAN_SCORE
    named = scores[:, NAMES].sum(axis=1) > LEAST_SPAN_SCORE
    body = scores[:, ORG] + scores[:, REFERENCE] > LEAST_SPAN_SCORE
    order = np.arange(len(spans))
    # A place is the subject only of its membership in a body.
    allowed = agent[:, None] | (named[:, None] & body[None, :])
    allowed &= sentences[:, None] == sentences[None, :]
    allowed &= (spans[:, None, 1] < spans[None, :, 0]) | (spans[None, :, 1] < spans[:, None, 0])
    opens_sentence = order - np.searchsorted(sentences, sentences) < 2
    allowed &= (abs(order[:, None] - order[None, :]) <= MOST_SPANS_APART) | opens_sentence[:, None]
    return np.argwhere(allowed)
