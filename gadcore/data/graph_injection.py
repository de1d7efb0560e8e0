"""Plant anomalous graphs in a collection. Each keeps its nodes, so its size gives nothing away."""

from dataclasses import replace

import numpy as np

from gadcore.data.collection import GLOBAL, LOCAL, Collection
from gadcore.data.graph import adjacency_from
from gadcore.errors import GadcoreError

SMALLEST = 5  # nodes in a graph that can be given another shape


def inject_graphs(collection: Collection, local: int, reshaped: int, seed: int) -> Collection:
    """A local anomaly gets an odd atom or a ring of three; a global one gets another shape."""
    if collection.y is not None:
        raise GadcoreError(f"This collection already has labels, so it takes no injection. {collection.class_note}")
    eligible = np.flatnonzero(collection.sizes >= SMALLEST)
    if local + reshaped == 0:
        raise GadcoreError("The injection plants nothing. Ask for at least one local or one global anomaly.")
    if local + reshaped >= len(eligible):
        raise GadcoreError(
            f"The collection is too small for this injection: {local + reshaped:,} anomalies need more than its "
            f"{len(eligible):,} graphs of {SMALLEST} or more nodes. Ask for fewer."
        )
    rng = np.random.default_rng(seed)
    chosen = rng.choice(eligible, local + reshaped, replace=False)
    kind = np.zeros(len(collection), np.int8)
    kind[chosen[:local]], kind[chosen[local:]] = LOCAL, GLOBAL

    old_edges = collection.whole.edges
    edges = [old_edges[:, np.repeat(kind, collection.sizes)[old_edges[0]] != GLOBAL]]
    edges += [collection.starts[graph] + _other_shape(collection.sizes[graph], rng) for graph in chosen[local:]]
    planted = np.zeros(collection.sizes.sum(), bool)
    labels = None if collection.node_label is None else collection.node_label.copy()
    odd_label = max(collection.label_order, default=0) + 1
    for number, graph in enumerate(chosen[:local]):
        nodes = rng.permutation(collection.nodes_of(np.array([graph])))
        if labels is not None and number % 2 == 0:
            labels[nodes[0]], planted[nodes[0]] = odd_label, True
        else:
            ring = _open_triangle(collection, nodes)
            edges.append(np.stack([ring, np.roll(ring, 1)]))
            planted[ring] = True
    return replace(
        collection,
        adjacency=adjacency_from(np.hstack(edges), len(planted)),
        node_label=labels,
        label_names={**collection.label_names, odd_label: "odd"},
        planted=planted,
        graph_label=(kind > 0).astype(np.int64),
        anomalous_class=1,
        anomaly_kind=kind,
        notes=(*collection.notes, f"Injected: {local:,} local and {reshaped:,} global anomalies."),
    )


def _open_triangle(collection: Collection, nodes: np.ndarray) -> np.ndarray:
    """A node and two of its neighbours; in a graph without such, any three nodes."""
    for node in nodes[collection.whole.degree[nodes] >= 2][:1]:
        return np.append(collection.adjacency[[node]].indices[:2], node)
    return nodes[:3]


def _other_shape(size: int, rng: np.random.Generator) -> np.ndarray:
    """The edges of a branching tree, a ladder or one large ring."""
    nodes = np.arange(size)
    shape = rng.integers(3)
    if shape == 0:
        return np.stack([nodes[1:], (nodes[1:] - 1) // 3])
    if shape == 1:
        return np.hstack([np.stack([nodes[:-2], nodes[2:]]), np.stack([nodes[:-1:2], nodes[1::2]])])
    return np.stack([nodes, np.roll(nodes, 1)])
