"""Write a trained network as the quantised ONNX graphs that `reading.network` runs."""

import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from factwell.reading.antecedents import FEATURES
from factwell.reading.network import FORMAT
from factwell.training.encoder import WIDTH
from factwell.training.heads import COREFERENCE_WIDTH, Network, span_scores, span_states


class _Graph(nn.Module):
    def __init__(self, network: Network, compute: Callable[..., Tensor | tuple[Tensor, Tensor]]) -> None:
        super().__init__()
        self.network, self.compute = network, compute

    def forward(self, *inputs: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        return self.compute(*inputs)


def export(
    network: Network, tokenizer: Tokenizer, relations: Sequence[str], folder: Path, quantised: bool = True
) -> None:
    def encoder(ids: Tensor, shapes: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        states = network.encoder(ids, shapes)
        return states, span_scores(network.mentions(states, spans))

    def relate(states: Tensor, sentences: Tensor, spans: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        logits, vectors = network.relations(states, sentences, spans, pairs)
        return logits.sigmoid(), vectors

    def mentions(states: Tensor, spans: Tensor) -> Tensor:
        return network.coreference.project(span_states(states, spans))

    samples = {
        **{name: torch.ones(9, dtype=torch.int64) for name in ("ids", "shapes", "sentences")},
        "states": torch.ones(9, WIDTH),
        "spans": torch.tensor([[1, 2], [4, 4], [6, 7]]),
        "pairs": torch.tensor([[0, 1], [1, 0], [2, 0], [0, 2], [1, 2]]),
        "mentions": torch.ones(3, 3 * COREFERENCE_WIDTH),
        "features": torch.ones(5, FEATURES),
    }
    graphs: dict[str, tuple[Callable[..., Tensor | tuple[Tensor, Tensor]], list[str], list[str]]] = {
        "encoder": (encoder, ["ids", "shapes", "spans"], ["states", "scores"]),
        "relations": (relate, ["states", "sentences", "spans", "pairs"], ["scores", "vectors"]),
        "mentions": (mentions, ["states", "spans"], ["mentions"]),
        "coreference": (network.coreference.compare, ["mentions", "pairs", "features"], ["scores"]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, (compute, inputs, outputs) in graphs.items():
            exact = (Path(scratch) if quantised else folder) / f"{name}.onnx"
            torch.onnx.export(
                _Graph(network, compute).eval(),
                tuple(samples[key] for key in inputs),
                exact,
                input_names=inputs,
                output_names=outputs,
                dynamic_axes={key: {0: f"{key}_count"} for key in inputs + outputs},
                opset_version=20,
                dynamo=False,
            )
            if not quantised:
                continue
            # Seven-bit weights: with eight, sums overflow on x86 processors that lack VNNI.
            quantize_dynamic(
                exact,
                folder / f"{name}.onnx",
                op_types_to_quantize=["MatMul", "Gather", "LSTM"] if name == "encoder" else ["MatMul"],
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,
            )
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "reader.json").write_text(
        json.dumps({"format": FORMAT, "relations": list(relations), "across": True}) + "\n"
    )
