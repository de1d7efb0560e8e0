"""Charts of one node or graph: why it has its score."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from gadcore.node.differences import Difference
from gadcore.viz import palette
from gadcore.viz.figure import figure, literal, step_outline

HEIGHT = 300


def _rows(chart: go.Figure, names: Sequence[str]) -> go.Figure:
    """Named rows, from the top down. They are placed by number, since names may repeat."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [literal(name[:36]) for name in names]}
    return chart.update_yaxes(**ticks, range=[len(names) - 0.4, -0.6], showgrid=False, zeroline=False)


def feature_gaps(differences: Sequence[Difference]) -> go.Figure:
    chart = figure("Where it differs most from its neighbours", "← they have more · it has more →", "", HEIGHT)
    chart.add_bar(
        x=[one.gap for one in differences],
        orientation="h",
        marker_color=[palette.MODEL if one.gap > 0 else palette.NORMAL for one in differences],
        customdata=[[one.own, one.neighbours] for one in differences],
        hovertemplate="its own %{customdata[0]:.3g}; its neighbours' mean %{customdata[1]:.3g}<extra></extra>",
    )
    return _rows(chart, [one.feature for one in differences])


def matches(positive: np.ndarray, negative: np.ndarray) -> go.Figure:
    chart = figure("A normal node has s⁺ well to the right of s⁻", "match", "share of the rounds", HEIGHT)
    bins = np.linspace(0, 1, 21)
    for name, values, colour, dash in (
        ("s⁺: its own surroundings", positive, palette.MODEL, "solid"),
        ("s⁻: strangers'", negative, palette.NORMAL, "dot"),
    ):
        chart.add_trace(step_outline(bins, np.histogram(values, bins)[0] / len(values), name, colour, dash))
    return chart.update_yaxes(tickformat=".0%")


def before_and_after(names: Sequence[str], before: np.ndarray, after: np.ndarray) -> go.Figure:
    chart = figure("Further right is more anomalous", "contrast score (eq. 14)", "", 130 + 34 * len(names))
    for row, ends in enumerate(zip(before, after, strict=True)):
        chart.add_scatter(x=ends, y=[row, row], mode="lines", line_color=palette.GUIDE, showlegend=False)
    for name, values, colour, symbol in (
        ("before", before, palette.NORMAL, "circle-open"),
        ("after", after, palette.MODEL, "circle"),
    ):
        chart.add_scatter(x=values, name=name, mode="markers", marker={"color": colour, "symbol": symbol, "size": 13})
    middle, reach = np.mean([before, after]), max(0.3, np.ptp([before, after]))
    return _rows(chart, names).update_xaxes(range=[middle - reach, middle + reach], zeroline=False)


def strips(scores: np.ndarray, kinds: np.ndarray, names: Sequence[str], chosen: int) -> go.Figure:
    """A dot for each of a few items, in a row for its kind."""
    chart = figure("Anomalies should lie to the right", "anomaly score", "")
    heights = kinds + np.random.default_rng(0).uniform(-0.25, 0.25, len(kinds))
    marker = {"color": np.array(palette.KINDS)[kinds], "symbol": np.array(palette.SYMBOLS)[kinds], "size": 11}
    chart.add_scatter(x=scores, y=heights, mode="markers", marker=marker, hoverinfo="x")
    chart.add_annotation(x=scores[chosen], y=heights[chosen], text="this one", arrowcolor=palette.MODEL, standoff=7)
    return _rows(chart, names)


def bars(title: str, x: str, y: str, places: Sequence[str], series: Mapping[str, Sequence[float]]) -> go.Figure:
    """A few numbers side by side, each written on its bar."""
    chart = figure(title, x, y, 400, 60)
    for (name, values), colour, pattern in zip(series.items(), palette.SERIES, ("", "/", ".", "x"), strict=False):
        marker = {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay"}}
        text = {"texttemplate": "%{y:.2f}", "textposition": "outside", "cliponaxis": False}
        chart.add_bar(x=list(places), y=values, name=name, marker=marker, **text)
    return chart.update_xaxes(type="category")
