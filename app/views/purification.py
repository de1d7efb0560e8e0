"""Watch CVGAD remove edges, iteration by iteration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from gadcore.data.graph import Graph
from gadcore.evaluation.removal import QUICK_RIVALS, SIMILARITIES, interference_by_bin, removal_precision, share_found
from gadcore.evaluation.tables import removed_edge_table
from gadcore.node.purification import Iteration, best_removals
from gadcore.viz import purification_charts as charts
from gadcore.viz.network import view_data
from gadcore.viz.scene import COMFORTABLE_NODES, MOST_NODES, around_removals, removal_nodes, surroundings

from .. import caches
from ..presenter import WHOLE_WINDOW, is_presenting
from ..state import desk_for
from ..widgets.chart import chart
from ..widgets.graph_view import focus_edge, graph_view
from ..widgets.job_status import job_status, offer_cvgad, page_heading, warn_if_stale
from ..widgets.text import notice, small_text

WHOLE, REMOVED, ONE_NODE = "Whole graph", "Around removals", "One node"
MOST_ROWS = 5_000


def show() -> None:
    desk = desk_for("node")
    job, result = desk.running, desk.result
    spec = job.spec if job else result.spec if result else desk.spec
    if is_presenting() and not job and result and result.trace:
        scene = caches.scene_of(
            result.graph, removal_nodes(result.graph, best_removals(result.trace)), best_removals(result.trace)
        )
        graph_view(view_data(scene, result.trace), "presented", height=WHOLE_WINDOW, explains=True)
        return
    page_heading("Purification", spec, None if job else result)
    top, (picture, beside) = st.container(), st.columns([67, 33])
    if job and spec.detector == "cvgad":
        graph, trace = caches.load(spec.data), list(job.trace)
        iterations = spec.settings.get("iterations", 5)
    elif not job and result and result.trace:
        graph, trace, iterations = result.graph, result.trace, 0
    else:
        with top:
            offer_cvgad(desk, trained_another=bool(job or result))
        st.session_state.autoplay = True
        return
    with beside:
        with st.container():
            job_status(desk)
            if not job:
                warn_if_stale(desk, spec)
        nodes, centre = _pick_scope(graph, trace)
    with picture:
        scene = caches.scene_of(graph, nodes, best_removals(trace))
        autoplay = st.session_state.get("autoplay", False)
        options: dict[str, Any] = {"height": 630, "autoplay": autoplay, "centre": centre, "explains": True}
        graph_view(view_data(scene, trace, iterations), "purification", **options)
    if trace:
        with beside:
            _show_tabs(graph, trace)
    st.session_state.autoplay = autoplay and bool(job)


def _pick_scope(graph: Graph, trace: Sequence[Iteration]) -> tuple[np.ndarray | None, int | None]:
    """The nodes to draw, or None for all, and the node to select."""
    scopes = [WHOLE] * (graph.num_nodes <= MOST_NODES) + [REMOVED, ONE_NODE]
    default = WHOLE if graph.num_nodes <= COMFORTABLE_NODES else REMOVED
    scope = st.segmented_control(
        "Scope", scopes, default=default, required=True, key=f"scope-{graph.fingerprint}", label_visibility="collapsed"
    )
    if scope == WHOLE:
        return None, None
    if scope == REMOVED:
        return around_removals(graph, best_removals(trace)), None
    ends = trace[0].removed_edges[0] if trace else graph.degree.argmax(0, keepdims=True)
    with st.container(horizontal=True):
        name = st.text_input("Node", graph.names_of(ends[:1])[0], key=f"centre-{graph.fingerprint}")
        hops = st.number_input("Hops", 1, 4, 2)
    centre = graph.find_node(name)
    if centre is None:
        notice(f"No node is named '{name}'.", "warning")
        centre = int(ends[0])
    return surroundings(graph, np.array([centre]), hops), centre


def _show_tabs(graph: Graph, trace: Sequence[Iteration]) -> None:
    panels = {"Precision": _precision, "The cut": _cut, "Edges": _edges, "Similarity": _similarity}
    if graph.interfering is None:
        panels = {"Edges": _edges, "The cut": _cut}
    tabs = st.tabs(list(panels), key=f"purification-tabs-{len(panels)}", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel(graph, trace)


def _rivals(graph: Graph) -> dict[str, np.ndarray]:
    if graph.num_edges <= QUICK_RIVALS or st.toggle("Compare with other rankings", help="It can take minutes."):
        return caches.rival_rankings(graph)
    return {}


def _precision(graph: Graph, trace: Sequence[Iteration]) -> None:
    assert graph.interfering is not None
    precision = removal_precision(graph.interfering, trace, _rivals(graph))
    chart(charts.precision_by_iteration(precision), "precision")
    chart(charts.found_by_iteration(share_found(graph.interfering, trace)), "found")
    if graph.anomaly_kind is None:
        small_text("Here an edge interferes if it touches a labelled anomaly.")
    else:
        small_text("An edge interferes if it was injected or touches a node whose features were replaced.")


def _cut(graph: Graph, trace: Sequence[Iteration]) -> None:
    number = st.segmented_control("Iteration", range(1, len(trace) + 1), default=1, required=True, key="cut")
    chart(charts.edge_scores(trace[number - 1], graph.interfering), "edge-scores")


def _edges(graph: Graph, trace: Sequence[Iteration]) -> None:
    table = removed_edge_table(graph, trace).groupby("iteration").head(MOST_ROWS // len(trace))
    picked = st.dataframe(
        table,
        height=460,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
        key=f"removed-{graph.fingerprint}",
        column_config={
            "iteration": st.column_config.NumberColumn("step", width=40),
            "score": st.column_config.NumberColumn(format="%.2f", width=50),
            "interferes": st.column_config.CheckboxColumn("right", width=45),
        },
    )
    small_text("Click a row to see that edge in the drawing.")
    rows = [row for row, _ in picked.selection.cells if row < len(table)]
    focus_edge(graph.edges[:, table.index[rows[0]]].tolist() if rows else None)


def _similarity(graph: Graph, trace: Sequence[Iteration]) -> None:
    assert graph.interfering is not None
    rivals = _rivals(graph)
    for name, similarity in ((name, rivals[name]) for name in SIMILARITIES if name in rivals):
        chart(charts.interference_by_similarity(interference_by_bin(similarity, graph.interfering), name), name)
