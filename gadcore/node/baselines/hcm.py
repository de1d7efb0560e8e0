"""HCM: Huang et al., "Hop-count Based Self-Supervised Anomaly Detection on Attributed Networks", 2022."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gadcore.data.features import features_of, gcn_matrix, row_dots, row_norms, unscaled_words
from gadcore.data.graph import Graph, adjacency_from
from gadcore.learning import Linear, as_numpy, dropout
from gadcore.node.baselines.full_batch import FullBatchDetector, FullBatchSettings, convolve
from gadcore.progress import Tracker

CLEANED_SHARE, SAMPLED_SHARE, BURN_IN, DROPOUT, HEAD_WIDTH = 0.2, 0.2, 0.4, 0.5, 256
EDGES_AT_ONCE = 2_000


class HCMSettings(FullBatchSettings):
    learning_rate: float = FullBatchSettings.with_default("learning_rate", 0.01)


def hop_pairs(graph: Graph, count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Up to `count` random (2, k) pairs of each class: one hop apart, two hops, and farther. No distances are kept."""
    adjacency, paths = graph.adjacency, graph.degree * (graph.degree - 1.0)

    def unlinked(pairs: np.ndarray) -> np.ndarray:
        return pairs[:, (pairs[0] != pairs[1]) & (adjacency[pairs[0], pairs[1]] == 0)]

    two = np.empty((2, 0), int)
    if paths.any():
        middles = rng.choice(graph.num_nodes, 4 * count, p=paths / paths.sum())
        two = unlinked(
            adjacency.indices[adjacency.indptr[middles] + rng.integers(graph.degree[middles], size=(2, 4 * count))]
        )
    far = unlinked(rng.integers(graph.num_nodes, size=(2, 2 * count)))
    one = graph.edges[:, rng.integers(graph.num_edges, size=count)]
    return [one, two[:, :count], far[:, row_dots(adjacency, far) == 0][:, :count]]


class HCM(FullBatchDetector):
    """Learns how many hops apart two nodes are. A node whose real neighbours look distant is suspect."""

    Settings = HCMSettings

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        width, rng = self.settings.width, np.random.default_rng(self.settings.seed)
        x, step = unscaled_words(features_of(graph)), gcn_matrix(graph.adjacency)
        distances = (row_norms(x)[graph.edges] ** 2).sum(axis=0) - 2 * row_dots(x, graph.edges)
        near = distances < np.quantile(distances, 1 - CLEANED_SHARE)
        cleaned = Graph(adjacency_from(graph.edges[:, near], graph.num_nodes)) if near.any() else graph
        shapes = (x.shape[1], width), (width, width), (width, HEAD_WIDTH), (HEAD_WIDTH, 3)
        first, second, third, last = layers = [Linear(rng, *shape) for shape in shapes]

        def encode() -> Tensor:
            return convolve(step, dropout(convolve(step, x, first).relu(), DROPOUT, rng), second)

        def predict(z: Tensor, pairs: np.ndarray) -> Tensor:
            one, other = functional.embedding(torch.as_tensor(pairs, device=z.device), z)
            return last(dropout(third((one - other).abs()).relu(), DROPOUT, rng))

        def losses() -> dict[str, Tensor]:
            pairs = hop_pairs(cleaned, max(1, round(SAMPLED_SHARE * cleaned.num_edges)), rng)
            logits, classes = predict(encode(), np.hstack(pairs)), np.repeat([0, 1, 2], [own.shape[1] for own in pairs])
            return {"hops": functional.cross_entropy(logits, torch.as_tensor(classes, device=logits.device))}

        # With dropout left on, the later epochs' predictions for the real edges stand in for a posterior sample.
        moments, samples = np.zeros((2, graph.num_edges)), 0
        slices = np.split(graph.edges, range(EDGES_AT_ONCE, graph.num_edges, EDGES_AT_ONCE), axis=1)
        for epoch in self._epochs(nn.ModuleList(layers), losses, tracker):
            if epoch >= int(BURN_IN * self.settings.epochs):
                with torch.no_grad():
                    z = encode()
                    hops = np.concatenate([as_numpy(predict(z, edges)).argmax(axis=1) for edges in slices])
                moments, samples = moments + np.stack([hops, hops**2]), samples + 1
        mean, square = moments / samples
        per_edge = {"predicted hops": mean, "uncertainty": np.sqrt(np.maximum(square - mean**2, 0))}
        for name, values in per_edge.items():
            per_node = np.bincount(graph.edges.ravel(), np.tile(values, 2), graph.num_nodes) / np.maximum(
                graph.degree, 1
            )
            self.score_parts_[name] = per_node / (per_node.max() or 1)
        return np.sum(list(self.score_parts_.values()), axis=0)
