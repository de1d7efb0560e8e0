"""Why a node has its score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gadcore.data.cleaning import counted
from gadcore.data.features import are_words
from gadcore.data.graph import Graph
from gadcore.errors import GadcoreError
from gadcore.node.differences import Difference, feature_differences, likeness_to_neighbours
from gadcore.node.purification import Iteration
from gadcore.ranking import flags
lazy from gadcore.node.probe import Matches, Probe

FIRES_FROM = 1.5  # standard deviations
UNLIKE_BY = 0.5  # standard deviations of the edges' likeness
SIGNAL_WORDS = {
    "misfit": "Its neighbours are about other things",
    "clique": "It is part of an unlikely clique",
    "loose ties": "Its neighbours do not know each other",
    "size": "Its features are unusually many or large",
    "feature norm": "Its features are unusually large",
    "degree": "It has unusually many neighbours",
}
MEASUREMENT_WORDS = {"misfit": "Its values differ from its neighbours'", "size": "Its values are far from the usual"}
DEGREE_WORDS = {
    "misfit": "Its degree does not fit its surroundings'",
    "size": "The degrees at and around it are extreme",
}
VERDICTS = {
    (True, True): "Caught: it is an anomaly ({}).",
    (True, False): "A false alarm: it is normal.",
    (False, True): "Missed: it is an anomaly ({}).",
    (False, False): "Rightly passed: it is normal.",
}


class Removal(NamedTuple):
    neighbour: int
    iteration: int  # from 1
    own_score: float  # the two ends' scores in that iteration
    neighbour_score: float
    edge_score: float
    rank: int  # among that iteration's edges
    cut: float  # the lowest edge score that was removed


@dataclass(frozen=True, eq=False)
class Explanation:
    """`print` it for the words. `parts`, `features`, `removed_edges` and `matches` hold the numbers."""

    graph: Graph
    node: int
    all_scores: np.ndarray
    all_parts: dict[str, np.ndarray]
    settings: dict[str, Any]
    trace: Sequence[Iteration] = ()
    probe: Probe | None = None

    @property
    def name(self) -> str:
        return self.graph.names_of(np.array([self.node]))[0]

    @property
    def score(self) -> float:
        return float(self.all_scores[self.node])

    @property
    def rank(self) -> int:
        return self._rank_by(self.all_scores)

    @property
    def flagged(self) -> bool:
        return bool(self._flags[self.node])

    @cached_property
    def _flags(self) -> np.ndarray:
        return flags(self.all_scores, self.settings["contamination"])

    @property
    def parts(self) -> dict[str, float]:
        return {name: float(values[self.node]) for name, values in self.all_parts.items()}

    @cached_property
    def features(self) -> list[Difference]:
        """Those in which it differs most from its neighbours."""
        return feature_differences(self.graph, self.node)

    @cached_property
    def matches(self) -> Matches | None:
        """CVGAD's s⁺, s⁻ and subgraphs over fresh rounds."""
        return self.probe.matches(np.array([self.node])) if self.probe else None

    @cached_property
    def removed_edges(self) -> list[Removal]:
        found = []
        for number, step in enumerate(self.trace, 1):
            for place in np.flatnonzero((step.removed_edges == self.node).any(axis=0)).tolist():
                other = int(step.removed_edges[:, place].sum() - self.node)
                scores = (
                    *step.node_scores[[self.node, other]].tolist(),
                    float(step.edge_scores[step.removed_ids[place]]),
                )
                found.append(Removal(other, number, scores[0], scores[1], scores[2], place + 1, step.cut))
        return found

    @property
    def verdict(self) -> str:
        standing = f"Rank {self.rank:,} of {self.graph.num_nodes:,}: {'flagged' if self.flagged else 'not flagged'}."
        y, (kinds, names) = self.graph.y, self.graph.kinds
        if y is None or kinds is None or y[self.node] < 0:
            return standing
        verdict = VERDICTS[self.flagged, bool(y[self.node])].format(names[kinds[self.node]])
        return f"{standing} {verdict.replace(' (anomaly)', '')}"

    @cached_property
    def reasons(self) -> list[str]:
        if not self.graph.degree[self.node]:
            return ["It has no neighbours to compare it with.", *self._signals()]
        return [*self._signals(), *self._contrast(), *self._surroundings(), *self._near_miss()]

    def __repr__(self) -> str:
        return "\n".join([f"{self.name}. {self.verdict}", *self.reasons])

    def _rank_by(self, scores: np.ndarray) -> int:
        return 1 + int((scores > scores[self.node]).sum())

    def _signals(self) -> Iterator[str]:
        signals = {name: value for name, value in self.parts.items() if name in SIGNAL_WORDS}
        fired = sorted((name for name in signals if signals[name] > FIRES_FROM), key=lambda name: -signals[name])
        x = self.graph.x
        words = SIGNAL_WORDS | (DEGREE_WORDS if x is None else {} if are_words(x) else MEASUREMENT_WORDS)
        yield from (f"{words[name]} ({name}: {signals[name]:.1f} standard deviations)." for name in fired)
        if signals and not fired:
            yield "No signal stands out by itself."

    def _contrast(self) -> Iterator[str]:
        if self.matches is None:
            return
        positive, negative = self.matches.positive.mean(), self.matches.negative.mean()
        rank = self._rank_by(self.all_parts["contrast"])
        yield (
            f"It matches its own surroundings at s⁺\u00a0=\u00a0{positive:.2f}, and strangers' at "
            f"s⁻\u00a0=\u00a0{negative:.2f}. "
            f"By this contrast alone it ranks {rank:,}."
        )
        if self.removed_edges:
            lost = len(self.removed_edges)
            added = lost * (1 - self.settings["gamma"]) * (self.settings["variant"] != "con")
            yield f"It lost {counted(lost, 'edge')} in purification, which adds {added:.2f} to its score."

    def _near_miss(self) -> Iterator[str]:
        if not self.flagged and self.graph.y is not None and self.graph.y[self.node] == 1:
            yield f"Only the top {self._flags.sum():,} are flagged."

    def _surroundings(self) -> Iterator[str]:
        graph, around = self.graph, self.graph.neighbours(self.node)
        own, usual, spread = likeness_to_neighbours(graph, self.node)
        is_unlike = own < usual - UNLIKE_BY * spread
        how = "less" if is_unlike else "more" if own > usual + UNLIKE_BY * spread else "as much"
        yield (
            f"It looks {how} like its {counted(len(around), 'neighbour')} {'as' if how == 'as much' else 'than'} "
            f"most nodes do: {own:.2f}, where {usual:.2f} is usual."
        )
        more = ", ".join([one.feature for one in self.features if one.gap > 0][:3])
        less = ", ".join([one.feature for one in self.features[::-1] if one.gap < 0][:3])
        if more and less and is_unlike and graph.feature_names and graph.x is not None and are_words(graph.x):
            yield f"It has {more}, among neighbours that have {less}."
        if len(around) <= 2:
            yield "With so few neighbours, one link decides its score."
        if graph.y is not None and (anomalous := int((graph.y[around] == 1).sum())):
            rubs_off = ", which can make it look odd" * (not graph.y[self.node])
            yield f"Its neighbours include {anomalous:,} {'anomaly' if anomalous == 1 else 'anomalies'}{rubs_off}."


def node_number(graph: Graph, node: int | str) -> int:
    """From a node's number, its name or its id."""
    if isinstance(node, str):
        for names in (graph.node_names, graph.node_ids):
            if node in (names or ()):
                return list(names or ()).index(node)
        raise GadcoreError(f"No node is named '{node}'.")
    if not 0 <= node < graph.num_nodes or node != int(node):
        raise GadcoreError(f"There is no node {node}: the nodes are 0 to {graph.num_nodes - 1}.")
    return int(node)
