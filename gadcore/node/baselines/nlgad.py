"""NLGAD: Duan et al., "Normality Learning-based Graph Anomaly Detection via Multi-Scale Contrastive Learning", 2023."""

from typing import Any, ClassVar

import numpy as np
from pydantic import Field
from torch import Tensor

from gadcore.learning import as_numpy
from gadcore.node.baselines.anemone import ANEMONE, ANEMONESettings
from gadcore.node.engine import QUICK, Engine
from gadcore.node.sampler import Subgraphs, View
from gadcore.ranking import min_max


class NLGADSettings(ANEMONESettings):
    alpha: float = ANEMONESettings.with_default("alpha", 0.6)
    node_negatives: int = ANEMONESettings.with_default("node_negatives", 6)
    epochs: int = ANEMONESettings.with_default("epochs", 200)
    refine_epochs: int = Field(
        500, ge=1, le=100_000, title="Refine epochs", description="Passes over the normal nodes."
    )
    normal_share: float = Field(0.8, gt=0, le=1, title="Share kept", description="The nodes that are declared normal.")


class NLGAD(ANEMONE):
    """ANEMONE that first finds the most normal nodes, and then goes on training with those alone as targets."""

    Settings = NLGADSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {}, "quick": QUICK | {"refine_epochs": 20}}

    def _train(self, engine: Engine, network: Any, views: list[View]) -> None:
        settings, count = self.settings, len(engine.nodes)
        latest, pooled, votes = np.zeros((3, count))

        def loss(subgraphs: Subgraphs) -> tuple[Tensor, Tensor]:
            logits = self._logits(network, network.embed(subgraphs))
            if epoch is not None:
                latest[subgraphs.nodes[0, :, 0]] = as_numpy(self._round_score([own.detach() for own in logits]))
            terms = self._head_losses(logits)
            return terms.sum(), terms

        epoch: int | None
        for epoch in range(1, settings.epochs + 1):
            latest[:] = np.nan  # a large graph's epoch may not reach every node
            engine.train(network, views, 1, loss, self.term_names)
            seen = np.flatnonzero(~np.isnan(latest))
            scaled = min_max(latest[seen])
            # An early, unreliable epoch votes only on its most suspect nodes; the last votes on all.
            voted = np.argsort(-scaled)[: int(len(seen) * (epoch / settings.epochs) ** 2)]
            pooled[seen[voted]] += scaled[voted]
            votes[seen[voted]] += scaled[voted] > 0
        epoch, shuffled = None, engine.rng.permutation(engine.nodes)
        order = shuffled[np.argsort((pooled / np.maximum(votes, 1))[shuffled], kind="stable")]
        normal = order[: max(2, round(settings.normal_share * count))]
        engine.tracker.stage = "Refining"
        engine.train(network, views, settings.refine_epochs, loss, self.term_names, among=normal, keep_best=True)
