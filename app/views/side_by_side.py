"""Two ways to purify one graph, on one timeline."""

import numpy as np
import streamlit as st

from gadcore.evaluation.result import NodeResult
from gadcore.evaluation.spec import RunSpec
from gadcore.node.purification import best_removals
from gadcore.viz.network import side_by_side_data
from gadcore.viz.scene import removal_nodes

from .. import address, caches
from ..presenter import WHOLE_WINDOW, is_presenting
from ..state import desk_for
from ..widgets.graph_view import graph_view
from ..widgets.job_status import offer_cvgad, page_heading, warn_if_stale
from ..widgets.second_run import second_run

RIVALS = {
    "ore": "All at once",
    "sim": "Raw similarity",
    "gcn": "GCN similarity",
    "ensemble": "The ensemble",
    "seed": "Another seed",
}


def show() -> None:
    desk = desk_for("node")
    result = None if desk.running else desk.result
    is_ready = bool(result and result.trace)
    address.bind("against", RIVALS)
    if not (is_ready and is_presenting()):
        page_heading("Side by side", desk.shown_spec)
    if not is_ready or not result:
        offer_cvgad(desk, trained_another=desk.shown_spec.detector != "cvgad")
        return
    warn_if_stale(desk, result.spec)
    st.session_state.setdefault("against", "ore")
    with st.sidebar if is_presenting() else st.container():
        st.segmented_control(
            "Against",
            RIVALS,
            format_func=RIVALS.__getitem__,
            required=True,
            key="against",
            label_visibility="collapsed",
        )
    against = st.session_state.against
    if other := second_run(desk, "side by side", _rival(result.spec, against), "Run the other one", at_once=True):
        removed = np.concatenate([best_removals(own.trace)[:700] for own in (result, other)])
        scene = caches.scene_of(result.graph, removal_nodes(result.graph, removed), removed)
        traces = {_title("This run", result): result.trace, _title(RIVALS[against], other): other.trace}
        graph_view(
            side_by_side_data(scene, traces), "sides", height=WHOLE_WINDOW if is_presenting() else 585, explains=True
        )


def _rival(spec: RunSpec, against: str) -> RunSpec:
    if against == "seed":
        return spec.replace(seed=spec.seed + 1)
    return spec.replace(settings=spec.settings | {"variant": against})


def _title(name: str, result: NodeResult) -> str:
    if result.auc is None or result.graph.interfering is None:
        return name
    right = result.graph.interfering[best_removals(result.trace)].mean()
    return f"{name}: {right:.0%} of removals right, AUC {result.auc:.3f}"
