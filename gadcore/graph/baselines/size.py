"""A yardstick that learns nothing."""

import numpy as np

from gadcore.data.collection import Collection
from gadcore.graph.detector import GraphDetector
from gadcore.progress import Tracker


class GraphSize(GraphDetector):
    """A graph's score is its number of nodes."""

    fewest_graphs = 1

    def _fit(self, collection: Collection, tracker: Tracker) -> np.ndarray:
        self.state_ = {}
        tracker.advance()
        return self._score(collection)

    def _score(self, collection: Collection) -> np.ndarray:
        return collection.sizes
