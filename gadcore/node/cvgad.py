"""CVGAD: Jin et al., "Rethinking Contrastive Learning in Graph Anomaly Detection: A Clean-View Perspective", 2025."""

from typing import Any, ClassVar, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from gadcore.data.graph import Graph, adjacency_from
from gadcore.learning import weights_of
from gadcore.node.detector import NodeDetector
from gadcore.node.engine import QUICK, ContrastSettings, Engine, Rounds
from gadcore.node.network import ContrastNetwork, contrast_score
from gadcore.node.probe import Probe
from gadcore.node.purification import (
    RANKED_OTHERWISE,
    Iteration,
    combine_scores,
    edge_similarity,
    edges_per_iteration,
    mix_scales,
    top_edges,
)
from gadcore.node.sampler import Subgraphs, View
from gadcore.progress import Tracker
from gadcore.registry import detector

Variant = Literal["full", "sim", "gcn", "ensemble", "ore", "bano", "bcla", "ocla", "con"]

BOTH_VIEWS = ("original", "clean")
ABLATED_VIEWS = {"bano": ("original", "original"), "bcla": ("clean", "clean"), "ocla": ("clean",)}


class CVGADSettings(ContrastSettings):
    iterations: int = Field(5, ge=1, le=100, title="Iterations", description="Times to train, then remove edges.")
    removal_share: float = Field(
        0.01, gt=0, lt=1, title="Edges removed K", description="The share of the original edges removed per iteration."
    )
    alpha: float = Field(
        0.6, ge=0, le=1, title="View balance α", description="The original graph's weight; the clean one has 1 − α."
    )
    beta: float = Field(
        0.6, ge=0, le=1, title="Scale balance β", description="Node-subgraph contrast's weight; node-node has 1 − β."
    )
    gamma: float = Field(
        0.8, ge=0, le=1, title="Score balance γ", description="The contrast's weight; removed edges count 1 − γ each."
    )
    epochs: int = Field(100, ge=1, le=100_000, title="Epochs", description="Passes over the nodes in each iteration.")
    refine_epochs: int = Field(
        200, ge=1, le=100_000, title="Refine epochs", description="Passes after the last removal."
    )
    edge_rounds: int = Field(
        20, ge=1, le=100_000, title="Edge rounds", description="Subgraphs drawn per node to rank the edges."
    )
    rounds: int = Field(300, ge=1, le=100_000, title="Scoring rounds R", description="Subgraphs drawn to score a node.")
    variant: Variant = Field(
        "full",
        title="Variant",
        description="The paper's ablations. sim, gcn: rank edges by similarity. ore: remove all at once. "
        "bano, bcla, ocla: walk the original twice, the clean graph twice, or it alone. con: γ = 1. "
        "ensemble, which is not the paper's: rank edges by the node ensemble.",
    )


class CVGAD(NodeDetector):
    """Finds nodes that their surroundings do not explain, while it removes the edges that blur that contrast.

    `CVGAD(alpha=0.8, seed=0)` follows the paper's schedule, and `preset="quick"` a short one. `CVGADSettings` lists
    the settings. Beside the usual results, `fit` leaves `trace_` and `removed_edges_`, with one item per iteration.
    """

    Settings = CVGADSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {}, "quick": QUICK | {"refine_epochs": 20}}

    @property
    def removed_edges_(self) -> list[np.ndarray]:
        return [iteration.removed_edges for iteration in self.trace_]

    def probe(self, graph: Graph, state: dict[str, np.ndarray]) -> Probe:
        return Probe(graph, state, self.settings)

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        settings = self.settings
        engine = Engine(graph, settings, tracker)
        self.loss_rows_ = engine.losses
        at_once = settings.iterations if settings.variant == "ore" else 1
        steps = settings.iterations // at_once
        count = at_once * edges_per_iteration(settings.removal_share, graph.num_edges)
        tracker.total = steps * engine.work(settings.epochs, settings.edge_rounds)
        tracker.total += engine.work(settings.refine_epochs, settings.rounds)

        # Progressive purification (section 3.4)
        self.trace_: list[Iteration] = []
        kept, fixed_ranking = np.ones(graph.num_edges, bool), self._fixed_edge_scores(graph)
        for step in range(steps):
            tracker.stage = f"Iteration {step + 1} of {steps}"
            network = self._train(engine, graph, kept, settings.epochs)
            node_scores = self._contrast(engine, network, graph, settings.edge_rounds).mean[0]
            edge_scores = node_scores[graph.edges].sum(axis=0) if fixed_ranking is None else fixed_ranking  # eq. 12
            edge_scores = np.where(kept, edge_scores, np.nan)
            removed = top_edges(edge_scores, count, engine.rng)
            kept[removed] = False
            losses = self.losses_[-settings.epochs :].copy()
            self.trace_.append(Iteration(losses, node_scores, edge_scores, removed, graph.edges[:, removed]))
            tracker.advance(0, iteration=self.trace_[-1])

        # Score calculation (section 3.5)
        tracker.stage = "Refining"
        network = self._train(engine, graph, kept, settings.refine_epochs)
        self.state_, tracker.stage = weights_of(network), "Scoring"
        rounds = self._contrast(engine, network, graph, settings.rounds)
        contrast = graph.neutral_for_isolated(rounds.mean[0] + rounds.spread[0])  # eq. 14
        detection = np.bincount(graph.edges[:, ~kept].ravel(), minlength=graph.num_nodes)
        self.score_parts_ = {
            "contrast": contrast,
            "detection": detection,
            "node-subgraph": rounds.mean[1],
            "node-node": rounds.mean[2],
        }
        return combine_scores(contrast, detection, 1.0 if settings.variant == "con" else settings.gamma)

    def _train(self, engine: Engine, graph: Graph, kept: np.ndarray, epochs: int) -> ContrastNetwork:
        """Multi-scale anomaly awareness (section 3.3), from fresh weights."""
        alpha, beta = self.settings.alpha, self.settings.beta
        graphs = {"original": graph.adjacency, "clean": adjacency_from(graph.edges[:, kept], graph.num_nodes)}
        walked = ABLATED_VIEWS.get(self.settings.variant, BOTH_VIEWS)
        view_weights = [alpha, 1 - alpha] if len(walked) == 2 else [1.0]
        weights = np.outer([beta, 1 - beta], view_weights)  # eq. 13
        network = engine.new_network(["subgraph", "node"])  # eq. 1 to 9
        labels = [name if walked.index(name) == place else f"{name} again" for place, name in enumerate(walked)]
        names = [f"{scale}, {label}" for scale in ("node-subgraph", "node-node") for label in labels]
        views = [View(graphs[name], self.settings.restart) for name in walked]
        engine.train_contrast(network, views, epochs, weights, names)
        return network

    def _contrast(self, engine: Engine, network: ContrastNetwork, graph: Graph, rounds: int) -> Rounds:
        """Each node's multi-scale score and its two scales, on the original graph alone."""
        projected = network.project(engine.nodes).detach()

        def parts(subgraphs: Subgraphs) -> Tensor:
            subgraph, node = contrast_score(network.compare(network.embed(subgraphs, projected)))[:, 0]  # eq. 10
            return torch.stack([mix_scales(subgraph, node, self.settings.beta), subgraph, node])

        mean, spread = engine.score([View(graph.adjacency, self.settings.restart)], rounds, parts)
        return Rounds(graph.neutral_for_isolated(mean), spread)

    def _fixed_edge_scores(self, graph: Graph) -> np.ndarray | None:
        """Those of the variants that do not rank edges by contrast."""
        if (variant := self.settings.variant) not in RANKED_OTHERWISE:
            return None
        if variant == "ensemble":
            return detector("node-ensemble", seed=self.settings.seed).fit(graph).edge_scores_
        return -edge_similarity(graph, variant)
