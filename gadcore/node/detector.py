"""The base of all node-level detectors."""

from dataclasses import replace
from threading import Event
from typing import Any, ClassVar, Self

import numpy as np

from gadcore.base import Detector
from gadcore.data.cleaning import counted
from gadcore.data.graph import Graph
from gadcore.data.tensors import names_in, unlabelled_graph
from gadcore.errors import GadcoreError
from gadcore.node.explanation import Explanation, node_number
from gadcore.progress import OnProgress, Tracker
from gadcore.ranking import flags


class NodeDetector(Detector):
    """After `fit`, `decision_score_` holds one score per node, higher for more anomalous, and `flagged_` the top share.

    `score_parts_` names what the scores are made of, and `losses_` has a row per epoch, in `loss_names_` order.
    """

    needs_edges: ClassVar[bool] = True

    def fit(self, graph: Any, *, progress: OnProgress | None = None, cancel: Event | None = None) -> Self:
        """Score the nodes of a PyG `Data`. Only `x` and `edge_index` are read. Setting `cancel` raises `Cancelled`."""
        with self._fitting():
            names, graph = names_in(graph), unlabelled_graph(graph)
            if graph.num_nodes < 2 or (self.needs_edges and graph.num_edges == 0):
                raise GadcoreError(
                    f"{type(self).__name__} needs at least 2 nodes{' and 1 edge' * self.needs_edges}, "
                    f"but the graph has {counted(graph.num_nodes, 'node')} and {counted(graph.num_edges, 'edge')}."
                )
            self.score_parts_: dict[str, np.ndarray] = {}
            self.state_: dict[str, np.ndarray] = {}  # the final weights
            self.num_isolated_ = int((graph.degree == 0).sum())
            self.decision_score_ = np.asarray(self._score(graph, Tracker(progress, cancel)), dtype=np.float64)
            self.flagged_ = flags(self.decision_score_, self.settings.contamination)
            self.graph_ = replace(graph, **names)
        return self

    def explain(self, node: int | str) -> Explanation:
        """Why a node, given by its number, its name or its id, has its score."""
        graph, trace = self.graph_, getattr(self, "trace_", ())
        known = self.decision_score_, self.score_parts_, self.settings.model_dump(), trace
        return Explanation(graph, node_number(graph, node), *known, self.probe(graph, self.state_))

    def probe(self, graph: Graph, state: dict[str, np.ndarray]) -> Any:
        """A way to question these weights on a graph, if the detector has one."""
        return None

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        raise NotImplementedError
