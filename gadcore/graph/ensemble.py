"""The graph ensemble: three distances to the nearest training graph. docs/ensembles.md gives the reasons."""

from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from gadcore.base import DetectorSettings
from gadcore.data.collection import Collection
from gadcore.data.features import reciprocal, row_norms, scale_rows
from gadcore.data.tensors import unlabelled_collection
from gadcore.graph.detector import GraphDetector
from gadcore.graph.features import encode_features, learn_features, node_values
from gadcore.graph.neighbours import nearest_distance
from gadcore.graph.substructures import count_matrix, places_among, ring_degree, substructure_codes
from gadcore.progress import Tracker

MOST_REFERENCES = 8_000  # training graphs that are kept to compare with
SIGNALS = ("shape", "parts", "attributes")


class GraphEnsembleSettings(DetectorSettings):
    variant: Literal["full", "no-shape", "no-parts", "no-attributes"] = Field(
        "full", title="Variant", description="Without one signal."
    )


class Evidence(NamedTuple):
    """What the ensemble says about some graphs."""

    signals: dict[str, np.ndarray]  # each (graphs,), in standard deviations of the training graphs' own
    seen_in: np.ndarray  # (depths, nodes): how many training graphs have each node's surroundings
    references: int  # how many training graphs were compared


class GraphEnsemble(GraphDetector):
    """Sums how far a graph is from the nearest training graph in shape, in rare parts, and in attributes."""

    Settings = GraphEnsembleSettings

    def evidence(self, graphs: Any) -> Evidence:
        collection, state = unlabelled_collection(graphs), self.state_
        seen_in = _seen_in(state, "parts")[places_among(state["parts.codes"], self._codes(collection, "parts"))]
        return Evidence(self._signals(self._distances(collection)), seen_in, len(state["kept"]))

    def _fit(self, collection: Collection, tracker: Tracker) -> np.ndarray:
        tracker.advance(0)
        kept = np.sort(np.random.default_rng(self.settings.seed).permutation(len(collection))[:MOST_REFERENCES])
        references = collection.subset(kept)
        state = self.state_ = {"kept": kept, "has_labels": np.array(collection.node_label is not None)}
        for name in SIGNALS[:2]:
            codes, counts = count_matrix(references, self._codes(references, name))
            arrays = {"codes": codes, "counts": counts.data, "columns": counts.indices, "starts": counts.indptr}
            state |= {f"{name}.{key}": array for key, array in arrays.items()}
        if collection.x is not None:
            state |= learn_features(references, "attributes")
            state["summaries"] = _attribute_summaries(references, state)
        tracker.advance(0.3)
        own_place = np.full(len(collection), -1)
        own_place[kept] = np.arange(len(kept))  # a training graph is not its own neighbour
        distances = self._distances(collection, own_place)
        state |= {f"{name}.scale": np.array([own.mean(), own.std() or 1]) for name, own in distances.items()}
        tracker.advance(0.7)
        return np.sum(list(self._signals(distances).values()), axis=0)

    def _score(self, collection: Collection) -> np.ndarray:
        return np.sum(list(self._signals(self._distances(collection)).values()), axis=0)

    def _signals(self, distances: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        scales = {name: self.state_[f"{name}.scale"] for name in distances if self.settings.variant != f"no-{name}"}
        return {name: (distances[name] - mean) / spread for name, (mean, spread) in scales.items()}

    def _codes(self, collection: Collection, signal: str) -> np.ndarray:
        labels = node_values(collection, "labels") if self.state_["has_labels"] else collection.whole.degree
        return substructure_codes(collection, labels, ring_degree(collection) if signal == "shape" else None)

    def _distances(self, collection: Collection, excluded: np.ndarray | None = None) -> dict[str, np.ndarray]:
        excluded = np.full(len(collection), -1) if excluded is None else excluded
        state, distances = self.state_, {}
        for name in SIGNALS[:2]:
            codes, counts = count_matrix(collection, self._codes(collection, name))
            rows, references = counts.sqrt(), _reference_counts(state, name).sqrt()
            places = places_among(state[f"{name}.codes"], codes)
            if name == "parts":  # rare ones weigh more, and only the proportions count
                seen_in = _seen_in(state, name)
                rarity = np.sqrt(0.1 + np.log((1 + len(state["kept"])) / np.maximum(seen_in, 1)), dtype=np.float32)
                rows, references = _unit(rows, rarity[places]), _unit(references, rarity)
            lengths = row_norms(rows) ** 2
            rows = sparse.csr_array((rows.data, places[rows.indices], rows.indptr), (len(lengths), references.shape[1]))
            distances[name] = nearest_distance(rows, references, lengths, excluded)
        if "summaries" in state:
            distances["attributes"] = _relative_distance(_attribute_summaries(collection, state), state, excluded)
        return distances


def _reference_counts(state: dict[str, np.ndarray], name: str) -> sparse.csr_array:
    """With an empty last column, for the codes that training did not meet."""
    cells = tuple(state[f"{name}.{key}"] for key in ("counts", "columns", "starts"))
    counts = sparse.csr_array(cells, shape=(len(state["kept"]), len(state[f"{name}.codes"]) + 1))
    counts.check_format()  # a saved run's arrays are a user's input
    return counts


def _seen_in(state: dict[str, np.ndarray], name: str) -> np.ndarray:
    return np.bincount(state[f"{name}.columns"], minlength=len(state[f"{name}.codes"]) + 1)


def _unit(rows: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    weighted = sparse.csr_array((rows.data * weights[rows.indices], rows.indices, rows.indptr), shape=rows.shape)
    return scale_rows(weighted, reciprocal(row_norms(weighted)))


def _attribute_summaries(collection: Collection, state: dict[str, np.ndarray]) -> np.ndarray:
    """Per graph and attribute: the mean, the spread, and the mean difference along an edge."""
    x, (first, second) = encode_features(collection, state).astype(np.float64), collection.whole.edges

    def means(values: np.ndarray, graphs: np.ndarray) -> np.ndarray:
        shares = reciprocal(np.bincount(graphs, minlength=len(collection)))[graphs]
        return sparse.csr_array((shares, (graphs, np.arange(len(graphs)))), (len(collection), len(graphs))) @ values

    mean = means(x, collection.graph_of)
    spread = np.sqrt(means((x - mean[collection.graph_of]) ** 2, collection.graph_of))
    return np.hstack([mean, spread, means(np.abs(x[first] - x[second]), collection.graph_of[first])]).round(9)


def _relative_distance(rows: np.ndarray, state: dict[str, np.ndarray], excluded: np.ndarray) -> np.ndarray:
    """To the nearest training graph, against how far apart the training graphs are around there."""
    known = state["summaries"]
    spread = known.std(axis=0)
    scale, count = np.where(spread > 1e-6, spread, 1), min(5, len(known) - 1)
    index = NearestNeighbors(algorithm="brute").fit(known / scale)
    spacing = index.kneighbors(n_neighbors=count)[0].mean(axis=1)
    distances, nearest = index.kneighbors(rows / scale, count + 1)
    order = np.argsort(nearest == excluded[:, None], axis=1, kind="stable")[:, : min(3, count)]
    distances, nearest = (np.take_along_axis(values, order, 1) for values in (distances, nearest))
    return distances[:, 0].round(5) / (spacing[nearest].mean(axis=1) + 0.1 * spacing.mean() + 1e-3)
