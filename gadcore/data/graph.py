"""One graph, as NumPy and SciPy arrays. Users see it as a PyG `Data`; see `pyg.py`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from scipy import sparse

from gadcore.data.reading import Preview

type Features = np.ndarray | sparse.csr_array

NORMAL, STRUCTURAL, CONTEXTUAL = 0, 1, 2
KIND_NAMES = ("normal", "structural", "contextual")


@dataclass(frozen=True, eq=False)
class Graph:
    """An undirected graph without self-loops or repeated edges. `cleaning.build_graph` makes one from raw input."""

    adjacency: sparse.csr_array  # (n, n), symmetric, with sorted indices
    x: Features | None = None  # (n, f) float32
    y: np.ndarray | None = None  # (n,) 1 for an anomaly, 0 for a normal node, and −1 where that is unknown
    anomaly_kind: np.ndarray | None = None  # (n,) NORMAL, STRUCTURAL or CONTEXTUAL
    injected_edges: np.ndarray | None = None  # (2, k)
    node_class: np.ndarray | None = None  # (n,) an index into class_names, or -1
    class_names: Sequence[str] | None = None
    node_ids: Sequence[str] | None = None  # the source's own
    node_names: Sequence[str] | None = None
    feature_names: Sequence[str] | None = None
    name: str = "graph"
    notes: tuple[str, ...] = ()
    previews: tuple[Preview, ...] = ()  # of the tables that it was read from

    @property
    def num_nodes(self) -> int:
        return self.adjacency.shape[0]

    @property
    def num_edges(self) -> int:
        return self.adjacency.nnz // 2

    @property
    def num_features(self) -> int:
        return 0 if self.x is None else self.x.shape[1]

    @cached_property
    def degree(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    @cached_property
    def edges(self) -> np.ndarray:
        """(2, m): each edge once, the smaller node first, sorted. An edge's id is its column here."""
        source = np.repeat(np.arange(self.num_nodes), self.degree)
        once = source < self.adjacency.indices
        return np.stack([source[once], self.adjacency.indices[once]])

    def edge_ids(self, pairs: np.ndarray) -> np.ndarray:
        """Of (2, k) pairs, in either direction; −1 where they are not linked."""
        keys, wanted = np.append(edge_keys(self.edges, self.num_nodes), -1), edge_keys(pairs, self.num_nodes)
        places = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[places] == wanted, places, -1)

    def is_among(self, pairs: np.ndarray) -> np.ndarray:
        """(m,): whether each edge is one of the (2, k) pairs."""
        return np.bincount(self.edge_ids(pairs) + 1, minlength=self.num_edges + 1)[1:] > 0

    def neighbours(self, node: int) -> np.ndarray:
        return self.adjacency.indices[self.adjacency.indptr[node] : self.adjacency.indptr[node + 1]]

    def sum_over_edges(self, values: np.ndarray) -> np.ndarray:
        """(n,) from (m,)."""
        return np.bincount(self.edges.ravel(), np.tile(values, 2), self.num_nodes)

    def neutral_for_isolated(self, scores: np.ndarray) -> np.ndarray:
        """A node with no neighbours gives no evidence on its fit with them, so it takes the others' median."""
        linked = self.degree > 0
        return np.where(linked, scores, np.median(scores[..., linked], axis=-1, keepdims=True))

    @cached_property
    def interfering(self) -> np.ndarray | None:
        """(m,): whether each edge was injected or touches a node whose features were replaced.

        Where the labels give no kinds, an edge interferes if it touches an anomaly.
        """
        if self.y is None:
            return None
        if self.anomaly_kind is None:
            return (self.y[self.edges] == 1).any(axis=0)
        return self.is_injected | (self.anomaly_kind[self.edges] == CONTEXTUAL).any(axis=0)

    @property
    def is_injected(self) -> np.ndarray:
        """(m,). A file that lists no injected edges has them between its structural anomalies."""
        if self.injected_edges is not None:
            return self.is_among(self.injected_edges)
        assert self.anomaly_kind is not None
        return np.all(self.anomaly_kind[self.edges] == STRUCTURAL, axis=0)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for graphs that hold the same things: a key for caches."""
        return digest(*(getattr(self, field.name) for field in fields(self)))

    @property
    def kinds(self) -> tuple[np.ndarray | None, Sequence[str]]:
        """The finest truth that is known about each node, with the name of each value."""
        return plain_kinds(self.y) if self.anomaly_kind is None else (self.anomaly_kind, KIND_NAMES)

    def summary(self) -> dict[str, Any]:
        return {
            "graphs": 1,
            "nodes": self.num_nodes,
            "edges": self.num_edges,
            "features": self.num_features,
            "anomalies": None if self.y is None else int((self.y == 1).sum()),
            "notes": list(self.notes),
        }

    @property
    def ids(self) -> Sequence[Any]:
        """What to call the nodes in a file."""
        return range(self.num_nodes) if self.node_ids is None else self.node_ids

    @property
    def has_anomalies(self) -> bool:
        return self.y is not None and bool((self.y == 1).any())

    def names_of(self, nodes: np.ndarray) -> list[str]:
        """What to call these nodes on screen."""
        names = self.node_names or self.ids
        return [str(names[node]) for node in nodes.tolist()]

    def find_node(self, name: str) -> int | None:
        """The node with this name or, failing that, the first whose name holds it, in any letter case."""
        names = self.names_of(np.arange(self.num_nodes))
        for exact in (names, list(self.node_ids or ())):
            if name in exact:
                return exact.index(name)
        wanted = name.strip().casefold()
        return next((node for node, other in enumerate(names) if wanted and wanted in other.casefold()), None)


def plain_kinds(y: np.ndarray | None) -> tuple[np.ndarray | None, tuple[str, ...]]:
    if y is not None and (y < 0).any():
        return np.maximum(y, 0), ("normal or unlabelled", "anomaly")
    return y, ("normal", "anomaly")


def edge_keys(edges: np.ndarray, num_nodes: int) -> np.ndarray:
    """One integer per edge, the same in both directions."""
    return edges.min(axis=0).astype(np.int64) * num_nodes + edges.max(axis=0)


def adjacency_from(edges: np.ndarray, num_nodes: int) -> sparse.csr_array:
    """The symmetric 0/1 matrix of (2, k) edges, without their self-loops and repeats."""
    source, target = edges[:, edges[0] != edges[1]].astype(np.int32)
    both_ways = np.concatenate([source, target]), np.concatenate([target, source])
    adjacency = sparse.csr_array((np.ones(2 * len(source), np.float32), both_ways), shape=(num_nodes, num_nodes))
    adjacency.data[:] = 1
    return adjacency


def digest(*values: object) -> str:
    hasher = sha256()
    for value in values:
        if isinstance(value, sparse.csr_array):
            hasher.update(digest(value.shape, value.indptr, value.indices, value.data).encode())
        elif isinstance(value, np.ndarray):
            hasher.update(f"{value.shape}{value.dtype}".encode() + value.tobytes())
        else:
            hasher.update(repr(value).encode())
    return hasher.hexdigest()[:24]
