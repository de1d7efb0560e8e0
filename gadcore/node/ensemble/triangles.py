"""Sums over the triangles on each edge, at a cost that is linear in the edges."""

import numpy as np

from gadcore.compiled import kernel
from gadcore.data.graph import Graph
from gadcore.node.lanes import AHEAD, prefetch_neighbours

MOST_ONWARD = 128  # edges followed from a triangle's middle node; only the densest graphs have more


class Triangles:
    """Edges point towards their end of higher degree, so a hub's many edges are never paired with each other."""

    def __init__(self, graph: Graph) -> None:
        degrees = graph.degree[graph.edges]
        tails, heads = np.where(degrees[0] <= degrees[1], graph.edges, graph.edges[::-1])
        self._order = np.argsort(tails, kind="stable")
        self._starts = np.searchsorted(tails[self._order], np.arange(graph.num_nodes + 1))
        self._heads = heads[self._order].astype(np.int32)

    def support(self, edge_weights: np.ndarray, node_weights: np.ndarray | None = None) -> np.ndarray:
        """(m,): over each edge's triangles, the product of the weights of the other two edges and the third node."""
        corners = np.ones(len(self._starts) - 1) if node_weights is None else node_weights
        sums = np.empty(len(self._order))
        sums[self._order] = _support(self._starts, self._heads, edge_weights[self._order], corners)
        return sums


@kernel
def _support(starts: np.ndarray, heads: np.ndarray, weights: np.ndarray, corners: np.ndarray) -> np.ndarray:
    sums, edge_to = np.zeros(len(heads)), np.full(len(corners), -1)
    for a in range(len(corners)):
        for ac in range(starts[a], starts[a + 1]):
            edge_to[heads[ac]] = ac
        for ab in range(starts[a], starts[a + 1]):
            prefetch_neighbours(starts, heads, heads, ab, AHEAD)
            b = heads[ab]
            for bc in range(starts[b], min(starts[b + 1], starts[b] + MOST_ONWARD)):
                c = heads[bc]
                ac = edge_to[c]
                if ac >= starts[a]:  # a mark that an earlier node left is lower
                    sums[ab] += weights[ac] * weights[bc] * corners[c]
                    sums[ac] += weights[ab] * weights[bc] * corners[b]
                    sums[bc] += weights[ab] * weights[ac] * corners[a]
    return sums
