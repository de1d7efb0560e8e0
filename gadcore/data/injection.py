"""Plant anomalies in a graph, and keep the truth about them."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from gadcore.data.catalogue import CATALOGUE
from gadcore.data.collection import Collection
from gadcore.data.features import row_dots, row_norms
from gadcore.data.graph import CONTEXTUAL, STRUCTURAL, Features, Graph, adjacency_from
from gadcore.data.graph_injection import inject_graphs
from gadcore.data.limits import check_limit
from gadcore.errors import GadcoreError
from gadcore.settings import Settings

ANOMALY_SHARE = 0.05
CANDIDATE_ROWS = 50
SHUFFLE_PASSES = 8


class Injection(Settings):
    protocol: Literal["standard", "leak-free"] = Field(
        "standard",
        title="Protocol",
        description="Standard plants cliques and copies far-off features. Leak-free rewires edges and trades "
        "features, so that degree and feature size give nothing away.",
    )
    cliques: int | None = Field(None, ge=0, title="Cliques", description="Groups of structural anomalies.")
    clique_size: int = Field(15, ge=2, title="Clique size", description="Nodes in each group.")
    swaps: int | None = Field(None, ge=0, title="Feature swaps", description="Nodes that get another's features.")
    local_anomalies: int | None = Field(
        None,
        ge=0,
        title="Local anomalies",
        description="Graphs of a collection that get an odd atom or a ring of three.",
    )
    global_anomalies: int | None = Field(
        None, ge=0, title="Global anomalies", description="Graphs of a collection that get another shape."
    )
    seed: int = Field(0, ge=0, title="Seed", description="The same seed plants the same anomalies.")

    def counts(self, graph: Graph) -> tuple[int, int]:
        """The numbers of cliques and of swaps: as given, or as published, or about 5% of the nodes in all."""
        cliques = self.cliques
        if cliques is None:
            published = CATALOGUE[graph.name].cliques if graph.name in CATALOGUE else None
            cliques = published or max(1, round(ANOMALY_SHARE * graph.num_nodes / (2 * self.clique_size)))
        if self.swaps is not None:
            return cliques, self.swaps
        return cliques, 0 if graph.x is None else cliques * self.clique_size

    def graph_counts(self, collection: Collection) -> tuple[int, int]:
        """The numbers of local and of global anomalies: as given, or 5% of the graphs each."""
        usual = max(1, round(ANOMALY_SHARE * len(collection)))
        local, reshaped = (usual if count is None else count for count in (self.local_anomalies, self.global_anomalies))
        return local, reshaped


def inject(data: Graph | Collection, injection: Injection) -> Graph | Collection:
    given = set(injection.model_dump(exclude_defaults=True)) - {"seed"}
    for_collections = {"local_anomalies", "global_anomalies"}
    if misplaced := given & for_collections if isinstance(data, Graph) else given - for_collections:
        what = "one graph" if isinstance(data, Graph) else "a collection"
        raise GadcoreError(f"The injection's '{min(misplaced)}' does not apply to {what}. Leave it out.")
    if isinstance(data, Graph):
        return _inject_nodes(data, injection)
    return inject_graphs(data, *injection.graph_counts(data), injection.seed)


def _inject_nodes(graph: Graph, injection: Injection) -> Graph:
    if graph.has_anomalies:
        raise GadcoreError(
            f"This graph already has {graph.summary()['anomalies']:,} labelled anomalies, so it takes no injection. "
            "Use it as it is, or start from a graph without anomaly labels."
        )
    rng = np.random.default_rng(injection.seed)
    structural, contextual = _choose_nodes(graph, injection, rng)
    if injection.protocol == "standard":
        edges = np.hstack([graph.edges, _clique_edges(structural.reshape(-1, injection.clique_size))])
        donors = _farthest_rows(graph.x, contextual, rng)
    else:
        edges = _rewired_edges(graph, structural, rng)
        donors = np.roll(contextual, 1)
    feature_rows = np.arange(graph.num_nodes)
    feature_rows[contextual] = donors
    kind = np.zeros(graph.num_nodes, np.int8)
    kind[structural], kind[contextual] = STRUCTURAL, CONTEXTUAL
    is_new = graph.edge_ids(edges) < 0
    note = f"Injected ({injection.protocol}): {len(structural):,} structural, {len(contextual):,} contextual anomalies."
    return replace(
        graph,
        adjacency=adjacency_from(edges, graph.num_nodes),
        x=None if graph.x is None else graph.x[feature_rows],
        y=(kind > 0).astype(np.int64),
        anomaly_kind=kind,
        injected_edges=np.sort(edges[:, is_new], axis=0),
        notes=(*graph.notes, note),
    )


def _choose_nodes(graph: Graph, injection: Injection, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    cliques, swaps = injection.counts(graph)
    structural = cliques * injection.clique_size
    leak_free = injection.protocol == "leak-free"
    eligible = np.flatnonzero(graph.degree > 0) if leak_free else np.arange(graph.num_nodes)
    if structural + swaps == 0:
        raise GadcoreError("The injection plants nothing. Ask for at least one clique or one swap.")
    if swaps and graph.x is None:
        raise GadcoreError("This graph has no features to swap. Set swaps to 0.")
    if swaps == 1 and leak_free:
        raise GadcoreError("Leak-free swaps trade features between nodes. Ask for 0 swaps, or for at least 2.")
    if structural + swaps >= len(eligible):
        raise GadcoreError(
            f"The graph is too small for this injection: {structural + swaps:,} anomalies need more than its "
            f"{len(eligible):,} {'linked ' * leak_free}nodes. Ask for fewer or smaller cliques, or fewer swaps."
        )
    chosen = rng.choice(eligible, structural + swaps, replace=False)
    return chosen[:structural], chosen[structural:]


def _clique_edges(groups: np.ndarray) -> np.ndarray:
    count, size = groups.shape
    check_limit("edges", count * size * (size - 1) // 2, "The injection")
    first, second = np.triu_indices(size if count else 0, k=1)
    return np.stack([groups[:, first].ravel(), groups[:, second].ravel()])


def _farthest_rows(x: Features | None, nodes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each node, the farthest of 50 random feature rows."""
    if x is None or not len(nodes):
        return nodes
    count = min(CANDIDATE_ROWS, x.shape[0])
    candidates = np.stack([rng.choice(x.shape[0], count, replace=False) for _ in nodes])
    dots = row_dots(x, np.stack([np.repeat(nodes, count), candidates.ravel()])).reshape(candidates.shape)
    distance = row_norms(x)[candidates] ** 2 - 2 * dots  # squared, less the node's own constant term
    return candidates[np.arange(len(nodes)), distance.argmax(axis=1)]


def _rewired_edges(graph: Graph, nodes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shuffle the far ends of these nodes' edges. Swapping two ends at a time keeps every node's degree."""
    chosen = np.isin(graph.edges, nodes)
    moving = chosen.any(axis=0)
    near, far = np.where(chosen[0], graph.edges, graph.edges[::-1])[:, moving].tolist()
    taken = {frozenset(edge) for edge in zip(near, far, strict=True)}
    original = frozenset(taken)
    for _ in range(SHUFFLE_PASSES):
        for i, j in enumerate(rng.permutation(len(near)).tolist()):
            new = frozenset((near[i], far[j])), frozenset((near[j], far[i]))
            if all(len(edge) == 2 and edge not in taken and edge not in original for edge in new):
                taken -= {frozenset((near[i], far[i])), frozenset((near[j], far[j]))}
                taken.update(new)
                far[i], far[j] = far[j], far[i]
    if original and taken == original:
        raise GadcoreError("This graph's edges cannot be rewired with their degrees kept. Use the standard protocol.")
    return np.hstack([graph.edges[:, ~moving], np.array([near, far], dtype=np.int64)])
