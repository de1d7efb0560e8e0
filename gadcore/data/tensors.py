"""Read a PyG `Data` as a `Graph`, without changing it. This needs neither torch nor PyG to be imported."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from gadcore.data.cleaning import build_graph, checked_edges, per_node, with_labels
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
    if getattr(data, "edge_index", None) is None:
        raise GadcoreError(f"Expected one graph, a PyG Data with an edge_index, but got a {type(data).__name__}.")
    edges, x = np.asarray(as_array(data.edge_index)), as_array(getattr(data, "x", None))
    if "num_nodes" in data:
        num_nodes = int(data.num_nodes)
    elif x is not None and np.ndim(x):
        num_nodes = np.shape(x)[0]
    else:
        num_nodes = int(edges.max(initial=-1)) + 1
    return build_graph(edges, num_nodes, x)


def labelled_graph(data: Any) -> Graph:
    """The graph with its labels and names, as `pyg.to_data` stores them."""
    graph = unlabelled_graph(data)
    size = graph.num_nodes
    if "y" in data:
        graph = with_labels(graph, as_array(data.y), "y")
    known: dict[str, Any] = {
        key: per_node(as_array(data[key]), size, key) for key in ("anomaly_kind", "node_class") if key in data
    }
    known |= {key: [str(name) for name in data[key]] for key in ("class_names", "feature_names") if key in data}
    if "node_names" in data and len(data.node_names) == size:
        known["node_names"] = [str(name) for name in data.node_names]
    if "injected_edge_index" in data:
        known["injected_edges"] = checked_edges(as_array(data.injected_edge_index), size)
    if "notes" in data:
        known["notes"] = tuple(dict.fromkeys([*map(str, data.notes), *graph.notes]))
    return replace(graph, **known, name=str(getattr(data, "name", graph.name)))
