"""What the graph-level networks share: their settings and their loop."""

from collections.abc import Callable

import numpy as np
from pydantic import Field

from gadcore.base import DetectorSettings
from gadcore.graph.batching import batches
from gadcore.graph.features import CHOICE_HELP, Choice
from gadcore.learning import check_finite
from gadcore.progress import Tracker


class NetworkSettings(DetectorSettings):
    batch_size: int = Field(300, ge=2, title="Batch size", description="Graphs per training step, at most.")
    learning_rate: float = Field(1e-4, gt=0, le=1, title="Learning rate", description="Adam's step size.")
    epochs: int = Field(100, ge=0, le=100_000, title="Epochs", description="Passes over the training graphs.")
    features: Choice = Field("auto", title="Node features", description=CHOICE_HELP)


def train(
    settings: NetworkSettings,
    count: int,
    step: Callable[[np.ndarray], dict[str, float]],
    rng: np.random.Generator,
    tracker: Tracker,
) -> list[dict[str, float]]:
    """Call `step` on every batch of every epoch. It returns the terms of its loss; this, their means per epoch."""
    tracker.total, rows = settings.epochs + 0.5, []  # scoring the training graphs takes the last half
    for _ in range(settings.epochs):
        steps = [step(batch) for batch in batches(count, settings.batch_size, rng)]
        terms = {name: float(np.mean([losses[name] for losses in steps])) for name in steps[0]}
        rows.append({"total": sum(terms.values()), **terms})
        check_finite(rows[-1]["total"])
        tracker.advance(losses=rows[-1])
    return rows
