"""How well scores agree with labels. Each measure is None where the labels cannot give it.

A label of −1 is unknown, and takes no part.
"""

from typing import NamedTuple

import numpy as np


class Curve(NamedTuple):
    """The counts of flagged anomalies and flagged normal items at each distinct threshold, from the highest down."""

    hits: np.ndarray
    false_alarms: np.ndarray

    @property
    def recall(self) -> np.ndarray:
        return self.hits / self.hits[-1]

    @property
    def false_alarm_rate(self) -> np.ndarray:
        return self.false_alarms / self.false_alarms[-1]

    @property
    def precision(self) -> np.ndarray:
        return self.hits / (self.hits + self.false_alarms)


class Confusion(NamedTuple):
    hits: int
    false_alarms: int
    missed: int
    passed: int

    @property
    def precision(self) -> float:
        return self.hits / max(self.hits + self.false_alarms, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.hits + self.missed, 1)

    @property
    def false_alarm_rate(self) -> float:
        return self.false_alarms / max(self.false_alarms + self.passed, 1)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(2 * self.hits + self.false_alarms + self.missed, 1)


def why_no_auc(y: np.ndarray | None) -> str | None:
    if y is None:
        return "There are no anomaly labels, so there is no AUC."
    y = y[y >= 0]
    if y.all() or not y.any():
        return f"Every label is {'anomalous' if y.any() else 'normal'}, and an AUC needs both kinds."
    return None


def curve(y: np.ndarray, scores: np.ndarray) -> Curve:
    y, scores = y[y >= 0], scores[y >= 0]
    order = np.argsort(-scores)
    last_of_tie = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    hits = np.cumsum(y[order])[last_of_tie]
    return Curve(hits, last_of_tie + 1 - hits)


def roc_auc(y: np.ndarray | None, scores: np.ndarray) -> float | None:
    if y is None or why_no_auc(y):
        return None
    points = curve(y, scores)
    return float(np.trapezoid(np.append(0, points.recall), np.append(0, points.false_alarm_rate)))


def average_precision(y: np.ndarray | None, scores: np.ndarray) -> float | None:
    if y is None or why_no_auc(y):
        return None
    points = curve(y, scores)
    return float(np.diff(points.recall, prepend=0) @ points.precision)


def auc_of_kind(kinds: np.ndarray, scores: np.ndarray, kind: int) -> float | None:
    """One kind of anomaly against the normal items (kind 0), with the other kinds left out."""
    compared = (kinds == 0) | (kinds == kind)
    return roc_auc(kinds[compared] == kind, scores[compared])


def confusion(y: np.ndarray, flagged: np.ndarray) -> Confusion:
    passed, false_alarms, missed, hits = np.bincount((2 * y + flagged)[y >= 0], minlength=4).tolist()
    return Confusion(hits, false_alarms, missed, passed)
