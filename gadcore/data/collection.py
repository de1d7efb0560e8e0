"""Many graphs, kept as one: their nodes side by side, and a block-diagonal adjacency."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from gadcore.data.graph import Features, Graph, digest, plain_kinds
from gadcore.data.reading import Preview
from gadcore.errors import GadcoreError

LOCAL, GLOBAL = 1, 2
KIND_NAMES = ("normal", "local", "global")

_PER_NODE = ("x", "node_label", "planted")
_PER_GRAPH = ("graph_label", "anomaly_kind", "is_test", "unlabelled")


@dataclass(frozen=True, eq=False)
class Collection:
    adjacency: sparse.csr_array  # (nodes, nodes)
    sizes: np.ndarray  # (graphs,)
    x: Features | None = None  # (nodes, f)
    node_label: np.ndarray | None = None  # (nodes,) integers
    planted: np.ndarray | None = None  # (nodes,) whether a local anomaly was injected here
    graph_label: np.ndarray | None = None  # (graphs,) classes, as the source gives them
    anomalous_class: int | None = None
    anomaly_kind: np.ndarray | None = None  # (graphs,) 0, LOCAL or GLOBAL
    is_test: np.ndarray | None = None  # (graphs,) the source's own split
    unlabelled: np.ndarray | None = None  # (graphs,) whether a graph's class is unknown
    graph_ids: Sequence[str] | None = None  # the source's own
    smiles: Sequence[str] | None = None  # for drawing molecules
    feature_names: Sequence[str] | None = None
    label_names: Mapping[int, str] = field(default_factory=dict)
    name: str = "collection"
    notes: tuple[str, ...] = ()
    previews: tuple[Preview, ...] = ()

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> np.ndarray:
        """(graphs,): each graph's first node."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def graph_of(self) -> np.ndarray:
        """(nodes,): each node's graph."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def whole(self) -> Graph:
        """All the graphs, as the pieces of one."""
        return Graph(self.adjacency, self.x)

    @cached_property
    def y(self) -> np.ndarray | None:
        if self.graph_label is None or self.anomalous_class is None:
            return None
        y = (self.graph_label == self.anomalous_class).astype(np.int64)
        return y if self.unlabelled is None else np.where(self.unlabelled, -1, y)

    @property
    def kinds(self) -> tuple[np.ndarray | None, tuple[str, ...]]:
        """The finest truth that is known about each graph, with the name of each value."""
        return plain_kinds(self.y) if self.anomaly_kind is None else (self.anomaly_kind, KIND_NAMES)

    @cached_property
    def class_counts(self) -> dict[int, int]:
        labels = np.empty(0) if self.graph_label is None else self.graph_label
        classes, counts = np.unique(labels if self.unlabelled is None else labels[~self.unlabelled], return_counts=True)
        return dict(zip(classes.tolist(), counts.tolist(), strict=True))

    @property
    def class_note(self) -> str:
        if self.y is None:
            return "No class counts as anomalous."
        what = "The injected graphs count" if self.anomaly_kind is not None else f"Class {self.anomalous_class} counts"
        return f"{what} as anomalous: {(self.y == 1).sum():,} of {len(self):,} graphs."

    @cached_property
    def fingerprint(self) -> str:
        return digest(*(getattr(self, part.name) for part in fields(self)))

    def with_anomalous_class(self, label: int | None = None) -> Self:
        """By default the rarest class, and the smallest label among equally rare ones: file order plays no part."""
        counts = self.class_counts
        if label is None:
            return replace(self, anomalous_class=min(counts, key=counts.__getitem__) if len(counts) > 1 else None)
        if label not in counts:
            known = f"Its classes are: {', '.join(map(str, counts))}." if counts else "It has no classes."
            raise GadcoreError(f"The collection has no class {label}. {known}")
        return replace(self, anomalous_class=label)

    def nodes_of(self, graphs: np.ndarray) -> np.ndarray:
        sizes = self.sizes[graphs]
        return np.repeat(self.starts[graphs] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())

    def subset(self, graphs: np.ndarray) -> Self:
        nodes = self.nodes_of(graphs)
        parts = {
            name: getattr(self, name)[chosen]
            for names, chosen in ((_PER_NODE, nodes), (_PER_GRAPH, graphs))
            for name in names
            if getattr(self, name) is not None
        }
        parts |= {
            name: [values[graph] for graph in graphs]
            for name in ("graph_ids", "smiles")
            if (values := getattr(self, name))
        }
        adjacency = self.adjacency[nodes][:, nodes].sorted_indices()
        return replace(self, adjacency=adjacency, sizes=self.sizes[graphs], **parts)

    @property
    def ids(self) -> Sequence[Any]:
        """What to call the graphs in a file."""
        return range(len(self)) if self.graph_ids is None else self.graph_ids

    def names_of(self, graphs: np.ndarray) -> list[str]:
        """What to call these graphs on screen."""
        names = [str(self.ids[graph]) for graph in graphs.tolist()]
        return [f"graph {name}" if name.isdecimal() else name for name in names]

    def graph(self, index: int) -> Graph:
        """One graph, for drawing: its nodes are named and classed by their labels."""
        nodes = slice(self.starts[index], self.starts[index] + self.sizes[index])
        graph = Graph(self.adjacency[nodes, nodes], name=f"graph {index}")
        if self.node_label is None:
            return graph
        labels, node_class = self.label_order, self.node_label[nodes].tolist()
        return replace(
            graph,
            node_class=np.array([labels.index(label) for label in node_class]),
            class_names=[self.label_name(label) for label in labels],
            node_names=[self.label_name(label) for label in node_class],
        )

    @cached_property
    def label_order(self) -> list[int]:
        """The node labels, the most frequent first."""
        labels, counts = np.unique([] if self.node_label is None else self.node_label, return_counts=True)
        return labels[np.argsort(-counts, kind="stable")].tolist()

    def label_name(self, label: int) -> str:
        return self.label_names.get(label, str(label))

    def summary(self) -> dict[str, Any]:
        return self.whole.summary() | {
            "graphs": len(self),
            "anomalies": None if self.y is None else int((self.y == 1).sum()),
            "notes": [*self.notes, self.class_note],
        }
