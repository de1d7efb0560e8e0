"""The training and scoring loops of the contrastive detectors. A detector supplies its views, loss and score."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from gadcore.base import DetectorSettings
from gadcore.data.features import features_of, fold_columns, scale_features
from gadcore.data.graph import Features, Graph
from gadcore.learning import Adam, BestWeights, as_numpy, check_finite, checked_device
from gadcore.node import kernels
from gadcore.node.network import ContrastNetwork, Scale
from gadcore.node.sampler import Subgraphs, View, sample
from gadcore.progress import Tracker
from gadcore.threads import map_ahead, undivided_operations

SCORING_BATCH, BLOCK_TARGETS = 1_000, 8_000
ROUND_WORK = 0.15  # a scoring round's time, in epochs


class ContrastSettings(DetectorSettings):
    epochs: int = Field(100, ge=1, le=100_000, title="Epochs", description="Passes over the nodes.")
    rounds: int = Field(256, ge=1, le=100_000, title="Scoring rounds R", description="Subgraphs drawn to score a node.")
    learning_rate: float = Field(1e-3, gt=0, le=1, title="Learning rate", description="Adam's step size.")
    width: int = Field(64, ge=1, le=1024, title="Width d", description="The length of an embedding.")
    subgraph_size: int = Field(4, ge=2, le=32, title="Subgraph size N", description="The target and N − 1 others.")
    restart: float = Field(
        0.5, ge=0, le=1, title="Restart probability", description="How often a walk returns to its target."
    )
    batch_size: int = Field(300, ge=2, title="Batch size", description="Targets per training step, at most.")
    min_batches: int = Field(
        1, ge=1, title="Steps per epoch, at least", description="A small graph is split into this many batches."
    )
    max_targets: int | None = Field(
        None,
        ge=2,
        title="Targets per epoch, at most",
        description="A larger graph trains on a fresh sample each epoch.",
    )
    max_features: int | None = Field(
        None, ge=2, title="Feature columns, at most", description="More sparse columns are hashed into this many."
    )


QUICK = {"epochs": 20, "learning_rate": 5e-3, "rounds": 128, "min_batches": 8}
QUICK |= {"max_targets": 20_000, "max_features": 10_000}


def network_input(graph: Graph, settings: ContrastSettings) -> Features:
    return fold_columns(scale_features(features_of(graph)), settings.max_features)


class Rounds(NamedTuple):
    mean: np.ndarray  # (parts, n)
    spread: np.ndarray  # (parts, n): the standard deviation over the rounds


class Block(NamedTuple):
    """Batches whose subgraphs are drawn together, from a seed of their own, so that any thread can draw them."""

    batches: list[np.ndarray]
    seed: np.int64
    ends_pass: bool  # an epoch, or a round


class Engine:
    def __init__(self, graph: Graph, settings: ContrastSettings, tracker: Tracker) -> None:
        self.settings, self.tracker = settings, tracker
        self.device = checked_device(settings.device)
        self.threads = torch.get_num_threads()
        self.rng = np.random.default_rng(settings.seed)
        self.x = network_input(graph, settings)
        self.nodes = np.arange(graph.num_nodes, dtype=np.int32)
        self.losses: list[dict[str, float]] = []
        self.epoch_work = min(1.0, (settings.max_targets or math.inf) / graph.num_nodes)
        self._training: tuple[nn.Module, Adam] | None = None

    def work(self, epochs: int, rounds: int) -> float:
        return epochs * self.epoch_work + rounds * ROUND_WORK

    def new_network(self, scales: Sequence[Scale], *, bias: bool = False) -> ContrastNetwork:
        return ContrastNetwork(self.x, scales, self.settings.width, self.rng, bias=bias).to(self.device)

    def train(
        self,
        network: ContrastNetwork,
        views: Sequence[View],
        epochs: int,
        loss: Callable[[Subgraphs], tuple[Tensor, Tensor]],
        term_names: Sequence[str],
        *,
        among: np.ndarray | None = None,
        keep_best: bool = False,
    ) -> None:
        """Minimise `loss`, which gives a batch's total and its named terms. Each epoch adds a row to `losses`.

        The targets come from `among`, or all nodes. `keep_best` ends on the weights of the epoch with the least loss.
        Training the same network again carries on with its optimiser.
        """
        settings, best = self.settings, BestWeights(network)
        if self._training is None or self._training[0] is not network:
            self._training = network, Adam(network.parameters(), settings.learning_rate)
        optimiser = self._training[1]
        pool = self.nodes if among is None else among
        blocks = self._blocks(pool, epochs, settings.batch_size, settings.min_batches, settings.max_targets)
        totals, terms = [], []
        with undivided_operations() if network.has_small_steps else nullcontext():
            for block, batches in map_ahead(partial(self._draw, views), blocks, min(self.threads - 1, 1)):
                for subgraphs in batches:
                    self.tracker.check()
                    total, parts = loss(subgraphs)
                    optimiser.minimise(total)
                    totals.append(total.detach())
                    terms.append(parts.detach())
                if block.ends_pass:
                    row = [torch.stack(totals).mean().item(), *torch.stack(terms).mean(0).flatten().tolist()]
                    check_finite(row[0])
                    self.losses.append(dict(zip(["total", *term_names], row, strict=True)))
                    self.tracker.advance(self.epoch_work, losses=self.losses[-1])
                    if keep_best:
                        best.offer(row[0])
                    totals, terms = [], []
        best.restore()

    def score(self, views: Sequence[View], rounds: int, parts_of: Callable[[Subgraphs], Tensor]) -> Rounds:
        """Average `parts_of`, which gives (parts, targets) for a batch, over rounds of fresh subgraphs."""

        def score_block(block: Block) -> tuple[Block, np.ndarray]:
            with torch.no_grad(), undivided_operations():
                return block, as_numpy(torch.cat(list(map(parts_of, self._draw(views, block)[1])), 1))

        sums = None  # (nodes, 2, parts): of the values and of their squares
        blocks = self._blocks(self.nodes, rounds, SCORING_BATCH)
        for block, parts in map_ahead(score_block, blocks, self.threads if self.threads > 1 else 0):
            sums = np.zeros((len(self.nodes), 2, len(parts))) if sums is None else sums
            kernels.add_moments(sums, np.concatenate(block.batches), parts)
            self.tracker.advance(ROUND_WORK) if block.ends_pass else self.tracker.check()
        assert sums is not None
        mean, squares = sums.transpose(1, 2, 0) / rounds
        return Rounds(mean, np.sqrt(np.maximum(squares - mean**2, 0)))

    def _blocks(
        self, nodes: np.ndarray, passes: int, size: int, at_least: int = 1, most: int | None = None
    ) -> Iterator[Block]:
        """Each pass shuffles the nodes into even batches, none with a single member: it would have no negative."""
        for _ in range(passes):
            targets = nodes[self.rng.choice(len(nodes), min(most or len(nodes), len(nodes)), replace=False)]
            batches = np.array_split(targets, min(max(math.ceil(len(targets) / size), at_least), len(targets) // 2))
            step = max(1, BLOCK_TARGETS // len(batches[0]))
            for start in range(0, len(batches), step):
                yield Block(batches[start : start + step], self.rng.integers(2**63), start + step >= len(batches))

    def _draw(self, views: Sequence[View], block: Block) -> tuple[Block, list[Subgraphs]]:
        rng, ends = np.random.default_rng(block.seed), np.cumsum([len(batch) for batch in block.batches]).tolist()
        drawn = sample(views, np.concatenate(block.batches), self.settings.subgraph_size, rng)
        return block, [
            Subgraphs(*(np.ascontiguousarray(array[:, start:end]) for array in drawn))
            for start, end in pairwise([0, *ends])
        ]
