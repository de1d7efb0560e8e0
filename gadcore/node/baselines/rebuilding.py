"""What SL-GAD and Sub-CR add to the contrast: the masked target's features are rebuilt from its subgraph."""

from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from gadcore.data.features import are_words, features_of, unscaled_words
from gadcore.data.graph import Graph
from gadcore.node.baselines.decoding import Decoder
from gadcore.node.baselines.family import ContrastBaseline, FamilySettings
from gadcore.node.engine import Engine, Rounds
from gadcore.node.network import ContrastNetwork
from gadcore.node.operations import hidden_rows
from gadcore.node.sampler import Subgraphs
from gadcore.ranking import min_max


class RebuildingSettings(FamilySettings):
    beta: float = Field(
        0.6, ge=0, le=100, title="Rebuilding's weight β", description="In the loss and the score; the contrast has 1."
    )


class RebuildingNetwork(ContrastNetwork):
    """The contrast reads scaled features, and the rebuilding reads and predicts unscaled ones, through one encoder."""

    def __init__(self, engine: Engine, graph: Graph, code_width: int) -> None:
        super().__init__(engine.x, ["subgraph"], engine.settings.width, engine.rng, bias=True)
        x, self.has_small_steps = features_of(graph), False
        self.row_sums = x.sum(axis=1) if are_words(x) else np.ones(graph.num_nodes, np.float32)
        self.decoder = Decoder(unscaled_words(x), code_width, engine.rng)

    def code(self, hidden: Tensor, subgraphs: Subgraphs) -> Tensor:
        """(views × targets, code width): what the decoder reads, from the hidden rows (views, targets, size, d)."""
        raise NotImplementedError

    def errors(self, subgraphs: Subgraphs, slots: np.ndarray, projected: Tensor) -> tuple[Tensor, Tensor]:
        """The mean squared error, and each target's error norm as a mean over the views."""
        unscaling = subgraphs.weights * self.row_sums[subgraphs.nodes][:, :, None]
        hidden = hidden_rows(projected, self.bias, self.slope, slots, unscaling)[:, :, :, 0]
        total, norms = self.decoder(self.code(hidden, subgraphs), subgraphs.nodes[:, :, 0].ravel(), power=2)
        return total / (len(norms) * self.decoder.x.shape[1]), norms.view(len(slots), -1).mean(0)


class RebuildingBaseline(ContrastBaseline):
    Settings = RebuildingSettings
    term_names = ("contrast", "rebuilding")

    def _losses(self, network: Any, subgraphs: Subgraphs) -> Tensor:
        renumbered, projected = network.project_batch(subgraphs)
        contrast = self._head_losses(self._logits(network, network.embed(renumbered, projected)))
        return torch.cat(
            [contrast, self.settings.beta * network.errors(subgraphs, renumbered.nodes, projected)[0][None]]
        )

    def _round(self, network: Any, subgraphs: Subgraphs, projected: Tensor) -> Tensor:
        errors = network.errors(subgraphs, subgraphs.nodes, projected)[1]
        return torch.cat([super()._round(network, subgraphs, projected), errors[None]])

    def _combine(self, rounds: Rounds) -> np.ndarray:
        """Rescaled over all nodes, not within a batch, so that no score depends on its batch mates."""
        self.score_parts_ = dict(zip(self.term_names, rounds.mean, strict=True))
        return min_max(rounds.mean[0]) + self.settings.beta * min_max(rounds.mean[1])
