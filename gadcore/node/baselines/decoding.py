"""Rebuilding feature rows, which may be thousands wide. The rebuilt rows exist only a slice at a time."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from gadcore.compiled import kernel
from gadcore.data.graph import Features
from gadcore.learning import Linear, has_kernels

CELLS_AT_ONCE, FEWEST_ROWS = 400_000, 128
TINY = 1e-12  # under the root of a norm, whose gradient at 0 is infinite


class Decoder(nn.Module):
    """PReLU(h W + b), held against rows of `x`. A given `slope` stays fixed: 0 is a ReLU, and 1 is no activation."""

    def __init__(self, x: Features, width: int, rng: np.random.Generator, slope: float | None = None) -> None:
        super().__init__()
        self.x, self.linear = sparse.csr_array(x), Linear(rng, width, x.shape[1])
        self.slope = nn.Parameter(torch.tensor([0.25 if slope is None else slope]), requires_grad=slope is None)

    def forward(self, hidden: Tensor, rows: np.ndarray, power: int = 1) -> tuple[Tensor, Tensor]:
        """The sum of the rows' error norms to the `power`, which has a gradient, and the norms, which have none."""
        if has_kernels(hidden):
            learns = torch.is_grad_enabled()
            return _Errors.apply(hidden, self.linear.weight, self.linear.bias, self.slope, self.x, rows, power, learns)
        wanted = torch.as_tensor(self.x[rows].toarray(), device=hidden.device)
        norms = ((functional.prelu(self.linear(hidden), self.slope) - wanted).square().sum(1) + TINY).sqrt()
        return (norms**power).sum(), norms.detach()


class _Errors(torch.autograd.Function):
    """The gradient is worked out with the errors, while each slice is still in the processor's cache."""

    @staticmethod
    def forward(
        ctx: Any,
        hidden: Tensor,
        weight: Tensor,
        bias: Tensor,
        slope: Tensor,
        x: sparse.csr_array,
        rows: np.ndarray,
        power: int,
        learns: bool,
    ) -> tuple[Tensor, Tensor]:
        step = min(max(CELLS_AT_ONCE // len(bias), FEWEST_ROWS), len(rows))
        norms, scratch = hidden.new_empty(len(rows)), hidden.new_empty(step, len(bias))
        if learns:
            ctx.gradients = d_hidden, d_weight, d_bias, d_slope = [
                torch.zeros_like(tensor) for tensor in (hidden, weight, bias, slope)
            ]
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            mixed = torch.mm(hidden[part], weight, out=scratch[: len(rows[part])])
            inputs = (
                x.indptr,
                x.indices,
                x.data,
                rows[part],
                mixed.numpy(),
                bias.detach().numpy(),
                np.float32(slope.item()),
            )
            _norms(*inputs, norms[part].numpy())
            if learns:
                d_slope += _to_gradient(*inputs, (power * norms[part] ** (power - 2)).numpy(), d_bias.numpy())
                torch.mm(mixed, weight.T, out=d_hidden[part])
                d_weight.addmm_(hidden[part].T, mixed)
        ctx.mark_non_differentiable(norms)
        return (norms**power).sum(), norms

    @staticmethod
    def backward(ctx: Any, upstream: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient.mul_(upstream) for gradient in ctx.gradients), None, None, None, None


@kernel
def _norms(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    mixed: np.ndarray,
    bias: np.ndarray,
    slope: np.float32,
    norms: np.ndarray,
) -> None:
    wanted = np.zeros(len(bias), np.float32)
    for i, row in enumerate(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            wanted[indices[cell]] = values[cell]
        total = np.float32(TINY)
        for k in range(len(bias)):
            value = mixed[i, k] + bias[k]
            gap = (value if value > 0 else slope * value) - wanted[k]
            total += gap * gap
        norms[i] = np.sqrt(total)
        for cell in range(indptr[row], indptr[row + 1]):
            wanted[indices[cell]] = 0


@kernel
def _to_gradient(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    mixed: np.ndarray,
    bias: np.ndarray,
    slope: np.float32,
    factors: np.ndarray,
    d_bias: np.ndarray,
) -> float:
    """Replace `mixed` with its gradient, add to the bias's, and return the slope's."""
    wanted, d_slope = np.zeros(len(bias), np.float32), np.float32(0)
    for i, row in enumerate(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            wanted[indices[cell]] = values[cell]
        factor = factors[i]
        for k in range(len(bias)):
            value = mixed[i, k] + bias[k]
            gap = factor * ((value if value > 0 else slope * value) - wanted[k])
            d_slope += gap * min(value, np.float32(0))
            gap = gap if value > 0 else slope * gap
            mixed[i, k] = gap
            d_bias[k] += gap
        for cell in range(indptr[row], indptr[row + 1]):
            wanted[indices[cell]] = 0
    return float(d_slope)
