"""Which graphs train a model and which it scores. No graph is ever scored by a model that was trained on it."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from gadcore.data.collection import Collection
from gadcore.errors import GadcoreError
from gadcore.evaluation.metrics import why_no_auc
from gadcore.settings import Settings

FOLDS = 5
Split = Literal["auto", "5-fold", "given", "cross-fit"]
SPLIT_NAMES = {
    "5-fold": "5 folds, each trained on the other folds' normal graphs",
    "given": "the given split, trained on its normal training graphs",
    "cross-fit": "cross-fitting: 5 folds, each trained on all the other graphs",
}


class Fold(NamedTuple):
    train: np.ndarray
    test: np.ndarray


class Protocol(Settings):
    split: Split = Field(
        "auto",
        title="Split",
        description="auto: the source's given split, else 5-fold. 5-fold trains on normal graphs alone. "
        "cross-fit uses no labels, and is what any split becomes without them.",
    )
    train_share: float = Field(1.0, gt=0, le=1, title="Training share", description="Of the normal training graphs.")
    train_anomalies: float = Field(
        0.0, ge=0, le=1, title="Anomalies kept in training", description="As a share of the training folds' anomalies."
    )
    test_anomalies: float = Field(
        1.0, gt=0, le=1, title="Anomalies kept in testing", description="As a share of each test fold's anomalies."
    )

    def split_for(self, collection: Collection) -> str:
        if self.split == "given" and collection.is_test is None:
            raise GadcoreError("This collection has no given split. Use 5-fold or cross-fit.")
        if self.split == "cross-fit" or why_no_auc(collection.y):
            return "cross-fit"
        return "given" if self.split != "5-fold" and collection.is_test is not None else "5-fold"

    def folds(self, collection: Collection, seed: int) -> list[Fold]:
        split, rng = self.split_for(collection), np.random.default_rng(seed)
        y = np.zeros(len(collection), int) if split == "cross-fit" or collection.y is None else collection.y
        if split == "given":
            tested = [np.asarray(collection.is_test)]
        else:
            fold_of = np.empty(len(y), int)
            fold_of[np.lexsort([rng.random(len(y)), y])] = np.arange(len(y)) % FOLDS  # dealt out class by class
            tested = [fold_of == fold for fold in np.unique(fold_of)]

        def some(members: np.ndarray, share: float, at_least: int) -> np.ndarray:
            return rng.permutation(np.flatnonzero(members))[: max(round(share * members.sum()), at_least)]

        folds = [
            Fold(
                np.union1d(
                    some(~test & (y == 0), self.train_share, 2), some(~test & (y == 1), self.train_anomalies, 0)
                ),
                np.union1d(np.flatnonzero(test & (y != 1)), some(test & (y == 1), self.test_anomalies, 1)),
            )
            for test in tested
        ]
        if min(len(fold.train) for fold in folds) < 2:
            raise GadcoreError(
                f"Training needs at least 3 normal graphs, 2 for each model, but there are {(y == 0).sum()}."
            )
        return folds


def scale_of(training_scores: np.ndarray) -> tuple[float, float]:
    """Their median, and their typical deviation from it."""
    centre = float(np.median(training_scores))
    return centre, float(np.abs(training_scores - centre).mean()) or 1.0


def calibrate(scores: np.ndarray, training_scores: np.ndarray) -> np.ndarray:
    """Put a model's scores on a scale that other folds' models share."""
    centre, spread = scale_of(training_scores)
    return (scores - centre) / spread
