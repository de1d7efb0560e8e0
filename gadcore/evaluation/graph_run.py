"""A run on a collection: one model per fold, and their scores in one ranking."""

import time
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

import numpy as np

from gadcore.data.collection import Collection
from gadcore.evaluation.protocols import Fold, calibrate, scale_of
from gadcore.evaluation.result import GraphResult, Inside
from gadcore.evaluation.spec import RunSpec
from gadcore.progress import OnProgress, Progress


def run_collection(
    spec: RunSpec, collection: Collection, progress: OnProgress | None, cancel: Event | None
) -> GraphResult:
    folds = spec.protocol.folds(collection, spec.seed)
    scores, models, seconds = np.full(len(collection), np.nan), [], 0.0
    inside = Inside.empty(collection) if hasattr(spec.build_detector(), "inspect") else None
    yardsticks: dict[str, np.ndarray] = {}
    for number, fold in enumerate(folds):
        started = time.perf_counter()
        report = partial(_report_fold, progress, number, len(folds)) if progress else None
        training, testing = collection.subset(fold.train), collection.subset(fold.test)
        models.append(model := spec.build_detector().fit(training, progress=report, cancel=cancel))
        scores[fold.test] = calibrate(model.decision_function(testing), model.decision_score_)
        seconds += time.perf_counter() - started
        if inside:
            untrained = spec.replace(settings=spec.settings | {"epochs": 0}).build_detector().fit(training)
            for name, values in _look_inside(inside, collection, fold, model, untrained).items():
                yardsticks.setdefault(name, np.full(len(collection), np.nan))[fold.test] = values
    yardsticks["graph-size"] = np.where(np.isnan(scores), np.nan, collection.sizes)
    return GraphResult(
        spec=spec,
        collection=collection,
        settings=models[0].settings.model_dump(),
        folds=folds,
        scores=scores,
        yardsticks=yardsticks,
        losses=[row | {"fold": number + 1} for number, model in enumerate(models) for row in model.loss_rows_],
        states=[model.state_ for model in models],
        scales=[scale_of(model.decision_score_) for model in models],
        inside=inside,
        seconds=seconds,
    )


def _report_fold(progress: OnProgress, number: int, count: int, report: Progress) -> None:
    losses = report.losses and report.losses | {"fold": number + 1}
    fraction = (number + report.fraction) / count
    progress(replace(report, stage=f"Fold {number + 1} of {count}", fraction=fraction, losses=losses))


def _look_inside(
    inside: Inside, collection: Collection, fold: Fold, model: Any, untrained: Any
) -> dict[str, np.ndarray]:
    """Keep what GLADC says of one fold's graphs, and return its two scores and the untrained network's."""
    testing = collection.subset(fold.test)
    seen, known = model.inspect(testing), model.training_inspection_
    inside.node_term[fold.test], inside.graph_term[fold.test] = seen.node_term, seen.graph_term
    inside.node_errors[collection.nodes_of(fold.test)] = seen.node_errors
    inside.nearest[fold.test, : seen.nearest.shape[1]] = fold.train[seen.nearest]
    inside.maps.append(_principal_plane(np.vstack([known.embeddings, seen.embeddings])))
    return {
        "gladc": calibrate(seen.score, known.score),
        "gladc-knn": calibrate(seen.distance, known.distance),
        "untrained": calibrate(untrained.inspect(testing).score, untrained.training_inspection_.score),
    }


def _principal_plane(embeddings: np.ndarray) -> np.ndarray:
    centred = np.pad(embeddings - embeddings.mean(axis=0), ((0, 0), (0, 1)))  # a width of 1 still needs two axes
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
