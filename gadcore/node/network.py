"""The network that CVGAD and the other contrastive detectors share. Equation numbers are those of CVGAD's paper."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gadcore.data.graph import Features
from gadcore.learning import uniform, xavier
from gadcore.node import kernels, operations
from gadcore.node.sampler import EMPTY, Subgraphs

Scale = Literal["subgraph", "node"]


class Embeddings(NamedTuple):
    own: Tensor  # (scales, targets, d): n of eq. 2 and 7
    summary: Tensor  # (scales, views, targets, d): h of eq. 3 and 8


class ContrastNetwork(nn.Module):
    """Per scale: one GCN layer with a PReLU, and a bilinear discriminator. The scales share one matrix product."""

    def __init__(
        self, x: Features, scales: Sequence[Scale], width: int, rng: np.random.Generator, *, bias: bool = False
    ) -> None:
        super().__init__()
        features, count = x.shape[1], len(scales)
        self.x = x
        self.has_small_steps = features < 100 or not isinstance(x, np.ndarray)  # too small for torch's threads
        self.pooled = np.array([scale == "subgraph" for scale in scales])
        self.weight = xavier(rng, features, width, (features, count * width))  # W_NS beside W_NN
        self.bias = nn.Parameter(torch.zeros(count, width), requires_grad=bias)
        self.slope = nn.Parameter(torch.full((count,), 0.25))
        self.bilinear = new_bilinear(rng, count, width)
        self.offset = nn.Parameter(torch.zeros(count, 1, 1, 1))
        self._position = np.full(x.shape[0], EMPTY, np.int32)

    def project(self, rows: np.ndarray) -> Tensor:
        """(rows, scales, d): X W."""
        return operations.project(self.x, rows, self.weight).view(len(rows), *self.bias.shape)

    def project_batch(self, subgraphs: Subgraphs) -> tuple[Subgraphs, Tensor]:
        """X W of each distinct node once, and the subgraphs renumbered to point into it."""
        rows, places = kernels.distinct(subgraphs.nodes.ravel(), self._position)
        return subgraphs._replace(nodes=places.reshape(subgraphs.nodes.shape)), self.project(rows)

    def embed(self, subgraphs: Subgraphs, projected: Tensor | None = None) -> Embeddings:
        """Eq. 1 to 3 and 6 to 8. As (Â X) W = Â (X W), the nodes are projected first, unless they already are."""
        if projected is None:
            subgraphs, projected = self.project_batch(subgraphs)
        return Embeddings(*operations.embed(projected, self.bias, self.slope, *subgraphs, self.pooled))

    def compare(self, embeddings: Embeddings, negatives: int = 1) -> Tensor:
        """Eq. 4 and 9, as logits (scales, views, 1 + negatives, targets). The positive pair comes first."""
        return operations.pair(torch.bmm(embeddings.own, self.bilinear), embeddings.summary, negatives) + self.offset

    def weighted_loss(self, subgraphs: Subgraphs, weights: np.ndarray) -> tuple[Tensor, Tensor]:
        """Eq. 13, and its (scales, views) terms."""
        terms = contrast_loss(self.compare(self.embed(subgraphs)))
        return (terms.new_tensor(weights) * terms).sum(), terms


def new_bilinear(rng: np.random.Generator, count: int, width: int) -> nn.Parameter:
    """Word features give tiny embeddings: from a Xavier start, the discriminator is still untrained at the end."""
    return uniform(rng, 0.5, count, width, width)


def contrast_loss(logits: Tensor) -> Tensor:
    """Eq. 5 over the last two axes, as a mean. However many negatives there are, they weigh as much as the positive."""
    negatives = logits.shape[-2] - 1
    sign = logits.new_tensor([[-1.0]] + [[1.0]] * negatives)
    return functional.softplus(logits * sign).mean(-1) @ logits.new_tensor([0.5] + [0.5 / negatives] * negatives)


def contrast_score(logits: Tensor) -> Tensor:
    """Eq. 10, s⁻ − s⁺: near −1 where the surroundings explain a node, and near 0 where they do not."""
    similarity = logits.sigmoid()
    return similarity[..., 1:, :].mean(-2) - similarity[..., 0, :]
