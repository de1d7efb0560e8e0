"""Charts of which edges were removed, and whether they were the right ones."""

import numpy as np
import plotly.graph_objects as go

from gadcore.node.purification import Iteration
from gadcore.viz import palette
from gadcore.viz.figure import figure

NARROW = 40  # characters in a title beside the graph view
STYLES = {
    "raw similarity": (palette.YARDSTICK, "dash", "square"),
    "GCN similarity": (palette.STILL_THERE, "dashdot", "diamond"),
    "ensemble": (palette.WRONG, "longdash", "triangle-up"),
    "chance": (palette.GUIDE, "dot", "line-ew"),
}


def precision_by_iteration(precision: dict[str, list[float]], height: int = 290) -> go.Figure:
    chart = figure("Higher is better: removed edges that really interfere", "iteration", "precision", height, NARROW)
    for name, values in precision.items():
        colour, dash, symbol = STYLES.get(name, (palette.MODEL, "solid", "circle"))
        chart.add_scatter(
            x=list(range(1, len(values) + 1)),
            y=values,
            name=name,
            mode="lines+markers",
            line={"color": colour, "dash": dash, "width": 2 if name in STYLES else 3},
            marker={"symbol": symbol, "size": 8},
        )
    return _by_iteration(chart, max(map(len, precision.values()))).update_yaxes(range=[0, 1.05], tickformat=".0%")


def found_by_iteration(found: np.ndarray) -> go.Figure:
    chart = figure("Interfering edges found so far", "iteration", "share found", 170, NARROW)
    steps = np.arange(1, len(found) + 1)
    chart.add_bar(x=steps, y=found, marker_color=palette.ANOMALY, texttemplate="%{y:.0%}", textposition="outside")
    return _by_iteration(chart, len(found)).update_yaxes(range=[0, 1.3 * max(found.max(), 0.01)], tickformat=".0%")


def edge_scores(iteration: Iteration, interfering: np.ndarray | None) -> go.Figure:
    chart = figure("Edges to the right of the cut are removed", "edge score (eq. 12)", "edges (log scale)", 400, NARROW)
    present = ~np.isnan(iteration.edge_scores)
    bins = np.histogram_bin_edges(iteration.edge_scores[present], 30)
    groups = {"edges": present}
    if interfering is not None:
        groups = {"sound": present & ~interfering, "interfering": present & interfering}
    for (name, members), colour, pattern in zip(groups.items(), palette.KINDS, ("", "/"), strict=False):
        counts = np.histogram(iteration.edge_scores[members], bins)[0]
        marker = {"color": colour, "opacity": 0.75, "pattern": {"shape": pattern, "fillmode": "overlay"}}
        chart.add_bar(x=(bins[1:] + bins[:-1]) / 2, y=counts, name=name, marker=marker)
    if len(iteration.removed_ids):
        chart.add_vline(iteration.cut, line={"color": palette.MODEL, "dash": "dash"}, annotation_text=" cut")
    return chart.update_layout(barmode="overlay", bargap=0.05).update_yaxes(type="log", dtick=1)


def interference_by_similarity(binned: np.ndarray, name: str) -> go.Figure:
    """Figures 1b and 1c of the paper."""
    chart = figure(f"Does low {name} single them out?", name, "share interfering", 245, NARROW)
    centres, shares, counts = binned
    chart.add_bar(
        x=centres,
        y=shares,
        customdata=counts,
        marker_color=STYLES[name][0],
        hovertemplate="%{y:.0%} of %{customdata:,} edges<extra></extra>",
    )
    return chart.update_yaxes(range=[0, 1], tickformat=".0%")


def _by_iteration(chart: go.Figure, count: int) -> go.Figure:
    return chart.update_xaxes(dtick=1 + count // 12, range=[0.5, count + 0.5])
