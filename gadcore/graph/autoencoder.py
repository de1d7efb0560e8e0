"""GLADC's network, with the equation numbers of its paper. Padding is zero throughout: no layer has a bias."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gadcore.data.collection import Collection
from gadcore.data.features import gcn_matrix
from gadcore.graph.batching import Chunk, with_zero_row
from gadcore.learning import xavier


class Input(NamedTuple):
    chunk: Chunk
    x: Tensor  # (b, n, d)
    propagate: Callable[[Tensor], Tensor]  # multiplies by D̃^(-1/2) Ã D̃^(-1/2)
    distinct: Tensor  # (u, d): the distinct rows of propagate(x)
    row_of: Tensor  # (b, n): each node's row among them


class Output(NamedTuple):
    graph_embedding: Tensor  # (b, width): Z_G
    rebuilt: Tensor  # (b, n, n): Â
    reconstruction: Tensor  # (b,): eq. 6
    node_errors: Tensor  # (b, n): the summands of eq. 8
    node_term: Tensor  # (b,): eq. 8
    graph_term: Tensor  # (b,): eq. 9
    z: Tensor  # (b, n, width)
    z_again: Tensor  # (b, n, width): of the rebuilt graph


class Inputs:
    """Does the first propagation once, for all epochs. Molecules repeat the same few neighbourhoods, so most rows of
    it are equal, and the encoder's widest product is taken once for each distinct row."""

    def __init__(self, collection: Collection, x: np.ndarray) -> None:
        self.x = with_zero_row(x)
        propagated = with_zero_row((gcn_matrix(collection.adjacency).astype(np.float64) @ x).astype(np.float32))
        as_bytes = propagated.view(f"V{propagated[0].nbytes}").ravel()
        _, first, self.row_of = np.unique(as_bytes, return_index=True, return_inverse=True)
        self.distinct = propagated[first]

    def __call__(self, chunk: Chunk) -> Input:
        rows, row_of = np.unique(self.row_of[chunk.nodes], return_inverse=True)
        on_device = (torch.as_tensor(array, device=chunk.mask.device) for array in (self.distinct[rows], row_of))
        propagate = partial(chunk.propagate, normalise(chunk.adjacency, chunk.mask))
        return Input(chunk, chunk.gather(self.x), propagate, *on_device)


def normalise(adjacency: Tensor, mask: Tensor) -> Tensor:
    """D̃^(-1/2) (A + I) D̃^(-1/2) of eq. 1."""
    scale = (adjacency.sum(2, keepdim=True) + 1).rsqrt() * mask
    return (adjacency + torch.eye(adjacency.shape[1], device=adjacency.device)) * (scale * scale.mT)


def gcn(propagate: Callable[[Tensor], Tensor], hidden: Tensor, weights: Sequence[Tensor]) -> Tensor:
    """Eq. 1, with a ReLU between the layers. Each layer propagates on its narrower side."""
    for number, weight in enumerate(weights):
        hidden = hidden.relu_() if number else hidden
        is_widening = weight.shape[0] < weight.shape[1]
        hidden = propagate(hidden) @ weight if is_widening else propagate(hidden @ weight)
    return hidden


def encode(graphs: Input, weights: Sequence[Tensor]) -> Tensor:
    """`gcn` of the input graphs, by way of their distinct first rows."""
    hidden = graphs.distinct @ weights[0]
    if len(weights) == 1:
        return functional.embedding(graphs.row_of, hidden)
    hidden = graphs.propagate(functional.embedding(graphs.row_of, hidden.relu_() @ weights[1]))
    return gcn(graphs.propagate, hidden.relu_(), weights[2:]) if len(weights) > 2 else hidden


def squared_error(first: Tensor, second: Tensor) -> Tensor:
    """Summed over the last axis."""
    return functional.mse_loss(first, second, reduction="none").sum(-1)


class Autoencoder(nn.Module):
    def __init__(self, widths: Sequence[int], rng: np.random.Generator) -> None:
        """`widths` runs from the features to the embedding: d, 256, 128 in the paper."""
        super().__init__()
        self.encoder = nn.ParameterList(xavier(rng, *shape) for shape in pairwise(widths))
        # Stored in the encoder's shapes and used transposed: products with few columns are several times slower.
        self.decoder = nn.ParameterList(xavier(rng, *shape) for shape in pairwise(widths))
        self.head = nn.ParameterList(xavier(rng, widths[-1], widths[-1]) for _ in range(2))

    def forward(self, graphs: Input) -> Output:
        chunk, encoder = graphs.chunk, list(self.encoder)
        z = encode(graphs, encoder)
        products = torch.bmm(z, z.detach().mT)  # symmetric, so the transpose below can carry the other half's gradient
        products = products + (products - products.detach()).mT
        rebuilt = products.sigmoid() * (chunk.mask * chunk.mask.mT)  # eq. 3 and 4
        rebuilt_x = gcn(graphs.propagate, z, [weight.T for weight in reversed(self.decoder)])  # eq. 5
        reconstruction = (squared_error(rebuilt, chunk.adjacency) + squared_error(rebuilt_x, graphs.x)).sum(1)  # eq. 6
        z_again = gcn(normalise(rebuilt, chunk.mask).bmm, rebuilt_x, encoder)
        pooled, node_errors = chunk.max_over_nodes(z), squared_error(z, z_again)
        graph_term = squared_error(pooled, chunk.max_over_nodes(z_again))  # eq. 9
        node_term = chunk.mean_over_nodes(node_errors)  # eq. 8
        return Output(pooled, rebuilt, reconstruction, node_errors, node_term, graph_term, z, z_again)

    @torch.no_grad()
    def perturbed_encoder(self, eta: float, rng: np.random.Generator) -> list[Tensor]:
        """Eq. 2."""
        noises = (torch.from_numpy(rng.standard_normal(weight.shape, np.float32)) for weight in self.encoder)
        return [
            weight + eta * weight.std(correction=0) * noise.to(weight.device)
            for weight, noise in zip(self.encoder, noises, strict=True)
        ]

    def project(self, pooled: Tensor) -> Tensor:
        """The projection head, to unit length: dot products are then the cosines of eq. 7."""
        return functional.normalize((pooled @ self.head[0]).relu() @ self.head[1], dim=1)


def contrast(projected: Tensor, perturbed: Tensor, places: Tensor, tau: float) -> Tensor:
    """Eq. 7 for the graphs at `places` in a batch, against the perturbed embeddings of the whole batch."""
    similarity, own = projected @ perturbed.T / tau, places[:, None]
    return similarity.scatter(1, own, -torch.inf).logsumexp(1) - similarity.gather(1, own)[:, 0]
