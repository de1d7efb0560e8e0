"""GRADATE: Duan et al., "Graph Anomaly Detection via Multi-Scale Contrastive Learning Networks…", 2023."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor
from torch.nn import functional

from gadcore.data.graph import Graph, adjacency_from
from gadcore.node.baselines.family import ContrastBaseline, FamilySettings, Head, propagation
from gadcore.node.sampler import Subgraphs, View

REWIRED_SHARE, NODE_NEGATIVES, BETWEEN_WEIGHT = 0.1, 6, 0.1


class GRADATESettings(FamilySettings):
    epochs: int = FamilySettings.with_default("epochs", 400)
    beta: float = Field(
        0.3, ge=0, le=1, title="Scale balance β", description="Node-subgraph contrast's weight; node-node has 1 − β."
    )
    alpha: float = Field(
        0.9, ge=0, le=1, title="View balance α", description="The original graph's weight; the rewired one has 1 − α."
    )


class GRADATE(ContrastBaseline):
    """ANEMONE on the graph and on a rewired copy, with a contrast between the two views' subgraphs."""

    Settings = GRADATESettings
    term_names = ("node-subgraph", "node-node", "subgraph-subgraph")
    adds_spread = True

    def _heads(self) -> list[Head]:
        return [Head("subgraph", self.settings.beta), Head("node", 1 - self.settings.beta, NODE_NEGATIVES)]

    def _views(self, original: View, rng: np.random.Generator) -> list[View]:
        graph = Graph(original.adjacency)
        edges, moved = rng.permutation(graph.edges, axis=1), round(REWIRED_SHARE * graph.num_edges)
        edges[:, :moved] = rng.integers(graph.num_nodes, size=(2, moved))
        return [
            original,
            replace(original, matrix=propagation(adjacency_from(edges, graph.num_nodes)), same_nodes=True),
        ]

    def _view_weights(self) -> list[float]:
        return [self.settings.alpha, 1 - self.settings.alpha]

    def _losses(self, network: Any, subgraphs: Subgraphs) -> Tensor:
        embeddings = network.embed(subgraphs)
        summaries = functional.normalize(embeddings.summary[0], dim=2)
        (original, rewired), (other, other_rewired) = summaries, summaries.roll(1, dims=1)
        pairs = (original, other_rewired), (original, other), (rewired, other_rewired)
        negatives = torch.stack([(first * second).sum(1) for first, second in pairs]).logsumexp(0)
        between = (negatives - (original * rewired).sum(1)).mean()
        return torch.cat([self._head_losses(self._logits(network, embeddings)), BETWEEN_WEIGHT * between[None]])
