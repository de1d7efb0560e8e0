"""GLADC: Luo et al., "Deep graph level anomaly detection with contrastive learning", 2022."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import torch
from pydantic import Field
from sklearn.neighbors import NearestNeighbors
from torch import Tensor

from gadcore.data.collection import Collection
from gadcore.data.tensors import unlabelled_collection
from gadcore.graph.autoencoder import Autoencoder, Input, Inputs, Output, contrast, encode
from gadcore.graph.batching import check_sizes, chunks
from gadcore.graph.detector import GraphDetector
from gadcore.graph.features import encode_features, learn_features
from gadcore.graph.training import NetworkSettings, train
from gadcore.learning import Adam, as_numpy, checked_device, weights_of, with_weights
from gadcore.progress import Tracker

NEAREST = 3


class GLADCSettings(NetworkSettings):
    tau: float = Field(0.2, gt=0, le=100, title="Temperature τ", description="Sharpens the contrast of eq. 7.")
    eta: float = Field(1.0, ge=0, le=100, title="Perturbation η", description="The size of the second encoder's noise.")
    hidden_width: int = Field(256, ge=1, le=2048, title="Hidden width", description="The width between layers.")
    width: int = Field(128, ge=1, le=2048, title="Width", description="The length of an embedding.")
    depth: int = Field(2, ge=1, le=8, title="Depth", description="GCN layers in the encoder, and in the decoder.")
    variant: Literal["full", "no-node", "no-graph", "no-contrast"] = Field(
        "full", title="Variant", description="The paper's ablations: without the node term, the graph term, or L2."
    )


class Inspection(NamedTuple):
    """All that one trained network says about some graphs."""

    score: np.ndarray  # (graphs,): eq. 11
    node_term: np.ndarray  # (graphs,)
    graph_term: np.ndarray  # (graphs,)
    node_errors: np.ndarray  # (nodes,), graph after graph
    embeddings: np.ndarray  # (graphs, width): Z_G
    nearest: np.ndarray  # (graphs, 3): the training graphs with the closest Z_G
    distance: np.ndarray  # (graphs,): to the first of them


class GLADC(GraphDetector):
    """Rebuilds a graph, encodes the result again, and scores how far the two encodings differ.

    `GLADC(seed=0).fit(normal_graphs).decision_function(other_graphs)`; `inspect` also gives each node's error.
    """

    Settings = GLADCSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {"features": "published"},
        "quick": {"epochs": 20, "learning_rate": 1e-3, "batch_size": 100},
    }

    def inspect(self, graphs: Any) -> Inspection:
        return self._inspect(unlabelled_collection(graphs))

    def rebuilt_adjacency(self, graph: Any) -> np.ndarray:
        """Â of one graph (eq. 3)."""
        ((_, output),) = self._outputs(unlabelled_collection(graph if isinstance(graph, Collection) else [graph]))
        return as_numpy(output.rebuilt[0])

    def score_of(self, inspection: Inspection) -> np.ndarray:
        return inspection.score

    def _fit(self, collection: Collection, tracker: Tracker) -> np.ndarray:
        settings, rng = self.settings, np.random.default_rng(self.settings.seed)
        check_sizes(collection)
        state = learn_features(collection, settings.features)
        inputs = Inputs(collection, encode_features(collection, state))
        network = self._new_network(inputs, rng)
        optimiser = Adam(network.parameters(), settings.learning_rate)

        def step(batch: np.ndarray) -> dict[str, float]:
            def parts() -> Iterator[Input]:
                return map(inputs, chunks(collection, batch, checked_device(settings.device)))

            losses = self._backpropagate(network, parts, network.perturbed_encoder(settings.eta, rng), tracker)
            optimiser.step()
            return dict(zip(("L1", "L2", "L3"), losses.tolist(), strict=True))

        self.loss_rows_ = train(settings, len(collection), step, rng, tracker)
        self.state_ = state | weights_of(network)
        self.training_inspection_ = self._inspect(collection)
        self.state_["embeddings"] = self.training_inspection_.embeddings
        tracker.advance(0.5)
        return self.score_of(self.training_inspection_)

    def _backpropagate(
        self, network: Autoencoder, parts: Callable[[], Iterator[Input]], noisy: list[Tensor], tracker: Tracker
    ) -> Tensor:
        """Add one batch's gradient of eq. 12 to the network, and return its L1, L2 and L3.

        Given the perturbed embeddings, the loss is a sum over graphs, so only one chunk is in memory at a time.
        """
        settings = self.settings
        pooled = torch.cat([part.chunk.max_over_nodes(encode(part, noisy)) for part in parts()])
        perturbed = network.project(pooled)
        held, count = perturbed.detach().requires_grad_(), len(pooled)
        totals, done = pooled.new_zeros(3), 0
        for part in parts():
            tracker.check()
            own = torch.arange(done, done := done + len(part.x), device=pooled.device)
            output = network(part)
            l2 = contrast(network.project(output.graph_embedding), held, own, settings.tau)
            l2 = l2 * (settings.variant != "no-contrast")
            losses = torch.stack([output.reconstruction, l2, self._error(output.node_term, output.graph_term)])
            (losses.sum() / count).backward()  # eq. 12
            totals += losses.detach().sum(1) / count
        perturbed.backward(held.grad)
        return totals

    def _error(self, node_term: Any, graph_term: Any) -> Any:
        """Eq. 10 in training, and eq. 11 in scoring."""
        return node_term * (self.settings.variant != "no-node") + graph_term * (self.settings.variant != "no-graph")

    def _score(self, collection: Collection) -> np.ndarray:
        return self.score_of(self._inspect(collection))

    def _new_network(self, inputs: Inputs, rng: np.random.Generator) -> Autoencoder:
        settings = self.settings
        widths = [inputs.x.shape[1], *[settings.hidden_width] * (settings.depth - 1), settings.width]
        return Autoencoder(widths, rng).to(checked_device(settings.device))

    def trained(self, collection: Collection) -> tuple[Autoencoder, Iterator[Input]]:
        """The network, and these graphs as it takes them."""
        check_sizes(collection)
        inputs = Inputs(collection, encode_features(collection, self.state_))
        network = with_weights(self._new_network(inputs, np.random.default_rng(0)), self.state_).requires_grad_(False)
        return network, map(
            inputs, chunks(collection, np.arange(len(collection)), checked_device(self.settings.device))
        )

    def _outputs(self, collection: Collection) -> Iterator[tuple[Input, Output]]:
        network, parts = self.trained(collection)
        return ((part, network(part)) for part in parts)

    def _inspect(self, collection: Collection) -> Inspection:
        node_term, graph_term = np.empty((2, len(collection)))
        node_errors = np.empty(collection.sizes.sum() + 1, np.float32)  # padding writes to the last
        embeddings = np.empty((len(collection), self.settings.width), np.float32)
        for part, output in self._outputs(collection):
            places = part.chunk.places
            node_term[places], graph_term[places] = as_numpy(output.node_term), as_numpy(output.graph_term)
            embeddings[places] = as_numpy(output.graph_embedding)
            node_errors[part.chunk.nodes] = as_numpy(output.node_errors)
        score = self._checked(self._error(node_term, graph_term))
        nearest, distance = nearest_rows(embeddings, self.state_.get("embeddings"))
        return Inspection(score, node_term, graph_term, node_errors[:-1], embeddings, nearest, distance)


class GLADCNearest(GLADC):
    """GLADC's trained network, scored by the distance from a graph's Z_G to the nearest training graph's."""

    def score_of(self, inspection: Inspection) -> np.ndarray:
        return inspection.distance


def nearest_rows(rows: np.ndarray, among: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest ones `among` others, or else among its fellows, and the distance to the first."""
    known = (rows if among is None else among).astype(np.float64)
    index = NearestNeighbors(n_neighbors=min(NEAREST, len(known) - (among is None)), algorithm="brute").fit(known)
    distances, nearest = index.kneighbors(None if among is None else rows.astype(np.float64))
    # Equal graphs differ by rounding, which depends on their chunk. They must tie.
    return nearest, np.where(distances[:, 0] > 1e-5 * np.linalg.norm(rows, axis=1), distances[:, 0], 0)
