"""Training on the plain contrast loss, a whole block of steps in one compiled call.

At this size torch's own work per step outweighs the arithmetic, and holds Python's lock. The scales share no weight,
so each can train on its own thread. A test holds these steps equal to autograd's.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import torch

from gadcore.compiled import inlined, kernel
from gadcore.learning import as_numpy, has_kernels
from gadcore.node import kernels
from gadcore.node.lanes import LANES, fill, load, store
from gadcore.node.network import ContrastNetwork
from gadcore.node.sampler import EMPTY, Subgraphs


def can_fuse(network: ContrastNetwork) -> bool:
    is_plain = not network.bias.requires_grad and network.bias.shape[1] % LANES == 0
    return is_plain and has_kernels(network.weight) and not isinstance(network.x, np.ndarray)


class FusedTraining:
    """Adam on the sum of `term_weights` (scales, views) times the contrast losses."""

    def __init__(self, network: ContrastNetwork, term_weights: np.ndarray, rate: float) -> None:
        self.network, self.term_weights, self.rate, self.steps = network, term_weights, rate, 0
        features, (scales, width) = network.x.shape[1], network.bias.shape
        # Per scale: the parameters, their gradient and Adam's two moments. Each has W, the bilinear map, and a row
        # that starts with the slope and the offset.
        self._state = torch.zeros(scales, 4, features + width + 1, width)
        self._positions = np.full((scales, network.x.shape[0]), EMPTY, np.int32)
        for packed, own in self._pairs():
            packed.copy_(own)

    def train(self, subgraphs: Subgraphs, ends: Sequence[int], helpers: Executor | None) -> np.ndarray:
        """One step per batch, which `ends` marks. Returns the losses (batches, scales, views)."""
        x: Any = self.network.x
        rows_of_x = x.indptr, x.indices, x.data

        def train_scale(scale: int) -> np.ndarray:
            own = as_numpy(self._state[scale]), self._positions[scale], self.network.pooled[scale : scale + 1]
            return _train(rows_of_x, *subgraphs, np.array(ends), *own, self.term_weights[scale], self.rate, self.steps)

        others = (helpers.map if helpers else map)(train_scale, range(1, len(self._state)))
        terms = np.stack([train_scale(0), *others], axis=1)
        self.steps += len(ends)
        return terms

    def finish(self) -> None:
        for packed, own in self._pairs():
            own.copy_(packed)

    def _pairs(self) -> list[tuple[torch.Tensor, torch.Tensor]]:
        network, packed, features = self.network, self._state[:, 0], self.network.x.shape[1]
        return [
            (packed[:, :features], network.weight.data.view(features, len(packed), -1).transpose(0, 1)),
            (packed[:, features:-1], network.bilinear.data),
            (packed[:, -1, 0], network.slope.data),
            (packed[:, -1, 1], network.offset.data.view(-1)),
        ]


@kernel
def _train(
    x: tuple[np.ndarray, np.ndarray, np.ndarray],
    nodes: np.ndarray,
    weights: np.ndarray,
    ends: np.ndarray,
    state: np.ndarray,
    position: np.ndarray,
    pooled: np.ndarray,
    view_weights: np.ndarray,
    rate: float,
    steps: int,
) -> np.ndarray:
    parameters, gradient, width = state[0], state[1], state.shape[2]
    features, shifts = len(parameters) - width - 1, np.arange(2)
    bilinear, bias = parameters[features:-1], np.zeros((1, width), np.float32)
    terms, start = np.zeros((len(ends), len(nodes))), 0
    for batch, end in enumerate(ends):
        views, targets = len(nodes), end - start
        rows, places = kernels.distinct(nodes[:, start:end].copy().ravel(), position)
        subgraphs = places.reshape(views, targets, -1), weights[:, start:end].copy(), pooled
        projected = _floats(len(rows) * width).reshape(len(rows), 1, width)
        own = _floats(targets * width).reshape(1, targets, width)
        query = _floats(targets * width).reshape(1, targets, width)
        summary = _floats(views * targets * width).reshape(1, views, targets, width)
        logits = np.empty((1, views, 2, targets), np.float32)
        kernels.project(*x, rows, parameters, projected.reshape(-1, width))
        inputs = (projected, bias, parameters[-1, :1], *subgraphs)
        kernels.embed(*inputs, own, summary)
        _multiply(own[0], bilinear, query[0])
        kernels.pair(query, summary, shifts, logits)

        gradient[-1, 1] = _loss_to_gradient(logits[0], parameters[-1, 1], view_weights, terms[batch])
        d_query, d_summary, d_projected = _zeros_like(query), _zeros_like(summary), _zeros_like(projected)
        kernels.pair_gradient(query, summary, shifts, logits, d_query, d_summary)
        _multiply(own[0].T, d_query[0], gradient[features:-1])
        d_own, d_slopes = query, np.empty_like(bias)
        _multiply(d_query[0], bilinear.T.copy(), d_own[0])
        kernels.embed_gradient(*inputs, d_own, d_summary, d_projected, np.empty_like(bias), d_slopes)
        gradient[-1, 0] = d_slopes.sum()
        kernels.project_gradient(*x, rows, d_projected.reshape(-1, width), gradient)
        _adam(state.reshape(4, -1), rate, steps + batch + 1)
        start = end
    return terms


@inlined
def _floats(count: int) -> np.ndarray:
    """Starting on a cache line."""
    room = np.empty(count + 16, np.float32)
    skip = (-np.int64(room.ctypes.data) % 64) // 4
    return room[skip : skip + count]


@kernel
def _zeros_like(values: np.ndarray) -> np.ndarray:
    zeros = _floats(values.size)
    zeros[:] = 0
    return zeros.reshape(values.shape)


@kernel
def _multiply(first: np.ndarray, second: np.ndarray, out: np.ndarray) -> None:
    """Two rows at a time, which share their loads."""
    for row in range(0, len(out), 2):
        next_row = min(row + 1, len(out) - 1)
        for k in range(0, out.shape[1], LANES):
            total, next_total = fill(0), fill(0)
            for inner in range(len(second)):
                values = load(second, (inner, k))
                total += fill(first[row, inner]) * values
                next_total += fill(first[next_row, inner]) * values
            store(out, (row, k), total)
            store(out, (next_row, k), next_total)


@kernel
def _loss_to_gradient(logits: np.ndarray, offset: float, view_weights: np.ndarray, terms: np.ndarray) -> float:
    """Eq. 5 of each view into `terms`. The logits (views, 2, targets) become their gradient, whose sum is returned."""
    share = 0.5 / logits.shape[2]
    for view in range(len(logits)):
        for pair, sign in enumerate((-1.0, 1.0)):
            for target in range(logits.shape[2]):
                wrongness = np.float32(sign * (logits[view, pair, target] + offset))
                small = np.exp(-abs(wrongness))
                terms[view] += share * (max(wrongness, 0) + np.log(np.float32(1) + small))
                logits[view, pair, target] = (
                    view_weights[view] * share * sign * (1 if wrongness > 0 else small) / (1 + small)
                )
    return logits.sum()


@kernel
def _adam(state: np.ndarray, rate: float, step: int) -> None:
    """With torch's defaults. It clears the gradient."""
    parameters, gradient, means, squares = state[0], state[1], state[2], state[3]
    size, unbias = np.float32(rate / (1 - 0.9**step)), np.float32((1 - 0.999**step) ** -0.5)
    for place in range(len(parameters)):
        slope, gradient[place] = gradient[place], 0
        means[place] = mean = np.float32(0.9) * means[place] + np.float32(0.1) * slope
        squares[place] = square = np.float32(0.999) * squares[place] + np.float32(0.001) * slope * slope
        parameters[place] -= size * mean / (np.sqrt(square) * unbias + np.float32(1e-8))
