"""A BERT encoder for one unpadded window, with letter case and spacing added to its input."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from factwell.reading.pieces import Case, Gap

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEADS, LAYERS, VOCABULARY, POSITIONS = 384, 12, 6, 30522, 512
HEAD_WIDTH = WIDTH // HEADS


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query_key_value = nn.Linear(WIDTH, 3 * WIDTH)
        self.attended = nn.Linear(WIDTH, WIDTH)
        self.expand, self.contract = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, eps=1e-12), nn.LayerNorm(WIDTH, eps=1e-12)
        self.dropout = nn.Dropout(0.06)

    def forward(self, states: Tensor) -> Tensor:
        inner = self.attended.in_features
        query, key, value = (
            self.query_key_value(states).view(-1, 3, inner // HEAD_WIDTH, HEAD_WIDTH).permute(1, 2, 0, 3)
        )
        weights = torch.softmax((query * HEAD_WIDTH**-0.5) @ key.transpose(1, 2), dim=-1)
        attended = (weights @ value).transpose(0, 1).reshape(-1, inner)
        states = self.first_norm(states + self.dropout(self.attended(attended)))
        return self.second_norm(states + self.dropout(self.contract(F.gelu(self.expand(states)))))

    def keep(self, heads: Tensor, units: Tensor) -> None:
        """Drop all but these attention heads and hidden units."""
        columns = (heads[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH)).flatten()
        rows = torch.cat([columns + part * self.attended.in_features for part in range(3)])
        everything = torch.arange(WIDTH)
        self.query_key_value = _part_of(self.query_key_value, rows, everything)
        self.attended = _part_of(self.attended, everything, columns)
        self.expand, self.contract = (
            _part_of(self.expand, units, everything),
            _part_of(self.contract, everything, units),
        )


def _part_of(linear: nn.Linear, outputs: Tensor, inputs: Tensor) -> nn.Linear:
    part = nn.Linear(len(inputs), len(outputs))
    part.load_state_dict({"weight": linear.weight[outputs][:, inputs], "bias": linear.bias[outputs]})
    return part


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(VOCABULARY, WIDTH).requires_grad_(False)
        self.positions = nn.Embedding(POSITIONS, WIDTH).requires_grad_(False)
        self.shapes = nn.Embedding(len(Case) * len(Gap), WIDTH)
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.late_shapes = nn.Embedding(len(Case) * len(Gap), WIDTH)
        self.recurrence = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True)
        self.dropout = nn.Dropout(0.1)
        nn.init.zeros_(self.shapes.weight)
        nn.init.normal_(self.late_shapes.weight, std=0.1)

    def forward(self, ids: Tensor, shapes: Tensor) -> Tensor:
        positions = self.positions(torch.arange(ids.shape[0]))
        # Scaled down so that, at the heads' learning rate, the shapes don't swamp the pretrained embeddings.
        states = self.dropout(self.norm(self.words(ids) + positions + 0.3 * self.shapes(shapes)))
        for layer in self.layers:
            states = layer(states)
        states = self.dropout(states + self.late_shapes(shapes))
        return states + self.recurrence(states[:, None])[0][:, 0]

    @property
    def is_pruned(self) -> bool:
        return any(layer.attended.in_features < WIDTH for layer in self.stack())

    def stack(self) -> list[Layer]:
        return [layer for layer in self.layers if isinstance(layer, Layer)]

    def load_pretrained(self) -> None:
        given = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        first_segment = given["embeddings.token_type_embeddings.weight"][0]
        weights = {
            "words.weight": given["embeddings.word_embeddings.weight"],
            "positions.weight": given["embeddings.position_embeddings.weight"] + first_segment,
        }
        parts = {
            "query_key_value": ["attention.self.query", "attention.self.key", "attention.self.value"],
            "attended": ["attention.output.dense"],
            "first_norm": ["attention.output.LayerNorm"],
            "expand": ["intermediate.dense"],
            "contract": ["output.dense"],
            "second_norm": ["output.LayerNorm"],
        }
        for kind in ("weight", "bias"):
            weights[f"norm.{kind}"] = given[f"embeddings.LayerNorm.{kind}"]
            for layer in range(LAYERS):
                for ours, theirs in parts.items():
                    found = [given[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs]
                    weights[f"layers.{layer}.{ours}.{kind}"] = torch.cat(found)
        self.load_state_dict(weights, strict=False)
