"""Make the encoder faster, by dropping the attention heads and hidden units that matter least to the loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.hooks import RemovableHandle

from factwell.training.encoder import HEAD_WIDTH
from factwell.training.examples import Example, draw_window
from factwell.training.heads import Network
from factwell.training.losses import LOSS_WEIGHTS, window_losses

DROPPED = 0.3
_DOCUMENTS = 300
_FEWEST_HEADS = 3
_UNITS_A_BLOCK = 32
"""Matrix products are quickest in whole blocks."""


def prune(network: Network, examples: Sequence[Example]) -> None:
    layers = network.encoder.stack()
    heads, units = _importance(network, examples)
    head_counts = (heads > heads.quantile(DROPPED)).sum(dim=1).clamp(min=_FEWEST_HEADS)
    blocks = ((units > units.quantile(DROPPED)).sum(dim=1) / _UNITS_A_BLOCK).round().clamp(min=1)
    for number, layer in enumerate(layers):
        layer.keep(
            heads[number].topk(int(head_counts[number])).indices.sort().values,
            units[number].topk(int(blocks[number]) * _UNITS_A_BLOCK).indices.sort().values,
        )


def _importance(network: Network, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """For each layer's heads and units, the summed square of the loss's slope along a gate on it."""
    layers = network.eval().encoder.stack()
    heads = torch.ones(len(layers), layers[0].attended.in_features // HEAD_WIDTH, requires_grad=True)
    units = torch.ones(len(layers), layers[0].contract.in_features, requires_grad=True)

    def gate(module: nn.Module, gates: Tensor, number: int, width: int) -> RemovableHandle:
        return module.register_forward_pre_hook(lambda _, given: (given[0] * gates[number].repeat_interleave(width),))

    hooks = [gate(layer.attended, heads, number, HEAD_WIDTH) for number, layer in enumerate(layers)]
    hooks += [gate(layer.contract, units, number, 1) for number, layer in enumerate(layers)]
    random, totals = np.random.default_rng(0), (torch.zeros_like(heads), torch.zeros_like(units))
    for index in random.permutation(len(examples))[:_DOCUMENTS]:
        losses = window_losses(network, examples[index], draw_window(examples[index], random), random)
        slopes = torch.autograd.grad(losses @ torch.tensor(LOSS_WEIGHTS), [heads, units], materialize_grads=True)
        for total, slope in zip(totals, slopes, strict=True):
            total += slope**2
    for hook in hooks:
        hook.remove()
    return totals
