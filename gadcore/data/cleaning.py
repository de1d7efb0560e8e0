"""Turn raw edges, features and labels into a checked `Graph`, and note all that was changed on the way."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from gadcore.data.collection import Collection
from gadcore.data.graph import Features, Graph, adjacency_from
from gadcore.data.limits import check_limit
from gadcore.errors import GadcoreError

NO_FEATURES = "No features: detectors use each node's degree and its neighbours' degrees."
WEIGHTS_IGNORED = "Edge weights ignored."
SPARSE_BELOW = 0.25  # the share of nonzero cells under which features are stored sparse


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"'{name[:40]}'" for name in names[:most]) + more


def build_graph(edges: Any, num_nodes: int, x: Any = None, name: str = "graph") -> Graph:
    check_limit("nodes", num_nodes)
    edges = checked_edges(edges, num_nodes)
    adjacency = adjacency_from(edges, num_nodes)
    notes = _edge_notes(edges, adjacency)
    if x is not None:
        x, filled = clean_features(x, num_nodes)
        if filled:
            notes.append(f"{counted(filled, 'empty feature cell')} filled with the column's mean.")
    if x is None:
        notes.append(NO_FEATURES)
    if isolated := int((np.diff(adjacency.indptr) == 0).sum()):
        notes.append(f"{counted(isolated, 'node')} with no neighbours.")
    return Graph(adjacency, x, name=name, notes=tuple(notes))


def matrix_edges(matrix: Any, what: str = "The adjacency") -> tuple[np.ndarray, tuple[str, ...]]:
    """The (2, k) places of a square matrix's nonzero cells, and a note if they had weights."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise GadcoreError(f"{what} must be a square matrix of numbers, but has the shape {matrix.shape}.")
    check_limit("nodes", matrix.shape[0])
    check_limit("edges", matrix.nnz if sparse.issparse(matrix) else int(np.count_nonzero(matrix)))
    links = sparse.coo_array(matrix, dtype=np.float64)
    present = np.nan_to_num(links.data) != 0
    return np.stack(links.coords)[:, present], (WEIGHTS_IGNORED,) * bool((links.data[present] != 1).any())


def graph_from_matrix(matrix: Any, x: Any = None, what: str = "The adjacency") -> Graph:
    edges, notes = matrix_edges(matrix, what)
    return noted(build_graph(edges, matrix.shape[0], x), *notes)


def noted[Data: Graph | Collection](data: Data, *notes: str) -> Data:
    """With these notes before its own."""
    return replace(data, notes=tuple(dict.fromkeys([*notes, *data.notes])))


def build_collection(
    edges: np.ndarray,
    graph_of: np.ndarray,
    x: Any = None,
    node_label: np.ndarray | None = None,
    graph_label: np.ndarray | None = None,
) -> Collection:
    """From the edges and features of all nodes, and each node's graph, counted from 0."""
    whole = build_graph(edges, len(graph_of), x)
    adjacency, x = whole.adjacency, whole.x
    if (np.diff(graph_of) < 0).any():
        order = np.argsort(graph_of, kind="stable")
        adjacency = adjacency[order][:, order].sorted_indices()
        x, node_label = (None if values is None else values[order] for values in (x, node_label))
    notes = tuple(note for note in whole.notes if note != NO_FEATURES or node_label is None)
    collection = Collection(adjacency, np.bincount(graph_of), x, node_label, graph_label=graph_label, notes=notes)
    return collection.with_anomalous_class()


def checked_edges(edges: Any, num_nodes: int) -> np.ndarray:
    edges = np.asarray(edges)
    if edges.size == 0:
        return np.empty((2, 0), np.int64)
    if edges.ndim != 2 or len(edges) != 2:
        raise GadcoreError(f"edge_index must have the shape (2, edges), not {edges.shape}.")
    check_limit("edges", edges.shape[1])
    if edges.dtype.kind not in "iuf" or (edges.dtype.kind == "f" and (edges != np.round(edges)).any()):
        raise GadcoreError("edge_index must hold whole numbers: the positions of the nodes.")
    if edges.min() < 0 or edges.max() >= num_nodes:
        stray = edges.min() if edges.min() < 0 else edges.max()
        raise GadcoreError(f"An edge names node {stray}, but the nodes are 0 to {num_nodes - 1}.")
    return edges.astype(np.int64, copy=False)


def _edge_notes(edges: np.ndarray, adjacency: sparse.csr_array) -> list[str]:
    loops = edges[0] == edges[1]
    links = edges[:, ~loops]
    directed = sparse.csr_array((np.ones(links.shape[1], bool), tuple(links)), shape=adjacency.shape).nnz
    one_way = adjacency.nnz - directed
    notes = []
    if loops.any():
        notes.append(f"{counted(int(loops.sum()), 'self-loop')} dropped.")
    if repeats := links.shape[1] - directed:
        notes.append(f"{counted(repeats, 'repeated edge')} merged.")
    if one_way:
        notes.append(f"Direction ignored: {counted(one_way, 'edge')} ran one way only.")
    return notes


def clean_features(x: Any, num_nodes: int) -> tuple[Features | None, int]:
    """A float32 copy of `x`, sparse if it is mostly zeros, and the number of empty cells that were filled."""
    if not sparse.issparse(x):
        x = np.asarray(x)
    if x.dtype.kind not in "biuf":
        raise GadcoreError(f"Features must be real numbers, not {x.dtype}.")
    if x.ndim == 1:
        x = x.reshape(-1, 1)
    if x.ndim != 2 or x.shape[0] != num_nodes:
        raise GadcoreError(f"The features have the shape {x.shape}, but need one row for each of {num_nodes:,} nodes.")
    check_limit("feature columns", x.shape[1])
    if x.shape[1] == 0:
        return None, 0
    nonzero = x.count_nonzero() if sparse.issparse(x) else np.count_nonzero(x)
    with np.errstate(over="ignore"):  # a number too large for float32 becomes infinite, and is refused below
        if nonzero < SPARSE_BELOW * x.shape[0] * x.shape[1]:
            x = sparse.csr_array(x, dtype=np.float32, copy=True)
            x.sum_duplicates()
            x.eliminate_zeros()
        else:
            x = np.array(x.toarray() if sparse.issparse(x) else x, dtype=np.float32, order="C")
    return x, _fill_empty_cells(x)


def _fill_empty_cells(x: Features) -> int:
    values = x.data if sparse.issparse(x) else x.reshape(-1)
    bad = np.flatnonzero(~np.isfinite(values))
    if not len(bad):
        return 0
    if isinstance(x, np.ndarray):
        rows, columns = np.divmod(bad, x.shape[1])
    else:
        rows, columns = np.searchsorted(x.indptr, bad, side="right") - 1, x.indices[bad]
    if (infinite := np.isinf(values[bad])).any():
        row, column = rows[infinite][0], columns[infinite][0]
        raise GadcoreError(
            f"The feature in row {row}, column {column} (counted from 0) is infinite or above 3e38. "
            "Replace it with a number, or leave it empty."
        )
    values[bad] = 0
    known = x.shape[0] - np.bincount(columns, minlength=x.shape[1])
    values[bad] = (x.sum(axis=0, dtype=np.float64) / np.maximum(known, 1))[columns]
    return len(bad)


def per_node(values: Any, num_nodes: int, what: str) -> np.ndarray:
    """A row or a column of numbers, as a flat array."""
    shape = np.shape(values)
    if (
        np.prod(shape) != num_nodes
        or np.asarray(values.data if sparse.issparse(values) else values).dtype.kind not in "biuf"
    ):
        raise GadcoreError(f"'{what}' has the shape {shape}, but needs one number for each of {num_nodes:,} nodes.")
    return np.ravel(values.toarray() if sparse.issparse(values) else values)


def with_classes(graph: Graph, classes: np.ndarray) -> Graph:
    values, node_class = np.unique(classes, return_inverse=True)
    return replace(graph, node_class=node_class, class_names=[f"class {value:g}" for value in values.astype(float)])


def with_labels(graph: Graph, labels: Any, what: str) -> Graph:
    """Take 0/1 labels for anomaly labels, and any others for classes."""
    labels = per_node(labels, graph.num_nodes, what)
    if np.isin(labels, (0, 1)).all():
        return replace(graph, y=labels.astype(np.int64))
    note = f"'{what}' holds values other than 0 and 1, so it is taken for classes, not for anomaly labels."
    return replace(with_classes(graph, labels), notes=(*graph.notes, note))
