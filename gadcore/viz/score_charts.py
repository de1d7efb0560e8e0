"""Charts of scores against labels, for nodes and for graphs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from gadcore.evaluation.metrics import Confusion, average_precision, curve, roc_auc
from gadcore.viz import palette
from gadcore.viz.figure import figure, literal, step_outline, thinned

DASHES = ("solid", "solid", "dot")


class Scored(NamedTuple):
    name: str
    y: np.ndarray
    scores: np.ndarray
    colour: str = palette.MODEL
    dash: str = "solid"


def distributions(
    scores: np.ndarray, kinds: np.ndarray | None, names: Sequence[str], threshold: float | None, item: str = "nodes"
) -> go.Figure:
    title = "The long tail on the right is suspect" if kinds is None else "Anomalies should lie to the right"
    chart = figure(title, "anomaly score", f"share of {'the' if kinds is None else 'each group of'} {item}")
    # A few extreme scores would squeeze all the others into one bar.
    low, high = scores.min(), scores.max()
    if high - low > 4 * (np.quantile(scores, 0.97) - low) > 0:
        high = max(np.quantile(scores, 0.97), threshold or low)
        high += 0.5 * (high - low)
        chart.update_xaxes(title_text="anomaly score (the last bar holds all higher ones)")
    bins = np.histogram_bin_edges([low, high], 40 if len(scores) > 1000 else 24)
    for kind, name in enumerate(["all"] if kinds is None else names):
        group = scores if kinds is None else scores[kinds == kind]
        if len(group):
            shares = np.histogram(np.minimum(group, high), bins)[0] / len(group)
            chart.add_trace(step_outline(bins, shares, f"{name} ({len(group):,})", palette.KINDS[kind], DASHES[kind]))
    if threshold is not None:
        chart.add_vline(threshold, line={"color": palette.MODEL, "dash": "dash"}, annotation_text=" flagged →")
    return chart.update_yaxes(tickformat=".0%")


def roc(curves: Sequence[Scored], marker: Confusion | None = None) -> go.Figure:
    chart = empty_roc()
    for scored in curves:
        points = curve(scored.y, scored.scores)
        x, y = np.append(0, points.false_alarm_rate), np.append(0, points.recall)
        chart.add_trace(_line(scored, x, y, x + y, roc_auc(scored.y, scored.scores)))
    if marker:
        chart.add_trace(_marker(marker.false_alarm_rate, marker.recall))
    return chart


def empty_roc() -> go.Figure:
    chart = figure("ROC: better bends to the top left", "share of normal ones flagged", "share of anomalies flagged")
    return _unit_square(chart.add_trace(_chance([0, 1], 0.5).update(legendrank=1001)))


def precision_recall(curves: Sequence[Scored], marker: Confusion | None = None) -> go.Figure:
    chart = figure(
        "Precision and recall: better stays high", "share of anomalies flagged", "share of flags that are right"
    )
    for scored in curves:
        points = curve(scored.y, scored.scores)
        along = points.recall + points.false_alarm_rate
        chart.add_trace(
            _line(scored, points.recall, points.precision, along, average_precision(scored.y, scored.scores))
        )
    rate = float(curves[0].y[curves[0].y >= 0].mean())
    chart.add_trace(_chance([rate, rate], rate))
    if marker:
        chart.add_trace(_marker(marker.recall, marker.precision))
    return _unit_square(chart)


def _line(scored: Scored, x: np.ndarray, y: np.ndarray, along: np.ndarray, area: float | None) -> go.Scatter:
    """Points are kept at even steps `along` the curve, so that its steep start survives the thinning."""
    steps = thinned(10_000) / 9_999 * along[-1]
    kept = np.unique(np.minimum(np.searchsorted(along, steps), len(x) - 1))
    line = {"color": scored.colour, "dash": scored.dash, "width": 2.5}
    return go.Scatter(x=x[kept], y=y[kept], name=f"{literal(scored.name)} {area:.3f}", mode="lines", line=line)


def _chance(heights: list[float], area: float) -> go.Scatter:
    line = {"color": palette.GUIDE, "dash": "dot", "width": 1.5}
    return go.Scatter(x=[0, 1], y=heights, name=f"chance {area:.3f}", mode="lines", line=line)


def _marker(x: float, y: float) -> go.Scatter:
    marker = {"color": palette.MODEL, "size": 13, "line": {"color": "white", "width": 2}}
    return go.Scatter(x=[x], y=[y], name="threshold", mode="markers", marker=marker)


def _unit_square(chart: go.Figure) -> go.Figure:
    return chart.update_xaxes(range=[-0.02, 1.02], tickformat=".0%").update_yaxes(range=[-0.02, 1.04], tickformat=".0%")
