"""FGSD (Verma and Zhang, 2017), a histogram of spectral distances, under three of scikit-learn's outlier detectors."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor
from sklearn.svm import OneClassSVM

from gadcore.data.collection import Collection
from gadcore.data.features import reciprocal
from gadcore.graph.batching import check_sizes, dense_adjacency
from gadcore.graph.detector import GraphDetector
from gadcore.progress import Tracker

BINS, LARGEST_DISTANCE = 200, 20
CELLS_AT_ONCE = 1_000_000


def spectral_distances(adjacency: np.ndarray) -> np.ndarray:
    """(b, n, n): L⁺ᵢᵢ + L⁺ⱼⱼ − 2 L⁺ᵢⱼ, for the pseudo-inverse L⁺ of each graph's normalised Laplacian."""
    scale = reciprocal(np.sqrt(adjacency.sum(axis=2, keepdims=True, dtype=np.float64)))
    laplacian = np.eye(adjacency.shape[1]) * (scale > 0) - scale * adjacency * scale.mT
    inverse = np.linalg.pinv(laplacian, rtol=1e-9, hermitian=True)
    diagonal = np.diagonal(inverse, axis1=1, axis2=2)
    return diagonal[:, :, None] + diagonal[:, None, :] - 2 * inverse


def descriptors(collection: Collection, tracker: Tracker) -> np.ndarray:
    """(graphs, 200)."""
    check_sizes(collection)
    counts = np.zeros((len(collection), BINS))
    for size in np.unique(collection.sizes).tolist():
        same_size, step = np.flatnonzero(collection.sizes == size), max(1, CELLS_AT_ONCE // size**2)
        for graphs in np.split(same_size, range(step, len(same_size), step)):
            tracker.check()
            distances = spectral_distances(dense_adjacency(collection, graphs)).reshape(len(graphs), -1)
            # Many distances lie exactly on a bin's edge, where rounding would choose the bin by node order.
            bins = np.minimum(distances * (BINS / LARGEST_DISTANCE) + 1e-6, BINS).astype(int)
            counts[graphs] = [np.bincount(row, minlength=BINS + 1)[:BINS] for row in bins]
    return counts


class FGSD(GraphDetector):
    @cached_property
    def outlier_detector_(self) -> Any:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that equal graphs have equal descriptors
            return self._new_outlier_detector().fit(self.state_["descriptors"])

    def _new_outlier_detector(self) -> Any:
        raise NotImplementedError

    def _fit(self, collection: Collection, tracker: Tracker) -> np.ndarray:
        self.state_ = {"descriptors": descriptors(collection, tracker)}
        scores = -self.outlier_detector_.score_samples(self.state_["descriptors"])
        tracker.advance()
        return scores

    def _score(self, collection: Collection) -> np.ndarray:
        return -self.outlier_detector_.score_samples(descriptors(collection, Tracker()))


class FGSDIsolationForest(FGSD):
    """Anomalous graphs are cut off from the others by a few random splits."""

    def _new_outlier_detector(self) -> Any:
        return IsolationForest(random_state=self.settings.seed % 2**32)


class FGSDLocalOutlierFactor(FGSD):
    """Anomalous graphs lie in thinner surroundings than their 20 nearest neighbours do."""

    def _new_outlier_detector(self) -> Any:
        return LocalOutlierFactor(min(20, len(self.state_["descriptors"]) - 1), novelty=True)


class FGSDOneClassSVM(FGSD):
    """Anomalous graphs lie outside a boundary around half of the training graphs."""

    def _new_outlier_detector(self) -> Any:
        machine = OneClassSVM()
        machine.random_state = 0  # it has no use for a seed, but would draw one from the global generator
        return machine
