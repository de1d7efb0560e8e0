"""Changes made by hand to a graph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from gadcore.data.cleaning import counted
from gadcore.data.graph import CONTEXTUAL, STRUCTURAL, Graph, adjacency_from
from gadcore.errors import GadcoreError

# What is done to the first node: link it with the second, cut them apart, or give it the second's features.
Edit = tuple[Literal["link", "cut", "copy"], int, int]


def apply_edits(graph: Any, edits: Sequence[Edit]) -> Graph:
    """Where the graph has labels, a node that gains a link or other features counts as a planted anomaly,
    and a structural anomaly that loses all its injected edges counts as normal again."""
    if not isinstance(graph, Graph):
        raise GadcoreError("Edits apply to one graph, not to a collection.")
    size = graph.num_nodes
    feature_rows, planted = np.arange(size), np.zeros(size, np.int8)
    last_word: dict[frozenset[int], Edit] = {}
    for action, node, other in edits:
        if node == other or not (0 <= node < size and 0 <= other < size):
            raise GadcoreError(f"An edit needs two different nodes from 0 to {size - 1}, not {node} and {other}.")
        if action != "copy":
            last_word[frozenset((node, other))] = action, node, other
        elif graph.x is None:
            raise GadcoreError("This graph has no features to copy.")
        else:
            feature_rows[node], planted[node] = feature_rows[other], CONTEXTUAL
    linked, cut = (
        np.array([ends for own, *ends in last_word.values() if own == action], np.int64).reshape(-1, 2).T
        for action in ("link", "cut")
    )
    kept, linked = ~graph.is_among(cut), linked[:, graph.edge_ids(linked) < 0]
    planted[linked[0]] = np.maximum(planted[linked[0]], STRUCTURAL)
    return replace(
        graph,
        adjacency=adjacency_from(np.hstack([graph.edges[:, kept], linked]), size),
        x=None if graph.x is None else graph.x[feature_rows],
        notes=(*graph.notes, f"{counted(len(edits), 'edit')} by hand."),
        **_truth_with(graph, planted, linked, kept),
    )


def _truth_with(graph: Graph, planted: np.ndarray, linked: np.ndarray, kept: np.ndarray) -> dict[str, Any]:
    if graph.y is None:
        return {}
    if graph.anomaly_kind is None:
        return {"y": np.where(planted > 0, 1, graph.y)}
    injected, kinds = graph.is_injected, graph.anomaly_kind
    repaired = (
        (kinds == STRUCTURAL) & (graph.sum_over_edges(injected) > 0) & (graph.sum_over_edges(injected & kept) == 0)
    )
    return {
        "y": np.where(planted > 0, 1, graph.y * ~repaired),
        "anomaly_kind": np.maximum(kinds * ~repaired, planted),
        "injected_edges": np.hstack([graph.edges[:, injected & kept], np.sort(linked, axis=0)]),
    }
