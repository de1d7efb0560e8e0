"""The graph ensemble's evidence on one graph, in words."""

from typing import NamedTuple

import numpy as np

from gadcore.data.cleaning import counted
from gadcore.data.graph import Graph
from gadcore.graph.ensemble import Evidence

FIRES_FROM = 1.0  # standard deviations
RARE_UP_TO, MOST_PARTS = 0.02, 3
SIGNAL_WORDS = {
    "shape": "No training graph comes close in size, rings and labels together",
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
    seen = dict.fromkeys((_in_words(graph, part), part.seen_in) for part in rare_parts(graph, evidence))
    return lines + [
        f"{what} is in {count:,} of {counted(evidence.references, 'training graph')}." for what, count in seen
    ]


def _in_words(graph: Graph, part: RarePart) -> str:
    """Where nodes have no labels, their degrees stand in."""
    label, *around = graph.names_of(np.array([part.centre, *graph.neighbours(part.centre)]))
    node = f"{label if graph.node_names else 'A node'} with {counted(len(around), 'neighbour')}"
    if part.hops == 0:
        return f"The label {label}" if graph.node_names else node
    if part.hops == 1 and graph.node_names and 0 < len(around) <= 6:
        return f"{label} beside {', '.join(sorted(around))}"
    return f"{node}, and these surroundings out to {counted(part.hops, 'hop')},"
