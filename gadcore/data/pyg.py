"""The public face of the data package, where a graph is a PyG `Data`."""

from typing import Any

import numpy as np
import torch

from gadcore.data import injection
from gadcore.data.collection import Collection
from gadcore.data.graph import Features, Graph
from gadcore.data.pyg_classes import Data
from gadcore.data.reading import Reading
from gadcore.data.sources import read_source
from gadcore.data.tensors import as_array, labelled_graph, unlabelled_collection
from gadcore.errors import GadcoreError
from gadcore.progress import OnProgress
from gadcore.terminal import progress_bar


def load(
    source: Any,
    nodes: Any = None,
    *,
    size: int | None = None,
    anomalous_class: int | None = None,
    progress: OnProgress | None = None,
    **reading: Any,
) -> Any:
    """Load a graph, or a list of graphs: from a catalogue name, a path, networkx, a data frame or a matrix.

    `nodes` is a node table. `size` is that of a generated demo. In a collection, `y` is 1 for `anomalous_class`: by
    default the rarest. The other options, such as `label="fraud"`, are the fields of `gadcore.data.reading.Reading`.
    """
    with progress_bar() as in_terminal:
        data = read_source(
            source,
            nodes=nodes,
            reading=Reading(**reading),
            size=size,
            anomalous_class=anomalous_class,
            progress=progress or in_terminal,
        )
    return to_data(data) if isinstance(data, Graph) else to_list(data)


def inject(graph: Any, protocol: str = "standard", seed: int = 0, **counts: int) -> Any:
    """A new graph, or list of graphs, with planted anomalies, for which `y` is 1.

    The counts are `cliques`, `clique_size` and `swaps`; for a list, `local_anomalies` and `global_anomalies`.
    """
    settings = injection.Injection(protocol=protocol, seed=seed, **counts)
    if not isinstance(graph, list | tuple):
        data = injection.inject(labelled_graph(graph), settings)
    elif any(getattr(member, "y", None) is not None and np.any(as_array(member.y) == 1) for member in graph):
        raise GadcoreError("These graphs already have anomaly labels, so they take no injection.")
    else:
        data = injection.inject(unlabelled_collection(graph), settings)
    return to_data(data) if isinstance(data, Graph) else to_list(data)


def to_list(collection: Collection) -> list[Data]:
    edges, starts = collection.whole.edges, collection.starts
    own_edges = np.split(edges, np.searchsorted(edges[0], starts[1:]), axis=1)
    per_node = {key: getattr(collection, key) for key in ("x", "node_label", "planted")}
    per_graph = {key: getattr(collection, key) for key in ("y", "graph_label", "anomaly_kind", "is_test")}
    graphs = []
    for number, (start, size, own) in enumerate(
        zip(starts.tolist(), collection.sizes.tolist(), own_edges, strict=True)
    ):
        arrays = {key: values[start : start + size] for key, values in per_node.items() if values is not None}
        arrays |= {key: values[number : number + 1] for key, values in per_graph.items() if values is not None}
        arrays["edge_index"] = np.hstack([own, own[::-1]]) - start
        tensors = {key: as_tensor(array.copy()) for key, array in arrays.items()}
        graphs.append(Data(**tensors, num_nodes=size, graph_id=str(collection.ids[number])))
    return graphs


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
    names = {key: getattr(graph, key) for key in ("class_names", "node_ids", "node_names", "feature_names")}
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
