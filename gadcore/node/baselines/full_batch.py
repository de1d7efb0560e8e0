"""What PREM, HCM and DOMINANT share: each epoch is one step on the whole graph."""

from collections.abc import Callable, Iterator

import torch
from pydantic import Field
from torch import Tensor, nn

from gadcore.base import DetectorSettings
from gadcore.data.graph import Features
from gadcore.learning import Adam, Linear, check_finite, checked_device, weights_of
from gadcore.node.detector import NodeDetector
from gadcore.node.operations import multiply
from gadcore.progress import Tracker


class FullBatchSettings(DetectorSettings):
    width: int = Field(128, ge=1, le=1024, title="Width", description="The length of an embedding.")
    learning_rate: float = Field(1e-3, gt=0, le=1, title="Learning rate", description="Adam's step size.")
    epochs: int = Field(100, ge=1, le=100_000, title="Epochs", description="Steps on the whole graph.")


def convolve(matrix: Features, values: Features | Tensor, layer: Linear) -> Tensor:
    """One GCN layer, before its activation."""
    projected = values @ layer.weight if isinstance(values, Tensor) else multiply(values, layer.weight)
    return multiply(matrix, projected) + layer.bias


class FullBatchDetector(NodeDetector):
    def _epochs(self, network: nn.Module, losses: Callable[[], dict[str, Tensor]], tracker: Tracker) -> Iterator[int]:
        """Minimise the sum of `losses`, and yield each epoch's number after its step."""
        optimiser = Adam(network.to(checked_device(self.settings.device)).parameters(), self.settings.learning_rate)
        tracker.total = self.settings.epochs
        for epoch in range(self.settings.epochs):
            terms = losses()
            optimiser.minimise(total := torch.stack(list(terms.values())).sum())
            check_finite(total.item())
            self.loss_rows_.append({name: term.item() for name, term in ({"total": total} | terms).items()})
            tracker.advance(losses=self.loss_rows_[-1])
            yield epoch
        self.state_ = weights_of(network)
