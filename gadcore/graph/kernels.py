"""Hot loops over padded chunks of graphs, for the CPU. `batching.py` says what they compute."""

import numpy as np

from gadcore.compiled import kernel


@kernel
def fill_adjacency(
    indptr: np.ndarray, indices: np.ndarray, starts: np.ndarray, sizes: np.ndarray, out: np.ndarray
) -> None:
    for graph, start in enumerate(starts):
        for row in range(sizes[graph]):
            for cell in range(indptr[start + row], indptr[start + row + 1]):
                out[graph, row, indices[cell] - start] = 1


@kernel
def argmax(values: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    graphs, slots, width = values.shape
    places = np.zeros((graphs, 1, width), np.int64)
    for graph in range(graphs):
        best, place = values[graph, 0].copy(), np.zeros(width, np.int32)
        for slot in range(1, slots):
            if nodes[graph, slot] >= 0:
                for k in range(width):
                    value, so_far = values[graph, slot, k], best[k]
                    place[k] = max(place[k], np.int32(slot) * np.int32(value > so_far))
                    best[k] = max(value, so_far)
        for k in range(width):
            places[graph, 0, k] = place[k]
    return places


@kernel
def propagate(
    indptr: np.ndarray, indices: np.ndarray, nodes: np.ndarray, matrix: np.ndarray, values: np.ndarray, out: np.ndarray
) -> None:
    graphs, slots, width = values.shape
    for graph in range(graphs):
        for row in range(slots):
            node, weight = nodes[graph, row], matrix[graph, row, row]
            for k in range(width):
                out[graph, row, k] = weight * values[graph, row, k]
            if node >= 0:
                for cell in range(indptr[node], indptr[node + 1]):
                    column = indices[cell] - nodes[graph, 0]
                    weight = matrix[graph, row, column]
                    for k in range(width):
                        out[graph, row, k] += weight * values[graph, column, k]
