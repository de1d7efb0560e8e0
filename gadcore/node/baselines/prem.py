"""PREM: Pan et al., "PREM: A Simple Yet Effective Approach for Node-Level Graph Anomaly Detection", 2023."""

import numpy as np
import torch
from pydantic import Field
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from gadcore.data.features import features_of, gcn_matrix, scale_features
from gadcore.data.graph import Graph
from gadcore.learning import BestWeights, Linear, as_numpy, weights_of
from gadcore.node.baselines.full_batch import FullBatchDetector, FullBatchSettings
from gadcore.node.operations import multiply
from gadcore.progress import Tracker


class PREMSettings(FullBatchSettings):
    learning_rate: float = FullBatchSettings.with_default("learning_rate", 3e-4)
    gamma: float = Field(
        0.1, ge=0, le=10, title="Weight γ", description="Of the contrast with another node's features."
    )
    alpha: float = Field(0.9, ge=0, le=10, title="Weight α", description="Of the contrast with another's surroundings.")


def two_hop_context(step: sparse.csr_array, values: Tensor) -> Tensor:
    """T² V, less what each node would get from itself."""
    own_share = torch.as_tensor(step.power(2).sum(axis=1)[:, None], device=values.device)
    return multiply(step, multiply(step, values)) - own_share * values


class PREM(FullBatchDetector):
    """Matches a node's features with those around it, by two linear maps. It needs no sampling."""

    Settings = PREMSettings

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        settings, rng = self.settings, np.random.default_rng(self.settings.seed)
        x, step = scale_features(features_of(graph)), gcn_matrix(graph.adjacency)
        own_map, other_map = (Linear(rng, x.shape[1], settings.width) for _ in range(2))
        network = nn.ModuleList([own_map, other_map])

        def embed() -> list[Tensor]:
            """Each node, its surroundings, and the node as the other side sees it."""
            other = multiply(x, other_map.weight)
            sides = multiply(x, own_map.weight) + own_map.bias, two_hop_context(step, other) + other_map.bias
            return [functional.normalize(side, dim=1) for side in (*sides, other + other_map.bias)]

        def surprise(cosine: Tensor) -> Tensor:
            return -((1 + cosine) / 2).clamp(min=1e-7).log().mean()

        def losses() -> dict[str, Tensor]:
            own, around, other = embed()
            strangers = functional.embedding(torch.as_tensor(rng.permutation(len(own)), device=own.device), own)
            best.offer((agreement := surprise((own * around).sum(1))).item())
            return {
                "own surroundings": agreement,
                "other surroundings": settings.alpha * surprise(-(strangers * around).sum(1)),
                "other nodes": settings.gamma * surprise(-(strangers * other).sum(1)),
            }

        best = BestWeights(network)
        list(self._epochs(network, losses, tracker))
        best.restore()
        self.state_ = weights_of(network)
        own, around, _ = embed()
        return graph.neutral_for_isolated(-as_numpy((own * around).sum(1)))
