"""Questions to CVGAD's trained network about a few nodes, on its own graph or on an edited one."""

from typing import Any, NamedTuple

import numpy as np
import torch

from gadcore.data.graph import Graph
from gadcore.learning import as_numpy, with_weights
from gadcore.node.engine import network_input
from gadcore.node.network import ContrastNetwork
from gadcore.node.operations import hidden_rows
from gadcore.node.purification import mix_scales
from gadcore.node.sampler import EMPTY, Subgraphs, View, empty_path, sample

ROUNDS = 200


class Matches(NamedTuple):
    """Over fresh rounds, with the two scales mixed by β."""

    positive: np.ndarray  # (nodes, rounds): s⁺
    negative: np.ndarray  # (nodes, rounds): s⁻
    subgraphs: np.ndarray  # (nodes, rounds, size): the node first; −1 where the walk found no one

    @property
    def contrast(self) -> np.ndarray:
        """(nodes,): eq. 14."""
        scores = self.negative - self.positive
        return scores.mean(axis=1) + scores.std(axis=1)


class Round(NamedTuple):
    """All the numbers of one round for one node. Where there are two scales, node-subgraph comes first."""

    path: np.ndarray  # (steps, 2): where each step of the walk started and ended
    nodes: np.ndarray  # (k,): the subgraph, the target first
    stranger: np.ndarray  # the other subgraph's nodes
    adjacency: np.ndarray  # (k, k): normalised, as in eq. 1
    hidden: np.ndarray  # (k, d): the masked subgraph's rows at the node-subgraph scale
    own: np.ndarray  # (scales, d)
    summary: np.ndarray  # (scales, d)
    logits: np.ndarray  # (scales, 2): with its own subgraph, and with the stranger's
    similarity: np.ndarray  # (scales, 2): s⁺ and s⁻


class Probe:
    def __init__(self, graph: Graph, state: dict[str, np.ndarray], settings: Any) -> None:
        self.graph, self.state, self.settings = graph, state, settings
        self._x = network_input(graph, settings)

    @torch.no_grad()
    def matches(self, nodes: np.ndarray, rounds: int = ROUNDS) -> Matches:
        """The random numbers depend on the nodes alone, so a change between two graphs is not the draw's doing."""
        network = self._network()
        drawn = [self._with_strangers(node, rounds, self.settings.seed) for node in nodes.tolist()]
        subgraphs = Subgraphs(*(np.concatenate(arrays, axis=1) for arrays in zip(*drawn, strict=True)))
        similarity = as_numpy(network.compare(network.embed(subgraphs)).sigmoid())[:, 0, :, 1::2]
        positive, negative = mix_scales(similarity[0], similarity[1], self.settings.beta).reshape(2, -1, rounds)
        return Matches(positive, negative, subgraphs.nodes[0, 1::2].reshape(len(nodes), rounds, -1))

    @torch.no_grad()
    def one_round(self, node: int, seed: int) -> Round:
        rng, path = np.random.default_rng([seed, node]), empty_path(self.settings.subgraph_size)
        subgraphs = self._sample(np.array([node, *self._strangers(node, 1, rng)]), rng, path)
        network = self._network()
        renumbered, projected = network.project_batch(subgraphs)
        embeddings = network.embed(renumbered, projected)
        logits = network.compare(embeddings)[:, 0, :, 0]
        hidden = hidden_rows(projected, network.bias, network.slope, *renumbered)[0, 0, :, 0]
        own, stranger = (nodes[nodes != EMPTY] for nodes in subgraphs.nodes[0])
        tensors = hidden[: len(own)], embeddings.own[:, 0], embeddings.summary[:, 0, 0], logits, logits.sigmoid()
        adjacency = subgraphs.weights[0, 0, : len(own), : len(own)]
        return Round(path[path[:, 0] != EMPTY], own, stranger, adjacency, *map(as_numpy, tensors))

    def _network(self) -> ContrastNetwork:
        """A new one each time: a network has scratch space, and pages share a probe."""
        scales: Any = ["subgraph", "node"]
        return with_weights(ContrastNetwork(self._x, scales, self.settings.width, np.random.default_rng(0)), self.state)

    def _with_strangers(self, node: int, rounds: int, seed: int) -> Subgraphs:
        """A target's negative is the one before it, so the node and the strangers take turns."""
        rng = np.random.default_rng([seed, node])
        return self._sample(np.column_stack([self._strangers(node, rounds, rng), [node] * rounds]).ravel(), rng)

    def _strangers(self, node: int, count: int, rng: np.random.Generator) -> np.ndarray:
        return (node + rng.integers(1, self.graph.num_nodes, count)) % self.graph.num_nodes

    def _sample(self, targets: np.ndarray, rng: np.random.Generator, *path: np.ndarray) -> Subgraphs:
        view = View(self.graph.adjacency, self.settings.restart)
        return sample([view], targets.astype(np.int32), self.settings.subgraph_size, rng, *path)
