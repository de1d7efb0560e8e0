"""Read PyG `Data` as a `Graph` or a `Collection`, without changing it. It imports neither torch nor PyG."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from gadcore.data.cleaning import build_collection, build_graph, checked_edges, per_node, with_labels
from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.errors import GadcoreError


def as_array(value: Any) -> Any:
    """A tensor as a NumPy or SciPy array; anything else as it is."""
    if not hasattr(value, "detach"):
        return value
    value = value.detach().cpu()
    if value.is_floating_point() and value.element_size() < 4:
        value = value.float()
    if str(value.layout) == "torch.strided":
        return value.numpy()
    value = value.to_sparse_coo().coalesce()
    return sparse.coo_array((value.values().numpy(), tuple(value.indices().numpy())), shape=value.shape)


def unlabelled_graph(data: Any) -> Graph:
    """The edges and features alone: all that a detector may see."""
    if isinstance(data, Graph):
        return Graph(data.adjacency, data.x)
    return build_graph(*_edges_size_features(data))


def names_in(data: Any) -> dict[str, Any]:
    """The names of the nodes and of the features, where there is one for each."""
    if isinstance(data, Graph):
        return {key: getattr(data, key) for key in ("node_ids", "node_names", "feature_names")}
    _, size, x = _edges_size_features(data)
    counts = {"node_ids": size, "node_names": size, "feature_names": np.shape(x)[-1] if np.ndim(x) == 2 else 1}
    return {key: list(map(str, data[key])) for key in counts if key in data and len(data[key]) == counts[key]}


def _edges_size_features(data: Any) -> tuple[np.ndarray, int, Any]:
    if not hasattr(data, "edge_index") or (data.edge_index is None and data.x is None and "num_nodes" not in data):
        raise GadcoreError(f"Expected a graph, a PyG Data with an edge_index, but got a {type(data).__name__}.")
    edges, x = np.asarray([] if data.edge_index is None else as_array(data.edge_index)), as_array(data.x)
    if "num_nodes" in data:
        return edges, int(data.num_nodes), x
    for per_node_values in (x, getattr(data, "node_label", None)):
        if per_node_values is not None and np.ndim(per_node_values):
            return edges, np.shape(per_node_values)[0], x
    return edges, int(edges.max(initial=-1)) + 1, x


def unlabelled_collection(graphs: Any) -> Collection:
    """The edges, attributes and node labels alone: all that a detector may see."""
    if isinstance(graphs, Collection):
        return Collection(graphs.adjacency, graphs.sizes, graphs.x, graphs.node_label)
    if isinstance(graphs, str | Graph) or hasattr(graphs, "to_namedtuple") or not hasattr(graphs, "__getitem__"):
        raise GadcoreError(f"Expected a list of graphs, but got a {type(graphs).__name__}.")
    if not len(graphs):
        raise GadcoreError("Expected a list of graphs, but it is empty.")
    edges, sizes, attributes, labels = zip(*map(_member, range(len(graphs)), graphs, strict=True), strict=True)
    for what, values in (("attributes (x)", attributes), ("node labels", labels)):
        shapes = [None if value is None else value.shape[1:] for value in values]
        if odd := next((number for number, shape in enumerate(shapes) if shape != shapes[0]), 0):
            raise GadcoreError(f"Graphs 0 and {odd} differ in their {what}: all need the same columns, or none.")
    starts = np.cumsum(sizes) - sizes
    stack = sparse.vstack if any(map(sparse.issparse, attributes)) else np.vstack
    return build_collection(
        np.hstack([own + start for own, start in zip(edges, starts, strict=True)]),
        np.repeat(np.arange(len(sizes)), sizes),
        None if attributes[0] is None else stack(attributes),
        None if labels[0] is None else np.concatenate(labels),
    )


def _member(number: int, data: Any) -> tuple[np.ndarray, int, Any, np.ndarray | None]:
    try:
        edges, size, x = _edges_size_features(data)
        if size == 0:
            raise GadcoreError("It has no nodes. Leave it out.")
        if x is not None and np.shape(x)[:1] != (size,):
            raise GadcoreError(f"x needs one row for each of its {size:,} nodes.")
        labels = per_node(as_array(data.node_label), size, "node_label") if "node_label" in data else None
        if labels is not None and (labels != np.round(labels)).any():
            raise GadcoreError("node_label must hold whole numbers. Put measurements in x.")
        x = x if x is None or sparse.issparse(x) else np.reshape(x, (size, -1))
        return checked_edges(edges, size), size, x, None if labels is None else labels.astype(np.int64)
    except GadcoreError as error:
        raise GadcoreError(f"Graph {number} (counted from 0): {error}") from error


def labelled_graph(data: Any) -> Graph:
    """The graph with its labels and names, as `pyg.to_data` stores them."""
    graph = unlabelled_graph(data)
    size = graph.num_nodes
    if "y" in data and "node_ids" in data and np.isin(as_array(data.y), (-1, 0, 1)).all():
        graph = replace(graph, y=per_node(as_array(data.y), size, "y").astype(np.int64))
    elif "y" in data:
        graph = with_labels(graph, as_array(data.y), "y")
    known: dict[str, Any] = {
        key: per_node(as_array(data[key]), size, key) for key in ("anomaly_kind", "node_class") if key in data
    }
    known |= names_in(data)
    if "class_names" in data:
        known["class_names"] = list(map(str, data.class_names))
    if "injected_edge_index" in data:
        known["injected_edges"] = checked_edges(as_array(data.injected_edge_index), size)
    if "notes" in data:
        known["notes"] = tuple(dict.fromkeys([*map(str, data.notes), *graph.notes]))
    return replace(graph, **known, name=str(getattr(data, "name", graph.name)))


def labelled_collection(graphs: Any) -> Collection:
    """The graphs with their ids, and their truth if every one has a `y` of 0, 1 or −1 (unknown)."""
    collection = unlabelled_collection(graphs)
    if all("graph_id" in graph for graph in graphs):
        collection = replace(collection, graph_ids=[str(graph.graph_id) for graph in graphs])
    labels: list[list[int]] = [np.ravel(as_array(graph.y)).tolist() if "y" in graph else [] for graph in graphs]
    if not all(own in ([0], [1], [-1]) for own in labels):
        return collection
    y = np.ravel(labels).astype(np.int64)
    return replace(
        collection, graph_label=np.maximum(y, 0), anomalous_class=1, unlabelled=y < 0 if y.min() < 0 else None
    )
