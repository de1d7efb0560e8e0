"""A run cut down to the few numbers that a comparison needs."""

import numpy as np
from pydantic import BaseModel

from gadcore.data.graph import digest
from gadcore.evaluation.metrics import average_precision, curve, roc_auc, why_no_auc
from gadcore.evaluation.removal import SIMILARITIES, interference_by_bin, removal_precision, rival_rankings
from gadcore.evaluation.result import GraphResult, NodeResult

# Closer together on the left, where a good curve is steep.
FALSE_ALARM_RATES = np.linspace(0, 1, 61) ** 2


class Measures(BaseModel, frozen=True):
    aucs: list[float]  # one per fold; none without labels
    average_precisions: list[float]
    roc: list[float]  # the recall at each of FALSE_ALARM_RATES
    scores_digest: str  # equal for equal scores


class Record(BaseModel, frozen=True):
    measures: dict[str, Measures] = {}  # of the detector and of its yardsticks, by name
    removal_precision: dict[str, list[float]] = {}
    interference: dict[str, list[list[float]]] = {}  # by similarity: its bins' centres, shares and edges
    published_auc: float | None = None
    truth: str = ""  # what counts as anomalous
    seconds: float = 0.0
    error: str = ""


def record_of(result: NodeResult | GraphResult, seconds: float) -> Record:
    removal, interference, truth = {}, {}, ""
    if isinstance(result, NodeResult):
        y, tests, yardsticks = result.graph.y, [np.arange(len(result.scores))], {"shortcut": result.shortcut}
        if result.trace and result.graph.interfering is not None:
            interfering, rivals = result.graph.interfering, rival_rankings(result.graph)
            removal = removal_precision(interfering, result.trace, rivals)
            interference = {name: interference_by_bin(rivals[name], interfering).tolist() for name in SIMILARITIES}
    else:
        y, tests, yardsticks = result.collection.y, [fold.test for fold in result.folds], result.yardsticks
        truth = result.collection.class_note
    scored = yardsticks | {result.spec.detector: result.scores}
    return Record(
        measures={name: _measures(y, scores, tests) for name, scores in scored.items()},
        removal_precision=removal,
        interference=interference,
        published_auc=result.published_auc,
        truth=truth,
        seconds=seconds,
    )


def _measures(y: np.ndarray | None, scores: np.ndarray, tests: list[np.ndarray]) -> Measures:
    usable = [] if y is None else [(y[test], scores[test]) for test in tests if not why_no_auc(y[test])]
    curves = [curve(*fold) for fold in usable]
    recalls = [np.interp(FALSE_ALARM_RATES, np.r_[0, c.false_alarm_rate], np.r_[0, c.recall]) for c in curves]
    return Measures(
        aucs=[roc_auc(*fold) for fold in usable],
        average_precisions=[average_precision(*fold) for fold in usable],
        roc=np.mean(recalls, axis=0).round(4).tolist() if recalls else [],
        scores_digest=digest(scores),
    )
