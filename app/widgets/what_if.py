"""Editing the graph by clicks, and seeing the scores move."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from gadcore.data.editing import Edit
from gadcore.evaluation.result import NodeResult
from gadcore.node.explanation import Explanation
from gadcore.viz import palette
from gadcore.viz.explanation_charts import before_and_after
from gadcore.viz.network import mark
from gadcore.viz.scene import Scene

from ..state import Desk
from .chart import chart
from .text import sentences, small_text

ACTIONS = {"explain": "A click explains", "link": "What if: link or cut", "copy": "What if: copy features"}
HINTS = {
    "link": "Click another node to link it with this one, or to cut them apart. Click any edge to cut it.",
    "copy": "Click another node to give this one its features.",
}
LOOKS = {
    "link": ("linked", palette.YARDSTICK, False),
    "cut": ("cut", palette.ANOMALY, True),
    "copy": ("features copied", palette.CONTEXTUAL, True),
}
WORDS = {"link": "Linked {} with {}.", "cut": "Cut {} from {}.", "copy": "Gave {} the features of {}."}
MOST_SHOWN = 6


def pick_action(result: NodeResult) -> str | None:
    """What a click does, or None where it only selects."""
    actions = list(ACTIONS)[: 2 if result.graph.x is None else 3]
    action = st.segmented_control(
        "A click",
        actions,
        default="explain",
        format_func=ACTIONS.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
    return None if action == "explain" else action


def edit(desk: Desk, node: int, action: str, clicked: list[int]) -> None:
    """`clicked` is a node, or an edge's ends. A second click on a link or a cut takes it back."""
    graph, (first, second) = desk.result.graph, clicked if len(clicked) == 2 else (node, clicked[0])
    if first == second or not (0 <= first < graph.num_nodes and 0 <= second < graph.num_nodes):
        return
    if action == "copy":
        desk.edits.extend([("copy", first, second)] if len(clicked) == 1 else [])
    elif earlier := [own for own in desk.edits if own[0] != "copy" and set(own[1:]) == {first, second}]:
        desk.edits.remove(earlier[0])
    else:
        desk.edits.append(("cut" if second in graph.neighbours(first) else "link", first, second))


def marks(scene: Scene, edits: Sequence[Edit]) -> list[dict[str, Any]]:
    pairs = {action: [ends for own, *ends in edits if own == action] for action in LOOKS}
    return [mark(scene.nodes, LOOKS[action][0], own, *LOOKS[action][1:]) for action, own in pairs.items() if own]


def show_effect(desk: Desk, explanation: Explanation, action: str | None) -> None:
    result, edits, node = desk.result, desk.edits, explanation.node
    small_text(HINTS.get(action or "", "These edits are not yet part of the result."))
    with st.container(horizontal=True):
        st.button("Undo", on_click=edits.__delitem__, args=(slice(-1, None),), disabled=not edits)
        st.button("Undo all", on_click=edits.clear, disabled=not edits)
        st.button(
            "Retrain with the edits", type="primary", on_click=_retrain, args=(desk, explanation), disabled=not edits
        )
    if result.probe:
        touched = [node, *(end for _, *ends in reversed(edits) for end in ends)]
        nodes = np.array(list(dict.fromkeys(touched))[:MOST_SHOWN])
        before, after = result.contrast_after([], nodes), result.contrast_after(edits, nodes)
        st.metric(
            "Its contrast score, by the trained network",
            f"{after[0]:.2f}",
            f"{after[0] - before[0]:+.2f}" if edits else None,
            "inverse",
        )
        chart(before_and_after(result.graph.names_of(nodes), before, after), "what-if")
    else:
        small_text("Only CVGAD's scores move at once. Retrain to see this detector's.")
    sentences([WORDS[own].format(*result.graph.names_of(np.array(ends))) for own, *ends in edits[::-1]])


def _retrain(desk: Desk, explanation: Explanation) -> None:
    spec = desk.result.spec
    desk.adopt(spec.replace(data=spec.data.replace(edits=(*spec.data.edits, *desk.edits))))
    st.session_state.rank_before = desk.spec, explanation.node, explanation.rank
    desk.train()


def show_earlier_rank(result: NodeResult, node: int) -> None:
    spec, edited, rank = st.session_state.get("rank_before", (None, None, None))
    if (spec, edited) == (result.spec, node):
        small_text(f"Before your edits it ranked {rank:,}.")
