"""NumPy archives: a SciPy sparse matrix, the CSR parts of gnn-benchmark, or plain named arrays. No pickles."""

import io
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from gadcore.data.cleaning import build_graph, graph_from_matrix, noted, per_node, with_classes, with_labels
from gadcore.data.graph import Graph
from gadcore.data.limits import check_limit
from gadcore.data.readers.archive import open_zip, refusing
from gadcore.errors import GadcoreError

Arrays = dict[str, np.ndarray]
DAMAGED = "This is not an .npz file of a graph, or it is damaged. Save it again with numpy.savez."


def read_npz(content: bytes) -> Graph:
    with refusing(DAMAGED):
        open_zip(content)
        file, arrays = np.load(io.BytesIO(content), allow_pickle=False), {}
        for name in file.files:
            with suppress(ValueError):
                arrays[name.lower()] = file[name]
        skipped = [name for name in file.files if name.lower() not in arrays]
        if "format" in arrays:
            check_limit("nodes", int(arrays["shape"][0]))
            return graph_from_matrix(checked(sparse.load_npz(io.BytesIO(content))))
        graph = _named(
            _graph(arrays, _matrix(arrays, "x", "attr", "attr_matrix", "features", "node_features", "attributes")),
            arrays,
        )
    return noted(
        graph, *[f"Skipped, as only running pickled code could load them: {', '.join(skipped)}."] * bool(skipped)
    )


def checked(matrix: Any) -> Any:
    """Stray indices would crash SciPy's compiled code."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _matrix(arrays: Arrays, *names: str) -> Any:
    for name in names:
        for prefix in (f"{name}_", f"{name}."):
            if f"{prefix}indptr" in arrays:
                data, indices, starts, shape = (
                    arrays[prefix + part] for part in ("data", "indices", "indptr", "shape")
                )
                return checked(sparse.csr_array((data, indices, starts), shape=tuple(shape)))
        if name in arrays:
            return arrays[name]
    return None


def _graph(arrays: Arrays, x: Any) -> Graph:
    if (adjacency := _matrix(arrays, "adj", "adj_matrix", "adjacency", "a", "network")) is not None:
        return graph_from_matrix(adjacency, x)
    if (edges := _matrix(arrays, "edge_index", "edges")) is None:
        raise GadcoreError(
            f"No array is named adj, edge_index or edges. The file holds: {', '.join(arrays) or 'none'}."
        )
    edges = edges.T if edges.shape[1:] == (2,) and (len(edges) != 2 or "edge_index" not in arrays) else edges
    return build_graph(edges, int(edges.max(initial=-1)) + 1 if x is None else x.shape[0], x)


def _named(graph: Graph, arrays: Arrays) -> Graph:
    def names(key: str, count: int) -> list[str] | None:
        return arrays[key].astype(str).tolist() if key in arrays and arrays[key].shape == (count,) else None

    graph = replace(
        graph, node_ids=names("node_names", graph.num_nodes), feature_names=names("attr_names", graph.num_features)
    )
    for key in ("y", "label", "labels", "node_labels"):
        if key in arrays and "class_names" in arrays:
            graph = with_classes(graph, per_node(arrays[key], graph.num_nodes, key))
            graph = replace(graph, class_names=names("class_names", len(graph.class_names or ())) or graph.class_names)
            return noted(graph, f"'{key}' holds classes, not anomaly labels.")
        if key in arrays:
            return with_labels(graph, arrays[key], key)
    return graph
