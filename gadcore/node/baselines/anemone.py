"""ANEMONE: Jin et al., "Graph Anomaly Detection with Multi-Scale Contrastive Learning", 2021."""

from typing import ClassVar

from pydantic import Field

from gadcore.node.baselines.family import ContrastBaseline, FamilySettings, Head


class ANEMONESettings(FamilySettings):
    node_negatives: int = Field(
        1, ge=1, le=64, title="Node negatives", description="Negative pairs per target, at the node-node scale."
    )
    alpha: float = Field(
        0.8, ge=0, le=1, title="Scale balance α", description="Node-subgraph contrast's weight; node-node has 1 − α."
    )


class ANEMONE(ContrastBaseline):
    """CoLA with a second scale: the target against what its neighbours alone say it should look like."""

    Settings = ANEMONESettings
    term_names: ClassVar[tuple[str, ...]] = ("node-subgraph", "node-node")
    adds_spread = True

    def _heads(self) -> list[Head]:
        alpha = self.settings.alpha
        return [Head("subgraph", alpha), Head("node", 1 - alpha, self.settings.node_negatives)]
