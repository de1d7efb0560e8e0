"""The data and the script of the graph view: a pyvis network, and what `assets/graph_view.js` draws on it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from pyvis.network import Network

from gadcore.assets import asset_text
from gadcore.data.collection import Collection
from gadcore.data.graph import Graph
from gadcore.node.purification import Iteration
from gadcore.viz import palette
from gadcore.viz.molecules import molecule_positions
from gadcore.viz.scene import Scene, make_scene, overview_nodes

UNIT = 20  # vis-network's units in one unit of a layout
OPTIONS = {
    "physics": False,
    "layout": {"improvedLayout": False},
    "interaction": {"dragNodes": False, "selectable": False, "zoomSpeed": 0.6},
}
COLOURS = {
    "normal": palette.NORMAL,
    "score": palette.MODEL,
    "right": palette.ANOMALY,
    "wrong": palette.WRONG,
    "remaining": palette.STILL_THERE,
}
TRUTH_LOOK = {"colours": palette.KINDS, "shapes": palette.SHAPES}


@cache
def view_script() -> str:
    """JavaScript that defines `GraphView`, with the copy of vis-network that pyvis ships. It fetches nothing."""
    library = files("pyvis").joinpath("templates/lib/vis-9.1.2/vis-network.min.js").read_text()
    library = library.split("//# sourceMappingURL")[0]
    wrapped = f"const vis = {{}};\n(function (exports, module) {{\n{library}\n}})(vis, {{}});"
    return "\n".join([wrapped, *map(asset_text, ("graph_painter.js", "graph_view.js", "linked_views.js"))])


def pyvis_network(scene: Scene) -> Network:
    """A node's id is its place in the scene."""
    graph, network = scene.graph, Network()
    network.set_options(json.dumps(OPTIONS))
    # Assigned, not added: each `add_node` and `add_edge` scans all the earlier ones.
    network.nodes = [
        {"id": place, "label": name, "x": x, "y": y}
        for place, (name, (x, y)) in enumerate(
            zip(graph.names_of(scene.nodes), (scene.positions * UNIT).round(1).tolist(), strict=True)
        )
    ]
    network.node_ids = list(range(len(scene.nodes)))
    network.node_map = dict(enumerate(network.nodes))
    ends = np.searchsorted(scene.nodes, graph.edges[:, scene.edge_ids])
    network.edges = [{"from": source, "to": target} for source, target in ends.T.tolist()]
    return network


def view_data(scene: Scene, trace: Sequence[Iteration] | None = None, iterations: int = 0) -> dict[str, Any]:
    """All that the view shows. With a `trace` it has a timeline, with room for `iterations` steps."""
    graph = scene.graph
    nodes, edges, *_, options = pyvis_network(scene).get_network_data()
    interfering = graph.interfering
    return {
        "id": scene.id,
        "unit": UNIT,
        "nodes": nodes,
        "edges": edges,
        "options": json.loads(options),
        "colours": COLOURS,
        "note": scene.left_out,
        "nodeIds": scene.nodes.tolist(),
        "degree": graph.degree[scene.nodes].tolist(),
        "truth": _truth(graph, scene.nodes),
        "classes": _classes(graph, scene.nodes),
        "interfering": None if interfering is None else interfering[scene.edge_ids].astype(int).tolist(),
        "steps": None if trace is None else [_step(scene, iteration) for iteration in trace],
        "iterations": max(iterations, len(trace or ())),
    }


def member_view_data(collection: Collection, index: int, node_errors: np.ndarray | None = None) -> dict[str, Any]:
    """One graph of a collection. `node_errors`, over all the collection's nodes, are shown as heat."""
    graph = collection.graph(index)
    scene = make_scene(graph, overview_nodes(graph))
    if (atoms := molecule_positions(collection, index)) is not None:
        scene = replace(scene, positions=atoms[scene.nodes])
    data, nodes = view_data(scene) | {"small": True}, collection.starts[index] + scene.nodes
    if graph.node_class is not None and graph.class_names is not None:
        places, values = np.unique(graph.node_class[scene.nodes], return_inverse=True)
        names, colours = [graph.class_names[place] for place in places], list(map(palette.label_colour, places))
        data["classes"] = {"values": values.tolist(), "names": names, "colours": colours}
    if collection.planted is not None and collection.planted[nodes].any():
        values = collection.planted[nodes].astype(int).tolist()
        data["truth"] = {"values": values, "names": ["normal", "planted"], **TRUTH_LOOK}
    return data if node_errors is None else data | heat("node error", node_errors[nodes])


def heat(name: str, values: np.ndarray) -> dict[str, Any]:
    """Add this to a view's data to colour its nodes by one value each."""
    rounded = [float(f"{value:.3g}") for value in values]
    return {"heat": {"name": name, "scores": rounded, "scoreRange": [min(rounded), max(rounded)]}}


def mark(drawn: np.ndarray, name: str, pairs: Any, colour: str, dash: bool = False) -> dict[str, Any]:
    """For a view's `marks`: lines between (k, 2) of the `drawn` nodes, which need not be edges."""
    return {"name": name, "pairs": np.searchsorted(drawn, pairs).tolist(), "colour": colour, "dash": dash}


def side_by_side_data(scene: Scene, traces: dict[str, Sequence[Iteration]]) -> dict[str, Any]:
    """Two titled runs on one timeline. A run with fewer iterations stays as it ended."""
    length, interfering, sides = max(map(len, traces.values())), scene.graph.interfering, []
    gone = {
        title: [np.concatenate([own.removed_ids for own in trace[: step + 1]]) for step in range(length)]
        for title, trace in traces.items()
    }
    for (title, trace), theirs in zip(traces.items(), reversed(gone.values()), strict=True):
        steps = [_step(scene, iteration) for iteration in trace]
        differences = [
            {
                "removed": len(own),
                "only": len(only := np.setdiff1d(own, other)),
                "right": None if interfering is None else int(interfering[only].sum()),
                "edges": np.flatnonzero(np.isin(scene.edge_ids, only)).tolist(),
            }
            for own, other in zip(gone[title], theirs, strict=True)
        ]
        rest: list[dict[str, Any]] = [dict(steps[-1], edges=[])] * (length - len(steps))
        sides.append({"title": title, "steps": steps + rest, "differences": differences})
    return view_data(scene) | {"iterations": length, "sides": sides}


def _truth(graph: Graph, nodes: np.ndarray) -> dict[str, Any] | None:
    values, names = graph.kinds
    if values is None:
        return None
    return {"values": values[nodes].tolist(), "names": names, **TRUTH_LOOK}


def _classes(graph: Graph, nodes: np.ndarray) -> dict[str, Any] | None:
    if graph.node_class is None or graph.class_names is None:
        return None
    most = len(palette.CATEGORIES) - 1
    values, names = graph.node_class[nodes], list(graph.class_names)[:most]
    rest = (values < 0) | (values >= len(names))
    return {
        "values": np.where(rest, len(names), values).tolist(),
        "names": names + ["other"] * bool(rest.any()),
        "colours": [*palette.CATEGORIES[: len(names)], palette.NORMAL],
    }


def _step(scene: Scene, iteration: Iteration) -> dict[str, Any]:
    removed, interfering = iteration.removed_ids, scene.graph.interfering
    shown = np.isin(removed, scene.edge_ids)
    return {
        "edges": np.searchsorted(scene.edge_ids, removed[shown]).tolist(),
        "edgeScores": iteration.edge_scores[removed[shown]].round(3).tolist(),
        "edgeRanks": (np.flatnonzero(shown) + 1).tolist(),
        "removed": len(removed),
        "right": None if interfering is None else int(interfering[removed].sum()),
        "cut": round(iteration.cut, 3) if len(removed) else None,
        "scores": iteration.node_scores[scene.nodes].round(3).tolist(),
        "scoreRange": np.quantile(iteration.node_scores, [0.3, 0.98]).round(3).tolist(),
    }
