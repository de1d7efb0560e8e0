"""The public face of the data package, where a graph is a PyG `Data`."""

import os
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data

from gadcore.data import injection
from gadcore.data.graph import Features, Graph
from gadcore.data.sources import read_source
from gadcore.data.tensors import labelled_graph
from gadcore.progress import OnProgress
from gadcore.terminal import progress_bar


def load(source: str | os.PathLike[str], *, size: int | None = None, progress: OnProgress | None = None) -> Data:
    """Load a graph by its catalogue name or its path. `size` is the number of nodes of the generated `"demo"`."""
    with progress_bar() as in_terminal:
        return to_data(read_source(source, size=size, progress=progress or in_terminal))


def inject(graph: Data, protocol: str = "standard", seed: int = 0, **counts: int) -> Data:
    """A new graph with planted anomalies, for which `y` is 1. The counts are `cliques`, `clique_size` and `swaps`."""
    settings = injection.Injection(protocol=protocol, seed=seed, **counts)
    return to_data(injection.inject(labelled_graph(graph), settings))


def to_data(graph: Graph) -> Data:
    interfering = graph.interfering
    arrays: dict[str, Any] = {
        "x": graph.x,
        "edge_index": np.hstack([graph.edges, graph.edges[::-1]]),
        "y": graph.y,
        "anomaly_kind": graph.anomaly_kind,
        "injected_edge_index": graph.injected_edges,
        "edge_interferes": None if interfering is None else np.tile(interfering, 2),
        "node_class": graph.node_class,
    }
    names = {key: getattr(graph, key) for key in ("class_names", "node_names", "feature_names")}
    return Data(
        **{key: as_tensor(array) for key, array in arrays.items() if array is not None},
        **{key: list(value) for key, value in names.items() if value is not None},
        num_nodes=graph.num_nodes,
        name=graph.name,
        notes=list(graph.notes),
    )


def as_tensor(array: Features) -> torch.Tensor:
    if isinstance(array, np.ndarray):
        return torch.from_numpy(array)
    cells = array.tocoo()
    places, values = torch.tensor(np.stack(cells.coords)), torch.tensor(cells.data)
    return torch.sparse_coo_tensor(places, values, cells.shape, check_invariants=False).coalesce()
