"""What the reader computes from the encoder's states: mentions, relations and coreference."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from factwell.reading.antecedents import FEATURES
from factwell.reading.candidates import VALUE
from factwell.reading.pieces import LONGEST_SPAN
from factwell.training.encoder import HEAD_WIDTH, POSITIONS, WIDTH, Encoder

SPAN_WIDTH, PAIR_WIDTH, PAIR_HEADS, COREFERENCE_WIDTH = 160, 256, 4, 160
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50)


def _embedding(count: int, width: int, scale: float = 0.1) -> nn.Embedding:
    embedding = nn.Embedding(count, width)
    nn.init.normal_(embedding.weight, std=scale)
    return embedding


def _running_sums(states: Tensor) -> Tensor:
    return torch.cat([torch.zeros_like(states[:1]), states.cumsum(0)])


def _mean(sums: Tensor, first: Tensor, last: Tensor) -> Tensor:
    return (sums.index_select(0, last + 1) - sums.index_select(0, first)) / (last - first + 1).clamp(min=1)[:, None]


def span_states(states: Tensor, spans: Tensor) -> Tensor:
    first, last = spans[:, 0], spans[:, 1]
    ends = [states.index_select(0, first), states.index_select(0, last)]
    return torch.cat([*ends, _mean(_running_sums(states), first, last)], dim=1)


class Mentions(nn.Module):
    """For each span: logits of the six types, of a reference and of none; then the logit of a value."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * SPAN_WIDTH)
        self.widths = _embedding(LONGEST_SPAN, SPAN_WIDTH)
        self.classify = nn.Linear(SPAN_WIDTH, VALUE + 2)
        self.classify.bias.data = torch.tensor([0.0] * VALUE + [5.0, -5.0])

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        first, last = spans[:, 0], spans[:, 1]
        opening, closing, inside = self.project(states).split(SPAN_WIDTH, dim=1)
        hidden = opening.index_select(0, first) + closing.index_select(0, last) + self.widths(last - first)
        return self.classify(F.gelu(hidden + _mean(_running_sums(inside), first, last)))


def span_scores(logits: Tensor) -> Tensor:
    """Probabilities, in the columns of `reading.candidates`."""
    return torch.cat([logits[:, :-1].softmax(dim=1)[:, :-1], logits[:, -1:].sigmoid()], dim=1)


class PairBlock(nn.Module):
    """Each pair looks at the text, guided by where its two ends are."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.LayerNorm(PAIR_WIDTH), nn.Linear(PAIR_WIDTH, PAIR_WIDTH))
        self.key_value = nn.Linear(WIDTH, 2 * PAIR_WIDTH)
        places = 2 * len(_DISTANCES) + 2
        self.from_subject, self.from_object = _embedding(places, PAIR_HEADS), _embedding(places, PAIR_HEADS)
        for embedding in (self.from_subject, self.from_object):
            embedding.weight.data[-1] = -0.5
        self.between = nn.Parameter(torch.tensor([1.0, 0.6, 0.2, 0.0]))
        self.attended = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.transform = nn.Sequential(
            nn.LayerNorm(PAIR_WIDTH),
            nn.Linear(PAIR_WIDTH, 2 * PAIR_WIDTH),
            nn.GELU(),
            nn.Linear(2 * PAIR_WIDTH, PAIR_WIDTH),
        )
        self.dropout = nn.Dropout(0.1)

    def forward(self, hidden: Tensor, states: Tensor, places: Tensor, pairs: Tensor, between: Tensor) -> Tensor:
        size = PAIR_WIDTH // PAIR_HEADS
        query = self.query(hidden).view(-1, PAIR_HEADS, size).transpose(0, 1) * size**-0.5
        key, value = self.key_value(states).view(-1, 2, PAIR_HEADS, size).permute(1, 2, 0, 3)
        bias = self.from_subject(places).permute(2, 0, 1).contiguous().index_select(1, pairs[:, 0])
        bias = bias + self.from_object(places).permute(2, 0, 1).contiguous().index_select(1, pairs[:, 1])
        # The factor lets so few parameters move as far as they need to in a short training.
        weights = (query @ key.transpose(1, 2) + 4 * (bias + self.between[:, None, None] * between)).softmax(dim=-1)
        hidden = hidden + self.dropout(self.attended((weights @ value).transpose(0, 1).reshape(-1, PAIR_WIDTH)))
        return hidden + self.dropout(self.transform(hidden))


class Rivals(nn.Module):
    """Tell each pair about the others that share an end: a title belongs to one person."""

    def __init__(self) -> None:
        super().__init__()
        self.message = nn.Sequential(nn.LayerNorm(PAIR_WIDTH), nn.Linear(PAIR_WIDTH, PAIR_WIDTH // 2 + 1))
        self.receive = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)

    def forward(self, hidden: Tensor, pairs: Tensor, span_numbers: Tensor) -> Tensor:
        message = self.message(hidden)
        gate = message[:, :1].sigmoid()
        sent = torch.cat([gate, gate * message[:, 1:]], dim=1)
        heard = []
        for side in (pairs[:, 0], pairs[:, 1]):
            others = ((span_numbers[:, None] == side[None, :]).float() @ sent).index_select(0, side) - sent
            heard.append(others[:, 1:] / (1 + others[:, :1]))
        return hidden + self.receive(torch.cat(heard, dim=1))


class Relations(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.ends = nn.Linear(3 * WIDTH, 3 * PAIR_WIDTH)
        self.product = nn.Linear(PAIR_WIDTH // 2, PAIR_WIDTH)
        self.distances = _embedding(2 * len(_DISTANCES) + 1, PAIR_WIDTH, 0.3)
        self.across = nn.Parameter(torch.zeros(PAIR_WIDTH))
        self.first, self.rivals, self.second = PairBlock(), Rivals(), PairBlock()
        self.norm = nn.LayerNorm(PAIR_WIDTH)
        self.classify = nn.Linear(PAIR_WIDTH, relations)
        nn.init.constant_(self.classify.bias, -5.0)
        self.dropout = nn.Dropout(0.1)
        offsets = torch.arange(-POSITIONS, POSITIONS)
        steps = torch.bucketize(offsets.abs(), torch.tensor(_DISTANCES), right=True)
        self.register_buffer("buckets", len(_DISTANCES) + offsets.sign() * steps, persistent=False)

    def forward(self, states: Tensor, sentences: Tensor, spans: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        """Give each pair's logits, and the vector from which they are read."""
        subjects, objects = pairs[:, 0], pairs[:, 1]
        sizes = [PAIR_WIDTH, PAIR_WIDTH, PAIR_WIDTH // 2, PAIR_WIDTH // 2]
        as_subject, as_object, left, right = self.ends(span_states(states, spans)).split(sizes, dim=1)
        pieces = torch.arange(states.shape[0])[None, :]
        offsets = (pieces - spans[:, :1]).clamp(max=0) + (pieces - spans[:, 1:]).clamp(min=0)
        elsewhere = sentences[None, :] != sentences[spans[:, 0]][:, None]
        places = torch.where(elsewhere, 2 * len(_DISTANCES) + 1, self.buckets[offsets + POSITIONS])
        sides = offsets.sign().float()
        subject, filler = spans.index_select(0, subjects), spans.index_select(0, objects)
        of_subject, of_filler = sentences[subject[:, :1]], sentences[filler[:, :1]]
        stating = sentences[None, :] == torch.maximum(of_subject, of_filler)
        between = ((sides.index_select(0, subjects) * sides.index_select(0, objects) < 0) & stating).float()
        distance = (filler[:, 0] - subject[:, 1]).clamp(min=0) + (filler[:, 1] - subject[:, 0]).clamp(max=0)
        hidden = as_subject.index_select(0, subjects) + as_object.index_select(0, objects)
        hidden = hidden + self.product(left.index_select(0, subjects) * right.index_select(0, objects))
        hidden = hidden + 4 * self.across * (of_subject != of_filler).float()
        hidden = self.dropout(hidden + self.distances(self.buckets[distance + POSITIONS]))
        hidden = self.first(hidden, states, places, pairs, between)
        hidden = self.rivals(hidden, pairs, torch.arange(spans.shape[0]))
        vectors = self.norm(self.second(hidden, states, places, pairs, between))
        return self.classify(vectors), vectors


class Coreference(nn.Module):
    """Score (mention, name) pairs against a score of zero for "none of them"."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(3 * WIDTH, 3 * COREFERENCE_WIDTH), nn.Dropout(0.15))
        self.combine = nn.Linear(COREFERENCE_WIDTH + FEATURES, COREFERENCE_WIDTH)
        self.score = nn.Linear(COREFERENCE_WIDTH + FEATURES, 1)

    def forward(self, mentions: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        return self.compare(self.project(mentions), pairs, features)

    def compare(self, projected: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        asking, answering, shared = projected.split(COREFERENCE_WIDTH, dim=1)
        mention, name = pairs[:, 0], pairs[:, 1]
        features = 3 * features
        product = shared.index_select(0, mention) * shared.index_select(0, name)
        hidden = asking.index_select(0, mention) + answering.index_select(0, name)
        hidden = F.gelu(hidden + self.combine(torch.cat([product, features], dim=1)))
        return self.score(torch.cat([hidden, features], dim=1))[:, 0]


class Network(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.encoder, self.mentions = Encoder(), Mentions()
        self.relations, self.coreference = Relations(relations), Coreference()

    def restore(self, weights: Mapping[str, Tensor]) -> None:
        """Take a checkpoint's weights, and its shape if it was pruned."""
        for number, layer in enumerate(self.encoder.stack()):
            inner, units = (
                weights[f"encoder.layers.{number}.{part}.weight"].shape[1] for part in ("attended", "contract")
            )
            layer.keep(torch.arange(inner // HEAD_WIDTH), torch.arange(units))
        self.load_state_dict(weights)
