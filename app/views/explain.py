"""Why one node has its score, and what would change it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from gadcore.evaluation.metrics import why_no_auc
from gadcore.evaluation.result import NodeResult
from gadcore.node.explanation import Explanation
from gadcore.node.purification import RANKED_OTHERWISE
from gadcore.ranking import flags
from gadcore.viz import explanation_charts as charts
from gadcore.viz.network import heat, view_data
from gadcore.viz.scene import surroundings

from .. import caches
from ..state import Desk, desk_for
from ..widgets import what_if
from ..widgets.chart import chart
from ..widgets.graph_view import graph_view
from ..widgets.job_status import finished_result
from ..widgets.text import notice, sentences, small_text

MOST_AROUND, STRANGERS, SUBGRAPHS = 30, 6, 6


def show() -> None:
    desk = desk_for("node")
    if not (result := finished_result(desk, "Explain")):
        return
    picture, beside = st.columns([55, 45], gap="medium")
    with picture:
        node = _pick_node(desk, result)
        action = what_if.pick_action(result)
        _draw(desk, result, node, action)
    with beside:
        explanation = result.explain(node)
        notice(f"{explanation.name}. {explanation.verdict}")
        if action or desk.edits:
            what_if.show_effect(desk, explanation, action)
        else:
            what_if.show_earlier_rank(result, node)
            sentences(explanation.reasons)
            _show_tabs(explanation)


def _pick_node(desk: Desk, result: NodeResult) -> int:
    graph, scores = result.graph, result.scores
    node = desk.selected_among(range(graph.num_nodes), int(scores.argmax()))
    examples = {"Top": int(scores.argmax())}
    if graph.y is not None and not why_no_auc(graph.y):
        flagged = flags(scores, result.settings["contamination"])
        if len(wrong := np.flatnonzero(flagged & (graph.y == 0))):
            examples["A false alarm"] = int(wrong[scores[wrong].argmax()])
        if len(missed := np.flatnonzero(~flagged & (graph.y == 1))):
            examples["A miss"] = int(missed[scores[missed].argmin()])
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = graph.names_of(np.array([node]))[0]
        name = st.text_input(
            "Node", shown, key=f"explained-{node}", label_visibility="collapsed", icon=":material/search:"
        )
        for label, example in examples.items():
            st.button(label, on_click=desk.select, args=(example,))
    if name != shown:
        if (found := graph.find_node(name)) is None:
            notice(f"No node is named '{name}'.", "warning")
        elif found != node:
            desk.select(found)
            st.rerun()
    desk.select(node)
    return node


def _draw(desk: Desk, result: NodeResult, node: int, action: str | None) -> None:
    """With a few strangers beside the neighbourhood, to link the node with or to copy from."""
    graph = result.graph
    near = surroundings(graph, np.array([node]), 2, max(MOST_AROUND, min(graph.degree[node] + 1, 200)))
    strangers = np.random.default_rng(node).integers(graph.num_nodes, size=STRANGERS)
    edited = np.array([ends for _, *ends in desk.edits], np.int64).ravel()
    scene = caches.scene_of(graph, np.unique(np.concatenate([near, strangers, edited])))
    data = view_data(scene) | heat("score", result.scores[scene.nodes]) | {"marks": what_if.marks(scene, desk.edits)}
    data["note"] = "Part of its surroundings, and a few strangers." * bool(scene.left_out)
    if action:
        graph_view(
            data, "explain", partial(what_if.edit, desk, node, action), centre=node, height=525, picks="edges too"
        )
    else:
        graph_view(data, "explain", lambda nodes: desk.select(nodes[0]), centre=node, height=525)


def _show_tabs(explanation: Explanation) -> None:
    panels: dict[str, Callable[[Explanation], None]] = {"Features": _features} if explanation.features else {}
    if explanation.probe and explanation.graph.degree[explanation.node]:
        panels |= {"Rounds": _rounds, "Subgraphs": _subgraphs}
    panels |= {"Removed edges": _removed} if explanation.removed_edges else {}
    panels["Parts"] = _parts
    for tab, panel in zip(st.tabs(list(panels), key="explain-tabs", on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab:
                panel(explanation)


def _features(explanation: Explanation) -> None:
    chart(charts.feature_gaps(explanation.features), "feature-gaps")


def _rounds(explanation: Explanation) -> None:
    assert explanation.matches
    chart(charts.matches(explanation.matches.positive[0], explanation.matches.negative[0]), "matches")


def _subgraphs(explanation: Explanation) -> None:
    assert explanation.matches
    positive, subgraphs = explanation.matches.positive[0], explanation.matches.subgraphs[0]
    rounds = np.argsort(positive)[np.linspace(0, len(positive) - 1, SUBGRAPHS).astype(int)]
    met = [", ".join(explanation.graph.names_of(nodes[nodes >= 0])) for nodes in subgraphs[rounds, 1:]]
    small_text("Some of its walks, from the worst match to the best.")
    _table(pd.DataFrame({"the walk met": met, "s⁺": positive[rounds]}))


def _removed(explanation: Explanation) -> None:
    table = pd.DataFrame(explanation.removed_edges)
    table["neighbour"] = explanation.graph.names_of(table["neighbour"].to_numpy())
    is_sum = explanation.settings["variant"] not in RANKED_OTHERWISE
    basis = "is the sum of its ends'" if is_sum else "comes from this variant's own ranking"
    small_text(f"An edge's score {basis}. It goes if that reaches the cut.")
    _table(table.set_axis(["to", "step", "this end", "that end", "edge", "rank", "cut"], axis=1))


def _parts(explanation: Explanation) -> None:
    own = {"score": explanation.score} | explanation.parts
    usual = [float(np.median(values)) for values in (explanation.all_scores, *explanation.all_parts.values())]
    _table(pd.DataFrame({"part": list(own), "this node": list(own.values()), "the median node": usual}))


def _table(table: pd.DataFrame) -> None:
    formats = {name: st.column_config.NumberColumn(format="%.2f") for name in table.select_dtypes("floating")}
    st.dataframe(table, hide_index=True, column_config=formats, height=min(250, 35 * len(table) + 38))
