"""DOMINANT: Ding et al., "Deep Anomaly Detection on Attributed Networks", 2019."""

import numpy as np
import torch
from pydantic import Field
from scipy import sparse
from torch import Tensor, nn

from gadcore.data.features import are_words, features_of, gcn_matrix, unscaled_words
from gadcore.data.graph import Graph
from gadcore.learning import Linear, as_numpy, dropout
from gadcore.node.baselines.decoding import TINY, Decoder
from gadcore.node.baselines.full_batch import FullBatchDetector, FullBatchSettings, convolve
from gadcore.node.operations import multiply
from gadcore.progress import Tracker

DROPOUT = 0.3


class DOMINANTSettings(FullBatchSettings):
    width: int = FullBatchSettings.with_default("width", 64)
    learning_rate: float = FullBatchSettings.with_default("learning_rate", 5e-3)
    alpha: float = Field(0.8, ge=0, le=1, title="Balance α", description="The features' weight; the edges have 1 − α.")


def structure_errors(adjacency: sparse.csr_array, z: Tensor) -> Tensor:
    """The norm of each row of A + I − Z Zᵀ, with the square multiplied out, so that nothing is n × n."""
    ones = torch.as_tensor(np.diff(adjacency.indptr) + 1, device=z.device)
    squared = ((z @ (z.T @ z) - 2 * (multiply(adjacency, z) + z)) * z).sum(1) + ones
    return squared.clamp(min=TINY).sqrt()


class DOMINANT(FullBatchDetector):
    """A graph autoencoder, which rebuilds ordinary nodes' features and edges better than anomalous ones'."""

    Settings = DOMINANTSettings

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        alpha, width, rng = self.settings.alpha, self.settings.width, np.random.default_rng(self.settings.seed)
        x, step, nodes = unscaled_words(features_of(graph)), gcn_matrix(graph.adjacency), np.arange(graph.num_nodes)
        layers = first, second, to_features, to_edges = [
            Linear(rng, size, width) for size in (x.shape[1], *[width] * 3)
        ]
        decoder = Decoder(x, width, rng, slope=0.0 if are_words(x) else 1.0)

        def errors(noise: np.random.Generator | None) -> tuple[Tensor, ...]:
            code = convolve(step, dropout(convolve(step, x, first).relu(), DROPOUT, noise), second).relu()
            hidden, z = (
                dropout(convolve(step, code, layer).relu(), DROPOUT, noise) for layer in (to_features, to_edges)
            )
            return *decoder(multiply(step, hidden), nodes), structure_errors(graph.adjacency, z)

        def losses() -> dict[str, Tensor]:
            total, _, structure = errors(rng)
            return {"features": alpha * total / len(nodes), "structure": (1 - alpha) * structure.mean()}

        list(self._epochs(nn.ModuleList([*layers, decoder]), losses, tracker))
        with torch.no_grad():
            features, structure = map(as_numpy, errors(None)[1:])
        self.score_parts_ = {"features": features, "structure": structure}
        return alpha * features + (1 - alpha) * structure
