"""The trained network, run by ONNX Runtime."""

import hashlib
import json
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from factwell.errors import ModelError
from factwell.reading.pieces import Floats, Ints, Pieces

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "models" / "reader"
RETIRED = SHIPPED.with_name("retired")
"""A folder for each earlier reader: users' models that were learnt on its vectors still need them."""
_GRAPHS = ("encoder", "relations", "mentions", "coreference")
_PAIRS_A_RUN = 20_000


class Network:
    """Quantisation scales depend on all that shares a run, so a run never holds two documents."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self.folder = folder
        try:
            settings = json.loads((folder / "reader.json").read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise ModelError(f"{folder} holds no reader ({error}). Install factwell again.") from error
        if settings.get("format") != FORMAT:
            raise ModelError(f"The reader in {folder} is for another version of factwell.")
        self.relations: tuple[str, ...] = tuple(settings["relations"])
        self.reads_across: bool = settings.get("across", False)
        """Whether it was trained on pairs across sentences."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join((self.folder / f"{name}.onnx").read_bytes() for name in _GRAPHS)).hexdigest()

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text
        return tokenizer

    @cached_property
    def _sessions(self) -> dict[str, onnxruntime.InferenceSession]:
        options = onnxruntime.SessionOptions()
        # One process a core is faster than threads on windows this small.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        providers = [p for p in onnxruntime.get_available_providers() if p.startswith(("CUDA", "CPU"))]
        return {
            name: onnxruntime.InferenceSession(self.folder / f"{name}.onnx", options, providers=providers)
            for name in _GRAPHS
        }

    def encode(self, window: Pieces, spans: Ints) -> tuple[Floats, Floats]:
        """Give each piece's state, and each span's probabilities in the columns of `candidates`."""
        states, scores = self._run("encoder", ids=window.ids, shapes=window.shapes, spans=spans)
        return states, scores

    def relate(self, window: Pieces, states: Floats, spans: Ints, pairs: Ints) -> tuple[Floats, Floats]:
        """Give each pair's probability of each of `relations`, and its vector."""
        scores, vectors = self._run("relations", states=states, sentences=window.sentences, spans=spans, pairs=pairs)
        return scores, vectors

    def describe(self, states: Floats, spans: Ints) -> Floats:
        """Give the vectors by which mentions are compared across windows."""
        return self._run("mentions", states=states, spans=spans)[0]

    def corefer(self, mentions: Floats, pairs: Ints, features: Floats) -> Floats:
        scores = [np.zeros(0, np.float32)]
        for start in range(0, len(pairs), _PAIRS_A_RUN):
            part = slice(start, start + _PAIRS_A_RUN)
            used, renumbered = np.unique(pairs[part], return_inverse=True)
            scores += self._run(
                "coreference", mentions=mentions[used], pairs=renumbered.reshape(-1, 2), features=features[part]
            )
        return np.concatenate(scores)

    def _run(self, graph: str, **inputs: Ints | Floats) -> list[Floats]:
        return list(self._sessions[graph].run(None, inputs))


@cache
def network_with(digest: str) -> Network | None:
    """The shipped reader, or the earlier one, that has this digest."""
    networks = map(Network, [SHIPPED, *sorted(RETIRED.iterdir())])
    return next((network for network in networks if network.digest == digest), None)
