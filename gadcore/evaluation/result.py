"""What a run gives back. It holds arrays and plain values only, so pages can draw it without torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from gadcore.data.cleaning import listed
from gadcore.data.collection import Collection
from gadcore.data.editing import Edit, apply_edits
from gadcore.data.graph import Graph
from gadcore.errors import GadcoreError
from gadcore.evaluation.metrics import average_precision, roc_auc, why_no_auc
from gadcore.evaluation.protocols import SPLIT_NAMES, Fold
from gadcore.evaluation.spec import RunSpec
from gadcore.evaluation.tables import score_table
from gadcore.node.explanation import Explanation, node_number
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
    state: dict[str, np.ndarray] = field(default_factory=dict)  # the final weights

    @property
    def data(self) -> Graph:
        return self.graph

    @cached_property
    def auc(self) -> float | None:
        return roc_auc(self.graph.y, self.scores)

    @property
    def average_precision(self) -> float | None:
        return average_precision(self.graph.y, self.scores)

    @property
    def published_auc(self) -> float | None:
        return self.spec.published_auc(self.graph)

    def table(self) -> pd.DataFrame:
        return score_table(self.graph.ids, self.scores, self.settings["contamination"])

    @cached_property
    def probe(self) -> Any:
        """CVGAD's trained network, or None for another detector."""
        return self.spec.build_detector().probe(self.graph, self.state)

    def explain(self, node: int | str) -> Explanation:
        known = self.scores, self.parts, self.settings, self.trace
        return Explanation(self.graph, node_number(self.graph, node), *known, self.probe)

    def contrast_after(self, edits: Sequence[Edit], nodes: np.ndarray) -> np.ndarray:
        """What CVGAD's trained network makes of these nodes in the edited graph, with no retraining."""
        if self.probe is None:
            raise GadcoreError("Only CVGAD scores an edited graph without training again.")
        probe = self.spec.build_detector().probe(apply_edits(self.graph, edits), self.state) if edits else self.probe
        neutral = np.median(self.parts["contrast"])  # as a fit gives to a node with no neighbours
        return np.where(probe.graph.degree[nodes] > 0, probe.matches(nodes).contrast, neutral)

    def report(self) -> list[str]:
        """A few lines on how it went."""
        yardsticks = {"shortcut": roc_auc(self.graph.y, self.shortcut)}
        timing = f"{self.spec.detector} scored {len(self.scores):,} nodes in {self.seconds:.1f} s."
        return [*self.graph.notes, timing, why_no_auc(self.graph.y) or _auc_line(self, yardsticks)]


class Inside(NamedTuple):
    """What GLADC says of each graph, from the model that scored it."""

    node_term: np.ndarray  # (graphs,)
    graph_term: np.ndarray  # (graphs,)
    node_errors: np.ndarray  # (nodes,)
    nearest: np.ndarray  # (graphs, 3): training graphs, or −1
    maps: list[np.ndarray]  # per fold, (training + test graphs, 2): the embeddings' principal plane

    @classmethod
    def empty(cls, collection: Collection) -> Self:
        graphs, nodes = len(collection), collection.sizes.sum()
        return cls(np.zeros(graphs), np.zeros(graphs), np.zeros(nodes, np.float32), np.full((graphs, 3), -1), [])


@dataclass(frozen=True, eq=False)
class GraphResult:
    spec: RunSpec
    collection: Collection
    settings: dict[str, Any]
    folds: list[Fold]
    scores: np.ndarray  # calibrated across the folds; NaN for a graph that no fold tested
    yardsticks: dict[str, np.ndarray]  # other scores of the same graphs
    losses: list[dict[str, float]]  # each row names its fold
    states: list[dict[str, np.ndarray]]  # each fold's model
    scales: list[tuple[float, float]]  # the centre and the spread of each model's training scores
    inside: Inside | None
    seconds: float

    @property
    def data(self) -> Collection:
        return self.collection

    @cached_property
    def tested(self) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.scores))

    @property
    def all_scores(self) -> dict[str, np.ndarray]:
        """The detector's, and then its yardsticks'."""
        return {self.spec.detector: self.scores} | self.yardsticks

    @property
    def auc(self) -> float | None:
        return self.mean_over_folds(self.scores)

    @property
    def average_precision(self) -> float | None:
        return self.mean_over_folds(self.scores, average_precision)

    @property
    def published_auc(self) -> float | None:
        return self.spec.published_auc(self.collection)

    def by_fold(self, scores: np.ndarray, measure: Callable[..., float | None] = roc_auc) -> list[float]:
        """The measure in each fold that holds both normal and anomalous graphs."""
        y = self.collection.y
        values = [] if y is None else [measure(y[fold.test], scores[fold.test]) for fold in self.folds]
        return [value for value in values if value is not None]

    def mean_over_folds(self, scores: np.ndarray, measure: Callable[..., float | None] = roc_auc) -> float | None:
        values = self.by_fold(scores, measure)
        return float(np.mean(values)) if values else None

    @property
    def why_no_auc(self) -> str | None:
        if self.auc is None:
            return why_no_auc(self.collection.y) or "No fold holds both kinds of graph, so there is no AUC."
        return None

    def fold_of(self, graph: int) -> int:
        return next(number for number, fold in enumerate(self.folds) if graph in fold.test)

    def model(self, fold: int = 0) -> Any:
        """One fold's trained detector, on the CPU: the device that trained it may be on another machine."""
        on_cpu = self.spec.replace(settings=self.spec.settings | {"device": "cpu"})
        return on_cpu.build_detector().restore(self.states[fold])

    def score(self, graphs: Any) -> np.ndarray:
        """New graphs' scores, on this run's scale: the mean over its folds' models."""
        known, given = self.collection.feature_names, getattr(graphs, "feature_names", None)
        if known and given and list(known) != list(given):
            if sorted(known) != sorted(given):
                raise GadcoreError(
                    f"The run's graphs have the attributes {listed(list(known))}, but these have {listed(list(given))}."
                )
            graphs = replace(graphs, x=graphs.x[:, list(map(list(given).index, known))])
        by_fold = [
            (self.model(fold).decision_function(graphs) - centre) / spread
            for fold, (centre, spread) in enumerate(self.scales)
        ]
        return np.mean(by_fold, axis=0)

    def table(self, scores: np.ndarray | None = None) -> pd.DataFrame:
        scores = self.scores if scores is None else scores
        return score_table(
            [self.collection.ids[graph] for graph in self.tested], scores[self.tested], self.settings["contamination"]
        )

    def report(self) -> list[str]:
        yardsticks = {name: self.mean_over_folds(scores) for name, scores in self.yardsticks.items()}
        yardsticks.pop(self.spec.detector, None)
        split = SPLIT_NAMES[self.spec.protocol.split_for(self.collection)]
        timing = f"{self.spec.detector} scored {len(self.tested):,} graphs in {self.seconds:.1f} s, by {split}."
        return [*self.collection.summary()["notes"], timing, self.why_no_auc or _auc_line(self, yardsticks)]


Result = NodeResult | GraphResult


def _auc_line(result: NodeResult | GraphResult, yardsticks: dict[str, float | None]) -> str:
    others = {"chance": 0.5, **yardsticks, "published": result.published_auc}
    return (
        f"AUC {result.auc:.4f} ({', '.join(f'{name} {auc:.4f}' for name, auc in others.items() if auc is not None)})."
    )
