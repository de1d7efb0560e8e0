"""A yardstick that learns nothing. It finds the traces that the standard injection leaves."""

import numpy as np

from gadcore.data.features import row_norms
from gadcore.data.graph import Graph
from gadcore.node.detector import NodeDetector
from gadcore.progress import Tracker
from gadcore.ranking import z_scores


class Shortcut(NodeDetector):
    """The larger of the z-scores of a node's degree and of its feature row's length."""

    needs_edges = False

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        self.score_parts_ = {"degree": z_scores(graph.degree)}
        if graph.x is not None:
            self.score_parts_["feature norm"] = z_scores(row_norms(graph.x))
        tracker.advance()
        return np.max(list(self.score_parts_.values()), axis=0)
