"""The contrast network's hot loops for the CPU, each beside its gradient. `operations.py` says what they compute."""

import numpy as np

from gadcore.compiled import kernel
from gadcore.node.sampler import EMPTY


@kernel
def distinct(nodes: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct nodes, and each slot's place among them. `position` is scratch space, all EMPTY before and after."""
    rows, slots, count = np.empty(len(nodes), np.int32), np.empty(len(nodes), np.int32), 0
    for slot, node in enumerate(nodes):
        if node != EMPTY and position[node] == EMPTY:
            position[node], rows[count] = count, node
            count += 1
        slots[slot] = EMPTY if node == EMPTY else position[node]
    for row in range(count):
        position[rows[row]] = EMPTY
    return rows[:count], slots


@kernel
def project(
    indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, rows: np.ndarray, weight: np.ndarray, out: np.ndarray
) -> None:
    for i, row in enumerate(rows):
        start, end = indptr[row], indptr[row + 1]
        for k in range(out.shape[1]):
            out[i, k] = 0
        while start + 4 <= end:  # four features at a time save three passes over the output row
            a, b, c, d = indices[start], indices[start + 1], indices[start + 2], indices[start + 3]
            va, vb, vc, vd = values[start], values[start + 1], values[start + 2], values[start + 3]
            for k in range(out.shape[1]):
                out[i, k] += va * weight[a, k] + vb * weight[b, k] + vc * weight[c, k] + vd * weight[d, k]
            start += 4
        for cell in range(start, end):
            column, value = indices[cell], values[cell]
            for k in range(out.shape[1]):
                out[i, k] += value * weight[column, k]


@kernel
def project_gradient(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    d_out: np.ndarray,
    d_weight: np.ndarray,
) -> None:
    for i, row in enumerate(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            column, value = indices[cell], values[cell]
            for k in range(d_out.shape[1]):
                d_weight[column, k] += value * d_out[i, k]


@kernel
def embed(
    projected: np.ndarray,
    bias: np.ndarray,
    slope: np.ndarray,
    slots: np.ndarray,
    weights: np.ndarray,
    pooled: np.ndarray,
    own: np.ndarray,
    summary: np.ndarray,
) -> None:
    views, targets, _ = slots.shape
    scales, width = bias.shape
    mixed = np.empty(width, np.float32)
    for s in range(scales):
        leak = slope[s]
        for t in range(targets):
            node = slots[0, t, 0]
            for k in range(width):
                value = projected[node, s, k] + bias[s, k]
                own[s, t, k] = value if value > 0 else leak * value
            for v in range(views):
                filled = _filled(slots, v, t)
                rows = filled if pooled[s] else 1
                share = np.float32(1 / rows)
                for k in range(width):
                    summary[s, v, t, k] = 0
                for p in range(rows):
                    _mix(projected, bias, slots, weights, s, v, t, p, filled, mixed)
                    for k in range(width):
                        summary[s, v, t, k] += share * (mixed[k] if mixed[k] > 0 else leak * mixed[k])


@kernel
def embed_gradient(
    projected: np.ndarray,
    bias: np.ndarray,
    slope: np.ndarray,
    slots: np.ndarray,
    weights: np.ndarray,
    pooled: np.ndarray,
    d_own: np.ndarray,
    d_summary: np.ndarray,
    d_projected: np.ndarray,
    d_bias: np.ndarray,
    d_slopes: np.ndarray,
) -> None:
    views, targets, _ = slots.shape
    scales, width = bias.shape
    mixed = np.empty(width, np.float32)
    for s in range(scales):
        leak = slope[s]
        for t in range(targets):
            node = slots[0, t, 0]
            for k in range(width):
                value, upstream = projected[node, s, k] + bias[s, k], d_own[s, t, k]
                d_slopes[s, k] += upstream * min(value, np.float32(0))
                upstream = upstream if value > 0 else leak * upstream
                d_projected[node, s, k] += upstream
                d_bias[s, k] += upstream
            for v in range(views):
                filled = _filled(slots, v, t)
                rows = filled if pooled[s] else 1
                share = np.float32(1 / rows)
                for p in range(rows):
                    _mix(projected, bias, slots, weights, s, v, t, p, filled, mixed)
                    for k in range(width):
                        value, upstream = mixed[k], share * d_summary[s, v, t, k]
                        d_slopes[s, k] += upstream * min(value, np.float32(0))
                        mixed[k] = upstream if value > 0 else leak * upstream
                        d_bias[s, k] += mixed[k]
                    for q in range(1, filled):
                        other, weight = slots[v, t, q], weights[v, t, p, q]
                        if weight != 0:
                            for k in range(width):
                                d_projected[other, s, k] += weight * mixed[k]


@kernel
def _filled(slots: np.ndarray, v: int, t: int) -> int:
    count = 0
    for slot in range(slots.shape[2]):
        count += slots[v, t, slot] != EMPTY
    return count


@kernel
def _mix(
    projected: np.ndarray,
    bias: np.ndarray,
    slots: np.ndarray,
    weights: np.ndarray,
    s: int,
    v: int,
    t: int,
    p: int,
    filled: int,
    mixed: np.ndarray,
) -> None:
    """Row p of a subgraph's Â X W + b. Slot 0, the target, is left out: that is its mask."""
    for k in range(len(mixed)):
        mixed[k] = bias[s, k]
    for q in range(1, filled):
        other, weight = slots[v, t, q], weights[v, t, p, q]
        if weight != 0:
            for k in range(len(mixed)):
                mixed[k] += weight * projected[other, s, k]


@kernel
def pair(query: np.ndarray, summary: np.ndarray, shifts: np.ndarray, out: np.ndarray) -> None:
    scales, views, targets, width = summary.shape
    for s in range(scales):
        for v in range(views):
            for t in range(targets):
                for j, shift in enumerate(shifts):
                    total = np.float32(0)
                    for k in range(width):
                        total += query[s, t, k] * summary[s, v, t - shift, k]
                    out[s, v, j, t] = total


@kernel
def pair_gradient(
    query: np.ndarray,
    summary: np.ndarray,
    shifts: np.ndarray,
    d_out: np.ndarray,
    d_query: np.ndarray,
    d_summary: np.ndarray,
) -> None:
    scales, views, targets, width = summary.shape
    for s in range(scales):
        for v in range(views):
            for t in range(targets):
                for j, shift in enumerate(shifts):
                    upstream = d_out[s, v, j, t]
                    for k in range(width):
                        d_query[s, t, k] += upstream * summary[s, v, t - shift, k]
                        d_summary[s, v, t - shift, k] += upstream * query[s, t, k]
