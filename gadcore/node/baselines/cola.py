"""CoLA: Liu et al., "Anomaly Detection on Attributed Networks via Contrastive Self-Supervised Learning", 2021."""

from gadcore.node.baselines.family import ContrastBaseline


class CoLA(ContrastBaseline):
    """A normal node's features match the mean of a small subgraph around it better than another node's subgraph."""
