"""Graphs as dense, padded chunks of nearly equal sizes. A large graph gets a chunk of its own, and pads no other."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gadcore.data.collection import Collection
from gadcore.errors import GadcoreError
from gadcore.graph import kernels
from gadcore.learning import has_kernels

LARGEST_GRAPH = 4_000  # nodes
# The most slots in a chunk, and the most of them that are padding.
CPU_CHUNK = 1_200, 160  # its tensors stay in the cache, and more padding costs more than another chunk does
GPU_CHUNK = 12_000, 6_000  # a call costs more than its arithmetic does


class Chunk(NamedTuple):
    places: np.ndarray  # (b,): where its graphs are in the batch
    nodes: np.ndarray  # (b, n): numbered as in the collection; −1 for padding
    adjacency: Tensor  # (b, n, n): A
    mask: Tensor  # (b, n, 1): 1 for a node, 0 for padding
    edges: sparse.csr_array  # the collection's adjacency

    def gather(self, padded_rows: np.ndarray) -> Tensor:
        """(b, n, d) from one row per node, and a last row of zeros for the padding."""
        return torch.as_tensor(padded_rows[self.nodes], device=self.mask.device)

    def propagate(self, matrix: Tensor, values: Tensor) -> Tensor:
        """`matrix @ values`, for a constant symmetric matrix that is zero but for the edges and the diagonal."""
        return _Propagate.apply(values, self, matrix) if has_kernels(values) else torch.bmm(matrix, values)

    def mean_over_nodes(self, values: Tensor) -> Tensor:
        """(b,) from (b, n)."""
        return (values * self.mask[..., 0]).sum(1) / self.mask.sum((1, 2))

    def max_over_nodes(self, values: Tensor) -> Tensor:
        """(b, d) from (b, n, d)."""
        if has_kernels(values):  # where torch's own argmax is twenty times slower
            largest = torch.from_numpy(kernels.argmax(values.detach().contiguous().numpy(), self.nodes))
        else:
            largest = (values + self.mask.log()).argmax(1, keepdim=True)
        return values.gather(1, largest)[:, 0]


class _Propagate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, chunk: Chunk, matrix: Tensor) -> Tensor:
        ctx.inputs = chunk.edges.indptr, chunk.edges.indices, chunk.nodes, matrix.numpy()
        return _Propagate.backward(ctx, values)[0]

    @staticmethod
    def backward(ctx: Any, values: Tensor) -> tuple[Tensor, None, None]:
        out = values.new_empty(values.shape)
        kernels.propagate(*ctx.inputs, *(tensor.numpy() for tensor in (values.detach().contiguous(), out)))
        return out, None, None


def with_zero_row(rows: np.ndarray) -> np.ndarray:
    return np.vstack([rows, np.zeros_like(rows[:1])])


def check_sizes(collection: Collection) -> None:
    if (largest := collection.sizes.max()) > LARGEST_GRAPH:
        raise GadcoreError(
            f"One graph has {largest:,} nodes, and the limit is {LARGEST_GRAPH:,}: this detector holds a dense matrix "
            "over each graph's pairs of nodes. Leave that graph out, or look for anomalous nodes in it."
        )


def batches(count: int, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Shuffled and even, so that none holds a single graph: it would have no negative."""
    return np.array_split(rng.permutation(count), min(math.ceil(count / size), count // 2))


def chunks(collection: Collection, batch: np.ndarray, device: torch.device) -> Iterator[Chunk]:
    order = np.argsort(collection.sizes[batch], kind="stable")
    limits = CPU_CHUNK if device.type == "cpu" else GPU_CHUNK
    for places in np.split(order, _chunk_starts(collection.sizes[batch[order]], *limits)):
        graphs = batch[places]
        adjacency = torch.as_tensor(dense_adjacency(collection, graphs), device=device)
        slots = np.arange(adjacency.shape[1])
        real = slots < collection.sizes[graphs, None]
        mask = torch.as_tensor(real[..., None], dtype=torch.float32, device=device)
        yield Chunk(
            places, np.where(real, collection.starts[graphs, None] + slots, -1), adjacency, mask, collection.adjacency
        )


def dense_adjacency(collection: Collection, graphs: np.ndarray) -> np.ndarray:
    """(b, n, n), padded with zeros to the largest of these graphs."""
    sizes, matrix = collection.sizes[graphs], collection.adjacency
    dense = np.zeros((len(graphs), sizes.max(), sizes.max()), np.float32)
    kernels.fill_adjacency(matrix.indptr, matrix.indices, collection.starts[graphs], sizes, dense)
    return dense


def _chunk_starts(rising_sizes: np.ndarray, most_slots: int, most_padding: int) -> list[int]:
    starts, count, nodes = [], 0, 0
    for place, size in enumerate(rising_sizes.tolist()):
        if count and ((count + 1) * size > most_slots or count * size - nodes > most_padding):
            starts.append(place)
            count = nodes = 0
        count, nodes = count + 1, nodes + size
    return starts
