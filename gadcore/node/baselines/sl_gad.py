"""SL-GAD: Zheng et al., "Generative and Contrastive Self-Supervised Learning for Graph Anomaly Detection", 2021."""

import numpy as np
import torch
from torch import Tensor

from gadcore.data.graph import Graph
from gadcore.node.baselines.rebuilding import RebuildingBaseline, RebuildingNetwork
from gadcore.node.engine import Engine
from gadcore.node.network import Embeddings, new_bilinear
from gadcore.node.operations import pair
from gadcore.node.sampler import Subgraphs, View


class Network(RebuildingNetwork):
    def __init__(self, engine: Engine, graph: Graph) -> None:
        super().__init__(engine, graph, engine.settings.width)
        self.bilinear = new_bilinear(engine.rng, 2, engine.settings.width)

    def compare(self, embeddings: Embeddings, negatives: int = 1) -> Tensor:
        """Each draw has its own discriminator, and the two logits are averaged."""
        logits = pair(embeddings.own @ self.bilinear, embeddings.summary.transpose(0, 1), negatives)
        return logits.mean(0, keepdim=True) + self.offset

    def code(self, hidden: Tensor, subgraphs: Subgraphs) -> Tensor:
        """The decoder is a GCN layer, of which only the target's row is needed."""
        return (torch.as_tensor(subgraphs.weights[:, :, :1], device=hidden.device) @ hidden).flatten(0, 2)


class SLGAD(RebuildingBaseline):
    """CoLA on two draws of the subgraph, from each of which a GCN also predicts the masked target's features."""

    def _views(self, original: View, rng: np.random.Generator) -> list[View]:
        return [original, original]

    def _network(self, engine: Engine, graph: Graph) -> Network:
        return Network(engine, graph).to(engine.device)
