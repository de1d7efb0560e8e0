"""Choose a detector, and watch it learn."""

import streamlit as st

from gadcore.evaluation.result import GraphResult, NodeResult
from gadcore.registry import Task
from gadcore.viz.training_charts import loss_curves

from ..jobs import Job
from ..navigation import page
from ..state import desk_for
from ..widgets.chart import chart
from ..widgets.detector_picker import pick_detector
from ..widgets.job_status import job_status, live_losses, page_heading, warn_if_stale
from ..widgets.text import duration, notice, small_text


def show() -> None:
    train_page("node")


def train_page(task: Task) -> None:
    desk = desk_for(task)
    controls, picture = st.columns([3.4, 6.6], gap="medium")
    with controls:
        page_heading("Train", None)
        small_text(f"Data: {desk.spec.data.title}")
        pick_detector(desk)
    with picture:
        st.space(32)
        job_status(desk, _show_live)
        if desk.running:
            return
        if desk.result:
            warn_if_stale(desk, desk.result.spec)
            _show_finished(desk.result)
        else:
            notice("Press Train. The losses will be drawn here as they fall.")


def _show_live(job: Job) -> None:
    live_losses(job)
    if job.trace:
        st.page_link(page("purification"), label=f"Watch the finished iterations ({len(job.trace)})")


def _show_finished(result: NodeResult | GraphResult) -> None:
    notice(f"Finished in {duration(result.seconds)}: {result.spec.title}.")
    trace = result.trace if isinstance(result, NodeResult) else []
    if result.losses:
        chart(loss_curves(result.losses, trace), "losses")
    with st.container(horizontal=True):
        if trace and st.button("Watch the purification", type="primary"):
            st.session_state.autoplay = True
            st.switch_page(page("purification"))
        if st.button("Read the scores", type="secondary" if trace else "primary"):
            st.switch_page(page("scores" if isinstance(result, NodeResult) else "graph_results"))
