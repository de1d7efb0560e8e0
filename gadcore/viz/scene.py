"""Which part of a graph is drawn, and where."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gadcore.data.features import cosine_similarity, scale_features
from gadcore.data.graph import Graph, digest
from gadcore.viz.layout import layout

COMFORTABLE_NODES = 3_000
MOST_NODES = 20_000
MOST_EDGES = 40_000


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Graph
    nodes: np.ndarray  # sorted
    edge_ids: np.ndarray  # sorted
    positions: np.ndarray  # (len(nodes), 2)

    @property
    def id(self) -> str:
        """Equal for equal drawings, so that the browser knows when to keep its zoom."""
        return digest(self.positions, self.nodes, self.edge_ids)

    @property
    def left_out(self) -> str:
        graph = self.graph
        if (len(self.nodes), len(self.edge_ids)) == (graph.num_nodes, graph.num_edges):
            return ""
        return (
            f"Showing {len(self.nodes):,} of {graph.num_nodes:,} nodes "
            f"and {len(self.edge_ids):,} of {graph.num_edges:,} edges."
        )


def make_scene(graph: Graph, nodes: np.ndarray | None = None, must_show: np.ndarray | None = None) -> Scene:
    """Draw these nodes, or all. Past `MOST_EDGES`, a sample of the edges is drawn, the ids in `must_show` first."""
    nodes = np.arange(graph.num_nodes) if nodes is None else np.sort(nodes)
    edge_ids = np.flatnonzero(np.isin(graph.edges, nodes).all(axis=0))
    if len(edge_ids) > MOST_EDGES:
        priority = np.random.default_rng(0).random(len(edge_ids))
        if must_show is not None:
            priority += np.isin(edge_ids, must_show)
        edge_ids = np.sort(edge_ids[np.argsort(-priority)[:MOST_EDGES]])
    ends = np.searchsorted(nodes, graph.edges[:, edge_ids])
    springs = sparse.csr_array((_spring_strengths(graph, nodes, ends), tuple(ends)), shape=(len(nodes), len(nodes)))
    return Scene(graph, nodes, edge_ids, layout(springs + springs.T))


def _spring_strengths(graph: Graph, nodes: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Edges between unlike nodes pull less, so communities stay apart and odd edges show as long lines. No labels."""
    if not ends.size or graph.x is None:
        return np.ones(ends.shape[1])
    similarity = np.maximum(cosine_similarity(scale_features(graph.x[nodes]), ends), 0)
    return np.clip((similarity / max(similarity.mean(), 1e-9)) ** 2, 0.04, 1.5)


def surroundings(graph: Graph, centres: np.ndarray, hops: int, most: int = COMFORTABLE_NODES) -> np.ndarray:
    """The centres, in their order, and then their neighbours hop by hop, until there are `most` nodes."""
    _, first = np.unique(centres, return_index=True)
    nodes = centres[np.sort(first)][:most]
    for _ in range(hops):
        further = np.setdiff1d(graph.adjacency[nodes].indices, nodes)
        if not len(further) or len(nodes) == most:
            break
        nodes = np.concatenate([nodes, np.random.default_rng(0).permutation(further)[: most - len(nodes)]])
    return nodes


def around_removals(graph: Graph, removed_ids: np.ndarray) -> np.ndarray:
    """The first of these edges with their surroundings; before there are any, the largest hub's."""
    ends = graph.edges[:, removed_ids].T.ravel() if len(removed_ids) else graph.degree.argmax(0, keepdims=True)
    return surroundings(graph, ends[: COMFORTABLE_NODES // 2], hops=1)


def removal_nodes(graph: Graph, removed_ids: np.ndarray) -> np.ndarray | None:
    """None for a graph that is comfortable to draw whole."""
    return around_removals(graph, removed_ids) if graph.num_nodes > COMFORTABLE_NODES else None


def overview_nodes(graph: Graph) -> np.ndarray | None:
    """None for a graph that can be drawn whole; else the surroundings of some anomalies, or of the largest hub."""
    if graph.num_nodes <= 2 * COMFORTABLE_NODES:
        return None
    if not graph.has_anomalies:
        return surroundings(graph, graph.degree.argmax(0, keepdims=True), hops=6)
    return surroundings(graph, np.random.default_rng(0).permutation(np.flatnonzero(graph.y == 1))[:40], hops=2)
