"""How long a run will take on one core of a recent laptop, to within a factor of about two."""

import math
from typing import Any

from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.evaluation.protocols import FOLDS
from gadcore.evaluation.spec import RunSpec

# Microseconds per node and epoch: a fixed part, and a part per feature column where the features are rebuilt.
NODE_COSTS = {"cola": (1.5, 0), "anemone": (2, 0), "gradate": (5, 0), "sl-gad": (6, 0.012), "sub-cr": (10, 0.02)}
NODE_COSTS |= {"hcm": (8, 0), "dominant": (3, 0.004)}
USUAL_COST = (3, 0)
STEP_SECONDS, ROUND_IN_EPOCHS, SET_UP_SECONDS = 6e-4, 0.25, 0.1


def rough_seconds(spec: RunSpec, data: Graph | Collection) -> float:
    settings = spec.build_detector().settings.model_dump()
    if isinstance(data, Graph):
        return SET_UP_SECONDS + 1e-6 * data.num_edges + _on_graph(spec.detector, settings, data)
    passes = 1 if spec.protocol.split_for(data) == "given" else FOLDS - 1
    normal_nodes = data.sizes.sum() if data.y is None else data.sizes[data.y == 0].sum()
    products = settings.get("hidden_width", 0) * settings.get("width", 0)
    per_node = 20 + settings.get("epochs", 0) * (4 + 2e-4 * products)
    return SET_UP_SECONDS + 1e-6 * per_node * passes * spec.protocol.train_share * float(normal_nodes)


def _on_graph(detector: str, settings: dict[str, Any], graph: Graph) -> float:
    fixed, per_column = NODE_COSTS.get(detector, USUAL_COST)
    iterations = settings.get("iterations", 1)
    epochs = iterations * settings.get("epochs", 0) + settings.get("refine_epochs", 0)
    rounds = iterations * settings.get("edge_rounds", 0) + settings.get("rounds", 0)
    targets = min(graph.num_nodes, settings.get("max_targets") or math.inf)
    steps = epochs * max(settings.get("min_batches", 1), targets / settings.get("batch_size", math.inf))
    visits = epochs * targets + ROUND_IN_EPOCHS * rounds * graph.num_nodes
    return steps * STEP_SECONDS + 1e-6 * visits * (fixed + per_column * graph.num_features)
