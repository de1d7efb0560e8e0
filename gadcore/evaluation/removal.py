"""How many of the removed edges really interfere (figure 4 of CVGAD's paper)."""

from collections.abc import Sequence

import numpy as np

from gadcore.data.graph import Graph
from gadcore.node.purification import Iteration, Similarity, edge_similarity, top_edges
from gadcore.registry import detector

SIMILARITIES: dict[str, Similarity] = {"raw similarity": "sim", "GCN similarity": "gcn"}
QUICK_RIVALS = 30_000  # edges, up to which the other rankings take no time worth asking about


def rival_rankings(graph: Graph) -> dict[str, np.ndarray]:
    """Other ways to rank the edges, each with the lowest first to go."""
    similarities = {name: edge_similarity(graph, kind) for name, kind in SIMILARITIES.items()}
    return similarities | {"ensemble": -detector("node-ensemble").fit(graph).edge_scores_}


def removal_precision(
    interfering: np.ndarray, trace: Sequence[Iteration], rivals: dict[str, np.ndarray]
) -> dict[str, list[float]]:
    """Per iteration: the run's precision, that of removing as many of each rival's lowest edges, and chance."""
    steps = [iteration.removed_ids for iteration in trace if len(iteration.removed_ids)]
    ends = np.cumsum([len(ids) for ids in steps])
    removed = {"this run": steps}
    for name, similarity in rivals.items():
        removed[name] = np.split(top_edges(-similarity, int(ends[-1]), np.random.default_rng(0)), ends[:-1])
    precision = {name: [float(interfering[ids].mean()) for ids in chosen] for name, chosen in removed.items()}
    return precision | {"chance": [float(interfering.mean())] * len(steps)}


def share_found(interfering: np.ndarray, trace: Sequence[Iteration]) -> np.ndarray:
    """The share of all interfering edges that is gone after each iteration."""
    return np.cumsum([interfering[iteration.removed_ids].sum() for iteration in trace]) / max(interfering.sum(), 1)


def interference_by_bin(similarity: np.ndarray, interfering: np.ndarray) -> np.ndarray:
    """(3, 10): the centres of ten bins of similarity, the share of each bin's edges that interfere, and their count."""
    counts, bins = np.histogram(similarity, 10, range=(min(similarity.min(), 0), max(similarity.max(), 1e-6)))
    shares = np.histogram(similarity[interfering], bins)[0] / np.maximum(counts, 1)
    return np.stack([(bins[1:] + bins[:-1]) / 2, shares, counts])
