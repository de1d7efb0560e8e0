"""The graph ensemble's evidence on one graph, in words."""

from typing import NamedTuple

import numpy as np

from gadcore.data.cleaning import counted
from gadcore.data.graph import Graph
from gadcore.graph.ensemble import Evidence

FIRES_FROM = 1.0  # standard deviations
RARE_UP_TO, MOST_PARTS = 0.02, 3
SIGNAL_WORDS = {
    "shape": "No training graph has its size and its pattern of rings",
    "parts": "It is made of unusual parts",
    "attributes": "Its nodes' attributes are unlike any training graph's",
}


class RarePart(NamedTuple):
    centre: int
    hops: int
    seen_in: int  # training graphs
    edges: np.ndarray  # (k, 2)


def rare_parts(graph: Graph, evidence: Evidence) -> list[RarePart]:
    """The smallest rare substructures first, since any that holds one is rare too. None is centred in another."""
    parts: list[RarePart] = []
    covered = np.zeros(graph.num_nodes, bool)
    for hops, seen_in in enumerate(evidence.seen_in[:3]):
        if hops == 2 and parts:  # most graphs have a rare part that large
            break
        for centre in np.argsort(seen_in, kind="stable").tolist():
            if len(parts) == MOST_PARTS or seen_in[centre] > RARE_UP_TO * evidence.references:
                break
            inner = [centre, *graph.neighbours(centre)] if hops == 2 else [centre]
            edges = graph.edges[:, np.isin(graph.edges, inner).any(axis=0)].T
            if not covered[centre] and not covered[edges].any():
                parts.append(RarePart(centre, hops, int(seen_in[centre]), edges))
                covered[centre] = covered[edges] = True
    return parts


def reasons(graph: Graph, evidence: Evidence) -> list[str]:
    signals = sorted(((float(values[0]), name) for name, values in evidence.signals.items()), reverse=True)
    lines = [
        f"{SIGNAL_WORDS[name]} ({name}: {value:.1f} standard deviations)."
        for value, name in signals
        if value > FIRES_FROM
    ]
    lines = lines or ["No signal stands out by itself."]
    for part in rare_parts(graph, evidence):
        centre, *around = graph.names_of(np.array([part.centre, *graph.neighbours(part.centre)]))
        beside = f" beside {', '.join(sorted(around))}" if graph.node_names and 0 < len(around) <= 6 else ""
        what = [
            f"The label {centre}",
            f"{centre}{beside}" if beside else f"Node {centre} with its neighbours",
            f"All within two hops of {centre}{beside}",
        ]
        lines.append(f"{what[part.hops]} is in {part.seen_in:,} of {counted(evidence.references, 'training graph')}.")
    return lines
