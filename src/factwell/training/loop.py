"""Train the reader on CPUs: one process a core, all updating shared weights without locks."""

import sys
import time
from collections.abc import Sequence
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from factwell.errors import ModelError
from factwell.training.encoder import LAYERS
from factwell.training.examples import Example, draw_window
from factwell.training.heads import Network
from factwell.training.losses import LOSS_WEIGHTS, window_losses
from factwell.training.pruning import prune

ENCODER_RATE, HEAD_RATE, LAYER_DECAY = 2.2e-4, 8.8e-4, 0.88
PIECES_A_STEP = 700
WARM_UP_STEPS = 120
PRUNED_AT = 0.3
"""The share of training after which the encoder is pruned."""
CHECKPOINT_SECONDS = 120


def train(network: Network, examples: Sequence[Example], epochs: float, workers: int, checkpoint: Path) -> None:
    """Train to the given number of epochs, going on from `checkpoint` if it exists."""
    torch.set_num_threads(1)
    done = 0.0
    if checkpoint.exists():
        network.restore(load_file(checkpoint))
        with safe_open(checkpoint, "pt") as saved:
            done = float(saved.metadata()["epochs"])
    else:
        network.encoder.load_pretrained()
    if not network.encoder.is_pruned:
        done = _run(network, examples, (done, PRUNED_AT * epochs), epochs, workers, checkpoint)
        prune(network, examples)
    _run(network, examples, (done, epochs), epochs, workers, checkpoint)


def _run(
    network: Network,
    examples: Sequence[Example],
    stage: tuple[float, float],
    epochs: float,
    workers: int,
    checkpoint: Path,
) -> float:
    """Train from one epoch to another, and give the one that was reached."""
    network.share_memory()
    context = torch.multiprocessing.get_context("spawn")
    seen = context.Value("q", round(stage[0] * len(examples)))
    processes = [
        context.Process(target=_work, args=(network, examples, stage[1], epochs, seen, number), daemon=True)
        for number in range(workers)
    ]
    for process in processes:
        process.start()
    for process in processes:
        while process.exitcode is None:
            process.join(CHECKPOINT_SECONDS)
            partial = checkpoint.with_suffix(".partial")
            save_file(network.state_dict(), partial, {"epochs": str(seen.value / len(examples))})
            partial.replace(checkpoint)
        if process.exitcode:
            raise ModelError(f"A training process failed. The same command goes on from {checkpoint}.")
    return float(seen.value / len(examples))


def _work(
    network: Network, examples: Sequence[Example], until: float, epochs: float, seen: "Synchronized[int]", worker: int
) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seen.value + worker)
    optimiser = _optimiser(network.train())
    rates = [group["lr"] for group in optimiser.param_groups]
    recent, step, started = torch.zeros(4), 0, time.monotonic()
    while (progress := seen.value / len(examples) / epochs) < until / epochs:
        pieces = 0
        while pieces < PIECES_A_STEP:
            with seen.get_lock():
                epoch, position = divmod(seen.value, len(examples))
                seen.value += 1
            example = examples[np.random.default_rng(epoch).permutation(len(examples))[position]]
            random = np.random.default_rng([epoch, position])
            window = draw_window(example, random)
            losses = window_losses(network, example, window, random)
            (losses @ torch.tensor(LOSS_WEIGHTS)).backward()
            pieces += len(window)
            recent += torch.cat([losses.detach(), torch.tensor([len(window)])])
        step += 1
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(step / WARM_UP_STEPS, 1.0) * min(1.0, (1 - progress) / 0.85)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 150.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            mentions, relations, coreference = (100 * recent[:3] / recent[3]).tolist()
            print(
                f"epoch {progress * epochs:.2f}: loss a hundred pieces: mentions {mentions:.2f}, "
                f"relations {relations:.2f}, coreference {coreference:.2f}; "
                f"worker {worker} reads {recent[3] / (time.monotonic() - started):.0f} pieces a second",
                file=sys.stderr,
            )
            recent, started = torch.zeros(4), time.monotonic()


def _optimiser(network: Network) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        rate = HEAD_RATE
        if name.startswith("encoder.layers."):
            rate = ENCODER_RATE * LAYER_DECAY ** (LAYERS - 1 - int(name.split(".")[2]))
        elif name.startswith("encoder.norm."):
            rate = ENCODER_RATE
        if parameter.requires_grad:
            groups.setdefault((rate, 0.03 if parameter.dim() > 1 else 0.0), []).append(parameter)
    settings = [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.99), fused=True)
