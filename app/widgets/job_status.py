"""Progress, cancelling, and what a page shows when it has no result yet."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gadcore.evaluation.spec import RunSpec
from gadcore.viz.training_charts import loss_curves

from ..jobs import Job, job_queue
from ..presenter import is_presenting
from ..state import Desk
from .chart import chart
from .take_away import take_away
from .text import duration, notice, small_text

POLL_SECONDS = 0.4


def job_status(desk: Desk, live: Callable[[Job], None] | None = None) -> None:
    """A running job's progress, with `live` redrawn under it. The page reruns at each iteration and at the end."""
    if desk.job and desk.job.state == "failed":
        notice(desk.job.error, "error")
    if desk.save_error:
        notice(desk.save_error, "warning")
    if job := desk.running:
        _follow(desk, job, len(job.trace), live)


@st.fragment(run_every=POLL_SECONDS)
def _follow(desk: Desk, job: Job, iterations_shown: int, live: Callable[[Job], None] | None) -> None:
    if desk.running is not job or (live is None and len(job.trace) != iterations_shown):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.fraction, progress_text(job))
        if st.button("Cancel"):
            desk.cancel()
            st.rerun()
    if live:
        live(job)


def progress_text(job: Job) -> str:
    if ahead := job_queue().jobs_ahead(job):
        return f"Waiting: number {ahead} in the queue"
    return job.stage if job.seconds_left is None else f"{job.stage}, about {duration(job.seconds_left)} left"


def page_heading(title: str, spec: RunSpec | None, result: Any = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, width="content", anchor=False)
        if spec:
            small_text(spec.title)
        if result and not is_presenting():
            take_away(result)
            st.space(24)  # for the menu button


def finished_result(desk: Desk, title: str) -> Any:
    """Head the page, and give the result to draw. Without one, offer the one button that makes it."""
    result = None if desk.running else desk.result
    page_heading(title, result.spec if result else desk.spec, result)
    job_status(desk, live_losses)
    if result:
        warn_if_stale(desk, result.spec)
    elif not desk.running:
        offer_training(desk)
    return result


def live_losses(job: Job) -> None:
    if job.losses:
        chart(loss_curves(list(job.losses), list(job.trace)), "live-losses")


def offer_training(desk: Desk) -> None:
    st.write("Nothing has been trained yet.")
    st.button("Train now", type="primary", on_click=desk.train)


def warn_if_stale(desk: Desk, shown: RunSpec) -> None:
    if shown != desk.spec:
        with st.container(horizontal=True, vertical_alignment="center"):
            notice("The data or the settings have changed since this result was made.", "warning")
            st.button("Train again", on_click=desk.train)


def offer_cvgad(desk: Desk, trained_another: bool) -> None:
    """For the pages that show removed edges."""
    job_status(desk)
    if trained_another or desk.spec.detector != "cvgad":
        st.write("Only CVGAD removes edges, and another detector is chosen.")
        if st.button("Train CVGAD now", type="primary"):
            desk.adopt(desk.spec.replace(detector="cvgad", preset="quick", settings={}))
            desk.train()
            st.rerun()
    elif not desk.running:
        offer_training(desk)
