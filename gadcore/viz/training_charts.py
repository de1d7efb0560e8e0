"""Charts of the data and of training."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from gadcore.data.graph import Graph
from gadcore.node.purification import Iteration
from gadcore.viz import palette
from gadcore.viz.figure import figure, literal, step_outline

TERM_COLOURS = (palette.MODEL, palette.YARDSTICK, palette.STILL_THERE, palette.WRONG)
TERM_NAMES = {"L1": "L1: rebuilding", "L2": "L2: contrast", "L3": "L3: encoding again"}


def degree_histogram(graph: Graph) -> go.Figure:
    labelled = graph.has_anomalies
    title = "Do the anomalies stand out by degree alone?" if labelled else "How many neighbours nodes have"
    chart = figure(title, "degree", "share of each group" if labelled else "share of nodes", height=280)
    top = max(int(np.quantile(graph.degree, 0.995)), 1)
    bins = np.arange(0, top + 2 + top // 40, 1 + top // 40) - 0.5
    groups = {"normal": graph.y == 0, "anomalies": graph.y == 1} if labelled else {"nodes": graph.degree >= 0}
    for (name, members), colour in zip(groups.items(), palette.KINDS, strict=False):
        counts = np.histogram(np.minimum(graph.degree[members], top), bins)[0]
        chart.add_trace(step_outline(bins, counts / (counts.sum() or 1), name, colour))
    if graph.degree.max() > top:
        chart.update_xaxes(title_text=f"degree (the last bar holds all up to {graph.degree.max():,})")
    return chart.update_yaxes(tickformat=".0%")


def loss_curves(losses: Sequence[dict[str, float]], trace: Sequence[Iteration] = (), narrow: bool = False) -> go.Figure:
    """One line per term. In CVGAD's, colour is the scale and a dotted line is the second view."""
    if "fold" in losses[0]:
        return _fold_losses(losses)
    title = "Loss falls, then jumps at each reset, after edges are removed" if trace else "The loss should fall"
    chart = figure(title, "epoch", "loss", height=400, title_width=40 if narrow else 70)
    names = [name for name in losses[0] if name != "total"] or ["total"]
    families = list(dict.fromkeys(name.split(",")[0] for name in names))
    for name in names:
        family = name.split(",")[0]
        first = name == next(other for other in names if other.split(",")[0] == family)
        colour = TERM_COLOURS[families.index(family) % 4]
        line = {"color": colour, "dash": "solid" if first else "dot", "width": 2}
        chart.add_scatter(x0=1, dx=1, y=[row[name] for row in losses], name=literal(name), mode="lines", line=line)
    ends = np.cumsum([len(iteration.losses) for iteration in trace]) + 0.5
    line = {"color": palette.ANOMALY, "dash": "dash", "width": 1}
    return chart.update_layout(
        showlegend=True,
        shapes=[{"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 0.95, "yref": "paper", "line": line} for x in ends],
        annotations=[
            {"x": x, "y": 1.02, "yref": "paper", "text": f"−{len(iteration.removed_ids):,} edges", "showarrow": False}
            for x, iteration in zip(ends, trace, strict=True)
            if len(trace) <= 6 and not narrow
        ],
    )


def _fold_losses(losses: Sequence[dict[str, float]]) -> go.Figure:
    chart = figure("Each fold's losses should fall", "epoch", "loss (log scale)", 400, 70)
    folds = np.array([row["fold"] for row in losses])
    starts = np.flatnonzero(np.diff(folds, prepend=0))
    epochs = np.insert(np.arange(1.0, len(folds) + 1), starts[1:], np.nan)  # a gap parts the folds' lines
    names = [name for name in losses[0] if name not in ("total", "fold")]
    for name, colour, dash in zip(names, TERM_COLOURS, ("solid", "dot", "dash"), strict=False):
        values = np.insert([row[name] for row in losses], starts[1:], np.nan)
        line = {"color": colour, "dash": dash, "width": 2}
        chart.add_scatter(x=epochs, y=values, name=TERM_NAMES.get(name, name), mode="lines", line=line)
    label = {"y": 1.03, "yref": "paper", "xanchor": "left", "showarrow": False}
    labels = [label | {"x": start + 1, "text": f"fold {folds[start]:g}"} for start in starts]
    return chart.update_layout(annotations=labels).update_yaxes(type="log", dtick="D2")
