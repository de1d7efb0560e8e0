"""Choosing the edges to remove, and the record of each step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from gadcore.data.features import cosine_similarity, features_of, gcn_matrix, scale_features
from gadcore.data.graph import Graph

Similarity = Literal["sim", "gcn"]

RANKED_OTHERWISE = ("sim", "gcn", "ensemble")  # the variants that do not rank edges by contrast


@dataclass(frozen=True, eq=False)
class Iteration:
    """One step of purification. Edge ids are columns of the graph's edge list, each edge once and sorted."""

    losses: np.ndarray  # (epochs, terms)
    node_scores: np.ndarray  # (n,): eq. 11
    edge_scores: np.ndarray  # (m,): eq. 12; NaN for an edge that was already removed
    removed_ids: np.ndarray  # (k,), the highest score first
    removed_edges: np.ndarray  # (2, k)

    @property
    def cut(self) -> float:
        """The lowest score among the removed edges."""
        return float(self.edge_scores[self.removed_ids[-1]]) if len(self.removed_ids) else float("nan")


def best_removals(trace: Sequence[Iteration]) -> np.ndarray:
    """The best of every iteration first, so that a view with little room still has something at each step."""
    if not trace:
        return np.empty(0, np.int64)
    places = np.concatenate([np.arange(len(iteration.removed_ids)) for iteration in trace])
    return np.concatenate([iteration.removed_ids for iteration in trace])[np.argsort(places, kind="stable")]


def edges_per_iteration(share: float, num_edges: int) -> int:
    return max(1, round(share * num_edges))


def top_edges(edge_scores: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The ids of the highest scores, NaN aside. Ties fall at random, as in the paper, and not by node order."""
    candidates = rng.permutation(np.flatnonzero(~np.isnan(edge_scores)))
    if count < len(candidates):
        candidates = candidates[np.argpartition(-edge_scores[candidates], count)[:count]]
    return candidates[np.argsort(-edge_scores[candidates], kind="stable")]


def edge_similarity(graph: Graph, kind: Similarity) -> np.ndarray:
    """The cosine similarity of each edge's ends: of their features (`sim`), or after one GCN aggregation (`gcn`)."""
    x = scale_features(features_of(graph))
    return cosine_similarity(x if kind == "sim" else gcn_matrix(graph.adjacency) @ x, graph.edges)


def mix_scales(subgraph: Any, node: Any, beta: float) -> Any:
    """Eq. 11."""
    return beta * subgraph + (1 - beta) * node


def combine_scores(contrast: np.ndarray, detection: np.ndarray, gamma: float) -> np.ndarray:
    """Eq. 15."""
    return gamma * contrast + (1 - gamma) * detection
