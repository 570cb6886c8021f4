"""Which spans and pairs are worth the network's attention. Training and reading choose them alike."""

from itertools import groupby

import numpy as np

from factwell.reading.pieces import Floats, Ints, Pieces
from factwell.records import ENTITY_TYPES

# The columns of a span's probabilities. A name may also be a value (an alias), so VALUE is scored apart.
NAMES = slice(0, len(ENTITY_TYPES))
PER, ORG = ENTITY_TYPES.index("PER"), ENTITY_TYPES.index("ORG")
REFERENCE = len(ENTITY_TYPES)
VALUE = REFERENCE + 1

LEAST_SPAN_SCORE = 0.08
MOST_SPANS_APART = 24
_LEAST_TOPIC_SCORE, _LEAST_FILLER_SCORE = 0.5, 0.25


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


def distant_pairs(window: Pieces, spans: Ints, scores: Floats) -> Ints:
    """Pair what a sentence holds with those whom it may be about without naming them: "Founded in 1999."

    They are the window's first person and first organisation, and the name that opens the latest sentence to have one.
    """
    sentences, ids = window.sentences[spans[:, 0]].tolist(), window.ids.tolist()
    pieces = [frozenset(ids[first : last + 1]) for first, last in spans.tolist()]
    agents = (scores[:, PER] + scores[:, ORG] > _LEAST_TOPIC_SCORE).tolist()
    fillers = (np.maximum(scores[:, NAMES].sum(axis=1), scores[:, VALUE]) > _LEAST_FILLER_SCORE).tolist()
    topics: dict[str, int] = {}
    pairs: list[tuple[int, int]] = []
    for _, group in groupby(range(len(spans)), key=sentences.__getitem__):
        rows = list(group)
        named = [row for row in rows if agents[row]]
        mentioned = [pieces[row] for row in named]
        for topic in topics.values():
            if any(name <= pieces[topic] or pieces[topic] <= name for name in mentioned):
                continue
            mentioned.append(pieces[topic])
            pairs += [(topic, row) for row in rows if fillers[row]] + [(row, topic) for row in named]
        for row in named:
            topics.setdefault("person" if scores[row, PER] > scores[row, ORG] else "organisation", row)
        if named:
            topics["latest"] = named[0]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)
