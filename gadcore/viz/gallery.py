"""Small drawings of a collection's graphs, as HTML for the app and for the report."""

from collections.abc import Sequence
from html import escape

import numpy as np

from gadcore.data.collection import Collection
from gadcore.viz import palette
from gadcore.viz.molecules import molecule_svg
from gadcore.viz.scene import make_scene, surroundings

MOST_NODES = 150  # in a thumbnail
WIDTH, HEIGHT, MARGIN = 120, 80, 6


def gallery(collection: Collection, graphs: np.ndarray, captions: Sequence[str] | None = None) -> str:
    """A button for each graph, with its drawing, its caption and its truth, and a legend of the node labels."""
    kinds, kind_names = collection.kinds
    cards = []
    for graph, caption in zip(graphs.tolist(), captions or collection.names_of(graphs), strict=True):
        kind = 0 if kinds is None else kinds[graph]
        badge = f'<b style="border-color:{palette.KINDS[kind]}">{kind_names[kind]}</b>' if kind else ""
        title = escape(collection.names_of(np.array([graph]))[0])
        cards.append(
            f'<button type="button" value="{graph}" title="{title}">'
            f"{thumbnail(collection, graph)}{badge}<span>{escape(caption)}</span></button>"
        )
    return f'<div class="gallery">{"".join(cards)}</div>{_legend(collection, graphs)}'


def thumbnail(collection: Collection, index: int) -> str:
    if drawn := molecule_svg(collection, index, WIDTH, HEIGHT):
        return drawn
    graph = collection.graph(index)
    is_large = graph.num_nodes > MOST_NODES
    scene = make_scene(
        graph, surroundings(graph, graph.degree.argmax(0, keepdims=True), 99, MOST_NODES) if is_large else None
    )
    low, span = scene.positions.min(axis=0), np.ptp(scene.positions, axis=0)
    room = np.array([WIDTH, HEIGHT]) - 2 * MARGIN
    scale = min(*room / np.maximum(span, 1e-9), 16)
    points = ((scene.positions - low - span / 2) * scale + room / 2 + MARGIN).round(1)
    ends = points[np.searchsorted(scene.nodes, graph.edges[:, scene.edge_ids]).T]
    path = "".join(f"M{a[0]} {a[1]}L{b[0]} {b[1]}" for a, b in ends.tolist())
    classes = np.zeros(len(points), int) if graph.node_class is None else graph.node_class[scene.nodes]
    radius = round(float(np.clip(0.3 * scale, 1.5, 3.5)), 1)
    dots = "".join(
        f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{palette.label_colour(place)}"/>'
        for (x, y), place in zip(points.tolist(), classes.tolist(), strict=True)
    )
    note = f'<text x="2" y="{HEIGHT - 2}">{MOST_NODES} of {graph.num_nodes:,} nodes</text>' * is_large
    opacity = 0.9 if len(ends) < 2 * len(points) else 0.35
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">'
        f'<path d="{path}" stroke="{palette.NORMAL}" stroke-opacity="{opacity}"/>{dots}{note}</svg>'
    )


def _legend(collection: Collection, graphs: np.ndarray) -> str:
    if collection.node_label is None or collection.smiles:
        return ""
    shown = set(collection.node_label[collection.nodes_of(graphs)].tolist())
    names = {
        palette.label_colour(place): collection.label_name(label) if place < len(palette.LABELS) - 1 else "rarer"
        for place, label in enumerate(collection.label_order)
        if label in shown
    }
    keys = "".join(f'<span><i style="background:{colour}"></i>{escape(name)}</span>' for colour, name in names.items())
    return f'<div class="gallery-legend">Node labels: {keys}</div>'
