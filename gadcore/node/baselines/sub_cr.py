"""Sub-CR: Zhang et al., "Reconstruction Enhanced Multi-View Contrastive Learning for Anomaly Detection", 2022."""

from dataclasses import replace

import numpy as np
from pydantic import Field
from scipy import sparse
from torch import Tensor, nn

from gadcore.data.features import gcn_matrix, reciprocal
from gadcore.data.graph import Graph
from gadcore.learning import Linear
from gadcore.node.baselines.family import with_identity
from gadcore.node.baselines.rebuilding import RebuildingBaseline, RebuildingNetwork, RebuildingSettings
from gadcore.node.engine import Engine
from gadcore.node.sampler import Subgraphs, View

MLP_WIDTH, SMALLEST_FLOW = 128, 3e-4


class SubCRSettings(RebuildingSettings):
    rounds: int = RebuildingSettings.with_default("rounds", 300)
    teleport: float = Field(0.15, ge=0.01, le=1, title="Teleport t", description="How near home the diffusion stays.")


def diffusion(adjacency: sparse.csr_array, teleport: float, smallest: float = SMALLEST_FLOW) -> sparse.csr_array:
    """t (I − (1 − t) T)⁻¹ as a series. What would flow on along an edge under `smallest` stops, so it stays sparse."""
    step = np.float32(1 - teleport) * gcn_matrix(adjacency)
    degree, flow = np.diff(step.indptr), np.float32(teleport) * step
    total = sparse.csr_array(np.float32(teleport) * sparse.eye_array(len(degree), dtype=np.float32))
    while flow.nnz:
        total = total + flow
        flow.data[flow.data < smallest * degree[flow.indices]] = 0
        flow.eliminate_zeros()
        flow = flow @ step
    return total


class Network(RebuildingNetwork):
    def __init__(self, engine: Engine, graph: Graph) -> None:
        super().__init__(engine, graph, MLP_WIDTH)
        rng, joined = engine.rng, (engine.settings.subgraph_size - 1) * engine.settings.width
        self.mlp = nn.Sequential(
            Linear(rng, joined, MLP_WIDTH), nn.PReLU(), Linear(rng, MLP_WIDTH, MLP_WIDTH), nn.PReLU()
        )

    def code(self, hidden: Tensor, subgraphs: Subgraphs) -> Tensor:
        return self.mlp(hidden[:, :, 1:].flatten(2).flatten(0, 1))


class SubCR(RebuildingBaseline):
    """CoLA in a local and a diffused view, with an MLP that predicts the target's features from the other nodes."""

    Settings = SubCRSettings

    def _views(self, original: View, rng: np.random.Generator) -> list[View]:
        spread = diffusion(original.adjacency, self.settings.teleport)
        matrix = with_identity(spread @ sparse.diags_array(reciprocal(spread.sum(axis=0))))
        return [original, replace(original, matrix=matrix, same_nodes=True)]

    def _view_weights(self) -> list[float]:
        return [0.5, 0.5]

    def _network(self, engine: Engine, graph: Graph) -> Network:
        return Network(engine, graph).to(engine.device)

    def _head_losses(self, logits: list[Tensor]) -> Tensor:
        """The two views' positive scores should also agree."""
        local, diffused = logits[0][:, 0].sigmoid()
        return super()._head_losses(logits) + (local - diffused).square().mean()
