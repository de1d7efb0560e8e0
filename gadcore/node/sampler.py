"""Small subgraphs around target nodes, drawn by random walks with restart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gadcore.compiled import inlined, kernel
from gadcore.node.lanes import AHEAD, prefetch_neighbours

EMPTY = -1  # a slot that the walk could not fill
STEPS_PER_SLOT, NEAR_STEPS_PER_SLOT = 12, 3
NO_PATH = np.empty((0, 2), np.int32)


@dataclass(frozen=True)
class View:
    """A version of the graph to draw subgraphs from."""

    adjacency: sparse.csr_array
    restart: float = 0.5
    near_first: bool = False  # try the direct neighbours before any longer walk
    matrix: sparse.csr_array | None = None  # a subgraph takes its block of this, and not its own normalised adjacency
    same_nodes: bool = False  # as the view before, with no walk of its own


class Subgraphs(NamedTuple):
    nodes: np.ndarray  # (views, targets, size); slot 0 is the target
    weights: np.ndarray  # (views, targets, size, size); each subgraph's normalised adjacency


def empty_path(size: int) -> np.ndarray:
    """Room for where each step of a walk starts and ends."""
    return np.full((STEPS_PER_SLOT * size, 2), EMPTY, np.int32)


def sample(
    views: Sequence[View], targets: np.ndarray, size: int, rng: np.random.Generator, path: np.ndarray = NO_PATH
) -> Subgraphs:
    """One subgraph per view and target. `path`, of `empty_path`, takes down the first target's walk."""
    nodes = np.full((len(views), len(targets), size), EMPTY, np.int32)
    weights = np.zeros((*nodes.shape, size), np.float32)
    for number, view in enumerate(views):
        indptr, indices = view.adjacency.indptr, view.adjacency.indices
        if view.same_nodes:
            nodes[number] = nodes[number - 1]
        else:
            state, near_steps = np.uint64(rng.bit_generator.random_raw()), view.near_first * NEAR_STEPS_PER_SLOT * size
            _walk(indptr, indices, targets, view.restart, near_steps, state, nodes[number], path)
        if view.matrix is None:
            _normalise_induced(indptr, indices, nodes[number], weights[number])
        else:
            _take_blocks(view.matrix.indptr, view.matrix.indices, view.matrix.data, nodes[number], weights[number])
    return Subgraphs(nodes, weights)


@kernel
def _walk(
    indptr: np.ndarray,
    indices: np.ndarray,
    targets: np.ndarray,
    restart: float,
    near_steps: int,
    state: np.uint64,
    nodes: np.ndarray,
    path: np.ndarray,
) -> None:
    """Fill each row of `nodes` with its target and the first distinct other nodes that a walk from it meets."""
    size = nodes.shape[1]
    restart_below = np.uint64(restart * 2**32)
    for row, target in enumerate(targets):
        prefetch_neighbours(indptr, indices, targets, row, AHEAD)
        nodes[row, 0] = target
        if indptr[target] == indptr[target + 1]:
            continue
        here, found = target, 1
        for step in range(near_steps + STEPS_PER_SLOT * size):
            state += np.uint64(0x9E3779B97F4A7C15)
            bits = _scramble(state)  # the low half picks a neighbour, the high half decides on the restart
            degree = np.uint64(indptr[here + 1] - indptr[here])
            there = indices[indptr[here] + np.int64((bits & np.uint64(0xFFFFFFFF)) * degree >> np.uint64(32))]
            if row == 0 and step < len(path):
                path[step, 0], path[step, 1] = here, there
            here = there
            is_new = True
            for slot in range(size):
                is_new &= nodes[row, slot] != here
            nodes[row, found] = here if is_new else EMPTY
            found += is_new
            if found == size:
                break
            here = target if step < near_steps or bits >> np.uint64(32) < restart_below else here


@inlined
def _scramble(state: np.uint64) -> np.uint64:
    """The SplitMix64 generator's output for a state."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def _normalise_induced(indptr: np.ndarray, indices: np.ndarray, nodes: np.ndarray, weights: np.ndarray) -> None:
    """D̃^(-1/2) (A + I) D̃^(-1/2) of the subgraph that each row of `nodes` induces (eq. 1)."""
    size = nodes.shape[1]
    degree, slots = np.empty(size, np.float32), nodes.ravel()
    for row in range(len(nodes)):
        for p in range(size):
            prefetch_neighbours(indptr, indices, slots, row * size + p, AHEAD * size)
            degree[p] = 1
            if nodes[row, p] == EMPTY:
                continue
            weights[row, p, p] = 1
            for q in range(p):
                linked = np.float32(indices[_search(indptr, indices, nodes[row, p], nodes[row, q])] == nodes[row, q])
                weights[row, p, q] = weights[row, q, p] = linked
                degree[p] += linked
                degree[q] += linked
        for p in range(size):
            degree[p] = 1 / np.sqrt(degree[p])
        for p in range(size):
            for q in range(size):
                weights[row, p, q] *= degree[p] * degree[q]


@kernel
def _take_blocks(
    indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, nodes: np.ndarray, weights: np.ndarray
) -> None:
    """The cells of a CSR matrix, none of whose rows is empty, among each row of `nodes`."""
    for row in range(len(nodes)):
        for p, first in enumerate(nodes[row]):
            if first == EMPTY:
                break
            for q, second in enumerate(nodes[row]):
                cell = _search(indptr, indices, first, second)
                weights[row, p, q] = values[cell] * (indices[cell] == second)


@inlined
def _search(indptr: np.ndarray, indices: np.ndarray, row: int, column: int) -> int:
    """Where a CSR row, which must not be empty, holds `column` if it does. A bisection, so that hubs stay cheap."""
    low, count = indptr[row], indptr[row + 1] - indptr[row]
    while count > 1:
        half = count >> 1
        low += half * (indices[low + half] <= column)
        count -= half
    return low
