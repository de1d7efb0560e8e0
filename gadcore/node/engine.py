"""The training and scoring loops of the contrastive detectors. A detector supplies its views, loss and score."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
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
from gadcore.node.fused import FusedTraining, can_fuse
from gadcore.node.network import ContrastNetwork, Scale
from gadcore.node.sampler import Subgraphs, View, sample
from gadcore.progress import Tracker
from gadcore.threads import map_ahead, map_on_threads, undivided_operations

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

    targets: np.ndarray
    ends: list[int]  # of the batches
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
        best = BestWeights(network)
        if self._training is None or self._training[0] is not network:
            self._training = network, Adam(network.parameters(), self.settings.learning_rate)
        optimiser = self._training[1]

        def steps(drawn: Subgraphs, ends: list[int]) -> np.ndarray:
            rows = []
            for subgraphs in batches_of(drawn, ends):
                self.tracker.check()
                total, terms = loss(subgraphs)
                optimiser.minimise(total)
                rows.append(torch.cat([total.detach()[None], terms.detach().flatten()]))
            return as_numpy(torch.stack(rows))

        with undivided_operations() if network.has_small_steps else nullcontext():
            for total in self._epochs(views, epochs, steps, term_names, among):
                if keep_best:
                    best.offer(total)
        best.restore()

    def train_contrast(
        self, network: ContrastNetwork, views: Sequence[View], epochs: int, weights: np.ndarray, names: Sequence[str]
    ) -> None:
        """`train` on the contrast loss of each scale and view, with these (scales, views) weights."""
        if not can_fuse(network):
            return self.train(network, views, epochs, partial(network.weighted_loss, weights=weights), names)
        training = FusedTraining(network, weights, self.settings.learning_rate)

        def steps(drawn: Subgraphs, ends: list[int]) -> np.ndarray:
            self.tracker.check()
            terms = training.train(drawn, ends, helper if self.threads > 1 else None)
            return np.column_stack([(terms * weights).sum(axis=(1, 2)), terms.reshape(len(ends), -1)])

        with ThreadPoolExecutor(1) as helper:
            list(self._epochs(views, epochs, steps, names))
        return training.finish()

    def _epochs(
        self,
        views: Sequence[View],
        epochs: int,
        steps: Callable[[Subgraphs, list[int]], np.ndarray],
        term_names: Sequence[str],
        among: np.ndarray | None = None,
    ) -> Iterator[float]:
        """Each epoch's loss. `steps` trains on a block, and gives a row per batch: its loss, and then its terms."""
        settings, rows = self.settings, []
        pool = self.nodes if among is None else among
        blocks = self._blocks(pool, epochs, settings.batch_size, settings.min_batches, settings.max_targets)
        for block, drawn in map_ahead(lambda own: (own, self._draw(views, own)), blocks, min(self.threads - 1, 1)):
            rows.append(steps(drawn, block.ends))
            if block.ends_pass:
                row, rows = np.vstack(rows).mean(axis=0).tolist(), []
                check_finite(row[0])
                self.losses.append(dict(zip(["total", *term_names], row, strict=True)))
                self.tracker.advance(self.epoch_work, losses=self.losses[-1])
                yield row[0]

    def score(self, views: Sequence[View], rounds: int, parts_of: Callable[[Subgraphs], Tensor]) -> Rounds:
        """Average `parts_of`, which gives (parts, targets) for a batch, over rounds of fresh subgraphs."""

        def score_block(block: Block) -> tuple[Block, np.ndarray]:
            with torch.no_grad():
                return block, as_numpy(
                    torch.cat(list(map(parts_of, batches_of(self._draw(views, block), block.ends))), 1)
                )

        sums = None  # (nodes, 2, parts): of the values and of their squares
        blocks = self._blocks(self.nodes, rounds, SCORING_BATCH)
        for block, parts in map_on_threads(score_block, blocks, self.threads):
            sums = np.zeros((len(self.nodes), 2, len(parts))) if sums is None else sums
            kernels.add_moments(sums, block.targets, parts)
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
                own = batches[start : start + step]
                ends = np.cumsum([len(batch) for batch in own]).tolist()
                yield Block(np.concatenate(own), ends, self.rng.integers(2**63), start + step >= len(batches))

    def _draw(self, views: Sequence[View], block: Block) -> Subgraphs:
        return sample(views, block.targets, self.settings.subgraph_size, np.random.default_rng(block.seed))


def batches_of(drawn: Subgraphs, ends: list[int]) -> Iterator[Subgraphs]:
    for start, end in pairwise([0, *ends]):
        yield Subgraphs(*(np.ascontiguousarray(array[:, start:end]) for array in drawn))
