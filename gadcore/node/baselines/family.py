"""What CoLA and its five descendants share. By default it is CoLA; each descendant overrides what is its own."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from pydantic import Field
from scipy import sparse
from torch import Tensor

from gadcore.data.features import reciprocal
from gadcore.data.graph import Graph
from gadcore.learning import weights_of
from gadcore.node.detector import NodeDetector
from gadcore.node.engine import QUICK, ContrastSettings, Engine, Rounds
from gadcore.node.network import ContrastNetwork, Embeddings, Scale, contrast_loss, contrast_score
from gadcore.node.sampler import Subgraphs, View
from gadcore.progress import Tracker


class FamilySettings(ContrastSettings):
    restart: float = Field(
        0.9, ge=0, le=1, title="Restart probability", description="For the walk of a target with too few neighbours."
    )


class Head(NamedTuple):
    scale: Scale
    weight: float
    negatives: int = 1


def with_identity(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(matrix + sparse.eye_array(matrix.shape[0]), dtype=np.float32).sorted_indices()


def propagation(adjacency: sparse.csr_array) -> sparse.csr_array:
    """P = D^(-1/2) A D^(-1/2) + I, on the whole graph. A subgraph takes its block as it is."""
    scale = sparse.diags_array(reciprocal(np.sqrt(adjacency.sum(axis=1))))
    return with_identity(scale @ adjacency @ scale)


class ContrastBaseline(NodeDetector):
    Settings = FamilySettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {}, "quick": QUICK}
    term_names: ClassVar[tuple[str, ...]] = ("contrast",)
    adds_spread: ClassVar[bool] = False  # whether unsteady agreement counts as a sign of anomaly

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        settings = self.settings
        engine = Engine(graph, settings, tracker)
        self.loss_rows_ = engine.losses
        tracker.total = engine.work(settings.epochs + getattr(settings, "refine_epochs", 0), settings.rounds)
        first = View(graph.adjacency, settings.restart, near_first=True, matrix=propagation(graph.adjacency))
        views, network = self._views(first, engine.rng), self._network(engine, graph)
        self._train(engine, network, views)
        self.state_, tracker.stage = weights_of(network), "Scoring"
        projected = network.project(engine.nodes).detach()
        rounds = engine.score(views, settings.rounds, lambda subgraphs: self._round(network, subgraphs, projected))
        return self._combine(Rounds(*(graph.neutral_for_isolated(values) for values in rounds)))

    def _heads(self) -> list[Head]:
        return [Head("subgraph", 1.0)]

    def _views(self, original: View, rng: np.random.Generator) -> list[View]:
        return [original]

    def _view_weights(self) -> list[float]:
        return [1.0]

    def _network(self, engine: Engine, graph: Graph) -> Any:
        return engine.new_network([head.scale for head in self._heads()], bias=True)

    def _train(self, engine: Engine, network: Any, views: list[View]) -> None:
        def loss(subgraphs: Subgraphs) -> tuple[Tensor, Tensor]:
            terms = self._losses(network, subgraphs)
            return terms.sum(), terms

        engine.train(network, views, self.settings.epochs, loss, self.term_names, keep_best=True)

    def _losses(self, network: Any, subgraphs: Subgraphs) -> Tensor:
        """A batch's weighted terms, in the order of `term_names`."""
        return self._head_losses(self._logits(network, network.embed(subgraphs)))

    def _round(self, network: Any, subgraphs: Subgraphs, projected: Tensor) -> Tensor:
        """(parts, targets): one round's scores."""
        return self._round_score(self._logits(network, network.embed(subgraphs, projected)))[None]

    def _combine(self, rounds: Rounds) -> np.ndarray:
        self.score_parts_ = {"contrast": rounds.mean[0], "spread": rounds.spread[0]}
        return rounds.mean[0] + self.adds_spread * rounds.spread[0]

    def _logits(self, network: ContrastNetwork, embeddings: Embeddings) -> list[Tensor]:
        """Per head: (views, 1 + negatives, targets)."""
        heads = self._heads()
        logits = network.compare(embeddings, max(head.negatives for head in heads))
        return [own[:, : 1 + head.negatives] for head, own in zip(heads, logits, strict=True)]

    def _head_losses(self, logits: list[Tensor]) -> Tensor:
        """With r negatives the positive has weight r, and the loss is the mean of all 1 + r terms."""
        views = logits[0].new_tensor(self._view_weights())
        weights = [head.weight * 2 * head.negatives / (1 + head.negatives) for head in self._heads()]
        return torch.stack([(weight * views) @ contrast_loss(own) for weight, own in zip(weights, logits, strict=True)])

    def _round_score(self, logits: list[Tensor]) -> Tensor:
        views = logits[0].new_tensor(self._view_weights())
        scores = [(head.weight * views) @ contrast_score(own) for head, own in zip(self._heads(), logits, strict=True)]
        return torch.stack(scores).sum(0)
