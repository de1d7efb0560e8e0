"""The contrast network's hot loops for the CPU, each beside its gradient. `operations.py` says what they compute.

Those that `load` and `store` take widths that are multiples of `LANES`.
"""

from typing import Any

import numpy as np

from gadcore.compiled import inlined, kernel
from gadcore.node.lanes import AHEAD, LANES, LINE, fill, if_positive, load, prefetch, store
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
        for k in range(0, out.shape[1], LANES):
            total = fill(0)
            for cell in range(indptr[row], indptr[row + 1]):
                total += fill(values[cell]) * load(weight, (indices[cell], k))
            store(out, (i, k), total)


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
        for k in range(0, d_out.shape[1], LANES):
            upstream = load(d_out, (i, k))
            for cell in range(indptr[row], indptr[row + 1]):
                place = indices[cell], k
                store(d_weight, place, load(d_weight, place) + fill(values[cell]) * upstream)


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
    views, targets, size = slots.shape
    scales, width = bias.shape
    for s in range(scales):
        for k in range(0, width, LANES):
            leak, shift = fill(slope[s]), load(bias, (s, k))
            for t in range(targets):
                for q in range(size if t + AHEAD < targets else 0):
                    for line in range(0, LANES, LINE):
                        prefetch(projected, (slots[0, t + AHEAD, q], s, k + line))
                value = load(projected, (slots[0, t, 0], s, k)) + shift
                store(own, (s, t, k), if_positive(value, value, leak * value))
                for v in range(views):
                    filled, total = _filled(slots, v, t), fill(0)
                    rows = filled if pooled[s] else 1
                    for p in range(rows):
                        value = shift + _mix(projected, slots, weights, s, v, t, p, k, filled)
                        total += if_positive(value, value, leak * value)
                    store(summary, (s, v, t, k), fill(1 / rows) * total)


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
    for s in range(scales):
        for k in range(0, width, LANES):
            leak, shift, d_shift, d_leak = fill(slope[s]), load(bias, (s, k)), fill(0), fill(0)
            for t in range(targets):
                place = slots[0, t, 0], s, k
                value, upstream = load(projected, place) + shift, load(d_own, (s, t, k))
                d_leak += if_positive(value, fill(0), upstream * value)
                d_value = if_positive(value, upstream, leak * upstream)
                d_shift += d_value
                store(d_projected, place, load(d_projected, place) + d_value)
                for v in range(views):
                    filled = _filled(slots, v, t)
                    rows = filled if pooled[s] else 1
                    upstream = fill(1 / rows) * load(d_summary, (s, v, t, k))
                    for p in range(rows):
                        value = shift + _mix(projected, slots, weights, s, v, t, p, k, filled)
                        d_leak += if_positive(value, fill(0), upstream * value)
                        d_value = if_positive(value, upstream, leak * upstream)
                        d_shift += d_value
                        for q in range(1, filled):
                            place = slots[v, t, q], s, k
                            store(d_projected, place, load(d_projected, place) + fill(weights[v, t, p, q]) * d_value)
            store(d_bias, (s, k), d_shift)
            store(d_slopes, (s, k), d_leak)


@inlined
def _filled(slots: np.ndarray, v: int, t: int) -> int:
    count = 0
    for slot in range(slots.shape[2]):
        count += slots[v, t, slot] != EMPTY
    return count


@inlined
def _mix(
    projected: np.ndarray, slots: np.ndarray, weights: np.ndarray, s: int, v: int, t: int, p: int, k: int, filled: int
) -> Any:
    """Row p of a subgraph's Â X W. Slot 0, the target, is left out: that is its mask."""
    total = fill(0)
    for q in range(1, filled):
        total += fill(weights[v, t, p, q]) * load(projected, (slots[v, t, q], s, k))
    return total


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


@kernel
def add_moments(sums: np.ndarray, nodes: np.ndarray, parts: np.ndarray) -> None:
    for place, node in enumerate(nodes):
        for part in range(len(parts)):
            value = np.float64(parts[part, place])
            sums[node, 0, part] += value
            sums[node, 1, part] += value * value
