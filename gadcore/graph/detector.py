"""The base of all graph-level detectors."""

from threading import Event
from typing import Any, ClassVar, Self

import numpy as np

from gadcore.base import Detector
from gadcore.data.collection import Collection
from gadcore.data.tensors import unlabelled_collection
from gadcore.errors import GadcoreError
from gadcore.progress import OnProgress, Tracker
from gadcore.ranking import flags


class GraphDetector(Detector):
    """`fit` learns from normal graphs, and `decision_function` scores others: higher is more anomalous.

    `decision_score_` holds the training graphs' scores. All that was learned is in `state_`, as named arrays.
    """

    fewest_graphs: ClassVar[int] = 2
    state_: dict[str, np.ndarray]

    def fit(self, graphs: Any, *, progress: OnProgress | None = None, cancel: Event | None = None) -> Self:
        """Learn from a list of PyG `Data`. Only `x`, `node_label` and `edge_index` are read."""
        with self._fitting():
            collection, tracker = unlabelled_collection(graphs), Tracker(progress, cancel)
            if len(collection) < self.fewest_graphs:
                raise GadcoreError(
                    f"{type(self).__name__} needs at least {self.fewest_graphs} training graphs, not {len(collection)}."
                )
            self.decision_score_ = self._checked(self._fit(collection, tracker))
            self.flagged_ = flags(self.decision_score_, self.settings.contamination)
        return self

    def decision_function(self, graphs: Any) -> np.ndarray:
        """One score per graph. It does not depend on the other graphs that are scored with it."""
        self.state_  # noqa: B018 - refuses an unfitted detector before it reads the graphs
        if isinstance(graphs, list | tuple) and not graphs:
            return np.empty(0)
        return self._checked(self._score(unlabelled_collection(graphs)))

    def restore(self, state: dict[str, np.ndarray]) -> Self:
        """Take over another fit's `state_`, to score graphs without training."""
        self._forget()
        self.state_ = state
        return self

    def _checked(self, scores: np.ndarray) -> np.ndarray:
        if not np.isfinite(scores).all():
            raise GadcoreError("The scores overflowed. Standardise the attributes (features='attributes').")
        return np.asarray(scores, dtype=np.float64)

    def _fit(self, collection: Collection, tracker: Tracker) -> np.ndarray:
        """Set `state_`, and return the training graphs' scores."""
        raise NotImplementedError

    def _score(self, collection: Collection) -> np.ndarray:
        raise NotImplementedError
