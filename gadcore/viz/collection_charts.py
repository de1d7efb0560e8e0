"""Charts of a collection, and of what GLADC makes of its graphs."""

import numpy as np
import plotly.graph_objects as go

from gadcore.data.collection import Collection
from gadcore.evaluation.result import GraphResult
from gadcore.viz import palette
from gadcore.viz.figure import figure, literal, step_outline, translucent

MOST_DOTS = 2_000  # of each group on the map
MOST_CELLS = 150  # along a side of a matrix


def size_histogram(collection: Collection) -> go.Figure:
    y, sizes = collection.y, collection.sizes
    title = "How large the graphs are" if y is None else "Do the anomalies stand out by size alone?"
    chart = figure(title, "nodes in a graph", "share of graphs" if y is None else "share of each group", height=280)
    bins = np.arange(sizes.min(), sizes.max() + 2 + np.ptp(sizes) // 40, 1 + np.ptp(sizes) // 40) - 0.5
    groups = {"graphs": sizes} if y is None else {"normal": sizes[y == 0], "anomalies": sizes[y == 1]}
    for (name, members), colour in zip(groups.items(), palette.KINDS, strict=False):
        chart.add_trace(step_outline(bins, np.histogram(members, bins)[0] / max(len(members), 1), name, colour))
    return chart.update_yaxes(tickformat=".0%")


def embedding_map(result: GraphResult, fold: int) -> go.Figure:
    """Each dot's `customdata` is its graph's number."""
    assert result.inside
    title = "Tested graphs far from every training graph are suspect"
    chart = figure(title, "first principal axis of the embeddings", "second axis", height=440, title_width=70)
    (train, test), (kinds, names) = result.folds[fold], result.collection.kinds
    graphs, points = np.concatenate([train, test]), result.inside.maps[fold]
    is_tested = np.arange(len(graphs)) >= len(train)
    groups = {"training": (~is_tested, {"color": translucent(palette.NORMAL, 0.35), "size": 6})}
    for kind, name in enumerate(["tested"] if kinds is None else names):
        members = is_tested if kinds is None else is_tested & (kinds[graphs] == kind)
        colour, shape = (palette.KINDS[kind], palette.SYMBOLS[kind]) if kind else (palette.WRONG, "circle-open")
        groups[name if kinds is None else f"tested, {name}"] = members, {"color": colour, "symbol": shape, "size": 9}
    for name, (members, marker) in groups.items():
        shown = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(members))[:MOST_DOTS])
        chart.add_scatter(
            x=points[shown, 0],
            y=points[shown, 1],
            customdata=graphs[shown].tolist(),
            text=list(map(literal, result.collection.names_of(graphs[shown]))),
            hovertemplate="%{text}<extra></extra>",
            name=name if len(shown) == members.sum() else f"{name} (a sample of {len(shown):,})",
            mode="markers",
            marker=marker,
        )
    return chart


def matrix(values: np.ndarray, title: str) -> go.Figure:
    """Values from 0 to 1 over pairs of nodes."""
    part = f" (first {MOST_CELLS} nodes)" if len(values) > MOST_CELLS else ""
    chart = figure(title + part, "node", "node", height=320, title_width=36)
    shades = [translucent(palette.MODEL, 0.06), translucent(palette.MODEL, 1)]
    shown = values[:MOST_CELLS, :MOST_CELLS].round(3)
    chart.add_heatmap(z=shown, zmin=0, zmax=1, colorscale=shades, colorbar={"thickness": 8, "outlinewidth": 0})
    chart.update_yaxes(autorange="reversed", scaleanchor="x", constrain="domain", showgrid=False, zeroline=False)
    return chart.update_xaxes(constrain="domain", showgrid=False, zeroline=False)
