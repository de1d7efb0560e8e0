"""The node ensemble's four signals, and their soft maximum. docs/ensembles.md gives the reasons."""

from typing import Literal

import numpy as np
from pydantic import Field
from scipy.special import logsumexp, ndtri

from gadcore.base import DetectorSettings
from gadcore.data.features import features_of, row_norms, unscaled_words
from gadcore.data.graph import Graph
from gadcore.node.detector import NodeDetector
from gadcore.node.ensemble.likeness import can_compare, likeness
from gadcore.node.ensemble.triangles import Triangles
from gadcore.progress import Tracker
from gadcore.ranking import tail_shares, z_scores

# A signal is in standard deviations, less a handicap: the more normal nodes it lifts, the more it must stand out.
HANDICAPS = {"misfit": 0.0, "size": 2.5, "loose ties": 0.5, "clique": 1.15}
SHARPNESS = 2.0
TIES_WEIGHT, ODDNESS_WEIGHT = 1.5, 2.0
LEAST_CLIQUE_SPREAD = 0.15  # most graphs have so few odd triangles that their own spread is nearly 0
WORST, LARGEST, USUAL_LIFT, MOST_SIZE_WEIGHT = 0.1, 0.05, 1.5, 3.0


class NodeEnsembleSettings(DetectorSettings):
    variant: Literal["full", "no-misfit", "no-size", "no-ties", "no-clique"] = Field(
        "full", title="Variant", description="Without one signal. With no-size, large features give nothing away."
    )


class NodeEnsemble(NodeDetector):
    """Ranks a node by the strongest of a few named signals. `edge_scores_` ranks the edges, sorted and each once."""

    Settings = NodeEnsembleSettings

    def _score(self, graph: Graph, tracker: Tracker) -> np.ndarray:
        if graph.x is not None and not can_compare(graph.x):
            graph = Graph(graph.adjacency)
        variant, x = self.settings.variant, features_of(graph)
        tracker.stage = "Comparing neighbours"
        tracker.advance(0)
        alike = likeness(graph, x, np.random.default_rng(self.settings.seed))
        tracker.stage = "Counting triangles"
        tracker.advance(0.8)
        triangles, sizes = Triangles(graph), row_norms(unscaled_words(x))
        oddness = alike.oddness
        if graph.x is None:  # degrees stand in: a clique's like degrees must not vouch for it, nor a 0 count as extreme
            oddness, sizes = np.ones(graph.num_edges), graph.neutral_for_isolated(sizes.round(4))
        misfit = alike.misfit * (variant != "no-misfit")
        weight = size_weight(alike.direct_misfit, sizes) * (variant != "no-size")
        ties = loose_ties(graph, triangles)
        signals = {
            "misfit": z_scores(misfit - weight * ndtri(tail_shares(sizes))),
            "size": z_scores(sizes),
            "loose ties": z_scores(misfit + TIES_WEIGHT * ties),
            "clique": odd_cliques(graph, triangles, oddness),
        }
        signals.pop({"no-size": "size", "no-ties": "loose ties", "no-clique": "clique"}.get(variant, ""), None)
        strengths = np.array([values - HANDICAPS[name] for name, values in signals.items()])
        scores = (logsumexp(SHARPNESS * strengths, axis=0) / SHARPNESS).round(8)
        # The parts are each signal by itself, so that an explanation names only what is true of the node.
        alone = {"misfit": misfit, "loose ties": ties}
        self.score_parts_ = {name: alone.get(name, values) for name, values in signals.items()}
        self.edge_scores_ = scores[graph.edges].sum(axis=0) + ODDNESS_WEIGHT * oddness
        tracker.advance(0.2)
        return scores


def size_weight(misfit: np.ndarray, sizes: np.ndarray) -> float:
    """Large features add to misfit only in a graph where the worst misfits have them far more often than by chance."""
    both = np.sum((tail_shares(misfit) < WORST) & (tail_shares(sizes) < LARGEST))
    expected = WORST * LARGEST * len(sizes)
    lift = (both + 1) / (expected + 1)  # a small graph's few coincidences count for less
    return float(np.clip(USUAL_LIFT * (lift - USUAL_LIFT), 0, MOST_SIZE_WEIGHT))


def loose_ties(graph: Graph, triangles: Triangles) -> np.ndarray:
    """High where a node's neighbours do not know each other. A shared hub counts for little."""
    degree = np.maximum(graph.degree, 1)
    shared = triangles.support(np.ones(graph.num_edges), 1 / degree)
    return -z_scores(graph.neutral_for_isolated(graph.sum_over_edges(np.sqrt(shared)) / degree))


def odd_cliques(graph: Graph, triangles: Triangles, oddness: np.ndarray) -> np.ndarray:
    """An edge is weighed by its odd triangles, three times over: only those of a clique keep each other up."""
    weights = oddness * triangles.support(oddness) / np.sqrt(graph.degree[graph.edges].prod(axis=0, dtype=np.float64))
    for _ in range(2):
        weights = weights * triangles.support(weights)
    strength = graph.sum_over_edges(weights) ** (1 / 9)
    usual, high = np.quantile(strength, [0.5, 0.9])
    return (strength - usual) / max(high - usual, LEAST_CLIQUE_SPREAD) * ndtri(0.9)
