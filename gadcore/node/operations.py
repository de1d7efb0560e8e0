"""The three heavy steps of the contrast network. Each is a compiled kernel on the CPU, and plain torch elsewhere."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from gadcore.data.graph import Features
from gadcore.learning import has_kernels
from gadcore.node import kernels
from gadcore.node.lanes import LANES
from gadcore.node.sampler import EMPTY


def project(x: Features, rows: np.ndarray, weight: Tensor) -> Tensor:
    """X[rows] W."""
    if isinstance(x, np.ndarray):
        return torch.as_tensor(x[rows], device=weight.device) @ weight
    if has_kernels(weight):
        return _narrowed(_Project.apply(_widened(weight), (x.indptr, x.indices, x.data, rows)), weight.shape[1])
    return sparse_product(x[rows], weight)


def sparse_product(matrix: sparse.csr_array, weight: Tensor) -> Tensor:
    """In plain torch, which unlike SciPy fetches the scattered rows of `weight` ahead of their use."""
    columns, starts, values = (
        torch.as_tensor(array, device=weight.device) for array in (matrix.indices, matrix.indptr[:-1], matrix.data)
    )
    return functional.embedding_bag(columns, weight, starts, mode="sum", per_sample_weights=values)


def embed(
    projected: Tensor, bias: Tensor, slope: Tensor, slots: np.ndarray, weights: np.ndarray, pooled: np.ndarray
) -> tuple[Tensor, Tensor]:
    """Each target's own embedding (scales, targets, d) and its masked subgraph's summary (scales, views, targets, d).

    `projected` (rows, scales, d) holds X W, and `slots` (views, targets, size) points into it. A scale's summary is
    the mean of the subgraph's rows where `pooled`, and else the target's row.
    """
    if has_kernels(projected):
        own, summary = _Embed.apply(_widened(projected), _widened(bias), slope, (slots, weights, pooled))
        return _narrowed(own, bias.shape[1]), _narrowed(summary, bias.shape[1])
    filled, pools = (torch.as_tensor(array, device=projected.device) for array in (slots != EMPTY, pooled))
    own = projected[torch.as_tensor(slots[0, :, 0], device=projected.device)] + bias
    own, hidden = torch.where(own > 0, own, slope[:, None] * own), hidden_rows(projected, bias, slope, slots, weights)
    mean = (hidden * (filled / filled.sum(-1, keepdim=True))[..., None, None]).sum(2)
    summary = torch.where(pools[:, None], mean, hidden[:, :, 0])
    return own.transpose(0, 1), summary.permute(2, 0, 1, 3)


def hidden_rows(projected: Tensor, bias: Tensor, slope: Tensor, slots: np.ndarray, weights: np.ndarray) -> Tensor:
    """(views, targets, size, scales, d): the GCN layer's output in each masked subgraph."""
    # An empty slot has no weight, so it may point anywhere.
    others, adjacency = (torch.as_tensor(a[..., 1:], device=projected.device) for a in (np.maximum(slots, 0), weights))
    mixed = adjacency @ functional.embedding(others, projected.flatten(1)) + bias.flatten()
    return functional.prelu(mixed.view(-1, *bias.shape), slope).view(*slots.shape, *bias.shape)


def multiply(matrix: Features, values: Tensor) -> Tensor:
    """A constant matrix, dense or sparse, times `values`."""
    return project(matrix, np.arange(matrix.shape[0], dtype=np.int32), values)


def pair(query: Tensor, summary: Tensor, negatives: int) -> Tensor:
    """(scales, views, 1 + negatives, targets): each query · its own summary, then · those of the targets before it."""
    shifts = np.arange(1 + negatives)
    shifts[1:] = 1 + shifts[:-1] % (query.shape[1] - 1)  # in a small batch, a negative is still never the target itself
    if has_kernels(query):
        return _Pair.apply(query, summary, shifts)
    return torch.stack([(query[:, None] * summary.roll(shift, dims=2)).sum(-1) for shift in shifts.tolist()], dim=2)


def _widened(values: Tensor) -> Tensor:
    """With zeros up to a width that the kernels take."""
    return functional.pad(values, (0, missing)) if (missing := -values.shape[-1] % LANES) else values


def _narrowed(values: Tensor, width: int) -> Tensor:
    return values if values.shape[-1] == width else values[..., :width].contiguous()


def _arrays(*tensors: Tensor) -> list[np.ndarray]:
    return [tensor.contiguous().numpy(force=True) for tensor in tensors]


class _Project(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, rows_of_x: tuple[np.ndarray, ...]) -> Tensor:
        ctx.rows_of_x, ctx.shape = rows_of_x, weight.shape
        out = weight.new_empty(len(rows_of_x[-1]), weight.shape[1])
        kernels.project(*rows_of_x, *_arrays(weight, out))
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor, None]:
        d_weight = d_out.new_zeros(ctx.shape)
        kernels.project_gradient(*ctx.rows_of_x, *_arrays(d_out, d_weight))
        return d_weight, None


class _Embed(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, projected: Tensor, bias: Tensor, slope: Tensor, subgraphs: tuple[np.ndarray, ...]
    ) -> tuple[Tensor, Tensor]:
        ctx.inputs = *_arrays(projected, bias, slope), *subgraphs
        (scales, width), (views, targets, _) = bias.shape, subgraphs[0].shape
        own, summary = bias.new_empty(scales, targets, width), bias.new_empty(scales, views, targets, width)
        kernels.embed(*ctx.inputs, *_arrays(own, summary))
        return own, summary

    @staticmethod
    def backward(ctx: Any, d_own: Tensor, d_summary: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        projected, bias = ctx.inputs[:2]
        d_projected, d_bias, d_slopes = (d_own.new_zeros(array.shape) for array in (projected, bias, bias))
        kernels.embed_gradient(*ctx.inputs, *_arrays(d_own, d_summary, d_projected, d_bias, d_slopes))
        return d_projected, d_bias, d_slopes.sum(1), None


class _Pair(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, query: Tensor, summary: Tensor, shifts: np.ndarray) -> Tensor:
        ctx.inputs = *_arrays(query, summary), shifts
        scales, views, targets, _ = summary.shape
        out = query.new_empty(scales, views, len(shifts), targets)
        kernels.pair(*ctx.inputs, *_arrays(out))
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor, Tensor, None]:
        d_query, d_summary = (d_out.new_zeros(array.shape) for array in ctx.inputs[:2])
        kernels.pair_gradient(*ctx.inputs, *_arrays(d_out, d_query, d_summary))
        return d_query, d_summary, None
