"""How a node's features differ from its neighbours'."""

from typing import NamedTuple

import numpy as np

from gadcore.data.features import (
    are_words,
    column_spreads,
    cosine_similarity,
    features_of,
    reciprocal,
    scale_features,
    word_rarity,
)
from gadcore.data.graph import Graph

STRUCTURAL_NAMES = (
    "log degree",
    *(f"{what} of the neighbours' log degrees" for what in ("mean", "spread", "least", "most")),
)
SAMPLE = 1_000  # of edges


class Difference(NamedTuple):
    feature: str
    column: int
    own: float
    neighbours: float  # their mean
    gap: float  # above 0 where the node has more. Words are weighed by rarity, and measurements by their spread


def feature_differences(graph: Graph, node: int, most: int = 5) -> list[Difference]:
    """The largest gaps in each direction, from the highest down."""
    x, around = features_of(graph), graph.neighbours(node)
    if not len(around):
        return []
    own, mean = (np.asarray(x[rows].mean(axis=0, dtype=np.float64)) for rows in ([node], around))
    gaps = (own - mean) * (word_rarity(x) if are_words(x) else reciprocal(column_spreads(x)))
    order = np.argsort(-gaps, kind="stable")
    columns = [*order[gaps[order] > 1e-6][:most], *order[gaps[order] < -1e-6][-most:]]
    names = STRUCTURAL_NAMES if graph.x is None else graph.feature_names
    return [
        Difference(names[at] if names else f"feature {at}", int(at), float(own[at]), float(mean[at]), float(gaps[at]))
        for at in columns
    ]


def likeness_to_neighbours(graph: Graph, node: int) -> tuple[float, float, float]:
    """The mean cosine along the node's edges; and the mean and the spread along edges in general."""
    rng = np.random.default_rng(0)
    around = rng.permutation(graph.neighbours(node))[:SAMPLE]
    some = graph.edges[:, rng.choice(graph.num_edges, min(SAMPLE, graph.num_edges), replace=False)]
    nodes, pairs = np.unique(np.hstack([[np.full_like(around, node), around], some]), return_inverse=True)
    x = features_of(graph)
    cosines = cosine_similarity((x if are_words(x) else scale_features(x))[nodes], pairs)
    own, others = np.split(cosines.round(5), [len(around)])
    return float(own.mean()), float(others.mean()), float(others.std())
