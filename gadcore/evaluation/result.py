"""What a run gives back. It holds arrays and plain values only, so pages can draw it without torch."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gadcore.data.graph import Graph
from gadcore.evaluation.metrics import roc_auc, why_no_auc
from gadcore.evaluation.spec import RunSpec
from gadcore.evaluation.tables import score_table
from gadcore.node.purification import Iteration


@dataclass(frozen=True, eq=False)
class NodeResult:
    spec: RunSpec
    graph: Graph
    settings: dict[str, Any]  # every value that the detector used
    scores: np.ndarray
    parts: dict[str, np.ndarray]
    shortcut: np.ndarray  # the no-learning yardstick's scores
    losses: list[dict[str, float]]
    seconds: float
    trace: list[Iteration] = field(default_factory=list)

    @cached_property
    def auc(self) -> float | None:
        return roc_auc(self.graph.y, self.scores)

    def table(self) -> pd.DataFrame:
        return score_table(range(self.graph.num_nodes), self.scores, self.settings["contamination"])

    def report(self) -> list[str]:
        """A few lines on how it went, with the yardsticks that an AUC needs."""
        lines = [*self.graph.notes, f"{self.spec.detector} scored {len(self.scores):,} nodes in {self.seconds:.1f} s."]
        if self.auc is None:
            return [*lines, str(why_no_auc(self.graph.y))]
        published = f", published {self.spec.published_auc:.4f}" if self.spec.published_auc else ""
        return [
            *lines,
            f"AUC {self.auc:.4f} (chance 0.5, shortcut {roc_auc(self.graph.y, self.shortcut):.4f}{published}).",
        ]
