"""GLocalKD: Ma et al., "Deep Graph-level Anomaly Detection by Glocal Knowledge Distillation", 2022."""

from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from gadcore.data.collection import Collection
from gadcore.graph.batching import Chunk, check_sizes, chunks, with_zero_row
from gadcore.graph.detector import GraphDetector
from gadcore.graph.features import encode_features, learn_features
from gadcore.graph.training import NetworkSettings, train
from gadcore.learning import Adam, as_numpy, checked_device, dropout, uniform, weights_of, with_weights
from gadcore.progress import Tracker

HALVE_RATE_EVERY, LARGEST_GRADIENT, DROPOUT = 50, 0.1, 0.1


class GLocalKDSettings(NetworkSettings):
    epochs: int = Field(150, ge=0, le=100_000, title="Epochs", description="Passes over the training graphs.")
    hidden_width: int = Field(
        512, ge=2, le=2048, title="Hidden width", description="The width of the first two layers."
    )
    width: int = Field(256, ge=2, le=2048, title="Width", description="The length of an embedding.")


class Encoder(nn.Module):
    def __init__(self, widths: list[int], rng: np.random.Generator) -> None:
        super().__init__()
        self.weights = nn.ParameterList(uniform(rng, (6 / shape[1]) ** 0.5, *shape) for shape in pairwise(widths))
        self.biases = nn.ParameterList(nn.Parameter(torch.zeros(width)) for width in widths[1:])

    def forward(self, chunk: Chunk, x: Tensor, rng: np.random.Generator | None = None) -> Tensor:
        """Node embeddings of unit length. With `rng`, the middle layer's input has dropout."""
        looped = chunk.adjacency + torch.diag_embed(chunk.mask[..., 0])
        for layer in (0, 1):
            x = dropout(x, DROPOUT, rng) if layer == 1 else x
            # The published scaling to unit length is left out here: the standardisation undoes it.
            x = functional.linear(chunk.propagate(looped, x), self.weights[layer].T, self.biases[layer]).relu_()
            x = functional.layer_norm(x, x.shape[2:])
        x = chunk.propagate(looped, x @ self.weights[2]) + self.biases[2]
        return x * (x.square().sum(2, keepdim=True) + 1e-12).rsqrt()


def distillation_errors(chunk: Chunk, student: Tensor, teacher: Tensor) -> Tensor:
    """(2, b): the mean squared error over the node embeddings, and over their maxima."""
    nodes = chunk.mean_over_nodes(functional.mse_loss(student, teacher, reduction="none").mean(2))
    return torch.stack([nodes, (chunk.max_over_nodes(student) - chunk.max_over_nodes(teacher)).square().mean(1)])


class GLocalKD(GraphDetector):
    """A student imitates a frozen random teacher on normal graphs, and fails to on unusual ones."""

    Settings = GLocalKDSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {"features": "published"},
        "quick": {"epochs": 20, "learning_rate": 1e-3, "batch_size": 100, "hidden_width": 128, "width": 64},
    }

    def _fit(self, collection: Collection, tracker: Tracker) -> np.ndarray:
        settings, rng, device = (
            self.settings,
            np.random.default_rng(self.settings.seed),
            checked_device(self.settings.device),
        )
        check_sizes(collection)
        state = learn_features(collection, settings.features)
        x = with_zero_row(encode_features(collection, state))
        networks = teacher, student = self._new_networks(x, rng)
        taught = np.empty((len(x), settings.width), np.float32)  # the teacher never changes, so it is asked once
        for chunk in chunks(collection, np.arange(len(collection)), device):
            taught[chunk.nodes] = as_numpy(teacher(chunk, chunk.gather(x)))
        optimiser = Adam(student.parameters(), settings.learning_rate)

        def step(batch: np.ndarray) -> dict[str, float]:
            totals = torch.zeros(2, device=device)
            for chunk in chunks(collection, batch, device):
                tracker.check()
                errors = distillation_errors(chunk, student(chunk, chunk.gather(x), rng), chunk.gather(taught))
                (errors.sum() / len(batch)).backward()
                totals += errors.detach().sum(1) / len(batch)
            optimiser.rate = settings.learning_rate * 0.5 ** (optimiser.steps // HALVE_RATE_EVERY)
            optimiser.step(max_norm=LARGEST_GRADIENT)
            return dict(zip(("nodes", "graphs"), totals.tolist(), strict=True))

        self.loss_rows_ = train(settings, len(collection), step, rng, tracker)
        self.state_ = state | weights_of(networks)
        tracker.advance(0.5)
        return self._score(collection)

    def _new_networks(self, x: np.ndarray, rng: np.random.Generator) -> nn.ModuleList:
        widths = [x.shape[1], self.settings.hidden_width, self.settings.hidden_width, self.settings.width]
        pair = nn.ModuleList([Encoder(widths, rng).requires_grad_(False), Encoder(widths, rng)])
        return pair.to(checked_device(self.settings.device))

    @torch.no_grad()
    def _score(self, collection: Collection) -> np.ndarray:
        check_sizes(collection)
        x, scores = with_zero_row(encode_features(collection, self.state_)), np.empty(len(collection))
        teacher, student = with_weights(self._new_networks(x, np.random.default_rng(0)), self.state_)
        for chunk in chunks(collection, np.arange(len(collection)), checked_device(self.settings.device)):
            features = chunk.gather(x)
            errors = distillation_errors(chunk, student(chunk, features), teacher(chunk, features))
            scores[chunk.places] = as_numpy(errors.sum(0))
        return scores
