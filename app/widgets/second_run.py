"""A run to set beside the result."""

from typing import Any

import streamlit as st

from gadcore.evaluation.spec import RunSpec

from ..jobs import Job
from ..state import Desk, is_short
from .job_status import POLL_SECONDS, progress_text
from .text import notice


def second_run(desk: Desk, purpose: str, spec: RunSpec, offer: str, at_once: bool = False) -> Any:
    """Its result; until then, a button that starts it, or its progress."""
    job = desk.beside.get(purpose)
    job = job if job and job.spec == spec else None
    if not job and at_once and is_short(spec) and st.session_state.get("declined") != spec:
        desk.run_beside(purpose, spec)
        job = desk.beside[purpose]
    if job and job.is_active:
        _follow(desk, purpose, job)
        return None
    if job and job.state == "done":
        return job.result
    if job:
        notice(job.error, "error")
    st.button(offer, on_click=desk.run_beside, args=(purpose, spec))
    return None


def beside_ensemble(desk: Desk, spec: RunSpec) -> Any:
    """The ensemble's result on the same data, unless this is the ensemble's."""
    name = f"{desk.task}-ensemble"
    if spec.detector == name:
        return None
    return second_run(desk, "ensemble", spec.replace(detector=name, preset=None, settings={}), "Add the ensemble")


@st.fragment(run_every=POLL_SECONDS)
def _follow(desk: Desk, purpose: str, job: Job) -> None:
    if not job.is_active:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.fraction, progress_text(job))
        if st.button("Cancel", key="cancel-second"):
            desk.cancel_beside(purpose)
            st.session_state.declined = job.spec
            st.rerun()
